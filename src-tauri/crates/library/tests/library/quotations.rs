use crate::Desk;

const TERMS: &str = "Notice is 190 days, and\nthe rent is €1,200.\n\n\n\nPets are NOT allowed.\n";

fn verdicts(desk: &Desk, text: &str) -> Vec<bool> {
    desk.check(text).iter().map(|citation| citation.found).collect()
}

#[test]
fn a_quotation_beside_a_citation_must_be_there() {
    let desk = Desk::new();
    desk.put("t.md", TERMS);
    for (text, holds) in [
        (r#"docs/t.md:1 "Notice is 190 days""#, true),
        ("docs/t.md:1 says: “notice is 190 days and the rent is 1200”", true),
        ("«Pets are not allowed» (docs/t.md:6)", true),
        (r#"docs/t.md:1: "Notice … days""#, true),
        (r#"docs/t.md:6 reads "[They] are not allowed""#, true),
        (r#"docs/t.md:1 "90 days""#, false),
        (r#"docs/t.md:2 says "the rent is €12.00""#, false),
        (r#""Pets are allowed", in docs/t.md:6"#, false),
        (r#"docs/t.md:1 "days … Notice""#, false),
        (r#"docs/t.md:6 says that "pets are very welcome""#, false),
        ("The terms (docs/t.md:6) put it so:\n\n> Pets are\n> not allowed.\n\nSo no.", true),
        ("docs/t.md:6:\n> Pets are allowed", false),
        ("> “Pets are not allowed”, it says\n> — docs/t.md:6", true),
        ("> Pets are allowed\n\n(docs/t.md:6)", false),
        ("See docs/t.md:6.\n> Note: ask first", true),
    ] {
        assert_eq!(verdicts(&desk, text), [holds], "{text}");
    }
}

#[test]
fn other_words_in_quotes_are_not_held_against_a_line() {
    let desk = Desk::new();
    desk.put("t.md", TERMS);
    for text in [
        r#"docs/t.md:6 contradicts the advert, "bring your dog and your cat""#,
        r#"The agent said "no problem". docs/t.md:6 disagrees"#,
    ] {
        assert_eq!(verdicts(&desk, text), [true], "{text}");
    }
}

#[test]
fn in_a_list_each_quotation_goes_with_its_own_citation() {
    let desk = Desk::new();
    desk.put("t.md", TERMS);
    for text in [
        r#"docs/t.md:1: "190 days", docs/t.md:6: "not allowed""#,
        r#""190 days" (docs/t.md:1), "not allowed" (docs/t.md:6)"#,
    ] {
        assert_eq!(verdicts(&desk, text), [true, true], "{text}");
    }
}

#[test]
fn a_true_quotation_does_not_vouch_for_an_invented_one() {
    let desk = Desk::new();
    desk.put("t.md", TERMS);
    let texts = [r#"docs/t.md:1 "190 days""#, r#"docs/t.md:1 "no deposit""#];
    let [citation] = &desk.reader().check(&texts, &Default::default())[..] else { panic!() };
    assert_eq!(citation.problem, "not found: the quotation “no deposit” is not in the file");
    let misplaced = desk.check(r#"docs/t.md:1 "not allowed""#);
    assert!(misplaced[0].problem.ends_with("is not there, but at line 6"), "{misplaced:?}");
}

#[test]
fn a_place_in_an_office_file_is_recognised_however_it_is_written() {
    let desk = Desk::new();
    for reference in [
        "docs/x.pdf:page 3",
        "docs/x.pdf#page=3",
        "docs/x.pdf, p. 3",
        "docs/x.PDF pages 3-4",
        "docs/x.pdf:3",
        "docs/x.docx:paragraph 12",
        "docs/x.docx ¶12",
        "docs/x.pptx: Slide 2",
        "docs/x.xlsx:Costs!B4",
        "docs/x.xlsx:2026!$B$4:C9",
        "docs/x.xlsx, cell 'Q3 (it''s)'!B4",
        "docs/x.xlsx:Q3 costs!B4",
        "docs/x.xlsx:B4",
    ] {
        desk.misses(reference, "no such file");
    }
    desk.misses("docs/a.md:page 2", "cited by line");
    assert_eq!(desk.check("Note: page 3 of docs/x.pdf, and Total:Costs!B4"), []);
}
