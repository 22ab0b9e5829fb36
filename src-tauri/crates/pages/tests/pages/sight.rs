use crate::drawn::{at, document, file_of, text};

const LEFT_OUT: &str = "Page 1 has text that is cut off, covered or invisible, which is left out.";

#[test]
fn what_cannot_be_seen_is_left_out_and_named() {
    let old = at(100, 700, "900");
    for hidden in [
        format!("q 1 g {old} Q"),
        format!("q 3 Tr {old} Q"),
        format!("q 0 0 10 10 re W n {old} Q"),
        format!("{old} q 1 g 98 696 30 14 re f Q"),
        format!("q 1 0.9 0 rg 98 696 30 14 re f {old} Q"),
        format!("{old} q 30 0 0 14 98 696 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID ff> EI Q"),
        at(700, 700, "900"),
        "BT /F 0.2 Tf 100 700 Td (900) Tj ET".to_owned(),
    ] {
        let read = document(&format!("{} {hidden} {}", at(50, 700, "Rent"), at(100, 700, "751")));
        assert_eq!(
            (&*read.passages[0].text, &read.gaps[..]),
            ("Rent\t751", &[LEFT_OUT.to_owned()][..]),
            "{hidden}"
        );
    }
}

#[test]
fn what_can_be_seen_is_read() {
    let rent = at(100, 700, "900");
    for shown in [
        format!("0 0 0.4 rg 90 690 60 30 re f 1 g {rent}"),
        format!("20 w 90 703 m 150 703 l S 1 g {rent}"),
        format!("{rent} /Faint gs 1 1 0 rg 98 696 30 14 re f"),
        format!("{rent} 0 0 595 842 re 20 20 555 802 re f*"),
        format!("q 1 g {rent} Q {rent}"),
        format!("{rent} 99 698 m 118 698 l S"),
        format!("{rent} 20 703 m 500 703 l S"),
    ] {
        let read = document(&shown);
        assert_eq!((&*read.passages[0].text, read.gaps.len()), ("900", 0), "{shown}");
    }
}

#[test]
fn text_that_is_cut_off_does_not_run_into_the_next_cell() {
    let cut = format!("q 40 690 93 30 re W n {} Q ", at(50, 700, "Bills 133, 132, 1391 and 143"));
    assert_eq!(text(&(cut + &at(135, 700, "26406576"))), "Bills 133, 132, 139…\t26406576");
}

#[test]
fn words_that_are_blacked_out_are_not_given_away() {
    assert_eq!(
        text(&(at(50, 700, "Salary 48,000 a year") + "80 697 33 12 re f")),
        "Salary █ a year"
    );
}

#[test]
fn words_that_are_struck_out_are_marked() {
    let line = at(50, 700, "Pets are not allowed");
    for strike in ["89.5 703 m 104 703 l S", "89.5 702.6 14.5 0.6 re f"] {
        assert_eq!(text(&format!("{line}{strike}")), "Pets are [struck: not] allowed");
    }
    let mark = "/Annots[<</Subtype/StrikeOut/Rect[89 697 104 710]/QuadPoints[89 710 104 710 89 697 104 697]>>]";
    let read = city_pages::read(&file_of(&line, mark, "", &[])).unwrap();
    assert_eq!(read.passages[0].text, "Pets are [struck: not] allowed");
}

#[test]
fn comments_follow_the_page_and_attached_files_are_named() {
    let annotations = "/Annots[\
        <</Subtype/Highlight/Rect[72 697 91 710]/T(Legal)/Contents(Too high\\rby far)/AP<</N 5 0 R>>>>\
        <</Subtype/Text/Rect[9 9 30 30]/Contents<FEFF00A3003900300030003F>>>\
        <</Subtype/Text/Rect[9 9 30 30]/F 2/Contents(Not shown)>>\
        <</Subtype/FreeText/Rect[50 600 150 614]/Contents(Paid)/AP<</N 6 0 R>>>>\
        <</Subtype/FileAttachment/Rect[9 9 30 30]/FS<</F(plan.dwg)>>>>]";
    let files = "/Names<</EmbeddedFiles<</Kids[<</Names[(a)<</UF(invoice.xml)>>]>>]>>>>";
    let looks = ["1 1 0 rg 0 0 100 14 re f", &at(2, 3, "Paid")];
    let read =
        city_pages::read(&file_of(&at(50, 700, "Rent 900"), annotations, files, &looks)).unwrap();
    assert_eq!(
        read.passages[0].text,
        "Rent 900\nPaid\n[Comment by Legal on \"900\": Too high by far]\n[Comment: £900?]"
    );
    assert_eq!(read.gaps, ["The files attached to it are not read: `invoice.xml`, `plan.dwg`."]);
}

#[test]
fn a_minus_that_is_drawn_as_a_line_is_read_and_no_other_line_is() {
    let row = at(50, 700, "Result") + &at(200, 700, "900");
    for (line, amount) in [
        ("194 703 m 199 703 l S", "-900"),
        ("195 702.6 4 0.8 re f", "-900"),
        ("194 703 m 199 703 l S 194 600 m 194 720 l S", "900"),
        ("187 703 m 191 703 l S 194 703 m 198 703 l S", "900"),
        ("178 703 m 198 703 l S", "900"),
        ("194 699 m 199 699 l S", "900"),
    ] {
        assert_eq!(text(&format!("{row}{line}")), format!("Result\t{amount}"), "{line}");
    }
}
