//! Draws what is typed into a form's fields, where the file leaves that to its viewer.

use std::fmt::Write;

use city_documents::Unread;
use encoding_rs::WINDOWS_1252;
use hayro::kurbo::Rect;
use image::RgbImage;

use super::{File, Pages, scale};

/// In points. A value that is too long for its field is drawn smaller, down to the first.
const SIZES: (f64, f64) = (4.0, 10.0);

impl File {
    /// The page as a viewer shows it.
    pub fn show(&self, page: u32, side: u32) -> Result<RgbImage, Unread> {
        let (source, mut picture) = (self.page(page)?, self.draw(page, side)?);
        let typed = Pages::new(&self.catalog()).typed(source);
        if typed.is_empty() {
            return Ok(picture);
        }
        let (width, height) = source.render_dimensions();
        let values = Self::open(&page_of(&typed, width.into(), height.into()))?.draw(1, side)?;
        let scale = f64::from(scale(source, side));
        let fields =
            typed.iter().map(|(area, _)| area.inflate(-1.0, -1.0).scale_from_origin(scale));
        let fields: Vec<_> = fields.collect();
        for (x, y, pixel) in picture.enumerate_pixels_mut() {
            if fields.iter().any(|field| field.contains((f64::from(x), f64::from(y)))) {
                *pixel = values.get_pixel_checked(x, y).copied().unwrap_or(*pixel);
            }
        }
        Ok(picture)
    }
}

/// A PDF that holds only the values. A letter that Helvetica lacks is drawn as its number.
fn page_of(typed: &[(Rect, String)], width: f64, height: f64) -> Vec<u8> {
    let mut content = String::new();
    for (area, value) in typed {
        let line = value.replace(['\r', '\n'], " ");
        let letters = WINDOWS_1252.encode(&line).0;
        let fitting = (area.width() - 4.0) / (0.55 * letters.len() as f64);
        let size = fitting.min(area.height()).min(SIZES.1).max(SIZES.0);
        let (x, y) = (area.x0 + 2.0, height - area.center().y - 0.33 * size);
        let hex: String = letters.iter().map(|byte| format!("{byte:02x}")).collect();
        writeln!(content, "BT /F {size:.2} Tf {x:.2} {y:.2} Td <{hex}> Tj ET").ok();
    }
    let font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>";
    let length = content.len();
    format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
         2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]/Contents 4 0 R\
         /Resources<</Font<</F{font}>>>>>> endobj\n\
         4 0 obj <</Length {length}>> stream\n{content}\nendstream endobj\n\
         trailer <</Root 1 0 R>>\n%%EOF"
    )
    .into_bytes()
}
