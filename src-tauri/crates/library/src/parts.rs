//! A document in parts that fit a model's context.

use city_documents::{Passage, Place};
use city_protocol::{
    Code, Error, Result,
    document::{Part, ReadDocument},
};

use crate::{Reader, citations::Span, index::in_one_row};

pub const PART_BYTES: usize = 16_000;
/// A passage is split only if it is longer than this.
const PIECE_BYTES: usize = PART_BYTES - 200;

impl Reader {
    pub fn read(&self, input: &ReadDocument) -> Result<Part> {
        let unread = |why: crate::trouble::Trouble| why.error(&input.path, "read");
        let file = self.find(&input.path).map_err(unread)?;
        let document = self.document(&file).map_err(unread)?;
        let mut parts = divide(&document.passages);
        let number = match &input.place {
            Some(place) => {
                let span = Span::read(place).ok_or_else(|| not_a_place(place))?;
                let first = span.pick(&document).map_err(unread)?.into_iter().next();
                let holds = |(_, places): &(_, Vec<&Place>)| {
                    first.is_some_and(|first| places.contains(&&first.place))
                };
                parts.iter().position(holds).unwrap_or_default()
            }
            None => part_index(input.part, parts.len())?,
        };
        let mut notes = document.gaps.clone();
        notes.extend(document.passages.is_empty().then(|| "The file holds no text.".to_owned()));
        Ok(Part {
            path: file.name(),
            part: number as u32 + 1,
            parts: parts.len() as u32,
            text: parts.swap_remove(number).0,
            notes,
            picture: None,
        })
    }
}

/// At least one part, each with the places that it shows.
fn divide(passages: &[Passage]) -> Vec<(String, Vec<&Place>)> {
    let (mut parts, mut text, mut places) = (Vec::new(), String::new(), Vec::new());
    for row in passages.chunk_by(in_one_row) {
        for (column, passage) in row.iter().enumerate() {
            for piece in pieces(&passage.text) {
                let shown = format!("[{}] {piece}", passage.place);
                if !text.is_empty() && text.len() + shown.len() >= PART_BYTES {
                    parts.push((std::mem::take(&mut text), std::mem::take(&mut places)));
                }
                if !text.is_empty() {
                    text.push(if column == 0 { '\n' } else { '\t' });
                }
                text.push_str(&shown);
                places.push(&passage.place);
            }
        }
    }
    parts.push((text, places));
    parts
}

fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (most, _) =
            (0..=PIECE_BYTES.min(text.len())).rev().find_map(|it| text.split_at_checked(it))?;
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
        "Write it as `line 7`, `page 3`, `paragraph 12`, `slide 2` or `Costs!B4`.",
    )
}
