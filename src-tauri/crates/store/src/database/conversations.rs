//! The list of conversations, and erasing one so that no copy of it stays in the database.

use std::{fs, io::ErrorKind};

use city_protocol::{
    Code, ConversationId, Error, Result, Slug, Time, conversation::ConversationSummary,
};
use rusqlite::params;

use super::{BACKUP, Database, Durability};

const SUMMARIES: &str = "
    SELECT json_object('agent', agent, 'id', id, 'name', name, 'updatedAt', updated_at,
        'queued', json_array(), 'entries', (
            SELECT ifnull(max(entries.id), 0) FROM entries
            WHERE entries.agent = conversations.agent AND conversation = conversations.id))
    FROM conversations WHERE agent = ? ORDER BY updated_at DESC";

/// Each is given the agent and the conversation.
const ERASURES: [&str; 6] = [
    "DELETE FROM conversations WHERE agent = ?1 AND id = ?2",
    "DELETE FROM entries WHERE agent = ?1 AND conversation = ?2",
    "DELETE FROM bookmarks WHERE agent = ?1 AND conversation = ?2",
    "DELETE FROM envelopes WHERE agent = ?1 AND mail ->> 'conversation' = ?2",
    "DELETE FROM replies WHERE reply ->> 'agent' = ?1 AND reply ->> 'id' = ?2",
    "UPDATE envelopes SET mail = json_set(mail, '$.purpose.replyTo', NULL)
     WHERE mail ->> 'from' = ?1 AND mail ->> '$.purpose.replyTo' = ?2",
];

impl Database {
    /// The latest first. What is queued is the writer's to add.
    pub fn conversations(&self, agent: &Slug) -> Result<Vec<ConversationSummary>> {
        self.values(SUMMARIES, [agent.as_str()])
    }

    /// Lists a conversation as used at this time. It takes the name only if it has none.
    pub fn touch_conversation(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        at: Time,
        name: Option<&str>,
    ) -> Result<()> {
        self.execute(
            "INSERT INTO conversations VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
             SET name = ifnull(name, excluded.name), updated_at = excluded.updated_at",
            params![agent.as_str(), conversation.as_str(), name, at.to_string()],
        )
    }

    pub fn rename_conversation(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        name: &str,
    ) -> Result<()> {
        let sql = "UPDATE conversations SET name = ? WHERE agent = ? AND id = ?";
        self.execute(sql, [name, agent.as_str(), conversation.as_str()])
    }

    /// Deleting rows is not enough: free pages hold earlier revisions of them, and so do the
    /// write-ahead log and the backup.
    pub fn erase_conversation(&self, agent: &Slug, conversation: &ConversationId) -> Result<()> {
        let backup = self.path.with_file_name(BACKUP);
        // It goes first, so that no crash leaves a backup that would bring the conversation back.
        match fs::remove_file(&backup) {
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(Error::io("remove", &backup, error));
            }
            _ => {}
        }
        self.batch("PRAGMA secure_delete = ON")?;
        self.transaction(Durability::Synced, |database| {
            let key = [agent.as_str(), conversation.as_str()];
            ERASURES.iter().try_for_each(|sql| database.execute(sql, key))
        })?;
        self.back_up_if_due()?;
        self.batch("VACUUM")?;
        let busy: Vec<bool> = self.rows("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        if busy.contains(&true) {
            return Err(Error::new(
                Code::Conflict,
                "The conversation is gone, but the database's log was in use and still has a copy.",
                "Quit City Hall, which empties the log.",
            ));
        }
        Ok(())
    }
}
