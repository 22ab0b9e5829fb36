//! The texts that guide a city.

use std::path::PathBuf;

use crate::{Error, Note, Slug, Text};

words! {
    #[ts(rename = "GuideTopic")]
    pub enum Topic {
        Instructions = "instructions",
        Goal = "goal",
        Domain = "domain",
        Role = "role",
    }
}

wire! {
    /// A guide in a list.
    pub struct GuideTitle {
        pub topic: Topic,
        /// Which domain or role.
        pub id: Option<Slug>,
        pub name: String,
        pub summary: String,
        /// The agents that are told it.
        pub readers: Vec<Slug>,
    }

    /// One of the texts that a city's agents are told.
    pub struct Guide {
        #[serde(flatten)]
        pub title: GuideTitle,
        /// Markdown, without the file's front matter.
        pub text: String,
        /// Changes with `text`, and with nothing else in the file.
        pub version: String,
        /// The text that City Hall ships, if it ships one.
        pub original: Option<String>,
        pub path: PathBuf,
        /// Why it cannot be saved.
        pub locked: Option<Error>,
    }
}

input! {
    pub struct WhichGuide {
        pub topic: Topic,
        /// A role's id, or a domain's. The city's own domain unless given.
        pub id: Option<Slug>,
    }

    pub struct SetGuide {
        pub topic: Topic,
        /// A role's id, or a domain's. The city's own domain unless given.
        pub id: Option<Slug>,
        pub text: Note,
        /// The version that was edited. Any other on disk is refused with `conflict`.
        pub version: String,
    }

    pub struct AddGuide {
        /// `role` or `domain`.
        pub topic: Topic,
        pub name: Text,
        /// One line, shown where it is chosen.
        pub summary: Option<Note>,
        pub text: Option<Note>,
    }
}
