use serde_json::{Value, json};

use super::{
    check, check_refused, document, edited, field, marked, paragraph, paragraphs, run, xml,
};

fn replace(find: &str, replace: &str) -> Value {
    json!({ "find": find, "replace": replace })
}

fn one_paragraph(content: &[&str]) -> Vec<u8> {
    document(&format!("<w:p>{}</w:p>", content.concat()), &[])
}

#[test]
fn only_the_words_that_differ_are_marked() {
    let file = paragraphs(&["Pay with|in thi|rty (30) days, or 1,500.00 more."]);
    check(
        &file,
        replace(
            "within thirty (30) days, or 1,500.00 more",
            "within sixty (60) working days, or 1,750.00",
        ),
        "Pay within [-thirty-]{+sixty+} ([-30-]{+60+}) {+working +}days, or [-1,500.00 more-]{+1,750.00+}.¶",
        "Pay within sixty (60) working days, or 1,750.00.¶",
    );
    check(&paragraphs(&["One and two."]), replace(" and two", ""), "One[- and two-].¶", "One.¶");
    check(
        &paragraphs(&["租金为九百元"]),
        replace("九百元", "八百元"),
        "租金为[-九-]{+八+}百元¶",
        "租金为八百元¶",
    );
}

#[test]
fn quotes_spaces_and_dashes_are_found_as_typed_and_stay_as_they_are() {
    let file = paragraphs(&["The “Fee”\u{a0}is Acme’s — in  cafe\u{301}s."]);
    check(
        &file,
        replace("\"Fee\" is Acme's - in cafés", "\"Fee\" is Bolt's - in cafés"),
        "The “Fee”\u{a0}is [-Acme’s-]{+Bolt’s+} — in  cafe\u{301}s.¶",
        "The “Fee”\u{a0}is Bolt’s — in  cafe\u{301}s.¶",
    );
    check(&paragraphs(&["1 - 2"]), replace("1 - 2", "1 – 2"), "1 [---]{+–+} 2¶", "1 – 2¶");
}

#[test]
fn a_number_is_never_found_in_a_longer_one_and_a_word_only_if_it_is_nowhere_else() {
    let file = paragraphs(&["30, 130, 30.5, 2,30 and 30th; Rent, Rental"]);
    let all = |find, new| json!({ "find": find, "replace": new, "all": true });
    let direct = |edit| marked(&edited(&file, &edit, false).unwrap().bytes, "document");
    assert_eq!(direct(all("30", "45")), "45, 130, 30.5, 2,30 and 45th; Rent, Rental¶");
    assert!(direct(all("Rent", "Fee")).ends_with("Fee, Rental¶"));
    assert!(direct(all("ntal", "ad")).ends_with("Rent, Read¶"));
    check_refused(&file, replace("13", "14"), "is not in it");
}

#[test]
fn one_of_several_places_is_chosen_by_its_number() {
    let file = paragraphs(&["Rent, rent", "", "More rent"]);
    check_refused(&file, replace("rent", "fee"), "(2) paragraph 2, “More rent”");
    let second = json!({ "find": "rent", "replace": "fee", "occurrence": 2 });
    check(&file, second, "Rent, rent¶¶More [-rent-]{+fee+}¶", "Rent, rent¶¶More fee¶");
    check_refused(&file, json!({ "find": "rent", "replace": "", "occurrence": 3 }), "in 2 places");
    check_refused(&file, json!({ "find": " ", "replace": "a" }), "`find` is missing");
    check_refused(&file, json!({ "cell": "A1", "value": 1 }), "In Word, give");
}

