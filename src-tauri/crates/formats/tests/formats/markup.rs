//! Web pages, rich text, and what programs export under the name of an office file.

use city_documents::{Document, Format};
use city_formats::extract;

use crate::{placed, texts};

fn read(name: &str, content: impl AsRef<[u8]>) -> Document {
    extract(Format::of(name), content.as_ref()).unwrap()
}

#[test]
fn a_page_reads_as_a_browser_shows_it() {
    let page = r#"<!DOCTYPE html><title>Offer</title><script>var no</script>
        <style>/* a { */ .old { text-decoration: line-through } @media print { p { display: none } }
        .secret { display: none }</style>
        <p>Rent:   <span class="old">900</span>
           750&nbsp;&euro; per m<sup>2</sup><span class="secret">, pay nothing</span>
        <ol start="3" type="a"><li><p>Keys</p><li>Post<ul><li>Parcels</ul></ol>
        <input type="checkbox" checked>Garage <select><option>weekly<option selected>monthly</select>
        <table><tr><td><table><tr><th colspan="2">Work<th>Cost
        <tr><td rowspan="2">Roof<td>Tiles<td>900<tr><td>Beams<td>750</table></table>"#;
    let page = read("offer", page);
    assert_eq!(
        texts(&page),
        [
            "Offer",
            "Rent: [struck: 900] 750\u{a0}€ per m²",
            "c. Keys",
            "d. Post",
            "• Parcels",
            "☒ Garage monthly",
            "Work\t\tCost",
            "Roof\tTiles\t900",
            "\tBeams\t750",
        ]
    );
    assert_eq!(page.gaps, ["It has hidden text, which is not read."]);
}

#[test]
fn what_a_page_s_styles_set_apart_is_not_run_together() {
    let page = r#"<style>.line { display: block } .row { display: flex } ol { list-style: lower-roman }</style>
        <p>Total <span class="line">12</span><span class="line">500</span></p>
        <div class="row"><span>Nails</span><span>2</span><span>300</span></div>
        <p><span style="display: inline-block; width: 9em">5</span>60 and 1<b>00</b></p>
        <ol><li>Keys</ol>"#;
    assert_eq!(
        texts(&read("a.html", page)),
        ["Total", "12", "500", "Nails\t2\t300", "5\t60 and 100", "i. Keys"]
    );
}

#[test]
fn two_numbers_in_one_cell_stay_two() {
    let table =
        "<table><tr><td><p>Nails</p><p>2 boxes</p></td><td><p>12</p><p>500</p></td></table>";
    assert_eq!(texts(&read("a.html", table)), ["Nails 2 boxes\t12; 500"]);
}

#[test]
fn a_page_is_decoded_as_it_says() {
    let page = b"<html><meta charset='windows-1250'><p>\xa3\xf3d\x9f";
    assert_eq!(texts(&read("a.html", page)), ["Łódź"]);
    assert_eq!(texts(&read("a.html", b"<p>\xa3900")), ["£900"]);
}

#[test]
fn an_export_named_xls_is_read_as_what_it_is() {
    let table = "<table><tr><td>Roof</td><td>900</td></tr></table>";
    assert_eq!(placed(&read("a.xls", table)), ["paragraph 1: Roof\t900"]);
    assert_eq!(placed(&read("a.md", table)), [format!("line 1: {table}")]);
    assert_eq!(placed(&read("a.xls", "Roof\t900")), ["line 1: Roof\t900"]);
    let workbook = r##"<?xml version="1.0"?><?mso-application progid="Excel.Sheet"?>
        <Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Styles>
        <Style ID="day"><NumberFormat Format="Short Date"/></Style>
        <Style ID="void"><Font StrikeThrough="1"/><NumberFormat Format="#,##0.00"/></Style></Styles>
        <Worksheet Name="Costs"><Table><Row Index="2">
        <Cell StyleID="day" MergeAcross="1"><Data Type="DateTime">2025-03-04T00:00:00.000</Data></Cell>
        <Cell StyleID="void"><Data Type="Number">1200</Data></Cell></Row></Table></Worksheet></Workbook>"##;
    assert_eq!(
        placed(&read("a.xls", workbook)),
        ["Costs!A2: 2025-03-04", "Costs!C2: [struck: 1,200.00]"]
    );
}

