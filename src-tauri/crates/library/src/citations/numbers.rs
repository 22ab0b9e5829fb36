//! The numbers in a text, and the one that a figure's mark is about.

use std::{ops::Range, sync::LazyLock};

use city_documents::{Amount, Decimal, Point};
use regex::Regex;

pub const POINTS: [Point; 2] = [Point::Dot, Point::Comma];
const SCALES: [(&str, u32); 3] = [
    ("k thousand tsd mil mille", 3),
    ("m mn mm million millions mio millionen millones milioni milhões miljoen", 6),
    ("b bn billion billions mrd milliarden milliard milliards miliardi", 9),
];
const ROUGHLY: &str = "about around roughly approximately approx nearly almost some circa ca etwa \
    rund ungefähr environ unos aproximadamente cerca ongeveer około";
const BEFORE_YEARS: &str = "in of for since during until year fy q h im für en de du nel em";
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec";

pub static NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let spaced = r"(?-u:\b)[0-9]{1,3}(?: [0-9]{3})+(?:[.,][0-9]+)?(?-u:\b)";
    Regex::new(&format!(r"{spaced}|[0-9]+(?:[.,'’\u{{a0}}\u{{2009}}\u{{202f}}][0-9]+)*"))
        .expect("the pattern is valid")
});

/// `point` settles only what the digits leave open, as `1,234` does.
pub fn value(digits: &str, point: Point) -> Option<Decimal> {
    Amount::read(digits, point).map(|amount| amount.value)
}

fn may_be_thousands(value: Decimal) -> bool {
    value.scale() == 3 && (Decimal::ONE..Decimal::ONE_THOUSAND).contains(&value.abs())
}

/// Where a text has this amount, whatever its sign. A table may put two numbers side by side.
pub fn find(text: &str, amount: Decimal) -> Option<usize> {
    // `1,000` can be read as 1.000, for which a 1 is no source.
    let least = if may_be_thousands(amount) { 3 } else { 0 };
    let is_it = |digits: &str| {
        let mut readings = POINTS.iter().filter_map(|it| value(digits, *it));
        readings.any(|it| it == amount.abs() && it.scale() >= least)
    };
    let found = NUMBER.find_iter(text).find(|number| {
        let whole = number.as_str();
        let is_one = value(whole, Point::Dot).is_some();
        is_it(whole) || whole.split(|it| it == ' ' || (it == ',' && !is_one)).any(is_it)
    });
    found.map(|number| number.start())
}

/// A number with the words and signs beside it that say how much it is.
#[derive(Clone)]
pub struct Written<'t> {
    pub at: Range<usize>,
    pub digits: &'t str,
    pub is_negative: bool,
    pub is_percent: bool,
    /// The power of ten that a word such as "million" stands for.
    pub power: u32,
    /// Whether it shows a part of a whole, so that 0.2 is 20% and never 0.2%.
    is_share: bool,
    is_rough: bool,
    is_money: bool,
    is_date: bool,
}

