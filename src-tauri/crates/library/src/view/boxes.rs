//! Boxes around the quoted words on a page.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex},
};

use city_documents::{
    Format, Model, Unread,
    shown::{Piece, Words},
};
use city_protocol::{
    Result,
    view::{Boxes, ViewDocument},
};

use super::{Spot, bytes, file_name, quoted::Searched};
use crate::{
    Reader,
    cache::{ContentKey, content_key},
    citations::Haystack,
    locked,
    trouble::Trouble,
};

const PAGES_KEPT: usize = 8;

type Point = [f32; 2];
type PageKey = (ContentKey, Vec<String>, u32);

/// The last pages that were recognised, since one page often has several citations.
#[derive(Default)]
pub struct Recognised(Mutex<VecDeque<(PageKey, Arc<Words>)>>);

impl Recognised {
    fn recall(
        &self,
        key: PageKey,
        recognise: impl FnOnce() -> Result<Words, Unread>,
    ) -> Result<Arc<Words>, Unread> {
        if let Some((_, words)) = locked(&self.0).iter().find(|(known, _)| *known == key) {
            return Ok(words.clone());
        }
        let words = Arc::new(recognise()?);
        let mut kept = locked(&self.0);
        kept.push_front((key, words.clone()));
        kept.truncate(PAGES_KEPT);
        Ok(words)
    }
}

impl Reader {
    pub fn boxes(&self, input: &ViewDocument) -> Result<Boxes> {
        self.at_spot(input, |spot| self.boxes_at(spot, input))
    }

    fn boxes_at(&self, spot: &Spot, input: &ViewDocument) -> Result<Boxes, Trouble> {
        let quotation = input.quotation.as_deref().unwrap_or_default();
        let (bytes, worker) = (bytes(&spot.file)?, self.library.worker());
        let (file, page) =
            ((Format::of(&file_name(&spot.file)), &*bytes), self.page_for(spot, input));
        let written = worker.words_on(file, &spot.within, page, false)?;
        let mut found = Boxes { boxes: around(&written, quotation), problem: None };
        if found.boxes.is_empty() && written.has_pictures {
            if worker.has(Model::Scans) {
                let recognise = || worker.words_on(file, &spot.within, page, true);
                let key = (content_key(&bytes), spot.within.clone(), page);
                let words = self.library.recognised.recall(key, recognise)?;
                found.boxes = around(&words, quotation);
            } else if written.pieces.is_empty() {
                found.problem = Some(Trouble::NoScanModel.to_string());
            }
        }
        Ok(found)
    }
}

fn around(Words { text: as_read, pieces, .. }: &Words, quotation: &str) -> Vec<[Point; 4]> {
    let (mut text, mut starts) = (String::new(), Vec::new());
    for piece in pieces {
        text.extend(piece.begins_word.then_some(' '));
        starts.push(text.len());
        text += &piece.text;
    }
    let searched = Searched::new(&text);
    let mut found = searched.find(quotation);
    if found.is_empty() && Haystack::of([as_read.as_str()]).holds(quotation) {
        found = searched.find_scattered(quotation);
    }
    let mut boxes = Vec::new();
    for range in found {
        let mut lines: Vec<Stretch> = Vec::new();
        for (piece, start) in pieces.iter().zip(&starts) {
            let [from, to] =
                [range.start, range.end].map(|at| at.saturating_sub(*start).min(piece.text.len()));
            if from < to {
                let next = Stretch::of(piece, from, to);
                if !lines.last_mut().is_some_and(|line| line.take_in(&next)) {
                    lines.push(next);
                }
            }
        }
        boxes.extend(lines.iter().map(Stretch::corners));
    }
    boxes
}

/// Part of one line, by its lower edge.
struct Stretch {
    start: Point,
    end: Point,
    up: Point,
}

impl Stretch {
    /// Recognition gives a line of Chinese as one piece, whose letters are all as wide.
    fn of(piece: &Piece, from: usize, to: usize) -> Self {
        let letters = |end: usize| piece.text.get(..end).map_or(0, |it| it.chars().count()) as f32;
        let along = minus(piece.end, piece.start);
        let at = |byte| plus(piece.start, along, letters(byte) / letters(piece.text.len()));
        Self { start: at(from), end: at(to), up: piece.up }
    }

    /// Grows by what touches either end on the same line, since words may run leftwards.
    fn take_in(&mut self, other: &Self) -> bool {
        let height = dot(self.up, self.up);
        let off_line = |point| dot(minus(point, self.end), self.up).abs() / height;
        let is_near = |one, other| dot(minus(one, other), minus(one, other)) < 9.0 * height;
        let touches = is_near(self.end, other.start) || is_near(self.start, other.end);
        if !touches || off_line(other.start).min(off_line(other.end)) > 0.4 {
            return false;
        }
        let along = minus(self.end, self.start);
        if dot(minus(other.start, self.start), along) < 0.0 {
            self.start = other.start;
        }
        if dot(minus(other.end, self.end), along) >= 0.0 {
            self.end = other.end;
        }
        true
    }

    fn corners(&self) -> [Point; 4] {
        [plus(self.start, self.up, 1.0), plus(self.end, self.up, 1.0), self.end, self.start]
    }
}

fn plus(point: Point, way: Point, times: f32) -> Point {
    [point[0] + way[0] * times, point[1] + way[1] * times]
}

fn minus(one: Point, other: Point) -> Point {
    plus(one, other, -1.0)
}

fn dot(one: Point, other: Point) -> f32 {
    one[0] * other[0] + one[1] * other[1]
}