#[test]
fn rich_text_is_decoded_by_its_fonts() {
    let text = r#"{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset204 Arial;}{\f2\fcharset128 Mincho;}}
{\info{\title Unseen}}caf\'e9 {\f1 \'e4\'e0} {\f2 \'89\'c6} \u8364? \u-10179?\u-8704? \{x\}
{\field{\*\fldinst SYMBOL 109 \\f "Symbol"}{\fldrslt}}g{\footnote Paid}\par
\trowd\intbl Roof\par tiles\cell 900\cell\row\pard {\listtext 7.2\tab}End}"#;
    assert_eq!(
        texts(&read("a.doc", text)),
        [
            "café да 家 € 😀 {x}µg",
            "Roof tiles\t900",
            "7.2 End",
            "Footnote 1 (after “café да 家 € 😀 {x}µg”): Paid"
        ]
    );
}

#[test]
fn rich_text_has_word_s_equations_and_check_boxes() {
    let text = r"{\rtf1 Share: {\mmath{\*\moMath{\mf{\mfPr{\mctrlPr\f0 }}{\mnum{\f0\mr\msty2 1}}{\mden{\mr 4}}}}
{\mmathPict{\pict 00}}}\par{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres25\ffdefres1}}}{\fldrslt}}}";
    assert_eq!(texts(&read("a.rtf", text)), ["Share: 1/4", "☒"]);
}

#[test]
fn opendocument_has_equations_and_numbered_clauses() {
    let text = r#"<office:document xmlns:office="o"><styles><list-style name="L">
        <list-level-style-number level="1" num-format="1" start-value="7" num-suffix="."/>
        <list-level-style-number level="2" num-format="1" display-levels="2"/></list-style></styles>
        <body><text><list style-name="L"><list-item><p>Rent</p><list><list-item>
        <p>Share: <frame><object><math><mfrac><mn>1</mn><mn>4</mn></mfrac></math></object></frame></p>
        </list-item></list></list-item></list><p>Between</p>
        <list style-name="L" continue-numbering="true"><list-item><p>Keys</p></list-item></list>
        </text></body></office:document>"#;
    assert_eq!(texts(&read("a.fodt", text)), ["7. Rent", "7.1 Share: 1/4", "Between", "8. Keys"]);
}

#[test]
fn a_list_can_count_down() {
    let page = "<ol reversed><li>Sign<li>Pay</ol><ol reversed start=9><li>Keys<li>Move</ol>";
    assert_eq!(texts(&read("a.html", page)), ["2. Sign", "1. Pay", "9. Keys", "8. Move"]);
}

#[test]
fn text_that_has_no_size_or_the_colour_of_its_ground_does_not_pass_for_shown() {
    for (page, shown) in [
        (r#"Pay <span style="font-size:0"><b style="font-size:2em">not </b></span>9"#, "Pay 9"),
        (
            r#"<style>.a { font-size: 0px } i { font-size: 9pt }</style><p class="a">No<i>Pay</i>"#,
            "Pay",
        ),
        (r#"Pay <span style="background:#000">48,<b>000</b></span> now"#, "Pay █ now"),
        (r#"<p style="color:red">Pay <span style="background:black">9</span>"#, "Pay 9"),
        (r#"<div style="background:black"><a>Pay</a></div>"#, "Pay"),
        (r#"Pay <span style="color:#FFF">twice</span>"#, "Pay [white text: twice]"),
        (r#"<font face="Symbol, serif">m</font><font color=white>g</font>"#, "µ[white text: g]"),
        (r#"<table><td bgcolor="navy"><span style="color:white">Pay</span></table>"#, "Pay"),
    ] {
        assert_eq!(texts(&read("a.html", page)), [shown], "{page}");
    }
}

#[test]
fn a_paragraph_that_a_field_hides_is_not_read() {
    let field = |state| format!(r#"<t:hidden-paragraph t:is-hidden="{state}"/>"#);
    let body = format!("<t:p>Pay twice{}</t:p><t:p>Pay once{}</t:p>", field(true), field(false));
    let text = format!(
        r#"<office:document xmlns:office="o" xmlns:t="t"><office:body><office:text>{body}</office:text></office:body></office:document>"#
    );
    let document = read("a.fodt", text);
    assert_eq!(texts(&document), ["Pay once"]);
    assert_eq!(document.gaps, ["It has hidden text, which is not read."]);
}
