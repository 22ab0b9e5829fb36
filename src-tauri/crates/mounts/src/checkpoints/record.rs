//! What is stored about one turn.

use std::{
    ffi::OsString,
    path::{Path, PathBuf},
};

use city_protocol::{
    ConversationId, Slug, Time,
    change::{Alongside, Change, ChangeId},
};
use serde::{Deserialize, Serialize};

use super::{authors::Act, contents::Content, edits::Edit};

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub head: Head,
    pub mounts: Vec<Watched>,
    pub hidden: Vec<OsString>,
    /// Whether the cage keeps the agent from every `.git` folder.
    pub is_git_guarded: bool,
    /// Whether the runtime says what it does.
    pub is_reported: bool,
    /// When the folders were last looked at, in nanoseconds since 1970.
    pub looked: i64,
    pub acts: Vec<Act>,
    /// In the order in which they happened.
    pub edits: Vec<Edit>,
}

/// As much as a list of changes needs.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Head {
    pub id: ChangeId,
    pub agent: Slug,
    pub conversation: ConversationId,
    pub started_at: Time,
    pub alongside: Vec<(Slug, ConversationId)>,
    pub after_turn: bool,
    pub complete: bool,
    pub ending: Option<Ending>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Watched {
    pub name: Slug,
    pub target: PathBuf,
    /// Its tree before the turn, which is kept until the turn ends.
    pub before: Option<Content>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Ending {
    pub at: Time,
    /// When it ended, or was last undone or redone. Its age counts from then.
    pub used: Time,
    pub cut_short: bool,
    pub counts: Counts,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Counts {
    pub files: u32,
    pub undone: u32,
    pub removed: u32,
    pub unsure: u32,
    pub others: u32,
}

impl Head {
    pub fn change(&self) -> Option<Change> {
        let Ending { at, cut_short, counts, .. } = self.ending?;
        let Counts { files, undone, removed, unsure, others } = counts;
        let alongside = self.alongside.iter().cloned();
        Some(Change {
            id: self.id.clone(),
            agent: self.agent.clone(),
            conversation: self.conversation.clone(),
            started_at: self.started_at,
            ended_at: at,
            files,
            undone,
            removed,
            unsure,
            others,
            after_turn: self.after_turn,
            alongside: alongside
                .map(|(agent, conversation)| Alongside { agent, conversation })
                .collect(),
            cut_short,
            complete: self.complete,
        })
    }
}

impl Record {
    /// Whether the turn can change something at or below `path`.
    pub fn reaches(&self, path: &Path) -> bool {
        self.mounts.iter().any(|it| it.target.starts_with(path) || path.starts_with(&it.target))
    }
}

/// The innermost of the mounts around a path, and the path within it.
pub fn mount_of<'m, 'p>(mounts: &'m [Watched], path: &'p Path) -> Option<(&'m Watched, &'p Path)> {
    let around = mounts.iter().filter_map(|it| Some((it, path.strip_prefix(&it.target).ok()?)));
    around.min_by_key(|(_, within)| within.as_os_str().len())
}

/// `mount/path`.
pub fn label(mounts: &[Watched], path: &Path) -> String {
    let Some((mount, within)) = mount_of(mounts, path) else { return path.display().to_string() };
    let names = within.iter().map(|name| format!("/{}", name.display()));
    format!("{}{}", mount.name, names.collect::<String>())
}
