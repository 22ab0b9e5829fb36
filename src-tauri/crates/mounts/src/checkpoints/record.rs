//! What is stored about one turn.

use std::path::{Path, PathBuf};

use city_protocol::{
    ConversationId, Slug, Time,
    change::{Alongside, Change, ChangeId},
};
use serde::{Deserialize, Serialize};

use super::store::Digest;

#[derive(Debug, Serialize, Deserialize)]
pub struct Record {
    pub id: ChangeId,
    pub agent: Slug,
    pub conversation: ConversationId,
    pub started_at: Time,
    pub mounts: Vec<Watched>,
    pub hidden: Vec<PathBuf>,
    pub alongside: Vec<(Slug, ConversationId)>,
    pub ending: Option<Ending>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Watched {
    pub name: Slug,
    pub target: PathBuf,
    /// Its tree before the turn, which is kept until the turn ends. None if it is unprotected.
    pub before: Option<Digest>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Ending {
    pub at: Time,
    pub edits: Digest,
    pub files: u32,
    pub undone: u32,
    pub cut_short: bool,
    pub complete: bool,
}

impl Record {
    pub fn change(&self) -> Option<Change> {
        let &Ending { at, files, undone, cut_short, complete, .. } = self.ending.as_ref()?;
        let alongside = self.alongside.iter().cloned();
        Some(Change {
            id: self.id.clone(),
            agent: self.agent.clone(),
            conversation: self.conversation.clone(),
            started_at: self.started_at,
            ended_at: at,
            files,
            undone,
            alongside: alongside
                .map(|(agent, conversation)| Alongside { agent, conversation })
                .collect(),
            cut_short,
            complete,
        })
    }

    /// Whether the turn can change something at or below `path`.
    pub fn reaches(&self, path: &Path) -> bool {
        self.mounts.iter().any(|it| it.target.starts_with(path) || path.starts_with(&it.target))
    }

    pub fn meet(&mut self, other: &Self) {
        let other = (other.agent.clone(), other.conversation.clone());
        if !self.alongside.contains(&other) {
            self.alongside.push(other);
        }
    }
}
