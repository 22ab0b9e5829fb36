//! Makes lines and words of placed letters.
//!
//! Lines stay in the order of drawing, which is the order of reading in what word processors
//! write. Sorting them from top to bottom would weave two columns into each other.

use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};
use unicode_normalization::UnicodeNormalization;

use super::page::Letter;

// Distances, as parts of the font's size.
const WORD_GAP: f64 = 0.15;
const COLUMN_GAP: f64 = 1.0;
const LINE_GAP: f64 = 0.6;
const SAME_SPOT: f64 = 0.08;

pub fn text(letters: &[Letter]) -> String {
    let lines = letters.chunk_by(|this, next| {
        let across = this.direction.cross(next.start - this.start).abs();
        this.direction.dot(next.direction) > 0.9 && across <= LINE_GAP * this.size.max(next.size)
    });
    let lines: Vec<_> = lines.map(line).filter(|line| !line.is_empty()).collect();
    lines.join("\n")
}

fn line(letters: &[Letter]) -> String {
    let direction = letters[0].direction;
    let along = |letter: &Letter| direction.dot(letter.start.to_vec2());
    let mut placed: Vec<&Letter> = Vec::new();
    for letter in letters {
        // Bold is often faked by drawing the same text again, a hair to the side.
        let doubled = |other: &&Letter| {
            other.start.distance(letter.start) < SAME_SPOT * letter.size
                && other.text == letter.text
        };
        if !placed.iter().rev().take(200).any(doubled) {
            placed.push(letter);
        }
    }
    let right_to_left = placed.iter().any(|letter| is_right_to_left(&letter.text));
    // A letter that the font lacks may be drawn after the rest of its line. Letters that touch
    // move together, or texts that overlap would be shuffled into each other.
    let touch = |this: &&Letter, next: &&Letter| {
        !right_to_left && this.end.distance(next.start) < WORD_GAP * this.size
    };
    let mut runs: Vec<_> = placed.chunk_by(touch).collect();
    runs.sort_by(|one, other| along(one[0]).total_cmp(&along(other[0])));
    let mut pieces = spaced(&runs.concat());
    if right_to_left {
        pieces = in_reading_order(&pieces);
    }
    let mut text = String::new();
    for letter in pieces.concat().chars() {
        match letter {
            // Ligatures and the joined forms of Arabic are spelled out, as people type them.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => text.extend(letter.nfkc()),
            _ => text.push(letter),
        }
    }
    text.trim().nfc().collect()
}

/// The letters' texts, with a space between words and a tab between a table's cells.
fn spaced<'a>(letters: &[&'a Letter]) -> Vec<&'a str> {
    let mut pieces = Vec::new();
    let mut last: Option<&Letter> = None;
    let mut space = false;
    for letter in letters {
        if !letter.text.is_empty() && letter.text.trim().is_empty() {
            space = true;
            continue;
        }
        if let Some(last) = last {
            let size = last.size.max(letter.size);
            let gap = last.direction.dot(letter.start - last.end) / size;
            // A footnote's mark must not become one more digit of the figure before it.
            let raised = last.direction.cross(letter.start - last.start).abs() > WORD_GAP * size;
            let digits = [last, letter].iter().all(|it| it.text.starts_with(char::is_numeric));
            if gap.abs() > COLUMN_GAP {
                pieces.push("\t");
            } else if space || gap > WORD_GAP || raised && digits {
                pieces.push(" ");
            }
        }
        pieces.push(letter.text.as_str());
        space = false;
        // An accent has no width, and sits over the letter before it.
        if letter.start != letter.end || last.is_none() {
            last = Some(letter);
        }
    }
    pieces
}

fn is_right_to_left(text: &str) -> bool {
    !text.is_ascii()
        && text.chars().any(|letter| matches!(bidi_class(letter), BidiClass::R | BidiClass::AL))
}

/// Turning a line from the order of reading to that on the page also turns it back. Whole pieces
/// are moved, so that the letters of a ligature keep their order.
fn in_reading_order<'a>(pieces: &[&'a str]) -> Vec<&'a str> {
    let firsts: String = pieces.iter().map(|piece| piece.chars().next().unwrap_or(' ')).collect();
    let leftward = pieces.iter().filter(|piece| is_right_to_left(piece)).count();
    let rightward = firsts.chars().filter(|letter| bidi_class(*letter) == BidiClass::L).count();
    let base = if leftward >= rightward { Level::rtl() } else { Level::ltr() };
    let found = BidiInfo::new(&firsts, Some(base));
    let levels: Vec<_> = firsts.char_indices().map(|(at, _)| found.levels[at]).collect();
    BidiInfo::reorder_visual(&levels).into_iter().map(|index| pieces[index]).collect()
}
