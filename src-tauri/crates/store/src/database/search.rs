//! Reads through all that was said. With no index, what is erased leaves no copy behind.

use std::ops::ControlFlow;

use city_protocol::{Actor, Time};
use rusqlite::{Connection, OpenFlags, Row};

use super::{Database, Doubt, damage, soundness::is_damage};
use crate::prelude::*;

/// The prompts of a committee are left out: they only repeat its record.
const MESSAGES: &str = "
    SELECT entry ->> '$.body.text', agent, conversation, id, entry ->> '$.at',
        coalesce(entry ->> '$.body.from', agent)
    FROM entries
    WHERE entry ->> '$.body.type' = 'said' OR entry ->> '$.body.kind' IN ('question', 'answer')
    ORDER BY rowid DESC";

const TURN: &str = "
    SELECT id, (
        SELECT iif(entry ->> '$.body.kind' = 'question', entry ->> '$.body.text', NULL)
        FROM entries AS earlier
        WHERE agent = ?1 AND conversation = ?2 AND earlier.id < changed.id
            AND entry ->> '$.body.type' = 'received'
        ORDER BY id DESC LIMIT 1)
    FROM entries AS changed
    WHERE agent = ?1 AND conversation = ?2 AND entry ->> '$.body.changeId' = ?3
    ORDER BY id DESC LIMIT 1";

/// A city's messages, to be read on another thread while its writer goes on.
#[derive(Debug)]
pub struct Messages(PathBuf, Doubt);

/// Where a message stands, and who wrote it.
#[derive(Debug)]
pub struct Origin {
    pub agent: Slug,
    pub conversation: ConversationId,
    pub entry: u32,
    pub at: Time,
    pub from: Actor,
}

impl Database {
    pub fn messages(&self) -> Messages {
        Messages(self.path.clone(), self.doubt.clone())
    }
}

impl Messages {
    /// Shows `visit` each message whose text is `wanted`, newest first, until it has had enough.
    pub fn scan(
        &self,
        wanted: impl Fn(&str) -> bool,
        mut visit: impl FnMut(Origin, &str) -> ControlFlow<()>,
    ) -> Result<()> {
        let mut scan = || -> rusqlite::Result<()> {
            let reader = Connection::open_with_flags(&self.0, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            let mut statement = reader.prepare(MESSAGES)?;
            let mut rows = statement.query([])?;
            while let Some(row) = rows.next()? {
                let text = row.get_ref(0)?.as_str().unwrap_or_default();
                let found = wanted(text).then(|| origin(row)).flatten();
                if found.is_some_and(|origin| visit(origin, text).is_break()) {
                    break;
                }
            }
            Ok(())
        };
        scan().map_err(|cause| self.fault(cause))
    }

    /// The entry that shows a change, and the question that led to it, if it was one.
    pub fn turn_of(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        change: &str,
    ) -> Result<Option<(u32, Option<String>)>> {
        let find = || {
            let reader = Connection::open_with_flags(&self.0, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            let names = [agent.as_str(), conversation.as_str(), change];
            rusqlite::OptionalExtension::optional(reader.query_row(TURN, names, |it| it.try_into()))
        };
        find().map_err(|cause| self.fault(cause))
    }

    fn fault(&self, cause: rusqlite::Error) -> Error {
        match is_damage(&cause) {
            true => damage(&self.1, &self.0, cause),
            false => Error::io("search", &self.0, cause),
        }
    }
}

fn origin(row: &Row) -> Option<Origin> {
    let column = |index| row.get::<_, String>(index).ok();
    Some(Origin {
        agent: column(1)?.parse().ok()?,
        conversation: column(2)?.parse().ok()?,
        entry: row.get(3).ok()?,
        at: column(4)?.try_into().ok()?,
        from: column(5)?.parse::<Slug>().ok()?.into(),
    })
}
