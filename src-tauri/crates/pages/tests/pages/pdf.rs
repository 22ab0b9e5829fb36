use city_documents::Unread;

use crate::{fixture, placed, read, texts};

/// Has no table of its objects, as after a careless edit.
fn page_of(content: &str) -> Vec<u8> {
    format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
         2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R\
         /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n\
         4 0 obj <</Length {}>> stream\n{content}\nendstream endobj\n\
         trailer <</Root 1 0 R>>\n%%EOF",
        content.len()
    )
    .into_bytes()
}

#[test]
fn a_page_is_a_passage_with_its_table_and_footnote() {
    let lease = read("lease.pdf").unwrap();
    assert_eq!(
        placed(&lease),
        [
            "page 1: Lease of the Harbour Street shop\n\
             The rent is 1,450 euros a month, payable in advance.1\n\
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
fn scanned_pages_among_others_are_named() {
    let document = read("part-scan.pdf").unwrap();
    assert_eq!(
        placed(&document),
        ["page 1: The receipts follow.", "page 3: Copy 3", "page 4: Received with thanks"]
    );
    assert_eq!(
        document.gaps,
        [
            "Page 2 holds pictures and no text, as a scan does.",
            "Page 3 is mostly a picture, and words in a picture are not read.",
        ]
    );
}

#[test]
fn words_are_told_by_their_distance() {
    for (shown, expected) in [
        ("[(W) 80 (ater) -300 (bill)] TJ", "Water bill"),
        ("(rent 450) Tj /F 7 Tf 4 Ts (1) Tj", "rent 450 1"),
        ("(\\256rst) Tj", "first"),
        ("/Span <</ActualText (seven)>> BDC (VII) Tj EMC ( days) Tj", "seven days"),
        ("(ne) Tj -6.7 0 Td (o) Tj", "one"),
        ("2 Tr (Outlined) Tj", "Outlined"),
    ] {
        let file = page_of(&format!("BT /F 12 Tf 72 700 Td {shown} ET"));
        assert_eq!(texts(&city_pages::read(&file).unwrap()), [expected]);
    }
}

#[test]
fn text_that_was_turned_into_shapes_is_a_scan() {
    let shapes = "10 10 m 20 20 l 30 10 l f ".repeat(30);
    assert_eq!(city_pages::read(&page_of(&shapes)), Err(Unread::Scan));
}

#[test]
fn bytes_around_the_file_do_no_harm() {
    let padded = [b"\xef\xbb\xbf\r\n".as_slice(), &fixture("lease.pdf"), &[0; 9000]].concat();
    assert_eq!(city_pages::read(&padded).unwrap(), read("lease.pdf").unwrap());
}
