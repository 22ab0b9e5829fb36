//! A picture that the owner picked, made square.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::Path,
};

use city_protocol::{Code, Error, Result};
use pic_scale_safe::{ImageSize, ResamplingFunction, resize_rgb8};

use super::{
    SIZES,
    canvas::{Canvas, Colour, PAPER},
    decode::{Bitmap, MAX_SIDE, Unfit, decode},
    encode_png,
};

const MAX_MEGABYTES: u64 = 20;
/// How much of the tile a logo spans.
const LOGO_SPAN: f32 = 0.74;
const CLEAR: u8 = 16;

pub struct Picture(Canvas);

impl Picture {
    /// A photograph is cropped to fill the tile. A logo, which has clear parts, is set whole on a
    /// ground that shows it: paper, or `colour` if the logo is pale.
    pub fn read(path: &Path, colour: Colour) -> Result<Self> {
        let bitmap = decode(&bytes_of(path)?).map_err(|unfit| refusal(path, unfit))?;
        let shown = bitmap.pixels.iter().filter(|[.., alpha]| *alpha > CLEAR).count();
        if shown == 0 {
            let message = format!("{} is wholly transparent.", path.display());
            return Err(Error::new(Code::InvalidInput, message, "Choose another picture."));
        }
        let is_logo = shown < bitmap.pixels.len() - bitmap.pixels.len() / 100;
        if is_logo { logo(&bitmap, colour) } else { photograph(&bitmap) }.map(Self)
    }

    /// A PNG that reads back as this picture. It keeps no Exif, such as where it was taken.
    pub fn to_png(&self) -> Result<Vec<u8>> {
        encode_png(self.0.side, image::ExtendedColorType::Rgb8, self.0.pixels.as_flattened())
    }

    pub(super) fn at(&self, side: u32) -> Result<Canvas> {
        let (from, to) = (self.0.side as usize, side as usize);
        Ok(Canvas { side, pixels: resized(&self.0.pixels, (from, from), (to, to))? })
    }
}

fn photograph(bitmap: &Bitmap) -> Result<Canvas> {
    let square = bitmap.width.min(bitmap.height);
    let corner = ((bitmap.width - square) / 2, (bitmap.height - square) / 2);
    let side = square.min(*SIZES.end() as usize);
    let pixels = flattened(bitmap, corner, (square, square), PAPER);
    Ok(Canvas { side: side as u32, pixels: resized(&pixels, (square, square), (side, side))? })
}

fn logo(bitmap: &Bitmap, colour: Colour) -> Result<Canvas> {
    let (mut left, mut top, mut right, mut bottom) = (usize::MAX, usize::MAX, 0, 0);
    let mut paleness = 0_i64;
    for (index, &[red, green, blue, alpha]) in bitmap.pixels.iter().enumerate() {
        if alpha > CLEAR {
            let (x, y) = (index % bitmap.width, index / bitmap.width);
            (left, top, right, bottom) = (left.min(x), top.min(y), right.max(x), bottom.max(y));
            paleness += 2 * i64::from(red) + 7 * i64::from(green) + i64::from(blue) - 2000;
        }
    }
    let ground = if paleness > 0 { colour } else { PAPER };
    let size = (right + 1 - left, bottom + 1 - top);
    let longer = size.0.max(size.1) as f32;
    let side = ((longer / LOGO_SPAN) as u32).clamp(*SIZES.start(), *SIZES.end());
    let scaled = |length| ((length as f32 * side as f32 * LOGO_SPAN / longer) as usize).max(1);
    let (width, height) = (scaled(size.0), scaled(size.1));
    let logo = resized(&flattened(bitmap, (left, top), size, ground), size, (width, height))?;

    let mut canvas = Canvas::new(side);
    canvas.flood(|_| ground);
    let side = side as usize;
    let rows = canvas.pixels.chunks_mut(side).skip((side - height) / 2);
    for (row, line) in rows.zip(logo.chunks(width)) {
        row[(side - width) / 2..][..width].copy_from_slice(line);
    }
    Ok(canvas)
}

type Pair = (usize, usize);

/// A part of the bitmap, laid over `ground`.
fn flattened(bitmap: &Bitmap, (left, top): Pair, size: Pair, ground: Colour) -> Vec<[u8; 3]> {
    let rows = bitmap.pixels.chunks(bitmap.width).skip(top).take(size.1);
    let laid = |&[red, green, blue, alpha]: &[u8; 4]| match alpha {
        u8::MAX => [red, green, blue],
        _ => ground.mix(Colour([red, green, blue]), f32::from(alpha) / 255.0).0,
    };
    rows.flat_map(|row| &row[left..][..size.0]).map(laid).collect()
}

fn resized(pixels: &[[u8; 3]], from: Pair, to: Pair) -> Result<Vec<[u8; 3]>> {
    let [from, to] = [from, to].map(|(width, height)| ImageSize::new(width, height));
    let samples = resize_rgb8(pixels.as_flattened(), from, to, ResamplingFunction::CatmullRom);
    Ok(samples.map_err(Error::internal)?.as_chunks().0.to_vec())
}

fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    let unreadable = |cause: io::Error| Error::io("read", path, cause);
    // Opening a pipe would wait for ever.
    if !fs::metadata(path).map_err(unreadable)?.is_file() {
        return Err(refusal(path, Unfit::Unknown));
    }
    let (most, mut bytes) = (MAX_MEGABYTES << 20, Vec::new());
    let file = File::open(path).map_err(unreadable)?;
    if file.take(most + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > most {
        let message =
            format!("{} is over {MAX_MEGABYTES} MB, the most for an icon.", path.display());
        return Err(Error::new(Code::TooLarge, message, SHRINK));
    }
    Ok(bytes)
}

const SHRINK: &str = "Choose a smaller copy. 1024 pixels a side is plenty.";

fn refusal(path: &Path, unfit: Unfit) -> Error {
    let path = path.display();
    match unfit {
        Unfit::Unknown => Error::new(
            Code::InvalidInput,
            format!("{path} is not a PNG, JPEG, WebP or ICO picture."),
            "Save or export it as a PNG, and choose that.",
        ),
        Unfit::TooLarge { width, height } => Error::new(
            Code::TooLarge,
            format!(
                "{path} is {width} by {height} pixels, and an icon stops at {MAX_SIDE} a side."
            ),
            SHRINK,
        ),
        Unfit::Damaged(cause) => Error::new(
            Code::Damaged,
            format!(
                "{path} could not be read as a picture: {}.",
                cause.trim().trim_end_matches('.')
            ),
            "Open it in a picture viewer, save a new copy, and choose that.",
        )
        .owner_message(format!("{path} could not be read as a picture.")),
    }
}
