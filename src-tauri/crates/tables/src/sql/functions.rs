//! Our arithmetic, and our versions of those of SQLite's functions that would surprise.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use city_documents::{Decimal, RoundingStrategy, as_shown};
use rusqlite::{
    Connection, Error, Result,
    functions::{Aggregate, Context, FunctionFlags, WindowAggregate},
    types::{Value, ValueRef},
};

use super::numbers::Number;

pub const NO_NUMBER: &str = "is text, and no number to reckon with";

type Operator = (&'static str, fn(Decimal, Decimal) -> Option<Decimal>, fn(f64, f64) -> f64);

const OPERATORS: [Operator; 5] = [
    ("exact_add", Decimal::checked_add, |a, b| a + b),
    ("exact_subtract", Decimal::checked_sub, |a, b| a - b),
    ("exact_multiply", Decimal::checked_mul, |a, b| a * b),
    // SQLite makes NULL of what is not a number, as it does of its own division by zero.
    ("exact_divide", Decimal::checked_div, |a, b| if b == 0.0 { f64::NAN } else { a / b }),
    ("exact_remainder", Decimal::checked_rem, |a, b| a % b),
];

/// What `+` and `-` have made of an operand that was NULL.
#[derive(Default)]
pub struct Gaps {
    as_zero: AtomicBool,
    as_null: AtomicBool,
}

impl Gaps {
    pub fn notes(&self) -> impl Iterator<Item = String> {
        let all = [
            (&self.as_zero, "Empty cells counted as 0 beside a number, as in Excel."),
            (&self.as_null, "A + or - met NULL and gave NULL, which no sum counts. Use ifnull()."),
        ];
        all.into_iter().filter(|it| it.0.load(Ordering::Relaxed)).map(|it| it.1.to_owned())
    }
}

pub fn add(connection: &Connection, gaps: &Arc<Gaps>) -> Result<()> {
    let flags = || FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    let scalar = |name: &str, count, function: fn(&Context) -> Result<Value>| {
        connection.create_scalar_function(name, count, flags(), move |it| function(it))
    };
    for (name, exact, near) in OPERATORS {
        let adds = matches!(name, "exact_add" | "exact_subtract");
        let of_cells = adds.then(|| (format!("{name}_cells"), Some(Number::ZERO)));
        for (name, blank) in [(name.to_owned(), None)].into_iter().chain(of_cells) {
            let gaps = gaps.clone();
            connection.create_scalar_function(name.as_str(), 2, flags(), move |it| {
                let (mut left, mut right) = (number(it, 0)?, number(it, 1)?);
                if adds && left.is_some() != right.is_some() {
                    let gap = if blank.is_some() { &gaps.as_zero } else { &gaps.as_null };
                    gap.store(true, Ordering::Relaxed);
                    (left, right) = (left.or(blank), right.or(blank));
                }
                Ok(left.zip(right).map(|(left, right)| left.with(right, exact, near).value()))
            })?;
        }
    }
    for (name, sum) in [("sum", Sum::OrNull), ("total", Sum::OrZero), ("avg", Sum::Mean)] {
        connection.create_window_function(name, 1, flags(), sum)?;
    }
    scalar("round", 1, round)?;
    scalar("round", 2, round)?;
    scalar("exact_number", 1, |it| Ok(number(it, 0)?.map_or(Value::Null, Number::value)))?;
    scalar("abs", 1, |it| {
        let size = |it: Number| if it.real() < 0.0 { it.negated() } else { it };
        Ok(number(it, 0)?.map(size).map_or(Value::Null, Number::value))
    })?;
    scalar("number_if_any", 1, |it| match text(it, 0) {
        Some(text) => Ok(text.parse().map_or(Value::Text(text), Value::Real)),
        None => Ok(Value::Null),
    })?;
    // SQLite's own know the case of no letter with an accent.
    scalar("lower", 1, |it| Ok(text(it, 0).map(|text| text.to_lowercase()).into()))?;
    scalar("upper", 1, |it| Ok(text(it, 0).map(|text| text.to_uppercase()).into()))?;
    scalar("like", 2, |it| {
        let both = text(it, 0).zip(text(it, 1));
        Ok(both.map(|(pattern, text)| is_like(&pattern, &text)).into())
    })
}

fn number(arguments: &Context, at: usize) -> Result<Option<Number>> {
    Number::of(arguments.get_raw(at)).map_err(|text| {
        let text: String = text.chars().take(40).collect();
        Error::UserFunctionError(format!("“{text}” {NO_NUMBER}").into())
    })
}

fn text(arguments: &Context, at: usize) -> Option<String> {
    match arguments.get_raw(at) {
        ValueRef::Null => None,
        ValueRef::Integer(whole) => Some(whole.to_string()),
        ValueRef::Real(real) => Some(real.to_string()),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
            Some(String::from_utf8_lossy(bytes).into())
        }
    }
}

