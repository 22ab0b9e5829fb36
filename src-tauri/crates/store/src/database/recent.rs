//! What has ended since a mark was made, read beside the city's writer.

use city_protocol::{
    conversation::{Entry, Outcome},
    usage::Spend,
};
use rusqlite::{Connection, OpenFlags, params};

use super::{Database, FILE, Mail, json, usage::SPEND};
use crate::prelude::*;

/// How far the envelopes and the turns had come.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mark {
    envelopes: Reach,
    turns: Reach,
}

/// The last row, and the rows before it that had not ended.
#[derive(Debug, Serialize, Deserialize)]
struct Reach(i64, Vec<i64>);

#[derive(Debug)]
pub struct Recent(Database);

impl Recent {
    pub fn open(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let connection = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)
            .map_err(|cause| Error::io("open", &path, cause))?;
        Ok(Self(Database::unwitnessed(connection, &path)))
    }

    /// `working` names the agents that are in mid-turn.
    pub fn mark(&self, working: &[Slug]) -> Result<Mark> {
        let sql = "SELECT json_object(
            'envelopes', json_array(
                (SELECT ifnull(max(place), 0) FROM envelopes),
                json((SELECT json_group_array(place) FROM envelopes WHERE outcome IS NULL))),
            'turns', json_array(
                (SELECT ifnull(max(id), 0) FROM turns),
                json((SELECT json_group_array(
                    ifnull((SELECT max(id) FROM turns WHERE agent = them.value), 0))
                    FROM json_each(?) AS them))))";
        let mark = self.0.values(sql, [json(&working)?])?.pop();
        mark.ok_or_else(|| Error::internal("the database gave no mark"))
    }

    /// Newest first. An outcome may hold sealed words.
    pub fn ended_since(&self, mark: &Mark) -> Result<Vec<(Mail, Outcome)>> {
        let Reach(last, open) = &mark.envelopes;
        self.0.values(
            "SELECT json_array(json(mail), json(outcome)) FROM envelopes
             WHERE outcome IS NOT NULL AND (place > ? OR place IN (SELECT value FROM json_each(?)))
             ORDER BY place DESC",
            params![last, json(open)?],
        )
    }

    /// All of an agent's receipts, sealed or not.
    pub fn receipts(&self, agent: &Slug) -> Result<Vec<(ConversationId, Entry)>> {
        self.0.values(
            "SELECT json_array(conversation, json(entry)) FROM entries
             WHERE agent = ? AND entry ->> '$.body.type' = 'receipt'",
            [agent.as_str()],
        )
    }

    pub fn spend_since(&self, mark: &Mark) -> Result<Spend> {
        let Reach(last, open) = &mark.turns;
        let sql = format!(
            "SELECT {SPEND} FROM turns WHERE id > ? OR id IN (SELECT value FROM json_each(?))"
        );
        Ok(self.0.values(&sql, params![last, json(open)?])?.pop().unwrap_or_default())
    }
}
