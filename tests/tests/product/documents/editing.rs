//! Edits, as other programs then read the file.

use std::{fs, path::Path};

use city_protocol::Code;
use city_tests::{
    office::{changed_parts, pages, parts, python},
    sandbox::Sandbox,
};
use jiff::Timestamp;
use serde_json::json;

use super::{edit, mount_samples, town_with_samples};
use crate::town::{Town, assert_has, assert_refused, files, text};

fn make_contract(file: &Path) {
    let code = r#"
d = docx.Document()
d.sections[0].header.paragraphs[0].text = "Draft of 3 May"
d.add_heading("Payment", 1)
p = d.add_paragraph("The Tenant\u2019s rent is due within ")
p.add_run("thir").bold = True
p.add_run("ty").bold = True
p.add_run("\u00a0days.")
d.add_paragraph("Notice is thirty days.")
t = d.add_table(rows=2, cols=2)
for cell, words in zip(t._cells, ["Item", "Cost", "Rent", "900"]): cell.text = words
d.add_paragraph("Signed for {{client}}.")
d.save(path)
result = None"#;
    python(file, code);
}

#[test]
fn full_word_is_edited_from_the_command_line_with_tracked_changes_and_all_else_kept() {
    let town = Town::in_sandbox(Sandbox::new().with_env("TZ", "IST-5:30"));
    town.must("agents.add", json!({ "name": "bo", "runtime": "external" }));
    let papers = mount_samples(&town, "bo", &[]);
    let file = papers.join("lease.docx");
    make_contract(&file);
    let before = parts(&file);
    let edits = json!({ "edits": [
        { "find": "Tenant's rent is due within thirty days", "replace": "Tenant's rent is due within sixty days" },
        { "find": "3 May", "replace": "9 May" },
        { "find": "900", "append": [["Water", "40"]] },
        { "find": "Notice", "comment": "Is this enough?" },
    ] });
    let input = town.sandbox.write("edits.json", edits.to_string());
    let line = ["documents", "edit", "--agent", "bo", "papers/lease.docx", "--input"];
    let said = town.sandbox.cli(line.into_iter().chain(input.to_str())).text();
    assert_has(&said, "tracked under the name bo");

    let changed = [
        "[Content_Types].xml",
        "word/_rels/document.xml.rels",
        "word/comments.xml",
        "word/document.xml",
        "word/header1.xml",
    ];
    assert_eq!(changed_parts(&before, &file), changed);
    let code = r#"
d = docx.Document(path)
x = d.element.xpath
result = [x("//w:del//w:delText/text()"), x("//w:ins//w:t/text()"), sorted(set(x("//@w:author"))),
  x("//w:ins/w:r[w:rPr/w:b]/w:t/text()"), [[c.author, c.text] for c in d.comments], len(d.tables[0].rows)]"#;
    let expected = json!([
        ["thir", "ty"],
        ["sixty", "Water", "40"],
        ["bo"],
        ["sixty"],
        [["bo", "Is this enough?"]],
        3
    ]);
    assert_eq!(python(&file, code), expected);
    let dated = python(&file, "result = docx.Document(path).element.xpath('//@w:date')[0]");
    let dated: Timestamp = text(&dated).parse().unwrap();
    let hours_ahead = (dated.as_second() - Timestamp::now().as_second()) / 3600;
    assert_eq!(hours_ahead, 5, "Word shows {dated} as the time on the owner's clock");
    let page = &pages(&file)[0];
    ["sixty", "Water 40", "9 May"].iter().for_each(|words| assert_has(page, words));

    let id = &town.must("changes.list", json!({}))[0]["id"];
    town.must("changes.undo", json!({ "changeId": id }));
    assert_eq!(parts(&file), before);
}

#[test]
fn a_template_is_filled_into_a_new_file_and_stays_as_it_is() {
    let (town, papers) = town_with_samples(&[]);
    make_contract(&papers.join("form.docx"));
    let before = fs::read(papers.join("form.docx")).unwrap();
    let input = json!({ "path": "papers/form.docx", "saveAs": "papers/acme/lease.docx", "track": false,
        "edits": [{ "field": "client", "value": "Acme & <Sons>" }, { "field": "Rent", "value": 950 }] });
    town.call("bo", "documents.edit", input.clone()).unwrap();
    assert_refused(town.call("bo", "documents.edit", input), Code::Conflict, "exists");

    let code =
        "d = docx.Document(path)\nresult = [d.paragraphs[-1].text, d.tables[0].cell(1, 1).text]";
    assert_eq!(
        python(&papers.join("acme/lease.docx"), code),
        json!(["Signed for Acme & <Sons>.", "950"])
    );
    assert_eq!(fs::read(papers.join("form.docx")).unwrap(), before);
}

