//! The rows of `units.yml` and `parcels.yml`: `- key: value ; key: value`, under headings.

use super::Source;
use crate::value;

pub struct Row<'a> {
    pub line: usize,
    /// The heading at the margin, such as `units`.
    pub section: &'a str,
    /// The indented heading, such as an agent's name.
    pub heading: Option<String>,
    /// What follows the dash, then the lines that continue it, each with its number.
    lines: Vec<(usize, &'a str)>,
}

impl<'a> Row<'a> {
    fn find(&self, key: &str) -> Option<(usize, &'a str)> {
        self.lines.iter().find_map(|&(line, text)| {
            let mut pairs = split(text).filter_map(|pair| pair.split_once(':'));
            pairs.find(|(found, _)| found.trim() == key).map(|(_, raw)| (line, raw.trim()))
        })
    }

    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    /// Free text, in which a `#` is not a comment.
    pub fn text(&self, key: &str) -> Option<String> {
        self.find(key).map(|(_, raw)| value::read(raw)).filter(|text| !text.is_empty())
    }

    pub fn word(&self, key: &str) -> Option<String> {
        self.find(key).map(|(_, raw)| word(raw)).filter(|word| !word.is_empty())
    }

    /// A row that is one name, with no key.
    pub fn whole(&self) -> String {
        self.lines.first().map(|(_, text)| word(text)).unwrap_or_default()
    }

    pub fn parsed<T>(
        &self,
        key: &str,
        must_be: &str,
        source: &mut Source,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Option<T> {
        let (line, raw) = self.find(key)?;
        let parsed = parse(&word(raw));
        if parsed.is_none() {
            source.fault(line, format!("`{key}` must be {must_be}."));
        }
        parsed
    }
}

fn uncommented(text: &str) -> &str {
    text.split_once(" # ").map_or(text, |(before, _)| before).trim()
}

fn word(raw: &str) -> String {
    value::read(uncommented(raw))
}

/// Splits at each `;` outside double quotes.
fn split(text: &str) -> impl Iterator<Item = &str> {
    let mut quoted = false;
    text.split(move |c| {
        quoted ^= c == '"';
        c == ';' && !quoted
    })
}

#[derive(Default)]
pub struct Sheet<'a> {
    rows: Vec<Row<'a>>,
    section: &'a str,
    heading: Option<String>,
    /// How far the dash of the row in hand is indented.
    open: Option<usize>,
}

impl<'a> Sheet<'a> {
    pub fn rows(text: &'a str, source: &mut Source) -> Vec<Row<'a>> {
        let mut sheet = Self::default();
        for (whole, line) in text.lines().zip(1..) {
            let text = whole.trim();
            let indent = whole.len() - whole.trim_start().len();
            let is_empty = text.is_empty() || text.starts_with('#') || text == "---";
            if !is_empty && sheet.take(line, indent, text).is_none() {
                source.fault(line, "This line is neither a heading nor a row that starts `- `.");
            }
        }
        sheet.rows
    }

    fn take(&mut self, line: usize, indent: usize, text: &'a str) -> Option<()> {
        if let Some(row) = text.strip_prefix('-') {
            self.push(line, row.trim_start());
            self.open = Some(indent);
        } else if self.open.is_some_and(|dash| indent > dash) && text.contains(':') {
            self.rows.last_mut()?.lines.push((line, text));
        } else if indent > 0 {
            self.heading = Some(value::read(uncommented(text).strip_suffix(':')?.trim_end()));
            self.open = None;
        } else {
            let (section, list) = uncommented(text).split_once(':')?;
            (self.section, self.heading, self.open) = (section.trim_end(), None, None);
            let items = list.trim().strip_prefix('[').and_then(|list| list.strip_suffix(']'));
            for item in items.unwrap_or_default().split(',').filter(|it| !it.trim().is_empty()) {
                self.push(line, item);
            }
        }
        Some(())
    }

    fn push(&mut self, line: usize, text: &'a str) {
        let (section, heading) = (self.section, self.heading.clone());
        self.rows.push(Row { line, section, heading, lines: vec![(line, text)] });
    }
}
