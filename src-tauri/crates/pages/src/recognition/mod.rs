//! Recognises the words in a picture, with PP-OCRv6: one model finds the lines, and one reads each.

mod finding;
mod reading;
mod sampling;

use std::{fs, path::Path, sync::Arc};

use city_documents::Unread;
use hayro::kurbo::Vec2;
use image::RgbImage;
use rten::{Model, ModelOptions, RunOptions, ThreadPool};
use rten_tensor::NdTensor;
use serde::Deserialize;

pub use self::finding::Strip;
use self::reading::Line;
use crate::layout::{Letter, Look};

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
const LEGIBLE: f32 = 0.75;
/// The font's size, as a part of its strip's height.
const SIZE: f64 = 0.72;

pub struct Recogniser {
    finder: Network,
    reader: Network,
    alphabet: Vec<String>,
}

/// What a picture shows, in its pixels.
pub struct Sighting {
    pub letters: Vec<Letter>,
    /// How many lines look like text and could not be read.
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
        output.ok().and_then(|output| output.try_into().ok()).ok_or(Unread::Unavailable)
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
                model: model.map_err(|_| Unread::Unavailable)?,
                threads: Arc::clone(&threads),
            })
        };
        let settings = fs::read(folder.join(ALPHABET)).map_err(|_| Unread::Unavailable)?;
        let settings: Settings =
            serde_yaml::from_slice(&settings).map_err(|_| Unread::Unavailable)?;
        // The model's first class is no letter, and its last is the space.
        let alphabet =
            [vec![String::new()], settings.post_process.character_dict, vec![" ".into()]];
        Ok(Self {
            finder: network(DETECTION)?,
            reader: network(RECOGNITION)?,
            alphabet: alphabet.concat(),
        })
    }

    /// Reads the lines that are `wanted`.
    pub(crate) fn look(
        &self,
        picture: &RgbImage,
        wanted: impl Fn(&Strip) -> bool,
    ) -> Result<Sighting, Unread> {
        let read = |strip| reading::read(&self.reader, &self.alphabet, picture, strip);
        let (mut strips, mut main) = finding::find(&self.finder, picture)?;
        strips.retain(wanted);
        if is_upside_down(&strips, main, read)? {
            strips = strips.into_iter().map(Strip::reversed).collect();
            main = -main;
        }
        strips.sort_by(|one, other| {
            main.cross(one.centre.to_vec2()).total_cmp(&main.cross(other.centre.to_vec2()))
        });
        let mut sighting = Sighting { letters: Vec::new(), illegible: 0 };
        for strip in strips {
            let mut line = read(strip)?;
            let sideways = strip.direction.dot(main) < 0.5;
            if line.sureness < if sideways { UPRIGHT } else { LEGIBLE } {
                let other = read(strip.reversed())?;
                if other.sureness > line.sureness && other.letters() > 3 {
                    line = other;
                }
            }
            if line.sureness >= LEGIBLE
                || line.sureness > 0.5 && line.words.iter().all(|word| word.is_doubtful_number())
            {
                sighting.letters.extend(letters(&line, main));
            } else if strip.length > 2.5 * strip.height {
                sighting.illegible += 1;
            }
        }
        Ok(sighting)
    }
}

/// Reads the beginnings of the longest lines both ways.
fn is_upside_down(
    strips: &[Strip],
    main: Vec2,
    read: impl Fn(Strip) -> Result<Line, Unread>,
) -> Result<bool, Unread> {
    let mut longest: Vec<_> =
        strips.iter().filter(|strip| strip.direction.dot(main) > 0.9).collect();
    longest
        .sort_by(|one, other| (other.length / other.height).total_cmp(&(one.length / one.height)));
    let mut lead = 0.0;
    for strip in longest.into_iter().take(8) {
        let part = Strip { length: strip.length.min(8.0 * strip.height), ..*strip };
        let worth = |line: Line| line.letters() as f32 * line.sureness.powi(4);
        lead += worth(read(part.reversed())?) - worth(read(part)?);
        if lead.abs() > 20.0 {
            break;
        }
    }
    Ok(lead > 1.5)
}

/// Each word is one letter of the page.
fn letters(line: &Line, main: Vec2) -> impl Iterator<Item = Letter> {
    let size = SIZE * line.strip.height;
    // A sheet that is bent or seen at an angle tilts each line a little differently.
    let is_level = line.strip.direction.dot(main) > 0.95;
    let strip =
        Strip { direction: if is_level { main } else { line.strip.direction }, ..line.strip };
    line.words.iter().enumerate().map(move |(at, word)| {
        let flag = if word.is_doubtful_number() { DOUBTFUL } else { "" };
        let next = line.words.get(at + 1).map_or(f64::MAX, |next| next.from - 0.2 * size);
        Letter {
            text: format!("{}{flag}", word.text).into(),
            start: strip.at(word.from, 0.33 * size),
            end: strip.at(word.to.min(next), 0.33 * size),
            direction: strip.direction,
            size,
            look: Look::Recognised,
        }
    })
}
