use city_documents::{Place, Unread};

use crate::{drawn::page_of, fixture, placed, read, texts};

#[test]
fn a_page_is_a_passage_with_its_table_and_footnote() {
    let lease = read("lease.pdf").unwrap();
    assert_eq!(
        placed(&lease),
        [
            "page 1: Lease of the Harbour Street shop\n\
             The rent is 1,450 euros a month, payable in advance.¹\n\
             Charge\tAmount\nDeposit\t2,900\nCleaning\t85\n1The rent is reviewed every January.",
            "page 2: Ending the lease\n\
             The tenant may end this lease with ninety days of written notice.\n\
             The landlord returns the deposit within thirty days of the day on which the\n\
             keys are handed back, less the cost of any repair beyond ordinary wear.",
            "page 3: Signatures\nSigned in two copies at the Café Señorial.",
        ]
    );
    assert!(lease.gaps.is_empty());
}

#[test]
fn columns_are_read_one_after_the_other() {
    assert_eq!(
        texts(&read("columns.pdf").unwrap())[0].replace('\n', " "),
        "The left column tells how the harbour was dredged in the spring and opened in June. \
         The right column tells how the market was roofed in the autumn and lit in December."
    );
}

#[test]
fn every_script_reads_as_it_is_typed() {
    assert_eq!(
        texts(&read("scripts.pdf").unwrap())[0].lines().collect::<Vec<_>>(),
        [
            "Café, niño, Straße, Łódź and the first office.",
            "Ελληνικά και русский язык.",
            "租金每月支付。",
            "שכר הדירה הוא 1450 שקלים",
            "يدفع الإيجار كل شهر",
        ]
    );
}

#[test]
fn forms_turned_pages_and_fonts_that_are_not_embedded_are_read() {
    let invoice = read("invoice.pdf").unwrap();
    assert_eq!(
        placed(&invoice),
        [
            "page 1: Invoice for the café: 120 €\nOverdue\n\
             Item\tPrice\nPaint\t45.00\nBrushes\t75.00\nOrder 7731",
            "page 3: This page lies on its side.\nIt has two lines.",
            "page 4: 請求書を送ります。",
        ]
    );
    assert!(invoice.gaps.is_empty(), "a blank page is no scan");
}

#[test]
fn a_password_only_against_changes_does_not_stop_reading() {
    assert_eq!(read("restricted.pdf").unwrap(), read("invoice.pdf").unwrap());
}

#[test]
fn scanned_pages_among_others_are_listed_unless_they_bring_their_text() {
    let document = read("part-scan.pdf").unwrap();
    assert_eq!(
        placed(&document),
        [
            "page 1: The receipts follow.",
            "page 3: Copy 3",
            "page 4: [Recognised from a picture]\nReceived with thanks"
        ]
    );
    assert_eq!(document.scans, [Place::Page(2), Place::Page(3)]);
    assert!(document.gaps.is_empty());
}

#[test]
fn words_are_told_by_their_distance() {
    for (shown, expected) in [
        ("[(W) 80 (ater) -300 (bill)] TJ", "Water bill"),
        ("(rent 450) Tj /F 7 Tf 4 Ts (1) Tj", "rent 450¹"),
        ("(\\256rst) Tj", "first"),
        ("/Span <</ActualText (seven)>> BDC (VII) Tj EMC ( days) Tj", "seven days"),
        ("(ne) Tj -6.7 0 Td (o) Tj", "one"),
        ("2 Tr (Outlined) Tj", "Outlined"),
        ("(10) Tj /F 7 Tf 4 Ts (-6) Tj /F 12 Tf 0 Ts ( m) Tj", "10⁻⁶ m"),
        ("(H) Tj /F 7 Tf -2 Ts (2) Tj /F 12 Tf 0 Ts (O) Tj", "H₂O"),
        ("3 Tc (FINAL NOTICE) Tj", "FINAL NOTICE"),
        ("[(caf) -100 (\\302) 433 (e)] TJ", "café"),
        ("/Span <</ActualText (900)>> BDC (750) Tj EMC", "750"),
        ("(Total due) Tj 40 0 Td (29.99) Tj", "Total due\t29.99"),
    ] {
        let file = page_of(&format!("BT /F 12 Tf 72 700 Td {shown} ET"));
        assert_eq!(texts(&city_pages::read(&file).unwrap()), [expected]);
    }
}

#[test]
fn text_that_was_turned_into_shapes_is_a_scan() {
    let letter = format!("10 10 m {}f ", "12 14 15 18 20 20 c 30 10 l ".repeat(8));
    assert_eq!(city_pages::read(&page_of(&letter.repeat(4))).unwrap().scans, [Place::Page(1)]);
    assert_eq!(city_pages::read(&page_of(&"9 9 300 40 re S ".repeat(40))).unwrap().scans, []);
}

#[test]
fn a_picture_is_listed_once_and_a_tiny_one_never() {
    assert_eq!(read("letterhead.pdf").unwrap().scans, [Place::Page(1)]);
    let dot = "q 3 0 0 3 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 00> EI Q";
    assert_eq!(city_pages::read(&page_of(dot)).unwrap().scans, []);
}

#[test]
fn a_font_that_is_wrong_about_its_letters_gives_no_junk() {
    let document = read("unmapped.pdf").unwrap();
    assert_eq!(texts(&document), ["Notice of works\n\u{fffd}"]);
    assert_eq!(document.scans, [Place::Page(1)]);
}

#[test]
fn a_file_that_was_cut_short_is_damaged() {
    let bytes = fixture("columns.pdf");
    assert_eq!(city_pages::read(&bytes[..bytes.len() - 30]), Err(Unread::Damaged));
}

#[test]
fn bytes_around_the_file_do_no_harm() {
    let padded = [b"\xef\xbb\xbf\r\n".as_slice(), &fixture("lease.pdf"), &[0; 9000]].concat();
    assert_eq!(city_pages::read(&padded).unwrap(), read("lease.pdf").unwrap());
}
