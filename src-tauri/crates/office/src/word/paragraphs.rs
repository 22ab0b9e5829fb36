//! Adds, parts, joins and deletes paragraphs.

use std::collections::HashSet;

use super::{fields::spell_out, pen::Pen};
use crate::{
    file::File,
    line::Line,
    tree::{Id, Tree},
};

/// Contracts give whole clauses the style of a heading, for its numbers.
const LONGEST_HEADING: usize = 100;
/// What stays when the words of its paragraph are deleted.
const KEPT: [&str; 8] = [
    "drawing",
    "pict",
    "object",
    "AlternateContent",
    "commentReference",
    "footnoteRef",
    "endnoteRef",
    "br",
];

/// The styles after which Word goes on in another.
pub fn headings(file: &mut File) -> HashSet<String> {
    let Some(tree) = file.tree("styles") else { return HashSet::new() };
    let heading = |style: Id| {
        let name = tree.get(style, "styleId")?;
        (tree.setting(style, "next")? != name).then_some(name)
    };
    tree.children(tree.root()).filter_map(heading).collect()
}

/// A body that ends in something else is given one.
pub fn last_of(tree: &mut Tree, body: Id) -> Id {
    let last =
        tree.content(body).into_iter().rfind(|it| matches!(tree.name(*it), "p" | "tbl" | "sdt"));
    last.filter(|it| tree.name(*it) == "p").unwrap_or_else(|| {
        let paragraph = tree.make("<w:p/>");
        match last {
            Some(last) => tree.after(last, paragraph),
            None => tree.prepend(body, paragraph),
        }
        paragraph
    })
}

