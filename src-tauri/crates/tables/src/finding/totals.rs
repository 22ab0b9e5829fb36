//! Finds the rows that sum up others, and the notes below a table. Counted, they would double a sum.
//!
//! A word alone never decides, since a supplier may be called Total.

use city_documents::Datum;

use super::{
    Row,
    columns::{Column, Value},
    sense::Kind,
};

const WORDS: &str = "total totals subtotal subtotals sum average summe gesamt gesamtsumme \
    zwischensumme gesamtbetrag insgesamt ergebnis gesamtergebnis totaal subtotaal eindtotaal \
    totale totales totaux totalt suma summa soma somme razem celkem yhteensä toplam forward \
    Итого ИТОГО итого Всего 合計 小計 総計 合计 小计 总计 합계";
const QUALIFIERS: [&str; 6] = ["grand", "sub", "sous", "general", "général", "overall"];
/// How many totals back a total may begin.
const MAX_PARTS: usize = 400;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Data,
    /// Data, though it is labelled like a total.
    Doubtful,
    LeftOut,
}

/// Whether a text speaks of a total, and if so whether it says nothing else.
fn label(cell: &Datum, known: &[&str]) -> Option<bool> {
    let Datum::Text(text) = cell else { return None };
    let is = |list: &[&str], word: &str| list.iter().any(|it| it.eq_ignore_ascii_case(word));
    let mut words = text.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
    let ends = [words.clone().next()?, words.clone().next_back()?];
    (text.len() < 80 && ends.iter().any(|word| is(known, word)))
        .then(|| words.all(|word| is(known, word) || is(&QUALIFIERS, word)))
}

/// The sums of the rows of data so far, for each column of numbers, and how many rows those are.
#[derive(Clone)]
struct Running(Vec<f64>, usize);

pub fn roles(rows: &[Row], columns: &[Column]) -> Vec<Role> {
    let known: Vec<_> = WORDS.split_whitespace().collect();
    let is_usual = |column: &&Column| {
        column.values.iter().filter(|it| **it != Value::Null).count() * 3 >= rows.len()
    };
    // A label among the remarks beside a table says nothing about its row.
    let width = columns.iter().rfind(is_usual).map_or(usize::MAX, |it| it.at + 1);
    let usual = columns.iter().filter(is_usual).count();
    let numbers: Vec<_> = columns.iter().filter(|it| it.kind == Kind::Number).collect();
    let names: Vec<_> =
        columns.iter().filter(|it| it.kind != Kind::Number).filter(is_usual).collect();
    let number = |column: &Column, index: usize| match column.values[index] {
        Value::Number(value) => value,
        _ => 0.0,
    };
    let mut sums = Running(vec![0.0; numbers.len()], 0);
    let (mut parts, mut roles) = (vec![sums.clone()], Vec::with_capacity(rows.len()));
    for (index, row) in rows.iter().enumerate() {
        // Whether one of its numbers is the sum of at least so many rows above it.
        let adds_up = |least: usize| {
            let starts = parts.iter().take(1).chain(parts.iter().rev().take(MAX_PARTS));
            starts.filter(|start| sums.1 - start.1 >= least).any(|start| {
                numbers.iter().enumerate().any(|(at, column)| {
                    let value = number(column, index);
                    value != 0.0 && (sums.0[at] - start.0[at] - value).abs() < 0.005
                })
            })
        };
        let label =
            (0..row.cells.len().min(width)).find_map(|at| Some((at, label(row.cell(at), &known)?)));
        let others = names.iter().filter(|it| label.is_none_or(|(at, _)| at != it.at));
        let named = others.clone().filter(|it| it.values[index] != Value::Null).count();
        let is_misplaced = |at| columns.iter().any(|it| it.at == at && it.kind != Kind::Text);
        let has_gap = named < others.count() || label.is_some_and(|(at, _)| is_misplaced(at));
        let is_outermost = index == 0 || index + 1 == rows.len();
        let role = match label {
            _ if numbers.is_empty() => Role::Data,
            None if has_gap && named == 0 && adds_up(2) => Role::LeftOut,
            None => Role::Data,
            Some(_) if has_gap && (named == 0 || adds_up(1)) => Role::LeftOut,
            Some((_, true)) if named == 0 && (is_outermost || adds_up(1)) => Role::LeftOut,
            Some((_, is_alone)) if (is_alone || named == 0) && adds_up(2) => Role::LeftOut,
            Some((_, is_alone)) if has_gap || (is_alone && named == 0) => Role::Doubtful,
            Some(_) => Role::Data,
        };
        if role == Role::LeftOut {
            parts.push(sums.clone());
        } else {
            sums.0.iter_mut().zip(&numbers).for_each(|(sum, it)| *sum += number(it, index));
            sums.1 += 1;
        }
        roles.push(role);
    }
    leave_out_foot(rows, columns, usual, &mut roles);
    roles
}

/// From the first total of the table's foot on, such as its VAT, and any notes below.
fn leave_out_foot(rows: &[Row], columns: &[Column], usual: usize, roles: &mut [Role]) {
    let is_thin = |row: &Row| row.filled() < usual && row.filled() * 2 <= usual + 1;
    let foot =
        (0..rows.len()).rev().take_while(|it| roles[*it] != Role::Data || is_thin(&rows[*it]));
    let is_note = |index: usize| {
        let mut typed = columns.iter().filter(|it| it.kind != Kind::Text);
        let is_apart = index > 0 && rows[index - 1].number + 1 < rows[index].number;
        let is_misplaced = typed.clone().any(|it| !rows[index].cell(it.at).is_blank());
        typed.all(|it| it.values[index] == Value::Null)
            && rows[index].filled() == 1
            && (is_apart
                || is_misplaced
                || rows[index]
                    .cells
                    .iter()
                    .all(|it| !it.to_string().contains(char::is_alphanumeric)))
    };
    if let Some(first) = foot.filter(|it| roles[*it] == Role::LeftOut || is_note(*it)).last() {
        // A last part of the table may have short rows and a total of its own.
        let has_parts = roles[..first].contains(&Role::LeftOut);
        let is_foot = |row: &Row| !has_parts || row.filled() <= 2;
        (first..rows.len())
            .filter(|it| is_foot(&rows[*it]))
            .for_each(|it| roles[it] = Role::LeftOut);
    }
}
