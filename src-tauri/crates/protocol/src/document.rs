//! The documents in mounts: their text, the index over it, and saving new ones.
//!
//! A path is written `mount/path`. A place is `line 7`, `page 3`, `paragraph 12`, `slide 2` or
//! `Costs!B4`. Only the owner may name an `agent`, whose mounts are then meant.

use std::path::PathBuf;

use serde_json::Value;

use crate::{ConversationId, DeliberationId, Slug, Text, Time};

wire! {
    /// One part of a list of files.
    #[ts(rename = "DocumentList")]
    pub struct Listing {
        pub files: Vec<Listed>,
        pub part: u32,
        pub parts: u32,
        /// What the list does not show.
        pub notes: Vec<String>,
    }

    #[ts(rename = "ListedFile")]
    pub struct Listed {
        pub path: String,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional, type = "number")]
        pub bytes: Option<u64>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub modified: Option<Time>,
        /// Why its text cannot be read, where that is known.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub unread: Option<String>,
    }

    /// As much of a document as fits a model's context.
    #[ts(rename = "DocumentPart")]
    pub struct Part {
        pub path: String,
        /// Each passage begins with its place, in square brackets.
        pub text: String,
        pub part: u32,
        pub parts: u32,
        /// What the text does not show, such as which pages are scans.
        pub notes: Vec<String>,
        /// Only if one was asked for. The MCP server gives it to the model as an image.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        pub picture: Option<Picture>,
    }

    #[ts(rename = "DocumentPicture")]
    pub struct Picture {
        pub mime: String,
        pub base64: String,
    }

    #[ts(rename = "DocumentHits")]
    pub struct Findings {
        /// The best first.
        pub hits: Vec<Hit>,
        /// Whether the next `part` has more hits.
        pub more: bool,
        /// False while words, scans or meanings are still being indexed.
        pub complete: bool,
        /// What was not searched.
        pub notes: Vec<String>,
    }

    #[ts(rename = "DocumentHit")]
    pub struct Hit {
        pub path: String,
        pub place: String,
        pub excerpt: String,
    }

    #[ts(rename = "SavedDocument")]
    pub struct Saved {
        pub path: String,
        pub bytes: u32,
        pub notes: Vec<String>,
    }

    /// How far the index of one mount has come.
    #[ts(rename = "IndexProgress")]
    pub struct Progress {
        pub mount: Slug,
        pub files: u32,
        /// Files that are still to be indexed.
        pub waiting: u32,
        /// False while it is counting or indexing.
        pub ready: bool,
        pub online_only: u32,
        pub unread: u32,
        /// The first of the files that are unread or online only.
        pub examples: Vec<Listed>,
        /// Why the mount, or some of it, is not indexed.
        pub problem: Option<String>,
        /// Pages and pictures whose words are recognised.
        pub scans: Stage,
        /// Files that are indexed by what they mean.
        pub meanings: Stage,
    }

    /// Work that follows the words, in the background, and needs a model.
    #[derive(Default)]
    #[ts(rename = "IndexStage")]
    pub struct Stage {
        pub done: u32,
        pub left: u32,
        /// False if what is left will not be done: its model is missing, or `problem` says why.
        pub running: bool,
    }

    #[ts(rename = "DocumentPreview")]
    pub struct Preview {
        pub path: String,
        /// Where the file is on this computer.
        pub file: PathBuf,
        pub passages: Vec<Shown>,
        pub notes: Vec<String>,
    }

    #[ts(rename = "PreviewPassage")]
    pub struct Shown {
        pub place: String,
        pub text: String,
        /// False for what only stands around the cited place.
        pub cited: bool,
    }

    #[ts(rename = "ExportedDocument")]
    pub struct Exported {
        /// A file name to suggest.
        pub name: String,
        /// The file, unless it was written to `to`.
        pub base64: Option<String>,
    }

    pub struct WholeAnswer {
        pub text: String,
        pub citations: Vec<crate::citation::Citation>,
    }
}

input! {
    pub struct ListDocuments {
        #[schemars(skip)]
        pub agent: Option<Text>,
        pub path: Option<Text>,
        pub part: Option<u32>,
    }

    pub struct ReadDocument {
        #[schemars(skip)]
        pub agent: Option<Text>,
        /// mount/path
        pub path: Text,
        pub part: Option<u32>,
        /// Such as `page 3`.
        pub place: Option<Text>,
        pub formulas: Option<bool>,
        /// See the page or photo.
        pub picture: Option<bool>,
    }

    pub struct SearchDocuments {
        #[schemars(skip)]
        pub agent: Option<Text>,
        /// A question or words. "Quotes" ask for a phrase.
        pub text: Text,
        pub path: Option<Text>,
        /// At most this many hits: 20 unless given, and at most 200.
        #[schemars(skip)]
        pub limit: Option<u32>,
        pub part: Option<u32>,
        /// Wait for scans and meanings too, for as long as for the words.
        #[schemars(skip)]
        pub wait: Option<bool>,
    }

    pub struct SaveDocument {
        #[schemars(skip)]
        pub agent: Option<Text>,
        pub path: Text,
        pub markdown: Option<Text>,
        /// The header first. 7.5 becomes a number.
        #[schemars(with = "Option<Vec<Vec<String>>>")]
        pub rows: Option<Vec<Vec<Value>>>,
        pub sheets: Option<Vec<NewSheet>>,
        /// Make cells that begin with = formulas.
        pub formulas: Option<bool>,
        pub replace: Option<bool>,
    }

    pub struct NewSheet {
        pub name: Text,
        // Some models refuse a schema with a choice of types, so a string stands for any value.
        #[schemars(with = "Vec<Vec<String>>")]
        pub rows: Vec<Vec<Value>>,
        /// Excel's, by column.
        pub formats: Option<Vec<String>>,
        pub chart: Option<ChartKind>,
        // The headings of the chart's labels, and then of its values.
        pub chart_columns: Option<Vec<String>>,
    }

    pub struct WhoseDocuments {
        pub agent: Text,
    }

    pub struct PreviewDocument {
        /// Unless given, all of the city's folders are meant.
        pub agent: Option<Text>,
        /// A citation, or a path alone for the start of the file.
        pub reference: Text,
    }

    pub struct OpenDocument {
        /// Unless given, all of the city's folders are meant.
        pub agent: Option<Text>,
        /// A citation or a path.
        pub reference: Text,
        /// Open a copy of this attachment instead, named as `files.view` names it.
        pub within: Option<Vec<String>>,
        /// Show the folder that holds it instead.
        pub folder: Option<bool>,
    }

    #[ts(rename = "ExportDocument")]
    pub struct WhichAnswer {
        pub agent: Text,
        pub conversation: Option<ConversationId>,
        /// The entry that ends it. Without one, the last answer.
        pub id: Option<u32>,
    }

    pub struct Export {
        pub source: Source,
        /// An absolute path to write to. A file that is there is replaced only with `replace`.
        pub to: Option<PathBuf>,
        pub replace: Option<bool>,
    }
}

wire! {
    #[serde(tag = "type", rename_all_fields = "camelCase")]
    #[ts(rename = "ExportSource")]
    pub enum Source {
        Act { deliberation_id: DeliberationId },
        /// What an agent said: the entry `id`, or else its last answer in the conversation.
        Answer { agent: Text, conversation: Option<ConversationId>, id: Option<u32> },
    }
}

words! {
    pub enum ChartKind {
        Column = "column",
        Bar = "bar",
        Line = "line",
        Pie = "pie",
    }
}
