//! Reads the words in one line of a picture.

use city_documents::Unread;
use hayro::kurbo::Affine;
use image::RgbImage;
use rten_tensor::prelude::*;

use super::{
    Network,
    finding::Strip,
    inks::Inks,
    sampling::{Shades, sample},
};

const SHADES: Shades = [(0.5, 0.5); 3];
const HEIGHT: usize = 48;
/// The model names a letter, or none, for each step of this many pixels.
const STEP: usize = 8;
const WIDEST: usize = 4800;
/// The class for no letter. Among the signs it stands for writing that was not read.
const NO_LETTER: usize = 0;
/// A number is doubtful if any of its signs is less sure than this.
const SURE: f32 = 0.9;
/// The model is shy of spaces, so beside a letter these odds are enough for one.
const FAINT_SPACE: f32 = 0.05;

pub struct Word {
    pub text: String,
    /// How far along its strip it begins and ends.
    pub from: f64,
    pub to: f64,
    pub is_struck: bool,
    /// The odds of its least sure letter.
    least: f32,
}

impl Word {
    pub fn is_doubtful_number(&self) -> bool {
        let digits = self.text.chars().filter(char::is_ascii_digit).count();
        let mut letters = self.text.chars().filter(|letter| letter.is_alphabetic()).peekable();
        // Among digits these are most likely digits too.
        let mistaken = letters.peek().is_some()
            && letters.all(|letter| "OoIl".contains(letter))
            && digits > 1
            && !self.text.ends_with('l');
        digits > 0 && self.least < SURE || mistaken
    }
}

pub struct Line {
    pub strip: Strip,
    pub words: Vec<Word>,
    /// The mean odds of its letters.
    pub sureness: f32,
}

impl Line {
    pub fn letters(&self) -> usize {
        self.words.iter().map(|word| word.text.chars().count()).sum()
    }

    /// The mean width of its letters, as a part of its height.
    pub fn pitch(&self) -> f64 {
        let widths = self.words.iter().map(|word| word.to - word.from);
        widths.sum::<f64>() / self.letters().max(1) as f64 / self.strip.height
    }
}

/// A letter, and the steps at which the model names it.
struct Sign {
    class: usize,
    first: usize,
    last: usize,
    odds: f32,
}

/// `alphabet` has the text of each of the model's classes. `narrowing` scales the width.
pub fn read(
    network: &Network,
    alphabet: &[String],
    picture: &RgbImage,
    strip: Strip,
    narrowing: f64,
) -> Result<Line, Unread> {
    let width = (narrowing * strip.length / strip.height * HEIGHT as f64) as usize;
    let width = width.next_multiple_of(STEP).clamp(2 * STEP, WIDEST);
    let source = Affine::translate(strip.at(0.0, -strip.height / 2.0).to_vec2())
        * Affine::rotate(strip.direction.atan2())
        * Affine::scale_non_uniform(strip.length / width as f64, strip.height / HEIGHT as f64);
    let pixels = sample(picture, source, [width, HEIGHT], SHADES);
    let inks = Inks::new(&pixels.to_vec()[width * HEIGHT..2 * width * HEIGHT], width);
    let odds = network.run::<3>(pixels)?;
    if odds.size(2) != alphabet.len() {
        return Err(Unread::WrongModel);
    }
    let odds = odds.into_data();
    let steps: Vec<_> = odds.chunks_exact(alphabet.len()).collect();
    let signs = with_unread(signs(&steps), alphabet, &inks, steps.len());
    let step = strip.length / steps.len() as f64;
    let is_space = |sign: &Sign| alphabet[sign.class].trim().is_empty();
    // A letter is named near its middle, and a digit is about a third as wide as its strip is high.
    let half = strip.height / 6.0;
    let apart = |this: &Sign, next: &Sign| {
        let between = steps.get(this.last + 1..next.first).unwrap_or_default();
        let space: f32 = between.iter().map(|step| step[alphabet.len() - 1]).sum();
        let is_letter = |sign: &Sign| alphabet[sign.class].contains(char::is_alphabetic);
        next.first.saturating_sub(this.last) as f64 * step > 1.1 * strip.height
            || (space > FAINT_SPACE && (is_letter(this) || is_letter(next)))
    };
    let words =
        signs.split(is_space).flat_map(|word| word.chunk_by(|this, next| !apart(this, next)));
    let words = words.map(|word| Word {
        text: word.iter().map(|sign| alphabet[sign.class].as_str()).collect(),
        from: (word[0].first as f64 + 0.5) * step - half,
        to: (word[word.len() - 1].last as f64 + 0.5) * step + half,
        is_struck: word
            .iter()
            .filter(|sign| alphabet[sign.class].contains(char::is_alphanumeric))
            .count()
            > 1
            && inks.is_struck(word[0].first * STEP..(word[word.len() - 1].last + 1) * STEP),
        least: least_sure(word, &steps, alphabet.len() - 1),
    });
    let odds: Vec<_> = signs
        .iter()
        .filter(|sign| !is_space(sign) && sign.class != NO_LETTER)
        .map(|sign| sign.odds)
        .collect();
    let sureness = odds.iter().sum::<f32>() / odds.len().max(1) as f32;
    Ok(Line { strip, words: words.collect(), sureness })
}

