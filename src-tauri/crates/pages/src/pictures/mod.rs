//! Decodes photos and scans, the right way up by what the file says.

mod tiff;

use std::io::Cursor;

use city_documents::Unread;
use hpvcd::{HeicSettings, read_heic_info};
use image::{
    DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgb, RgbImage,
    metadata::Orientation,
};

/// More than an A3 sheet has at 600 dots an inch, and few enough to fit in the worker's memory.
const MAX_PIXELS: u64 = 110_000_000;

#[derive(Clone, Copy)]
pub enum Kind {
    Plain(ImageFormat),
    Tiff,
    Heic,
}

impl Kind {
    pub fn of(bytes: &[u8]) -> Option<Self> {
        match (image::guess_format(bytes), bytes.get(4..12)) {
            (Ok(ImageFormat::Tiff), _) => Some(Self::Tiff),
            (Ok(format @ (ImageFormat::Jpeg | ImageFormat::Png | ImageFormat::WebP)), _) => {
                Some(Self::Plain(format))
            }
            (_, Some(b"ftypheic" | b"ftypheix" | b"ftyphevc" | b"ftypmif1")) => Some(Self::Heic),
            _ => None,
        }
    }

    /// Reads only the headers, so a small file that would unpack to gigabytes costs nothing.
    pub fn pages(self, bytes: &[u8]) -> Result<u32, Unread> {
        match self {
            Self::Plain(ImageFormat::Jpeg) if !has_end(bytes) => Err(Unread::Damaged),
            Self::Plain(format) => decoder(bytes, format).map(|_| 1),
            Self::Tiff => tiff::frames(bytes).map(|frames| frames.len() as u32),
            Self::Heic => {
                let info = read_heic_info(bytes).map_err(heic_fault)?;
                check_size((info.width, info.height)).map(|()| 1)
            }
        }
    }

    pub fn decode(self, bytes: &[u8], page: u32) -> Result<RgbImage, Unread> {
        if !(1..=self.pages(bytes)?).contains(&page) {
            return Err(crate::NO_SUCH_PAGE);
        }
        match self {
            Self::Plain(format) => decode(bytes, format).map(on_white),
            Self::Tiff => tiff::decode(bytes, page).map(on_white),
            Self::Heic => {
                let settings = HeicSettings::new().with_threads(1);
                let found =
                    hpvcd::decode_heic_rgb8_with_settings(bytes, &settings).map_err(heic_fault)?;
                RgbImage::from_raw(found.width, found.height, found.pixels).ok_or(Unread::Damaged)
            }
        }
    }
}

/// The decoder would make up the rest of a JPEG that was cut short.
fn has_end(mut jpeg: &[u8]) -> bool {
    jpeg = jpeg.get(2..).unwrap_or_default();
    // A preview among the headers has an end of its own.
    while let [0xff, 0xe0..=0xef, high, low, ..] = *jpeg {
        jpeg = jpeg.get(2 + usize::from(u16::from_be_bytes([high, low]))..).unwrap_or_default();
    }
    jpeg.windows(2).rev().any(|marker| marker == b"\xff\xd9")
}

fn check_size((width, height): (u32, u32)) -> Result<(), Unread> {
    match u64::from(width) * u64::from(height) {
        0 => Err(Unread::Damaged),
        1..=MAX_PIXELS => Ok(()),
        _ => Err(Unread::TooLarge),
    }
}

fn decoder(bytes: &[u8], format: ImageFormat) -> Result<impl ImageDecoder, Unread> {
    let decoder =
        ImageReader::with_format(Cursor::new(bytes), format).into_decoder().map_err(fault)?;
    check_size(decoder.dimensions())?;
    Ok(decoder)
}

fn decode(bytes: &[u8], format: ImageFormat) -> Result<DynamicImage, Unread> {
    let mut decoder = decoder(bytes, format)?;
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder).map_err(fault)?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

/// What is transparent is often black underneath, like the words on it.
fn on_white(picture: DynamicImage) -> RgbImage {
    if !picture.has_alpha() {
        return picture.into_rgb8();
    }
    let picture = picture.into_rgba8();
    RgbImage::from_fn(picture.width(), picture.height(), |x, y| {
        let [red, green, blue, alpha] = picture.get_pixel(x, y).0.map(u16::from);
        Rgb([red, green, blue].map(|part| (255 - (255 - part) * alpha / 255) as u8))
    })
}

fn fault(cause: ImageError) -> Unread {
    match cause {
        ImageError::Limits(_) => Unread::TooLarge,
        ImageError::Unsupported(_) => Unread::UnknownFormat,
        _ => Unread::Damaged,
    }
}

fn heic_fault(cause: hpvcd::DecodeError) -> Unread {
    match cause {
        hpvcd::DecodeError::LimitExceeded { .. } => Unread::TooLarge,
        _ => Unread::Damaged,
    }
}
