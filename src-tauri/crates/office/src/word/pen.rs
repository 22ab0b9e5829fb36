//! Adds and removes runs, with or without the marks of a tracked change.

use city_documents::{Editing, package::escaped};

use crate::{
    differing::BREAK,
    tree::{Id, Tree},
};

/// What marks a change in some settings, and so must not be copied with them.
pub const MARKS: [&str; 11] = [
    "ins",
    "del",
    "moveFrom",
    "moveTo",
    "rPrChange",
    "pPrChange",
    "trPrChange",
    "tcPrChange",
    "cellIns",
    "cellDel",
    "cellMerge",
];

pub struct Pen<'a> {
    pub tree: &'a mut Tree,
    pub editing: &'a Editing,
    pub notes: Vec<&'static str>,
    /// The notes whose marks are gone: the kind of their part, and their number.
    pub unmarked: Vec<(&'static str, String)>,
}

impl Pen<'_> {
    /// An empty `ins` or `del`.
    pub fn mark(&mut self, name: &str) -> Id {
        let (number, Editing { author, time, .. }) = (self.tree.number(), self.editing);
        let author = escaped(author);
        self.tree
            .make(&format!(r#"<w:{name} w:id="{number}" w:author="{author}" w:date="{time}"/>"#))
    }

    /// What the author has inserted, they take back without a trace.
    pub fn is_own_insertion(&self, mark: Id) -> bool {
        self.tree.name(mark) == "ins"
            && self.tree.get(mark, "author").is_some_and(|it| it == self.editing.author)
    }

    /// A copy of an element's settings, such as its `rPr`.
    pub fn settings_like(&mut self, model: Option<Id>, name: &str) -> Option<Id> {
        let original = self.tree.child(model?, name)?;
        let copy = self.tree.copy(original);
        for settings in [Some(copy), self.tree.child(copy, "rPr")].into_iter().flatten() {
            self.tree.strip(settings, &MARKS);
            self.tree.strip(settings, &["sectPr"]);
        }
        Some(copy)
    }

    /// A new run with a copy of `look`, which has no place yet.
    pub fn run(&mut self, text: &str, look: Option<Id>) -> Id {
        let open = r#"<w:t xml:space="preserve">"#;
        let lines: Vec<_> = text.split([BREAK, '\n']).map(escaped).collect();
        let content = lines
            .join(&format!("</w:t><w:br/>{open}"))
            .replace('\t', &format!("</w:t><w:tab/>{open}"));
        let content = format!("{open}{content}</w:t>").replace(&format!("{open}</w:t>"), "");
        self.run_of(&content, look)
    }

    pub fn run_of(&mut self, content: &str, look: Option<Id>) -> Id {
        let mut run = self.tree.make(&format!("<w:r>{content}</w:r>"));
        if let Some(look) = look.map(|it| self.tree.copy(it)) {
            self.tree.prepend(run, look);
        }
        if self.editing.is_tracked {
            let mark = self.mark("ins");
            self.tree.append(mark, std::mem::replace(&mut run, mark));
        }
        run
    }

    pub fn delete(&mut self, run: Id) {
        let parent = self.tree.parent(run);
        if !self.editing.is_tracked || self.is_own_insertion(parent) {
            for (mark, kind) in
                [("footnoteReference", "footnotes"), ("endnoteReference", "endnotes")]
            {
                let number = self.tree.child(run, mark).and_then(|it| self.tree.get(it, "id"));
                self.unmarked.extend(number.map(|number| (kind, number)));
            }
            return self.remove(run);
        }
        for piece in self.tree.content(run) {
            match self.tree.name(piece) {
                "t" => self.tree.rename(piece, "delText"),
                "instrText" => self.tree.rename(piece, "delInstrText"),
                _ => {}
            }
        }
        let is_ours = |it: &Id| {
            self.tree.name(*it) == "del"
                && self.tree.get(*it, "date").is_some_and(|it| it == self.editing.time)
                && self.tree.get(*it, "author").is_some_and(|it| it == self.editing.author)
        };
        let begun = self.tree.preceding(run).next().filter(is_ours);
        let mark = begun.unwrap_or_else(|| {
            let mark = self.mark("del");
            self.tree.before(run, mark);
            mark
        });
        self.tree.append(mark, run);
    }

    /// With the link or the insertion around it, if that is left empty.
    fn remove(&mut self, node: Id) {
        let parent = self.tree.parent(node);
        self.tree.remove(node);
        let wraps = matches!(self.tree.name(parent), "ins" | "moveTo" | "hyperlink");
        if wraps && self.tree.content(parent).is_empty() {
            self.remove(parent);
        }
    }

    /// Moves a node out of its parent, which is cut in two around it.
    pub fn hoist(&mut self, node: Id) {
        let holder = self.tree.isolate(node);
        self.tree.before(holder, node);
        self.tree.remove(holder);
    }

    /// An element's settings, which are added if it has none.
    pub fn settings(&mut self, node: Id, name: &str) -> Id {
        self.tree.child(node, name).unwrap_or_else(|| {
            let settings = self.tree.make(&format!("<w:{name}/>"));
            let later = ["sectPr", "pPrChange"].iter().find_map(|it| self.tree.child(node, it));
            match (name, later, self.tree.child(node, "tblPrEx")) {
                ("rPr", Some(later), _) => self.tree.before(later, settings),
                ("rPr", None, _) => self.tree.append(node, settings),
                (.., Some(earlier)) => self.tree.after(earlier, settings),
                _ => self.tree.prepend(node, settings),
            }
            settings
        })
    }

    /// Marks the end of a paragraph as inserted or deleted, if changes are tracked.
    pub fn mark_end(&mut self, paragraph: Id, name: &str) {
        if !self.editing.is_tracked || self.tree.path(paragraph, &["pPr", "rPr", name]).is_some() {
            return;
        }
        let settings = self.settings(paragraph, "pPr");
        let (end, mark) = (self.settings(settings, "rPr"), self.mark(name));
        match self.tree.child(end, "ins") {
            Some(earlier) => self.tree.after(earlier, mark),
            None => self.tree.prepend(end, mark),
        }
    }
}
