use city_documents::{Format, MAX_FILE_BYTES, Unread};
use city_formats::extract;

use crate::{fixture, read, zipped};

const SOUND: [&str; 9] = [
    "lease.pdf",
    "minutes.docx",
    "costs.xlsx",
    "pitch.pptx",
    "traits.odt",
    "traits.ods",
    "traits.rtf",
    "old.doc",
    "old.xls",
];

#[test]
fn a_file_with_a_password_is_locked() {
    for name in ["locked.pdf", "locked.docx"] {
        assert_eq!(read(name), Err(Unread::Locked), "{name}");
    }
    // Each of the others says so in one place: a flag, the kind of a record, or its manifest.
    let with = |name, start: &[u8], offset: usize, byte: u8| {
        let mut bytes = fixture(name);
        let at = bytes.windows(start.len()).position(|it| it == start).unwrap();
        bytes[at + offset] = byte;
        bytes
    };
    let manifest = "<m:manifest><m:encryption-data/></m:manifest>";
    for bytes in [
        with("old.doc", b"\xec\xa5", 11, 0x13),
        with("old.xls", b"\x09\x08\x10\0\0\x06", 20, 0x2f),
        with("traits.ppt", b"\x5f\xc0\x91\xe3", 0, 0xdf),
        zipped(&[
            ("mimetype", "application/vnd.oasis.opendocument.text"),
            ("META-INF/manifest.xml", manifest),
        ]),
    ] {
        assert_eq!(extract(Format::Other, &bytes), Err(Unread::Locked));
    }
}

#[test]
fn a_file_that_was_cut_short_is_damaged() {
    for name in SOUND {
        let bytes = fixture(name);
        for kept in [0, 9, bytes.len() / 2, bytes.len() * 3 / 4] {
            let cut = extract(Format::of(name), &bytes[..kept]);
            assert_eq!(cut, Err(Unread::Damaged), "{kept} bytes of {name}");
        }
    }
}

#[test]
fn a_renamed_file_is_known_by_its_content() {
    for name in SOUND {
        for other in ["a.pptx", "a.xls", "a.txt", "a"] {
            assert_eq!(extract(Format::of(other), &fixture(name)), read(name), "{name} as {other}");
        }
    }
    for unknown in [b"\x7fELF\x02\x01\0\0\0\0".to_vec(), zipped(&[("Index/Document.iwa", "")])] {
        assert_eq!(extract(Format::Docx, &unknown), Err(Unread::UnknownFormat));
    }
}

#[test]
fn a_file_past_the_limits_is_too_large() {
    assert_eq!(extract(Format::Pdf, &vec![0; MAX_FILE_BYTES as usize + 1]), Err(Unread::TooLarge));
    assert_eq!(extract(Format::Csv, "1\n".repeat(1_000_001).as_bytes()), Err(Unread::TooLarge));
}
