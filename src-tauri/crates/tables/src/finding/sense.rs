//! What one cell may mean, before its column has had its say.

use city_documents::{Amount, Datum, Day, Order, Point, as_shown, is_code};

/// What people write where they have no value.
const PLACEHOLDERS: [&str; 14] =
    ["-", "–", "—", "--", "?", "n/a", "na", "n.a.", "null", "none", "nan", "tbc", "tbd", "k.a."];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sense {
    Blank,
    /// Its value with a dot, and with a comma, before the decimals, if it can be read so.
    Number([Option<f64>; 2], Option<&'static str>),
    /// With the day first, and with the month first.
    Day([Option<Day>; 2]),
    Truth(bool),
    /// Digits that are no quantity, as `00123`.
    Code,
    Words,
    /// An error, or a word for no value. It says nothing about its column.
    Gap,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Kind {
    Number,
    Day,
    Truth,
    Text,
}

impl Sense {
    pub fn of(datum: &Datum) -> Self {
        match datum {
            Datum::Blank => Self::Blank,
            Datum::Number(value, sign) => Self::Number([Some(as_shown(*value)); 2], *sign),
            Datum::Day(day) => Self::Day([Some(*day); 2]),
            Datum::Truth(truth) => Self::Truth(*truth),
            Datum::Error(_) | Datum::Uncalculated => Self::Gap,
            Datum::Text(text) => Self::of_text(text),
        }
    }

    fn of_text(text: &str) -> Self {
        if !text.is_ascii() && text.contains(|it| ('０'..='９').contains(&it)) {
            let narrow = |it: char| {
                if ('！'..='～').contains(&it) {
                    char::from_u32(it as u32 - 0xfee0)
                } else {
                    Some(it)
                }
            };
            return Self::of_text(&text.chars().filter_map(narrow).collect::<String>());
        }
        let is_error = text.starts_with('#') && (text.ends_with(['!', '?']) || text == "#N/A");
        if is_error || PLACEHOLDERS.iter().any(|it| text.eq_ignore_ascii_case(it)) {
            return Self::Gap;
        } else if !text.bytes().any(|it| it.is_ascii_digit()) {
            let truth = ["false", "true"].iter().position(|it| text.eq_ignore_ascii_case(it));
            return truth.map_or(Self::Words, |at| Self::Truth(at == 1));
        } else if is_code(text) {
            return Self::Code;
        } else if let Ok(whole) = text.parse::<i64>() {
            return Self::Number([Some(whole as f64); 2], None);
        }
        // Spreadsheets write an apostrophe before what they are to keep as text.
        let text = text.trim_start_matches('\'');
        let amounts = [Point::Dot, Point::Comma].map(|point| Amount::with_point(text, point));
        if let Some(amount) = amounts[0].or(amounts[1]) {
            let values = amounts.map(|it| it.map(|amount| as_shown(amount.to_f64())));
            return Self::Number(values, amount.currency);
        }
        match [Order::DayFirst, Order::MonthFirst].map(|order| Day::in_order(text, order)) {
            [None, None] => Self::Words,
            days => Self::Day(days),
        }
    }

    pub fn kind(self) -> Option<Kind> {
        match self {
            Self::Blank | Self::Gap => None,
            Self::Number(..) => Some(Kind::Number),
            Self::Day(_) => Some(Kind::Day),
            Self::Truth(_) => Some(Kind::Truth),
            Self::Code | Self::Words => Some(Kind::Text),
        }
    }

    pub fn is_year(self) -> bool {
        matches!(self, Self::Number([Some(it @ 1900.0..=2100.0), _], None) if it.fract() == 0.0)
    }
}

/// What at least half of a column's cells are. One code makes codes of its whole numbers too.
pub fn kind_of(senses: impl Iterator<Item = Sense>) -> Kind {
    let (mut counts, mut has_code, mut has_amount) = ([0_usize; 4], false, false);
    for sense in senses {
        if let Some(kind) = sense.kind() {
            counts[kind as usize] += 1;
        }
        has_code |= sense == Sense::Code;
        if let Sense::Number([one, other], currency) = sense {
            has_amount |=
                currency.is_some() || one.or(other).is_some_and(|it| it.fract() != 0.0 || it < 0.0);
        }
    }
    let all: usize = counts.iter().sum();
    let is_most = |kind: &Kind| all > 0 && counts[*kind as usize] * 2 >= all;
    match [Kind::Number, Kind::Day, Kind::Truth].into_iter().find(is_most) {
        Some(Kind::Number) if has_code && !has_amount => Kind::Text,
        kind => kind.unwrap_or(Kind::Text),
    }
}
