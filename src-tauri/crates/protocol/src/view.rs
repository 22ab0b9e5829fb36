//! A document as a person looks at it: a page, a grid or running text.
//!
//! All of it is pixels and plain text, so nothing in a document can run or fetch anything.

use std::path::PathBuf;

use crate::{Text, document::Picture};

words! {
    pub enum BlockKind {
        Paragraph = "paragraph",
        Heading = "heading",
        /// Of a table.
        Row = "row",
        /// Of a text file.
        Line = "line",
        Slide = "slide",
    }
}

wire! {
    #[ts(rename = "DocumentView")]
    pub struct View {
        pub path: String,
        /// Where the file is on this computer.
        pub file: PathBuf,
        /// The attachment, message or picture in it that is shown, from the outermost.
        pub within: Vec<String>,
        /// A long text or sheet has pages too, of a few hundred paragraphs or rows.
        pub page: u32,
        pub pages: u32,
        pub content: Content,
        /// What it holds, each of which can be added to `within`.
        pub members: Vec<Member>,
        pub notes: Vec<String>,
    }

    #[serde(tag = "type", rename_all_fields = "camelCase")]
    #[ts(rename = "ViewContent")]
    pub enum Content {
        Page { picture: Picture, width: u32, height: u32 },
        Grid { sheets: Vec<String>, sheet: String, columns: Vec<String>, rows: Vec<Row> },
        /// `heading` is a mail's: its sender, its subject and so on.
        Text { heading: Vec<[String; 2]>, blocks: Vec<Block> },
    }

    #[ts(rename = "ViewMember")]
    pub struct Member {
        pub name: String,
        /// For a message in a mailbox, its subject.
        pub title: Option<String>,
        #[ts(type = "number | null")]
        pub bytes: Option<u64>,
        pub is_picture: bool,
    }

    #[ts(rename = "GridRow")]
    pub struct Row {
        pub number: u32,
        /// One for each column, up to the last that has text.
        pub cells: Vec<String>,
        /// Which of them are cited, from 0.
        pub cited: Vec<u32>,
    }

    #[ts(rename = "TextBlock")]
    pub struct Block {
        pub kind: BlockKind,
        /// That of its paragraph, line or slide. What was deleted whole has none.
        pub number: Option<u32>,
        /// A heading's, from 1.
        pub level: u8,
        pub cited: bool,
        /// Only a row has several.
        pub cells: Vec<Cell>,
    }

    #[ts(rename = "TextCell")]
    pub struct Cell {
        pub span: u32,
        pub runs: Vec<Run>,
    }

    #[derive(Default)]
    #[ts(rename = "TextRun")]
    pub struct Run {
        pub text: String,
        pub bold: bool,
        pub italic: bool,
        pub struck: bool,
        /// Whether it is part of the quotation.
        pub quoted: bool,
        pub change: Option<Tracked>,
    }

    #[ts(rename = "TrackedChange")]
    pub struct Tracked {
        pub deleted: bool,
        pub by: String,
    }

    #[ts(rename = "QuotationBoxes")]
    pub struct Boxes {
        /// The corners of each, as shares of the page's width and height from its top left.
        pub boxes: Vec<[[f32; 2]; 4]>,
        /// Why there is none, unless the words are simply not on this page.
        pub problem: Option<String>,
    }
}

input! {
    pub struct ViewDocument {
        /// Whose folders are meant. Unless given, they are all of the city's.
        pub agent: Option<Text>,
        /// A citation, or a path alone for the start of the file.
        pub reference: Text,
        /// Words to mark.
        pub quotation: Option<String>,
        /// These three lead away from the cited place.
        pub within: Option<Vec<String>>,
        pub sheet: Option<String>,
        pub page: Option<u32>,
        /// The pixels on a page's longer side: 1,400 unless given, and at most 4,000.
        pub side: Option<u32>,
    }
}
