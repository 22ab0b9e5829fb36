//! Running text as it is gathered. The reader of each format walks its file and writes here, so
//! that the same trait reads the same in all of them.

mod asides;
mod fields;
mod line;
pub mod lists;
pub mod margins;
mod math;

use city_documents::{Place, Reading, Unread};

use self::{asides::Asides, fields::Field};
pub use city_documents::SymbolFont as Font;

pub use self::{
    asides::{Aside, Change, by},
    line::{Ink, Line, Look, Remark, Script},
    math::equation,
};
use crate::{
    omitted::{Omissions, Omitted},
    shapes,
};

const ANCHOR_LETTERS: usize = 30;
/// Of the columns that one cell of a table may claim to span.
pub const MAX_SPAN: usize = 100;

#[derive(Default)]
pub struct Prose {
    pub asides: Asides,
    pub omissions: Omissions,
    /// The tracked change that the text being written belongs to.
    pub change: Option<Change>,
    flow: Flow,
}

/// A body, a note, a cell or a text box.
#[derive(Default)]
pub struct Flow {
    done: Vec<String>,
    line: Line,
    /// The paragraphs of text boxes, which follow the one that they are anchored in.
    boxed: Vec<String>,
    /// The paragraphs of the cell, and the cells of the row, that have not ended yet.
    cell: Vec<String>,
    row: Vec<String>,
    fields: Vec<Field>,
}

impl Prose {
    /// Tracked changes are read as if accepted, and listed afterwards.
    pub fn write(&mut self, text: &str, look: Look) {
        if let Some(field) = self.flow.fields.iter_mut().rfind(|field| !field.in_result) {
            return field.instruction.push_str(text);
        }
        let has_words = !text.trim().is_empty();
        let is_unseen = look.hidden || (look.has_no_size && has_words);
        if is_unseen || (look.is_blacked_out() && has_words) {
            if has_words {
                self.omissions.add(Omitted::HiddenText);
            }
            if !is_unseen {
                self.black_out(text);
            }
            return;
        }
        self.flow.fields.iter_mut().for_each(|field| field.has_result |= has_words);
        shapes::write(text, look, self.change.as_ref());
        match &self.change {
            Some(change) => self.asides.track(change, &self.anchor(), text, look),
            None => self.asides.in_change &= text.is_empty(),
        }
        if !self.is_deleting() {
            self.flow.line.push(text, look);
        }
    }

    /// One block stands for all that is blacked out in a row, between the spaces at its ends.
    fn black_out(&mut self, text: &str) {
        let last = self.flow.line.backwards().find(|letter| *letter != ' ');
        let block = if last == Some('█') { "" } else { "█" };
        self.write(&text.replacen(text.trim(), block, 1), Look::default());
    }

    /// For what is not in the run's font, such as a check box.
    pub fn write_sign(&mut self, sign: &str, look: Look) {
        self.write(sign, Look { font: Font::Ordinary, script: Script::Level, ..look });
    }

    pub fn write_equation(&mut self, equation: &str, look: Look) {
        let space = if self.last().is_some_and(char::is_alphanumeric) { " " } else { "" };
        self.write_sign(&format!("{space}{}", equation.trim()), look);
    }

    /// Marks the spot, since the sentence around it may make no sense without it.
    pub fn write_object(&mut self, program: &str, look: Look) {
        self.omissions.add(Omitted::Objects);
        let what = if program.contains("Equation") { "equation" } else { "object" };
        self.write_sign(&format!("[{what} not read]"), look);
    }

    pub fn is_deleting(&self) -> bool {
        self.change.as_ref().is_some_and(|change| change.deletes)
    }

    /// The last letter of the paragraph so far.
    pub fn last(&self) -> Option<char> {
        self.flow.line.backwards().next()
    }

    /// The last words of the paragraph so far.
    pub fn anchor(&self) -> String {
        let mut letters = self.flow.line.backwards();
        let last: Vec<_> = letters.by_ref().take(ANCHOR_LETTERS).collect();
        let last: String = last.into_iter().rev().collect();
        let whole_words = last.split_once(' ').filter(|_| letters.next().is_some());
        whole_words.map_or(last.as_str(), |(_, words)| words).trim().to_owned()
    }

