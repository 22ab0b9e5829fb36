//! A page for a person to look at, and where its words are.

use city_documents::{
    Unread,
    shown::{Page, Piece, Words},
};
use hayro::kurbo::{Point, Vec2};
use image::{codecs::jpeg::JpegEncoder, imageops};
use unicode_bidi::{BidiClass, bidi_class};

use crate::{
    Recogniser,
    layout::{self, Letter, Look},
    pdf::File,
    pictures::Kind,
};

/// How far a letter's box reaches below and above its baseline, in sizes of its font.
const REACH: (f64, f64) = (0.28, 0.92);
/// Likewise, the least gap between words.
const WORD_GAP: f64 = 0.15;

/// With about `side` pixels on its longer side. A number past the end gives the last page.
pub fn page(bytes: &[u8], number: u32, side: u32) -> Result<Page, Unread> {
    let (mut picture, count) = match Kind::of(bytes) {
        Some(kind) => {
            let count = kind.pages(bytes)?;
            (kind.decode(bytes, number.min(count))?, count)
        }
        None => {
            let file = File::open(bytes)?;
            (file.show(number.min(file.count()), side)?, file.count())
        }
    };
    // Averaging whole squares of pixels is quick, and the screen does the rest.
    let times = picture.width().max(picture.height()) / side.max(1);
    if times > 1 {
        let [width, height] = [picture.width(), picture.height()].map(|it| (it / times).max(1));
        picture = imageops::thumbnail(&picture, width, height);
    }
    let mut jpeg = Vec::new();
    JpegEncoder::new_with_quality(&mut jpeg, 88).encode_image(&picture).or(Err(Unread::Damaged))?;
    let (width, height) = picture.dimensions();
    Ok(Page { jpeg, width, height, number: number.min(count), count })
}

/// Whether a PDF has a script, or starts a program.
pub fn has_scripts(bytes: &[u8]) -> Result<bool, Unread> {
    Ok(File::open(bytes)?.has_scripts())
}

/// The words that a page has as text.
pub fn written(bytes: &[u8], page: u32) -> Result<Words, Unread> {
    match Kind::of(bytes) {
        Some(_) => Ok(Words { has_pictures: true, ..Words::default() }),
        None => File::open(bytes)?.words(page),
    }
}

/// The words that a page's picture shows.
pub fn recognised(bytes: &[u8], page: u32, recogniser: &Recogniser) -> Result<Words, Unread> {
    let picture = match Kind::of(bytes) {
        Some(kind) => kind.decode(bytes, page)?,
        None => File::open(bytes)?.draw_sharply(page)?,
    };
    let letters = recogniser.words_where_they_are(&picture)?;
    let size = Vec2::new(picture.width().into(), picture.height().into());
    Ok(Words {
        text: layout::text(&letters, &[]),
        pieces: pieces(&letters, size),
        has_pictures: false,
    })
}

pub(crate) fn pieces(letters: &[Letter], size: Vec2) -> Vec<Piece> {
    let share = |it: Point| [(it.x / size.x) as f32, (it.y / size.y) as f32];
    let touches = |one: &Letter, next: &Letter| {
        let gap = one.end.distance(next.start).min(next.end.distance(one.start));
        let overlap = one.direction.dot(one.end - next.start);
        let is_level = one.direction.cross(next.start - one.start).abs() < WORD_GAP * one.size;
        !one.is_blank()
            && !next.is_blank()
            && one.look != Look::Recognised
            && (gap < WORD_GAP * one.size || (is_level && (0.0..one.size).contains(&overlap)))
    };
    let inked = letters.chunk_by(touches).filter(|word| !word[0].is_blank());
    let mut words: Vec<Vec<_>> = inked.map(|word| word.iter().collect()).collect();
    put_in_reading_order(&mut words);
    let mut pieces = Vec::new();
    for word in words {
        pieces.extend(word.iter().enumerate().map(|(at, letter)| {
            let down = letter.direction.turn_90() * letter.size;
            Piece {
                text: letter.text.to_string(),
                begins_word: at == 0,
                start: share(letter.start + down * REACH.0),
                end: share(letter.end + down * REACH.0),
                up: share((down * -(REACH.0 + REACH.1)).to_point()),
            }
        }));
    }
    pieces
}

/// Arabic and Hebrew are often drawn from the left, letter by letter and word by word.
fn put_in_reading_order(words: &mut [Vec<&Letter>]) {
    let runs_leftwards = |word: &[&Letter]| {
        let mut signs = word.iter().flat_map(|letter| letter.text.chars());
        signs.any(|it| matches!(bidi_class(it), BidiClass::R | BidiClass::AL))
    };
    let from_the_right = |one: &Letter, other: &Letter| {
        let along = |letter: &Letter| letter.direction.dot(letter.start.to_vec2());
        along(other).total_cmp(&along(one))
    };
    let share_a_line = |one: &Vec<&Letter>, next: &Vec<&Letter>| {
        one[0].direction.cross(next[0].start - one[0].start).abs() < 0.5 * one[0].size
    };
    for line in words.chunk_by_mut(share_a_line) {
        if 2 * line.iter().filter(|word| runs_leftwards(word)).count() >= line.len() {
            line.sort_by(|one, other| from_the_right(one[0], other[0]));
        }
        for word in line.iter_mut().filter(|word| runs_leftwards(word)) {
            word.sort_by(|one, other| from_the_right(one, other));
        }
    }
}
