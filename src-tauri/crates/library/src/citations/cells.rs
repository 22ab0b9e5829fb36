//! Checks a register's cells: the quotation is in the file at its place, and says the value.

use std::{ops::Range, sync::LazyLock};

use city_documents::{Passage, Unread};
use city_protocol::register::{Cell, CellState, ColumnKind, FillCell};
use regex::Regex;

use super::{Span, checking, values};
use crate::{
    Reader,
    indexer::Wanted,
    trouble::Trouble,
    words::{around, run_together, words},
};

const MAX_QUOTATION_CHARS: usize = 600;
const MAX_PLACE_CHARS: usize = 200;
const MAX_OCCURRENCES: usize = 50;

/// What a file has taken back, hides or only remarks.
static UNSAID: LazyLock<Regex> = LazyLock::new(|| {
    let kinds =
        r"struck|deleted|white text|invisible text|not filled in|formula|comment(?: by [^:\]]*)?";
    Regex::new(&format!(r"\[(?:{kinds}): (?:[^\[\]]|\[[^\]]*\])*\]")).expect("the pattern is valid")
});

impl Reader {
    /// Why an agent would find no words in a file. It recognises no scan to learn that.
    pub fn why_unread(&self, path: &str) -> Option<String> {
        match self.find(path).and_then(|file| self.document(&file, Wanted::Start(0))) {
            Ok(it) if it.passages.is_empty() && it.scans.is_empty() => {
                Some("it has no text".to_owned())
            }
            Ok(_) | Err(Trouble::NotYetRecognised | Trouble::Unread(Unread::Unavailable)) => None,
            Err(why) => Some(why.to_string()),
        }
    }

    /// The text at the start of a file, if that is quickly had.
    pub fn beginning(&self, path: &str, chars: usize) -> Option<String> {
        let document = self.document(&self.find(path).ok()?, Wanted::Start(0)).ok()?;
        let letters = document.passages.iter().flat_map(|it| it.text.chars().chain([' ']));
        Some(letters.take(chars).collect())
    }

    pub fn first_passage(&self, path: &str) -> Option<Passage> {
        self.document(&self.find(path).ok()?, Wanted::Start(0)).ok()?.passages.first().cloned()
    }

    pub fn check_cell(&self, path: &str, holds: ColumnKind, given: &FillCell) -> Cell {
        if given.value.is_empty() {
            return Cell::default();
        }
        let cell = values::read_value(holds, &given.value);
        let checked = cell.clone().and_then(|cell| self.confirmed(path, holds, cell, given));
        let cell = match checked {
            Ok(cell) => Cell { state: CellState::Checked, ..cell },
            Err(problem) => {
                let value = around(&given.value, 0, MAX_QUOTATION_CHARS);
                let cell = cell.unwrap_or(Cell { value, ..Cell::default() });
                Cell { state: CellState::NotFound, problem, ..cell }
            }
        };
        let place = given.place.chars().take(MAX_PLACE_CHARS).collect();
        Cell { place, quotation: around(&given.quote, 0, MAX_QUOTATION_CHARS), ..cell }
    }

    fn confirmed(
        &self,
        path: &str,
        holds: ColumnKind,
        cell: Cell,
        FillCell { place, quote, .. }: &FillCell,
    ) -> Result<Cell, String> {
        if words(quote).next().is_none() {
            return Err("it has no quotation".to_owned());
        }
        if quote.chars().count() > MAX_QUOTATION_CHARS {
            return Err(format!("the quotation is longer than {MAX_QUOTATION_CHARS} characters"));
        }
        let span = Span::read(place).ok_or("it has no place, such as page 1 or line 7")?;
        let told = |why: Trouble| why.to_string();
        let file = self.find(path).map_err(told)?;
        let document = self.document_for(&file, Some(&span)).map_err(told)?;
        checking::check(&document, &span, &[quote]).map_err(told)?;

        // A quotation is found whatever its signs, so the value is read from the file's own words.
        let picked = span.pick(&document).map_err(told)?;
        let cells = picked.iter().flat_map(|index| span.cells(&document.passages[*index]));
        let beyond = picked.last().into_iter();
        let beyond = beyond.flat_map(|last| checking::overflow(&document.passages[*last..]));
        let there = cells.map(|(_, text)| text).chain(beyond).collect::<Vec<_>>().join("\n");
        let (there, quote) = (UNSAID.replace_all(&there, " "), UNSAID.replace_all(quote, " "));
        let pieces = quote.split('…').flat_map(|piece| piece.split("..."));
        let quoted = pieces.flat_map(|piece| occurrences(&there, piece));
        let source = values::Source { text: &there, document: &document };
        let said = cell.said();
        let quoted: Vec<_> = quoted.take(MAX_OCCURRENCES).collect();
        let confirmed = quoted.iter().find_map(|at| source.confirm(at.clone(), holds, &cell));
        confirmed.ok_or_else(|| {
            match quoted.into_iter().find_map(|at| source.might_say_date(at, &said)) {
                Some(date) => format!(
                    "{date} can be read in another order, and the file does not show that it means \
                     {said}"
                ),
                None => format!("the quotation does not say {said}"),
            }
        })
    }
}

/// Where `text` has the words that are sought. Each place begins and ends with a whole word.
pub fn occurrences(text: &str, sought: &str) -> Vec<Range<usize>> {
    let sought = run_together(sought);
    let all: Vec<_> = words(text).map(|word| (run_together(&word.folded), word.at)).collect();
    let found = all.iter().enumerate().filter_map(|(index, (_, first))| {
        let mut rest = sought.as_str();
        for (word, at) in all.iter().skip(index) {
            rest = rest.strip_prefix(word.as_str())?;
            if rest.is_empty() {
                return Some(first.start..at.end);
            }
        }
        None
    });
    found.filter(|_| !sought.is_empty()).collect()
}
