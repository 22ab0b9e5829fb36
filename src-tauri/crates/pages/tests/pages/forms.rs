use crate::drawn::{at, file_of, text};

fn filled(field: &str, catalog: &str, looks: &[&str]) -> String {
    let annotations = format!("/Annots[<</Subtype/Widget/Rect[120 696 220 710]{field}>>]");
    let file = file_of(&at(50, 700, "Answer"), &annotations, catalog, looks);
    city_pages::read(&file).unwrap().passages.remove(0).text
}

#[test]
fn a_field_is_read_beside_its_label_whether_or_not_it_is_drawn() {
    let (amount, long) =
        (at(2, 3, "1,450.00"), at(2, 3, "The whole of the second floor and the yard"));
    for (field, looks, expected) in [
        ("/FT/Tx/V(Caf\\351)", "", "Café"),
        ("/Parent<</FT/Tx/V(Oldtown)>>", "", "Oldtown"),
        ("/FT/Tx/V(1450)/AP<</N 5 0 R>>", &*amount, "1,450.00"),
        ("/FT/Tx/V(1450)/AP<</N 5 0 R>>", "", "1450"),
        (
            "/FT/Tx/V(The whole of the second floor and the yard)/AP<</N 5 0 R>>",
            &long,
            "The whole of the second floor and the yard",
        ),
        ("/FT/Ch/V(2)/Opt[[(1)(Weekly)][(2)(Monthly)]]", "", "Monthly"),
        ("/FT/Btn/T(a)/V/Yes", "", "☒"),
        ("/FT/Btn/T(a)/V/Off/AS/Off/AP<</N<</Yes 5 0 R>>>>", "", "☐"),
        ("/FT/Btn/T(a)/V/Yes/AS/Yes/AP<</N<</Yes 5 0 R>>>>", "BT /Z 10 Tf 2 3 Td (4) Tj ET", "☒"),
        ("/Parent<</FT/Btn/Ff 32768/V/B>>/AS/Off/AP<</N<</A 5 0 R>>>>", "", "☐"),
        ("/Parent<</FT/Btn/Ff 32768/V/B>>/AP<</N<</B 5 0 R>>>>", "", "☒"),
    ] {
        assert_eq!(filled(field, "", &[looks]), format!("Answer\t{expected}"), "{field}");
    }
}

#[test]
fn a_stale_drawing_gives_way_to_the_value_and_a_password_is_not_read() {
    let redrawn = "/AcroForm<</NeedAppearances true>>";
    assert_eq!(filled("/FT/Tx/V(750)/AP<</N 5 0 R>>", redrawn, &[&at(2, 3, "900")]), "Answer\t750");
    assert_eq!(filled("/FT/Tx/Ff 8192/V(secret)", "", &[]), "Answer");
}

#[test]
fn drawn_boxes_are_ticked_or_not() {
    let labels = at(64, 700, "Gas") + &at(104, 700, "Water") + "0.5 w 90 699 9 9 re S ";
    for tick in [
        "50 699 9 9 re S 50 699 m 59 708 l 50 708 m 59 699 l S",
        "50 699 9 9 re S 51 703 m 54 700 l 60 710 l S",
        "50 699 9 9 re B",
        "50 699 9 9 re S 52 701 5 5 re f",
        "50 699 9 9 re S BT /F 9 Tf 51.5 700 Td (X) Tj ET",
        "50 699 9 9 re S BT /Z 8 Tf 51 700.5 Td (4) Tj ET",
        "50 699 m 59 699 l S 59 699 m 59 708 l S 50 708 m 59 708 l S 50 699 m 50 708 l S 51 700 m 58 707 l S",
    ] {
        assert_eq!(text(&format!("{labels}{tick}")), "☒ Gas ☐ Water", "{tick}");
    }
}

#[test]
fn a_chart_s_key_and_a_framed_digit_are_no_tick_boxes() {
    assert_eq!(text(&(at(64, 700, "Sales") + "1 0 0 rg 50 699 9 9 re B")), "Sales");
    assert_eq!(text(&(at(52, 700, "7") + "50 698 10 11 re S")), "7");
}

#[test]
fn signs_in_symbol_fonts_are_read_as_what_they_show() {
    let read =
        text("BT /Z 10 Tf 50 700 Td (4) Tj /F 10 Tf ( 50 ) Tj /S 10 Tf (m) Tj /F 10 Tf (g) Tj ET");
    assert_eq!(read.replace('μ', "µ"), "✔ 50 µg");
}

#[test]
fn signs_in_symbol_are_greek_though_the_file_names_latin_letters() {
    let read = crate::read("micrograms.pdf").unwrap().passages.remove(0).text;
    assert_eq!(
        read.replace('\u{3bc}', "\u{b5}"),
        "Give 5 mg and 50 \u{b5}g through 10 kΩ, with a W at α≥≤"
    );
}

#[test]
fn a_picture_shows_a_value_that_the_file_leaves_to_its_viewer() {
    let inked = |field: &str| {
        let annotations =
            format!("/Annots[<</Subtype/Widget/Rect[120 696 220 710]/FT/Tx{field}>>]");
        let picture = city_pages::picture(&file_of("", &annotations, "", &[]), 1).unwrap();
        image::load_from_memory(&picture).unwrap().to_luma8().iter().filter(|it| **it < 128).count()
    };
    assert_eq!(inked(""), 0);
    assert!(inked("/V(750)") > 50);
    assert!(inked("/V(750 750)") > inked("/V(750)") * 3 / 2);
    assert_eq!(inked("/Ff 8192/V(secret)"), 0);
}
