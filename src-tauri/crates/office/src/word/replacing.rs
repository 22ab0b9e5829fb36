//! Takes letters out of a paragraph, and puts others in their place.

use std::ops::Range;

use city_documents::{Refusal, SymbolFont, safe_link};

use super::{
    fields::{Field, fields, marks, spell_out},
    pen::Pen,
};
use crate::{
    differing::{Change, changes, is_address},
    line::{Line, STRIKES, Span, font_of},
    tree::Id,
};

const NOTE_MARKS: [&str; 2] = ["footnoteReference", "endnoteReference"];
const LOOK_OF_LINKS: [&str; 3] = ["rStyle", "color", "u"];

impl Pen<'_> {
    pub fn replace(&mut self, span: &Span, typed: &str, new: &str) -> Result<(), Refusal> {
        let is_whole = |it: &Id| {
            let line = Line::of(self.tree, *it);
            let before = if *it == span.first() { line.text(0..span.from) } else { String::new() };
            let after = line.text(span.to..line.letters.len());
            before.trim().is_empty() && (*it != span.last() || after.trim().is_empty())
        };
        let are_siblings = self.tree.parent(span.first()) == self.tree.parent(span.last());
        if new.trim().is_empty() && are_siblings && span.paragraphs.iter().all(is_whole) {
            span.paragraphs.iter().for_each(|it| self.delete_paragraph(*it));
            return Ok(());
        }
        let line = Line::of(self.tree, span.first());
        let holder = line.holder(span.from).map(|it| line.pieces[it].node);
        if holder.is_some_and(|it| self.is_prompt(it)) && span.paragraphs.len() == 1 {
            self.make(&Change { span: span.clone(), text: new.to_owned() }, &[]);
            return Ok(());
        }
        let changes = changes(self.tree, span, typed, new)?;
        if changes.is_empty() {
            self.notes.push("Some text was already as it should be.");
        }
        changes.iter().for_each(|change| self.make(change, &[]));
        Ok(())
    }

    /// The new text looks like the old, but for the settings that are `dropped`.
    pub fn make(&mut self, Change { span, text }: &Change, dropped: &[&str]) {
        let stretches = span.stretches(self.tree);
        let mut gone = Vec::new();
        let (paragraph, letters) = stretches[0].clone();
        let is_link = is_address(text) && !text.contains(char::is_whitespace);
        let runs = self.runs_of(paragraph, &letters, text.is_empty() || is_link);
        let line = Line::of(self.tree, paragraph);
        let first = line.holder(letters.start).filter(|_| !letters.is_empty());
        let here = self.tree.make("<w:here/>");
        let mut relinks = false;
        let look = match first.map(|it| self.tree.parent(line.pieces[it].node)) {
            Some(first) => {
                let link = self.tree.around(first, "hyperlink");
                let beside = runs.iter().rfind(|it| self.tree.around(**it, "hyperlink") == link);
                self.tree.after(beside.copied().unwrap_or(first), here);
                // A link that shows its address must not show one and lead to another.
                let was_field = runs.iter().any(|it| self.tree.child(*it, "fldChar").is_some());
                relinks =
                    is_link && is_address(&line.text(letters)) && (link.is_some() || was_field);
                self.look_of(Some(first))
            }
            None => self.place(here, paragraph, letters.start),
        };
        while let parent = self.tree.parent(here)
            && (matches!(self.tree.name(parent), "ins" | "moveTo")
                || (relinks && self.tree.name(parent) == "hyperlink"))
        {
            self.hoist(here);
        }
        if let Some(look) = look {
            self.tree.strip(look, dropped);
        }
        gone.extend(runs);
        for (paragraph, letters) in &stretches[1..] {
            gone.extend(self.runs_of(*paragraph, letters, true));
        }
        gone.iter().chain([&here]).for_each(|it| self.take_over_control(*it));
        self.settle_control(here, text);
        let ends =
            if relinks { self.write_link(here, text, look) } else { self.write(here, text, look) };
        gone.into_iter().for_each(|run| self.delete(run));
        span.paragraphs.windows(2).rev().for_each(|pair| self.join(pair[0], pair[1]));
        ends.into_iter().for_each(|end| self.end_paragraph(end));
        self.tree.remove(here);
    }

    /// Runs that hold these letters and no others, with the marks of the fields that go with them.
    /// A link or a form's field goes only if it is `emptied`.
    fn runs_of(&mut self, paragraph: Id, letters: &Range<usize>, emptied: bool) -> Vec<Id> {
        let line = Line::cut(self.tree, paragraph, [letters.start, letters.end]);
        for piece in line.pieces.iter().filter(|it| it.is_within(letters)) {
            if let Some(simple) = self.tree.around(piece.node, "fldSimple") {
                spell_out(self.tree, simple);
            }
        }
        let line = Line::of(self.tree, paragraph);
        let mut is_gone: Vec<_> = line.pieces.iter().map(|it| it.is_within(letters)).collect();
        for field in fields(self.tree, &line) {
            let Field { letters: own, pieces, .. } = &field;
            let is_covered =
                !own.is_empty() && letters.start <= own.start && own.end <= letters.end;
            let is_form = field.instruction.contains("FORMTEXT");
            if is_covered && (own != letters || !field.is_typed() || (emptied && !is_form)) {
                is_gone[pieces.clone()].fill(true);
            } else if !field.is_typed() && own.start < letters.end && letters.start < own.end {
                self.notes.push("Some of it is in a field, such as a cross-reference, that Word may work out again from its source. Change the source too.");
            }
        }
        let gone = line.pieces.iter().zip(is_gone).filter(|it| it.1);
        gone.map(|(piece, _)| self.tree.isolate(piece.node)).collect()
    }

    /// Puts `here` between two letters, outside any link or field that ends there, and gives the look
    /// of the plainer one.
    fn place(&mut self, here: Id, paragraph: Id, at: usize) -> Option<Id> {
        let line = Line::of(self.tree, paragraph);
        let (before, after) = (at.checked_sub(1).and_then(|it| line.holder(it)), line.holder(at));
        let all = fields(self.tree, &line);
        let is_edge = |it: &&Field| !it.instruction.contains("FORMTEXT") && !it.letters.is_empty();
        let mut is_beside_link = false;
        match (before, after) {
            (Some(mut index), _) => {
                for field in all.iter().filter(is_edge).filter(|it| it.letters.end == at) {
                    (index, is_beside_link) = (*field.pieces.end(), field.is_typed());
                }
                let marks = line.pieces[index + 1..].iter();
                index +=
                    marks.take_while(|it| NOTE_MARKS.contains(&self.tree.name(it.node))).count();
                let run = self.tree.isolate(line.pieces[index].node);
                self.tree.after(run, here);
            }
            (None, Some(mut index)) => {
                for field in all.iter().filter(is_edge).filter(|it| it.letters.start == at) {
                    (index, is_beside_link) = (*field.pieces.start(), field.is_typed());
                }
                let run = self.tree.isolate(line.pieces[index].node);
                self.tree.before(run, here);
            }
            (None, None) => {
                self.tree.append(paragraph, here);
                return self.settings_like(self.tree.child(paragraph, "pPr"), "rPr");
            }
        }
        let runs = [before, after].map(|it| it.map(|it| self.tree.parent(line.pieces[it].node)));
        for name in ["hyperlink", "fldSimple"] {
            let [one, other] = runs.map(|it| self.tree.around(it?, name));
            while one != other && self.tree.around(here, name).is_some() {
                is_beside_link |= name == "hyperlink";
                self.hoist(here);
            }
        }
        let weight =
            |run: &Id| self.tree.child(*run, "rPr").map_or(0, |it| self.tree.children(it).count());
        let plainer = runs.into_iter().flatten().min_by_key(weight);
        let look = self.look_of(plainer)?;
        if is_beside_link && runs.contains(&None) {
            self.tree.strip(look, &LOOK_OF_LINKS);
        }
        Some(look)
    }

    /// A line through them, the grey of a form's prompt and a font of signs are not for new words.
    pub fn look_of(&mut self, run: Option<Id>) -> Option<Id> {
        let look = self.settings_like(run, "rPr")?;
        self.tree.strip(look, &STRIKES);
        if run.is_some_and(|it| self.is_prompt(it)) {
            self.tree.strip(look, &["rStyle", "color"]);
        }
        if run.is_some_and(|it| font_of(self.tree, it) != SymbolFont::Ordinary) {
            self.tree.strip(look, &["rFonts"]);
        }
        Some(look)
    }

    fn is_prompt(&self, node: Id) -> bool {
        let control = self.tree.around(node, "sdt");
        control.is_some_and(|it| self.tree.path(it, &["sdtPr", "showingPlcHdr"]).is_some())
    }

    /// Word would put a control's prompt, or the data that it is bound to, back over the new text.
    pub fn take_over_control(&mut self, node: Id) {
        let settings = self.tree.around(node, "sdt").and_then(|it| self.tree.child(it, "sdtPr"));
        if let Some(settings) = settings {
            self.tree.strip(settings, &["showingPlcHdr", "dataBinding"]);
        }
    }

    /// A check box, a date and a list also keep a state, which must not belie their text.
    pub fn settle_control(&mut self, node: Id, text: &str) {
        let settings = self.tree.around(node, "sdt").and_then(|it| self.tree.child(it, "sdtPr"));
        for kind in settings.map(|it| self.tree.content(it)).unwrap_or_default() {
            match (self.tree.child(kind, "checked"), text) {
                (Some(state), "☒" | "☑") => self.tree.set(state, "val", "1"),
                (Some(state), "☐") => self.tree.set(state, "val", "0"),
                _ => ["fullDate", "lastValue"].iter().for_each(|it| self.tree.unset(kind, it)),
            }
        }
    }

    /// Writes before `here`, and gives the places at which paragraphs are to end.
    pub fn write(&mut self, here: Id, text: &str, look: Option<Id>) -> Vec<Id> {
        let holder = self.tree.outwards(here).find(|it| matches!(self.tree.name(*it), "p" | "sdt"));
        let is_in_control = holder.is_some_and(|it| self.tree.name(it) == "sdt");
        let mut ends = Vec::new();
        for (index, words) in text.split(|it| it == '\n' && !is_in_control).enumerate() {
            if index > 0 {
                let end = self.tree.make("<w:here/>");
                self.tree.before(here, end);
                ends.push(end);
            }
            if !words.is_empty() {
                let run = self.run(words, look);
                self.tree.before(here, run);
            }
        }
        ends
    }

    fn write_link(&mut self, here: Id, address: &str, look: Option<Id>) -> Vec<Id> {
        let scheme = match address {
            _ if address.contains("://") => "",
            _ if address.contains('@') => "mailto:",
            _ => "https://",
        };
        let Some(target) = safe_link(&format!("{scheme}{address}")) else {
            return self.write(here, address, look);
        };
        let target = target.as_str().replace('"', "%22").replace('\\', "%5C");
        let (before, after) = marks(&format!(r#" HYPERLINK "{target}" "#));
        let before = before.map(|it| self.run_of(&it, None));
        for run in before.into_iter().chain([self.run(address, look), self.run_of(&after, None)]) {
            self.tree.before(here, run);
        }
        Vec::new()
    }
}
