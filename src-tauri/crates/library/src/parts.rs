//! A document in parts that fit a model's context.

use city_documents::{Document, Passage};
use city_protocol::{
    Code, Error, Result,
    document::{Part, ReadDocument},
};

use crate::{Reader, citations::Span, indexer::Wanted, trouble::Trouble};

pub const PART_BYTES: usize = 16_000;
/// Of a place as it is written, which the names in an archive can make as long as they like.
const MAX_PLACE_BYTES: usize = PART_BYTES / 2;

/// The number of a passage, and of one of the pieces that a long one is split into.
type Position = (usize, usize);

impl Reader {
    pub fn read(&self, input: &ReadDocument) -> Result<Part> {
        let unread = |why: Trouble| why.error(&input.path, "read");
        let (file, member) = self.find_with_member(&input.path).map_err(unread)?;
        let place = input.place.as_ref().map(|it| Span::read(it).ok_or_else(|| not_a_place(it)));
        let span = match (place.transpose()?, member) {
            (Some(span), Some(name)) => Some(span.within(name)),
            (None, Some(name)) if input.part.is_none() => Some(Span::whole().within(name)),
            (span, _) => span,
        };
        let document = match input.formulas {
            Some(true) if self.may_have_formulas(&file) => self.with_formulas(&file),
            _ if span.is_some() => self.document_for(&file, span.as_ref()),
            _ => {
                let parts = input.part.unwrap_or(1) as usize;
                self.document(&file, Wanted::Start(parts.saturating_mul(PART_BYTES)))
            }
        };
        let document = document.map_err(unread)?;
        let starts = starts(&document.passages);
        let number = match span.map(|span| span.pick(&document)) {
            // The notes say when its words will be there.
            Some(Err(Trouble::Unrecognised)) => 0,
            Some(picked) => {
                let first = picked.map_err(unread)?.first().copied().unwrap_or_default();
                starts.partition_point(|start| *start <= (first, 0)) - 1
            }
            None => part_index(input.part, starts.len())?,
        };
        Ok(Part {
            path: file.name(),
            part: number as u32 + 1,
            parts: starts.len() as u32,
            text: text(&document.passages, starts[number], starts.get(number + 1).copied()),
            notes: notes(&document),
            picture: None,
        })
    }
}

/// As many of these passages as one part holds.
pub fn first_part(passages: &[Passage]) -> String {
    text(passages, (0, 0), starts(passages).get(1).copied())
}

fn notes(document: &Document) -> Vec<String> {
    match document {
        _ if *document == Document::default() => vec!["The file holds no text.".to_owned()],
        Document { gaps, .. } => gaps.clone(),
    }
}

/// Where each part begins. A large workbook has thousands, so this measures and does not write.
fn starts(passages: &[Passage]) -> Vec<Position> {
    let (mut starts, mut filled) = (vec![(0, 0)], 0);
    for (index, passage) in passages.iter().enumerate() {
        let mut add = |piece, size| {
            if filled > 0 && filled + size > PART_BYTES {
                starts.push((index, piece));
                filled = 0;
            }
            filled += size;
        };
        match size(passage) {
            size @ ..=PART_BYTES => add(0, size),
            _ => {
                pieces(passage).iter().enumerate().for_each(|(piece, it)| add(piece, it.len() + 1))
            }
        }
    }
    starts
}

/// At least that of the passage as it is shown.
fn size(passage: &Passage) -> usize {
    // The brackets, a space, what parts it from the next, and two more letters for a later column.
    let place = passage.place.to_string().len() + 6;
    passage.text.len() + place * passage.texts().count()
}

fn text(passages: &[Passage], from: Position, to: Option<Position>) -> String {
    let all = passages.iter().enumerate().skip(from.0).flat_map(|(index, passage)| {
        pieces(passage).into_iter().enumerate().map(move |(piece, text)| ((index, piece), text))
    });
    let shown = all.skip(from.1).take_while(|(position, _)| Some(*position) != to);
    shown.map(|(_, text)| text).collect::<Vec<_>>().join("\n")
}

/// The passage as it is shown: in one piece, unless it is too long for a part.
fn pieces(passage: &Passage) -> Vec<String> {
    let cells = passage.cells().flat_map(|(place, text)| {
        let mut place = place.to_string();
        place.truncate(place.floor_char_boundary(MAX_PLACE_BYTES));
        split(text, PART_BYTES - place.len() - 6).map(move |text| format!("[{place}] {text}"))
    });
    let cells: Vec<_> = cells.collect();
    if size(passage) <= PART_BYTES { vec![cells.join("\t")] } else { cells }
}

fn split(mut text: &str, most: usize) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (most, _) = text.split_at(text.floor_char_boundary(most));
        let space = most.rfind([' ', '\n']).filter(|_| most.len() < text.len());
        let piece;
        (piece, text) = text.split_at(space.map_or(most.len(), |space| space + 1));
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

pub fn part_index(asked: Option<u32>, parts: usize) -> Result<usize> {
    let index = (asked.unwrap_or(1) as usize).checked_sub(1).filter(|index| *index < parts);
    index.ok_or_else(|| {
        let hint = format!("Ask for a part from 1 to {parts}.");
        Error::new(Code::InvalidInput, "`part` was refused: there is no such part.", hint)
    })
}

fn not_a_place(place: &str) -> Error {
    let place: String = place.chars().take(80).collect();
    Error::new(
        Code::InvalidInput,
        format!("`place` was refused: `{place}` is not one."),
        "Write it as `line 7`, `page 3`, `paragraph 12`, `slide 2` or `Costs!B4`, \
         and as `lease.pdf:page 3` in a zip or a message.",
    )
    .owner_message(format!("“{place}” is not a place in a document."))
    .owner_hint("Open the document, and look for it there.")
}
