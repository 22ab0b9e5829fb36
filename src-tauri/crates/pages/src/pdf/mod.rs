//! PDF: a passage for each page, of what a person sees on it.

mod annotations;
mod canvas;
mod fields;
mod fonts;
mod hidden;
mod minuses;
mod page;
mod shapes;
mod shown;
mod strikes;
mod ticks;
mod typed;

use std::collections::HashSet;

use city_documents::{Document, Place, Reading, Unread};
use hayro::{
    PixmapSettings, RenderCache, RenderSettings,
    hayro_interpret::InterpreterSettings,
    hayro_syntax::{DecryptionError, LoadPdfError, Pdf, object::Dict, page::Page as Source},
    vello_cpu::color::palette::css::WHITE,
};
use image::RgbImage;

use self::page::Pages;
use crate::{NO_SUCH_PAGE, Recogniser};

/// How near its end a whole file says that it ends. Some programs add a little after that.
const TAIL: usize = 4096;
/// The longer side of a page that is drawn to be recognised: A4 at 220 dots an inch.
const SHARP: u32 = 2570;

pub struct File(Pdf);

impl File {
    pub fn open(bytes: &[u8]) -> Result<Self, Unread> {
        // The library would read what is left of a file that was cut short, as if it were all.
        let unpadded = bytes.iter().rposition(|byte| *byte != 0).map_or(0, |last| last + 1);
        if !bytes[unpadded.saturating_sub(TAIL)..unpadded].windows(5).any(|it| it == b"%%EOF") {
            return Err(Unread::Damaged);
        }
        Pdf::new(bytes.to_vec()).map(Self).map_err(|cause| match cause {
            LoadPdfError::Decryption(DecryptionError::InvalidEncryption)
            | LoadPdfError::Invalid => Unread::Damaged,
            LoadPdfError::Decryption(_) => Unread::Locked,
        })
    }

    pub fn read(&self) -> Result<Document, Unread> {
        let catalog = self.catalog();
        let mut pages = Pages::new(&catalog);
        let mut reading = Reading::default();
        let mut seen = HashSet::new();
        let (mut hiding, mut broken) = (Vec::new(), Vec::new());
        let mut attached = annotations::embedded_files(&catalog);
        for (number, source) in (1..).zip(self.0.pages().iter()) {
            let page = pages.read(source);
            let text = page.text();
            // A letterhead is read once, and not again on each page.
            let new_art = page.art.iter().filter(|art| seen.insert(**art)).count() > 0;
            if page.is_unclear || new_art || text.is_empty() && !page.art.is_empty() {
                reading.scan(Place::Page(number));
            }
            if page.hides_text {
                hiding.push(number);
            }
            if source.page_stream().is_none() && source.raw().contains_key(b"Contents") {
                broken.push(number);
            }
            attached.extend(page.attached);
            reading.add(Place::Page(number), &text)?;
        }
        if broken.len() == self.0.pages().len() {
            return Err(Unread::Damaged);
        }
        reading.gap_at("Page", &broken, ["is", "are"], "damaged");
        reading.gap_at(
            "Page",
            &hiding,
            ["has", "have"],
            "text that is cut off, covered or invisible, which is left out",
        );
        if !attached.is_empty() {
            reading.gap(&format!(
                "The files attached to it are not read: `{}`.",
                attached.join("`, `")
            ));
        }
        if catalog.get::<bool>(b"NeedsRendering") == Some(true) {
            reading.gap("It is a form that only Adobe's programs show (XFA), and what is filled in there is not read.");
        }
        Ok(reading.finish())
    }

    /// With this many pixels on its longer side.
    pub fn draw(&self, page: u32, side: u32) -> Result<RgbImage, Unread> {
        let source = self.page(page)?;
        let scale = scale(source, side);
        let (width, height) = source.render_dimensions();
        if width.min(height) * scale < 1.0 {
            return Err(Unread::Damaged);
        }
        let size = PixmapSettings { x_scale: scale, y_scale: scale, bg_color: WHITE };
        let style = RenderSettings { force_image_interpolation: true, ..RenderSettings::default() };
        let drawn = hayro::render(
            source,
            &RenderCache::new(),
            &InterpreterSettings::default(),
            &style,
            &size,
        );
        let pixels = drawn.data().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]).collect();
        RgbImage::from_raw(drawn.width().into(), drawn.height().into(), pixels)
            .ok_or(Unread::Damaged)
    }

    /// The page's text with what only recognition finds, and whether any writing is still unread.
    pub fn recognise(
        &self,
        number: u32,
        recogniser: &Recogniser,
    ) -> Result<(String, bool), Unread> {
        let source = self.page(number)?;
        let mut page = Pages::new(&self.catalog()).read(source);
        let unread =
            page.complete(self.draw(number, SHARP)?, scale(source, SHARP).into(), recogniser)?;
        Ok((page.text(), unread))
    }

    fn page(&self, number: u32) -> Result<&Source<'_>, Unread> {
        number.checked_sub(1).and_then(|at| self.0.pages().get(at as usize)).ok_or(NO_SUCH_PAGE)
    }

    fn catalog(&self) -> Dict<'_> {
        self.0.xref().get(self.0.xref().root_id()).unwrap_or_default()
    }
}

fn scale(source: &Source, side: u32) -> f32 {
    let (width, height) = source.render_dimensions();
    side as f32 / width.max(height)
}
