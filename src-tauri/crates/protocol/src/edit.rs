//! Changing a part of an office file, and moving files about.

use serde_json::Value;

use crate::Text;

input! {
    pub struct EditDocument {
        #[schemars(skip)]
        pub agent: Option<Text>,
        pub path: Text,
        pub edits: Vec<Edit>,
        // A new file that gets the result, so that a template stays as it is.
        pub save_as: Option<Text>,
        // Word's changes are tracked unless this is false.
        pub track: Option<bool>,
    }

    // Its fields have plain comments, since a model pays for a description on every turn. No text
    // is trimmed.
    #[derive(Default)]
    #[ts(rename = "DocumentEdit")]
    pub struct Edit {
        // The text to replace or comment on, or that marks a paragraph or a row.
        pub find: Option<String>,
        pub replace: Option<String>,
        // New paragraphs, after the one with `find` or else at the end.
        pub insert: Option<String>,
        pub comment: Option<String>,
        pub delete_row: Option<bool>,
        // Which of several places is meant, counted from 1.
        pub occurrence: Option<u32>,
        pub all: Option<bool>,
        // The name of what is to be filled in with `value`.
        pub field: Option<String>,
        // Such as `Costs!B2`.
        pub cell: Option<String>,
        #[schemars(with = "Option<String>")]
        pub value: Option<Value>,
        pub formula: Option<String>,
        // New rows: after the one with `find`, or at the end of `sheet`.
        #[schemars(with = "Option<Vec<Vec<String>>>")]
        pub append: Option<Vec<Vec<Value>>>,
        pub sheet: Option<String>,
        pub add_sheet: Option<String>,
    }

    pub struct TidyDocuments {
        #[schemars(skip)]
        pub agent: Option<Text>,
        pub moves: Option<Vec<Move>>,
        pub folders: Option<Vec<Text>>,
    }

    #[ts(rename = "DocumentMove")]
    pub struct Move {
        pub from: Text,
        pub to: Text,
    }
}

wire! {
    #[ts(rename = "EditedDocument")]
    pub struct Edited {
        pub path: String,
        /// What was done, and what follows from it.
        pub notes: Vec<String>,
    }

    #[ts(rename = "TidiedDocuments")]
    pub struct Tidied {
        /// Where each of the moved files and folders now is.
        pub moved: Vec<String>,
        pub folders: Vec<String>,
    }
}
