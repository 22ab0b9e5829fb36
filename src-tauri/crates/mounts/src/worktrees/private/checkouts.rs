//! A checkout's head and index, which must follow the files that an agent has changed with git.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
    thread::sleep,
    time::{Duration, SystemTime},
};

use city_protocol::{Code, Error, Result};

use super::{
    Checkout, Scope, User,
    collecting::Sides,
    refs::{Keeper, REASON},
    state::{GitFolder, STEP},
};
use crate::worktrees::{
    Git,
    files::make_note,
    git::{full, path_of},
    layout::{line, named, notes},
    unfinished::is_in_sequence,
};

const FOLLOW: &str = "bring your checkout level with the agent's work";
/// An editor takes the index's lock for a moment whenever a file changes.
const LOCK_WAITS: [u64; 7] = [0, 20, 50, 100, 300, 600, 1000];

#[derive(Clone, Default, PartialEq)]
pub struct Head {
    branch: Option<String>,
    commit: Option<String>,
}

impl Head {
    pub fn branch(git: &Git) -> Result<Option<String>> {
        git.ask(&["symbolic-ref", "--quiet", "HEAD"])
    }

    fn read(git: &Git) -> Result<Self> {
        Ok(Self { branch: Self::branch(git)?, commit: git.commit_of("HEAD")? })
    }

    /// On the same branch wherever that is now, or else at the same commit.
    fn is_where(&self, other: &Self) -> bool {
        self.branch == other.branch && (self.branch.is_some() || self.commit == other.commit)
    }
}

/// What an index holds. It is built anew from this, so no name in it goes unchecked.
#[derive(Default)]
struct Index {
    tree: String,
    /// The lines of `ls-files --stage` for files in conflict.
    conflicts: Vec<Vec<u8>>,
    /// The files that a sparse checkout leaves out.
    left_out: Vec<Vec<u8>>,
}

impl Index {
    fn read(sides: &Sides, side: &Path, note: &Path) -> Result<Self> {
        let copy = sides.scratch.join("index");
        fs::remove_file(&copy).ok();
        let index = side.join(note).join("index");
        if index.exists() {
            fs::copy(&index, &copy).map_err(|cause| Error::io("read", &index, cause))?;
        }
        let (git, mut read) = (sides.at(side, note).with("GIT_INDEX_FILE", copy), Self::default());
        for entry in git.listed(&["ls-files", "-z", "-t", "--stage"])? {
            match entry.split_at_checked(2) {
                Some((b"M ", rest)) => read.conflicts.push(rest.to_vec()),
                Some((b"S ", rest)) => read.left_out.push(name_in(rest).to_vec()),
                _ => {}
            }
        }
        let in_conflict: Vec<_> = read.conflicts.iter().map(|it| name_in(it)).collect();
        git.feed(&["update-index", "-z", "--force-remove", "--stdin"], &in_conflict)?;
        read.tree = git.must("read the index", &["write-tree", "--missing-ok"])?;
        Ok(read)
    }
}

fn name_in(entry: &[u8]) -> &[u8] {
    entry.splitn(2, |byte| *byte == b'\t').nth(1).unwrap_or_default()
}

/// What an agent did in one checkout.
pub struct Visit {
    pub checkout: Checkout,
    before: Head,
    after: Head,
    /// The owner's, before any branch was moved. Nothing, for a worktree that they do not have.
    owners: Option<Head>,
    /// How it began and how it is, if its file has changed.
    index: Option<(Index, Index)>,
}