    pub fn begin_field(&mut self, look: Look) {
        let (instruction, control) = (String::new(), None);
        let field = Field { instruction, control, in_result: false, has_result: false, look };
        self.flow.fields.push(field);
    }

    pub fn field(&mut self) -> Option<&mut Field> {
        self.flow.fields.last_mut()
    }

    pub fn end_field(&mut self) {
        let Some(field) = self.flow.fields.pop() else { return };
        // Word hides the marks of some fields, and shows the field all the same.
        let look = Look { hidden: field.look.hidden && field.control.is_none(), ..field.look };
        if let Some(shown) = field.shown() {
            self.write_sign(&shown, look);
        }
    }

    /// `label` is its number or bullet.
    pub fn end_paragraph(&mut self, label: &str) {
        self.end_row();
        let paragraphs = self.take_paragraph(label);
        self.flow.done.extend(paragraphs);
    }

    pub fn end_paragraph_of_cell(&mut self, label: &str) {
        let paragraphs = self.take_paragraph(label);
        self.flow.cell.extend(paragraphs);
    }

    pub fn end_cell(&mut self, label: &str) {
        self.end_paragraph_of_cell(label);
        let paragraphs = std::mem::take(&mut self.flow.cell);
        self.add_cell(&paragraphs, 1);
    }

    /// A cell that spans columns is followed by empty ones, so that the next is under its heading.
    pub fn add_cell(&mut self, paragraphs: &[String], span: usize) {
        shapes::add_cell(paragraphs, span.clamp(1, MAX_SPAN));
        self.flow.row.push(cell_text(paragraphs));
        self.flow.row.extend(vec![String::new(); span.clamp(1, MAX_SPAN) - 1]);
    }

    pub fn end_row(&mut self) {
        let Flow { done, cell, row, .. } = &mut self.flow;
        row.append(cell);
        let row = std::mem::take(row).join("\t");
        shapes::end_row(row.trim_end());
        if !row.trim().is_empty() {
            done.push(row.trim_end().to_owned());
        }
    }

    fn take_paragraph(&mut self, label: &str) -> Vec<String> {
        self.asides.in_change = false;
        let text = self.flow.line.take();
        let own = (!text.trim().is_empty()).then(|| format!("{label}{}", text.trim()));
        shapes::end_paragraph(label, own.as_deref());
        own.into_iter().chain(self.flow.boxed.drain(..)).collect()
    }

    /// They follow the paragraph that is being written.
    pub fn add_box(&mut self, paragraphs: Vec<String>) {
        self.flow.boxed.extend(paragraphs);
    }

    /// Begins a flow of its own. What it gives goes to [`Self::close`].
    pub fn open(&mut self) -> Flow {
        shapes::open();
        std::mem::take(&mut self.flow)
    }

    /// Goes back to the outer flow, and gives the paragraphs of the inner one.
    pub fn close(&mut self, outer: Flow) -> Vec<String> {
        self.end_paragraph("");
        shapes::close();
        std::mem::replace(&mut self.flow, outer).done
    }

    /// Adds a passage for each paragraph and each row of a table.
    pub fn finish(mut self, reading: &mut Reading) -> Result<(), Unread> {
        let body = self.close(Flow::default());
        if self.asides.has_changes() {
            reading.gap(
                "It has tracked changes, and is read as if all of them were accepted. \
                 They are listed at its end.",
            );
        }
        for (number, text) in (1..).zip(body.into_iter().chain(self.asides.paragraphs())) {
            reading.add(Place::Paragraph(number), &text)?;
        }
        self.omissions.tell(reading);
        Ok(())
    }
}

/// A cell's paragraphs, and the cells of a table in it, on one line. With only a space between
/// them, 12 above 500 would be one number.
pub fn cell_text(paragraphs: &[String]) -> String {
    let mut text = String::new();
    for (index, piece) in paragraphs.iter().flat_map(|it| it.split('\t')).enumerate() {
        if text.trim_end().ends_with(char::is_numeric) && piece.starts_with(char::is_numeric) {
            text.truncate(text.trim_end().len());
            text.push_str("; ");
        } else if index > 0 {
            text.push(' ');
        }
        text.push_str(piece);
    }
    text
}

pub fn check_box(is_ticked: bool) -> &'static str {
    if is_ticked { "☒" } else { "☐" }
}
