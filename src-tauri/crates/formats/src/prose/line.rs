//! Runs of text, written so that what their look means is not lost.

use super::Font;
use crate::paint::Paint;

const PLAIN: &str = "0123456789+-−=()ni";
const RAISED: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ⁿⁱ";
const LOWERED: &str = "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₙᵢ";
/// Raised, these mean what they mean on the line, as in `1st`.
const ENDINGS: [&str; 14] =
    ["st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "o", "a", "º", "ª", "me"];

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Script {
    #[default]
    Level,
    Raised,
    Lowered,
}

impl Script {
    /// By a height above the line in any unit, such as `33%`, or by a word such as `super`.
    pub fn at(height: &str) -> Self {
        let height = height.split_whitespace().next().unwrap_or_default();
        match height.trim_end_matches('%').parse::<f32>() {
            Ok(number) if number > 0.0 => Self::Raised,
            Ok(number) if number < 0.0 => Self::Lowered,
            _ if height.to_ascii_lowercase().starts_with("super") => Self::Raised,
            _ if height.to_ascii_lowercase().starts_with("sub") => Self::Lowered,
            _ => Self::Level,
        }
    }

    /// As the older Office formats number them.
    pub fn numbered(number: u8) -> Self {
        match number {
            1 => Self::Raised,
            2 => Self::Lowered,
            _ => Self::Level,
        }
    }
}

/// Why some text is not what the document says.
#[derive(Clone, Copy, PartialEq)]
pub enum Remark {
    /// The prompt of a form's field.
    Unfilled,
    /// With nothing behind it, as far as can be told.
    White,
    /// In the colour of what is behind it, in none, too small or off the slide.
    Invisible,
}

impl Remark {
    fn words(self) -> &'static str {
        match self {
            Self::Unfilled => "not filled in",
            Self::White => "white text",
            Self::Invisible => "invisible text",
        }
    }
}

/// The colour of letters, or of what is behind them.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Ink {
    /// Black, but white where the paper is shaded dark. Behind letters, it is no colour at all.
    #[default]
    Automatic,
    Black,
    White,
    Other,
}

impl Ink {
    /// By its name, or as in `#000000`.
    pub fn named(colour: &str) -> Self {
        match colour.to_ascii_lowercase().replace([' ', '#'], "").as_str() {
            "auto" | "none" | "transparent" => Self::Automatic,
            "black" | "000" | "000000" | "rgb(0,0,0)" | "windowtext" => Self::Black,
            digits if Paint::hex(digits).is_like(Paint::WHITE) => Self::White,
            _ => Self::Other,
        }
    }

    pub fn shows_on_white(self) -> bool {
        matches!(self, Self::Black | Self::Other)
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Look {
    pub struck: bool,
    pub remark: Option<Remark>,
    pub hidden: bool,
    pub script: Script,
    pub font: Font,
    pub ink: Ink,
    pub highlight: Ink,
    pub shade: Ink,
    /// Unlike hidden text, it may hold text that is shown.
    pub has_no_size: bool,
}

impl Look {
    pub fn is_blacked_out(self) -> bool {
        match self.ink {
            Ink::Automatic => self.highlight == Ink::Black,
            Ink::Black => self.highlight == Ink::Black || self.shade == Ink::Black,
            Ink::White | Ink::Other => false,
        }
    }

    /// Marks white letters, unless their paragraph, cell, box or page may have a colour.
    pub fn on_page(self, may_be_on_colour: impl FnOnce() -> bool) -> Self {
        let is_unseen = self.ink == Ink::White
            && !(self.highlight.shows_on_white() || self.shade.shows_on_white())
            && !may_be_on_colour();
        Self { remark: is_unseen.then_some(Remark::White).or(self.remark), ..self }
    }
}

#[derive(Default)]
pub struct Line(Vec<Run>);

struct Run {
    mark: Option<&'static str>,
    script: Script,
    text: String,
}

impl Line {
    /// Text in UTF-16, with the look that begins at each of some positions in it.
    pub fn of_runs(units: &[u16], first: Look, runs: &[(usize, Look)]) -> String {
        let (mut line, mut from, mut look) = (Self::default(), 0, first);
        for (start, next) in runs.iter().copied().chain([(units.len(), first)]) {
            let to = start.clamp(from, units.len());
            line.push(&String::from_utf16_lossy(&units[from..to]), look);
            (from, look) = (to, next);
        }
        line.take()
    }

    pub fn of(text: &str, look: Look) -> String {
        let mut line = Self::default();
        line.push(text, look);
        line.take()
    }

    pub fn push(&mut self, text: &str, look: Look) {
        let mark = look.struck.then_some("struck").or(look.remark.map(Remark::words));
        let goes_on = |run: &Run| (run.mark, run.script) == (mark, look.script);
        if !text.is_empty() && !self.0.last().is_some_and(goes_on) {
            self.0.push(Run { mark, script: look.script, text: String::new() });
        }
        if let Some(run) = self.0.last_mut() {
            text.chars().for_each(|letter| look.font.write(letter, &mut run.text));
        }
    }

    /// From the last letter to the first.
    pub fn backwards(&self) -> impl Iterator<Item = char> {
        self.0.iter().rev().flat_map(|run| run.text.chars().rev())
    }

    pub fn take(&mut self) -> String {
        let mut line = String::new();
        for runs in std::mem::take(&mut self.0).chunk_by(|one, next| one.mark == next.mark) {
            let mut text = String::new();
            for run in runs {
                let has_ending = run.script == Script::Raised
                    && ENDINGS.contains(&run.text.trim_end())
                    && text.ends_with(char::is_alphanumeric);
                let script = if has_ending { Script::Level } else { run.script };
                text += &around_words(&run.text, |words| scripted(words, script));
            }
            line += &match runs[0].mark {
                Some(mark) => around_words(&text, |words| format!("[{mark}: {words}]")),
                None => text,
            };
        }
        line
    }
}

/// As in `10⁶` and `H₂O`, or `x^(a+b)` where there are no such letters.
pub fn scripted(text: &str, script: Script) -> String {
    let (letters, sign) = match script {
        Script::Raised => (RAISED, '^'),
        Script::Lowered => (LOWERED, '_'),
        Script::Level => return text.to_owned(),
    };
    let small = |letter| letters.chars().nth(PLAIN.chars().position(|it| it == letter)?);
    text.chars().map(small).collect::<Option<_>>().unwrap_or_else(|| {
        let is_sign = text.chars().all(|it| "™®©*†‡°′″'.,".contains(it) || RAISED.contains(it));
        if is_sign { text.to_owned() } else { format!("{sign}({text})") }
    })
}

/// Leaves the spaces at both ends outside.
fn around_words(text: &str, write: impl Fn(&str) -> String) -> String {
    match text.trim() {
        "" => text.to_owned(),
        words => text.replacen(words, &write(words), 1),
    }
}