#[test]
fn text_that_is_found_twice_or_never_is_refused_with_its_places_and_no_edit_is_made() {
    let (town, papers) = town_with_samples(&[]);
    make_contract(&papers.join("lease.docx"));
    let before = files(&papers);
    let refusal = |find: &str| {
        let edits = json!([{ "find": "900", "replace": "950" }, { "find": find, "replace": "x" }]);
        edit(&town, "lease.docx", edits).unwrap_err().to_string()
    };
    let twice = refusal("thirty days");
    ["in edit 2", "(1) paragraph 2,", "(2) paragraph 3,", "`occurrence`"]
        .iter()
        .for_each(|it| assert_has(&twice, it));
    assert_has(
        &refusal("Notice is forty days"),
        "The closest: paragraph 3, “Notice is thirty days.”",
    );
    assert_eq!(files(&papers), before);
}

#[test]
fn full_the_text_of_a_slide_is_replaced_and_keeps_its_look() {
    let (town, papers) = town_with_samples(&[]);
    let file = papers.join("pitch.pptx");
    let code = r#"
d = pptx.Presentation()
for title in ["Plan", "Prices"]: d.slides.add_slide(d.slide_layouts[1]).shapes.title.text = title
p = d.slides[1].placeholders[1].text_frame.paragraphs[0]
for words in ["Rent is ", "nine", " hundred"]: p.add_run().text = words
p.runs[1].font.bold = True
d.save(path)
result = None"#;
    python(&file, code);
    let before = parts(&file);
    let edits =
        json!([{ "find": "is nine hundred", "replace": "is eight hundred\nWater is free" }]);
    edit(&town, "pitch.pptx", edits).unwrap();
    assert_eq!(changed_parts(&before, &file), ["ppt/slides/slide2.xml"]);
    let code = "t = pptx.Presentation(path).slides[1].placeholders[1].text_frame\n\
                result = [t.text, [r.text for p in t.paragraphs for r in p.runs if r.font.bold]]";
    assert_eq!(python(&file, code), json!(["Rent is eight hundred\nWater is free", ["eight"]]));
    assert_has(&pages(&file)[1], "Rent is eight hundred");
}

#[test]
fn a_slide_keeps_its_number_and_no_old_date_or_link_and_what_is_left_is_named() {
    let (town, papers) = town_with_samples(&[]);
    let file = papers.join("pitch.pptx");
    let code = r#"
d = pptx.Presentation()
shapes = d.slides.add_slide(d.slide_layouts[6]).shapes
def box(words):
    run = shapes.add_textbox(0, 0, 9000000, 400000).text_frame.paragraphs[0].add_run()
    run.text = words
    return run
box("Acme has 1 shop")
box("www.old.example").hyperlink.address = "https://www.old.example"
for words, kind in [("1", "slidenum"), ("3 May 2026", "datetime3")]:
    r = box(words)._r
    r.tag = r.tag[:-1] + "fld"
    r.set("id", "{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}")
    r.set("type", kind)
box("Acme only")
d.slide_master.shapes._spTree.append(shapes[-1]._element)
d.save(path)
result = None"#;
    python(&file, code);
    let edits = json!([
        { "find": "1", "replace": "2", "all": true },
        { "find": "Acme", "replace": "Bolt", "all": true },
        { "find": "May", "replace": "June" },
        { "find": "www.old.example", "replace": "www.new.example" },
    ]);
    let notes = edit(&town, "pitch.pptx", edits).unwrap()["notes"].to_string();
    assert_has(&notes, "“Acme” is still in the slides' master");
    assert_has(&notes, "no longer a link");
    let code = "s = pptx.Presentation(path).slides[0]\nx = s._element.xpath\n\
        result = [[it.text_frame.text for it in s.shapes], x('//a:fld/@type'), len(x('//a:hlinkClick'))]";
    let texts = ["Bolt has 2 shop", "www.new.example", "1", "3 June 2026"];
    assert_eq!(python(&file, code), json!([texts, ["slidenum"], 0]));
}

#[test]
fn a_file_that_cannot_be_edited_gets_a_next_step() {
    let steps = [
        ("old.doc", "save a copy as .docx"),
        ("traits.odt", "save a copy as .docx"),
        ("old.xls", "save a copy as .xlsx"),
        ("traits.ppt", "save a copy as .pptx"),
        ("lease.pdf", "that it was made from"),
        ("locked.docx", "password"),
    ];
    let (town, _) = town_with_samples(&steps.map(|it| it.0));
    for (name, step) in steps {
        let refusal = edit(&town, name, json!([{ "find": "a", "replace": "b" }])).unwrap_err();
        assert_has(&refusal.to_string(), step);
    }
}
