//! Reads a picture by what it holds, whatever its name says.

use std::{error::Error, io::Cursor};

use zune_jpeg::{
    JpegDecoder,
    zune_core::{bytestream::ZCursor, colorspace::ColorSpace, options::DecoderOptions},
};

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
    let bitmap = match bytes {
        [0x89, b'P', b'N', b'G', ..] => png(bytes),
        [0xff, 0xd8, ..] => jpeg(bytes),
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => webp(bytes),
        [0, 0, 1, 0, ..] => ico(bytes),
        _ => Err(Unfit::Unknown),
    }?;
    Ok(upright(bitmap, orientation(bytes).unwrap_or(1)))
}

fn png(bytes: &[u8]) -> Result<Bitmap, Unfit> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(png::Transformations::normalize_to_color8());
    let mut reader = decoder.read_info()?;
    fitting(reader.info().size())?;
    let mut samples = vec![0; reader.output_buffer_size().unwrap_or_default()];
    let frame = reader.next_frame(&mut samples)?;
    samples.truncate(frame.buffer_size());
    bitmap(fitting((frame.width, frame.height))?, &samples)
}

fn jpeg(bytes: &[u8]) -> Result<Bitmap, Unfit> {
    let most = usize::from(u16::MAX);
    let options = DecoderOptions::default().set_max_width(most).set_max_height(most);
    let options = options.jpeg_set_out_colorspace(ColorSpace::RGB);
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers()?;
    let info = decoder.info().ok_or(Unfit::Unknown)?;
    let size = fitting((info.width.into(), info.height.into()))?;
    bitmap(size, &decoder.decode()?)
}

fn webp(bytes: &[u8]) -> Result<Bitmap, Unfit> {
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(bytes))?;
    let size = fitting(decoder.dimensions())?;
    let mut samples = vec![0; decoder.output_buffer_size().unwrap_or_default()];
    decoder.read_image(&mut samples)?;
    bitmap(size, &samples)
}

fn ico(bytes: &[u8]) -> Result<Bitmap, Unfit> {
    let icon = ico::IconDir::read(Cursor::new(bytes))?;
    let best = icon.entries().iter().max_by_key(|entry| (entry.width(), entry.bits_per_pixel()));
    match best.ok_or(Unfit::Unknown)? {
        entry if entry.is_png() => png(entry.data()),
        entry => bitmap(fitting((entry.width(), entry.height()))?, entry.decode()?.rgba_data()),
    }
}

/// Asked before any pixel is read, since a small file can claim to be vast.
fn fitting((width, height): (u32, u32)) -> Result<(usize, usize), Unfit> {
    match (width as usize, height as usize) {
        (0, _) | (_, 0) => Err(Unfit::Damaged("it has no pixels".to_owned())),
        (width, height) if width.max(height) > MAX_SIDE => Err(Unfit::TooLarge { width, height }),
        size => Ok(size),
    }
}

fn bitmap((width, height): (usize, usize), samples: &[u8]) -> Result<Bitmap, Unfit> {
    let pixels = match samples.len() / (width * height) {
        1 => samples.iter().map(|&grey| [grey, grey, grey, u8::MAX]).collect(),
        2 => samples.as_chunks().0.iter().map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
        3 => samples.as_chunks().0.iter().map(|&[r, g, b]| [r, g, b, u8::MAX]).collect(),
        4 => samples.as_chunks().0.to_vec(),
        _ => return Err(Unfit::Damaged("some of its pixels are missing".to_owned())),
    };
    Ok(Bitmap { width, height, pixels })
}

fn orientation(bytes: &[u8]) -> Option<u32> {
    let exif = exif::Reader::new().read_from_container(&mut Cursor::new(bytes)).ok()?;
    exif.get_field(exif::Tag::Orientation, exif::In::PRIMARY)?.value.get_uint(0)
}

/// A phone stores a photograph as its sensor lay, and notes in Exif how to turn it.
fn upright(stored: Bitmap, orientation: u32) -> Bitmap {
    if !(2..=8).contains(&orientation) {
        return stored;
    }
    let sideways = orientation >= 5;
    let (width, height) =
        if sideways { (stored.height, stored.width) } else { (stored.width, stored.height) };
    let pixel = |index| {
        let (x, y) = (index % width, index / width);
        let (x, y) = if sideways { (y, x) } else { (x, y) };
        let x = if matches!(orientation, 2 | 3 | 7 | 8) { stored.width - 1 - x } else { x };
        let y = if matches!(orientation, 3 | 4 | 6 | 7) { stored.height - 1 - y } else { y };
        stored.pixels[y * stored.width + x]
    };
    Bitmap { width, height, pixels: (0..width * height).map(pixel).collect() }
}
