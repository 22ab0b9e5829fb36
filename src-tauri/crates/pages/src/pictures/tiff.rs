//! A TIFF's frames. `image` decodes only the first, and not as fax machines and scanners pack them.

use std::io::Cursor;

use city_documents::Unread;
use hayro_ccitt::{DecodeSettings, DecoderContext, EncodingMode};
use image::{
    DynamicImage, GrayImage, ImageFormat, Rgb, RgbImage,
    imageops::{self, FilterType},
    metadata::Orientation,
};
use tiff::{
    decoder::{Decoder, ifd::Value},
    tags::Tag,
};

const MAX_FRAMES: usize = 10_000;
const FAX_OPTIONS: Tag = Tag::Unknown(292);
const WHOLE_JPEG: Tag = Tag::Unknown(513);
const PALETTE: u32 = 3;

/// The tags of one frame.
struct Frame<'a> {
    bytes: &'a [u8],
    tags: Decoder<Cursor<&'a [u8]>>,
}

/// The frames that are pages, and not small previews of another.
pub fn frames(bytes: &[u8]) -> Result<Vec<usize>, Unread> {
    let mut frame = Frame::open(bytes, 0)?;
    let mut pages = Vec::new();
    for index in 0..MAX_FRAMES {
        super::check_size(frame.size())?;
        if index == 0 || frame.number(Tag::NewSubfileType).is_none_or(|kind| kind & 1 == 0) {
            pages.push(index);
        }
        if !frame.tags.more_images() {
            return Ok(pages);
        }
        frame.tags.next_image().map_err(|_| Unread::Damaged)?;
    }
    Err(Unread::TooLarge)
}

pub fn decode(bytes: &[u8], page: u32) -> Result<DynamicImage, Unread> {
    let index = *frames(bytes)?.get(page as usize - 1).ok_or(crate::NO_SUCH_PAGE)?;
    let mut frame = Frame::open(bytes, index)?;
    let turn = frame.number(Tag::Orientation).and_then(|it| Orientation::from_exif(it as u8));
    let turned = |mut picture: DynamicImage| {
        picture.apply_orientation(turn.unwrap_or(Orientation::NoTransforms));
        picture
    };
    let tiled = frame.number(Tag::TileWidth).is_some();
    Ok(match frame.number(Tag::Compression) {
        Some(packing @ 2..=4) if !tiled => turned(frame.fax(packing)?.into()),
        Some(6) => {
            let from = frame.number(WHOLE_JPEG).and_then(|at| bytes.get(at as usize..));
            turned(super::decode(from.ok_or(Unread::UnknownFormat)?, ImageFormat::Jpeg)?)
        }
        Some(7) if !tiled => turned(frame.jpeg()?.into()),
        _ => frame.plain()?,
    })
}

impl<'a> Frame<'a> {
    fn open(bytes: &'a [u8], index: usize) -> Result<Self, Unread> {
        let mut tags = Decoder::new(Cursor::new(bytes)).map_err(|_| Unread::Damaged)?;
        tags.seek_to_image(index).map_err(|_| Unread::Damaged)?;
        Ok(Self { bytes, tags })
    }

    fn number(&mut self, tag: Tag) -> Option<u32> {
        self.tags.find_tag_unsigned(tag).ok()?
    }

    fn size(&mut self) -> (u32, u32) {
        self.tags.dimensions().unwrap_or_default()
    }

    /// The packed bytes of each strip, with its first row.
    fn strips(&mut self) -> Result<Vec<(u32, &'a [u8])>, Unread> {
        let rows = self.number(Tag::RowsPerStrip).unwrap_or(u32::MAX).max(1);
        let tops = (0..self.size().1).step_by(rows as usize);
        let mut list = |tag| self.tags.find_tag_unsigned_vec::<usize>(tag).ok().flatten();
        let lists = list(Tag::StripOffsets).zip(list(Tag::StripByteCounts));
        let (starts, lengths) = lists.ok_or(Unread::Damaged)?;
        let strips =
            starts.iter().zip(lengths).map(|(at, length)| self.bytes.get(*at..)?.get(..length));
        tops.zip(strips).map(|(top, strip)| Ok((top, strip.ok_or(Unread::Damaged)?))).collect()
    }

