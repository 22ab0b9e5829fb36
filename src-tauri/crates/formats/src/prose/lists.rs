//! The numbers that stand before paragraphs. A contract's "7.2" is nowhere in its text.

use std::collections::HashMap;

use super::{Font, Line, Look};

pub const LEVELS: usize = 10;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Numeral {
    #[default]
    Digits,
    TwoDigits,
    SmallLetters,
    Capitals,
    SmallRoman,
    Roman,
    Bullet(Font),
    None,
}

#[derive(Clone, Default)]
pub struct List {
    /// Lists of one definition count together.
    pub definition: u32,
    pub levels: [Level; LEVELS],
}

#[derive(Clone, Default)]
pub struct Level {
    pub start: u32,
    /// Its next paragraph in this list counts from `start` again.
    pub restarts: bool,
    pub numeral: Numeral,
    /// Such as `%1.%2`, or the bullet.
    pub pattern: String,
    /// Shows the levels above it in digits, whatever their own numeral.
    pub legal: bool,
}

#[derive(Default)]
pub struct Counts(HashMap<u32, [Option<u32>; LEVELS]>);

impl Counts {
    /// Counts a paragraph, and gives what stands before its text.
    pub fn next(&mut self, list: &mut List, depth: usize) -> Option<String> {
        let level = list.levels.get_mut(depth)?;
        let counts = self.0.entry(list.definition).or_default();
        let restarts = std::mem::take(&mut level.restarts);
        let last = counts[depth].filter(|_| !restarts);
        counts[depth] = Some(last.map_or(level.start, |last| last.saturating_add(1)));
        counts[depth + 1..].fill(None);
        for (count, level) in counts.iter_mut().zip(&list.levels).take(depth) {
            count.get_or_insert(level.start);
        }
        list.label(depth, counts)
    }
}

impl List {
    fn label(&self, depth: usize, counts: &[Option<u32>]) -> Option<String> {
        let own = &self.levels[depth];
        if let Numeral::Bullet(font) = own.numeral {
            return Some(bullet(&Line::of(&own.pattern, Look { font, ..Look::default() })));
        }
        let mut label = own.pattern.clone();
        // From the last, since `%10` begins like `%1`.
        for (index, (level, count)) in self.levels.iter().zip(counts).enumerate().rev() {
            let numeral = if own.legal { Numeral::Digits } else { level.numeral };
            let number = numeral.write(count.unwrap_or(level.start));
            label = label.replace(&format!("%{}", index + 1), &number);
        }
        (!label.trim().is_empty()).then(|| format!("{} ", label.trim()))
    }
}

/// Only a tick, a cross or a box says more than any bullet does.
pub fn bullet(sign: &str) -> String {
    format!("{} ", sign.chars().find(|it| "☐☑☒✓✔✗✘".contains(*it)).unwrap_or('•'))
}

impl Numeral {
    /// By how it writes the number one.
    pub fn like(one: &str) -> Self {
        match one {
            "a" => Self::SmallLetters,
            "A" => Self::Capitals,
            "i" => Self::SmallRoman,
            "I" => Self::Roman,
            "" => Self::None,
            _ if one.starts_with("01") => Self::TwoDigits,
            _ => Self::Digits,
        }
    }

    pub fn write(self, number: u32) -> String {
        match (self, number) {
            (Self::None | Self::Bullet(_), _) => String::new(),
            (Self::TwoDigits, _) => format!("{number:02}"),
            (Self::SmallLetters, 1..=780) => letters(number),
            (Self::Capitals, 1..=780) => letters(number).to_uppercase(),
            (Self::SmallRoman, 1..4000) => roman(number),
            (Self::Roman, 1..4000) => roman(number).to_uppercase(),
            _ => number.to_string(),
        }
    }
}

/// After z come aa and bb.
fn letters(number: u32) -> String {
    let letter = char::from(b'a' + ((number - 1) % 26) as u8);
    letter.to_string().repeat(number.div_ceil(26) as usize)
}

fn roman(mut number: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let signs = ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    let mut written = String::new();
    for (value, sign) in values.into_iter().zip(signs) {
        written += &sign.repeat((number / value) as usize);
        number %= value;
    }
    written
}
