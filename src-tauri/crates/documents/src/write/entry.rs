//! What a value that an agent gives becomes in a cell. A model may be able to send only strings, so
//! `"717.97"` is a number and `"2025-03-14"` a date, while `"00123"` stays text.

use serde_json::Value;

use super::fits_xml;
use crate::{Amount, Day, Order, Place, Point, Unwritten, is_code};

// Excel counts characters in UTF-16.
const MAX_TEXT: usize = 32_767;
const MAX_FORMULA: usize = 8_192;
/// Excel keeps 15 digits, and would turn the rest of an account number into zeros.
const MAX_WHOLE: u128 = 999_999_999_999_999;
/// From here up, Excel shows a whole number with an exponent unless it is told not to.
const LONG_WHOLE: f64 = 1e11;
/// In letters. Longer text is wrapped.
pub(super) const WIDEST: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Blank,
    Truth(bool),
    Number(f64, Look),
    Day(Day),
    Text(String),
    /// Without its `=`.
    Formula(String),
}

/// How a number was written.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Look {
    pub decimals: u32,
    pub is_grouped: bool,
    pub(super) unit: Unit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Unit {
    #[default]
    None,
    LongWhole,
    Percent,
    Hours,
    Before(&'static str),
    After(&'static str),
}

/// How to take the strings of a column.
#[derive(Clone, Copy, Default)]
pub struct Manner {
    pub is_text: bool,
    pub has_formulas: bool,
    /// Whether its whole numbers are names, as one such as `00123` shows.
    pub has_codes: bool,
    pub has_decimal_comma: bool,
    pub order: Option<Order>,
}

impl Manner {
    pub const TEXT: Self = Self {
        is_text: true,
        has_formulas: false,
        has_codes: false,
        has_decimal_comma: false,
        order: None,
    };

    pub fn of_column<'a>(values: impl Iterator<Item = &'a Value> + Clone) -> Self {
        let texts = || values.clone().filter_map(Value::as_str);
        let needs_point = |point: Point| {
            texts().any(|it| {
                Amount::with_point(it, point).is_some()
                    && Amount::with_point(it, point.other()).is_none()
            })
        };
        let needs_order = |order: &Order| {
            texts().any(|it| {
                Day::in_order(it, *order).is_some() && Day::in_order(it, order.other()).is_none()
            })
        };
        // `1.200 €`, or `1.234 €` beside `350 €`. Only a price by the litre has three decimals.
        let money = texts().filter_map(|it| Amount::with_point(it, Point::Dot));
        let money = money.filter(|it| !matches!(it.currency, None | Some("$" | "USD" | "GBP")));
        let (open, others): (Vec<_>, Vec<_>) =
            money.map(|it| it.value).partition(|it| it.scale() == 3);
        let groups_with_dot = !open.is_empty()
            && (open.iter().all(|it| it.mantissa() % 10 == 0)
                || others.iter().any(|it| it.scale() == 0));
        let mut orders = [Order::DayFirst, Order::MonthFirst].into_iter().filter(needs_order);
        Self {
            has_codes: texts().any(is_code),
            has_decimal_comma: (groups_with_dot || needs_point(Point::Comma))
                && !needs_point(Point::Dot),
            order: orders.next().filter(|_| orders.next().is_none()),
            ..Self::default()
        }
    }
}

type Fault = fn(Place) -> Unwritten;

impl Entry {
    pub fn of(value: &Value, manner: Manner) -> Result<Self, Fault> {
        let text = match value {
            Value::Null => return Ok(Self::Blank),
            Value::Bool(truth) => return Ok(Self::Truth(*truth)),
            Value::Number(number) => {
                let fits = number.as_i128().is_none_or(|whole| whole.unsigned_abs() <= MAX_WHOLE);
                let value = number.as_f64().filter(|_| fits);
                return Ok(value.map_or_else(
                    || Self::Text(number.to_string()),
                    |it| Self::number(it, Look::default()),
                ));
            }
            Value::Array(_) | Value::Object(_) => return Err(Unwritten::NotAValue),
            Value::String(text) => text.replace(|letter| !fits_xml(letter), "\u{fffd}"),
        };
        // As in Excel, an apostrophe keeps as text what would be something else.
        let kept = text.strip_prefix('\'').filter(|it| {
            it.starts_with('=') || Self::typed(it, Manner::default()).is_some() || is_code(it)
        });
        match () {
            () if text.is_empty() => Ok(Self::Blank),
            () if manner.has_formulas && text.starts_with('=') && text.len() > 1 => {
                Self::formula(&text).map(Self::Formula)
            }
            () if text.encode_utf16().count() > MAX_TEXT => Err(Unwritten::CellTooLong),
            () => Ok(Self::typed(&text, manner)
                .unwrap_or_else(|| Self::Text(kept.unwrap_or(&text).to_owned()))),
        }
    }

    /// How to give a text so that it stays one, though it may look like a number or a date.
    pub fn as_text(text: &str) -> String {
        let is_typed = Self::typed(text, Manner::default()).is_some();
        if is_typed { format!("'{text}") } else { text.to_owned() }
    }

    /// The text of a formula, which may come with its `=`.
    pub fn formula(text: &str) -> Result<String, Fault> {
        if text.encode_utf16().count() > MAX_FORMULA {
            return Err(Unwritten::FormulaTooLong);
        }
        Ok(text.trim().strip_prefix('=').unwrap_or(text).trim().to_owned())
    }

    fn number(value: f64, look: Look) -> Self {
        let is_long = value.abs() >= LONG_WHOLE && value.fract() == 0.0 && look == Look::default();
        Self::Number(value, if is_long { Look { unit: Unit::LongWhole, ..look } } else { look })
    }

    fn typed(text: &str, manner: Manner) -> Option<Self> {
        let text = Some(text.trim()).filter(|it| !manner.is_text && !is_code(it))?;
        if let Some(truth) = ["false", "true"].iter().position(|it| text.eq_ignore_ascii_case(it)) {
            return Some(Self::Truth(truth == 1));
        }
        let day = manner.order.map_or_else(|| Day::certain(text), |order| Day::read(text, order));
        day.map(Self::Day).or_else(|| Self::amount(text, manner)).or_else(|| Self::hours(text))
    }

    fn amount(text: &str, manner: Manner) -> Option<Self> {
        let point = if manner.has_decimal_comma { Point::Comma } else { Point::Dot };
        let amount = Amount::read(text, point)?;
        let digits = text.trim_matches(|it: char| !it.is_ascii_digit());
        let marks = digits.chars().filter(|it| !it.is_ascii_digit()).count();
        let is_bare = amount.value.scale() == 0 && amount.currency.is_none();
        // `555 123 456` is more often a number to ring.
        let is_name = is_bare && (manner.has_codes || digits.contains(' '));
        if is_name
            || amount.value.normalize().mantissa().unsigned_abs() > MAX_WHOLE
                && amount.value.scale() <= 2
        {
            return None;
        }
        let unit = match amount.currency {
            Some(currency)
                if text.trim_end_matches(')').ends_with(|it: char| it.is_ascii_digit()) =>
            {
                Unit::Before(currency)
            }
            Some(currency) => Unit::After(currency),
            None if amount.is_percent => Unit::Percent,
            None => Unit::None,
        };
        let decimals = amount.value.scale() - 2 * u32::from(amount.is_percent);
        let is_grouped = amount.currency.is_some() || marks > usize::from(decimals > 0);
        Some(Self::number(amount.to_f64(), Look { decimals, is_grouped, unit }))
    }

    fn hours(text: &str) -> Option<Self> {
        let (hours, minutes) =
            text.split_once(':').filter(|it| it.1.len() == 2 && !text.contains('+'))?;
        let (hours, minutes) =
            (hours.parse::<u8>().ok()?, minutes.parse::<u8>().ok().filter(|it| *it < 60)?);
        let look = Look { unit: Unit::Hours, ..Look::default() };
        Some(Self::Number((f64::from(hours) * 60.0 + f64::from(minutes)) / 1_440.0, look))
    }

    /// A sentence on a date that has stayed text, or on money that may have been meant as thousands.
    pub fn doubt(&self, place: &Place) -> Option<String> {
        if let Self::Number(
            number,
            Look { decimals: 3, unit: Unit::Before(_) | Unit::After(_), .. },
        ) = self
            && (1.0..1000.0).contains(&number.abs())
        {
            return Some(format!(
                "{number} in {place} has three decimals. If thousands were meant, write no dot."
            ));
        }
        let Self::Text(text) = self else { return None };
        (Day::read(text, Order::DayFirst).is_some() && Day::certain(text).is_none()).then(|| {
            format!("“{text}” in {place} is text, since either number may be the month. Write a date as 2025-03-14.")
        })
    }
}

impl Look {
    /// Whether the number would say something else without its format.
    pub fn has_unit(&self) -> bool {
        self.unit != Unit::None
    }

    /// Whether it is likely money, with its cents.
    pub(super) fn is_amount(&self) -> bool {
        self.decimals >= 2 && self.unit != Unit::Percent
    }

    /// Excel's code for it, unless Excel shows it so anyway.
    pub fn code(&self) -> Option<String> {
        let sign = |currency| match currency {
            "EUR" => "€",
            "GBP" => "£",
            other => other,
        };
        let point = if self.decimals > 0 { "." } else { "" };
        let whole = if self.is_grouped { "#,##0" } else { "0" };
        let digits = format!("{whole}{point}{}", "0".repeat(self.decimals as usize));
        Some(match self.unit {
            Unit::None if digits == "0" || self.decimals > 6 => return None,
            Unit::None | Unit::LongWhole => digits,
            Unit::Percent => digits + "%",
            Unit::Hours => "[h]:mm".to_owned(),
            Unit::Before(currency) if sign(currency).chars().count() > 1 => {
                format!("\"{currency} \"{digits}")
            }
            Unit::Before(currency) => format!("\"{}\"{digits}", sign(currency)),
            Unit::After(currency) => format!("{digits}\" {}\"", sign(currency)),
        })
    }
}

impl Day {
    pub fn format_code(self) -> &'static str {
        if self.has_time() { "yyyy\\-mm\\-dd\\ hh:mm" } else { "yyyy\\-mm\\-dd" }
    }
}

/// In letters, with room for a format's signs, for a filter's button, and for a formula's result.
pub fn column_width<'a>(values: impl Iterator<Item = &'a Value>) -> usize {
    let width = |value: &Value| match value.as_str() {
        Some(text) if text.starts_with('=') => 12,
        Some(text) => text
            .lines()
            .map(|it| it.chars().map(|it| 1 + usize::from(it > '\u{2e80}')).sum())
            .max()
            .unwrap_or(0),
        None => value.to_string().len(),
    };
    (values.map(width).max().unwrap_or(0) + 4).clamp(10, WIDEST)
}
