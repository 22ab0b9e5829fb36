//! The owner's git settings for one checkout, and which of them may be used where.
//!
//! Their own git works them out, so every file and `includeIf` counts. Git in a cage is given those
//! that decide what a commit holds, and none of the rest, among which are their tokens.

use std::{
    collections::BTreeMap,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
};

use city_protocol::{Error, Result};

use super::{Git, git::fields};

/// Whole keys, and the beginnings of keys.
const CARRIED: &[&str] = &[
    "apply.",
    "author.",
    "commit.cleanup",
    "committer.",
    "core.autocrlf",
    "core.checkroundtripencoding",
    "core.commentchar",
    "core.eol",
    "core.longpaths",
    "core.precomposeunicode",
    "core.safecrlf",
    "core.symlinks",
    "core.whitespace",
    "diff.algorithm",
    "diff.rename",
    "filter.",
    "i18n.",
    "lfs.extension.",
    "merge.",
    "safe.directory",
    "user.email",
    "user.name",
];
/// A cage has no key to sign with, and no sign-in with which to fetch a large file.
const IN_A_CAGE: [(&str, &str); 5] = [
    ("commit.gpgsign", "false"),
    ("tag.gpgsign", "false"),
    ("core.splitindex", "false"),
    ("lfs.skipdownloaderrors", "true"),
    ("lfs.storage", "lfs"),
];
const IDENTITY: [(&str, &str); 5] = [
    ("EMAIL", "user.email"),
    ("GIT_AUTHOR_NAME", "author.name"),
    ("GIT_AUTHOR_EMAIL", "author.email"),
    ("GIT_COMMITTER_NAME", "committer.name"),
    ("GIT_COMMITTER_EMAIL", "committer.email"),
];
/// Each list's key, its usual file, and the words by which a file is known for one.
const LISTS: [(&str, &str, &[&str]); 2] = [
    ("core.excludesfile", "ignore", &["ignore", "exclude"]),
    ("core.attributesfile", "attributes", &["attributes"]),
];
const SCRIPTS: [&str; 8] = ["awk", "js", "mjs", "pl", "py", "rb", "sed", "sh"];
const LFS_LINES: [&str; 5] = [
    "git-lfs clean -- %f",
    "git-lfs smudge -- %f",
    "git-lfs smudge --skip -- %f",
    "git-lfs filter-process",
    "git-lfs filter-process --skip",
];
/// The ends of the keys that name a program for git to run when it reaches a remote.
const TRANSPORT: [&str; 8] = [
    ".askpass",
    ".gitproxy",
    ".helper",
    ".path",
    ".receivepack",
    ".uploadpack",
    ".sshcommand",
    "refscommand",
];
const MAX_LIST_BYTES: u64 = 1 << 20;

#[derive(Clone)]
struct Entry {
    key: String,
    value: String,
    /// In the repository's own settings. An agent wrote those if it made the repository.
    is_local: bool,
    origin: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Settings {
    entries: Vec<Entry>,
    checkout: PathBuf,
    home: PathBuf,
    /// Git's folder among the owner's settings.
    folder: PathBuf,
    is_owners: bool,
}

impl Settings {
    /// `owners` is their own git in `checkout`, with these `variables`. Listing runs no program.
    pub fn read(
        owners: &Git,
        checkout: &Path,
        variables: &BTreeMap<OsString, OsString>,
        is_owners: bool,
    ) -> Result<Self> {
        let list = ["config", "--list", "-z", "--show-scope", "--show-origin"];
        let listed = owners.as_it_is(&list, &[])?.checked("read your settings")?;
        let listed: Vec<_> = fields(&listed).collect();
        let entry = |[scope, origin, pair]: &[&str; 3]| {
            let (key, value) = pair.split_once('\n').unwrap_or((pair, "true"));
            Entry {
                key: key.to_owned(),
                value: value.to_owned(),
                is_local: matches!(*scope, "local" | "worktree"),
                origin: origin.strip_prefix("file:").map(|file| checkout.join(file)),
            }
        };
        let mut entries: Vec<_> = listed.as_chunks().0.iter().map(entry).collect();
        let variable = |name| variables.get(OsStr::new(name)).filter(|it| !it.is_empty());
        for (name, key) in IDENTITY {
            let Some(value) = variable(name).map(|it| it.to_string_lossy().into_owned()) else {
                continue;
            };
            // `EMAIL` counts only where no file gives an address.
            let at = if name == "EMAIL" { 0 } else { entries.len() };
            entries.insert(at, Entry { key: key.to_owned(), value, is_local: false, origin: None });
        }
        let home = variable("HOME").or_else(|| variable("USERPROFILE"));
        let home = home.map(PathBuf::from).unwrap_or_default();
        let config = variable("XDG_CONFIG_HOME").map_or(home.join(".config"), PathBuf::from);
        Ok(Self {
            entries,
            checkout: checkout.to_owned(),
            folder: config.join("git"),
            home,
            is_owners,
        })
    }

