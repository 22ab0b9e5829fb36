//! Arithmetic in decimals. SQLite holds each number as the binary fraction nearest to it, from which
//! its 15 digits can be told again.

use city_documents::{Decimal, nearest};
use rusqlite::types::{Value, ValueRef};

const MAX_DIGITS: f64 = 1e15;

#[derive(Clone, Copy)]
pub enum Number {
    Exact(Decimal),
    /// Such as a third, or one too large for decimals.
    Near(f64),
}

impl Number {
    pub const ZERO: Self = Self::Exact(Decimal::ZERO);

    /// Text must be a plain number, or a time such as `7:30`, which counts as hours.
    pub fn of(value: ValueRef) -> Result<Option<Self>, String> {
        Ok(Some(match value {
            ValueRef::Null => return Ok(None),
            ValueRef::Integer(whole) => Self::Exact(whole.into()),
            ValueRef::Real(real) => Self::of_real(real),
            ValueRef::Text(bytes) | ValueRef::Blob(bytes) => {
                let text = String::from_utf8_lossy(bytes);
                let plain = text.trim().parse().ok().map(Self::Exact);
                plain.or_else(|| hours(&text).map(Self::of_real)).ok_or(text)?
            }
        }))
    }

    pub fn of_real(real: f64) -> Self {
        let mut unit = 1.0;
        for scale in 0..=15 {
            let digits = (real * unit).round();
            if digits.abs() >= MAX_DIGITS * 4.0 {
                break;
            } else if digits / unit == real && (digits.abs() < MAX_DIGITS || scale <= 2) {
                return Self::Exact(Decimal::new(digits as i64, scale));
            }
            unit *= 10.0;
        }
        Self::Near(real)
    }

    pub fn real(self) -> f64 {
        match self {
            Self::Exact(decimal) => nearest(decimal),
            Self::Near(real) => real,
        }
    }

    pub fn with(
        self,
        other: Self,
        exact: fn(Decimal, Decimal) -> Option<Decimal>,
        near: fn(f64, f64) -> f64,
    ) -> Self {
        if let (Self::Exact(left), Self::Exact(right)) = (self, other)
            && let Some(result) = exact(left, right)
        {
            return Self::Exact(result);
        }
        Self::Near(near(self.real(), other.real()))
    }

    /// For a sum, whose error would grow with each row if it went on in binary fractions.
    pub fn plus_closely(self, other: Self) -> Self {
        let other = match other {
            Self::Near(real) if real.abs() > 1e-9 => {
                Decimal::from_f64_retain(real).map_or(other, Self::Exact)
            }
            _ => other,
        };
        self.with(other, Decimal::checked_add, |a, b| a + b)
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Exact(decimal) => Self::Exact(-decimal),
            Self::Near(real) => Self::Near(-real),
        }
    }

    pub fn value(self) -> Value {
        match self {
            Self::Exact(decimal) if decimal.is_integer() => {
                i64::try_from(decimal).map_or_else(|_| Value::Real(self.real()), Value::Integer)
            }
            _ => Value::Real(self.real()),
        }
    }
}

pub fn hours(text: &str) -> Option<f64> {
    let parts: Vec<u32> = text.split(':').map(|it| it.parse().ok()).collect::<Option<_>>()?;
    let seconds = parts.iter().zip([3_600.0, 60.0, 1.0]).map(|(it, each)| f64::from(*it) * each);
    (2..=3).contains(&parts.len()).then(|| seconds.sum::<f64>() / 3_600.0)
}
