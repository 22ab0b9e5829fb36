//! A formula as the pieces that point elsewhere, and the text between them.

pub mod arrays;
mod mending;
pub mod resolving;

use std::fmt;

use city_documents::{MAX_COLUMNS, MAX_ROWS, column_letters, row_and_column};

use crate::area::{Area, At};

pub enum Piece<'a> {
    Plain(&'a str),
    Reference(Reference<'a>),
    /// With the sheet before it, as in a reference.
    Name(&'a str, &'a str),
    /// Without its bracket.
    Function(&'a str),
    /// A table's name, which may be left out inside it, and what is in the brackets after it.
    Table(&'a str, &'a str),
}

pub struct Reference<'a> {
    /// Such as `'Q3 costs'!`, or nothing.
    pub sheet: &'a str,
    pub first: Corner,
    pub last: Option<Corner>,
}

/// Each with whether a `$` fixes it. A whole column has no row, and a whole row no column.
#[derive(Clone, Copy)]
pub struct Corner {
    pub row: Option<(u32, bool)>,
    pub column: Option<(u32, bool)>,
}

impl Corner {
    fn read(word: &str) -> Option<Self> {
        let plain = word.replace('$', "");
        let digits = plain.find(|it: char| it.is_ascii_digit()).unwrap_or(plain.len());
        let (letters, digits) = plain.split_at(digits);
        if plain.is_empty() || !letters.bytes().all(|it| it.is_ascii_alphabetic()) {
            return None;
        }
        let or = |text: &'_ str, other: &str| if text.is_empty() { other } else { text }.to_owned();
        let (row, column) = row_and_column(&(or(letters, "A") + &or(digits, "1")))?;
        let is_row_fixed = word.trim_end_matches(|it: char| it.is_ascii_digit()).ends_with('$');
        Some(Self {
            row: (!digits.is_empty()).then_some((row, is_row_fixed)),
            column: (!letters.is_empty()).then_some((column, word.starts_with('$'))),
        })
    }

    fn is_cell(self) -> bool {
        self.row.is_some() && self.column.is_some()
    }
}

impl Reference<'_> {
    pub fn area(&self) -> Area {
        let at = |it: Corner, or: At| {
            (it.row.map_or(or.0, |it| it.0), it.column.map_or(or.1, |it| it.0))
        };
        Area::between(
            at(self.first, (1, 1)),
            at(self.last.unwrap_or(self.first), (MAX_ROWS, MAX_COLUMNS)),
        )
    }

    pub fn corners(&mut self) -> impl Iterator<Item = &mut Corner> {
        [&mut self.first].into_iter().chain(&mut self.last)
    }
}

/// The name in `'Q3 costs'!`, if there is one.
pub fn sheet_name(prefix: &str) -> Option<String> {
    let name = prefix.strip_suffix('!')?;
    let quoted = name.strip_prefix('\'').and_then(|it| it.strip_suffix('\''));
    Some(quoted.map_or_else(|| name.to_owned(), |it| it.replace("''", "'")))
}

pub fn pieces(mut rest: &str) -> Vec<Piece<'_>> {
    let mut all = Vec::new();
    while !rest.is_empty() {
        let piece;
        (piece, rest) = next(rest);
        all.push(piece);
    }
    all
}

fn word(text: &str) -> (&str, &str) {
    let is_letter = |it: char| it.is_alphanumeric() || "_.$\\".contains(it);
    text.split_at(text.find(|it| !is_letter(it)).unwrap_or(text.len()))
}

/// Up to and with the quote that closes the first.
fn quotation(text: &str, quote: char) -> (&str, &str) {
    let mut letters = text.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        if letter == quote && letters.next_if(|next| next.1 == quote).is_none() {
            return text.split_at(at + 1);
        }
    }
    (text, "")
}

/// What is inside the brackets that the text begins with, and what follows them.
fn bracketed(text: &str) -> Option<(&str, &str)> {
    let (inner, mut depth, mut is_escaped) = (text.strip_prefix('[')?, 1, false);
    let end = inner.find(|letter| {
        if !std::mem::replace(&mut is_escaped, false) {
            is_escaped = letter == '\'';
            depth += i32::from(letter == '[') - i32::from(letter == ']');
        }
        depth == 0
    })?;
    Some((inner.get(..end)?, inner.get(end + 1..)?))
}

/// The sheet, sheets or other workbook that the text begins with.
fn prefix(text: &str) -> (&str, &str) {
    let after = if text.starts_with('\'') {
        quotation(text, '\'').1
    } else {
        let (name, rest) = word(bracketed(text).map_or(text, |it| it.1));
        let is_cell = Corner::read(name).is_some_and(Corner::is_cell);
        rest.strip_prefix(':')
            .filter(|_| !is_cell && !name.is_empty())
            .map_or(rest, |it| word(it).1)
    };
    after.strip_prefix('!').map_or(("", text), |after| text.split_at(text.len() - after.len()))
}

