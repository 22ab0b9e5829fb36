use serde_json::json;

use super::{
    check, check_refused, document, edited, marked, paragraph, paragraphs, run, table, xml,
};

#[test]
fn paragraphs_are_added_parted_joined_and_deleted() {
    let file = paragraphs(&["One. Two.", "Three.", "Four."]);
    for (edit, tracked, direct) in [
        (
            json!({ "find": "Two", "insert": "A\n\nB" }),
            "One. Two.¶{+A¶B¶+}Three.¶Four.¶",
            "One. Two.¶A¶B¶Three.¶Four.¶",
        ),
        (
            json!({ "insert": "End" }),
            "One. Two.¶Three.¶Four.{+¶End+}¶",
            "One. Two.¶Three.¶Four.¶End¶",
        ),
        (
            json!({ "find": "One. Two.", "replace": "One.\nTwo." }),
            "One.[- -]{+¶+}Two.¶Three.¶Four.¶",
            "One.¶Two.¶Three.¶Four.¶",
        ),
        (
            json!({ "find": "Three.", "replace": "New\nThree." }),
            "One. Two.¶{+New¶+}Three.¶Four.¶",
            "One. Two.¶New¶Three.¶Four.¶",
        ),
        (
            json!({ "find": "Two.\nThree.", "replace": "Two. Three." }),
            "One. Two.{+ +}[-¶-]Three.¶Four.¶",
            "One. Two. Three.¶Four.¶",
        ),
        (
            json!({ "find": "Two.\nThree.", "replace": "Six.\nTen." }),
            "One. [-Two-]{+Six+}.¶[-Three-]{+Ten+}.¶Four.¶",
            "One. Six.¶Ten.¶Four.¶",
        ),
        (
            json!({ "find": "Three.", "replace": "" }),
            "One. Two.¶[-Three.¶-]Four.¶",
            "One. Two.¶Four.¶",
        ),
        (
            json!({ "find": "Three.\nFour.", "replace": "" }),
            "One. Two.[-¶Three.¶Four.-]¶",
            "One. Two.¶",
        ),
    ] {
        check(&file, edit, tracked, direct);
    }
    check_refused(&file, json!({ "find": "Two. Three", "replace": "x" }), "is not in it");
}

