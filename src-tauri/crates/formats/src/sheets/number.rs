//! A number as its format shows it.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

use city_documents::{Amount, Datum, Day, Point, as_shown};
use ssfmt::{DateSystem, FormatOptions, NumberFormat, ast::FormatPart};

use super::value::{plain, valued, with_date, with_value};

const LAST_DAY: f64 = 2_958_466.0;
/// The most that the format General shows.
const GENERAL_CHARS: usize = 11;
const MAX_KNOWN_DATES: usize = 4_000;

#[derive(Default)]
pub struct Numbers {
    format: Option<NumberFormat>,
    options: FormatOptions,
    is_date: bool,
    /// Whether it counts hours or minutes on, as `[h]:mm` does.
    is_duration: bool,
    /// How finely it shows the time.
    steps_a_day: f64,
    /// Whether it may show thousands or millions.
    scales: bool,
    /// Dates are slow to write, and a long table repeats them.
    dates: RefCell<HashMap<u64, String>>,
    /// The currency that it shows, and whether it pads with zeros.
    unit: OnceCell<(Option<&'static str>, bool)>,
}

impl Numbers {
    /// `code` is the workbook's own for that id, if it has one.
    pub fn new(id: u32, code: Option<&str>, from_1904: bool) -> Self {
        let code = match (id, code) {
            // Excel shows these as the computer's region has it, so the order of day and month is open.
            (14 | 27..=31 | 36 | 50..=58, _) => "yyyy-mm-dd",
            (22, _) => "yyyy-mm-dd hh:mm",
            (_, Some(code)) => code,
            (32..=35, _) => "hh:mm:ss",
            (47, _) => "mm:ss.0",
            _ => ssfmt::format_code_from_id(id).unwrap_or_default(),
        };
        let is_plain = matches!(code, "" | "@") || code.eq_ignore_ascii_case("general");
        let code = with_usual_calendar(code);
        let format = NumberFormat::parse(&code).ok().filter(|it| !is_plain && !is_garbled(it));
        let parts = || format.iter().flat_map(|it| it.sections()).flat_map(|it| &it.parts);
        let date_system = if from_1904 { DateSystem::Date1904 } else { DateSystem::Date1900 };
        Self {
            options: FormatOptions { date_system, ..FormatOptions::default() },
            is_date: parts().any(FormatPart::is_date_part),
            is_duration: parts().any(|part| matches!(part, FormatPart::Elapsed(_))),
            steps_a_day: if code.contains("s.0") { 86_400_000.0 } else { 86_400.0 },
            scales: code.split(',').skip(1).any(|after| !after.starts_with(['#', '0', '?'])),
            format,
            dates: RefCell::default(),
            unit: OnceCell::new(),
        }
    }

    /// The format that a formula gives to `TEXT`, unless it is in another language or is not known.
    pub fn of_formula(code: &str) -> Option<Self> {
        let (numbers, mut end) = (Self::new(0, Some(code), false), None);
        let is_english = code.chars().all(|letter| {
            match (end, letter) {
                (Some('\\'), _) => end = None,
                (Some(it), _) => end = (it != letter).then_some(it),
                (None, '"') => end = Some('"'),
                (None, '[') => end = Some(']'),
                (None, '\\' | '_' | '*') => end = Some('\\'),
                _ => return !letter.is_alphabetic() || "ymdhsapeYMDHSAPE".contains(letter),
            }
            true
        });
        let is_general = code == "@" || code.eq_ignore_ascii_case("general");
        (is_general || (is_english && numbers.format.is_some())).then_some(numbers)
    }

    pub fn is_date(&self) -> bool {
        self.is_date
    }

    pub fn datum(&self, value: f64) -> Datum {
        let Some(format) = &self.format else { return Datum::Number(value, None) };
        let (currency, is_padded) = *self.unit.get_or_init(|| {
            let one = format.format(1.0, &self.options);
            (Amount::read(&one, Point::Dot).and_then(|it| it.currency), one.starts_with("00"))
        });
        if !self.is_date {
            let padded = || Datum::text(&format.format(value, &self.options));
            return if is_padded && value.fract() == 0.0 {
                padded()
            } else {
                Datum::Number(value, currency)
            };
        }
        if (self.is_duration || value < 1.0) && value >= 0.0 {
            return clock((value * 86_400.0).round() as u64);
        }
        let from_1904 = self.options.date_system == DateSystem::Date1904;
        Day::of_serial(value, from_1904).map_or(Datum::Number(value, None), Datum::Day)
    }

