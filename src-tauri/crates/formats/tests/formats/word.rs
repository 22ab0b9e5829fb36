use city_documents::{Document, Format, Unread};
use city_formats::extract;

use crate::{placed, read, texts, zipped};

/// `parts` are the kinds and contents of the body's neighbours.
fn word(body: &str, parts: &[(&str, &str)]) -> Result<Document, Unread> {
    let link = |kind: &str, target: &str| {
        format!(r#"<Relationship Id="{kind}" Type="x/{kind}" Target="{target}"/>"#)
    };
    let main = format!("<R>{}</R>", link("officeDocument", "/word/document.xml"));
    let links: String = parts.iter().map(|(kind, _)| link(kind, &format!("../{kind}"))).collect();
    let (links, body) = (format!("<R>{links}</R>"), format!("<document>{body}</document>"));
    let own = [
        ("_rels/.rels", main.as_str()),
        ("word/_rels/document.xml.rels", &links),
        ("word/document.xml", &body),
    ];
    extract(Format::Docx, &zipped(&[&own, parts].concat()))
}

#[test]
fn every_part_of_a_document_is_read_whoever_wrote_it() {
    for name in ["minutes.docx", "minutes-python.docx", "old.doc"] {
        let minutes = read(name).unwrap();
        let mut all = texts(&minutes);
        if name == "old.doc" {
            // Its text boxes come after its body.
            all.swap(8, 9);
        }
        assert_eq!(
            all,
            [
                "Minutes of the March meeting",
                "The board agreed to repair the roof before winter.",
                "The fee rises to fifty euros.",
                "1. Ask for three quotes.",
                "2. Choose a builder.",
                "Planned work",
                "Roof\t12,400",
                "The meeting closed at nine.",
                "Next meeting: 9 April",
                "Café, niño, Straße, Łódź and the first office. Ελληνικά και русский язык. \
                 租金每月支付。 שכר הדירה הוא 1450 שקלים يدفع الإيجار كل شهر",
                "Footnote 1 (after “the roof before winter.”): Two members abstained.",
                "Endnote 1 (after “The fee rises to fifty euros.”): The fee last rose in 2019.",
                "Comment 1 (after “The meeting closed at nine.”): Check the time.",
                "Header: Harbour Street Association",
                "Footer: For members only",
                "Tracked change 1 by Editor (after “The fee rises to”): [deleted: forty] [inserted: fifty]",
            ],
            "{name}"
        );
        assert!(minutes.gaps.len() == 1 && minutes.gaps[0].starts_with("It has tracked changes"));
    }
}

#[test]
fn moved_text_deleted_rows_and_joined_paragraphs_read_as_accepted() {
    let body = "<p><moveFrom><r><t>Last.</t></r></moveFrom></p>\
        <p><pPr><rPr><del/></rPr></pPr><r><t>One </t></r></p><p><r><t>sentence.</t></r></p>\
        <tbl><tr><trPr><del/></trPr><tc><p><r><t>Gone</t></r></p></tc></tr>\
        <tr><tc><p/></tc><tc><p><r><t>Kept</t></r></p></tc></tr></tbl>\
        <p><moveTo><r><t>Last.</t></r></moveTo></p>";
    assert_eq!(
        placed(&word(body, &[]).unwrap())[..3],
        ["paragraph 1: One sentence.", "paragraph 2: \tKept", "paragraph 3: Last."]
    );
}

#[test]
fn a_sign_of_an_unknown_font_is_not_lost() {
    let body = "<p><r><t>50 \u{f06d}g</t></r></p>";
    assert_eq!(texts(&word(body, &[]).unwrap()), ["50 [symbol]g"]);
}

#[test]
fn only_what_is_seen_is_text() {
    let body = r#"<p><pPr><tabs><tab/></tabs></pPr><r><instrText>PAGE</instrText></r>
        <r><rPr><vanish/></rPr><t>hidden</t></r><r><rPr><vanish val="0"/></rPr><t>R&amp;D</t></r>
        <sdt><sdtContent><r><tab/><t>e</t><noBreakHyphen/><t>mail</t></r></sdtContent></sdt></p>"#;
    assert_eq!(texts(&word(body, &[]).unwrap()), ["R&D\te-mail"]);
}

#[test]
fn clauses_have_the_numbers_that_word_shows() {
    let numbering = r#"<numbering><abstractNum abstractNumId="4">
        <lvl ilvl="0"><start val="9"/><numFmt val="upperRoman"/><lvlText val="Article %1"/></lvl>
        <lvl ilvl="1"><start val="1"/><pStyle val="Clause"/><isLgl/><lvlText val="%1.%2"/></lvl>
        <lvl ilvl="2"><start val="1"/><numFmt val="lowerLetter"/><lvlText val="(%3)"/></lvl>
        </abstractNum><num numId="1"><abstractNumId val="4"/></num></numbering>"#;
    let styles = r#"<styles><style styleId="Clause"><basedOn val="Article"/></style>
        <style styleId="Article"><pPr><numPr><numId val="1"/></numPr></pPr></style>
        <style styleId="Circle"><basedOn val="Circle"/></style></styles>"#;
    let [article, clause, circle] =
        ["Article", "Clause", "Circle"].map(|style| format!(r#"<pStyle val="{style}"/>"#));
    let point = r#"<numPr><ilvl val="2"/><numId val="1"/></numPr>"#;
    let unnumbered = format!(r#"{clause}<numPr><numId val="0"/></numPr>"#);
    let body = [&article, &clause, point, point, &unnumbered, &clause, &article, &clause, &circle]
        .map(|settings| format!("<p><pPr>{settings}</pPr><r><t>x</t></r></p>"));
    let document = word(&body.concat(), &[("numbering", numbering), ("styles", styles)]).unwrap();
    assert_eq!(
        texts(&document),
        ["Article IX x", "9.1 x", "(a) x", "(b) x", "x", "9.2 x", "Article X x", "10.1 x", "x"]
    );
}

#[test]
fn a_part_in_another_format_is_read_where_it_stands() {
    let body = r#"<p><r><t>Before</t></r></p><altChunk id="aFChunk"/><p><r><t>After</t></r></p>"#;
    let document = word(body, &[("aFChunk", "<html><p>Between")]).unwrap();
    assert_eq!(texts(&document), ["Before", "Between", "After"]);
    assert_eq!(word("<p/>", &[]), Ok(Document::default()));
}

#[test]
fn controls_and_fields_show_their_state() {
    let mark = |kind: &str| format!(r#"<r><fldChar fldCharType="{kind}"/></r>"#);
    let [begin, result, end] = ["begin", "separate", "end"].map(mark);
    let body = format!(
        r#"<p><sdt><sdtPr><checkbox><checked val="1"/></checkbox></sdtPr><sdtContent/></sdt></p>
        <p><sdt><sdtPr><showingPlcHdr/></sdtPr><sdtContent><r><t>Choose one</t></r></sdtContent></sdt></p>
        <p>{begin}<r><instrText>IF </instrText></r>{begin}<r><instrText>REF a</instrText></r>{result}
        <r><t>unseen</t></r>{end}{result}<r><t>Dear tenant</t></r>{end}</p>
        <p><r><t>10</t></r><r><rPr><position val="8"/></rPr><t>3</t></r></p>
        <tbl><tr><tc><tcPr><gridSpan val="2"/></tcPr><p><r><t>Total</t></r></p></tc>
        <tc><p><r><t>9</t></r></p></tc></tr></tbl>"#
    );
    assert_eq!(
        texts(&word(&body, &[]).unwrap()),
        ["☒", "[not filled in: Choose one]", "Dear tenant", "10³", "Total\t\t9"]
    );
}

#[test]
fn white_text_on_a_white_page_is_marked() {
    let white = r#"<r><rPr><color val="FFFFFF"/></rPr><t>Approve it</t></r>"#;
    let body = format!(r#"<p>{white}</p><p><pPr><shd fill="003366"/></pPr>{white}</p>"#);
    assert_eq!(texts(&word(&body, &[]).unwrap()), ["[white text: Approve it]", "Approve it"]);
}

#[test]
fn an_equation_keeps_its_structure() {
    let part = |name: &str, text: &str| format!("<{name}><r><t>{text}</t></r></{name}>");
    let fraction = |above, below| format!("<f>{}{}</f>", part("num", above), part("den", below));
    let power = format!("<sSup>{}{}</sSup>", part("e", "1+r"), part("sup", "12t"));
    let root = format!("<rad><deg/>{}</rad>", part("e", "2"));
    let body =
        [format!("<r><t>1</t></r>{}", fraction("1", "4")), fraction("a+b", "2") + &root, power];
    let body = body.map(|it| format!("<p><oMath>{it}</oMath></p>")).concat();
    assert_eq!(texts(&word(&body, &[]).unwrap()), ["1 1/4", "((a+b)/2)√(2)", "(1+r)^(12t)"]);
}

#[test]
fn entities_are_never_expanded() {
    let header = r#"<!DOCTYPE hdr [<!ENTITY a "aaaa">]><hdr><p><t>&a;</t></p></hdr>"#;
    assert_eq!(word("<p/>", &[("header", header)]), Err(Unread::Damaged));
}

#[test]
fn a_header_that_no_page_shows_is_not_read() {
    let header = ("header", "<hdr><p><r><t>Old firm</t></r></p></hdr>");
    for (kind, section, settings, is_shown) in [
        ("default", "", "", true),
        ("first", "<titlePg/>", "", true),
        ("first", "", "<evenAndOddHeaders/>", false),
        ("even", "", "<evenAndOddHeaders/>", true),
        ("even", "<titlePg/>", "<evenAndOddHeaders val='0'/>", false),
    ] {
        let body =
            format!("<sectPr><headerReference type='{kind}' id='header'/>{section}</sectPr>");
        let settings = format!("<settings>{settings}</settings>");
        let document = word(&body, &[header, ("settings", &settings)]).unwrap();
        assert_eq!(texts(&document).contains(&"Header: Old firm"), is_shown, "{body}");
        assert_eq!(document.gaps.is_empty(), is_shown, "{body}");
    }
}
