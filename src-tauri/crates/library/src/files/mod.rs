//! The owner's way through folders: one at a time, and as they are on the disk this moment.

mod finding;

use std::{
    cmp::Reverse,
    time::{Duration, Instant},
};

use city_documents::Model;
use city_mounts::{Child, Found, Problem};
use city_protocol::{
    Result,
    files::{
        FileOrder, FolderEntry, FolderListing, ListFolder, ListUnread, UnreadFile, UnreadFiles,
    },
};

use crate::{
    Reader,
    indexer::slashed,
    reader::{Within, named},
    search::PATIENCE,
    trouble::Trouble,
    words::fold,
};

/// A small folder is read within this, so the first answer about it is also the last.
const MOMENT: Duration = Duration::from_millis(500);
/// Numbers in names are compared as if they had this many digits.
const DIGITS: usize = 12;

impl Reader {
    /// A file has no entries. Who holds it is left for the caller, which knows the agents.
    pub fn browse(&self, input: &ListFolder) -> Result<FolderListing> {
        let folder = self.folder(&input.path)?;
        let hidden = self.library.hidden();
        let mut children = match city_mounts::children(&folder.mount.target, &folder.path, hidden) {
            // It was found, so it is a file.
            Err(Problem::NoFile) => Vec::new(),
            listed => listed.map_err(|why| Trouble::from(why).error(&input.path, "listed"))?,
        };
        match input.order.unwrap_or_default() {
            FileOrder::Name => children
                .sort_by_cached_key(|it| (!it.is_folder, in_order(&it.name.to_string_lossy()))),
            FileOrder::Newest => children.sort_by_cached_key(|it| Reverse(it.look().1)),
        }
        let skip = input.skip.unwrap_or(0);
        let shown = children.iter().skip(skip as usize);
        let shown = shown.take(input.limit.map_or(usize::MAX, |limit| limit as usize));
        Ok(FolderListing {
            path: folder.name(),
            file: folder.real().components().collect(),
            holders: Vec::new(),
            total: children.len() as u32,
            skip,
            entries: shown.map(entry).collect(),
        })
    }

    pub fn unread(&self, input: &ListUnread) -> Result<UnreadFiles> {
        let Within { mount, path } = self.folder(&input.path)?;
        let indexer = self.library.indexer(&mount.target)?;
        let ready = match input.wait {
            Some(true) => indexer.wait_for(indexer.catch_up()?, Instant::now() + PATIENCE),
            _ => indexer.wait_for(indexer.glance()?, Instant::now() + MOMENT),
        };
        let (below, scans) = (slashed(&path), self.library.worker().has(Model::Scans));
        let (tally, files, among) = indexer.with_index(|index| {
            let names = input.among.iter().flatten().map(|name| slashed(&path.join(name)));
            let among = names.map(|path| Ok(index.why_unread(&path, scans)?.map(|it| (path, it))));
            let among: Vec<_> =
                among.filter_map(rusqlite::Result::transpose).collect::<rusqlite::Result<_>>()?;
            let first = index.unread(&below, scans, input.limit.unwrap_or(u32::MAX))?;
            Ok((index.tally(&below, scans)?, first, among))
        })?;
        let file = |(path, why): (String, String)| UnreadFile { path: named(mount, &path), why };
        Ok(UnreadFiles {
            count: tally.unread + tally.online_only,
            files: files.into_iter().map(file).collect(),
            among: among.into_iter().map(file).collect(),
            waiting: tally.waiting,
            ready,
            problem: indexer.problem(),
        })
    }

    fn folder(&self, written: &str) -> Result<Within<'_>> {
        self.find(written).map_err(|why| why.error(written, "opened"))
    }
}

fn entry(child: &Child) -> FolderEntry {
    let (found, modified) = child.look();
    let (bytes, unread) = match found {
        Some(Found::File(stamp)) => (Some(stamp.size), None),
        Some(Found::Folder) => (None, None),
        Some(Found::Link(to)) => (None, Some(format!("it is only a link to {}", to.display()))),
        Some(Found::OnlineOnly) => (None, Some(Problem::OnlineOnly.to_string())),
        Some(Found::Denied(kind)) => (None, Some(Problem::from(kind).to_string())),
        None => (None, Some(Problem::NotRegular.to_string())),
    };
    let (name, is_folder) = (child.name.to_string_lossy().into_owned(), child.is_folder);
    FolderEntry { name, is_folder, bytes, modified, unread, holders: Vec::new() }
}

/// A name without case and accents, in which `2` comes before `10`.
fn in_order(name: &str) -> String {
    let (mut key, mut digits) = (String::with_capacity(name.len() + DIGITS), String::new());
    for letter in name.chars().chain(['\0']) {
        if letter.is_ascii_digit() {
            digits.push(letter);
            continue;
        }
        if !digits.is_empty() {
            key.extend(std::iter::repeat_n('0', DIGITS.saturating_sub(digits.len())));
            key += &digits;
            digits.clear();
        }
        fold(letter, &mut key);
    }
    key
}