fn next(text: &str) -> (Piece<'_>, &str) {
    let plain = |rest: &'_ str| text.split_at(text.len() - rest.len());
    if text.starts_with('"') {
        let (string, rest) = quotation(text, '"');
        return (Piece::Plain(string), rest);
    } else if let Some(error) = text.strip_prefix('#') {
        let rest = error.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || it == '/');
        let (error, rest) = plain(rest.strip_prefix(['!', '?']).unwrap_or(rest));
        return (Piece::Plain(error), rest);
    }
    let (sheet, rest) = prefix(text);
    let (name, rest) = word(rest);
    if let Some((inner, rest)) = bracketed(rest) {
        return (Piece::Table(text.split_at(sheet.len() + name.len()).0, inner), rest);
    } else if rest.starts_with('(') && !name.is_empty() {
        return (Piece::Function(plain(rest).0), rest);
    } else if let Some(first) = Corner::read(name) {
        let last =
            rest.strip_prefix(':').map(word).filter(|(_, after)| !after.starts_with(['(', '!']));
        let last = last.and_then(|(name, after)| Some((Corner::read(name)?, after)));
        match last.filter(|(last, _)| last.is_cell() == first.is_cell()) {
            Some((last, rest)) => {
                return (Piece::Reference(Reference { sheet, first, last: Some(last) }), rest);
            }
            None if first.is_cell() => {
                return (Piece::Reference(Reference { sheet, first, last: None }), rest);
            }
            None => {}
        }
    }
    let is_truth = ["true", "false"].iter().any(|it| name.eq_ignore_ascii_case(it));
    if name.starts_with(|it: char| it.is_alphabetic() || "_\\".contains(it)) && !is_truth {
        return (Piece::Name(sheet, name), rest);
    }
    let one = text.chars().next().map_or(0, char::len_utf8);
    let (piece, rest) = if rest.len() == text.len() { text.split_at(one) } else { plain(rest) };
    (Piece::Plain(piece), rest)
}

impl fmt::Display for Corner {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = |is_fixed| if is_fixed { "$" } else { "" };
        if let Some((column, is_fixed)) = self.column {
            write!(out, "{}{}", sign(is_fixed), column_letters(column))?;
        }
        self.row.map_or(Ok(()), |(row, is_fixed)| write!(out, "{}{row}", sign(is_fixed)))
    }
}

impl fmt::Display for Piece<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(text) | Self::Function(text) => out.write_str(text),
            Self::Name(sheet, name) => write!(out, "{sheet}{name}"),
            Self::Table(name, inner) => write!(out, "{name}[{inner}]"),
            Self::Reference(Reference { sheet, first, last: None }) => {
                write!(out, "{sheet}{first}")
            }
            Self::Reference(Reference { sheet, first, last: Some(last) }) => {
                write!(out, "{sheet}{first}:{last}")
            }
        }
    }
}

pub fn with_references(formula: &str, mut change: impl FnMut(&mut Reference)) -> String {
    let pieces = pieces(formula).into_iter().map(|mut piece| {
        if let Piece::Reference(reference) = &mut piece {
            change(reference);
        }
        piece.to_string()
    });
    pieces.collect()
}

/// As it is when it is copied from one cell to another.
pub fn copied(formula: &str, from: At, to: At) -> String {
    let moved = |part: &mut Option<(u32, bool)>, from: u32, to: u32, most: u32| {
        if let Some((number, false)) = part {
            *number = (*number + to + most - from - 1) % most + 1;
        }
    };
    with_references(formula, |reference| {
        for corner in reference.corners() {
            moved(&mut corner.row, from.0, to.0, MAX_ROWS);
            moved(&mut corner.column, from.1, to.1, MAX_COLUMNS);
        }
    })
}

#[cfg(test)]
mod tests {
    use super::copied;

    #[test]
    fn only_references_move_when_a_formula_is_copied() {
        for (formula, expected) in [
            ("SUM(A1:$B$2,B$1,C:C,3:3)*1E5", "SUM(B2:$B$2,C$1,D:D,4:4)*1E5"),
            ("LOG10('It''s A1'!A1)&\"A1\"\"A1\"", "LOG10('It''s A1'!B2)&\"A1\"\"A1\""),
            ("Q1[[#This Row],[A1 ']]]+Rate_A1+#REF!", "Q1[[#This Row],[A1 ']]]+Rate_A1+#REF!"),
            ("Jan:Dec!A1+[1]Año!A1+A1:INDEX(A1,1)", "Jan:Dec!B2+[1]Año!B2+B2:INDEX(B2,1)"),
        ] {
            assert_eq!(copied(formula, (1, 1), (2, 2)), expected);
        }
    }
}
