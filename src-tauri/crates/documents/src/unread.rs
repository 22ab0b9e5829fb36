//! Why a file gave no text.

use serde::{Deserialize, Serialize};

/// Each reads as a clause, as in "`lease.pdf` was not read: …".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Unread {
    #[error("it is locked with a password; a copy saved without one can be read")]
    Locked,
    #[error(
        "its format is unknown; a copy saved as PDF, DOCX, XLSX, PPTX, CSV or text can be read"
    )]
    UnknownFormat,
    #[error("it is damaged or incomplete; opening it and saving a new copy may mend it")]
    Damaged,
    #[error("it is too large to read; it can be read once it is split into smaller files")]
    TooLarge,
    #[error("reading it took too long; it may be read once it is split into smaller files")]
    TooSlow,
    #[error("it is packed inside another archive; it can be read once that is unpacked")]
    Nested,
    /// Says nothing about the file, so it is the one answer that must not be remembered.
    #[error("the program that reads documents did not start; try again, or reinstall City Hall")]
    Unavailable,
    #[error("it has no page or photo at that place; those of PDFs and pictures can be shown")]
    NoPicture,
    /// Like [`Self::Unavailable`], it says nothing about the file.
    #[error(
        "a file in the folder of models is damaged or is not the right one; \
         the owner can copy or download the models again"
    )]
    WrongModel,
}
