//! A number as its format shows it.

use std::{
    cell::{OnceCell, RefCell},
    collections::HashMap,
};

use city_documents::{Amount, Datum, Day, Point};
use ssfmt::{DateSystem, FormatOptions, NumberFormat, ast::FormatPart};

use super::value::{plain, valued, with_date, with_value};

const LAST_DAY: f64 = 2_958_466.0;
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
        let fits = if self.is_date { 0.0..LAST_DAY } else { -1e15..1e15 };
        let Some(format) = self.format.as_ref().filter(|_| fits.contains(&value)) else {
            return plain(value);
        };
        if self.is_date {
            // The library rounds 23:59:59.9 to midnight, and stays on the same day.
            let value = (value * self.steps_a_day).round() / self.steps_a_day;
            let mut known = self.dates.borrow_mut();
            if known.len() == MAX_KNOWN_DATES {
                known.clear();
            }
            let shown = || self.date(format.format(value, &self.options).trim(), value);
            return known.entry(value.to_bits()).or_insert_with(shown).clone();
        }
        // The library rounds 1.005 down, and cuts off a whole number that it scales.
        let nudge =
            if self.scales || value.fract() != 0.0 { 1.0 + 2.0 * f64::EPSILON } else { 1.0 };
        let own =
            format.sections().get(if value < 0.0 { 1 } else { 2 * usize::from(value == 0.0) });
        let is_blank = !format.has_condition()
            && format.sections().len() > 1
            && own.is_some_and(|section| section.parts.is_empty() && section.color.is_none());
        let shown =
            if is_blank { String::new() } else { format.format(value * nudge, &self.options) };
        with_value(shown.trim(), value, &['.'])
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
