use city_documents::{Document, Format};
use city_formats::extract;
use encoding_rs::{EUC_KR, GBK, SHIFT_JIS, WINDOWS_1251, WINDOWS_1252};

use crate::{placed, texts};

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let clean = "name;town\n\nJosé;Málaga, España\n";
    let wide = |order: fn(u16) -> [u8; 2], mark: &str| {
        format!("{mark}{clean}").encode_utf16().flat_map(order).collect()
    };
    let saved: [Vec<u8>; 7] = [
        clean.into(),
        format!("\u{feff}{clean}").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        WINDOWS_1252.encode(clean).0.into(),
        wide(u16::to_le_bytes, "\u{feff}"),
        wide(u16::to_be_bytes, "\u{feff}"),
    ];
    for bytes in saved {
        let table = extract(Format::Csv, &bytes).unwrap();
        assert_eq!(placed(&table), ["line 1: name;town", "line 3: José;Málaga, España"]);
    }
}

#[test]
fn older_encodings_of_other_scripts_are_recognised() {
    for (encoding, text) in [
        (WINDOWS_1251, "Арендная плата вносится каждый месяц."),
        (SHIFT_JIS, "家賃は毎月お支払いください。"),
        (GBK, "租金应当在每个月的第一天支付。"),
        (EUC_KR, "임대료는 매월 첫째 날에 지급합니다."),
    ] {
        assert_eq!(texts(&extract(Format::Text, &encoding.encode(text).0).unwrap()), [text]);
    }
}

#[test]
fn a_pound_sign_is_no_polish_letter() {
    for rows in [1, 2_000] {
        let table: Vec<_> = (0..rows).map(|row| format!("rent,£{row}")).collect();
        let read = extract(Format::Csv, &WINDOWS_1252.encode(&table.join("\n")).0).unwrap();
        assert_eq!(texts(&read), table);
    }
}

#[test]
fn an_empty_text_file_is_empty() {
    assert_eq!(extract(Format::Text, b""), Ok(Document::default()));
}

#[test]
fn signs_among_numbers_are_no_other_alphabet() {
    for text in ["£900–£950", "“£900”", "1\u{a0}200,50\u{a0}€", "50 µg, 3 m³"] {
        assert_eq!(texts(&extract(Format::Csv, &WINDOWS_1252.encode(text).0).unwrap()), [text]);
    }
}

#[test]
fn a_stray_sign_costs_a_text_in_utf_8_no_accent() {
    let bytes = ["José;Málaga;1".as_bytes(), b"\xa0200"].concat();
    assert_eq!(texts(&extract(Format::Csv, &bytes).unwrap()), ["José;Málaga;1\u{fffd}200"]);
}

#[test]
fn a_broken_byte_inside_a_word_costs_only_its_own_letter() {
    for (before, after) in [
        ("José;M", "laga"),
        ("Zażółć gęś", "lą, 5 €"),
        ("Арендная пла", "та"),
        ("家賃は毎月", "お支払いください。"),
    ] {
        for broken in [&b"\xe1"[..], b"\x80", b"\xe2\x82"] {
            let bytes = [before.as_bytes(), broken, after.as_bytes()].concat();
            let read = extract(Format::Csv, &bytes).unwrap();
            assert_eq!(texts(&read), [format!("{before}\u{fffd}{after}")]);
        }
    }
}
