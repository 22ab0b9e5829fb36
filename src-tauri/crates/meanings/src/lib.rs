//! Turns a text into a vector, so that texts which mean the same lie close together, in any of
//! some fifty languages. The model is `paraphrase-multilingual-MiniLM-L12-v2`.

mod encoder;
mod linear;
mod weights;

use std::{fs, io, panic::resume_unwind, path::Path, thread};

use city_documents::{DIMENSIONS, Model, Vector};
use kitoken::{Definition, Kitoken, Processing};

use crate::{encoder::Encoder, weights::Weights};

/// The model learnt from texts of 128 tokens, two of which are `START` and `END`.
const WINDOW: usize = 126;
const MAX_WINDOWS: usize = 4;
/// More than the windows can hold in any script.
const MAX_BYTES: usize = 8192;
const START: u32 = 0;
const END: u32 = 2;

pub struct Embedder {
    tokenizer: Kitoken,
    encoder: Encoder,
}

impl Embedder {
    /// `models` is the folder that holds every model.
    pub fn load(models: &Path) -> io::Result<Self> {
        let folder = models.join(Model::Meanings.folder());
        let vocabulary = fs::read(folder.join("tokenizer.json"))?;
        let weights = Weights::open(&folder.join("model.safetensors"))?;
        // Side by side, since a first search waits for both.
        let (tokenizer, encoder) = thread::scope(|scope| {
            let encoder = scope.spawn(|| Encoder::load(weights));
            (tokenizer(&vocabulary), encoder.join())
        });
        let encoder = encoder.unwrap_or_else(|panic| resume_unwind(panic))?;
        Ok(Self { tokenizer: tokenizer?, encoder })
    }

    /// A long text is the mean of its parts. Only its first 500 tokens count, some 350 words.
    pub fn embed(&self, text: &str) -> io::Result<Vector> {
        let tokens = self.tokens(text)?;
        let windows = tokens.len().div_ceil(WINDOW).max(1);
        let mut sum = [0.0; DIMENSIONS];
        for window in tokens.chunks(tokens.len().div_ceil(windows).max(1)) {
            let states = self.encoder.encode(&[&[START], window, &[END]].concat())?;
            for state in states.chunks_exact(DIMENSIONS) {
                sum.iter_mut().zip(state).for_each(|(sum, value)| *sum += value);
            }
        }
        let length = sum.iter().map(|value| value * value).sum::<f32>().sqrt();
        // A copy that was cut short may have the right size, and zeros for its last weights.
        if !tokens.is_empty() && !length.is_normal() {
            return Err(io::ErrorKind::InvalidData.into());
        }
        let scale = f32::from(i8::MAX) / length.max(f32::MIN_POSITIVE.sqrt());
        Ok(sum.iter().map(|value| (value * scale).round() as i8).collect())
    }

    fn tokens(&self, text: &str) -> io::Result<Vec<u32>> {
        let (text, _) = text.split_at(text.floor_char_boundary(MAX_BYTES));
        // The tokenizer would make a token of each further space.
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut tokens = self.tokenizer.encode(words, false).map_err(io::Error::other)?;
        tokens.truncate(MAX_WINDOWS * WINDOW);
        Ok(tokens)
    }
}

fn tokenizer(json: &[u8]) -> io::Result<Kitoken> {
    let mut definition = Definition::from_tokenizers_slice(json).map_err(io::Error::other)?;
    // The file asks for every text to be cut off after one window.
    definition.config.processing.retain(|step| !matches!(step, Processing::Truncate { .. }));
    Kitoken::from_definition(definition).map_err(io::Error::other)
}