impl Visit {
    /// `known` are the notes that came from the owner's repository.
    pub fn all(sides: &Sides, scope: &Scope, known: &[(PathBuf, bool)]) -> Result<Vec<Self>> {
        let added =
            notes(&sides.after).into_iter().filter(|it| known.iter().all(|(old, _)| old != it));
        let added = added.filter_map(|note| {
            let folder = named(&sides.after.join(&note), "gitdir", "")?.parent()?.to_owned();
            Some(Checkout { folder, note, task_branch: None })
        });
        let mut visits = Vec::new();
        for checkout in scope.checkouts.iter().cloned().chain(added) {
            let note = &checkout.note;
            let has = |side: &Path, name| side.join(note).join(name).exists();
            let head = |side: &Path| has(side, "HEAD").then(|| Head::read(&sides.at(side, note)));
            let Some(after) = head(&sides.after).transpose()? else { continue };
            let before = head(&sides.before).transpose()?.unwrap_or_default();
            let is_theirs = scope.checkouts.contains(&checkout)
                || named(&sides.owners.join(note), "gitdir", "")
                    == Some(checkout.folder.join(".git"));
            let owners = head(&sides.owners).filter(|_| is_theirs).transpose()?;
            let bytes = |side: &Path| fs::read(side.join(note).join("index")).ok();
            let old = || match has(&sides.before, "HEAD") {
                true => Index::read(sides, &sides.before, note),
                false => Ok(Index::default()),
            };
            let is_same = bytes(&sides.after) == bytes(&sides.before);
            // One that is gone or damaged says nothing of what the owner's should hold.
            let new = (!is_same && has(&sides.after, "index"))
                .then(|| Index::read(sides, &sides.after, note).ok());
            let index = match (new.flatten(), &after.commit) {
                (Some(new), _) => Some((old()?, new)),
                (None, Some(commit)) if !is_same && after.commit != before.commit => {
                    let tree = sides.at(&sides.after, note).tree_of(commit)?;
                    Some((old()?, Index { tree, ..Index::default() }))
                }
                _ => None,
            };
            visits.push(Self { checkout, before, after, owners, index });
        }
        Ok(visits)
    }

    /// Whether the owner has left the checkout on the branch that the agent found it on.
    pub fn is_undisturbed(&self) -> bool {
        self.owners.as_ref().is_some_and(|it| it.is_where(&self.before) || *it == self.after)
    }

    pub fn wanted(&self) -> impl Iterator<Item = &str> {
        let commit = self.after.commit.as_deref().filter(|_| self.after != self.before);
        let index = self.index.iter().filter(|(old, new)| differ(old, new)).flat_map(|(_, new)| {
            let files = new.conflicts.iter().filter(|it| !it.starts_with(b"160000"));
            let blobs =
                files.filter_map(|it| str::from_utf8(it.split(|b| *b == b' ').nth(1)?).ok());
            blobs.chain([new.tree.as_str()])
        });
        commit.into_iter().chain(index)
    }

    /// The owner's branches have been moved as far as they will be.
    pub fn land(&self, sides: &Sides, scope: &Scope, keeper: &mut Keeper) -> Result<()> {
        let Checkout { note, task_branch, .. } = &self.checkout;
        let git = sides.at(&sides.owners, note);
        let has_moved = self.after != self.before;
        let may_follow = match &self.owners {
            None => self.adopt(sides, scope)?,
            // Giving up their rebase would take the head back, and with it the agent's work.
            Some(_) if task_branch.is_none() && is_in_sequence(&sides.owners.join(note)) => {
                !has_moved
            }
            Some(_) => self.is_undisturbed(),
        };
        if !may_follow || (has_moved && !self.follow_head(&git, keeper)?) {
            let commit = self.after.commit.as_deref().filter(|_| has_moved);
            if let Some(kept) = commit.map(|it| keeper.keep("work", it)).transpose()?.flatten() {
                keeper.say(format!("The commit that the agent ended on is kept as “{kept}”."));
            }
            if self.owners.is_some() && has_moved && task_branch.is_none() {
                keeper.say(format!(
                    "The files in {} are as the agent left them, so git may show them as changed.",
                    self.checkout.folder.display()
                ));
            }
            return Ok(());
        }
        if let Some((old, new)) = &self.index
            && !(scope.user == User::Core && self.copy_index(sides))
            && differ(old, new)
        {
            self.follow_index(sides, &git, (old, new), keeper)?;
        }
        self.follow_step(sides).map_err(|cause| Error::io("write", &sides.owners, cause))
    }

