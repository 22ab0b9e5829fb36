//! Finds the rows that are what is left of others, such as a profit, in a table with no formulas.

use super::totals::Role;

/// A statement has no more rows than this.
const MAX_ROWS: usize = 300;
const MAX_TOTALS: usize = 8;

/// The rows so far, each with its amounts and whether it is a total.
#[derive(Default)]
pub struct Statement(Vec<(Vec<f64>, bool)>);

impl Statement {
    pub fn add(&mut self, amounts: Vec<f64>, role: Role) {
        if self.is_short() {
            self.0.push((amounts, role == Role::LeftOut));
        }
    }

    pub fn is_short(&self) -> bool {
        self.0.len() < MAX_ROWS
    }

    /// `label` is there if a word speaks of a result, and says whether the label is a result's.
    pub fn role(&self, amounts: &[f64], label: Option<bool>, is_last: bool) -> Role {
        let filled = amounts.iter().filter(|it| **it != 0.0).count();
        let matches = |candidates: fn(&Self, usize) -> Vec<f64>| {
            let is_one = |(at, amount): &(usize, &f64)| {
                let is_same = |it: &f64| (it.abs() - amount.abs()).abs() < 0.005;
                **amount != 0.0 && candidates(self, *at).iter().any(is_same)
            };
            Some(amounts.iter().enumerate().filter(is_one).count()).filter(|it| it * 2 >= filled)
        };
        let of_totals = matches(Self::of_totals).unwrap_or(0);
        let is_left_over = || of_totals > 0 || matches(Self::of_rows).is_some();
        match label {
            _ if filled == 0 => Role::Data,
            Some(true) if is_left_over() => Role::LeftOut,
            _ if of_totals > 1 && !self.is_one_figure(amounts) => Role::LeftOut,
            _ if of_totals > 0 && is_last && self.0.last().is_some_and(|it| it.1) => Role::LeftOut,
            // A "Fishing net" may cost what is left of other rows.
            Some(false) if is_left_over() => Role::Doubtful,
            None if of_totals > 0 => Role::Doubtful,
            Some(true) if self.0.len() > 1 => Role::Doubtful,
            _ => Role::Data,
        }
    }

    /// Columns in proportion, such as a month's and a year's, all match by the same chance.
    fn is_one_figure(&self, amounts: &[f64]) -> bool {
        let Some((totals, _)) = self.0.iter().rfind(|it| it.1) else { return true };
        let filled = amounts.iter().zip(totals).filter(|(amount, _)| **amount != 0.0);
        let mut shares = filled.map(|(amount, total)| total / amount);
        let first = shares.next().unwrap_or_default();
        shares.all(|it| (it - first).abs() < 1e-9)
    }

    /// The last total with the rows since, or else with an earlier total.
    fn of_totals(&self, column: usize) -> Vec<f64> {
        let since = self.0.iter().rev().take_while(|it| !it.1);
        let mut totals = self.0.iter().rev().filter(|it| it.1).map(|it| it.0[column]);
        let Some(last) = totals.next() else { return Vec::new() };
        let others: Vec<f64> = match since.clone().next() {
            Some(_) => vec![since.map(|it| it.0[column]).sum()],
            None => totals.take(MAX_TOTALS).collect(),
        };
        others.into_iter().filter(|it| *it != 0.0).flat_map(|it| [last - it, last + it]).collect()
    }

    /// The rows of data up to some point, less all those after it.
    fn of_rows(&self, column: usize) -> Vec<f64> {
        let data: Vec<_> = self.0.iter().filter(|it| !it.1).map(|it| it.0[column]).collect();
        let all: f64 = data.iter().sum();
        let each = data.iter().filter(|_| data.len() > 1).scan(0.0, |before, amount| {
            *before += amount;
            Some(2.0 * *before - all)
        });
        each.collect()
    }
}
