//! The models that the worker runs: which files they are, and where those come from.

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

#[derive(Clone, Copy, Debug)]
pub struct ModelFile<'a> {
    /// In the model's folder.
    pub name: &'a str,
    /// Its path at huggingface.co, which names a revision.
    pub source: &'a str,
    pub sha256: &'a str,
    /// Roughly, for the scans' files, of which more than one export will do.
    pub bytes: u64,
}

const SCANS: &[ModelFile] = &[
    ModelFile {
        name: "detection.onnx",
        source: "PaddlePaddle/PP-OCRv6_small_det_onnx/resolve/\
            28fe5895c24fd108c19eb3e8479f4ab385fbfc62/inference.onnx",
        sha256: "d73e0058b7a8086bbd57f3d10b8bcd4ff95363f67e06e2762b5e814fe9c9410e",
        bytes: 9_900_000,
    },
    ModelFile {
        name: "recognition.onnx",
        source: "PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/\
            b8f84f0b80c529de40b4fbb3544b84fa7233a513/inference.onnx",
        sha256: "5435fd747c9e0efe15a96d0b378d5bd157e9492ed8fd80edf08f30d02fa24634",
        bytes: 21_200_000,
    },
    ModelFile {
        name: "recognition.yml",
        source: "PaddlePaddle/PP-OCRv6_small_rec_onnx/resolve/\
            b8f84f0b80c529de40b4fbb3544b84fa7233a513/inference.yml",
        sha256: "ab078671bb49f06228eadccd34f1bb501e157f7a047095ffb943ba81512c77d1",
        bytes: 150_000,
    },
];

const MEANINGS: &[ModelFile] = &[
    ModelFile {
        name: "tokenizer.json",
        source: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2/resolve/\
            e8f8c211226b894fcb81acc59f3b34ba3efd5f42/tokenizer.json",
        sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        bytes: 9_081_518,
    },
    ModelFile {
        name: "model.safetensors",
        source: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2/resolve/\
            e8f8c211226b894fcb81acc59f3b34ba3efd5f42/model.safetensors",
        sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        bytes: 470_641_600,
    },
];

impl Model {
    pub const ALL: [Self; 2] = [Self::Scans, Self::Meanings];

    /// Its own folder, in that of all models.
    pub fn folder(self) -> &'static str {
        match self {
            Self::Scans => "scans",
            Self::Meanings => "meanings",
        }
    }

    pub fn files(self) -> &'static [ModelFile<'static>] {
        match self {
            Self::Scans => SCANS,
            Self::Meanings => MEANINGS,
        }
    }

    pub fn bytes(self) -> u64 {
        self.files().iter().map(|file| file.bytes).sum()
    }

    /// By the files' sizes, which tells a copy that was cut short without reading any.
    pub fn is_in(self, models: &Path) -> bool {
        self.files().iter().all(|file| {
            let size =
                models.join(self.folder()).join(file.name).metadata().map_or(0, |it| it.len());
            match self {
                Self::Scans => size > file.bytes / 2,
                Self::Meanings => size == file.bytes,
            }
        })
    }
}
