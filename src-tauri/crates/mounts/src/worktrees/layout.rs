//! Where a checkout keeps its history.
//!
//! An agent can write a `.git` file that names any repository, so that repository must name the
//! checkout too.

use std::path::{Path, PathBuf};

use crate::read_start;

const MAX_NOTE_BYTES: u64 = 8192;
const MAX_CONFIG_BYTES: u64 = 1 << 20;

#[derive(Debug, Clone, PartialEq)]
pub struct Layout {
    /// The folder of the objects, refs and settings.
    pub common: PathBuf,
    /// Where in that the checkout's head and index are: at its top, or in `worktrees/NAME`. A bare
    /// repository has neither.
    pub note: Option<PathBuf>,
}

impl Layout {
    /// A repository that `is_open` to whoever can write the folder need not name the checkout.
    pub fn of(folder: &Path, is_open: impl Fn(&Path) -> bool) -> Option<Self> {
        let marker = folder.join(".git");
        let Ok(found) = marker.symlink_metadata() else {
            let is_bare = setting(folder, "bare").is_some_and(|it| it == "true");
            return ((is_bare || folder.ends_with(".git")) && is_repository(folder))
                .then(|| Self { common: folder.to_owned(), note: None });
        };
        let own = match found.is_file() {
            true => named(folder, ".git", "gitdir: ")?,
            false => dunce::canonicalize(&marker).ok()?,
        };
        let common = own.parent().filter(|it| it.ends_with("worktrees")).and_then(Path::parent);
        if let Some(common) = common.filter(|it| is_repository(it)) {
            let could_be_forged = is_open(&own) && !is_open(common);
            let note = own.strip_prefix(common).ok().map(Path::to_owned);
            return (belongs(&own, folder) && !could_be_forged)
                .then(|| Self { common: common.to_owned(), note });
        }
        let named_back = || {
            let checkout = dunce::canonicalize(own.join(setting(&own, "worktree")?)).ok();
            checkout.filter(|it| it == folder)
        };
        (is_repository(&own) && (own == marker || is_open(&own) || named_back().is_some()))
            .then(|| Self { common: own, note: Some(PathBuf::new()) })
    }
}

/// The folder of a checkout's history and settings.
pub fn common_folder(checkout: &Path) -> Option<PathBuf> {
    Layout::of(checkout, |_| false).filter(|it| it.note.is_some()).map(|it| it.common)
}

fn is_repository(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && ["objects", "refs"].iter().all(|it| folder.join(it).is_dir())
}

/// A value of the section `core`, as git itself writes it.
fn setting(repository: &Path, name: &str) -> Option<String> {
    let text = read_start(repository, "config".as_ref(), MAX_CONFIG_BYTES).ok()?;
    let text = String::from_utf8_lossy(&text);
    let mut pairs = text.lines().filter_map(|line| line.split_once('='));
    let (_, value) = pairs.find(|(key, _)| key.trim() == name)?;
    Some(value.trim().trim_matches('"').to_owned())
}

/// The one line of a small file of git's.
pub fn line(folder: &Path, file: &str) -> Option<String> {
    let text = String::from_utf8(read_start(folder, file.as_ref(), MAX_NOTE_BYTES).ok()?).ok()?;
    Some(text.trim_end_matches(['\r', '\n']).to_owned())
}

/// The path that a small file of git's holds after `lead`, as real as it can be made.
pub fn named(folder: &Path, file: &str, lead: &str) -> Option<PathBuf> {
    let path = folder.join(line(folder, file)?.strip_prefix(lead)?);
    Some(dunce::canonicalize(&path).unwrap_or(path))
}

/// Whether a folder in `worktrees/` is git's note of this worktree.
pub fn belongs(own: &Path, worktree: &Path) -> bool {
    named(own, "gitdir", "") == Some(worktree.join(".git"))
}

/// The top of a repository's folder and each `worktrees/NAME`, as paths within it.
pub fn notes(common: &Path) -> Vec<PathBuf> {
    let linked = common.join("worktrees").read_dir().into_iter().flatten().flatten();
    let linked = linked.map(|entry| Path::new("worktrees").join(entry.file_name()));
    [PathBuf::new()].into_iter().chain(linked).collect()
}
