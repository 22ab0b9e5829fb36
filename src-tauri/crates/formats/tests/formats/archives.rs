use city_documents::{Format, Place, Unread};
use city_formats::{extract, inside};

use crate::{fixture, placed, zipped};

/// Changes each file's entry in the zip's directory.
fn edited(mut zip: Vec<u8>, edit: impl Fn(&mut [u8])) -> Vec<u8> {
    let entries: Vec<_> =
        (0..zip.len()).filter(|at| zip[*at..].starts_with(b"PK\x01\x02")).collect();
    entries.into_iter().for_each(|entry| edit(&mut zip[entry..]));
    zip
}

#[test]
fn a_zip_is_read_one_level_deep() {
    let zip = zipped(&[
        ("2025/notes.txt", b"Hello".to_vec()),
        ("__MACOSX/2025/._notes.txt", b"\0\x05\x16\x07".to_vec()),
        ("2025/.DS_Store", vec![0; 9]),
        ("2025/traits.docx", fixture("traits.docx")),
        ("scan.pdf", fixture("scan.pdf")),
        ("older.zip", zipped(&[("deep.txt", "Deep")])),
        ("locked.docx", fixture("locked.docx")),
    ]);
    let all = extract(Format::of("bundle.zip"), &zip).unwrap();
    assert_eq!(
        placed(&all)[..2],
        ["2025/notes.txt:line 1: Hello", "2025/traits.docx:paragraph 1: Rent: [struck: 900]750"]
    );
    let unread: Vec<_> = all.gaps.iter().filter_map(|gap| gap.split(';').next()).skip(2).collect();
    assert_eq!(
        unread,
        [
            "“older.zip” is not read: it is packed inside another archive",
            "“locked.docx” is not read: it is locked with a password"
        ]
    );
    assert_eq!(
        all.scans,
        [Place::Picture(1).within("2025/traits.docx"), Place::Page(1).within("scan.pdf")]
    );
    assert!(inside(&zip, &all.scans[0]).unwrap().0.starts_with(b"\x89PNG"));
    assert_eq!(inside(&zip, &all.scans[1]).unwrap(), (fixture("scan.pdf").into(), 1));
}

#[test]
fn names_in_older_encodings_are_decoded() {
    let russian = encoding_rs::IBM866.encode("Договор аренды.txt").0;
    let japanese = encoding_rs::SHIFT_JIS.encode("賃貸借契約書のまとめ.txt").0;
    for (raw, name) in [
        (b"Gr\x94\xe1e f\x81r M\x81ller.txt".as_slice(), "Größe für Müller.txt"),
        (&russian, "Договор аренды.txt"),
        (&japanese, "賃貸借契約書のまとめ.txt"),
    ] {
        let stand_in = "x".repeat(raw.len());
        let mut zip = zipped(&[(&stand_in, "Hello")]);
        while let Some(at) = zip.windows(raw.len()).position(|it| it == stand_in.as_bytes()) {
            zip[at..at + raw.len()].copy_from_slice(raw);
        }
        assert_eq!(
            placed(&extract(Format::Other, &zip).unwrap()),
            [format!("{name}:line 1: Hello")]
        );
    }
}

#[test]
fn a_zip_is_held_to_the_sizes_that_it_states() {
    let zip = zipped(&[("a.txt", "Hello, and more"), ("b.txt", "Hello, and more")]);
    let sized =
        |size: u32| edited(zip.clone(), |it| it[24..28].copy_from_slice(&size.to_le_bytes()));
    assert_eq!(extract(Format::Other, &sized(600 << 20)), Err(Unread::TooLarge));
    let understated = extract(Format::Other, &sized(5)).unwrap();
    assert!(understated.passages.is_empty() && understated.gaps.len() == 2, "{understated:?}");
    for name in ["minutes.docx", "costs.xlsx", "pitch.pptx", "traits.ods"] {
        let swollen =
            edited(fixture(name), |it| it[24..28].copy_from_slice(&(2_u32 << 30).to_le_bytes()));
        assert_eq!(extract(Format::of(name), &swollen), Err(Unread::TooLarge), "{name}");
    }
}

#[test]
fn a_zip_with_a_password_is_locked() {
    let zip = edited(zipped(&[("a.txt", "Hello")]), |entry| entry[8] |= 1);
    assert_eq!(extract(Format::Other, &zip), Err(Unread::Locked));
}
