use crate::drawn::{at, down, file_of, text};

const LEFT: [&str; 4] = [
    "The harbour was dredged in the spring,",
    "and the new quay was opened in June",
    "after the council had agreed to pay for",
    "the cranes.",
];
const RIGHT: [&str; 4] = [
    "The market was roofed in the autumn,",
    "so that the traders could stay open in",
    "the rain and the town would keep all of",
    "its visitors.",
];

/// The same page as it is given, backwards, and in two shuffles.
fn assert_in_any_order(parts: &[Vec<String>], expected: &str) {
    let parts = parts.concat();
    for step in [1, parts.len() - 1, 37, 101] {
        let content: String =
            (0..parts.len()).map(|at| parts[at * step % parts.len()].as_str()).collect();
        assert_eq!(text(&content), expected, "in steps of {step}");
    }
}

#[test]
fn a_label_stays_with_its_value() {
    assert_in_any_order(
        &[
            down(50, 700, &["Invoice number", "Date", "Contact"]),
            down(330, 700, &["Customer number", "", "Town"]),
            down(450, 700, &["47774", "", "Oldtown"]),
            down(150, 703, &["30064", "7 May", "Front desk"]),
        ],
        "Invoice number\t30064\tCustomer number\t47774\nDate\t7 May\nContact\tFront desk\tTown\tOldtown",
    );
}

#[test]
fn an_amount_stays_under_its_heading() {
    assert_in_any_order(
        &[
            down(50, 700, &["Details", "Opening", "Rent", "Sale", ""]),
            down(200, 700, &["Debit", "", "450.00", "", "450.00"]),
            down(280, 700, &["Credit", "", "", "80.00", "80.00"]),
            down(360, 700, &["Balance", "1,000.00", "550.00", "630.00"]),
        ],
        "Details\tDebit\tCredit\tBalance\nOpening\t\t\t1,000.00\nRent\t450.00\t\t550.00\n\
         Sale\t\t80.00\t630.00\n\t450.00\t80.00",
    );
}

#[test]
fn columns_of_prose_stay_columns_and_the_table_below_them_stays_rows() {
    assert_in_any_order(
        &[
            down(
                50,
                760,
                &["News of the harbour, the market and the town in the year that has just ended"],
            ),
            down(50, 730, &LEFT),
            down(260, 730, &RIGHT),
            down(50, 630, &["Cranes", "Roof"]),
            down(260, 630, &["8,200", "3,100"]),
        ],
        &format!(
            "News of the harbour, the market and the town in the year that has just ended\n{}\n{}\n\
             Cranes\t8,200\nRoof\t3,100",
            LEFT.join("\n"),
            RIGHT.join("\n")
        ),
    );
}

#[test]
fn a_long_description_is_not_parted_from_its_price() {
    let page = [
        down(50, 700, &LEFT),
        down(50, 652, &RIGHT),
        down(300, 700, &["40.00", "", "", "", "15.00"]),
    ];
    let read = text(&page.concat().concat());
    assert!(read.contains("spring,\t40.00\n") && read.contains("autumn,\t15.00\n"), "{read}");
}

#[test]
fn a_ruled_row_is_one_line_though_its_cells_wrap() {
    let grid = "45 712 m 330 712 l 45 696 m 330 696 l 45 640 m 330 640 l \
                45 712 m 45 640 l 232 712 m 232 640 l 330 712 m 330 640 l S ";
    let cells = [
        at(50, 700, "Work"),
        at(240, 700, "Price"),
        down(50, 684, &LEFT).concat(),
        at(240, 666, "8,200"),
    ];
    assert_eq!(text(&(cells.concat() + grid)), format!("Work\tPrice\n{}\t8,200", LEFT.join(" ")));
}

#[test]
fn a_footnote_s_mark_that_is_drawn_last_is_no_amount() {
    let page = at(50, 700, "Asia") + &at(150, 700, "5,343") + "BT /F 6 Tf 70 704 Td ((2)) Tj ET";
    assert_eq!(text(&page), "Asia⁽²⁾\t5,343");
}

#[test]
fn a_value_that_is_typed_on_a_line_of_underscores_stays_whole() {
    assert_eq!(text(&(at(50, 700, "Rent ________") + &at(80, 701, "750"))), "Rent ________\t750");
}

#[test]
fn headings_of_several_lines_are_no_columns_of_prose() {
    let page = [
        down(50, 700, &["Shares to be issued", "upon the exercise of", "options and rights"]),
        down(200, 700, &["Shares that are left", "for the future under", "all of the plans"]),
    ];
    assert!(
        text(&page.concat().concat()).starts_with("Shares to be issued\tShares that are left\n")
    );
}

#[test]
fn two_tables_do_not_share_columns() {
    let page = [
        down(50, 700, &["Customer", "SC0303006280999"]),
        down(170, 700, &["Order", "444"]),
        down(50, 650, &["Item", "E1"]),
        down(90, 650, &["Description of the goods", "Filter"]),
        down(300, 650, &["Price", "49.99"]),
    ];
    assert_eq!(
        text(&page.concat().concat()),
        "Customer\tOrder\nSC0303006280999\t444\nItem\tDescription of the goods\tPrice\nE1\tFilter\t49.99"
    );
}

#[test]
fn headings_on_end_head_their_columns_and_a_watermark_comes_last() {
    let turned = |matrix, text| format!("BT /F 10 Tf {matrix} Tm ({text}) Tj ET ");
    let page = [
        turned("2 2 -2 2 40 660", "DRAFT"),
        turned("0 1 -1 0 158 712", "Monday"),
        turned("0 1 -1 0 208 712", "Wednesday"),
        at(50, 700, "Opens at") + &at(200, 700, "9"),
        at(50, 688, "Closes at") + &at(150, 688, "5") + &at(200, 688, "6"),
    ];
    let page = page.concat();
    assert_eq!(text(&page), "\tMonday\tWednesday\nOpens at\t\t9\nCloses at\t5\t6\nDRAFT");
}

#[test]
fn a_page_reads_the_same_however_it_is_turned() {
    let content =
        at(50, 700, "Rent") + &at(150, 700, "900") + &at(200, 700, "750") + "149 703 m 168 703 l S";
    for turn in [0, 90, 180, 270] {
        let read =
            city_pages::read(&file_of(&content, &format!("/Rotate {turn}"), "", &[])).unwrap();
        assert_eq!(read.passages[0].text, "Rent\t[struck: 900]\t750", "{turn}");
    }
}
