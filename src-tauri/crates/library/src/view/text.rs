//! Running text, with its headings, tables and tracked changes.

use std::ops::Range;

use city_documents::{
    Passage, Place,
    shown::{self, Outline, Shape, Style},
};
use city_protocol::view::{Block, BlockKind, Cell, Content, Run, Tracked, ViewDocument};

use super::{Leaf, paged, quoted::Searched};
use crate::preview::shortened;

const PASSAGES: usize = 400;

pub(super) fn leaf(outline: Outline, picked: &[usize], input: &ViewDocument) -> Leaf {
    let Outline { document, shapes, heading, .. } = outline;
    let all = &document.passages;
    let (start, page, pages) = paged(all.len(), PASSAGES, picked.first().copied(), input.page);
    let mut shapes = shapes.into_iter().skip_while(|shape| shape.passage < start).peekable();
    let mut blocks = Vec::new();
    for (at, passage) in all.iter().enumerate().skip(start).take(PASSAGES) {
        while let Some(deleted) = shapes.next_if(|it| it.passage == at && it.is_deleted) {
            blocks.push(shaped(deleted));
        }
        let own = shapes.next_if(|shape| shape.passage == at);
        let (plain, cited) = (plain(passage), picked.binary_search(&at).is_ok());
        if at > 0 || heading.is_empty() || cited {
            let number = plain.number;
            blocks.push(Block { number, cited, ..own.map_or(plain, shaped) });
        }
    }
    blocks.extend(shapes.filter(|_| page == pages).map(shaped));
    if let Some(quotation) = &input.quotation {
        mark(blocks.iter_mut().filter(|block| block.cited), quotation);
    }
    Leaf { page, pages, content: Content::Text { heading, blocks } }
}

fn plain(Passage { place, text }: &Passage) -> Block {
    let (kind, number) = match *place {
        Place::Line(number) => (BlockKind::Line, Some(number)),
        Place::Slide(number) => (BlockKind::Slide, Some(number)),
        Place::Paragraph(number) => (BlockKind::Paragraph, Some(number)),
        _ => (BlockKind::Paragraph, None),
    };
    let runs = vec![Run { text: shortened(text), ..Run::default() }];
    Block { kind, number, level: 0, cited: false, cells: vec![Cell { span: 1, runs }] }
}

fn shaped(Shape { is_row, heading, cells, .. }: Shape) -> Block {
    let run = |shown::Run { text, style: Style { bold, italic, struck, change } }| {
        let change = change.map(|(deleted, by)| Tracked { deleted, by });
        Run { text: shortened(&text), bold, italic, struck, quoted: false, change }
    };
    let cell = |(span, runs): (u32, Vec<shown::Run>)| Cell {
        span,
        runs: runs.into_iter().filter(|it| !it.text.is_empty()).map(run).collect(),
    };
    let kind = match heading {
        _ if is_row => BlockKind::Row,
        Some(_) => BlockKind::Heading,
        None => BlockKind::Paragraph,
    };
    let (level, cells) = (heading.unwrap_or(0), cells.into_iter().map(cell).collect());
    Block { kind, number: None, level, cited: false, cells }
}

/// A quotation is of the text as it stands, without what is deleted or struck.
fn mark<'b>(blocks: impl Iterator<Item = &'b mut Block>, quotation: &str) {
    let stands = |run: &Run| !run.struck && !run.change.as_ref().is_some_and(|it| it.deleted);
    let mut cells: Vec<_> = blocks.flat_map(|block| &mut block.cells).collect();
    let mut text = String::new();
    for cell in &cells {
        text.extend(cell.runs.iter().filter(|run| stands(run)).map(|run| run.text.as_str()));
        text.push('\n');
    }
    let (found, mut at) = (Searched::new(&text).find(quotation), 0);
    for cell in &mut cells {
        for run in std::mem::take(&mut cell.runs) {
            if stands(&run) {
                cell.runs.extend(parted(&run, at, &found));
                at += run.text.len();
            } else {
                cell.runs.push(run);
            }
        }
        at += 1;
    }
}

/// A run that begins `at` a byte of the whole text, cut where what is found begins and ends.
fn parted(run: &Run, at: usize, found: &[Range<usize>]) -> Vec<Run> {
    let edges = found.iter().flat_map(|range| [range.start, range.end]);
    let mut edges: Vec<_> = edges.map(|edge| edge.saturating_sub(at).min(run.text.len())).collect();
    edges.extend([0, run.text.len()]);
    edges.sort_unstable();
    edges.dedup();
    let part = |[from, to]: &[usize; 2]| Run {
        text: run.text.get(*from..*to).unwrap_or_default().to_owned(),
        quoted: found.iter().any(|range| range.contains(&(at + from))),
        change: run.change.clone(),
        ..*run
    };
    edges.array_windows().map(part).collect()
}