    /// Gives the owner a worktree that the agent has added in one of their folders.
    fn adopt(&self, sides: &Sides, scope: &Scope) -> Result<bool> {
        let Checkout { folder, note, .. } = &self.checkout;
        let own = sides.owners.join(note);
        let is_in_a_mount = dunce::canonicalize(folder).is_ok_and(|real| real == *folder)
            && scope.writable.iter().any(|mount| folder.starts_with(mount));
        let is_whole = named(folder, ".git", "gitdir: ").as_ref() == Some(&own) && !own.exists();
        let commit = self.after.commit.as_deref();
        let Some(commit) = commit.filter(|_| is_in_a_mount && is_whole && !scope.is_for_a_task())
        else {
            return Ok(false);
        };
        let made = make_note(&sides.owners, &own, commit).and_then(|()| {
            fs::write(own.join("gitdir"), format!("{}\n", folder.join(".git").display()))
        });
        made.map(|()| true).map_err(|cause| Error::io("write", &own, cause))
    }

    /// Whether the owner's head is now where the agent's is.
    fn follow_head(&self, git: &Git, keeper: &mut Keeper) -> Result<bool> {
        let (Head { branch, commit }, owners) =
            (&self.after, self.owners.clone().unwrap_or_default());
        let task_branch = self.checkout.task_branch.as_deref().map(full);
        // A task's worktree is on its own branch or on none.
        let branch = branch.as_ref().filter(|it| task_branch.as_ref().is_none_or(|own| own == *it));
        let update = match (branch, commit) {
            (Some(name), _) if !name.starts_with("refs/heads/") => return Ok(false),
            (Some(name), _) if git.commit_of(name)? != *commit => return Ok(false),
            (Some(name), _) if Some(name) == owners.branch.as_ref() => return Ok(true),
            (Some(name), _) => vec!["symbolic-ref", "-m", REASON, "HEAD", name],
            (None, Some(commit)) => vec!["update-ref", "-m", REASON, "--no-deref", "HEAD", commit],
            (None, None) => return Ok(false),
        };
        if let Head { branch: None, commit: Some(left) } = &owners
            && !commit.as_ref().is_some_and(|it| git.holds(it, left).unwrap_or(false))
        {
            match task_branch {
                Some(_) => _ = keeper.git.hide(left)?,
                None => {
                    if let Some(kept) = keeper.keep("head", left)? {
                        keeper.say(format!("The commit that was checked out is kept as “{kept}”."));
                    }
                }
            }
        }
        git.must(FOLLOW, &update).and(Ok(true))
    }

    /// The core's own index knows which files are unchanged, which saves reading them all again.
    fn copy_index(&self, sides: &Sides) -> bool {
        let [before, after] = [&sides.before, &sides.after].map(|it| self.index_in(it));
        let replace = || {
            let time = after.metadata()?.modified()?;
            self.replace_index(sides, fs::read(&before).ok(), &after, time)
        };
        replace().is_ok()
    }

    fn index_in(&self, side: &Path) -> PathBuf {
        side.join(&self.checkout.note).join("index")
    }

    /// Takes git's own lock, and fails if the owner's index is no longer `expected`.
    fn replace_index(
        &self,
        sides: &Sides,
        expected: Option<Vec<u8>>,
        with: &Path,
        time: SystemTime,
    ) -> io::Result<()> {
        let owners = self.index_in(&sides.owners);
        let lock = owners.with_extension("lock");
        if self.checkout.task_branch.is_some() {
            // Only a git that was killed leaves one here.
            fs::remove_file(&lock).ok();
        }
        let mut file = fs::File::create_new(&lock)?;
        let mut replace = || {
            if fs::read(&owners).ok() != expected {
                return Err(io::ErrorKind::AlreadyExists.into());
            }
            file.write_all(&fs::read(with)?)?;
            file.set_modified(time)?;
            fs::rename(&lock, &owners)
        };
        replace().inspect_err(|_| drop(fs::remove_file(&lock)))
    }

