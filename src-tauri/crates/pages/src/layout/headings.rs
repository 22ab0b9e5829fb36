//! Puts a table's headings that stand on end above their columns.

use hayro::kurbo::{Affine, Rect};

use super::pieces::Piece;

/// How far below a heading its column may begin, as a part of the font's size.
const REACH: f64 = 4.0;

/// Moves the headings among `turned` to `main`, where `turn` takes them. Gives the rest.
pub fn level(turned: Vec<Piece>, turn: Affine, main: &mut Vec<Piece>) -> Vec<Piece> {
    let area = |it: &Piece| {
        turn.transform_rect_bbox(Rect::new(it.left, it.base - 0.7 * it.size, it.right, it.base))
    };
    let areas: Vec<_> = turned.iter().map(area).collect();
    let mut rest = Vec::new();
    let mut headings = Vec::new();
    for (piece, area) in turned.into_iter().zip(&areas) {
        let row = areas.iter().filter(|other| other.y0 < area.y1 && area.y0 < other.y1);
        let base = row.clone().map(|other| other.y1).fold(area.y1, f64::max);
        let is_below = |it: &Piece| (base..base + REACH * piece.size).contains(&it.base);
        let heads = |area: &Rect| {
            main.iter().any(|it| is_below(it) && it.left < area.x1 && area.x0 < it.right)
        };
        if area.width() < 1.5 * piece.size && row.filter(|other| heads(other)).count() > 1 {
            headings.push(Piece { left: area.x0, right: area.x1, base, ..piece });
        } else {
            rest.push(piece);
        }
    }
    main.append(&mut headings);
    rest
}
