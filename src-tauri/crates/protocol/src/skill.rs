//! Skills: folders of instructions, with a `SKILL.md`, that a runtime offers its model.

use std::path::PathBuf;

use crate::{Slug, Text};

wire! {
    pub struct Skill {
        pub agent: Slug,
        pub name: String,
        pub description: String,
        /// Its folder.
        pub path: PathBuf,
        /// The mount in which it was found. Such a skill is listed, and not installed.
        pub mount: Option<Slug>,
    }
}

input! {
    #[derive(Default)]
    pub struct ListSkills {
        /// Every agent unless given.
        pub agent: Option<Text>,
    }

    /// Adding a skill again replaces the copy that the agent has.
    pub struct AddSkill {
        pub agent: Text,
        /// A folder or a zip: an absolute path, or one that begins with `~`.
        pub src: PathBuf,
    }

    pub struct CheckSkill {
        pub src: PathBuf,
    }

    pub struct RemoveSkill {
        pub agent: Text,
        pub name: Text,
    }
}
