//! The text of a body, a note or a header, with tracked changes accepted.

use std::collections::HashMap;

use roxmltree::Node;

use super::numbering::Numbering;
use crate::xml::{Element, is_off};

const ANCHOR_LETTERS: usize = 30;

pub struct Story {
    pub tracked: bool,
    numbering: Numbering,
    /// For each kind of note, the marks in the text, by id.
    notes: HashMap<&'static str, HashMap<String, Mark>>,
}

struct Mark {
    number: usize,
    after: String,
}

/// Paragraphs being gathered.
#[derive(Default)]
struct Flow {
    done: Vec<String>,
    text: String,
    /// The paragraphs of text boxes, which follow the one that they are anchored in.
    boxed: Vec<String>,
}

impl Flow {
    fn end_paragraph(&mut self, label: &str) {
        let text = std::mem::take(&mut self.text);
        if !text.trim().is_empty() {
            self.done.push(format!("{label}{}", text.trim()));
        }
        self.done.append(&mut self.boxed);
    }
}

impl Story {
    pub fn new(numbering: Numbering) -> Self {
        Self { tracked: false, numbering, notes: HashMap::new() }
    }

    /// Those that hold text.
    pub fn paragraphs(&mut self, parent: Node) -> Vec<String> {
        let mut flow = Flow::default();
        self.children(parent, &mut flow);
        flow.end_paragraph("");
        flow.done
    }

    /// One paragraph for each note that the text refers to, in the order of their marks.
    pub fn notes(&mut self, root: Node, label: &'static str) -> Vec<String> {
        let marks = self.notes.remove(label).unwrap_or_default();
        let mut notes: Vec<_> =
            root.content().filter_map(|note| Some((marks.get(note.get("id")?)?, note))).collect();
        notes.sort_by_key(|(mark, _)| mark.number);
        let written = notes.into_iter().map(|(Mark { number, after }, note)| {
            let after =
                if after.is_empty() { String::new() } else { format!(" (after “{after}”)") };
            format!("{label} {number}{after}: {}", self.paragraphs(note).join("\n"))
        });
        written.collect()
    }

    fn children(&mut self, parent: Node, flow: &mut Flow) {
        for child in parent.content() {
            self.element(child, flow);
        }
    }

    fn element(&mut self, node: Node, flow: &mut Flow) {
        match node.name() {
            "p" => self.paragraph(node, flow),
            "tr" => self.row(node, flow),
            "txbxContent" => flow.boxed.extend(self.paragraphs(node)),
            "t" => flow.text += node.text().unwrap_or_default(),
            "tab" | "ptab" => flow.text.push('\t'),
            "br" | "cr" => flow.text.push('\n'),
            "noBreakHyphen" => flow.text.push('-'),
            "footnoteReference" => self.mark("Footnote", node, flow),
            "endnoteReference" => self.mark("Endnote", node, flow),
            "commentReference" => self.mark("Comment", node, flow),
            "del" | "moveFrom" => self.tracked = true,
            "ins" | "moveTo" => {
                self.tracked = true;
                self.children(node, flow);
            }
            "r" if is_hidden(node) => {}
            // Settings, among them tab stops, and the reading aids above Japanese words.
            "pPr" | "rPr" | "sdtPr" | "rt" => {}
            _ => self.children(node, flow),
        }
    }

    fn paragraph(&mut self, node: Node, flow: &mut Flow) {
        self.children(node, flow);
        let settings = node.child("pPr");
        // A paragraph whose end was deleted runs on into the next.
        if !self.is_deleted(settings.and_then(|settings| settings.child("rPr"))) {
            flow.end_paragraph(&self.numbering.next_label(settings).unwrap_or_default());
        }
    }

    fn row(&mut self, node: Node, flow: &mut Flow) {
        if self.is_deleted(node.child("trPr")) {
            return;
        }
        flow.end_paragraph("");
        let cells = node.content().filter(|cell| matches!(cell.name(), "tc" | "sdt" | "customXml"));
        let row = cells.map(|cell| self.paragraphs(cell).join(" ")).collect::<Vec<_>>().join("\t");
        // Empty cells at the start stay, so that the others are under their headings.
        if !row.trim().is_empty() {
            flow.done.push(row.trim_end().to_owned());
        }
    }

    fn is_deleted(&mut self, settings: Option<Node>) -> bool {
        let mut changes = settings.into_iter().flat_map(|settings| settings.content());
        let deleted = changes.any(|change| matches!(change.name(), "del" | "moveFrom"));
        self.tracked |= deleted;
        deleted
    }

    /// A note leaves no mark in the text, where it would break a quotation. It repeats the words
    /// before its mark instead.
    fn mark(&mut self, label: &'static str, node: Node, flow: &Flow) {
        let last: Vec<_> = flow.text.chars().rev().take(ANCHOR_LETTERS).collect();
        let last: String = last.into_iter().rev().collect();
        let whole_words = last.split_once(' ').filter(|_| last.len() < flow.text.len());
        let after = whole_words.map_or(last.as_str(), |(_, words)| words).trim().to_owned();
        let marks = self.notes.entry(label).or_default();
        let mark = Mark { number: marks.len() + 1, after };
        marks.entry(node.get("id").unwrap_or_default().to_owned()).or_insert(mark);
    }
}

fn is_hidden(run: Node) -> bool {
    let vanish = run.child("rPr").and_then(|settings| settings.child("vanish"));
    vanish.is_some_and(|switch| !is_off(switch.get("val")))
}
