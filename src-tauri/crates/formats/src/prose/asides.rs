//! What follows a document's body: its notes, comments, headers and tracked changes.

use std::collections::HashSet;

use super::{Line, Look};

/// In the order in which they follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Aside {
    Footnote,
    Endnote,
    Comment,
    Header,
    Footer,
}

/// A tracked change.
#[derive(Clone, PartialEq)]
pub struct Change {
    pub deletes: bool,
    pub author: String,
}

#[derive(Default)]
pub struct Asides {
    notes: Vec<(Aside, String, Vec<String>)>,
    changes: Vec<Edit>,
    /// Whether nothing unchanged has been written since the last change.
    pub in_change: bool,
}

struct Edit {
    heading: String,
    deleted: Line,
    inserted: Line,
}

impl Asides {
    /// `after` is the words before its mark, which is left out since it would break a quotation.
    pub fn add(&mut self, kind: Aside, author: &str, after: &str, paragraphs: Vec<String>) {
        self.notes.push((kind, heading(author, after), paragraphs));
    }

    pub fn track(&mut self, change: &Change, after: &str, text: &str, look: Look) {
        if !std::mem::replace(&mut self.in_change, true) {
            let heading = heading(&change.author, after);
            self.changes.push(Edit {
                heading,
                deleted: Line::default(),
                inserted: Line::default(),
            });
        }
        if let Some(edit) = self.changes.last_mut() {
            (if change.deletes { &mut edit.deleted } else { &mut edit.inserted }).push(text, look);
        }
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    pub fn paragraphs(mut self) -> Vec<String> {
        self.notes.sort_by_key(|note| note.0);
        let (mut all, mut seen) = (Vec::new(), HashSet::new());
        for notes in self.notes.chunk_by(|one, next| one.0 == next.0) {
            for (number, (kind, heading, paragraphs)) in (1..).zip(notes) {
                if *kind < Aside::Header {
                    all.push(format!("{kind:?} {number}{heading}: {}", paragraphs.join("\n")));
                } else {
                    // Each section may repeat them.
                    let texts = paragraphs.iter().map(|text| format!("{kind:?}: {text}"));
                    all.extend(texts.filter(|text| seen.insert(text.clone())));
                }
            }
        }
        let changes = self.changes.into_iter().filter_map(|mut edit| {
            let sides = [("deleted", edit.deleted.take()), ("inserted", edit.inserted.take())];
            let sides = sides.iter().filter(|(_, text)| !text.trim().is_empty());
            let sides: Vec<_> =
                sides.map(|(did, text)| format!("[{did}: {}]", text.trim())).collect();
            (!sides.is_empty()).then(|| format!("{}: {}", edit.heading, sides.join(" ")))
        });
        all.extend(
            (1..).zip(changes).map(|(number, text)| format!("Tracked change {number}{text}")),
        );
        all
    }
}

/// As in ` by Ana`, or nothing.
pub fn by(author: &str) -> String {
    match author.trim() {
        "" | "Unknown Author" => String::new(),
        author => format!(" by {author}"),
    }
}

fn heading(author: &str, after: &str) -> String {
    by(author) + &if after.is_empty() { String::new() } else { format!(" (after “{after}”)") }
}