#[test]
fn a_paragraph_after_a_heading_looks_like_the_text() {
    let styled = |style, text| {
        format!(r#"<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{}</w:p>"#, run(text))
    };
    let styles = r#"<w:style w:styleId="Titre1"><w:next w:val="Normal"/></w:style>"#;
    let file =
        document(&(styled("Titre1", "Fees") + &styled("Clause", "Pay.")), &[("styles", styles)]);
    let after = edited(&file, &json!({ "find": "Fees", "insert": "New." }), false).unwrap().bytes;
    assert!(xml(&after, "document").contains(&styled("Clause", "New.")));
}

#[test]
fn the_number_that_word_gives_a_clause_may_be_copied_with_it() {
    let file = document(&format!("<w:p><w:pPr><w:numPr/></w:pPr>{}</w:p>", run("Pay now.")), &[]);
    let edit = json!({ "find": "1.2 Pay now.", "replace": "1.2 Pay later." });
    check(&file, edit, "Pay [-now-]{+later+}.¶", "Pay later.¶");
    check_refused(
        &file,
        json!({ "find": "1.2 Pay now.", "replace": "1.3 Pay now." }),
        "own numbers",
    );
}

#[test]
fn a_deleted_paragraph_takes_its_footnote_along_and_a_section_keeps_its_end() {
    let first = format!(r#"<w:p>{}<w:r><w:footnoteReference w:id="2"/></w:r></w:p>"#, run("One"));
    let second = format!("<w:p><w:pPr><w:sectPr/></w:pPr>{}</w:p>", run("Two"));
    let note = format!(r#"<w:footnote w:id="2">{}</w:footnote>"#, paragraph("Why"));
    let file = document(&[first, second, paragraph("End")].concat(), &[("footnotes", &note)]);
    let edit = json!({ "find": "One\nTwo", "replace": "" });
    check(&file, edit.clone(), "[-One*¶Two-]¶End¶", "¶End¶");
    assert_eq!(marked(&edited(&file, &edit, false).unwrap().bytes, "footnotes"), "");
}

#[test]
fn rows_are_changed_added_and_deleted() {
    let file = document(&table(&[&["Item", "Cost"], &["Rent", "900"]]), &[]);
    for (edit, tracked, direct) in [
        (
            json!({ "find": "Rent\t900", "replace": "Rent\t950" }),
            "(Rent¶[-900-]{+950+}¶)",
            "(Rent¶950¶)",
        ),
        (json!({ "find": "900", "replace": "" }), "(Rent¶[-900-]¶)", "(Rent¶¶)"),
        (
            json!({ "append": [["Gas", 40]] }),
            "(Rent¶900¶)(new row {+Gas¶40¶+})",
            "(Rent¶900¶)(Gas¶40¶)",
        ),
        (
            json!({ "find": "Item", "append": [["Gas"]] }),
            "(new row {+Gas¶¶+})(Rent¶900¶)",
            "(Gas¶¶)(Rent¶900¶)",
        ),
        (json!({ "find": "Rent", "deleteRow": true }), "(deleted row [-Rent¶900¶-])", ""),
    ] {
        check(&file, edit, &format!("(Item¶Cost¶){tracked}"), &format!("(Item¶Cost¶){direct}"));
    }
    check_refused(&file, json!({ "find": "Rent\t900", "replace": "None" }), "from one cell");
    check_refused(&file, json!({ "append": [[1, 2, 3]] }), "3 cells");
}

#[test]
fn a_comment_covers_just_its_words_and_is_read_back() {
    let edits = json!([{ "find": "due now", "comment": "Too soon?" }, { "find": "900", "replace": "950", "comment": "Indexed" }]);
    let after = edited(&paragraphs(&["Rent of 900 is d|ue now."]), &edits, true).unwrap().bytes;
    let read = city_formats::extract(city_documents::Format::Docx, &after).unwrap().passages;
    assert_eq!(read[0].text, "Rent of 950 is due now.");
    for comment in ["Too soon?", "Indexed"] {
        assert!(read.iter().any(|it| it.text.contains("Ana") && it.text.contains(comment)));
    }
    let body = xml(&after, "document");
    let covered = body
        .rsplit_once("<w:commentRangeStart")
        .unwrap()
        .1
        .split_once("<w:commentRangeEnd")
        .unwrap()
        .0;
    assert_eq!(
        covered.split('<').filter_map(|it| Some(it.split_once('>')?.1)).collect::<String>(),
        "due now"
    );
}

#[test]
fn the_rows_under_a_merged_cell_never_lose_it() {
    let cell = |settings: &str, text| {
        format!("<w:tc><w:tcPr>{settings}</w:tcPr>{}</w:tc>", paragraph(text))
    };
    let first = [
        cell(r#"<w:gridSpan w:val="2"/>"#, "Tiles"),
        cell(r#"<w:vMerge w:val="restart"/>"#, "Roof"),
    ];
    let second = [cell("", "Beams"), cell("", "Oak"), cell("<w:vMerge/>", "")];
    let rows = format!("<w:tr>{}</w:tr><w:tr>{}</w:tr>", first.concat(), second.concat());
    let file = document(&table(&[&["Part"]]).replace("</w:tbl>", &(rows + "</w:tbl>")), &[]);
    let delete = |words| json!({ "find": words, "deleteRow": true });
    check_refused(&file, delete("Tiles"), "merged with those below");
    check_refused(&file, json!({ "find": "Tiles", "append": [["Felt", "Wall"]] }), "hidden in one");
    let tracked = "(Part¶)(deleted row [-Tiles¶Roof¶-])(deleted row [-Beams¶Oak¶¶-])";
    check(&file, json!([delete("Beams"), delete("Tiles")]), tracked, "(Part¶)");
}
