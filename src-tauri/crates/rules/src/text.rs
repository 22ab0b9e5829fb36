//! Fitting a text into a line, or a length.

use city_protocol::MAX_TEXT_CHARS;

/// At most `chars` characters, ending in `…` if any were cut.
pub fn cut(text: &str, chars: usize) -> String {
    if text.chars().nth(chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(chars.saturating_sub(1)).chain(['…']).collect()
}

/// Holds an agent's own words to the limit of any text on the bus. Its transcript has them whole.
pub fn clipped(text: &str) -> String {
    const MARK: &str = " [cut short]";
    if text.chars().count() <= MAX_TEXT_CHARS {
        return text.to_owned();
    }
    text.chars().take(MAX_TEXT_CHARS - MARK.len()).chain(MARK.chars()).collect()
}

/// Its words with single spaces between them, and no line break or control character.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
