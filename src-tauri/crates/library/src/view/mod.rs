//! A document as the owner looks at it, opened at a cited place.

mod boxes;
mod grid;
mod quoted;
mod text;

use base64::{Engine, prelude::BASE64_STANDARD};
use city_documents::{
    Content as Kind, Document, Format, MAX_FILE_BYTES, Place, Unread,
    shown::{self, Outline, Shown, Wanted},
};
use city_protocol::{
    Result,
    document::Picture,
    view::{Content, Member, View, ViewDocument},
};

use crate::{
    Reader,
    citations::{Haystack, Span},
    reader::Within,
    rereading::content,
    trouble::Trouble,
};

pub use boxes::Recognised;

const SIDES: (u32, u32, u32) = (64, 1400, 4000);

/// What is asked for, with the names of attachments as they were written.
struct Spot<'m> {
    file: Within<'m>,
    within: Vec<String>,
    /// What is cited there, unless the owner has gone to another attachment.
    span: Option<Span>,
}

/// One page of a long text or sheet.
struct Leaf {
    page: u32,
    pages: u32,
    content: Content,
}

impl Reader {
    pub fn view(&self, input: &ViewDocument) -> Result<View> {
        // Every text holds a quotation that has no words.
        let quotation = input.quotation.clone().filter(|it| it.contains(char::is_alphanumeric));
        let input = &ViewDocument { quotation, ..input.clone() };
        self.at_spot(input, |spot| self.view_at(spot, input))
    }

    /// A citation need not spell an attachment exactly. Only then is the whole file read first.
    fn at_spot<T>(
        &self,
        input: &ViewDocument,
        work: impl Fn(&Spot) -> Result<T, Trouble>,
    ) -> Result<T> {
        let attempt = || {
            let (file, cited) = self.cited(&input.reference)?;
            let spot = |names: Vec<String>| {
                let span = cited.as_ref().map(Span::innermost);
                let picture = span.as_ref().and_then(|it| it.numbers_of("picture", false));
                let picture = picture.map(|it| Place::Picture(*it.start()).to_string());
                let span = span.filter(|_| picture.is_none());
                let own: Vec<_> = names.into_iter().chain(picture).collect();
                let within = input.within.clone().unwrap_or_else(|| own.clone());
                Spot { file: file.clone(), span: span.filter(|_| within == own), within }
            };
            let written = cited.as_ref().map(Span::names).unwrap_or_default();
            match (work(&spot(written.clone())), &cited) {
                (Err(Trouble::Unread(Unread::NoPicture)), Some(span)) if !written.is_empty() => {
                    let document = self.document_for(&file, Some(span))?;
                    let first = span.pick(&document)?.first().map(|at| &document.passages[*at]);
                    let names = first.ok_or(Trouble::Blank)?.place.names().map(str::to_owned);
                    work(&spot(names.collect()))
                }
                (done, _) => done,
            }
        };
        attempt().map_err(|why| why.error(&input.reference, "shown"))
    }

    fn view_at(&self, spot: &Spot, input: &ViewDocument) -> Result<View, Trouble> {
        let Spot { file, within, span } = spot;
        let (mut notes, mut members) = (Vec::new(), Vec::new());
        let leaf = match self.look(spot, input)? {
            Shown::Page(shown::Page { jpeg, width, height, number, count }) => {
                let cited = span.as_ref().and_then(|it| it.numbers_of("page", true));
                let is_past = cited.is_some_and(|pages| *pages.start() > count);
                notes.extend(is_past.then(|| missed(&Trouble::Beyond("page", count))));
                let picture =
                    Picture { mime: "image/jpeg".into(), base64: BASE64_STANDARD.encode(jpeg) };
                Leaf {
                    page: number,
                    pages: count,
                    content: Content::Page { picture, width, height },
                }
            }
            Shown::Outline(mut outline) => {
                let picked =
                    picked(&outline.document, span.as_ref(), input).unwrap_or_else(|why| {
                        notes.push(missed(&why));
                        Vec::new()
                    });
                // Here they are shown where they stand.
                let is_shown = |gap: &String| gap.starts_with("It has tracked changes");
                notes.extend(outline.document.gaps.drain(..).filter(|gap| !is_shown(gap)));
                members.extend(outline.members.drain(..).map(
                    |shown::Member { name, title, bytes, is_picture }| Member {
                        name,
                        title,
                        bytes,
                        is_picture,
                    },
                ));
                match outline.document.passages.first().map(|it| &it.place) {
                    Some(Place::Cell { .. }) => {
                        grid::of_sheet(&outline.document, &picked, span.as_ref(), input, &mut notes)
                    }
                    _ if !outline.records.is_empty() => {
                        grid::of_records(&outline, &picked, input, &mut notes)
                    }
                    _ => text::leaf(outline, &picked, input),
                }
            }
            _ => return Err(Unread::Unavailable.into()),
        };
        let Leaf { page, pages, content } = leaf;
        let (path, within) = (file.name(), within.clone());
        Ok(View { path, file: file.real(), within, page, pages, content, members, notes })
    }

