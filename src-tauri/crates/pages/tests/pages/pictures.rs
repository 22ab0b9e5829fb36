use city_documents::{Place, Unread};
use image::GrayImage;

use crate::{drawn::page_of, fixture, read};

fn shown(bytes: &[u8], page: u32) -> GrayImage {
    image::load_from_memory(&city_pages::picture(bytes, page).unwrap()).unwrap().into_luma8()
}

fn assert_is_the_receipt(name: &str, page: u32) {
    let expected = image::load_from_memory(&fixture("receipt.png")).unwrap().into_luma8();
    let found = shown(&fixture(name), page);
    assert_eq!(found.dimensions(), expected.dimensions(), "{name}");
    let wrong =
        found.iter().zip(expected.iter()).filter(|(one, other)| one.abs_diff(**other) > 150);
    assert_eq!(wrong.count(), 0, "{name}");
}

#[test]
fn a_picture_is_one_page_to_be_recognised_and_is_shown_upright_on_white() {
    for name in [
        "receipt.png",
        "receipt.webp",
        "receipt.heic",
        "receipt-on-its-side.jpg",
        "receipt-clear.png",
    ] {
        assert!(city_pages::is_picture(&fixture(name)));
        let document = read(name).unwrap();
        assert_eq!((document.passages, document.scans), (vec![], vec![Place::Page(1)]), "{name}");
        assert_is_the_receipt(name, 1);
    }
}

#[test]
fn each_frame_of_a_tiff_is_a_page_however_it_is_packed() {
    for packing in ["lzw", "palette", "jpeg", "fax3", "fax3-2d", "fax4", "huffman"] {
        let name = format!("frames-{packing}.tiff");
        assert_eq!(read(&name).unwrap().scans, [Place::Page(1), Place::Page(2)], "{name}");
        assert_is_the_receipt(&name, 2);
    }
}

#[test]
fn a_page_of_a_pdf_is_drawn_at_the_size_that_a_model_takes() {
    let page = shown(&page_of("0 742 100 100 re f"), 1);
    assert_eq!((page.height(), page[(50, 50)].0, page[(500, 500)].0), (1568, [0], [255]));
}

#[test]
fn a_page_that_is_not_there_is_refused() {
    for (name, page) in [("receipt.png", 2), ("frames-lzw.tiff", 0), ("letterhead.pdf", 3)] {
        assert!(city_pages::picture(&fixture(name), page).is_err(), "{name}");
    }
}

#[test]
fn a_small_file_that_claims_billions_of_pixels_is_refused_from_its_header() {
    let mut jpeg = fixture("receipt-on-its-side.jpg");
    let frame = jpeg.windows(2).position(|marker| marker == b"\xff\xc0").unwrap();
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0xea, 0x60, 0xea, 0x60]);
    assert_eq!(city_pages::read(&jpeg), Err(Unread::TooLarge));
    assert_eq!(city_pages::picture(&jpeg, 1), Err(Unread::TooLarge));
}

#[test]
fn a_picture_that_was_cut_short_is_damaged() {
    for name in [
        "receipt.png",
        "receipt.webp",
        "receipt.heic",
        "frames-fax4.tiff",
        "receipt-on-its-side.jpg",
    ] {
        let bytes = fixture(name);
        assert_eq!(
            city_pages::picture(&bytes[..bytes.len() / 2], 1).err(),
            Some(Unread::Damaged),
            "{name}"
        );
    }
}
