//! Recognises the words in a picture, with PP-OCRv6: one model finds the lines, and one reads each.

mod blots;
mod boxes;
mod finding;
mod inks;
mod reading;
mod sampling;
mod shown;
mod slant;

use std::{cmp::max_by, fs, path::Path, sync::Arc};

use city_documents::Unread;
use hayro::kurbo::{Affine, Point, Rect};
use image::RgbImage;
use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use serde::Deserialize;

pub use self::finding::Strip;
use self::{
    boxes::{State, TickBox},
    reading::{Line, Word},
    slant::Slant,
};
use crate::layout::{self, Letter, Look, UNKNOWN};

/// The folder, among the models, that holds the three files below.
pub const FOLDER: &str = "scans";
/// `inference.onnx` of `PaddlePaddle/PP-OCRv6_small_det_onnx`.
pub const DETECTION: &str = "detection.onnx";
/// `inference.onnx` of `PaddlePaddle/PP-OCRv6_small_rec_onnx`.
pub const RECOGNITION: &str = "recognition.onnx";
/// `inference.yml` of the same.
pub const ALPHABET: &str = "recognition.yml";

/// Follows a number that may have been misread.
const DOUBTFUL: &str = " [doubtful]";
/// A line that is read this surely is the right way up.
const UPRIGHT: f32 = 0.95;
/// A line that is read less surely is a drawing, handwriting, or in letters that the model lacks.
const LEGIBLE: f32 = 0.8;
/// The font's size, as a part of its strip's height.
const SIZE: f64 = 0.78;
/// A line of prose is at least this many times as long as it is high.
const LONG: f64 = 15.0;
/// Narrower letters, as a part of their strip's height, begin to be missed.
const PITCH: f64 = 0.3;
const NARROWEST: f64 = 0.75;

pub struct Recogniser {
    finder: Network,
    reader: Network,
    alphabet: Vec<String>,
}

/// What a picture shows, in its pixels.
pub struct Sighting {
    pub letters: Vec<Letter>,
    /// How many lines look like text and could not be read, or not all of them.
    pub illegible: usize,
}

struct Network {
    model: Model,
    threads: Arc<ThreadPool>,
}

