//! Finds the pieces that lie side by side.

use super::{pieces::Piece, spelling::is_right_to_left};

/// How far the baselines of one row may differ, as a part of the font's size.
const UNEVEN: f64 = 0.55;

/// From left to right, and never empty.
pub type Row<'a> = Vec<&'a Piece>;

/// From top to bottom.
pub fn of(mut pieces: Vec<&Piece>) -> Vec<Row<'_>> {
    pieces.sort_by(|one, other| one.base.total_cmp(&other.base));
    let mut rows = Vec::new();
    let near =
        |this: &&Piece, next: &&Piece| next.base - this.base < UNEVEN * this.size.max(next.size);
    let mut waiting: Vec<_> = pieces.chunk_by(near).rev().collect();
    while let Some(group) = waiting.pop() {
        let step = |at: &usize| group[*at].base - group[at - 1].base;
        let widest = (1..group.len()).max_by(|one, other| step(one).total_cmp(&step(other)));
        match widest {
            Some(at) if group[group.len() - 1].base - group[0].base > UNEVEN * size(group) => {
                waiting.extend([&group[at..], &group[..at]]);
            }
            _ => {
                let mut row = group.to_vec();
                row.sort_by(|one, other| one.left.total_cmp(&other.left));
                rows.push(row);
            }
        }
    }
    rows
}

pub fn size(row: &[&Piece]) -> f64 {
    row.iter().map(|piece| piece.size).sum::<f64>() / row.len() as f64
}

/// The empty height between two rows, as a part of the font's size.
pub fn blank(above: &Row, below: &Row) -> f64 {
    (below[0].base - above[0].base - size(below)) / size(above).min(size(below))
}

pub fn run_right_to_left(rows: &[Row]) -> bool {
    let worded = rows.iter().flatten().filter(|piece| !piece.is_figure);
    let vote =
        |piece: &&Piece| if is_right_to_left(&piece.text) { piece.width() } else { -piece.width() };
    worded.map(vote).sum::<f64>() > 0.0
}