impl<'t> Written<'t> {
    pub fn at(text: &'t str, digits: Range<usize>) -> Option<Self> {
        let (before, after) = (text.get(..digits.start)?, text.get(digits.end..)?);
        let is_listed = |list: &str, word: &str| list.split_whitespace().any(|it| it == word);
        let is_gap = |it: char| it.is_whitespace() || "*_`".contains(it);
        let is_sign = |it: char| Amount::currency(it.encode_utf8(&mut [0; 4])).is_some();

        let next = after.trim_start_matches(is_gap);
        let word = next.split(|it: char| !it.is_alphabetic()).next().unwrap_or_default();
        let small = word.to_lowercase();
        // `5 m` may be metres, so a letter counts only if it touches the number.
        let is_scale = word.len() > 1 || after.starts_with(word);
        let scale = SCALES.iter().find(|it| is_scale && is_listed(it.0, &small));
        let is_percent =
            next.starts_with('%') || small == "percent" || next.starts_with("per cent");
        let unit = if scale.is_some() { word.len() } else { usize::from(next.starts_with('%')) };
        let end = if unit > 0 { text.len() - next.len() + unit } else { digits.end };

        let unsigned = before.trim_end_matches(|it| is_gap(it) || is_sign(it));
        let minus = unsigned.strip_suffix(['-', '−']).filter(|rest| {
            // A dash with a space after it is a bullet's, and one after a word is a hyphen.
            let gap = before.get(unsigned.len()..).unwrap_or_default();
            !gap.starts_with(char::is_whitespace) && !rest.ends_with(char::is_alphanumeric)
        });
        let lead = minus.unwrap_or(unsigned).trim_end_matches(|it| is_gap(it) || is_sign(it));
        let mut earlier = lead.rsplit(|it: char| !it.is_alphabetic()).filter(|it| !it.is_empty());
        let last = earlier.next().unwrap_or_default();
        let has_code = lead.ends_with(last) && Amount::currency(last).is_some();
        let last = if has_code { earlier.next().unwrap_or_default() } else { last }.to_lowercase();
        let is_money = has_code
            || before.trim_end().ends_with(is_sign)
            || next.starts_with(is_sign)
            || Amount::currency(word).is_some();

        let number = text.get(digits.clone())?;
        let is_month = |word: &str| word.get(..3).is_some_and(|it| is_listed(MONTHS, it));
        let joins = |rest: Option<&str>| rest.is_some_and(|it| it.ends_with(char::is_numeric));
        let is_date = match number.parse::<u32>() {
            _ if is_money || is_percent || scale.is_some() => false,
            Ok(1900..=2100) => {
                is_listed(BEFORE_YEARS, &last)
                    || is_month(&last)
                    || joins(before.strip_suffix(['-', '/']))
                    || after.starts_with(['-', '/'])
            }
            Ok(1..=31) => {
                is_month(&small)
                    || is_month(&last)
                    || before.ends_with(['Q', 'H'])
                    || joins(before.strip_suffix(['-', '/']))
                    || after.starts_with(['-', '/'])
            }
            _ => false,
        };
        Some(Self {
            at: minus.map_or(digits.start, str::len)..end,
            digits: number,
            is_negative: minus.is_some(),
            is_percent,
            power: scale.map_or(0, |it| it.1),
            is_share: false,
            is_rough: is_listed(ROUGHLY, &last) || lead.ends_with(['~', '≈']),
            is_money,
            is_date,
        })
    }

    /// The figure that a mark at the end of this text follows. In "€1,750 for 12 months of 2024",
    /// that is the first.
    pub fn last_in(text: &'t str) -> Option<Self> {
        let all = NUMBER.find_iter(text).filter_map(|it| Self::at(text, it.range()));
        let mut all: Vec<_> = all.collect();
        let mut last = all.pop()?;
        let touches = text.get(last.at.end..)?.chars().all(|it| !it.is_alphanumeric());
        let is_count = |it: &Self| {
            !it.is_money && !it.is_percent && !touches && it.digits.parse::<u8>().is_ok()
        };
        while let Some(earlier) = all.pop() {
            let is_same_clause = !text.get(earlier.at.end..last.at.start)?.contains([';', '|']);
            if is_same_clause && (last.is_date || (is_count(&last) && earlier.is_money)) {
                last = earlier;
            } else {
                break;
            }
        }
        Some(last)
    }

    pub fn as_share(&self, is_share: bool) -> Self {
        Self { is_share: is_share && self.is_percent, ..self.clone() }
    }

    /// Its value, and half of the last digit that it shows.
    pub fn reading(&self, point: Point) -> Option<(Decimal, Decimal)> {
        let value = value(self.digits, point)?;
        let mut step = Decimal::try_new(1, value.scale()).ok()?;
        while self.is_rough && value.scale() == 0 && !value.is_zero() {
            let larger = step.checked_mul(Decimal::TEN)?;
            if !(value % larger).is_zero() {
                break;
            }
            step = larger;
        }
        // "About 1,000" is not 1,499.
        let step = step.min((value / Decimal::from(5)).max(Decimal::ONE));
        let scale = Decimal::from(10_u64.pow(self.power));
        let value = if self.is_negative { -value } else { value };
        Some((value.checked_mul(scale)?, step.checked_mul(scale)? / Decimal::TWO))
    }

    /// `exact` as this number shows it, if it does: 0.125 may be shown as 12.5%.
    pub fn shows(&self, exact: Decimal, point: Point) -> Option<Decimal> {
        let (shown, slack) = self.reading(point)?;
        // Nobody writes 2 as `2,000`.
        if may_be_thousands(shown) && self.digits.ends_with("00") && !self.is_percent {
            return None;
        }
        let in_percent = exact.checked_mul(Decimal::ONE_HUNDRED).filter(|_| self.is_percent);
        let is_near = |it: &Decimal| it.checked_sub(shown).is_some_and(|off| off.abs() <= slack);
        [Some(exact).filter(|_| !self.is_share), in_percent].into_iter().flatten().find(is_near)
    }
}