    pub fn number(&self, value: f64) -> String {
        let Some(format) = self.format_for(value) else { return plain(value) };
        if !self.is_date {
            return with_value(self.shown(format, value).trim(), value, &['.']);
        }
        let (value, mut known) = (self.in_steps(value), self.dates.borrow_mut());
        if known.len() == MAX_KNOWN_DATES {
            known.clear();
        }
        let shown = || self.date(self.shown(format, value).trim(), value);
        known.entry(value.to_bits()).or_insert_with(shown).clone()
    }

    /// As `TEXT` gives it, if that is sure.
    pub fn written(&self, value: f64) -> Option<String> {
        match self.format {
            Some(_) => Some(self.shown(self.format_for(value)?, value)),
            None => Some(plain(value)).filter(|it| it.len() <= GENERAL_CHARS),
        }
    }

    pub fn written_text(&self, text: &str) -> String {
        let format = self.format.as_ref();
        format.map_or_else(|| text.to_owned(), |it| it.format_text(text, &self.options))
    }

    fn format_for(&self, value: f64) -> Option<&NumberFormat> {
        let fits = if self.is_date { 0.0..LAST_DAY } else { -1e15..1e15 };
        self.format.as_ref().filter(|_| fits.contains(&value))
    }

    /// The library rounds 23:59:59.9 to midnight, and stays on the same day.
    fn in_steps(&self, value: f64) -> f64 {
        (value * self.steps_a_day).round() / self.steps_a_day
    }

    fn shown(&self, format: &NumberFormat, value: f64) -> String {
        if self.is_date {
            return format.format(self.in_steps(value), &self.options);
        }
        // The library rounds 1.005 down, and cuts off a whole number that it scales.
        let nudge =
            if self.scales || value.fract() != 0.0 { 1.0 + 2.0 * f64::EPSILON } else { 1.0 };
        let own =
            format.sections().get(if value < 0.0 { 1 } else { 2 * usize::from(value == 0.0) });
        let is_blank = !format.has_condition()
            && format.sections().len() > 1
            && own.is_some_and(|section| section.parts.is_empty() && section.color.is_none());
        if is_blank {
            return String::new();
        }
        let shown = format.format(as_shown(value) * nudge, &self.options);
        // What is rounded to nothing has no minus.
        let is_nothing = value < 0.0
            && format.sections().len() == 1
            && !shown.contains(|it| matches!(it, '1'..='9'));
        shown.strip_prefix('-').filter(|_| is_nothing).map(str::to_owned).unwrap_or(shown)
    }

    /// A format can put words around text too, or hide it.
    pub fn text(&self, text: String) -> String {
        match self.format.as_ref().filter(|format| format.sections().len() == 4) {
            Some(format) => match format.format_text(&text, &self.options).trim() {
                shown if shown.contains(text.trim()) => shown.to_owned(),
                shown => valued(shown, &text),
            },
            None => text,
        }
    }

    fn date(&self, shown: &str, value: f64) -> String {
        let written = |code| ssfmt::format(value, code, &self.options).unwrap_or_default();
        match value {
            _ if self.is_duration || (value < 1.0 && shown.contains(':')) => shown.to_owned(),
            ..366.0 if shown.contains(':') && !shown.contains(['/', '-']) => {
                valued(shown, &written("[h]:mm:ss"))
            }
            _ => with_date(shown, &written("yyyy-mm-dd hh:mm:ss")),
        }
    }
}

/// A time of day, or a length of time.
pub fn clock(seconds: u64) -> Datum {
    let time = format!("{:02}:{:02}:{:02}", seconds / 3_600, seconds / 60 % 60, seconds % 60);
    Datum::text(time.strip_suffix(":00").unwrap_or(&time))
}

/// In `EUR 0.00`, which lacks its quotes, the library takes `E` for a year.
fn is_garbled(format: &NumberFormat) -> bool {
    let is_digit = |part: &FormatPart| matches!(part, FormatPart::Digit(_));
    format.sections().iter().any(|it| it.has_date_parts() && it.parts.iter().any(is_digit))
}

/// Without the years of Japan's and Taiwan's eras, or their numerals, which the library lacks.
fn with_usual_calendar(code: &str) -> String {
    let mut code = code.to_owned();
    if code.contains("[$-") && !code.to_ascii_lowercase().contains("general") {
        for (era, usual) in [("ggge", "yyyy"), ("gge", "yyyy"), ("ge", "yyyy"), ("]e", "]yyyy")] {
            code = code.replace(era, usual);
        }
    }
    ["[DBNum1]", "[DBNum2]", "[DBNum3]"]
        .iter()
        .fold(code, |code, numerals| code.replace(numerals, ""))
}
