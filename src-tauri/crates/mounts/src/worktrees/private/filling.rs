//! Making a private repository the same as the owner's. It runs no git, and changes nothing of theirs.

use std::{
    fs,
    io::{self, Read, Write},
    path::{Path, PathBuf},
};

use city_protocol::{Error, Result};

use super::{
    PrivateRepository, Record, Scope, User, digest,
    state::{Files, GitFolder, REFS, SEQUENCE, SETTINGS, STEP, is_among, is_index, reopen},
};
use crate::worktrees::{Settings, layout::line, settings::as_text, unfinished};

/// What the private repository has of its own, or is given by the cage. Any other folder of the
/// owner's, such as one with a filter's keys, is reached by a link.
const NOT_LINKED: [&str; 6] = ["objects", "lfs", "worktrees", "hooks", "modules", "rr-cache"];

impl PrivateRepository {
    /// Whatever was in it must have been collected. `settings` are read only if anything differs.
    pub fn fill(&self, scope: &Scope, settings: impl FnOnce() -> Result<Settings>) -> Result<()> {
        let unread = |cause| Error::io("read", &scope.common, cause);
        let real = GitFolder::open(&scope.common).map_err(unread)?;
        let mut files = owners_state(&real, scope).map_err(unread)?;
        real.list("config".as_ref(), &mut files).map_err(unread)?;
        let fingerprint = |sources: &[PathBuf]| {
            let stamp = |it: &PathBuf| it.metadata().ok().map(|it| (it.len(), it.modified().ok()));
            digest(&(scope, &self.folder, &files, sources.iter().map(stamp).collect::<Vec<_>>()))
        };
        let former = self.record();
        if former.as_ref().is_some_and(|it| it.owners == Some(fingerprint(&it.sources))) {
            return Ok(());
        }
        let settings = settings()?;
        let mut config = Vec::new();
        real.read("config".as_ref())
            .and_then(|mut it| it.read_to_end(&mut config))
            .map_err(unread)?;

        let unwritten = |cause| Error::io("write", &self.folder, cause);
        let own = GitFolder::make(&self.repository()).map_err(unwritten)?;
        let sources = settings.sources();
        let mut record = Record {
            scope: scope.clone(),
            owners: Some(fingerprint(&sources)),
            own: [0; 32],
            sources,
            programs: settings.programs(),
            large_files: settings.large_files(&scope.common),
            notes: real.notes().into_iter().map(|it| with_sequence(scope, it)).collect(),
        };
        let added = format!("\n{}", as_text(&settings.for_cage(&self.folder)?));
        fs::remove_file(self.folder.join("record")).ok();
        city_files::remove_folder(&self.folder.join("before"))?;
        reopen(&self.repository());
        files.remove(Path::new("config"));
        let fill = || {
            let before = GitFolder::make(&self.folder.join("before"))?;
            real.copy_to(&before, files.keys())?;
            furnish(&before, &without_checkout(&config))?;
            self.empty(&own, &record, former.as_ref())?;
            before.copy_to(&own, files.keys())?;
            furnish(&own, &[&config, added.as_bytes()].concat())?;
            self.borrow(&own, &real, scope)?;
            self.own_state(&own)
        };
        record.own = digest(&fill().map_err(unwritten)?);
        self.keep_record(&record)
    }

    /// The agent's own unfinished rebase stays, as do the worktrees that only it knows of.
    fn empty(&self, own: &GitFolder, now: &Record, former: Option<&Record>) -> io::Result<()> {
        let find = |record: &Record, note: &Path| {
            record.notes.iter().find(|(it, _)| it == note).map(|(_, in_sequence)| *in_sequence)
        };
        for note in own.notes() {
            let (was, is) = (former.and_then(|it| find(it, &note)), find(now, &note));
            let head = |folder: &Path| line(&folder.join(&note), "HEAD");
            if is.is_none() {
                was.map_or(Ok(()), |_| own.remove(&note))?;
                continue;
            }
            let goes_on = (was, is) == (Some(false), Some(false))
                && head(&self.repository()) == head(&now.scope.common);
            for name in own.names(&note) {
                let is_stale = is_index(&name)
                    || is_among(&name, &[&REFS, &SETTINGS, &STEP])
                    || (!goes_on && is_among(&name, &[&SEQUENCE]))
                    || name.as_encoded_bytes().ends_with(b".lock");
                if is_stale {
                    own.remove(&note.join(name))?;
                }
            }
        }
        // With no record, nothing says that the owner's repository has these too.
        if former.is_some() {
            own.remove("objects".as_ref())?;
            own.remove("lfs".as_ref())?;
        }
        Ok(())
    }

    fn borrow(&self, own: &GitFolder, real: &GitFolder, scope: &Scope) -> io::Result<()> {
        let owners = match scope.user {
            User::Agent => self.folder.join("owner"),
            User::Core => scope.common.clone(),
        };
        // Git LFS looks beside borrowed objects for its files too.
        borrow_objects(own, &owners)?;
        for name in real.names("".as_ref()) {
            let is_ours = is_among(&name, &[&NOT_LINKED, &REFS, &SETTINGS, &SEQUENCE]);
            if !is_ours && scope.common.join(&name).is_dir() {
                own.symlink(&name, &owners.join(&name));
            }
        }
        // A task that took from the owner's stash would put their work on its branch.
        if scope.is_for_a_task() {
            for folder in [own, &GitFolder::open(&self.folder.join("before"))?] {
                folder.remove("logs/refs/stash".as_ref())?;
                folder.remove("refs/stash".as_ref())?;
            }
        }
        Ok(())
    }
}

fn with_sequence(scope: &Scope, note: PathBuf) -> (PathBuf, bool) {
    let in_sequence = unfinished::is_in_sequence(&scope.common.join(&note));
    (note, in_sequence)
}

fn owners_state(real: &GitFolder, scope: &Scope) -> io::Result<Files> {
    real.state(|note, name| {
        let is_used = scope.checkouts.iter().any(|it| it.note == note);
        is_among(name, &[&REFS, &SETTINGS])
            || (is_used && (is_index(name) || is_among(name, &[&STEP, &SEQUENCE])))
    })
}

/// Adds what makes a folder of refs a repository.
pub fn furnish(folder: &GitFolder, config: &[u8]) -> io::Result<()> {
    for name in ["refs/heads", "refs/tags", "objects/info"] {
        folder.make_inner(name.as_ref())?;
    }
    for note in folder.notes().iter().skip(1) {
        folder.write(&note.join("commondir"))?.write_all(b"../..\n")?;
    }
    folder.write("config".as_ref())?.write_all(config)
}

/// A submodule's settings name its checkout, by a path that leads nowhere from a copy.
pub fn without_checkout(config: &[u8]) -> Vec<u8> {
    let lines = config.split_inclusive(|byte| *byte == b'\n');
    lines
        .filter(|line| !line.trim_ascii_start().starts_with(b"worktree ="))
        .flatten()
        .copied()
        .collect()
}

pub fn borrow_objects(folder: &GitFolder, owners: &Path) -> io::Result<()> {
    let line = [owners.join("objects").as_os_str().as_encoded_bytes(), b"\n"].concat();
    folder.write("objects/info/alternates".as_ref())?.write_all(&line)
}