/// A half goes away from zero, as in Excel, and places below zero round to tens and hundreds.
fn round(arguments: &Context) -> Result<Value> {
    let places = if arguments.len() > 1 { number(arguments, 1)? } else { Some(Number::ZERO) };
    let Some((value, places)) = number(arguments, 0)?.zip(places) else { return Ok(Value::Null) };
    let decimal = match value {
        Number::Exact(decimal) => Some(decimal),
        Number::Near(real) => as_shown(real).to_string().parse().ok(),
    };
    let (places, away) =
        (places.real().clamp(-18.0, 28.0) as i32, RoundingStrategy::MidpointAwayFromZero);
    let unit = Decimal::from(10_i64.pow(places.min(0).unsigned_abs()));
    let rounded = decimal.and_then(|it| {
        (it / unit).round_dp_with_strategy(places.max(0).unsigned_abs(), away).checked_mul(unit)
    });
    Ok(rounded.map_or(value, Number::Exact).value())
}

fn is_like(pattern: &str, text: &str) -> bool {
    let [pattern, text] =
        [pattern, text].map(|it| Vec::from_iter(it.chars().flat_map(char::to_lowercase)));
    let fits = |piece: &[char], at: usize| {
        let here = text.get(at..at + piece.len());
        here.is_some_and(|here| piece.iter().zip(here).all(|(a, b)| *a == '_' || a == b))
    };
    let pieces: Vec<_> = pattern.split(|it| *it == '%').collect();
    let [first, middle @ .., last] = &pieces[..] else {
        return pattern.len() == text.len() && fits(&pattern, 0);
    };
    let reached = middle.iter().try_fold(first.len(), |from, piece| {
        (from..=text.len()).find(|at| fits(piece, *at)).map(|at| at + piece.len())
    });
    fits(first, 0)
        && reached.is_some_and(|at| at + last.len() <= text.len())
        && fits(last, text.len() - last.len())
}

enum Sum {
    OrNull,
    OrZero,
    Mean,
}

/// The sum, and of how many values.
type SoFar = (Number, i64);

impl Aggregate<SoFar, Value> for Sum {
    fn init(&self, _: &mut Context<'_>) -> Result<SoFar> {
        Ok((Number::ZERO, 0))
    }

    fn step(&self, arguments: &mut Context<'_>, so_far: &mut SoFar) -> Result<()> {
        if let Some(value) = number(arguments, 0)? {
            *so_far = (so_far.0.plus_closely(value), so_far.1 + 1);
        }
        Ok(())
    }

    fn finalize(&self, _: &mut Context<'_>, mut so_far: Option<SoFar>) -> Result<Value> {
        self.value(so_far.as_mut())
    }
}

impl WindowAggregate<SoFar, Value> for Sum {
    fn value(&self, so_far: Option<&mut SoFar>) -> Result<Value> {
        Ok(match (self, so_far.map_or((Number::ZERO, 0), |it| *it)) {
            (Self::OrNull | Self::Mean, (_, 0)) => Value::Null,
            (Self::Mean, (sum, count)) => {
                sum.with(Number::Exact(count.into()), Decimal::checked_div, |a, b| a / b).value()
            }
            (_, (sum, _)) => sum.value(),
        })
    }

    fn inverse(&self, arguments: &mut Context<'_>, so_far: &mut SoFar) -> Result<()> {
        if let Some(value) = number(arguments, 0)? {
            *so_far = (so_far.0.plus_closely(value.negated()), so_far.1 - 1);
        }
        Ok(())
    }
}