    fn last(&self, key: &str) -> Option<&Entry> {
        self.entries.iter().rfind(|it| it.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.last(key).map(|it| it.value.as_str())
    }

    pub fn is_on(&self, key: &str) -> Option<bool> {
        let value = self.get(key)?.to_lowercase();
        Some(!matches!(value.as_str(), "" | "0" | "false" | "no" | "off"))
    }

    fn path(&self, text: &str) -> PathBuf {
        let below = ["~/", "$HOME/", "${HOME}/"].iter().find_map(|home| text.strip_prefix(home));
        below.map_or_else(|| self.checkout.join(text), |below| self.home.join(below))
    }

    /// Every file whose change could change these settings.
    pub(super) fn sources(&self) -> Vec<PathBuf> {
        let included = self.entries.iter().filter(|it| it.key.starts_with("include"));
        let mut all: Vec<_> = included.map(|it| self.path(&it.value)).collect();
        all.extend(self.entries.iter().filter_map(|it| it.origin.clone()));
        all.extend([self.home.join(".gitconfig"), self.folder.join("config")]);
        all.extend(LISTS.iter().filter_map(|list| self.list(list)));
        all.sort();
        all.dedup();
        all
    }

    /// A repository's own settings could name any file of the owner's, to have it shown in a cage.
    fn list(&self, (key, usual, words): &(&str, &str, &[&str])) -> Option<PathBuf> {
        let Some(entry) = self.last(key) else { return Some(self.folder.join(usual)) };
        let path = self.path(&entry.value);
        let is_a_list = || {
            let name = dunce::canonicalize(&path).ok()?.file_name()?.to_str()?.to_lowercase();
            Some(words.iter().any(|word| name.contains(word)))
        };
        (!entry.is_local || is_a_list()?).then_some(path)
    }

    /// What git in a cage is told. The owner's lists of what to ignore and of attributes are copied
    /// to `folder`, which it must see.
    pub fn for_cage(&self, folder: &Path) -> Result<Vec<(String, String)>> {
        let is_carried = |it: &&Entry| CARRIED.iter().any(|start| it.key.starts_with(start));
        let carried = self.entries.iter().filter(is_carried);
        let mut pairs: Vec<_> = carried.map(|it| (it.key.clone(), it.value.clone())).collect();
        for list @ (key, name, _) in &LISTS {
            let is_small = |it: fs::Metadata| it.is_file() && it.len() <= MAX_LIST_BYTES;
            let Some(file) = self.list(list).filter(|it| it.metadata().is_ok_and(is_small)) else {
                continue;
            };
            let text = fs::read(&file).map_err(|cause| Error::io("read", &file, cause))?;
            let copy = folder.join(name);
            fs::write(&copy, text).map_err(|cause| Error::io("write", &copy, cause))?;
            pairs.push(((*key).to_owned(), copy.to_string_lossy().into_owned()));
        }
        pairs.extend(IN_A_CAGE.map(|(key, value)| (key.to_owned(), value.to_owned())));
        Ok(pairs)
    }

    /// The command lines of filters and merge drivers.
    fn drivers(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|it| match it.key.rsplit_once('.') {
            Some((start, "clean" | "smudge" | "process")) => {
                start.starts_with("filter.") || start.starts_with("lfs.extension.")
            }
            Some((start, "driver")) => start.starts_with("merge."),
            _ => false,
        })
    }

    pub fn has_merge_drivers(&self) -> bool {
        self.drivers().any(|it| it.key.starts_with("merge."))
    }

    /// The files outside the checkout that the owner's filters and merge drivers name.
    pub fn programs(&self) -> Vec<PathBuf> {
        let mut programs = Vec::new();
        for driver in self.drivers().filter(|it| self.is_owners || !it.is_local) {
            let named = words(&driver.value).map(|word| self.path(word));
            let named = named.filter(|it| it.is_file() && !it.starts_with(&self.checkout));
            programs.extend(named.filter(|it| !driver.is_local || is_program(it)));
        }
        programs.sort();
        programs.dedup();
        programs
    }

    /// Settings under which no driver runs a file of the repository that an agent has changed. It
    /// runs the version that the checkout had when `folder` was first given a copy. `is_changed` is
    /// asked with the file's path in the repository, and that copy.
    pub fn pinned(
        &self,
        folder: &Path,
        is_changed: impl Fn(&str, &Path) -> bool,
    ) -> Result<Vec<(String, String)>> {
        let mut pairs = Vec::new();
        for Entry { key, value, .. } in self.drivers() {
            let mut line = String::new();
            for (at, piece) in value.split_inclusive(is_separator).enumerate() {
                let word = piece.trim_end_matches(is_separator);
                let path = self.path(word);
                let within = path.strip_prefix(&self.checkout).ok().and_then(Path::to_str);
                // A plain word is far more often a program on the path, or its argument.
                let is_a_name =
                    word.contains(['/', '.']) || (at > 0 && path.is_file() && !is_lfs(value));
                let within = within.filter(|_| is_a_name).unwrap_or_default();
                let copy = folder.join(format!("pinned-{}", within.replace(['/', '\\'], "%")));
                let is_plain = || dunce::canonicalize(&path).is_ok_and(|real| real == path);
                if !within.is_empty() && path.is_file() && is_plain() && !copy.exists() {
                    let made = fs::create_dir_all(folder).and_then(|()| fs::copy(&path, &copy));
                    made.map_err(|cause| Error::io("copy", &path, cause))?;
                }
                if within.is_empty() || !is_changed(within, &copy) {
                    line += piece;
                    continue;
                }
                // Inside quotes of the line's own, more would become part of the name.
                let (copy, is_quoted) = (copy.to_string_lossy(), piece.ends_with(['"', '\'']));
                let copy =
                    if is_quoted { copy } else { shell_words::quote(&copy).into_owned().into() };
                line += &piece.replacen(word, &copy, 1);
            }
            pairs.push((key.clone(), line));
        }
        Ok(pairs)
    }

