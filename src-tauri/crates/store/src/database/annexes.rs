//! What the core keeps beside a conversation, and erases with it.

use city_protocol::citation::{CitedQuery, CitedStep};
use rusqlite::params;
use serde::de::DeserializeOwned;

use super::{Database, json};
use crate::prelude::*;

pub trait Annex: Serialize + DeserializeOwned {
    const KIND: &'static str;
}

impl Annex for CitedStep {
    const KIND: &'static str = "cited";
}

impl Annex for CitedQuery {
    const KIND: &'static str = "query";
}

#[derive(Clone, Copy)]
pub struct Annexes<'a>(&'a Database);

impl Database {
    pub fn annexes(&self) -> Annexes<'_> {
        Annexes(self)
    }

    /// `agent` may also be the owner.
    pub fn add_annex<T: Annex>(&self, agent: &str, to: &ConversationId, annex: &T) -> Result<()> {
        let number = self.annexes().next_number::<T>()?;
        let row = params![T::KIND, agent, to.as_str(), number, json(annex)?];
        self.execute("INSERT INTO annexes VALUES (?, ?, ?, ?, ?)", row)
    }
}

impl Annexes<'_> {
    /// Each kind is numbered from 1 through the city.
    pub fn next_number<T: Annex>(self) -> Result<u32> {
        let sql = "SELECT ifnull(max(id), 0) + 1 FROM annexes WHERE kind = ?";
        Ok(self.0.rows(sql, [T::KIND], |row| row.get(0))?.pop().unwrap_or(1))
    }

    pub fn numbered<T: Annex>(self, number: u32) -> Result<Option<T>> {
        let sql = "SELECT annex FROM annexes WHERE kind = ? AND id = ?";
        Ok(self.0.values(sql, params![T::KIND, number])?.pop())
    }

    /// Those of all agents, oldest first.
    pub fn of<T: Annex>(self, conversation: &ConversationId) -> Result<Vec<T>> {
        let sql = "SELECT annex FROM annexes WHERE conversation = ? AND kind = ? ORDER BY id";
        self.0.values(sql, [conversation.as_str(), T::KIND])
    }

    pub fn last<T: Annex>(self, agent: &Slug, conversation: &ConversationId) -> Result<Option<T>> {
        let sql = "SELECT annex FROM annexes WHERE conversation = ? AND kind = ? AND agent = ?
                   ORDER BY id DESC LIMIT 1";
        Ok(self.0.values(sql, [conversation.as_str(), T::KIND, agent.as_str()])?.pop())
    }

    /// Newest first.
    pub fn latest<T: Annex>(self, limit: u32) -> Result<Vec<(ConversationId, T)>> {
        let sql = "SELECT json_array(conversation, json(annex)) FROM annexes WHERE kind = ?
                   ORDER BY id DESC LIMIT ?";
        self.0.values(sql, params![T::KIND, limit])
    }
}
