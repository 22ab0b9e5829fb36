//! Finds the rows that sum up others, and the notes below a table. Counted, they would double a sum.
//!
//! A word alone never decides, since a supplier may be called Total.

use std::collections::BTreeSet;

use city_documents::Datum;

use super::{
    Row,
    balances::Statement,
    columns::{Column, Value},
    results,
    sense::Kind,
};

const WORDS: &str = "total totals subtotal subtotals sum average summe gesamt gesamtsumme \
    zwischensumme gesamtbetrag insgesamt ergebnis gesamtergebnis totaal subtotaal eindtotaal \
    totale totales totaux totalt suma summa soma somme razem celkem yhteensä toplam forward \
    endsumme Übertrag übertrag összesen Összesen σύνολο Σύνολο ΣΥΝΟΛΟ jumlah ukupno Σ \
    Итого ИТОГО итого Всего 合計 小計 総計 合计 小计 总计 합계";
const QUALIFIERS: [&str; 6] = ["grand", "sub", "sous", "general", "général", "overall"];
/// How many totals back a total may begin.
const MAX_PARTS: usize = 400;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Data,
    /// Data, though it looks like a total.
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

/// The same for a result, in the cell `at` of a row. One that `is_sum` of a list is no part of it.
fn result(rows: &[Row], index: usize, at: usize, is_sum: bool) -> Option<bool> {
    let text = |back: usize| match rows.get(index.checked_sub(back)?)?.cell(at) {
        Datum::Text(text) => Some(&**text),
        _ => None,
    };
    results::label(text(0)?, text(2).zip(text(1)).filter(|_| !is_sum).map(Into::into))
}

/// The sums of some rows of data, for each column of numbers, and how many rows those are.
#[derive(Clone)]
struct Running(Vec<f64>, usize);

impl Running {
    fn add(&mut self, amounts: &[f64]) {
        self.0.iter_mut().zip(amounts).for_each(|(sum, amount)| *sum += amount);
        self.1 += 1;
    }

    /// How many of a row's amounts are the sum of the rows since `start`, if those are enough.
    fn matches(&self, start: &Self, least: usize, amounts: &[f64]) -> usize {
        let rows = self.1 - start.1;
        let is_sum = |(at, amount): &(usize, &f64)| {
            // An export rounds each amount to its cents, and the total of the true ones.
            let rounded = if amount.abs() < 100.0 { 1 } else { rows.min(10) };
            **amount != 0.0
                && (self.0[*at] - start.0[*at] - **amount).abs() < 0.005 * rounded as f64
        };
        if rows < least { 0 } else { amounts.iter().enumerate().filter(is_sum).count() }
    }

    /// Where no word speaks of a total, most amounts must match, or it may be chance.
    fn sure_matches(&self, start: &Self, amounts: &[f64]) -> usize {
        let count = self.matches(start, 3, amounts);
        if count * 2 > amounts.iter().filter(|it| **it != 0.0).count() { count } else { 0 }
    }
}