    /// Whether a checkout of files is sure to run nothing that an agent could have written. Any
    /// filter but Git LFS may load a file from the checkout.
    pub fn checks_out_plainly(&self) -> bool {
        let mut filters = self.drivers().filter(|it| !it.key.starts_with("merge.")).peekable();
        self.is_owners
            && (filters.peek().is_none() || self.doubtful_transport().is_none())
            && filters.all(|it| is_lfs(&it.value))
    }

    /// Whether the repository's own settings and hooks are known for the owner's.
    pub fn is_owners(&self) -> bool {
        self.is_owners
    }

    fn is_doubtful(&self, entry: &Entry, is_open: &dyn Fn(&Path) -> bool) -> bool {
        (entry.is_local && !self.is_owners)
            || entry.origin.as_deref().is_some_and(is_open)
            || words(&entry.value)
                .map(|word| self.path(word))
                .any(|it| it.is_file() && is_open(&it))
    }

    /// A setting that an agent could have written, by which git runs a program to reach a remote.
    pub fn doubtful_transport(&self) -> Option<&str> {
        self.first_doubtful(|key| {
            !key.starts_with("include") && TRANSPORT.iter().any(|end| key.ends_with(end))
        })
    }

    fn first_doubtful(&self, runs: impl Fn(&str) -> bool) -> Option<&str> {
        let is_open = |path: &Path| self.is_in_checkout(path);
        let mut entries = self.entries.iter().filter(|it| runs(&it.key));
        entries.find(|it| self.is_doubtful(it, &is_open)).map(|it| it.key.as_str())
    }

    fn is_in_checkout(&self, path: &Path) -> bool {
        let path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        path.strip_prefix(&self.checkout).is_ok_and(|it| !it.starts_with(".git"))
    }

    /// Whether no agent could have written the hook that runs before a push. `is_open` says what
    /// agents can write beyond this checkout.
    pub fn trusts_hook(&self, common: &Path, is_open: &dyn Fn(&Path) -> bool) -> bool {
        let is_open = |path: &Path| {
            let path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            !path.starts_with(common) && (self.is_in_checkout(&path) || is_open(&path))
        };
        let named = self.last("core.hookspath");
        let folder = named.map_or_else(|| common.join("hooks"), |it| self.path(&it.value));
        (self.is_owners || named.is_some_and(|it| !it.is_local))
            && named.is_none_or(|it| !self.is_doubtful(it, &is_open))
            && !is_open(&folder.join("pre-push"))
    }

    /// The first setting by which signing would run a program that an agent could have written.
    pub fn doubtful_signer(&self) -> Option<&str> {
        self.first_doubtful(|key| {
            key.starts_with("gpg.") && (key.ends_with("program") || key.ends_with("command"))
        })
    }

    /// Where Git LFS keeps its files.
    pub(super) fn large_files(&self, common: &Path) -> PathBuf {
        let named = self.last("lfs.storage").filter(|it| self.is_owners || !it.is_local);
        common.join(named.map_or("lfs", |it| &it.value))
    }
}

fn is_lfs(line: &str) -> bool {
    LFS_LINES.contains(&line)
}

fn is_separator(letter: char) -> bool {
    letter.is_whitespace() || "\"';|&<>()=!".contains(letter)
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    // A name with a space in it is whole only between its quotes.
    line.split(is_separator).chain(line.split(['"', '\''])).filter(|word| !word.trim().is_empty())
}

fn is_program(file: &Path) -> bool {
    #[cfg(unix)]
    let can_run = {
        use std::os::unix::fs::PermissionsExt;
        file.metadata().is_ok_and(|it| it.permissions().mode() & 0o100 != 0)
    };
    #[cfg(not(unix))]
    let can_run = false;
    can_run || file.extension().is_some_and(|end| SCRIPTS.iter().any(|it| end == *it))
}

/// Pairs as the text of a file of settings.
pub fn as_text(pairs: &[(String, String)]) -> String {
    let quoted = |text: &str| {
        format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n"))
    };
    let line = |(key, value): &(String, String)| {
        let (section, name) = key.rsplit_once('.')?;
        let section = match section.split_once('.') {
            Some((section, part)) => format!("{section} {}", quoted(part)),
            None => section.to_owned(),
        };
        Some(format!("[{section}]\n\t{name} = {}\n", quoted(value)))
    };
    pairs.iter().filter_map(line).collect()
}
