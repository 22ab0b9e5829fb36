use serde_json::{Value, json};

use super::{
    check, check_refused, document, edited, field, marked, paragraph, paragraphs, run, table, xml,
};

fn fill(name: &str, value: &str) -> Value {
    json!({ "field": name, "value": value })
}

fn control(settings: &str, content: &str) -> String {
    format!(
        r#"<w:sdt><w:sdtPr><w:tag w:val="Client"/>{settings}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"#
    )
}

#[test]
fn every_kind_of_blank_with_the_name_is_filled() {
    let file = paragraphs(&["{{Cli|ent}}, {Client}, «Client» and the Client"]);
    let tracked = "[-{{Client}}-]{+A↵B+}, [-{Client}-]{+A↵B+}, [-«Client»-]{+A↵B+} and the Client¶";
    check(&file, fill("Client", "A\nB"), tracked, "A↵B, A↵B, A↵B and the Client¶");
    check_refused(&file, fill("Buyer", "A"), "It has: “Client”");
    let file =
        document(&format!("<w:p>{}</w:p>", field(r"MERGEFIELD Client \* Upper", "«Client»")), &[]);
    check(&file, fill("client", "Acme"), "[-««Client»»-]{+Acme+}¶", "Acme¶");
    let file = document(&table(&[&["Client:", ""]]), &[]);
    check(&file, fill("Client", "Acme"), "(Client:¶{+Acme+}¶)", "(Client:¶Acme¶)");
}

#[test]
fn a_control_keeps_its_new_text_and_not_the_look_of_its_prompt() {
    let prompt = r#"<w:r><w:rPr><w:rStyle w:val="Grey"/></w:rPr><w:t>Click here.</w:t></w:r>"#;
    let settings = "<w:showingPlcHdr/><w:dataBinding/>";
    let inside = format!("<w:p>{}</w:p>", control(settings, prompt));
    for body in [inside, control(settings, &format!("<w:p>{prompt}</w:p>"))] {
        for edit in
            [fill("Client", "Acme Ltd."), json!({ "find": "Click here.", "replace": "Acme Ltd." })]
        {
            let file = document(&(body.clone() + &paragraph("")), &[]);
            check(&file, edit.clone(), "[-Click here.-]{+Acme Ltd.+}¶¶", "Acme Ltd.¶¶");
            let after = xml(&edited(&file, &edit, false).unwrap().bytes, "document");
            assert!(
                ["Grey", "showingPlcHdr", "dataBinding"].iter().all(|it| !after.contains(it)),
                "{after}"
            );
        }
    }
}

#[test]
fn a_check_box_is_ticked_and_an_older_field_stays_a_field() {
    let tick = control(r#"<x:checkbox><x:checked x:val="0"/></x:checkbox>"#, &run("☐"));
    let file = document(&format!("<w:p>{tick}</w:p>"), &[]);
    let after = xml(&edited(&file, &fill("Client", "true"), false).unwrap().bytes, "document");
    assert!(after.contains(r#"x:val="1""#) && after.contains('☒') && !after.contains('☐'));
    check_refused(&file, fill("Client", "Acme"), "check box");

    let named = r#""begin"><w:ffData><w:name w:val="Client"/></w:ffData></w:fldChar>"#;
    let form = field("FORMTEXT", "\u{2002}\u{2002}").replace(r#""begin"/>"#, named);
    let file = document(&format!("<w:p>{form}</w:p>"), &[]);
    check(&file, fill("Client", "Acme"), "«[-\u{2002}\u{2002}-]{+Acme+}»¶", "«Acme»¶");
}

#[test]
fn a_label_never_has_another_label_written_over() {
    let file = document(&table(&[&["Name", "Date"], &["", "____"]]), &[]);
    let edits = json!([fill("Name", "Acme"), fill("Date", "May")]);
    check(&file, edits, "(Name¶Date¶)({+Acme+}¶[-____-]{+May+}¶)", "(Name¶Date¶)(Acme¶May¶)");
    for rows in [[["Name", "Date"], ["Rent", "May"]], [["Name", "2026"], ["Rent", "900"]]] {
        let file = document(&table(&[&rows[0], &rows[1]]), &[]);
        check_refused(&file, fill("Name", "Acme"), "no blank cell");
    }
    let file = document(&table(&[&["Name:", "Date:"]]), &[]);
    check_refused(&file, fill("Name", "Acme"), "“Date:” is beside it");
    let file = document(&table(&[&["Name:", "Bolt"], &["Town", "[Town here]"]]), &[]);
    let edits = json!([fill("Name", "Acme"), fill("Town", "Hull")]);
    let after = edited(&file, &edits, false).unwrap().bytes;
    assert_eq!(marked(&after, "document"), "(Name:¶Acme¶)(Town¶Hull¶)");
}

#[test]
fn a_control_keeps_no_state_that_belies_its_new_text() {
    let changed = |settings: &str, old: &str, edit: Value| {
        let file = document(&format!("<w:p>{}</w:p>", control(settings, &run(old))), &[]);
        edited(&file, &edit, false).map(|it| xml(&it.bytes, "document"))
    };
    let tick = r#"<x:checkbox><x:checked x:val="0"/></x:checkbox>"#;
    let after = changed(tick, "☐", json!({ "find": "☐", "replace": "☒" })).unwrap();
    assert!(after.contains(r#"x:val="1""#), "{after}");

    let date = r#"<w:date w:fullDate="2025-03-01T00:00:00Z"><w:lid w:val="en-GB"/></w:date>"#;
    for edit in [fill("Client", "1 May 2025"), json!({ "find": "March", "replace": "May" })] {
        let after = changed(date, "1 March 2025", edit).unwrap();
        assert!(after.contains("<w:date><w:lid "), "{after}");
    }

    let items = r#"<w:listItem w:displayText="Acme" w:value="1"/><w:listItem w:value="Bolt"/>"#;
    let list = format!(r#"<w:dropDownList w:lastValue="Bolt">{items}</w:dropDownList>"#);
    let after = changed(&list, "Bolt", fill("Client", "acme")).unwrap();
    assert!(after.contains("<w:dropDownList>") && after.contains(">Acme<"), "{after}");
    let refusal = changed(&list, "Bolt", fill("Client", "Cork")).unwrap_err();
    assert_eq!(refusal.hint, "Give one of: Acme, Bolt.");
}
