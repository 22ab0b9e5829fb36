//! A city's icon, at any size and in each system's format.

mod canvas;
mod decode;
mod emblem;
mod landmarks;
mod picture;

use std::ops::RangeInclusive;

use city_protocol::{Code, Error, Result};
use icns::{IconFamily, IconType, PixelFormat};
use ico::{IconDir, IconDirEntry, IconImage, ResourceType};
use image::{ExtendedColorType, ImageEncoder, codecs::png::PngEncoder};

use self::canvas::Canvas;
pub use self::{
    canvas::Colour,
    emblem::{Emblem, Light},
    picture::Picture,
};

const SIZES: RangeInclusive<u32> = 16..=1024;

pub enum Icon {
    Emblem(Emblem, Colour),
    Picture(Picture),
}

impl Icon {
    pub fn png(&self, size: u32) -> Result<Vec<u8>> {
        if !SIZES.contains(&size) {
            let message = format!("An icon cannot be {size} pixels wide.");
            let hint = format!("Ask for a size from {} to {}.", SIZES.start(), SIZES.end());
            return Err(Error::new(Code::InvalidInput, message, hint));
        }
        encode_png(size, ExtendedColorType::Rgba8, &self.rgba(size, 0)?)
    }

    pub(crate) fn ico(&self) -> Result<Vec<u8>> {
        let mut icon = IconDir::new(ResourceType::Icon);
        for size in [16, 24, 32, 48, 64, 256] {
            let image = IconImage::from_rgba_data(size, size, self.rgba(size, 0)?);
            icon.add_entry(IconDirEntry::encode(&image).map_err(Error::internal)?);
        }
        let mut bytes = Vec::new();
        icon.write(&mut bytes).map_err(Error::internal)?;
        Ok(bytes)
    }

    pub(crate) fn icns(&self) -> Result<Vec<u8>> {
        use IconType::*;
        let sizes: [(u32, &[IconType]); 7] = [
            (16, &[RGB24_16x16]),
            (32, &[RGB24_32x32, RGBA32_16x16_2x]),
            (64, &[RGBA32_32x32_2x]),
            (128, &[RGBA32_128x128]),
            (256, &[RGBA32_256x256, RGBA32_128x128_2x]),
            (512, &[RGBA32_512x512, RGBA32_256x256_2x]),
            (1024, &[RGBA32_512x512_2x]),
        ];
        let mut family = IconFamily::new();
        for (size, types) in sizes {
            // On macOS a tile is 824 of 1024 pixels wide.
            let rgba = self.rgba(size, size * 100 / 1024)?;
            let image = icns::Image::from_data(PixelFormat::RGBA, size, size, rgba);
            let image = image.map_err(Error::internal)?;
            for &kind in types {
                family.add_icon_with_type(&image, kind).map_err(Error::internal)?;
            }
        }
        let mut bytes = Vec::new();
        family.write(&mut bytes).map_err(Error::internal)?;
        Ok(bytes)
    }

    /// Each size is drawn afresh, so that small ones are sharp.
    fn rgba(&self, size: u32, margin: u32) -> Result<Vec<u8>> {
        let side = size - 2 * margin;
        let canvas = match self {
            Self::Picture(picture) => picture.at(side)?,
            Self::Emblem(emblem, colour) => {
                let mut canvas = Canvas::new(side);
                emblem.paint(*colour, &mut canvas);
                canvas
            }
        };
        Ok(canvas.cut(margin))
    }
}

fn encode_png(side: u32, colours: ExtendedColorType, samples: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    PngEncoder::new(&mut bytes)
        .write_image(samples, side, side, colours)
        .map_err(Error::internal)?;
    Ok(bytes)
}
