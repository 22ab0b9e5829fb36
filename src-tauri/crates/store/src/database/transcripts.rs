//! What was said in each conversation, and how to resume it.

use city_protocol::{
    agent::Runtime,
    conversation::{Entry, EntryBody},
};
use rusqlite::params;

use super::{Database, json};
use crate::prelude::*;

/// A runtime's own id for a conversation. It means nothing to another runtime.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Bookmark {
    pub runtime: Runtime,
    pub id: String,
    /// What the conversation had cost when the runtime last said.
    pub cost: f64,
}

impl Database {
    pub fn next_entry_id(&self, agent: &Slug, conversation: &ConversationId) -> Result<u32> {
        let sql = "SELECT max(id) FROM entries WHERE agent = ? AND conversation = ?";
        let key = [agent.as_str(), conversation.as_str()];
        let last: Vec<Option<u32>> = self.rows(sql, key, |row| row.get(0))?;
        Ok(last.into_iter().flatten().next().unwrap_or(0) + 1)
    }

    pub fn put_entry(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        entry: &Entry,
    ) -> Result<()> {
        self.execute(
            "REPLACE INTO entries VALUES (?, ?, ?, ?)",
            params![agent.as_str(), conversation.as_str(), entry.id, json(entry)?],
        )
    }

    /// The last `limit` entries with an id below `before`, oldest first.
    pub fn entries(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        before: u32,
        limit: u32,
    ) -> Result<Vec<Entry>> {
        let mut entries = self.values(
            "SELECT entry FROM entries WHERE agent = ? AND conversation = ? AND id < ?
             ORDER BY id DESC LIMIT ?",
            params![agent.as_str(), conversation.as_str(), before, limit],
        )?;
        entries.reverse();
        Ok(entries)
    }

    /// It looks from the newest entry back, and reads nothing before the one that it finds.
    pub fn has_entry(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        body: &EntryBody,
    ) -> Result<bool> {
        let found: Vec<u32> = self.rows(
            "SELECT id FROM entries WHERE agent = ? AND conversation = ?
             AND entry -> '$.body' = json(?) ORDER BY id DESC LIMIT 1",
            params![agent.as_str(), conversation.as_str(), json(body)?],
            |row| row.get(0),
        )?;
        Ok(!found.is_empty())
    }

    /// Every conversation that has an entry, with any agent.
    pub(crate) fn all_conversations(&self) -> Result<Vec<ConversationId>> {
        self.values("SELECT DISTINCT json_quote(conversation) FROM entries", [])
    }

    /// Frees a conversation's id for another. What was said is kept under an id of its own.
    pub(crate) fn retire_conversation(&self, conversation: &ConversationId) -> Result<()> {
        let retired = format!("{conversation}_{}", uuid::Uuid::new_v4().simple());
        let sql = "UPDATE entries SET conversation = ? WHERE conversation = ?";
        self.execute(sql, [&retired, conversation.as_str()])?;
        self.execute("DELETE FROM bookmarks WHERE conversation = ?", [conversation.as_str()])
    }

    pub fn bookmark(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
    ) -> Result<Option<Bookmark>> {
        let sql = "SELECT bookmark FROM bookmarks WHERE agent = ? AND conversation = ?";
        Ok(self.values(sql, [agent.as_str(), conversation.as_str()])?.pop())
    }

    pub fn drop_bookmark(&self, agent: &Slug, conversation: &ConversationId) -> Result<()> {
        let key = [agent.as_str(), conversation.as_str()];
        self.execute("DELETE FROM bookmarks WHERE agent = ? AND conversation = ?", key)
    }

    pub fn set_bookmark(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        bookmark: &Bookmark,
    ) -> Result<()> {
        let row = [agent.as_str(), conversation.as_str(), &json(bookmark)?];
        self.execute("REPLACE INTO bookmarks VALUES (?, ?, ?)", row)
    }
}