    fn follow_index(
        &self,
        sides: &Sides,
        git: &Git,
        (old, new): (&Index, &Index),
        keeper: &mut Keeper,
    ) -> Result<()> {
        if self.checkout.task_branch.is_none() && self.owners.is_some() {
            self.keep_staged(sides, git, (old, new), keeper)?;
        }
        let (owners, copy) = (self.index_in(&sides.owners), sides.scratch.join("followed"));
        let unwritten = |cause| Error::io("write", &owners, cause);
        for wait in LOCK_WAITS {
            sleep(Duration::from_millis(wait));
            // Git reads a file again if it is as new as the index, since it may have changed in that
            // same second. This git cannot see the files, so a later time would hide such a change.
            let time = owners.metadata().and_then(|it| it.modified());
            let (time, was) = (time.unwrap_or_else(|_| SystemTime::now()), fs::read(&owners).ok());
            fs::remove_file(&copy).ok();
            was.as_ref().map_or(Ok(()), |bytes| fs::write(&copy, bytes)).map_err(unwritten)?;
            self.restage(&git.with("GIT_INDEX_FILE", &copy), (old, new))?;
            match self.replace_index(sides, was, &copy, time) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                done => return done.map_err(unwritten),
            }
        }
        let message = format!("Another git is at work in {}.", self.checkout.folder.display());
        let lock = owners.with_extension("lock");
        let hint = format!("If none is running, delete {}.", lock.display());
        Err(Error::new(Code::Conflict, message, hint))
    }

    fn restage(&self, git: &Git, (old, new): (&Index, &Index)) -> Result<()> {
        // This carries over whatever else the owner has staged meanwhile.
        if old.tree.is_empty()
            || git.run(&["read-tree", "-m", "-i", &old.tree, &new.tree], &[])?.code != 0
        {
            git.must(FOLLOW, &["read-tree", "--reset", "-i", &new.tree])?;
        }
        git.feed(&["update-index", "-z", "--index-info"], &new.conflicts)?;
        // A file that is there must not be hidden from the owner's git.
        let folder = &self.checkout.folder;
        let is_absent = |name: &&Vec<u8>| folder.join(path_of(name)).symlink_metadata().is_err();
        let left_out: Vec<_> = new.left_out.iter().filter(is_absent).collect();
        git.feed(&["update-index", "-z", "--skip-worktree", "--stdin"], &left_out)
    }

    /// What the owner has staged may be in no file and no commit.
    fn keep_staged(
        &self,
        sides: &Sides,
        git: &Git,
        (old, new): (&Index, &Index),
        keeper: &mut Keeper,
    ) -> Result<()> {
        let owners = Index::read(sides, &sides.owners, &self.checkout.note)?;
        let head = self.owners.as_ref().and_then(|it| it.commit.as_deref());
        let base = match head {
            Some(commit) => commit.to_owned(),
            None => git.must(FOLLOW, &["hash-object", "-t", "tree", "--stdin"])?,
        };
        let staged: BTreeSet<_> = git.names(&base, &owners.tree)?.into_iter().collect();
        if staged.is_empty() || owners.tree == new.tree {
            return Ok(());
        }
        let from = if owners.conflicts.is_empty() { &old.tree } else { &owners.tree };
        if git.names(from, &new.tree)?.iter().any(|name| staged.contains(name)) {
            let commit = git.commit(&owners.tree, head.as_slice(), "What was staged")?;
            keeper
                .say(format!("What was staged before is kept as “{}”.", keeper.git.hide(&commit)?));
        }
        Ok(())
    }

    /// A merge that the agent has begun or finished.
    fn follow_step(&self, sides: &Sides) -> io::Result<()> {
        let note = &self.checkout.note;
        let (after, owners) = (GitFolder::open(&sides.after)?, GitFolder::open(&sides.owners)?);
        for name in STEP {
            let [old, new, current] =
                [&sides.before, &sides.after, &sides.owners].map(|it| line(&it.join(note), name));
            if old != new && old == current {
                owners.remove(&note.join(name))?;
                after.copy_to(&owners, [&note.join(name)])?;
            }
        }
        Ok(())
    }
}

fn differ(old: &Index, new: &Index) -> bool {
    (&old.tree, &old.conflicts, &old.left_out) != (&new.tree, &new.conflicts, &new.left_out)
}
