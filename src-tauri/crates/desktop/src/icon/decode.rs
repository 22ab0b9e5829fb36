//! Reads a picture by what it holds, whatever its name says.

use std::{error::Error, io::Cursor};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, metadata::Orientation};

/// A 48-megapixel photograph fits.
pub const MAX_SIDE: usize = 8192;

pub struct Bitmap {
    pub width: usize,
    pub height: usize,
    /// RGBA, row by row.
    pub pixels: Vec<[u8; 4]>,
}

pub enum Unfit {
    Unknown,
    TooLarge { width: usize, height: usize },
    Damaged(String),
}

impl<E: Error> From<E> for Unfit {
    fn from(cause: E) -> Self {
        Self::Damaged(cause.to_string())
    }
}

pub fn decode(bytes: &[u8]) -> Result<Bitmap, Unfit> {
    let format = match image::guess_format(bytes) {
        Ok(ImageFormat::Ico) => return ico(bytes),
        Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::WebP)) => format,
        _ => return Err(Unfit::Unknown),
    };
    let mut decoder = ImageReader::with_format(Cursor::new(bytes), format).into_decoder()?;
    check_size(decoder.dimensions())?;
    // A phone stores a photograph as its sensor lay, and notes in Exif how to turn it.
    let orientation = decoder.orientation().unwrap_or(Orientation::NoTransforms);
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    let rgba = picture.into_rgba8();
    Ok(bitmap(rgba.dimensions(), &rgba))
}

/// `image` refuses an icon that holds a PNG with no alpha, which is how some tools save one.
fn ico(bytes: &[u8]) -> Result<Bitmap, Unfit> {
    let icon = ico::IconDir::read(Cursor::new(bytes))?;
    let best = icon.entries().iter().max_by_key(|entry| (entry.width(), entry.bits_per_pixel()));
    let best = best.ok_or(Unfit::Unknown)?;
    if best.is_png() {
        return decode(best.data());
    }
    check_size((best.width(), best.height()))?;
    let picture = best.decode()?;
    Ok(bitmap((picture.width(), picture.height()), picture.rgba_data()))
}

/// Asked before any pixel is read, since a small file can claim to be vast.
fn check_size((width, height): (u32, u32)) -> Result<(), Unfit> {
    match (width as usize, height as usize) {
        (0, _) | (_, 0) => Err(Unfit::Damaged("it has no pixels".to_owned())),
        (width, height) if width.max(height) > MAX_SIDE => Err(Unfit::TooLarge { width, height }),
        _ => Ok(()),
    }
}

fn bitmap((width, height): (u32, u32), rgba: &[u8]) -> Bitmap {
    Bitmap { width: width as usize, height: height as usize, pixels: rgba.as_chunks().0.to_vec() }
}
