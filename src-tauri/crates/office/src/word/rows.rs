//! Adds and deletes the rows of tables.

use city_documents::Refusal;

use super::{
    cells::{cells, in_line_with, is_covered, next_row},
    pen::Pen,
};
use crate::tree::Id;

impl Pen<'_> {
    /// After the row of this paragraph, and like it. After the headings, like the row below them.
    pub fn add_rows(&mut self, paragraph: Id, rows: &[Vec<String>]) -> Result<(), Refusal> {
        let mut last = self.row_of(paragraph)?;
        let is_row = |it: &Id| self.tree.name(*it) == "tr";
        let is_heading = !self.tree.preceding(last).any(|it| is_row(&it))
            || self.tree.path(last, &["trPr", "tblHeader"]).is_some();
        let below = self.tree.following(last).find(is_row);
        let model = below.filter(|_| is_heading).unwrap_or(last);
        let cells = cells(self.tree, model);
        for texts in rows {
            if texts.len() > cells.len() {
                let cause =
                    format!("a new row has {} cells, and the table {}", texts.len(), cells.len());
                return Err(Refusal::new(
                    cause,
                    "Give one text for each cell, from left to right.",
                ));
            }
            let row = self.tree.make("<w:tr/>");
            for name in ["tblPrEx", "trPr"] {
                if let Some(settings) = self.settings_like(Some(model), name) {
                    self.tree.strip(settings, &["tblHeader"]);
                    self.tree.append(row, settings);
                }
            }
            for (index, like) in cells.iter().enumerate() {
                let text = texts.get(index).map_or("", String::as_str);
                let under = below.and_then(|it| in_line_with(self.tree, *like, it));
                let cell = self.cell_like(*like, text, under)?;
                self.tree.append(row, cell);
            }
            self.mark_row(row, "ins");
            self.tree.after(std::mem::replace(&mut last, row), row);
        }
        Ok(())
    }

    /// In the middle of a merged cell, the new one is one more part of that.
    fn cell_like(&mut self, model: Id, text: &str, below: Option<Id>) -> Result<Id, Refusal> {
        let is_covered = below.is_some_and(|it| is_covered(self.tree, it));
        if is_covered && !text.is_empty() {
            let cause = "a new cell would be hidden in one that is merged across rows";
            return Err(Refusal::new(cause, "Leave that cell empty, or add the row further down."));
        }
        let cell = self.tree.make("<w:tc/>");
        if let Some(settings) =
            self.settings_like(below.filter(|_| is_covered).or(Some(model)), "tcPr")
        {
            self.tree.strip(settings, if is_covered { &[] } else { &["vMerge"] });
            self.tree.append(cell, settings);
        }
        let like = self.tree.within(model, "p").first().copied();
        for line in text.split('\n') {
            let paragraph = self.paragraph_like(like, line);
            self.mark_end(paragraph, "ins");
            self.tree.append(cell, paragraph);
        }
        Ok(cell)
    }

    pub fn delete_row(&mut self, paragraph: Id) -> Result<(), Refusal> {
        let row = self.row_of(paragraph)?;
        let tree = &*self.tree;
        let begins_merge = |cell: Id| {
            let below = next_row(tree, row).and_then(|it| in_line_with(tree, cell, it));
            !is_covered(tree, cell) && below.is_some_and(|it| is_covered(tree, it))
        };
        if cells(tree, row).into_iter().any(begins_merge) {
            return Err(Refusal::new(
                "a cell of that row is merged with those below it, whose rows would lose its text",
                "Put the text of the last of those rows in this one, and delete that row instead.",
            ));
        }
        let inserted = self.tree.path(row, &["trPr", "ins"]);
        for paragraph in self.tree.within(row, "p") {
            self.empty(paragraph);
            self.mark_end(paragraph, "del");
        }
        if self.editing.is_tracked && !inserted.is_some_and(|it| self.is_own_insertion(it)) {
            self.mark_row(row, "del");
            return Ok(());
        }
        let table = self.tree.around(row, "tbl").unwrap_or(row);
        self.tree.remove(row);
        if self.tree.within(table, "tr").is_empty() {
            self.tree.remove(table);
        }
        Ok(())
    }

    fn mark_row(&mut self, row: Id, name: &str) {
        if self.editing.is_tracked {
            let (settings, mark) = (self.settings(row, "trPr"), self.mark(name));
            match self.tree.child(settings, "trPrChange") {
                Some(later) => self.tree.before(later, mark),
                None => self.tree.append(settings, mark),
            }
        }
    }

    fn row_of(&self, paragraph: Id) -> Result<Id, Refusal> {
        self.tree.around(paragraph, "tr").ok_or_else(|| {
            Refusal::new(
                "the text that was found is not in a table",
                "Give words of a row as `find`.",
            )
        })
    }
}