    fn fax(&mut self, packing: u32) -> Result<GrayImage, Unread> {
        let (width, height) = self.size();
        let encoding = match (packing, self.number(FAX_OPTIONS).unwrap_or(0) & 1) {
            (4, _) => EncodingMode::Group4,
            (3, 1) => EncodingMode::Group3_2D,
            _ => EncodingMode::Group3_1D,
        };
        let rows = self.number(Tag::RowsPerStrip).unwrap_or(height);
        let reversed = self.number(Tag::FillOrder) == Some(2);
        let mut sheet = Sheet { width: width as usize, pixels: Vec::new() };
        for (top, strip) in self.strips()? {
            let rows = rows.min(height - top);
            let mut context = DecoderContext::new(DecodeSettings {
                columns: width,
                rows,
                end_of_block: false,
                end_of_line: packing == 3,
                rows_are_byte_aligned: packing == 2,
                encoding,
                strict: false,
            });
            let strip: Vec<_> =
                strip.iter().map(|it| if reversed { it.reverse_bits() } else { *it }).collect();
            hayro_ccitt::decode(&strip, &mut sheet, &mut context).map_err(|_| Unread::Damaged)?;
            sheet.pixels.resize(sheet.width * (top + rows) as usize, u8::MAX);
        }
        let mut picture =
            GrayImage::from_raw(width, height, sheet.pixels).ok_or(Unread::Damaged)?;
        if self.number(Tag::PhotometricInterpretation) == Some(1) {
            imageops::invert(&mut picture);
        }
        // An ordinary fax has half as many rows to the inch as it has columns.
        let [across, down] =
            [Tag::XResolution, Tag::YResolution].map(|tag| match self.tags.get_tag(tag) {
                Ok(Value::Rational(dots, inches)) => f64::from(dots) / f64::from(inches),
                _ => f64::NAN,
            });
        if (1.5..2.5).contains(&(across / down)) {
            picture = imageops::resize(&picture, width, height * 2, FilterType::Triangle);
        }
        Ok(picture)
    }

    /// Each strip is a JPEG, less the tables that they share.
    fn jpeg(&mut self) -> Result<RgbImage, Unread> {
        let tables = self.tags.get_tag_u8_vec(Tag::JPEGTables).unwrap_or_default();
        let (width, height) = self.size();
        let mut picture = RgbImage::new(width, height);
        for (top, strip) in self.strips()? {
            let whole = match (tables.strip_suffix(b"\xff\xd9"), strip.strip_prefix(b"\xff\xd8")) {
                (Some(tables), Some(rest)) => [tables, rest].concat(),
                _ => strip.to_vec(),
            };
            let strip = super::decode(&whole, ImageFormat::Jpeg)?.into_rgb8();
            imageops::replace(&mut picture, &strip, 0, top.into());
        }
        Ok(picture)
    }

    /// Gives `image` a copy whose header names this frame as the first.
    fn plain(&mut self) -> Result<DynamicImage, Unread> {
        let start = self.tags.ifd_pointer().and_then(|at| u32::try_from(at.0).ok());
        let start = start.ok_or(Unread::Damaged)?;
        let little = self.bytes.starts_with(b"II");
        let long = |it: u32| if little { it.to_le_bytes() } else { it.to_be_bytes() };
        let short = |it: u16| if little { it.to_le_bytes() } else { it.to_be_bytes() };
        let mut copy = self.bytes.to_vec();
        copy[4..8].copy_from_slice(&long(start));
        if self.number(Tag::PhotometricInterpretation) != Some(PALETTE) {
            return super::decode(&copy, ImageFormat::Tiff);
        }
        // It knows no palettes, so it is told that the colours' numbers are greys.
        let entry =
            [&short(Tag::PhotometricInterpretation.to_u16())[..], &short(3), &long(1)].concat();
        let entries = copy.get_mut(start as usize + 2..).ok_or(Unread::Damaged)?;
        let found = entries.chunks_exact_mut(12).find(|it| it.starts_with(&entry));
        found.ok_or(Unread::UnknownFormat)?[8..10].copy_from_slice(&short(1));
        let numbers = super::decode(&copy, ImageFormat::Tiff)?.into_luma8();
        let palette = self.tags.get_tag_u16_vec(Tag::ColorMap).map_err(|_| Unread::Damaged)?;
        let count = palette.len() / 3;
        let colour = |x, y| {
            let number = usize::from(numbers.get_pixel(x, y).0[0]).min(count.saturating_sub(1));
            Rgb([0, 1, 2]
                .map(|part| palette.get(part * count + number).map_or(0, |it| (it >> 8) as u8)))
        };
        Ok(RgbImage::from_fn(numbers.width(), numbers.height(), colour).into())
    }
}

struct Sheet {
    width: usize,
    pixels: Vec<u8>,
}

impl hayro_ccitt::Decoder for Sheet {
    /// A row begins white, and changes colour at each of these columns.
    fn push_row(&mut self, changes: &[u32]) {
        let start = self.pixels.len();
        let ends = changes.iter().map(|at| (*at as usize).min(self.width)).chain([self.width]);
        for (end, shade) in ends.zip([u8::MAX, 0].into_iter().cycle()) {
            self.pixels.resize((start + end).max(self.pixels.len()), shade);
        }
    }
}
