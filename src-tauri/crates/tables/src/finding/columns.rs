//! Types a table's columns. Each settles for itself what `1,234` and `03/04/2025` mean.

use std::{collections::HashMap, sync::Arc};

use city_documents::{Customs, Datum, Day, Order, Point};

use super::{
    Row,
    sense::{Kind, Sense, kind_of},
    years,
};

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Number(f64),
    Day(Day),
    Text(Arc<str>),
}

pub struct Column {
    pub name: String,
    /// Where it is in the sheet.
    pub at: usize,
    pub kind: Kind,
    /// Whether numbers in it were taken for dates.
    pub counts_days: bool,
    pub values: Vec<Value>,
    /// Empty if no value has one.
    pub currencies: Vec<Option<&'static str>>,
    /// How many cells can be read only the first way, and only the second.
    votes: [usize; 2],
    /// The cells that can be read both ways, each with its value the second way.
    open: Vec<(usize, Value)>,
    /// A row whose reading had to be assumed.
    pub assumed: Option<usize>,
    /// Its dates with the year at the other end, if it may be there.
    pub other_years: Option<years::Other>,
}

impl Column {
    /// What can be read both ways is read with a dot, or with the day first, until it is settled.
    pub fn new(name: String, at: usize, rows: &[Row], customs: Customs) -> Self {
        // Dates are slow to read, and a long table repeats them.
        let mut days = HashMap::new();
        let senses = rows.iter().map(|row| match row.cell(at) {
            Datum::Text(text) if !days.is_empty() => {
                *days.entry(&**text).or_insert_with(|| row.sense(at))
            }
            cell => {
                let sense = Sense::of(cell);
                if let (Datum::Text(text), Sense::Day(_)) = (cell, sense) {
                    days.insert(&**text, sense);
                }
                sense
            }
        });
        let mut senses: Vec<_> = senses.collect();
        let other_years = years::settle(&name, (rows, at), &mut senses, customs);
        let counts_days = as_days(&name, &mut senses);
        let kind = kind_of(senses.iter().copied());
        let (values, currencies, votes, open, assumed) = Default::default();
        let mut column = Self {
            name,
            at,
            kind,
            counts_days,
            values,
            currencies,
            votes,
            open,
            assumed,
            other_years,
        };
        for (index, (row, sense)) in rows.iter().zip(senses).enumerate() {
            let value = match (kind, sense, row.cell(at)) {
                (_, _, Datum::Blank | Datum::Error(_) | Datum::Uncalculated) => Value::Null,
                (Kind::Text, _, Datum::Text(text)) => Value::Text(text.clone()),
                (Kind::Text, _, other) => Value::Text(other.to_string().into()),
                (Kind::Number, Sense::Number(readings, currency), _) => {
                    if currency.is_some() {
                        column.currencies.resize(rows.len(), None);
                        column.currencies[index] = currency;
                    }
                    column.either(index, readings.map(|it| it.map(Value::Number)))
                }
                (Kind::Day, Sense::Day(readings), _) => {
                    column.either(index, readings.map(|it| it.map(Value::Day)))
                }
                (Kind::Truth, Sense::Truth(truth), _) => Value::Number(f64::from(truth)),
                _ => Value::Null,
            };
            column.values.push(value);
        }
        column
    }

    fn either(&mut self, index: usize, readings: [Option<Value>; 2]) -> Value {
        match readings {
            [Some(first), Some(second)] => {
                self.open.extend((first != second).then_some((index, second)));
                first
            }
            [Some(only), None] => {
                self.votes[0] += 1;
                only
            }
            [None, only] => {
                self.votes[1] += 1;
                only.unwrap_or(Value::Null)
            }
        }
    }

    /// `told` and `usual` say whether the second way is meant.
    fn settle(&mut self, told: Option<bool>, usual: bool) {
        let own = leaning(self.votes);
        let is_clear = own.is_some() && self.votes.contains(&0);
        let is_second = own.filter(|_| is_clear).or(told).or(own).unwrap_or(usual);
        self.assumed = self.open.first().map(|it| it.0).filter(|_| !is_clear && told.is_none());
        for (index, value) in self.open.drain(..).filter(|_| is_second) {
            self.values[index] = value;
        }
    }
}

/// A date that has lost its format is Excel's count of days. Its heading or its neighbours tell.
fn as_days(heading: &str, senses: &mut [Sense]) -> bool {
    let serial = |sense: &Sense| match sense {
        Sense::Number([Some(days @ 20_000.0..70_000.0), _], None) => Day::of_serial(*days, false),
        _ => None,
    };
    let heading = heading.to_lowercase();
    let last = heading.rsplit(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
    let is_named =
        matches!(last, "date" | "fecha") && !heading.contains("to date") || last.ends_with("datum");
    let mut numbers = senses.iter().filter(|it| matches!(it, Sense::Number(..))).peekable();
    let are_days = numbers.peek().is_some()
        && numbers.all(|it| serial(it).is_some())
        && (is_named || kind_of(senses.iter().copied()) == Kind::Day);
    for sense in senses.iter_mut().filter(|_| are_days) {
        *sense = serial(sense).map_or(*sense, |day| Sense::Day([Some(day); 2]));
    }
    are_days
}

/// Whether more speaks for the second way than for the first.
fn leaning([first, second]: [usize; 2]) -> Option<bool> {
    (first != second).then_some(second > first)
}

/// What a column leaves open is settled by the caller, the other columns, the file, or the region.
pub fn settle(columns: &mut [Column], customs: Customs, point: Option<Point>) {
    let all = |kind| {
        let alike = columns.iter().filter(|it| it.kind == kind);
        leaning(alike.fold([0, 0], |sum, it| [sum[0] + it.votes[0], sum[1] + it.votes[1]]))
    };
    let has_comma = all(Kind::Number).or(point.map(|it| it == Point::Comma));
    let mut currencies = columns.iter().flat_map(|it| &it.currencies).flatten();
    let is_european = has_comma == Some(true) || currencies.any(|it| matches!(*it, "EUR" | "GBP"));
    let month_first =
        all(Kind::Day).unwrap_or(!is_european && Order::of_region() == Order::MonthFirst);
    let has_comma = has_comma.unwrap_or(Point::of_region() == Point::Comma);
    for column in columns {
        match column.kind {
            Kind::Day => column.settle(customs.day_first.map(|it| !it), month_first),
            _ => column.settle(customs.decimal_comma, has_comma),
        }
    }
}