impl Network {
    fn run<const N: usize>(&self, input: NdTensor<f32, 4>) -> Result<NdTensor<f32, N>, Unread> {
        let mut options = RunOptions::default();
        options.thread_pool = Some(Arc::clone(&self.threads));
        let output = self.model.run_one(input.into(), Some(options));
        output.ok().and_then(|output| output.try_into().ok()).ok_or(Unread::WrongModel)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Settings {
    post_process: Letters,
}

#[derive(Deserialize)]
struct Letters {
    character_dict: Vec<String>,
}

impl Recogniser {
    /// `models` is the folder of all models, which has [`FOLDER`] in it.
    pub fn load(models: &Path) -> Result<Self, Unread> {
        let folder = models.join(FOLDER);
        // One core, since this is done in the background.
        let threads = Arc::new(ThreadPool::with_num_threads(1));
        let network = |file| {
            let model =
                ModelOptions::with_all_ops().prepack_weights(true).load_file(folder.join(file));
            Ok(Network {
                model: model.map_err(|_| Unread::WrongModel)?,
                threads: Arc::clone(&threads),
            })
        };
        let settings = fs::read(folder.join(ALPHABET)).map_err(|_| Unread::WrongModel)?;
        let settings: Settings =
            serde_yaml::from_slice(&settings).map_err(|_| Unread::WrongModel)?;
        // The model's first class is no letter, and its last is the space.
        let alphabet =
            [vec![UNKNOWN.to_owned()], settings.post_process.character_dict, vec![" ".into()]];
        Ok(Self {
            finder: network(DETECTION)?,
            reader: network(RECOGNITION)?,
            alphabet: alphabet.concat(),
        })
    }

    /// Reads the lines that are `wanted`.
    pub(crate) fn look(
        &self,
        mut picture: RgbImage,
        wanted: impl Fn(&Strip) -> bool,
    ) -> Result<Sighting, Unread> {
        let (mut strips, mut main) = finding::find(&self.finder, &picture)?;
        let mut sighting = Sighting { letters: Vec::new(), illegible: 0 };
        let Some(height) = finding::usual_height(&strips) else { return Ok(sighting) };
        let level = strips.iter().filter(|strip| strip.direction.dot(main) > 0.9);
        if self.is_upside_down(&picture, level.copied().collect())? {
            strips = strips.into_iter().map(Strip::reversed).collect();
            main = -main;
        }
        let slant = Slant::new(&strips, main);
        for found in boxes::find(&picture, main, height) {
            if self.is_tick_box(&picture, &found)? {
                boxes::erase(&mut picture, found.whole);
                strips.retain(|strip| {
                    strip.length > 2.0 * found.whole.length || !found.whole.contains(strip.centre)
                });
                sighting.letters.push(tick_box(&found, &slant, SIZE * height));
            }
        }
        strips.retain(wanted);
        let depth = |strip: &Strip| main.cross(strip.centre.to_vec2());
        strips.sort_by(|one, other| depth(one).total_cmp(&depth(other)));
        let mut pitch = 0.0;
        for strip in strips {
            let mut line = self.next_line(&picture, strip, &mut pitch)?;
            if strip.direction.dot(main) < 0.5 && line.sureness < UPRIGHT {
                line = max_by(line, self.line(&picture, strip.reversed())?, |one, other| {
                    one.sureness.total_cmp(&other.sureness)
                });
            }
            let is_number =
                line.sureness > 0.5 && line.words.iter().all(|word| word.is_doubtful_number());
            if line.sureness >= LEGIBLE || is_number {
                sighting.letters.extend(letters(&line, &slant));
                sighting.illegible +=
                    usize::from(line.words.iter().any(|word| word.text.contains(UNKNOWN)));
            } else if strip.length > 2.5 * strip.height {
                sighting.illegible += 1;
            }
        }
        Ok(sighting)
    }

    fn line(&self, picture: &RgbImage, strip: Strip) -> Result<Line, Unread> {
        reading::read(&self.reader, &self.alphabet, picture, strip, 1.0)
    }

    /// The model's time goes by a line's width, and it reads wide letters no better. So a long line
    /// is narrowed as far as the `pitch` of the last one allows.
    fn next_line(&self, picture: &RgbImage, strip: Strip, pitch: &mut f64) -> Result<Line, Unread> {
        if strip.length < LONG * strip.height {
            return self.line(picture, strip);
        }
        let narrowing = (PITCH / *pitch).clamp(NARROWEST, 1.0);
        let mut line = reading::read(&self.reader, &self.alphabet, picture, strip, narrowing)?;
        if narrowing < 1.0 && (line.sureness < UPRIGHT || narrowing * line.pitch() < 0.88 * PITCH) {
            line = self.line(picture, strip)?;
        }
        *pitch = line.pitch();
        Ok(line)
    }

    /// Reads parts of the longest lines both ways.
    fn is_upside_down(&self, picture: &RgbImage, mut strips: Vec<Strip>) -> Result<bool, Unread> {
        strips.sort_by(|one, other| {
            (other.length / other.height).total_cmp(&(one.length / one.height))
        });
        let mut lead = 0.0;
        for strip in strips.into_iter().take(8) {
            let part = Strip { length: strip.length.min(7.0 * strip.height), ..strip };
            let worth = |line: Line| line.letters() as f32 * (10.0 * line.sureness - 9.0).max(0.0);
            lead += worth(self.line(picture, part.reversed())?) - worth(self.line(picture, part)?);
            if lead.abs() > 15.0 {
                break;
            }
        }
        Ok(lead > 1.5)
    }

    /// A square may also be a frame around a digit, a blurred O, or one of several Chinese letters.
    fn is_tick_box(&self, picture: &RgbImage, found: &TickBox) -> Result<bool, Unread> {
        let side = found.frame.height;
        let around =
            self.line(picture, Strip { length: 5.0 * side, height: 1.4 * side, ..found.frame })?;
        let signs = around.words.iter().flat_map(|word| word.text.chars());
        if signs.filter(|sign| ('\u{3040}'..'\u{a000}').contains(sign)).count() > 2 {
            return Ok(false);
        }
        let is_round_letter = |word: &Word| {
            (word.from..word.to).contains(&(2.5 * side))
                && word.text.contains(['o', 'O', '0', 'D'])
                && word
                    .text
                    .chars()
                    .all(|sign| sign.is_ascii_alphanumeric() || sign.is_ascii_punctuation())
                && word.text.len() > 2
        };
        if around.sureness > UPRIGHT && around.words.iter().any(is_round_letter) {
            return Ok(false);
        }
        if found.state != State::Marked || found.is_round {
            return Ok(true);
        }
        let inside =
            self.line(picture, Strip { length: 0.7 * side, height: 0.8 * side, ..found.frame })?;
        let is_letter = |sign: char| sign.is_ascii_alphanumeric() && !"xXvVyY".contains(sign);
        Ok(inside.sureness < UPRIGHT
            || !inside.words.iter().any(|word| word.text.contains(is_letter)))
    }
}

fn tick_box(found: &TickBox, slant: &Slant, size: f64) -> Letter {
    let Strip { centre, direction, length, height } = found.frame;
    let area = Rect::from_center_size(Point::ZERO, (length, height));
    let letter = Letter {
        look: Look::Recognised,
        ..layout::tick_box(found.state != State::Empty, area, size)
    };
    letter.moved(Affine::rotate(direction.atan2()).then_translate(slant.levelled(centre).to_vec2()))
}

/// Each word is one letter of the page.
fn letters(line: &Line, slant: &Slant) -> impl Iterator<Item = Letter> {
    let size = SIZE * line.strip.height;
    let mut strip = line.strip;
    if strip.direction.dot(slant.main) > 0.95 {
        (strip.centre, strip.direction) = (slant.levelled(strip.centre), slant.main);
    }
    line.words.iter().enumerate().map(move |(at, word)| {
        let flag = if word.is_doubtful_number() { DOUBTFUL } else { "" };
        // The model places a word only roughly, so what may be a space is made one.
        let end = match line.words.get(at + 1) {
            Some(next) if next.from - word.to < 1.5 * size => next.from - 0.25 * size,
            _ => word.to,
        };
        Letter {
            text: if word.is_struck {
                format!("[struck: {}]", word.text)
            } else {
                format!("{}{flag}", word.text)
            }
            .into(),
            start: strip.at(word.from, 0.33 * size),
            end: strip.at(end, 0.33 * size),
            direction: strip.direction,
            size,
            look: Look::Recognised,
        }
    })
}
