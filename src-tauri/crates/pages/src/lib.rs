//! Reads and draws the pages of PDFs and pictures.
//!
//! [`read`] is quick and needs no model. It lists the pages that may show more words than it found,
//! and [`Recogniser::read`] reads those, one at a time.

mod layout;
mod pdf;
mod pictures;
mod recognition;
pub mod shown;

use city_documents::{Document, Place, Reading, Unread};
use image::{DynamicImage, codecs::jpeg::JpegEncoder, imageops::FilterType};

pub use self::recognition::{ALPHABET, DETECTION, FOLDER, RECOGNITION, Recogniser};
use self::{pdf::File, pictures::Kind};

/// The longer side of a picture for an agent's model, which would scale down a larger one.
const SIDE: u32 = 1568;
const NO_SUCH_PAGE: Unread = Unread::NoPicture;

/// Whether it begins as a JPEG, PNG, TIFF, WebP or HEIC does.
pub fn is_picture(bytes: &[u8]) -> bool {
    Kind::of(bytes).is_some()
}

/// Reads a PDF or a picture. A picture is `page 1`, and a TIFF has a page for each frame.
pub fn read(bytes: &[u8]) -> Result<Document, Unread> {
    let Some(kind) = Kind::of(bytes) else {
        return File::open(bytes)?.read();
    };
    Ok(Document {
        scans: (1..=kind.pages(bytes)?).map(Place::Page).collect(),
        ..Document::default()
    })
}

/// A page as a JPEG, turned as the file says.
pub fn picture(bytes: &[u8], page: u32) -> Result<Vec<u8>, Unread> {
    let mut picture = DynamicImage::from(match Kind::of(bytes) {
        Some(kind) => kind.decode(bytes, page)?,
        None => File::open(bytes)?.show(page, SIDE)?,
    });
    if picture.width().max(picture.height()) > SIDE {
        picture = picture.resize(SIDE, SIDE, FilterType::CatmullRom);
    }
    let mut jpeg = Vec::new();
    picture
        .write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, 85))
        .map_err(|_| Unread::Damaged)?;
    Ok(jpeg)
}

impl Recogniser {
    /// All that one page shows, to take the place of what [`read`] gave for it.
    pub fn read(&self, bytes: &[u8], page: u32) -> Result<Document, Unread> {
        let (text, unread) = match Kind::of(bytes) {
            Some(kind) => {
                let sighting = self.look(kind.decode(bytes, page)?, |_| true)?;
                (layout::text(&sighting.letters, &[]), sighting.illegible > 0)
            }
            None => File::open(bytes)?.recognise(page, self)?,
        };
        let mut reading = Reading::default();
        reading.add(Place::Page(page), &text)?;
        if unread {
            reading.gap(&format!(
                "Page {page} has writing that could not be recognised, which is left out; look at it as a picture."
            ));
        } else if reading.is_empty() {
            reading.gap(&format!("Page {page} is a picture in which no words were recognised."));
        }
        Ok(reading.finish())
    }
}
