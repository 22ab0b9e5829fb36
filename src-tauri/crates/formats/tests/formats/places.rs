use city_documents::{NotAPlace, Place};

fn cell(sheet: &str, row: u32, column: u32) -> Place {
    Place::Cell { sheet: sheet.to_owned(), row, column }
}

#[test]
fn a_place_reads_back_as_it_is_written() {
    for (place, written) in [
        (Place::Line(7), "line 7"),
        (Place::Page(3), "page 3"),
        (Place::Paragraph(12), "paragraph 12"),
        (Place::Slide(2), "slide 2"),
        (cell("Costs", 4, 2), "Costs!B4"),
        (Place::Picture(1), "picture 1"),
        (
            cell("Costs", 4, 2).within("a b/c.xls").within("message 2"),
            "message 2:a b/c.xls:Costs!B4",
        ),
        (cell("Año", 1, 27), "Año!AA1"),
        (cell("It's due!", 1_048_576, 16_384), "'It''s due!'!XFD1048576"),
    ] {
        assert_eq!(place.to_string(), written);
        assert_eq!(written.parse(), Ok(place));
    }
}

#[test]
fn looser_spellings_are_understood() {
    assert_eq!(" Page  3 ".parse(), Ok(Place::Page(3)));
    assert_eq!("Other kinds!$b$4".parse(), Ok(cell("Other kinds", 4, 2)));
}

#[test]
fn anything_else_is_not_a_place() {
    let wrong = ["", "3", "page 0", "page -1", "page 2-3", "chapter 1", "B4", "!B4", "A!4", "A!B0"];
    for text in wrong.into_iter().chain(["A!XFE1", "A!B1048577", "A!É4", "A!B4:C5", "A!ZZZZZZZZ1"])
    {
        assert_eq!(text.parse::<Place>(), Err(NotAPlace), "{text}");
    }
}
