//! Text laid out for a terminal.

use std::fmt::Display;

use city_protocol::Time;
use unicode_width::UnicodeWidthStr;

/// Text that cannot move the cursor, set the clipboard or reorder what is around it.
pub fn harmless(text: &str) -> String {
    let shown = |c: char| match c {
        '\n' | '\t' => c,
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

pub fn one_line(text: &str) -> String {
    text.replace(['\n', '\t'], " ").replace('\r', "")
}

/// The start of a text, short enough for a table.
pub fn excerpt(text: &str) -> String {
    const LONGEST: usize = 72;
    let mut start: String = text.chars().take(LONGEST).collect();
    if start.len() < text.len() {
        start.push('…');
    }
    start
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| format!("  {line}").trim_end().to_owned() + "\n").collect()
}

pub fn joined(items: impl IntoIterator<Item = impl Display>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", ")
}

pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// With a comma between thousands.
pub fn grouped(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// To the cent, and never rounded down to nothing.
pub fn dollars(amount: f64) -> String {
    if amount > 0.0 && amount < 0.01 { "under $0.01".to_owned() } else { format!("${amount:.2}") }
}

/// To the minute, in this computer's time zone.
pub fn local(time: Time) -> String {
    let zoned = jiff::Timestamp::from(time).to_zoned_datetime(jiff::tz::TimeZone::system());
    zoned.strftime("%Y-%m-%d %H:%M").to_string()
}

/// A protocol word as people write it: `needs_you` is "needs you".
pub fn spaced(word: impl Display) -> String {
    word.to_string().replace('_', " ")
}

/// Aligned columns, one line for each row.
pub fn columns<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    aligned(rows.into_iter().map(Vec::from))
}

/// [`columns`], whose number is known only now.
pub fn aligned(rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: Vec<Vec<_>> = rows.map(|row| row.iter().map(|it| one_line(it)).collect()).collect();
    let width =
        |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or_default();
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    let padded =
        |(cell, width): (&String, usize)| format!("{cell}{}  ", " ".repeat(width - cell.width()));
    let line = |row: &[String]| row.iter().zip(widths.clone()).map(padded).collect::<String>();
    rows.iter().map(|row| line(row).trim_end().to_owned() + "\n").collect()
}

/// A row for each label that has a value.
pub fn labelled<'a>(rows: impl IntoIterator<Item = (&'a str, Option<String>)>) -> String {
    columns(rows.into_iter().filter_map(|(label, value)| Some([label.to_owned(), value?])))
}

/// [`columns`] under headings, or what to say when there are no rows.
pub fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    when_empty: &str,
) -> String {
    let mut rows = rows.into_iter().peekable();
    if rows.peek().is_none() {
        return format!("{when_empty}\n");
    }
    columns(std::iter::once(headings.map(str::to_owned)).chain(rows))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_never_reach_the_terminal() {
        let text = "a\x1b]52;c;aGk=\x07b\rc\u{9b}2J\u{202e}\r\n\tż";
        assert_eq!(harmless(text), "a�]52;c;aGk=�b�c�2J�\n\tż");
    }

    #[test]
    fn figures_are_easy_to_read_and_a_small_price_is_not_free() {
        assert_eq!([0, 999, 10_000_050].map(grouped), ["0", "999", "10,000,050"]);
        assert_eq!([0.0, 0.004, 2.5].map(dollars), ["$0.00", "under $0.01", "$2.50"]);
    }

    #[test]
    fn columns_line_up_in_any_script_and_a_cell_stays_on_its_row() {
        let rows = [["研究", "x"], ["a\nb", "y"]].map(|row| row.map(str::to_owned));
        assert_eq!(table(["Name", "Role"], rows, ""), "Name  Role\n研究  x\na b   y\n");
    }
}
