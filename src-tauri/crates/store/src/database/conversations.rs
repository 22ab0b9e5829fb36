//! The list of conversations.

use city_protocol::{Time, conversation::ConversationSummary};
use rusqlite::params;

use super::{Database, json};
use crate::prelude::*;

const SUMMARIES: &str = "
    SELECT json_object('agent', agent, 'id', id, 'name', name, 'updatedAt', updated_at,
        'queued', json_array(), 'entries', (
            SELECT ifnull(max(entries.id), 0) FROM entries
            WHERE entries.agent = conversations.agent AND conversation = conversations.id))
    FROM conversations WHERE agent = ?1 AND id IN (
        SELECT value FROM json_each(?3) UNION ALL SELECT id FROM (
            SELECT id FROM conversations WHERE agent = ?1 ORDER BY updated_at DESC LIMIT ?2))
    ORDER BY updated_at DESC";

impl Database {
    /// This many of the latest, and `also` these, latest first. What is queued is the writer's to add.
    pub fn conversations(
        &self,
        agent: &Slug,
        limit: Option<u32>,
        also: &[ConversationId],
    ) -> Result<Vec<ConversationSummary>> {
        self.values(SUMMARIES, params![agent.as_str(), limit.unwrap_or(u32::MAX), json(&also)?])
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
}