/// `summing` are the cells whose formula sums their own column.
pub fn roles(rows: &[Row], columns: &[Column], summing: &BTreeSet<(u32, u32)>) -> Vec<Role> {
    let known: Vec<_> = WORDS.split_whitespace().collect();
    let mut statement = Statement::default();
    let is_usual = |column: &&Column| {
        column.values.iter().filter(|it| **it != Value::Null).count() * 3 >= rows.len()
    };
    // A label among the remarks beside a table says nothing about its row.
    let width = columns.iter().rfind(is_usual).map_or(usize::MAX, |it| it.at + 1);
    let usual = columns.iter().filter(is_usual).count();
    let numbers: Vec<_> = columns.iter().filter(|it| it.kind == Kind::Number).collect();
    let names: Vec<_> =
        columns.iter().filter(|it| it.kind != Kind::Number).filter(is_usual).collect();
    // Nor does a sum among them.
    let joined = columns.chunk_by(|one, next| one.at + 1 == next.at).next().unwrap_or_default();
    let own: Vec<_> = joined.iter().filter(|it| it.kind == Kind::Number).filter(is_usual).collect();
    let amounts_of = |index: usize| {
        let amount = |it: &&Column| if let Value::Number(it) = it.values[index] { it } else { 0.0 };
        numbers.iter().map(amount).collect::<Vec<_>>()
    };
    // Whether it lacks what names a row of data: all of that, or its date and all but a label.
    let is_bare = |index: usize| {
        let named = names.iter().filter(|it| it.values[index] != Value::Null).count();
        let lacks_day = |it: &&Column| it.kind == Kind::Day && rows[index].cell(it.at).is_blank();
        (named == 0 && !names.is_empty()) || (named == 1 && names.iter().any(lacks_day))
    };
    let mut sums = Running(vec![0.0; numbers.len()], 0);
    let (mut parts, mut roles) = (vec![sums.clone()], Vec::with_capacity(rows.len()));
    for (index, row) in rows.iter().enumerate() {
        let amounts = amounts_of(index);
        let adds_up = |least: usize| {
            let mut starts = parts.iter().take(1).chain(parts.iter().rev().take(MAX_PARTS));
            starts.any(|start| sums.matches(start, least, &amounts) > 0)
        };
        let starts = parts.first().into_iter().chain(parts.last());
        let sure = starts.map(|start| sums.sure_matches(start, &amounts)).max().unwrap_or(0);
        let label =
            (0..row.cells.len().min(width)).find_map(|at| Some((at, label(row.cell(at), &known)?)));
        let others = names.iter().filter(|it| label.is_none_or(|(at, _)| at != it.at));
        let named = others.clone().filter(|it| it.values[index] != Value::Null).count();
        let gaps = others.count() - named;
        let is_misplaced = label
            .is_some_and(|(at, _)| columns.iter().any(|it| it.at == at && it.kind != Kind::Text));
        let has_gap = gaps > 0 || is_misplaced;
        let is_last = index + 1 == rows.len();
        let is_outermost = index == 0 || is_last;
        let has_formula = (has_gap || names.len() <= 1)
            && own.iter().any(|it| summing.contains(&(row.number, it.at as u32)));
        let role = match label {
            _ if numbers.is_empty() => Role::Data,
            _ if has_formula || (sure > 0 && is_bare(index)) || (sure > 1 && is_last) => {
                Role::LeftOut
            }
            None if has_gap && named == 0 && adds_up(2) => Role::LeftOut,
            None if has_gap && named == 0 && is_last && amounts.iter().any(|it| *it != 0.0) => {
                Role::Doubtful
            }
            Some(_) if has_gap && adds_up(1) => Role::LeftOut,
            // "Total Energies" may only lack its reference.
            Some((_, is_alone))
                if has_gap
                    && named == 0
                    && (is_alone || is_misplaced || is_outermost || gaps > 1 || is_bare(index)) =>
            {
                Role::LeftOut
            }
            Some((_, true)) if named == 0 && (is_outermost || adds_up(1)) => Role::LeftOut,
            Some(_) if named == 0 && parts.len() > 1 && adds_up(1) => Role::LeftOut,
            Some((_, is_alone)) if (is_alone || named == 0) && adds_up(2) => Role::LeftOut,
            Some((_, is_alone)) if has_gap || (named == 0 && (is_alone || adds_up(1))) => {
                Role::Doubtful
            }
            _ if sure > 0 => Role::Doubtful,
            _ => Role::Data,
        };
        // A row of data has more than a label, unless none has.
        let has_only_label =
            statement.is_short() && (names.len() == 1 || is_bare(index) || (has_gap && named == 1));
        let role = match role {
            Role::Data | Role::Doubtful if has_only_label => {
                let (mut cells, is_sum) = (0..row.cells.len().min(width), adds_up(2));
                let label = cells.find_map(|at| result(rows, index, at, is_sum));
                role.max(statement.role(&amounts, label, is_last))
            }
            role => role,
        };
        if role == Role::LeftOut {
            parts.push(sums.clone());
        } else {
            sums.add(&amounts);
        }
        statement.add(amounts, role);
        roles.push(role);
    }
    // A total may also stand above its rows.
    if let Some(role) = roles.first_mut().filter(|it| **it != Role::LeftOut) {
        let amounts = amounts_of(0);
        if sums.sure_matches(&Running(amounts.clone(), 1), &amounts) > 0 {
            *role = if is_bare(0) { Role::LeftOut } else { Role::Doubtful };
        }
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
