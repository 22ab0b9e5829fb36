//! Takes over the checkpoints of format 1, which were all in the database.

use std::{collections::HashMap, ffi::OsString, path::PathBuf};

use city_protocol::{ConversationId, Result, Slug, Time, change::ChangeId};
use rusqlite::Connection;
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    Checkpoints,
    authors::{Cause, Span},
    contents::{self, Adding, Content, Digest},
    edits, item, nanoseconds_of, record,
    rows::Rows,
    tree,
};
use crate::walk::Stamp;

#[derive(Deserialize)]
struct Record {
    id: ChangeId,
    agent: Slug,
    conversation: ConversationId,
    started_at: Time,
    mounts: Vec<(Slug, PathBuf, Option<Digest>)>,
    hidden: Vec<PathBuf>,
    alongside: Vec<(Slug, ConversationId)>,
    ending: Option<Ending>,
}

#[derive(Deserialize)]
struct Ending {
    at: Time,
    edits: Digest,
    _counts: (u32, u32),
    cut_short: bool,
    complete: bool,
}

#[derive(Deserialize)]
struct Edit {
    mount: usize,
    path: OsString,
    before: Option<Item>,
    after: Option<Item>,
    doubt: Option<Doubt>,
    _implied: bool,
    outcome: Option<edits::Outcome>,
}

#[derive(Deserialize)]
enum Doubt {
    Later,
    OnlyCopy,
    Open,
}

#[derive(Deserialize)]
enum Item {
    File { content: Digest, mode: u32 },
    Link(OsString),
    Folder { mode: u32 },
    Uncopied(item::Lack),
}

#[derive(Deserialize)]
struct Tree {
    nodes: Vec<(OsString, Item, Option<Stamp>, bool)>,
    ignored: Vec<OsString>,
}

struct Migration<'a> {
    old: &'a Connection,
    adding: Adding<'a>,
    moved: HashMap<Digest, Option<Content>>,
}

/// What damage has made unreadable is passed over. It can be run again if it is cut short.
pub fn migrate(old: &Connection, checkpoints: &Checkpoints) -> Result<()> {
    let Ok(mut statement) = old.prepare("SELECT record FROM turns") else { return Ok(()) };
    let rows = statement.query_map([], |row| row.get::<_, Vec<u8>>(0)).into_iter().flatten();
    let stored = rows.map_while(Result::ok).filter_map(|it| postcard::from_bytes(&it).ok());
    let adding = checkpoints.contents.adding();
    let mut migration = Migration { old, adding, moved: HashMap::new() };
    let records = stored.map(|record| migration.record(record)).collect::<Result<Vec<_>>>()?;
    migration.adding.finish()?;
    records.iter().flatten().try_for_each(|record| checkpoints.records.put(record))
}

impl Migration<'_> {
    fn bytes(&self, digest: &Digest) -> Option<Vec<u8>> {
        let sql = "SELECT bytes FROM contents WHERE digest = ?";
        let bytes: Vec<u8> = self.old.query_row(sql, [digest], |row| row.get(0)).ok()?;
        (contents::digest(&bytes) == *digest).then_some(bytes)
    }

    fn value<T: DeserializeOwned>(&self, digest: &Digest) -> Option<T> {
        postcard::from_bytes(&self.bytes(digest)?).ok()
    }

    fn record(&mut self, old: Record) -> Result<Option<record::Record>> {
        let mut record = record::Record {
            head: record::Head {
                id: old.id,
                agent: old.agent,
                conversation: old.conversation,
                started_at: old.started_at,
                alongside: old.alongside,
                after_turn: false,
                complete: old.ending.as_ref().is_none_or(|ending| ending.complete),
                ending: None,
            },
            mounts: Vec::new(),
            hidden: old.hidden.into_iter().map(Into::into).collect(),
            is_git_guarded: true,
            is_reported: false,
            looked: nanoseconds_of(old.started_at),
            acts: Vec::new(),
            edits: Vec::new(),
        };
        for (name, target, before) in old.mounts {
            let tree: Option<Tree> = before.and_then(|tree| self.value(&tree));
            let ignored = tree.iter().flat_map(|tree| &tree.ignored);
            record.hidden.extend(ignored.map(|path| target.join(path).into()));
            let before = tree.map(|tree| self.tree(tree)).transpose()?;
            record.mounts.push(record::Watched { name, target, before });
        }
        let Some(Ending { at, edits, cut_short, .. }) = old.ending else { return Ok(Some(record)) };
        let Some(edits): Option<Vec<Edit>> = self.value(&edits) else { return Ok(None) };
        for edit in edits {
            let Some(mount) = record.mounts.get(edit.mount) else { continue };
            record.edits.push(edits::Edit {
                path: edits::whole(&mount.target, edit.path.as_ref()).into(),
                before: edit.before.map(|it| self.item(it, None)).transpose()?,
                after: edit.after.map(|it| self.item(it, None)).transpose()?,
                twin: None,
                seen: Span::default(),
                when: Span::default(),
                cause: match edit.doubt {
                    None => Cause::Unreported,
                    Some(Doubt::Later) => Cause::Later,
                    Some(Doubt::OnlyCopy) => Cause::MovedIn,
                    Some(Doubt::Open) => Cause::Open,
                },
                outcome: edit.outcome,
                hindrance: None,
            });
        }
        let counts = Rows::of([&record]).counts();
        record.head.ending = Some(record::Ending { at, used: at, cut_short, counts });
        Ok(Some(record))
    }

    fn tree(&mut self, old: Tree) -> Result<Content> {
        let nodes = old
            .nodes
            .into_iter()
            .map(|(path, item, stamp, _)| Ok(tree::Node::unseen(path, self.item(item, stamp)?)));
        let tree = tree::Tree { nodes: nodes.collect::<Result<_>>()? };
        self.adding.put(&postcard::to_stdvec(&tree).map_err(super::fault)?)
    }

    fn item(&mut self, old: Item, stamp: Option<Stamp>) -> Result<item::Item> {
        let (body, mode) = match old {
            Item::File { content, mode } => match self.content(content)? {
                Some(content) => (item::Body::File(content), mode),
                None => (item::Body::Uncopied(item::Lack::Unreadable), mode),
            },
            Item::Link(to) => (item::Body::Link(to), 0o777),
            Item::Folder { mode } => (item::Body::Folder, mode),
            Item::Uncopied(lack) if stamp.is_some() => (item::Body::Uncopied(lack), 0),
            Item::Uncopied(lack) => (item::Body::Unlisted(lack), 0),
        };
        let (size, modified) = (stamp.map_or(0, |it| it.size), stamp.map(|it| it.modified));
        let facts = item::Facts { mode, size, modified, ..Default::default() };
        Ok(item::Item { lineage: item::NO_LINEAGE, ..item::Item::new(body, facts) })
    }

    fn content(&mut self, digest: Digest) -> Result<Option<Content>> {
        if let Some(moved) = self.moved.get(&digest) {
            return Ok(*moved);
        }
        let moved = self.bytes(&digest).map(|bytes| self.adding.put(&bytes)).transpose()?;
        Ok(*self.moved.entry(digest).or_insert(moved))
    }
}
