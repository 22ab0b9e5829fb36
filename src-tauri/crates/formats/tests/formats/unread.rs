use city_documents::{Format, MAX_FILE_BYTES, Unread};
use city_formats::extract;

use crate::{fixture, read, zipped};

const SOUND: [&str; 5] = ["lease.pdf", "invoice.pdf", "minutes.docx", "costs.xlsx", "pitch.pptx"];

#[test]
fn each_kind_of_unreadable_file_says_why() {
    for (name, why) in [
        ("scan.pdf", Unread::Scan),
        ("locked.pdf", Unread::Locked),
        ("locked.docx", Unread::Locked),
        ("old.doc", Unread::UnknownFormat),
        ("old.xls", Unread::UnknownFormat),
    ] {
        assert_eq!(read(name), Err(why), "{name}");
    }
}

#[test]
fn a_file_that_was_cut_short_is_damaged() {
    for name in SOUND {
        let bytes = fixture(name);
        for kept in [0, 9, bytes.len() / 2, bytes.len() - 30] {
            let cut = extract(Format::of(name), &bytes[..kept]);
            assert_eq!(cut, Err(Unread::Damaged), "{kept} bytes of {name}");
        }
    }
}

#[test]
fn a_renamed_file_is_known_by_its_content() {
    for name in SOUND {
        assert_eq!(extract(Format::Pptx, &fixture(name)).unwrap(), read(name).unwrap());
        assert_eq!(extract(Format::Text, &fixture(name)), Err(Unread::UnknownFormat), "{name}");
    }
    for other in [fixture("old.doc"), zipped(&[("notes.txt", "Hello")]), b"<html>".to_vec()] {
        assert_eq!(extract(Format::Docx, &other), Err(Unread::UnknownFormat));
    }
    assert_eq!(extract(Format::Text, b"{\\rtf1\\ansi caf\\'e9}"), Err(Unread::UnknownFormat));
}

#[test]
fn a_zip_that_would_unpack_to_gigabytes_is_not_unpacked() {
    for name in ["minutes.docx", "costs.xlsx", "pitch.pptx"] {
        let mut bytes = fixture(name);
        let entries = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"PK\x01\x02"));
        for entry in entries.collect::<Vec<_>>() {
            bytes[entry + 24..entry + 28].copy_from_slice(&(2_u32 << 30).to_le_bytes());
        }
        assert_eq!(extract(Format::of(name), &bytes), Err(Unread::TooLarge), "{name}");
    }
}

#[test]
fn a_file_past_the_limits_is_too_large() {
    assert_eq!(extract(Format::Pdf, &vec![0; MAX_FILE_BYTES as usize + 1]), Err(Unread::TooLarge));
    assert_eq!(extract(Format::Csv, "1\n".repeat(1_000_001).as_bytes()), Err(Unread::TooLarge));
}
