//! Makes one line of the text that wraps in a ruled table's cell, so that its row is one line too.

use std::collections::BTreeMap;

use super::{Rule, Rules, pieces::Piece};

/// What a cell may keep clear at its two sides together, as a part of the font's size.
const PADDING: f64 = 1.6;

/// The positions of the rules on two opposite sides, in whole points.
type Between = (i32, i32);

pub fn unwrapped(pieces: Vec<Piece>, rules: &Rules) -> Vec<Piece> {
    if rules.upright.is_empty() || rules.level.is_empty() {
        return pieces;
    }
    let mut done = Vec::new();
    let mut bands: BTreeMap<Between, BTreeMap<Between, Vec<Piece>>> = BTreeMap::new();
    for piece in pieces {
        let (x, y) = (piece.left.midpoint(piece.right), piece.base - 0.3 * piece.size);
        match between(&rules.upright, x, y).and_then(|it| Some((between(&rules.level, y, x)?, it)))
        {
            Some((band, cell)) => {
                bands.entry(band).or_default().entry(cell).or_default().push(piece)
            }
            None => done.push(piece),
        }
    }
    for ((top, bottom), cells) in bands {
        let mut lengths = cells.values().map(Vec::len);
        // Cells with as many lines each are more likely rows that no rule parts.
        let uneven =
            lengths.next().is_some_and(|first| first == 1 || lengths.any(|it| it != first));
        let is_row = cells.len() > 1
            && uneven
            && cells.iter().all(|((left, right), lines)| wraps(lines, f64::from(right - left)))
            && !done
                .iter()
                .any(|loose| (top..bottom).contains(&(loose.base as i32)) && loose.is_figure);
        let base = cells.values().map(|lines| lines[0].base).fold(f64::MAX, f64::min);
        for lines in cells.into_values() {
            if is_row {
                done.extend(lines.into_iter().reduce(continued).map(|cell| Piece { base, ..cell }));
            } else {
                done.extend(lines);
            }
        }
    }
    done
}

fn between(rules: &[Rule], across: f64, along: f64) -> Option<Between> {
    let passing = || rules.iter().filter(|rule| rule.spans(along)).map(|rule| rule.at);
    let before = passing().filter(|at| *at < across).reduce(f64::max)?;
    let after = passing().filter(|at| *at > across).reduce(f64::min)?;
    Some((before.round() as i32, after.round() as i32))
}

/// Whether each line ends only because the next word had no room.
fn wraps(lines: &[Piece], width: f64) -> bool {
    lines.array_windows().all(|[this, next]| {
        let word = next.text.chars().take_while(|letter| *letter != ' ').count() + 1;
        let needed = next.width() * word as f64 / next.text.chars().count() as f64;
        (0.7..1.9).contains(&((next.base - this.base) / this.size))
            && !(this.is_figure && next.is_figure)
            && this.width() + needed > width - PADDING * this.size
    })
}

fn continued(cell: Piece, line: Piece) -> Piece {
    let joint = if cell.text.ends_with('-') { "" } else { " " };
    Piece {
        text: [cell.text, line.text].join(joint),
        left: cell.left.min(line.left),
        right: cell.right.max(line.right),
        is_figure: false,
        ..cell
    }
}