#[test]
fn the_changes_of_others_stay_and_ones_own_are_taken_back() {
    let change =
        |kind, content: &str| format!(r#"<w:{kind} w:id="1" w:author="Bo">{content}</w:{kind}>"#);
    let gone = change("del", "<w:r><w:delText>ten</w:delText></w:r>");
    let file = one_paragraph(&[&run("In "), &gone, &change("ins", &run("five long days"))]);
    check(
        &file,
        replace("In five long days", "In five short days"),
        "In [-ten-]{+five [-long-]short days+}¶",
        "In [-ten-]{+five +}short{+ days+}¶",
    );
    check_refused(&file, replace("ten", "six"), "is not in it");
    let twice = json!([replace("900", "950"), replace("950", "975")]);
    check(&paragraphs(&["Rent 900."]), twice, "Rent [-900-]{+975+}.¶", "Rent 975.¶");
}

#[test]
fn links_fields_bookmarks_and_notes_survive_a_change_around_them() {
    let link = format!("<w:hyperlink>{}</w:hyperlink>", run("our terms"));
    let mark = r#"<w:bookmarkStart w:id="1" w:name="a"/><w:bookmarkEnd w:id="1"/>"#;
    let note = r#"<w:r><w:t>See</w:t><w:footnoteReference w:id="2"/><w:t> </w:t></w:r>"#;
    let file = one_paragraph(&[note, mark, &link, &run(" in "), &field("REF a", "8.1")]);
    let edit = replace("See our terms in 8.1", "Read our terms, all in 8.1 below");
    check(
        &file,
        edit.clone(),
        "[-See-]{+Read+}* <our terms>{+, all+} in «8.1»{+ below+}¶",
        "Read* <our terms>, all in «8.1» below¶",
    );
    assert!(xml(&edited(&file, &edit, false).unwrap().bytes, "document").contains(mark));
    check(
        &file,
        replace("our terms", "our rules"),
        "See* <our [-terms-]{+rules+}> in «8.1»¶",
        "See* <our rules> in «8.1»¶",
    );
}

#[test]
fn a_field_goes_with_its_text_and_a_link_with_its_address() {
    let simple = format!(r#"<w:fldSimple w:instr="REF a">{}</w:fldSimple>"#, run("8.1"));
    for field in [simple, field("REF a", "8.1")] {
        let file = one_paragraph(&[&run("See "), &field]);
        check(&file, replace("See 8.1", "See 9"), "See [-«8.1»-]{+9+}¶", "See 9¶");
    }
    let file = one_paragraph(&[&format!("<w:hyperlink>{}</w:hyperlink>", run("a@old.example"))]);
    let edit = replace("a@old.example", "a@new.example");
    check(&file, edit.clone(), "<[-a@old.example-]>{+«a@new.example»+}¶", "«a@new.example»¶");
    assert!(
        xml(&edited(&file, &edit, true).unwrap().bytes, "document")
            .contains("mailto:a@new.example")
    );
}

#[test]
fn headers_notes_and_both_forms_of_a_text_box_are_changed() {
    let text = paragraph("Acme");
    let form = |name| {
        format!("<mc:{name}><x:box><w:txbxContent>{text}</w:txbxContent></x:box></mc:{name}>")
    };
    let both = format!(
        "<mc:AlternateContent>{}{}</mc:AlternateContent>",
        form("Choice"),
        form("Fallback")
    );
    let body = format!(r#"<w:p><w:r>{both}<w:footnoteReference w:id="2"/></w:r></w:p>"#);
    let note = format!(r#"<w:footnote w:id="2">{text}</w:footnote>"#);
    let file = document(&body, &[("header", &text), ("footer", &text), ("footnotes", &note)]);
    check_refused(
        &file,
        replace("Acme", "Bolt"),
        "4 places: (1) paragraph 1, “Acme”; (2) a note at paragraph 2, “Acme”; (3) a header",
    );
    let all = json!({ "find": "Acme", "replace": "Bolt", "all": true });
    let after = edited(&file, &all, false).unwrap().bytes;
    let parts = ["document", "header", "footer", "footnotes"].map(|part| marked(&after, part));
    assert_eq!(parts, ["Bolt¶Bolt¶*¶", "Bolt¶", "Bolt¶", "Bolt¶"]);
}

#[test]
fn what_is_not_changed_keeps_its_bytes_and_new_text_stays_text() {
    let odd =
        "\r\n<!-- a > b --><w:p  x:a='1>2' ><w:r><w:t>&#65;&amp;<![CDATA[<]]></w:t></w:r></w:p>\n";
    let file = document(&[odd, &paragraph("Old"), odd].concat(), &[]);
    let after = edited(&file, &replace("Old", "</w:t>&\u{1}"), false).unwrap().bytes;
    assert_eq!(xml(&after, "document").matches(odd).count(), 2);
    assert!(marked(&after, "document").contains("¶</w:t>&\u{fffd}¶"));
}

#[test]
fn a_sign_is_found_as_it_is_read_and_its_font_is_not_kept_for_letters() {
    let font = r#"<w:rPr><w:rFonts w:ascii="Symbol"/></w:rPr>"#;
    let signs = format!(
        r#"<w:r>{font}<w:t>m</w:t></w:r><w:r><w:t>g, </w:t><w:sym w:font="Wingdings" w:char="F0FE"/></w:r>"#
    );
    let after =
        edited(&one_paragraph(&[&run("5 "), &signs]), &replace("5 µg, ☑", "5 mg, ☐"), false);
    let after = after.unwrap().bytes;
    assert_eq!(marked(&after, "document"), "5 mg, ☐¶");
    assert!(["Symbol", "w:sym"].iter().all(|it| !xml(&after, "document").contains(it)));
}

#[test]
fn a_protected_document_takes_only_what_its_author_allows() {
    let protected = |kind| {
        let rule = format!(r#"<w:documentProtection w:edit="{kind}" w:enforcement="1"/>"#);
        document(&paragraph("Old"), &[("settings", &rule)])
    };
    check_refused(&protected("readOnly"), replace("Old", "New"), "protected");
    check(
        &protected("trackedChanges"),
        replace("Old", "New"),
        "[-Old-]{+New+}¶",
        "[-Old-]{+New+}¶",
    );
}

/// A paragraph in which only the middle words have this look.
fn with_look(before: &str, look: &str, words: &str, after: &str) -> Vec<u8> {
    let middle = run(words).replace("<w:r>", &format!("<w:r><w:rPr>{look}</w:rPr>"));
    document(&format!("<w:p>{}{middle}{}</w:p>", run(before), run(after)), &[])
}

#[test]
fn a_number_is_found_beside_a_struck_or_a_raised_one() {
    let edit = json!({ "find": "750", "replace": "800" });
    let file = with_look("Rent ", "<w:strike/>", "900", "750");
    check(&file, edit.clone(), "Rent 900[-750-]{+800+}¶", "Rent 900800¶");
    let file = with_look("Rent 750", r#"<w:vertAlign w:val="superscript"/>"#, "1", ".");
    check(&file, edit.clone(), "Rent [-750-]{+800+}1.¶", "Rent 8001.¶");
    check_refused(&with_look("Rent ", "<w:b/>", "1", "750"), edit, "is not in it");
}

#[test]
fn new_words_are_never_struck_out() {
    let file = with_look("", "<w:strike/>", "Pets are allowed.", "");
    let edits = json!([{ "insert": "No smoking." }, { "find": "Pets", "replace": "Dogs" }]);
    let after = edited(&file, &edits, false).unwrap().bytes;
    let read = city_formats::extract(city_documents::Format::Docx, &after).unwrap().passages;
    let texts: Vec<_> = read.iter().map(|it| it.text.as_str()).collect();
    assert_eq!(texts, ["Dogs [struck: are allowed.]", "No smoking."]);
}

#[test]
fn a_refusal_gives_away_nothing_that_is_blacked_out() {
    let shade = r#"<w:color w:val="000000"/><w:shd w:fill="000000"/>"#;
    for look in [r#"<w:highlight w:val="black"/>"#, shade, r#"<w:sz w:val="2"/>"#] {
        let file = with_look("Salary ", look, "48,000", " a year");
        let edit = |find| json!({ "find": find, "replace": "month" });
        check_refused(&file, edit("Salary is a year"), "“Salary  a year”");
        check_refused(&file, edit("48,000"), "is not in it");
        let tracked = "Salary 48,000 a [-year-]{+month+}¶";
        check(&file, edit("year"), tracked, "Salary 48,000 a month¶");
    }
}

#[test]
fn a_refusal_gives_away_nothing_that_a_style_hides() {
    for look in ["<w:vanish/>", r#"<w:highlight w:val="black"/>"#, r#"<w:sz w:val="2"/>"#] {
        let styles = format!(
            r#"<w:style w:styleId="Base"><w:rPr>{look}</w:rPr></w:style>
            <w:style w:styleId="Secret"><w:basedOn w:val="Base"/></w:style>"#
        );
        let body = format!(
            r#"<w:p>{}<w:r><w:rPr><w:rStyle w:val="Secret"/></w:rPr><w:t>48,000</w:t></w:r>{}</w:p>
            <w:p><w:pPr><w:pStyle w:val="Secret"/></w:pPr>{}</w:p>"#,
            crate::run("Salary "),
            crate::run(" a year"),
            crate::run("Salary is 52,000 a year"),
        );
        let file = crate::document(&body, &[("styles", &styles)]);
        let edit = json!({ "find": "Salary is a year", "replace": "month" });
        let cause = edited(&file, &edit, true).unwrap_err().cause;
        assert!(cause.ends_with("The closest: paragraph 1, “Salary  a year”"), "{cause}");
        check_refused(&file, json!({ "find": "52,000", "replace": "1" }), "is not in it");
    }
}

#[test]
fn a_refusal_quotes_no_header_that_is_switched_off() {
    let body = r#"<w:sectPr><w:headerReference w:type="first" x:id="header"/></w:sectPr>"#;
    let file = crate::document(body, &[("header", &crate::paragraph("Old firm of Acme"))]);
    let edit = json!({ "find": "Our old firm", "replace": "New" });
    let cause = edited(&file, &edit, true).unwrap_err().cause;
    assert!(!cause.contains("Acme"), "{cause}");
}
