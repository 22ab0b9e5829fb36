//! Headings, tables, emphasis and tracked changes, which passages leave out.
//!
//! They are noted as the readers write their prose, so a paragraph is shown under the very number
//! by which it is cited. Only [`record`] turns that on, for its own thread, and so reading for an
//! index pays nothing for it.

use std::{
    cell::RefCell,
    collections::{HashMap, VecDeque},
    mem::take,
};

use city_documents::{
    Document, Unread,
    shown::{Member, Outline, Run, Shape, Style},
};

use crate::prose::{Change, Line, Look};

thread_local! {
    static RECORDER: RefCell<Option<Recorder>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Recorder {
    flow: Flow,
    outer: Vec<Flow>,
    /// Each paragraph and row by its text, after any that were deleted just before it.
    done: HashMap<String, VecDeque<Vec<Shape>>>,
    /// What the last inner flow had deleted at its end.
    left_over: Vec<Shape>,
    emphasis: (bool, bool),
    heading: Vec<[String; 2]>,
    members: Vec<Member>,
}

#[derive(Default)]
struct Flow {
    runs: Vec<Run>,
    heading: Option<u8>,
    cells: Vec<(u32, Vec<Run>)>,
    deleted: Vec<Shape>,
}

pub fn record(read: impl FnOnce() -> Result<Document, Unread>) -> Result<Outline, Unread> {
    RECORDER.set(Some(Recorder::default()));
    let document = read();
    let Recorder { mut done, left_over, flow, heading, members, .. } =
        RECORDER.take().unwrap_or_default();
    let (document, mut shapes, mut end) = (document?, Vec::new(), 0);
    for (passage, it) in document.passages.iter().enumerate() {
        if let Some(found) = done.get_mut(&it.text).and_then(VecDeque::pop_front) {
            shapes.extend(found.into_iter().map(|shape| Shape { passage, ..shape }));
            end = passage + 1;
        }
    }
    let last = left_over.into_iter().chain(flow.deleted);
    shapes.extend(last.map(|shape| Shape { passage: end, ..shape }));
    Ok(Outline { document, shapes, heading, members, records: Vec::new() })
}

fn note(what: impl FnOnce(&mut Recorder)) {
    RECORDER.with_borrow_mut(|recorder| recorder.as_mut().map(what));
}

/// Says whether a member is only to be listed. It is read when it is opened.
pub fn lists(name: &str, bytes: &Result<Vec<u8>, Unread>) -> bool {
    let mut is_listed = false;
    note(|it| {
        let bytes = bytes.as_deref().ok();
        let subject = |bytes| {
            let mail = mail_parser::MessageParser::default().parse_headers(bytes)?;
            mail.subject().map(str::to_owned)
        };
        it.members.push(Member {
            name: name.to_owned(),
            title: bytes.filter(|_| name.starts_with("message ")).and_then(subject),
            bytes: bytes.map(|bytes| bytes.len() as u64),
            is_picture: bytes.is_some_and(city_pages::is_picture),
        });
        is_listed = true;
    });
    is_listed
}

pub fn mail_heading(lines: &[(&str, String)]) {
    let lines = lines.iter().filter(|(_, text)| !text.trim().is_empty());
    note(|it| {
        it.heading = lines.map(|(name, text)| [(*name).into(), text.trim().into()]).collect()
    });
}

/// Of the paragraph that is being written, from 1.
pub fn heading(level: impl FnOnce() -> Option<u8>) {
    note(|it| it.flow.heading = level().filter(|it| (1..=9).contains(it)).or(it.flow.heading));
}

/// Whether what follows is bold, and whether it is in italics.
pub fn emphasis(of: impl FnOnce() -> (bool, bool)) {
    note(|it| it.emphasis = of());
}

pub fn write(text: &str, look: Look, change: Option<&Change>) {
    note(|it| {
        let (bold, italic) = it.emphasis;
        let change = change.map(|change| (change.deletes, change.author.clone()));
        let style = Style { bold, italic, struck: look.struck, change };
        let text = Line::of(text, Look { struck: false, ..look });
        match it.flow.runs.last_mut().filter(|last| last.style == style) {
            Some(last) => last.text += &text,
            None => it.flow.runs.push(Run { text, style }),
        }
    });
}

/// `text` is what it reads as, if anything of it is left.
pub fn end_paragraph(label: &str, text: Option<&str>) {
    note(|it| {
        let mut runs = take(&mut it.flow.runs);
        let blank = runs.iter().take_while(|run| run.text.trim().is_empty()).count();
        runs.drain(..blank);
        if let Some(first) = runs.first_mut() {
            first.text = first.text.trim_start().to_owned();
            let style = Style { change: None, struck: false, ..first.style.clone() };
            runs.insert(0, Run { text: label.to_owned(), style });
        }
        let heading = take(&mut it.flow.heading);
        it.end(text, Shape { heading, cells: vec![(1, runs)], ..Shape::default() });
    });
}

pub fn add_cell(paragraphs: &[String], span: usize) {
    note(|it| {
        let mut shapes = Vec::new();
        for text in paragraphs.iter().rev() {
            let plain = || {
                let runs = vec![Run { text: text.clone(), ..Run::default() }];
                vec![Shape { cells: vec![(1, runs)], ..Shape::default() }]
            };
            shapes.push(it.done.get_mut(text).and_then(VecDeque::pop_back).unwrap_or_else(plain));
        }
        let mut runs = Vec::new();
        for shape in shapes.into_iter().rev().flatten().chain(take(&mut it.left_over)) {
            // A table in a cell has a line for each of its rows.
            for (at, (_, cell)) in shape.cells.into_iter().enumerate() {
                let text = if at == 0 { "\n" } else { "\t" }.to_owned();
                runs.extend((!runs.is_empty()).then(|| Run { text, ..Run::default() }));
                runs.extend(cell);
            }
        }
        it.flow.cells.push((span as u32, runs));
    });
}

pub fn end_row(text: &str) {
    note(|it| {
        let cells = take(&mut it.flow.cells);
        if !cells.is_empty() {
            let text = Some(text).filter(|text| !text.trim().is_empty());
            it.end(text, Shape { is_row: true, cells, ..Shape::default() });
        }
    });
}

pub fn open() {
    note(|it| it.outer.push(take(&mut it.flow)));
}

pub fn close() {
    note(|it| {
        it.left_over = take(&mut it.flow.deleted);
        it.flow = it.outer.pop().unwrap_or_default();
    });
}

impl Recorder {
    fn end(&mut self, text: Option<&str>, shape: Shape) {
        let mut runs = shape.cells.iter().flat_map(|(_, runs)| runs);
        if let Some(text) = text {
            let mut shapes = take(&mut self.flow.deleted);
            shapes.push(shape);
            self.done.entry(text.to_owned()).or_default().push_back(shapes);
        } else if runs.any(|run| run.style.change.is_some() && !run.text.trim().is_empty()) {
            self.flow.deleted.push(Shape { is_deleted: true, ..shape });
        }
    }
}