    fn look(&self, spot: &Spot, input: &ViewDocument) -> Result<Shown, Trouble> {
        let Spot { file, within, span } = spot;
        let (format, kind) = (Format::of(&file_name(file)), content(file));
        let of_source = span.as_ref().filter(|span| self.is_of_source(file, span));
        // The index has these already, and their passages are all that there is to show.
        let is_indexed =
            matches!((kind, format), (Kind::Text, Format::Text) | (Kind::Zip, Format::Xlsx));
        if within.is_empty() && (is_indexed || of_source.is_some()) {
            let document = match of_source {
                Some(_) => self.document_for(file, of_source),
                None => self.document(file, crate::indexer::Wanted::Start(0)),
            };
            let is_flat = |it: &Document| {
                let mut places = it.passages.iter().map(|it| &it.place).chain(&it.scans);
                places.all(|place| matches!(place, Place::Line(_) | Place::Cell { .. }))
            };
            if let Some(document) = document.ok().filter(is_flat) {
                return Ok(Shown::Outline(Outline { document, ..Outline::default() }));
            }
        }
        let side = input.side.unwrap_or(SIDES.1).clamp(SIDES.0, SIDES.2);
        let wanted = Wanted::Look { page: self.page_for(spot, input), side };
        Ok(self.library.worker().show((format, &bytes(file)?), within, wanted)?)
    }

    /// The file's text is needed only if a quotation may be on one of several pages.
    fn page_for(&self, Spot { file, within, span }: &Spot, input: &ViewDocument) -> u32 {
        let cited = span.as_ref().and_then(|it| it.numbers_of("page", true));
        let pages = cited.unwrap_or(1..=u32::MAX);
        let with_quotation = || {
            let is_open = pages.start() < pages.end() && input.within.is_none();
            let quotation = input.quotation.as_deref().filter(|_| is_open)?;
            let document = self.document(file, crate::indexer::Wanted::Start(0)).ok()?;
            let there = document.passages.iter().filter(|it| it.place.names().eq(within));
            there.into_iter().find_map(|passage| match passage.place.innermost() {
                Place::Page(page) if pages.contains(page) => {
                    Haystack::of([passage.text.as_str()]).holds(quotation).then_some(*page)
                }
                _ => None,
            })
        };
        input.page.or_else(with_quotation).unwrap_or(*pages.start()).max(1)
    }
}

/// The numbers of the passages that are cited, or else of the first that has the quotation.
fn picked(
    document: &Document,
    span: Option<&Span>,
    input: &ViewDocument,
) -> Result<Vec<usize>, Trouble> {
    if let Some(span) = span.filter(|span| **span != Span::whole()) {
        return span.pick(document);
    }
    let Some(quotation) = &input.quotation else { return Ok(Vec::new()) };
    let mut texts = document.passages.iter().map(|passage| passage.text.as_str());
    Ok(Vec::from_iter(texts.position(|text| Haystack::of([text]).holds(quotation))))
}

/// Which page of `count` things to show: the one asked for, or else that of the cited thing.
fn paged(count: usize, size: usize, cited: Option<usize>, asked: Option<u32>) -> (usize, u32, u32) {
    let pages = count.div_ceil(size).max(1) as u32;
    let page = asked.unwrap_or((cited.unwrap_or(0) / size) as u32 + 1).clamp(1, pages);
    ((page as usize - 1) * size, page, pages)
}

fn missed(why: &Trouble) -> String {
    format!("The cited place is not shown: {why}.")
}

pub fn file_name(file: &Within) -> String {
    file.real().file_name().unwrap_or_default().to_string_lossy().into_owned()
}

pub fn bytes(file: &Within) -> Result<Vec<u8>, Trouble> {
    Ok(city_mounts::read_bytes(&file.mount.target, &file.path, MAX_FILE_BYTES)?.0)
}
