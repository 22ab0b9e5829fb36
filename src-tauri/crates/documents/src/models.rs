//! The models that the worker runs, and where they are kept.

use std::path::Path;

/// Names the model for meanings and how it is run. Vectors made under another name are of no use.
pub const MEANINGS_MODEL: &str = "paraphrase-multilingual-MiniLM-L12-v2/1";
pub const DIMENSIONS: usize = 384;

/// A text's meaning: [`DIMENSIONS`] numbers with a length of 127, so the dot product of two is their
/// cosine times 127². A blank text's are all zero.
pub type Vector = Vec<i8>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Model {
    /// Recognises the words in scans and photos.
    Scans,
    /// Finds a passage by what it means.
    Meanings,
}

impl Model {
    pub const ALL: [Self; 2] = [Self::Scans, Self::Meanings];

    /// Its own folder, in that of all models.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Scans => "scans",
            Self::Meanings => "meanings",
        }
    }

    pub fn is_in(self, models: &Path) -> bool {
        let files: &[&str] = match self {
            Self::Scans => &[""],
            Self::Meanings => &["model.safetensors", "tokenizer.json"],
        };
        files.iter().all(|file| models.join(self.folder()).join(file).exists())
    }
}
