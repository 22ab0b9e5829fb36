//! One file, link or folder, with all that undo must know to make it again.

use std::ffi::OsString;

use cap_std::fs::Metadata;
use serde::{Deserialize, Serialize};

use super::contents::Content;
use crate::{confined::Problem, walk::Stamp};

/// For an item that was recorded with none.
pub const NO_LINEAGE: u64 = 0;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Item {
    pub body: Body,
    pub facts: Facts,
    /// Its extended attributes, which hold its tags and access lists.
    pub attributes: Option<Content>,
    /// Stays the same when it is moved, and when a program saves it by replacing it.
    pub lineage: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Body {
    File(Content),
    Link(OsString),
    Folder,
    /// A file with no copy.
    Uncopied(Lack),
    /// A folder or a placeholder, of whose inside nothing is known.
    Unlisted(Lack),
}

/// Why there is no copy of something.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Lack {
    OnlineOnly,
    NoRoom,
    Denied,
    Unreadable,
    TooMany,
}

/// What the file system says of an item. Times are in nanoseconds since 1970.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    pub mode: u32,
    /// Its user and its group.
    pub owner: Option<(u32, u32)>,
    pub modified: Option<i64>,
    pub born: Option<i64>,
    pub size: u64,
    pub inode: u64,
    /// Whether it has another name too, by a hard link.
    pub is_shared: bool,
}

impl Facts {
    pub fn of(metadata: &Metadata) -> Self {
        let Stamp { size, modified, inode, mode, .. } = Stamp::of(metadata);
        let born = metadata.created().ok().map(|born| super::nanoseconds(born.into_std()));
        let size = if metadata.is_file() { size } else { 0 };
        let facts = Self { mode, modified: Some(modified), born, size, inode, ..Self::default() };
        #[cfg(unix)]
        let facts = {
            use cap_std::fs::MetadataExt;
            Self {
                mode: metadata.mode() & 0o7777,
                owner: Some((metadata.uid(), metadata.gid())),
                is_shared: metadata.is_file() && metadata.nlink() > 1,
                ..facts
            }
        };
        facts
    }

    /// The same for one file under any name. A file system gives a freed inode to its next file.
    pub fn identity(&self) -> u64 {
        let time = self.born.or(self.modified).unwrap_or_default().cast_unsigned();
        self.inode.wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ time
    }

    /// Whether both seem to be one file that nobody has written in between.
    pub fn is_unwritten(&self, other: &Self) -> bool {
        (self.size, self.modified) == (other.size, other.modified)
    }
}

impl Item {
    pub fn new(body: Body, facts: Facts) -> Self {
        Self { body, facts, attributes: None, lineage: facts.identity() }
    }

    pub fn content(&self) -> Option<Content> {
        if let Body::File(content) = self.body { Some(content) } else { None }
    }

    /// All that it needs of the store.
    pub fn contents(&self) -> impl Iterator<Item = Content> + use<> {
        self.content().into_iter().chain(self.attributes)
    }

    pub fn lack(&self) -> Option<Lack> {
        match self.body {
            Body::Uncopied(lack) | Body::Unlisted(lack) => Some(lack),
            _ => None,
        }
    }

    pub fn is_folder(&self) -> bool {
        match self.body {
            Body::Folder => true,
            Body::Unlisted(lack) => lack != Lack::OnlineOnly,
            _ => false,
        }
    }

    pub fn is_file(&self) -> bool {
        matches!(self.body, Body::File(_) | Body::Uncopied(_))
    }

    pub fn holds_the_same(&self, other: &Self) -> bool {
        match (&self.body, &other.body) {
            (Body::File(one), Body::File(another)) if one.key() == another.key() => true,
            (Body::File(Content::Packed { .. }), Body::File(Content::Packed { .. })) => false,
            (Body::File(Content::Copied { .. }), Body::File(Content::Copied { .. })) => false,
            // With no copy of one of them to compare, its size and date must do.
            _ if self.is_file() && other.is_file() => self.facts.is_unwritten(&other.facts),
            (one, another) => one == another,
        }
    }

    /// Whether they differ at most in their dates and their extended attributes.
    pub fn is_like(&self, other: &Self) -> bool {
        let owners = self.facts.owner.zip(other.facts.owner);
        self.holds_the_same(other)
            && self.facts.mode == other.facts.mode
            && owners.is_none_or(|(one, another)| one == another)
    }

    pub fn has_the_same_attributes(&self, other: &Self) -> bool {
        self.attributes.map(Content::key) == other.attributes.map(Content::key)
    }

    pub fn is_the_same(&self, other: &Self) -> bool {
        self.is_like(other)
            && self.has_the_same_attributes(other)
            && self.facts.modified == other.facts.modified
    }
}

impl From<&Problem> for Lack {
    fn from(problem: &Problem) -> Self {
        match problem {
            Problem::OnlineOnly => Self::OnlineOnly,
            Problem::Denied => Self::Denied,
            _ => Self::Unreadable,
        }
    }
}

impl Lack {
    /// Completes a sentence after a colon.
    pub fn cause(self) -> String {
        match self {
            Self::OnlineOnly => "it is online only".to_owned(),
            Self::NoRoom => "it is too large for the room that there is".to_owned(),
            Self::Denied => Problem::Denied.to_string(),
            Self::Unreadable => "it cannot be read".to_owned(),
            Self::TooMany => "it holds too many files to copy".to_owned(),
        }
    }
}
