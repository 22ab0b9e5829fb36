//! What a careless reading gets wrong reads the same in every format.

use city_documents::{Format, Place};
use city_formats::{extract, inside};

use crate::{fixture, placed, read, texts};

#[test]
fn a_text_says_what_its_page_shows() {
    for name in ["traits.docx", "traits.doc", "traits.odt", "traits.rtf"] {
        let document = read(name).unwrap();
        // The LibreOffice that made the copies dropped the equation, and in RTF the boxes' state.
        let share = if name == "traits.docx" { "Share: 1/4" } else { "Share:" };
        let boxes = match name {
            "traits.rtf" => "[check box not read] Garage [check box not read] Garden",
            _ => "☒ Garage ☐ Garden",
        };
        assert_eq!(
            texts(&document),
            [
                "Rent: [struck: 900]750",
                "Pets are [struck: not] allowed",
                "Up to 10⁶ of H₂O by the 1st",
                "Dose: 50 µg or 5 µl ☑",
                boxes,
                "Paid monthly",
                "Notice: sixty days",
                share,
                "Tracked change 1 by Editor (after “Notice:”): [deleted: thirty] [inserted: sixty]",
            ],
            "{name}"
        );
        assert!(document.gaps[0].starts_with("It has tracked changes"), "{name}");
        assert_eq!(document.gaps[1], "It has hidden text, which is not read.", "{name}");
    }
}

#[test]
fn a_cell_gives_its_value_where_its_format_hides_it() {
    for name in ["traits.xlsx", "traits.xls", "traits.ods"] {
        let document = read(name).unwrap();
        let mut cells = placed(&document);
        // LibreOffice keeps the author of a comment in only some formats.
        let comment = cells.remove(6);
        assert!(
            comment.starts_with("Costs!B3: 1800 [comment") && comment.ends_with(": Ask first]")
        );
        assert_eq!(
            cells,
            [
                "Costs!A1: -1,234.50",
                "Costs!B1: [struck: 900]",
                "Costs!D1: Margin",
                "Costs!A2: 2M [value: 1999999]",
                "Costs!B2: Was [struck: due] in m²",
                "Costs!A3: 04/03/2025 [value: 2025-03-04 15:30]",
                "Costs!A4: [hidden row] 26% [value: 0.256]",
            ],
            "{name}"
        );
        assert_eq!(document.gaps, ["Column D of “Costs” is hidden."], "{name}");

        let asked = extract(Format::Formulas, &fixture(name)).unwrap();
        assert!(
            placed(&asked)[6].starts_with("Costs!B3: 1800 [formula: =B1*2] [comment"),
            "{name}"
        );
    }
}

#[test]
fn a_slide_has_its_marks_and_its_comments() {
    for name in ["traits.pptx", "traits.ppt", "traits.odp"] {
        let slide =
            texts(&read(name).unwrap()).concat().replace("[picture 1]\n", "").replace("• ", "");
        // The older format is saved without the line.
        let old = if name == "traits.ppt" { "900" } else { "[struck: 900]" };
        assert_eq!(slide, format!("Offer\n{old}750 per m²\nComment by Editor: Too low"), "{name}");
    }
}

#[test]
fn a_picture_is_there_to_be_recognised() {
    for ending in ["docx", "doc", "odt", "rtf", "xlsx", "xls", "ods", "pptx", "ppt", "odp"] {
        let name = format!("traits.{ending}");
        assert_eq!(read(&name).unwrap().scans, [Place::Picture(1)], "{name}");
        let bytes = fixture(&name);
        let (picture, page) = inside(&bytes, &Place::Picture(1)).unwrap();
        assert!(picture.starts_with(b"\x89PNG") && picture.ends_with(b"IEND\xaeB`\x82"), "{name}");
        assert_eq!(page, 1);
        assert!(inside(&bytes, &Place::Picture(2)).is_err(), "{name}");
    }
}

#[test]
fn what_is_blacked_out_is_not_given_away() {
    for name in ["covered.docx", "covered.doc", "covered.odt", "covered.rtf"] {
        let document = read(name).unwrap();
        // LibreOffice turns letters white there, unless they were given a colour.
        let salary =
            if name == "covered.odt" { "Salary 48,000 a year" } else { "Salary █ a year" };
        assert_eq!(texts(&document), [salary, "Bonus █", "Paid in May", "Due in June"], "{name}");
        assert_eq!(document.gaps, ["It has hidden text, which is not read."], "{name}");
    }
}

#[test]
fn white_text_is_marked_unless_a_colour_is_behind_it_and_tiny_text_is_left_out() {
    for name in ["white.docx", "white.doc", "white.odt", "white.rtf"] {
        let document = read(name).unwrap();
        assert_eq!(
            texts(&document),
            [
                "Pay [white text: twice]",
                "Pay [white text: thrice]",
                "Sign",
                "Banner",
                "Label",
                "Heading",
                "[white text: Secret]",
            ],
            "{name}"
        );
        assert_eq!(document.gaps, ["It has hidden text, which is not read."], "{name}");
    }
}

#[test]
fn a_chart_that_is_not_read_is_named() {
    for name in ["charted.xls", "charted.ods"] {
        let document = read(name).unwrap();
        assert_eq!(texts(&document), ["Roof", "900"], "{name}");
        assert!(document.gaps.iter().any(|it| it == "Its charts are not read."), "{name}");
    }
}
