//! The models that read scans and find passages by their meaning, on this computer.

use std::path::PathBuf;

use crate::Error;

words! {
    /// Why the models are looked for in their folder.
    pub enum ModelsSource {
        /// It is City Hall's own, to which they are downloaded.
        Own = "own",
        Chosen = "chosen",
        /// `AGENTS_CITY_MODELS` names it.
        Variable = "variable",
    }
}

wire! {
    #[ts(rename = "DocumentModels")]
    pub struct Models {
        /// Whether the words in scans and photos can be recognised.
        pub scans: bool,
        /// Whether a search heeds what passages mean, and not only their words.
        pub meanings: bool,
        pub folder: PathBuf,
        pub source: ModelsSource,
        /// About how much a download of what is missing takes.
        pub missing_bytes: u32,
        /// Where it would come from.
        pub host: String,
        /// Whether the owner has said not to be asked.
        pub declined: bool,
        pub download: Option<ModelsDownload>,
        /// Why the last download failed.
        pub problem: Option<Error>,
    }

    pub struct ModelsDownload {
        pub received_bytes: u32,
        pub expected_bytes: u32,
    }
}

impl Models {
    /// What cannot be done for want of a model, as a sentence.
    pub fn lack(&self) -> Option<&'static str> {
        match (self.scans, self.meanings) {
            (true, true) => None,
            (true, false) => Some("Searches go by words alone, and not by meaning."),
            (false, true) => Some("Scans and photos are not read."),
            (false, false) => {
                Some("Scans and photos are not read, and searches go by words alone.")
            }
        }
    }
}

input! {
    pub struct ChooseModels {
        /// It holds `scans` and `meanings`. Without one, City Hall's own folder is used again.
        pub folder: Option<PathBuf>,
    }
}
