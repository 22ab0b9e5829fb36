//! A window's icon, as its page drew it, and the count on the tray's.

use std::io::Cursor;

use base64::prelude::*;
use city_protocol::{Code, Error, Result};
use image::{DynamicImage, Limits, codecs::png::PngDecoder};
use tauri::image::Image;

const LARGEST_SIDE: u32 = 1024;
const AMBER: [u8; 4] = [0xf5, 0xb7, 0x31, 0xff];
const INK: [u8; 4] = [0x1f, 0x1c, 0x16, 0xff];

/// 1 to 9 and then a plus. Each octal digit is a row of three dots.
const FIGURES: [u16; 10] =
    [0o26227, 0o71747, 0o71717, 0o55711, 0o74717, 0o74757, 0o71111, 0o75757, 0o75717, 0o02720];

pub fn from_png(base64: &str) -> Result<Image<'static>> {
    decode(base64).ok_or_else(|| {
        let hint = format!("Give a PNG in base64, at most {LARGEST_SIDE} pixels a side.");
        Error::new(Code::InvalidInput, "This picture cannot be the window’s icon.", hint)
    })
}

fn decode(base64: &str) -> Option<Image<'static>> {
    let mut limits = Limits::default();
    (limits.max_image_width, limits.max_image_height) = (Some(LARGEST_SIDE), Some(LARGEST_SIDE));
    let png = PngDecoder::with_limits(Cursor::new(BASE64_STANDARD.decode(base64).ok()?), limits);
    let rgba = png.and_then(DynamicImage::from_decoder).ok()?.into_rgba8();
    let (width, height) = rgba.dimensions();
    Some(Image::new_owned(rgba.into_raw(), width, height))
}

/// Few trays show text beside an icon, so the count is drawn on it.
pub fn with_count(icon: &Image<'_>, count: usize) -> Image<'static> {
    let (width, height) = (icon.width(), icon.height());
    let mut rgba = icon.rgba().to_vec();
    if let Some(figure) = count.min(FIGURES.len()).checked_sub(1).map(|index| FIGURES[index]) {
        let dot = f64::from(width) / 12.0;
        for (index, pixel) in (0..).zip(rgba.chunks_exact_mut(4)) {
            // In dots, from the middle of a disc in the lower right corner.
            let x = (f64::from(index % width) + 0.5 - f64::from(width)) / dot + 4.0;
            let y = (f64::from(index / width) + 0.5 - f64::from(height)) / dot + 4.0;
            let in_figure = x.abs() < 1.5 && y.abs() < 2.5;
            if in_figure && figure >> (3 * (2.5 - y) as u16 + (1.5 - x) as u16) & 1 == 1 {
                pixel.copy_from_slice(&INK);
            } else if x.hypot(y) < 4.0 {
                pixel.copy_from_slice(&AMBER);
            }
        }
    }
    Image::new_owned(rgba, width, height)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_png_is_read_and_anything_else_is_refused() {
        let png = BASE64_STANDARD.encode(include_bytes!("../../icons/128x128.png"));
        assert_eq!(from_png(&png).unwrap().rgba().len(), 128 * 128 * 4);
        for other in ["", "not base64", "aGk=", png.split_at(400).0] {
            assert_eq!(from_png(other).unwrap_err().code, Code::InvalidInput);
        }
    }

    #[test]
    fn the_count_reads_the_right_way_round_and_none_draws_nothing() {
        let blank = Image::new_owned(vec![0; 24 * 24 * 4], 24, 24);
        assert_eq!(with_count(&blank, 0).rgba(), blank.rgba());
        let four = with_count(&blank, 4);
        let dot = |x: usize, y: usize| four.rgba()[(y * 24 + x) * 4..][..4] == INK;
        let row = |y| String::from_iter([13, 15, 17].map(|x| if dot(x, y) { '#' } else { ' ' }));
        assert_eq!([11, 13, 15, 17, 19].map(row), ["# #", "# #", "###", "  #", "  #"]);
        assert_eq!(with_count(&blank, 10).rgba(), with_count(&blank, 500).rgba());
    }
}
