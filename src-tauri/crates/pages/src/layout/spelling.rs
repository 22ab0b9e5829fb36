//! Writes a piece's letters as a person would type them.

use unicode_bidi::{BidiClass, BidiInfo, Level, bidi_class};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::{
    Look, is_tick,
    placing::{Joint, Placed, WORD_GAP},
};

// No letter is a control character, so these can stand for marks until the page is whole.
const STRUCK: char = '\u{1}';
const STRUCK_END: char = '\u{2}';
const RECOGNISED: char = '\u{3}';
const RECOGNISED_END: char = '\u{4}';

const LEVEL: &str = "0123456789+-−()";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎";

pub fn spelled(letters: &[Placed], base: f64, size: f64) -> String {
    let mut parts = Vec::with_capacity(letters.len() * 5 / 4);
    let mut last: Option<&Placed> = None;
    for letter in letters {
        // A form that is filled in on a screen may get a cross typed over its box.
        let is_box = |it: &Placed| matches!(it.text, "☐" | "□" | "❑" | "❏");
        let ticks = |one: &Placed, other: &Placed| {
            is_box(one) && is_tick(other.text) && one.overlaps(other)
        };
        if last.is_some_and(|last| ticks(last, letter) || ticks(letter, last)) {
            parts.pop();
            parts.push(("☒", letter.look));
            last = Some(letter);
            continue;
        }
        if let Some(last) = last {
            // The model gives whole words, and places them too roughly for a gap to tell.
            let is_word =
                |it: &Placed| it.look == Look::Recognised && it.text.chars().nth(2).is_some();
            if letter.joint == Joint::Space
                || is_word(last) && is_word(letter)
                || letter.joint == Joint::Unknown && last.gap_to(letter) > WORD_GAP
            {
                parts.push((" ", if last.look == letter.look { last.look } else { Look::Plain }));
            }
        }
        // A power or a footnote's mark must not become one more digit of the figure before it.
        let rise = (base - letter.base) / size;
        let small = letter.size < 0.9 * size;
        let text = match rise {
            0.2.. if small || rise > 0.3 => shifted(letter.text, RAISED),
            ..-0.1 if small => shifted(letter.text, LOWERED),
            _ => letter.text,
        };
        parts.push((text, letter.look));
        last = Some(letter);
    }
    if parts.iter().any(|(text, _)| is_right_to_left(text)) {
        parts = in_reading_order(&parts);
    }
    let mut text = String::with_capacity(parts.len() + 8);
    for span in parts.chunk_by(|(_, this), (_, next)| this == next) {
        let marks = match span[0].1 {
            Look::Plain => None,
            Look::Struck => Some((STRUCK, STRUCK_END)),
            Look::Recognised => Some((RECOGNISED, RECOGNISED_END)),
        };
        text.extend(marks.map(|(open, _)| open));
        text.extend(span.iter().map(|(part, _)| *part));
        text.extend(marks.map(|(_, close)| close));
    }
    if text.is_ascii() { text } else { typed(&text) }
}

fn shifted<'a>(text: &'a str, forms: &'static str) -> &'a str {
    let form = LEVEL.split_inclusive(|_| true).zip(forms.split_inclusive(|_| true));
    form.into_iter().find(|(level, _)| *level == text).map_or(text, |(_, shifted)| shifted)
}

fn typed(drawn: &str) -> String {
    let mut text = String::with_capacity(drawn.len());
    for letter in drawn.chars() {
        match letter {
            // Ligatures and the joined forms of Arabic are spelled out.
            '\u{fb00}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}' => text.extend(letter.nfkc()),
            // A soft hyphen that is drawn is a hyphen, or even a minus.
            '\u{ad}' => text.push('-'),
            '\u{fffd}' | '█' | '…' if text.ends_with(letter) => {}
            _ => text.push(letter),
        }
    }
    if is_nfc(&text) { text } else { text.nfc().collect() }
}

/// One pair of brackets holds all that follows on, even over several lines.
pub fn with_marks(marked: &str, recognised: bool) -> String {
    if !marked.contains([STRUCK, RECOGNISED]) {
        return marked.to_owned();
    }
    let mut text = String::with_capacity(marked.len());
    let mut closed: Option<(char, usize)> = None;
    for letter in marked.chars() {
        match letter {
            RECOGNISED | RECOGNISED_END if !recognised => {}
            STRUCK | RECOGNISED => match closed.take() {
                Some((kind, at)) if kind == letter => drop(text.remove(at)),
                _ => text.push_str(if letter == STRUCK { "[struck: " } else { "[recognised: " }),
            },
            STRUCK_END | RECOGNISED_END => {
                closed = Some((if letter == STRUCK_END { STRUCK } else { RECOGNISED }, text.len()));
                text.push(']');
            }
            _ => {
                closed = closed.filter(|_| letter.is_whitespace());
                text.push(letter);
            }
        }
    }
    text
}

pub fn is_right_to_left(text: &str) -> bool {
    !text.is_ascii()
        && text.chars().any(|letter| {
            letter >= '\u{590}' && matches!(bidi_class(letter), BidiClass::R | BidiClass::AL)
        })
}

/// Turning a line from the order of reading to that on the page also turns it back. Whole parts
/// are moved, so that the letters of a ligature keep their order.
fn in_reading_order<'a>(parts: &[(&'a str, Look)]) -> Vec<(&'a str, Look)> {
    let firsts: String = parts.iter().map(|(text, _)| text.chars().next().unwrap_or(' ')).collect();
    let leftward = parts.iter().filter(|(text, _)| is_right_to_left(text)).count();
    let rightward = firsts.chars().filter(|letter| bidi_class(*letter) == BidiClass::L).count();
    let base = if leftward >= rightward { Level::rtl() } else { Level::ltr() };
    let found = BidiInfo::new(&firsts, Some(base));
    let levels: Vec<_> = firsts.char_indices().map(|(at, _)| found.levels[at]).collect();
    BidiInfo::reorder_visual(&levels).into_iter().map(|index| parts[index]).collect()
}
