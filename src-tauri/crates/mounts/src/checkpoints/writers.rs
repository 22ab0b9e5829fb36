//! Which turn wrote a file as it is now.

use std::{collections::HashMap, path::PathBuf};

use city_protocol::{ConversationId, Result, Slug, Time, change::Author};

use super::{Checkpoints, authors::Cause};
use crate::Stamp;

/// No turn before these is asked.
const TURNS: usize = 100;

/// How sure it is that an agent wrote a file, the least first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hand {
    /// It changed during a turn whose runtime told of no tool.
    Unreported,
    Likely,
    Sure,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Written {
    pub agent: Slug,
    pub conversation: ConversationId,
    pub by: Hand,
    /// When its turn ended.
    pub at: Time,
}

impl Checkpoints {
    /// Those of the files, by their real paths, that a turn which has ended left as they are.
    pub fn written(&self, files: &HashMap<PathBuf, Stamp>) -> Result<HashMap<PathBuf, Written>> {
        let mut all = HashMap::<_, Written>::new();
        for change in self.newest(TURNS, |it| it.files > 0)? {
            let edits = self.records.get(&change.id)?.into_iter().flat_map(|it| it.edits);
            for edit in edits {
                let by = match (&edit.cause, edit.cause.author()) {
                    (Cause::Unreported, _) => Hand::Unreported,
                    (_, Author::Unsure) => Hand::Likely,
                    (_, Author::Agent) => Hand::Sure,
                    (_, Author::Other) => continue,
                };
                let is_as_left =
                    edit.after.as_ref().zip(files.get(edit.path())).is_some_and(|(it, now)| {
                        (it.facts.size, it.facts.modified) == (now.size, Some(now.modified))
                    });
                if is_as_left && all.get(edit.path()).is_none_or(|other| other.by < by) {
                    let (agent, conversation) = (change.agent.clone(), change.conversation.clone());
                    let written = Written { agent, conversation, by, at: change.ended_at };
                    all.insert(edit.path().to_owned(), written);
                }
            }
        }
        Ok(all)
    }
}
