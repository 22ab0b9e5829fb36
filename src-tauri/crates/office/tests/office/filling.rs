use serde_json::{Value, json};

use super::{
    check, check_refused, document, edited, field, paragraph, paragraphs, run, table, xml,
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
