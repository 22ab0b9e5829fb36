use crate::Desk;

/// The verdict on the last figure of a text that cites the three lines, and the right value.
fn judged(desk: &Desk, text: &str) -> (&'static str, String) {
    let citations = desk.check(&format!("See docs/bill.md:1-3.\n{text}"));
    let last = citations.last().unwrap();
    (last.verdict(), last.figure.as_ref().unwrap_or_else(|| panic!("{text}")).value.clone())
}

fn desk() -> Desk {
    let desk = Desk::new();
    desk.put(
        "bill.md",
        "Rent 1,450.00, parking 300\nVAT 19%, fee 0.10 and 0.20\nMiete 1.200,50 €\nSecret 777",
    );
    desk
}

#[test]
fn a_sum_is_worked_out_exactly_however_it_is_written() {
    let desk = desk();
    for (text, value) in [
        ("It is €1,750 [= 1,450 + 300].", "1750"),
        ("**€1,750.00** a month in 2024 (= €1,450 rent + €300 parking)", "1750.00"),
        ("€21,000 for 12 months [= (1,450 + 300) x 12]", "21000"),
        ("0.30 [= 0.10 + 0.20]", "0.30"),
        ("1,725.50 [= 1450 * (1 + 19%)]", "1725.50"),
        ("483.33 [= 1,450 / 300 × 100]", "483.3333"),
        ("20.7% [= 300 ÷ 1,450]", "20.6897%"),
        ("1 500,50 € [= 1.200,50 + 300]", "1500.50"),
        ("2.650,50 [= 1.200,50 + 1.450]", "2650.50"),
        ("- −1,150 [= 300 − 1,450]", "-1150"),
        ("about 17,000 [= 12 × 1,450]", "17400"),
        ("€17.4k [= 1,450/month × 12]", "17400"),
        ("| Total | 1,750 | [= 1,450 (docs/bill.md:1) + 300] |", "1750"),
        ("1,750 [= 1,450 + 300], so 21,000 [= 1,750 × 12]", "21000"),
        ("1,750 on 3 March (docs/bill.md:1 \"parking 300\") [= 1,450 + 300]", "1750"),
    ] {
        assert_eq!(judged(&desk, text), ("checked", value.to_owned()), "{text}");
    }
}

#[test]
fn a_figure_is_wrong_beyond_the_rounding_that_it_shows() {
    let desk = desk();
    for (text, value) in [
        ("1,751 [= 1,450 + 300]", "1750"),
        ("17,000 [= 12 × 1,450]", "17400"),
        ("483.34 [= 1,450 / 300 × 100]", "483.3333"),
        ("20.6% [= 300 / 1,450]", "20.6897%"),
        ("-1,750 [= 1,450 + 300]", "1750"),
        ("1,750 for rent and 9,999 for fees [= 1,450 + 300]", "1750"),
        ("0.2% [= 300 / 1,450]", "20.6897%"),
        ("about 1,000 [= 1,450 - 0.10]", "1449.9"),
        ("3,000 [= 0.10 × 300 × 0.10]", "3"),
        ("5 [= 1,000 + 3,000]", "4000"),
    ] {
        assert_eq!(judged(&desk, text), ("wrong", value.to_owned()), "{text}");
    }
}

#[test]
fn a_right_sum_of_amounts_that_nothing_holds_proves_nothing() {
    let desk = desk();
    for text in [
        "2,227 [= 1,450 + 777]",
        "1,495 [= 1,450 + 45]",
        "22,610 [= 19,000 × (1 + 19%)]",
        "18,850 [= 1,450 × 13]",
        "1,200 [= 12 × 100]",
        "docs/bill.md:4 \"Secret is 777\" gives 2,227 [= 1,450 + 777]",
        "A balance of 1,150 [= 300 - 1,450]",
    ] {
        assert_eq!(judged(&desk, text).0, "not checked", "{text}");
    }
    let deep = format!("1 [= {}1{}]", "(".repeat(9_000), ")".repeat(9_000));
    for text in ["1 [= 300 / 0]", "9 [= 3 ^ 2]", "5 [query 7]", &deep] {
        assert_eq!(judged(&desk, text).0, "not found", "{text}");
    }
    assert_eq!(desk.check("1 year (= 12 months), and row 3 has [=A1+B2] and [=SUM(B2:B9)]"), []);
}

#[test]
fn the_quick_look_misses_no_form() {
    for text in [
        "a/b:3",
        "docs/v2:1",
        "a.md:line 2",
        "x.pdf, p. 2",
        "x.PDF (page 2)",
        "x.pdf#page=2",
        "x.pdf: page 2",
        "x.csv:'Q3 costs'!B4",
        "budget:2",
        "q3:2024!B4",
        "`a.md`:1",
        "5 [= 2 + 3]",
        "5 (Query 1)",
    ] {
        assert!(city_library::may_cite(text), "{text}");
    }
    assert!(!city_library::may_cite("We meet at 10:30, in room 4: come early."));
}
