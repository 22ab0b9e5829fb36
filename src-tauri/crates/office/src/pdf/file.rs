//! Pages and their fonts as a PDF.

use std::io::Write;

use city_documents::{Refusal, Unwritten};
use flate2::{Compression, write::ZlibEncoder};
use pdf_writer::{
    Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr,
    types::{ActionType, AnnotationType, CidFontType, FontFlags, SystemInfo, UnicodeCmap},
};
use rustybuzz::ttf_parser::{GlyphId, name_id};

use super::{
    fonts::{Font, Fonts},
    page::{Page, font_name},
};

const IDENTITY: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

pub fn write(
    pages: Vec<Page>,
    size: [f32; 2],
    fonts: &Fonts,
    title: &str,
) -> Result<Vec<u8>, Refusal> {
    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, facts] = [(); 3].map(|()| next.bump());
    let mut names = Vec::new();
    for (index, font) in fonts.0.iter().enumerate().filter(|it| it.1.glyphs.num_gids() > 1) {
        names.push((font_name(index), embed(&mut pdf, &mut next, index, font)?));
    }
    let mut kids = Vec::new();
    for Page { content, links } in pages {
        let [own, stream] = [(); 2].map(|()| next.bump());
        pdf.stream(stream, &deflated(&content.finish())?).filter(Filter::FlateDecode);
        let mut notes = Vec::new();
        for (area, address) in links {
            notes.push(next.bump());
            let mut note = pdf.annotation(notes[notes.len() - 1]);
            note.subtype(AnnotationType::Link).rect(area).border(0.0, 0.0, 0.0, None);
            note.action().action_type(ActionType::Uri).uri(Str(address.as_bytes()));
        }
        let mut page = pdf.page(own);
        page.parent(tree).media_box(Rect::new(0.0, 0.0, size[0], size[1])).contents(stream);
        page.resources()
            .fonts()
            .pairs(names.iter().map(|(name, font)| (Name(name.as_bytes()), *font)));
        page.annotations(notes);
        kids.push(own);
    }
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    pdf.catalog(catalog).pages(tree);
    pdf.document_info(facts).title(TextStr(title));
    Ok(pdf.finish())
}

/// Only the glyphs that are used, with what each means, so that the text can be searched and copied.
fn embed(pdf: &mut Pdf, next: &mut Ref, index: usize, font: &Font) -> Result<Ref, Refusal> {
    let [outer, inner, facts, meanings, file] = [(); 5].map(|()| next.bump());
    let Font { source, face, glyphs, .. } = font;
    let own = face.names().into_iter().filter(|it| it.name_id == name_id::POST_SCRIPT_NAME);
    let own = own.filter_map(|it| it.to_string()).next().unwrap_or_else(|| "Font".to_owned());
    // A subset's name begins with six capitals of its own.
    let name = format!("SUBST{}+{own}", char::from(b'A' + (index % 26) as u8));
    let (name, is_true_type) = (Name(name.as_bytes()), face.tables().glyf.is_some());
    let scaled = |units: f32| units * 1000.0 / face.units_per_em() as f32;

    let mut whole = pdf.type0_font(outer);
    whole.base_font(name).encoding_predefined(Name(b"Identity-H"));
    whole.descendant_font(inner).to_unicode(meanings);
    whole.finish();

    let mut numbered = pdf.cid_font(inner);
    numbered.subtype(if is_true_type { CidFontType::Type2 } else { CidFontType::Type0 });
    numbered.base_font(name).system_info(IDENTITY).font_descriptor(facts);
    if is_true_type {
        numbered.cid_to_gid_map_predefined(Name(b"Identity"));
    }
    let widths = glyphs.remapped_gids().map(|it| face.glyph_hor_advance(GlyphId(it)).unwrap_or(0));
    numbered.widths().consecutive(0, widths.map(|it| scaled(it.into())));
    numbered.finish();

    let area = face.global_bounding_box();
    let [left, bottom, right, top] =
        [area.x_min, area.y_min, area.x_max, area.y_max].map(|it| scaled(it.into()));
    let mut described = pdf.font_descriptor(facts);
    described.name(name).flags(FontFlags::SYMBOLIC).bbox(Rect::new(left, bottom, right, top));
    described.ascent(scaled(face.ascender().into())).descent(scaled(face.descender().into()));
    described.italic_angle(face.italic_angle()).cap_height(700.0).stem_v(80.0);
    if is_true_type {
        described.font_file2(file)
    } else {
        described.font_file3(file)
    };
    described.finish();

    let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
    font.meanings.iter().for_each(|(number, text)| map.pair_with_multiple(*number, text.chars()));
    pdf.cmap(meanings, &map.finish());

    let subset = deflated(&subsetter::subset(&source.0, source.1, glyphs).map_err(failed)?)?;
    let mut stream = pdf.stream(file, &subset);
    stream.filter(Filter::FlateDecode);
    if !is_true_type {
        stream.pair(Name(b"Subtype"), Name(b"OpenType"));
    }
    Ok(outer)
}

fn deflated(bytes: &[u8]) -> Result<Vec<u8>, Refusal> {
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::default());
    packer.write_all(bytes).and_then(|()| packer.finish()).map_err(failed)
}

fn failed(cause: impl ToString) -> Refusal {
    Unwritten::Failed(cause.to_string()).into()
}
