//! Why a document, or a place in one, is not to be had.

use city_documents::Unread;
use city_mounts::Problem;
use city_protocol::{Code, Error};

/// Each completes a sentence after a colon.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Trouble {
    #[error(transparent)]
    File(#[from] Problem),
    #[error(transparent)]
    Unread(#[from] Unread),
    #[error("it is a scan or a picture, and {}", Self::NO_SCAN_MODEL)]
    NoScanModel,
    #[error("it is a scan or a picture whose words are not recognised yet; try again in a moment")]
    NotYetRecognised,
    #[error("its words could not be recognised, because {0}")]
    RecognitionFailed(Unread),
    #[error("several names look like that: {0}")]
    LookAlikes(String),
    #[error("{0}s are counted from 1")]
    Zero(&'static str),
    #[error("the range ends before it begins")]
    Backwards,
    #[error("there is no text at that {0}; the file has {1}")]
    Beyond(&'static str, u32),
    #[error("there is no text at that place")]
    Blank,
    #[error("there is no such sheet; the file has {0}")]
    NoSheet(String),
    #[error("no file or message in it has that name and any words; those with words are: {0}")]
    NoMember(String),
    #[error("that place is a picture, and no words have been recognised in it so far")]
    Unrecognised,
    #[error("this file is cited by {0}")]
    OtherUnit(&'static str),
    #[error("the quotation “{0}” is not in the file")]
    Unquoted(String),
    #[error("the quotation “{0}” is not there, but at {1}")]
    Elsewhere(String, String),
    #[error("the quotation “{0}” is not there")]
    NotThere(String),
    #[error("not checked, because the evidence cites more than can be checked at once")]
    NotChecked,
}

impl Trouble {
    pub const NO_SCAN_MODEL: &str =
        "the model that recognises words is not installed; the owner can add it";

    /// Whether it says nothing about the place, which may well be as it was cited.
    pub fn leaves_it_open(&self) -> bool {
        matches!(
            self,
            Self::NotChecked
                | Self::NoScanModel
                | Self::NotYetRecognised
                | Self::RecognitionFailed(_)
                | Self::Unrecognised
                | Self::Unread(Unread::Unavailable)
                | Self::File(Problem::OnlineOnly)
        )
    }

    /// `done` completes "… was not", as in `"read"`.
    pub fn error(&self, path: &str, done: &str) -> Error {
        let (code, hint) = match self {
            Self::Unread(Unread::NoPicture) => (
                Code::NotFound,
                "Give its `place`, as `page 3`, `picture 1`, or `lease.pdf:page 3` for an attachment.",
            ),
            Self::Unread(_)
            | Self::NoScanModel
            | Self::NotYetRecognised
            | Self::RecognitionFailed(_)
            | Self::File(Problem::OnlineOnly | Problem::LargerThan(_)) => {
                (Code::Unread, "Its content is unknown, so do not take it for empty.")
            }
            Self::File(Problem::NoMount | Problem::NoFile | Problem::MountGone) => {
                (Code::NotFound, "Write it as mount/path. List the documents to see them.")
            }
            Self::LookAlikes(_) => (Code::InvalidInput, "Copy the one that you mean exactly."),
            Self::File(Problem::Open(_) | Problem::InUse) => {
                (Code::Conflict, "Nothing was changed. Another name can be used meanwhile.")
            }
            Self::File(Problem::Changed | Problem::Exists | Problem::HoldsOpen(_)) => {
                (Code::Conflict, "Nothing was changed. Look at what is there, and try again.")
            }
            Self::File(Problem::Outside | Problem::Private | Problem::InGit) => {
                (Code::Forbidden, "Choose a path inside a mount.")
            }
            Self::File(_) => (Code::Io, "Mend that, or choose another file."),
            _ => (Code::NotFound, "Choose another place in it."),
        };
        let path: String = path.chars().take(300).collect();
        Error::new(code, format!("`{path}` was not {done}: {self}."), hint)
            .owner_hint(self.for_owner(code, hint))
    }

    /// An agent is told how to write a path. The owner chose the file from a list or a citation.
    fn for_owner(&self, code: Code, hint: &'static str) -> &'static str {
        match self {
            Self::File(Problem::NoMount | Problem::NoFile | Problem::MountGone) => {
                "It may have been moved, renamed or deleted. Look for it in Files."
            }
            Self::Unread(Unread::NoPicture) | Self::LookAlikes(_) => "Look for it in Files.",
            _ if code == Code::Unread => "Until then, agents cannot search or quote it.",
            _ if code == Code::Forbidden => "Choose a file in one of the agents' folders.",
            _ => hint,
        }
    }
}