impl Pen<'_> {
    /// A paragraph for each line, like the one that they follow or, after a heading, like the text.
    pub fn insert(&mut self, after: Id, text: &str, headings: &HashSet<String>) {
        let tree = &*self.tree;
        let is_text = |it: &Id| {
            let style = tree.child(*it, "pPr").and_then(|it| tree.setting(it, "pStyle"));
            let is_heading = style.is_some_and(|it| headings.contains(&it))
                && Line::of(tree, *it).letters.len() <= LONGEST_HEADING;
            tree.name(*it) == "p" && !is_heading
        };
        let model = [after].into_iter().chain(tree.following(after)).find(is_text);
        let is_last = self.next_block(after).is_none_or(|it| tree.name(it) != "p");
        let mut last = after;
        for line in text.lines().filter(|it| !it.trim().is_empty()) {
            let paragraph = self.paragraph_like(model, line);
            if let Some(settings) = self.tree.child(paragraph, "pPr") {
                self.tree.strip(settings, &["pageBreakBefore"]);
            }
            self.tree.after(last, paragraph);
            // Rejecting the change cannot remove the end that closes a cell or the document.
            self.mark_end(if is_last { last } else { paragraph }, "ins");
            last = paragraph;
        }
    }

    /// Its text looks like most of the model's. It has no place yet.
    pub fn paragraph_like(&mut self, model: Option<Id>, text: &str) -> Id {
        let paragraph = self.tree.make("<w:p/>");
        let pieces = model.map(|it| Line::of(self.tree, it).pieces).unwrap_or_default();
        let plain = pieces.iter().filter(|it| self.tree.around(it.node, "hyperlink").is_none());
        let longest = plain.max_by_key(|it| it.letters.len()).map(|it| self.tree.parent(it.node));
        let look = self.look_of(longest.or(model.and_then(|it| self.tree.child(it, "pPr"))));
        let run = (!text.is_empty()).then(|| self.run(text, look));
        for node in self.settings_like(model, "pPr").into_iter().chain(run) {
            self.tree.append(paragraph, node);
        }
        paragraph
    }

    /// Ends a paragraph at `end`, which it removes. What follows keeps the paragraph's own end.
    pub fn end_paragraph(&mut self, end: Id) {
        while self.tree.name(self.tree.parent(end)) != "p" {
            self.hoist(end);
        }
        let (first, rest) = (self.tree.parent(end), self.tree.following(end).collect::<Vec<_>>());
        let (second, copy) = (self.tree.make("<w:p/>"), self.settings_like(Some(first), "pPr"));
        let own = self.tree.child(first, "pPr");
        own.into_iter().chain(rest).for_each(|it| self.tree.append(second, it));
        if let Some((own, copy)) = own.zip(copy) {
            self.tree.strip(own, &["pageBreakBefore"]);
            self.tree.prepend(first, copy);
        }
        self.tree.after(first, second);
        self.tree.remove(end);
        self.mark_end(first, "ins");
    }

    /// Deletes the end of `first`, unless a section ends with it.
    pub fn join(&mut self, first: Id, second: Id) {
        if self.tree.path(first, &["pPr", "sectPr"]).is_some() {
            return;
        }
        let inserted = self.tree.path(first, &["pPr", "rPr", "ins"]);
        if self.editing.is_tracked && !inserted.is_some_and(|it| self.is_own_insertion(it)) {
            return self.mark_end(first, "del");
        }
        let is_empty = Line::of(self.tree, first).letters.is_empty();
        let ends_section = self.tree.path(second, &["pPr", "sectPr"]).is_some();
        self.tree.content(second).into_iter().for_each(|it| self.tree.append(first, it));
        if is_empty || ends_section || self.editing.is_tracked {
            self.tree.strip(first, &["pPr"]);
            if let Some(settings) = self.tree.child(second, "pPr") {
                self.tree.prepend(first, settings);
            }
        }
        self.tree.remove(second);
    }

    /// Its words, fields and notes. It goes itself unless it holds a picture, or its cell needs it.
    pub fn delete_paragraph(&mut self, paragraph: Id) {
        if !self.empty(paragraph) || self.tree.path(paragraph, &["pPr", "sectPr"]).is_some() {
            return;
        }
        let next = self.next_block(paragraph);
        let has_end = |it: &Id| self.tree.path(*it, &["pPr", "rPr", "del"]).is_none();
        let previous = self.tree.preceding(paragraph).find(|it| self.is_block(*it) && has_end(it));
        let is_text = |it: &Id| self.tree.name(*it) == "p";
        let (heir, previous) = (next.filter(is_text), previous.filter(is_text));
        let inserted = self.tree.path(paragraph, &["pPr", "rPr", "ins"]);
        let leaves_a_trace =
            self.editing.is_tracked && !inserted.is_some_and(|it| self.is_own_insertion(it));
        match (heir.or(previous), next) {
            (None, _) => {}
            (Some(_), Some(_)) if leaves_a_trace => self.mark_end(paragraph, "del"),
            (Some(previous), None) if leaves_a_trace => self.join(previous, paragraph),
            (Some(other), _) => {
                // Bookmarks, and others' deletions, must not lose their place.
                let first = heir.and_then(|it| self.tree.content(it).first().copied());
                for node in self.tree.content(paragraph) {
                    match first {
                        Some(first) => self.tree.before(first, node),
                        None => self.tree.append(other, node),
                    }
                }
                self.tree.remove(paragraph);
            }
        }
    }

    /// Deletes its words, and says whether nothing that shows is left.
    pub fn empty(&mut self, paragraph: Id) -> bool {
        for simple in self.tree.within(paragraph, "fldSimple") {
            spell_out(self.tree, simple);
        }
        let line = Line::of(self.tree, paragraph);
        let fields = super::fields::fields(self.tree, &line);
        let mut is_bare =
            self.tree.children(paragraph).all(|it| !self.tree.local(it).starts_with("oMath"));
        for (index, piece) in line.pieces.iter().enumerate() {
            let name = self.tree.local(piece.node);
            // A table of contents begins in one paragraph and ends in another.
            let is_open = matches!(name, "fldChar" | "instrText")
                && fields.iter().all(|it| !it.pieces.contains(&index));
            if is_open || (piece.letters.is_empty() && KEPT.contains(&name)) {
                is_bare &= name == "commentReference";
                continue;
            }
            let run = self.tree.isolate(piece.node);
            self.take_over_control(run);
            self.delete(run);
        }
        is_bare
    }

    fn next_block(&self, paragraph: Id) -> Option<Id> {
        self.tree.following(paragraph).find(|it| self.is_block(*it))
    }

    fn is_block(&self, node: Id) -> bool {
        matches!(self.tree.name(node), "p" | "tbl" | "sdt")
    }
}