fn signs(steps: &[&[f32]]) -> Vec<Sign> {
    let mut signs: Vec<Sign> = Vec::new();
    for (at, step) in steps.iter().enumerate() {
        let best = |best: (usize, f32), (class, odds): (usize, &f32)| {
            if *odds > best.1 { (class, *odds) } else { best }
        };
        let (class, odds) = match step[NO_LETTER] {
            0.5.. => continue,
            _ => step.iter().enumerate().fold((NO_LETTER, 0.0), best),
        };
        match signs.last_mut() {
            _ if class == NO_LETTER => {}
            Some(sign) if sign.class == class && sign.last + 1 == at => {
                (sign.last, sign.odds) = (at, sign.odds.max(odds));
            }
            _ => signs.push(Sign { class, first: at, last: at, odds }),
        }
    }
    signs
}

/// Adds a sign wherever there is writing that no letter accounts for.
fn with_unread(mut signs: Vec<Sign>, alphabet: &[String], inks: &Inks, steps: usize) -> Vec<Sign> {
    let letters: Vec<_> =
        signs.iter().filter(|sign| !alphabet[sign.class].trim().is_empty()).collect();
    let mut pitches: Vec<_> =
        letters.array_windows().map(|[this, next]| next.first - this.first).collect();
    pitches.sort_unstable();
    let pitch = pitches.get(pitches.len() / 2).map_or(5, |pitch| (*pitch).clamp(3, 6)) * STEP;
    let reach = |sign: &Sign| match alphabet[sign.class].chars().next() {
        Some('W' | 'M' | 'w' | 'm' | '@' | '%' | '&' | '\u{2000}'..) => pitch,
        Some(letter) if letter.is_uppercase() => pitch * 3 / 4,
        _ => pitch * 11 / 20,
    };
    let ends = letters.iter().map(|sign| sign.last * STEP + STEP / 2 + reach(sign));
    let starts =
        letters.iter().map(|sign| (sign.first * STEP + STEP / 2).saturating_sub(reach(sign)));
    let gaps = [0].into_iter().chain(ends).zip(starts.chain([steps * STEP]));
    let unread = gaps.filter(|(from, to)| inks.has_writing(*from..*to)).map(|(from, to)| {
        let middle = from.midpoint(to) / STEP;
        Sign { class: NO_LETTER, first: middle, last: middle, odds: 0.0 }
    });
    let unread: Vec<_> = unread.collect();
    signs.extend(unread);
    signs.sort_by_key(|sign| sign.first);
    signs
}

/// Also counts a sign that was nearly seen between two others, as a faint decimal point is.
fn least_sure(word: &[Sign], steps: &[&[f32]], space: usize) -> f32 {
    let between = word.array_windows().flat_map(|[this, next]| {
        let classes = [NO_LETTER, space, this.class, next.class];
        let known = &classes[..if this.class == next.class { 3 } else { 4 }];
        let sums = steps
            .get(this.last + 1..next.first)
            .unwrap_or_default()
            .iter()
            .map(|step| known.iter().map(|it| step[*it]).sum());
        sums.collect::<Vec<f32>>()
    });
    word.iter().map(|sign| sign.odds).chain(between).fold(1.0, f32::min)
}
