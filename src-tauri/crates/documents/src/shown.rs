//! What the worker gives of a file that a person wants to look at.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::{Document, Format, Place};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Showing {
    pub format: Format,
    /// The attachment, message or `picture 2` that is meant, from the outermost.
    pub within: Vec<String>,
    pub wanted: Wanted,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Wanted {
    /// That page or else the last, if the file has pages, and otherwise all of its text.
    Look {
        page: u32,
        side: u32,
    },
    /// With `models`, the words are recognised from the page's picture.
    Words {
        page: u32,
        models: Option<PathBuf>,
    },
    Bytes,
    /// Whether an app that opens it could run something in it.
    RunsCode,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Shown {
    Page(Page),
    Outline(Outline),
    Words(Words),
    Bytes(Vec<u8>),
    RunsCode(bool),
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Page {
    pub jpeg: Vec<u8>,
    pub width: u32,
    pub height: u32,
    pub number: u32,
    pub count: u32,
}

/// A file without pages. What it holds is only listed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    pub document: Document,
    /// In order, for those passages of which more is known than their text.
    pub shapes: Vec<Shape>,
    /// A mail's, which is also its first passage.
    pub heading: Vec<[String; 2]>,
    pub members: Vec<Member>,
    /// A CSV's rows, each with the line on which it begins.
    pub records: Vec<(u32, Vec<String>)>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub title: Option<String>,
    pub bytes: Option<u64>,
    pub is_picture: bool,
}

/// A paragraph, or a row of a table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    /// The number of its passage, from 0. What is deleted has that of the passage after it.
    pub passage: usize,
    pub is_deleted: bool,
    pub is_row: bool,
    pub heading: Option<u8>,
    /// Each with the number of columns that it spans.
    pub cells: Vec<(u32, Vec<Run>)>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub text: String,
    pub style: Style,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
    pub struck: bool,
    /// Whether a tracked change deletes it, and whose that is.
    pub change: Option<(bool, String)>,
}

/// The words on a page, and where they are.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Words {
    /// As it is read.
    pub text: String,
    /// In the order in which they were drawn or found.
    pub pieces: Vec<Piece>,
    /// Whether recognising the page could find more.
    pub has_pictures: bool,
}

/// A letter or a word. Its measures are shares of the page's width and height.
#[derive(Debug, Serialize, Deserialize)]
pub struct Piece {
    pub text: String,
    pub begins_word: bool,
    /// The two ends of its lower edge.
    pub start: [f32; 2],
    pub end: [f32; 2],
    /// From there to its upper edge.
    pub up: [f32; 2],
}

/// What a name in `within` stands for, as a place that is in it or is it.
pub fn place_of(name: &str) -> Place {
    match name.parse() {
        Ok(picture @ Place::Picture(_)) => picture,
        _ => Place::Page(1).within(name),
    }
}
