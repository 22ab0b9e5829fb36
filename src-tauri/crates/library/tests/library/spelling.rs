//! Finding does not depend on how a word or a number is written.

use crate::{Desk, searching::search};

/// Each of a pair is found by the other, in a file of its own.
#[track_caller]
fn find_each_other(pairs: &[(&str, &str)]) {
    let desk = Desk::new();
    let mut missed = Vec::new();
    for (typed, written) in pairs.iter().flat_map(|(one, other)| [(one, other), (other, one)]) {
        desk.put("t.md", format!("Item: {written}; see above."));
        if !search(&desk, typed).contains(&"docs/t.md:line 1".to_owned()) {
            missed.push(format!("{typed} in {written}"));
        }
    }
    assert_eq!(missed, [""; 0]);
}

#[test]
fn inflections_find_each_other() {
    find_each_other(&[
        ("terminating", "termination"),
        ("policies", "policy"),
        ("shipped", "shipping"),
        ("fees", "fee"),
        ("Verträge", "Vertrag"),
        ("Kündigungen", "kündigen"),
        ("résilier", "résiliation"),
        ("journaux", "journal"),
        ("facturas", "factura"),
        ("rescisiones", "rescisión"),
        ("договора", "договором"),
        ("faturalar", "faturanın"),
        ("umowa", "umowie"),
        ("smlouva", "smlouvách"),
    ]);
}

#[test]
fn compounds_and_prefixes_find_their_parts() {
    find_each_other(&[
        ("Mietvertrag", "Wohnungsmietvertrag"),
        ("Kündigung", "Kündigungsfrist"),
        ("overeenkomst", "huurovereenkomst"),
        ("cash flow", "cashflow"),
        ("e-mail", "email"),
        ("contractor", "subcontractor"),
        ("إيجار", "الإيجار"),
        ("عقد", "والعقد"),
        ("فاتورة", "بالفاتورة"),
        ("חוזה", "והחוזה"),
    ]);
}

#[test]
fn accents_case_and_the_script_of_digits_do_not_matter() {
    find_each_other(&[
        ("Lodz", "Łódź"),
        ("kırmızı", "KIRMIZI"),
        ("istanbul", "İSTANBUL"),
        ("resiliation", "RE\u{301}SILIATION"),
        ("Strasse", "Straße"),
        ("Mueller", "Müller"),
        ("Soren", "Søren"),
        ("hop dong", "hợp đồng"),
        ("ايجار", "إِيجَار"),
        ("2024", "٢٠٢٤"),
        ("1500", "१५००"),
        ("900", "９００"),
    ]);
}

#[test]
fn a_number_is_found_in_any_format() {
    find_each_other(&[
        ("4904.94", "4.904,94"),
        ("4,904.94", "4 904,94"),
        ("4'904.94", "4\u{202f}904,94"),
        ("1234567", "1 234 567"),
        ("1,234,567.50", "12,34,567.5"),
        ("12500", "12.500,00"),
        ("€900", "900,00 EUR"),
        ("2024-03-12", "12.03.2024"),
    ]);
}

#[test]
fn a_hyphen_at_the_end_of_a_line_hides_nothing() {
    let desk = Desk::new();
    desk.put("t.md", "Early termi-\nnation costs the pre-\ntax rent of a well-\nknown month.");
    for (text, line) in [
        ("termination", 1),
        ("terminating", 1),
        ("\"early termination costs\"", 1),
        ("tax", 3),
        ("\"a well-known month\"", 3),
    ] {
        assert_eq!(search(&desk, text), [format!("docs/t.md:line {line}")], "{text}");
    }
}

#[test]
fn a_language_without_spaces_is_searched_by_words_or_by_a_question() {
    let desk = Desk::new();
    desk.put("zh.md", "租金为每月九百元");
    desk.put("ja.md", "賃貸借契約の解約は三か月前に通知する");
    desk.put("th.md", "ผู้เช่าต้องชำระค่าเช่าทุกเดือน");
    desk.put("ko.md", "임대료는 매월 지급한다");
    for (text, language) in [
        ("每月", "zh"),
        ("每月的租金是多少", "zh"),
        ("契約を解約するには", "ja"),
        ("ค่าเช่า", "th"),
        ("임대료를", "ko"),
    ] {
        assert_eq!(search(&desk, text), [format!("docs/{language}.md:line 1")], "{text}");
    }
    assert_eq!(search(&desk, "月每"), [""; 0]);
}

#[test]
fn what_only_shares_some_letters_or_digits_is_not_found() {
    let desk = Desk::new();
    desk.put(
        "t.md",
        "Please phone the current contrast team at least about 12,500.00 or 4.904,94.",
    );
    desk.put("t.csv", "wages,700,120");
    for absent in ["lease", "xylophone", "contract", "500", "904", "490494", "700120"] {
        assert_eq!(search(&desk, absent), [""; 0], "{absent}");
    }
    assert_eq!(search(&desk, "rent"), ["budget/Q3 plan.csv:line 2"]);
    assert_eq!(search(&desk, "120"), ["docs/t.csv:line 1"]);
}
