use std::{io::Cursor, path::Path, sync::LazyLock};

use city_documents::Document;
use city_pages::Recogniser;
use image::{GrayImage, ImageFormat, Luma, imageops};

use crate::{fixture, texts};

const RECEIPT: &str =
    "[Recognised from a picture]\nHarbour Street Café\nCoffee beans\t£12.50\nTotal\t£1,450.75";

static RECOGNISER: LazyLock<Recogniser> = LazyLock::new(|| {
    let models = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../.tools/models");
    Recogniser::load(&models).expect("tools/models/install-scans puts the models there")
});

fn recognised(name: &str, page: u32) -> Document {
    RECOGNISER.read(&fixture(name), page).unwrap()
}

fn receipt() -> GrayImage {
    image::load_from_memory(&fixture("receipt.png")).unwrap().into_luma8()
}

fn text_in(picture: &GrayImage) -> String {
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).unwrap();
    texts(&RECOGNISER.read(png.get_ref(), 1).unwrap()).concat()
}

fn assert_reads_turned(degrees: f32) {
    let (receipt, (sine, cosine)) = (receipt(), degrees.to_radians().sin_cos());
    let turned = GrayImage::from_fn(400, 400, |x, y| {
        let (x, y) = (x as f32 - 200.0, y as f32 - 200.0);
        let (across, down) = (x * cosine + y * sine + 184.0, y * cosine - x * sine + 60.0);
        imageops::interpolate_bilinear(&receipt, across, down).unwrap_or(Luma([255]))
    });
    assert_eq!(text_in(&turned), RECEIPT, "{degrees} degrees");
}

#[test]
fn a_fax_is_read_in_rows_and_marked_as_recognised() {
    let document = recognised("frames-fax4.tiff", 2);
    assert_eq!(crate::placed(&document), [format!("page 2: {RECEIPT}")]);
    assert!(document.gaps.is_empty());
}

#[test]
fn a_picture_is_read_askew_and_upside_down() {
    assert_reads_turned(184.0);
}

#[test]
fn full_a_picture_is_read_at_any_angle() {
    for degrees in [7.0, 30.0, 45.0, 90.0, 135.0, 180.0, 270.0, 310.0] {
        assert_reads_turned(degrees);
    }
}

#[test]
fn a_blotted_number_is_flagged_and_a_clear_one_is_not() {
    let mut receipt = receipt();
    imageops::replace(&mut receipt, &GrayImage::new(12, 17), 295, 83);
    let read = text_in(&receipt);
    assert!(read.contains("£12.50\nTotal\t") && read.ends_with(" [doubtful]"), "{read}");
}

#[test]
fn a_line_through_a_number_in_a_picture_is_noticed() {
    let mut receipt = receipt();
    imageops::replace(&mut receipt, &GrayImage::new(76, 2), 248, 58);
    assert_eq!(text_in(&receipt), RECEIPT.replace("£12.50", "[struck: £12.50]"));
}

#[test]
fn ticks_in_a_picture_are_read() {
    let read = texts(&recognised("ticks.png", 1)).concat().replace('\t', " ");
    assert!(read.ends_with("order\n☒ by post ☐ by van ☒ by rail"), "{read}");
}

#[test]
fn the_words_of_a_logo_join_the_page_s_own() {
    let document = recognised("letterhead.pdf", 1);
    assert_eq!(
        texts(&document),
        ["[recognised: Quayside Paints Ltd]\nInvoice 4471 is due in March."]
    );
    assert!(document.gaps.is_empty());
}

#[test]
fn a_font_with_no_mapping_is_read_by_its_looks() {
    let document = recognised("unmapped.pdf", 1);
    assert_eq!(texts(&document), ["Notice of works\n[recognised: Water is shut off on Monday 14]"]);
    assert!(document.gaps.is_empty());
}

#[test]
fn scripts_that_the_model_lacks_are_named_and_not_misread() {
    let document = recognised("other-scripts.png", 1);
    assert_eq!(texts(&document), [""; 0]);
    assert!(document.gaps[0].starts_with("Page 1 has writing that could not be recognised"));
}

#[test]
fn without_the_models_there_is_no_recogniser() {
    assert!(Recogniser::load(Path::new(env!("CARGO_MANIFEST_DIR"))).is_err());
}

#[test]
fn radio_buttons_in_a_picture_are_read_and_a_round_letter_is_none() {
    let read = texts(&recognised("buttons.png", 1)).concat().replace('\t', " ");
    assert!(read.ends_with("Form O © 2025\n☐ weekly ☒ monthly ☐ yearly"), "{read}");
}
