//! Bringing what was done in a private repository to the owner's.
//!
//! Git is never pointed at the private repository. Its ordinary files are copied to one with the
//! owner's settings, from which objects are fetched and so checked. It is harmless to repeat.

use std::{
    collections::BTreeSet,
    fs,
    io::{self, Read},
    path::{Path, PathBuf},
};

use city_files::remove_folder;
use city_protocol::{Error, Result};

use super::{
    PrivateRepository, Record, User,
    checkouts::Visit,
    digest,
    filling::{borrow_objects, furnish, without_checkout},
    large_files,
    refs::{Keeper, Refs},
    state::{Files, GitFolder, reopen},
};
use crate::worktrees::Git;

const FETCH: [&str; 12] = [
    "-c",
    "fetch.fsckObjects=true",
    "-c",
    "protocol.version=2",
    "-c",
    "protocol.file.allow=always",
    "fetch",
    "--quiet",
    "--no-tags",
    "--no-write-fetch-head",
    "--no-recurse-submodules",
    "--",
];
const FETCHED_AT_ONCE: usize = 200;

/// Git in each of the three repositories that are compared.
pub struct Sides {
    git: Git,
    pub before: PathBuf,
    pub after: PathBuf,
    pub owners: PathBuf,
    pub scratch: PathBuf,
}

impl Sides {
    /// Git at a note of one of them. It has no files to look at.
    pub fn at(&self, side: &Path, note: &Path) -> Git {
        let git = self.git.with("GIT_DIR", side.join(note));
        match side == self.before {
            true => git.with("GIT_OBJECT_DIRECTORY", self.owners.join("objects")),
            false => git,
        }
    }

    pub fn top(&self, side: &Path) -> Git {
        self.at(side, "".as_ref())
    }
}

impl PrivateRepository {
    /// Whether anything has been done in it since it was last filled or collected.
    pub fn has_news(&self) -> bool {
        let state = || self.own_state(&GitFolder::open(&self.repository())?);
        self.record().is_some_and(|it| !state().is_ok_and(|state| digest(&state) == it.own))
    }

    /// `git` can write the owner's repository and this one's folder. Gives what the owner should be
    /// told. After an error nothing is lost, as long as it is not filled again.
    pub fn collect(&self, git: &Git) -> Result<Vec<String>> {
        let Some(mut record) = self.record() else { return Ok(Vec::new()) };
        let (sides, state) = self.sides(git, &record)?;
        let mut keeper = Keeper::new(&record.scope, sides.top(&sides.owners));
        let whole = match self.read(&sides, &record) {
            Ok((refs, visits)) => {
                let wanted = refs.wanted().chain(visits.iter().flat_map(Visit::wanted));
                let missing = fetch(&sides, wanted.collect(), record.scope.user)?;
                refs.land(&sides, &visits, &missing, &mut keeper)?;
                for visit in visits.iter().filter(|it| it.wanted().all(|it| !missing.contains(it)))
                {
                    visit.land(&sides, &record.scope, &mut keeper)?;
                }
                missing.is_empty()
            }
            Err(error) if record.scope.user == User::Core => return Err(error),
            // If the copy of the owner's cannot be read either, the fault is not the agent's.
            Err(_) => Refs::read(&sides, &sides.before).map(|_| false)?,
        };
        let mut said = keeper.said();
        (record.owners, record.own) = (None, digest(&state));
        let unwritten = |cause| Error::io("write", &self.folder, cause);
        if whole {
            self.keep_record(&record)?;
            remove_folder(&sides.before)?;
            remove_folder(&sides.after.join("objects"))?;
            fs::rename(&sides.after, &sides.before).map_err(unwritten)?;
        } else {
            let aside = self.folder.join(format!("unread-{}", uuid::Uuid::new_v4().simple()));
            fs::rename(&sides.after, &aside).map_err(unwritten)?;
            self.keep_record(&record)?;
            said.push(format!(
                "Git could not read all that the agent did in {}, so that part was not taken. It \
                 is kept in {}.",
                record.scope.place().display(),
                aside.display()
            ));
        }
        Ok(said)
    }

    /// Gives the owner's repository these objects, and changes nothing else of it.
    pub fn share(&self, git: &Git, objects: &[&str]) -> Result<()> {
        let record = self.record().ok_or_else(|| Error::internal("a repository was not filled"))?;
        let (sides, _) = self.sides(git, &record)?;
        let from = sides.after.to_string_lossy();
        let fetch = [&FETCH[..], &[&from], objects].concat();
        sides.top(&sides.owners).must("read the task's work", &fetch).map(drop)
    }

    fn read(&self, sides: &Sides, record: &Record) -> Result<(Refs, Vec<Visit>)> {
        Ok((Refs::read(sides, &sides.after)?, Visit::all(sides, &record.scope, &record.notes)?))
    }

    fn sides(&self, git: &Git, record: &Record) -> Result<(Sides, Files)> {
        let [before, after, scratch] =
            ["before", "after", "scratch"].map(|it| self.folder.join(it));
        remove_folder(&after)?;
        remove_folder(&scratch)?;
        reopen(&self.repository());
        let owners = record.scope.common.clone();
        let state = self.take(record, &before, &after, &scratch);
        let state = state.map_err(|cause| Error::io("read", &self.repository(), cause))?;
        let git =
            git.with("GIT_WORK_TREE", scratch.join("empty")).with_spool(scratch.join("spool"));
        // A ref that names no object is passed over, and no ref may put one object in another's place.
        let git = git.with("GIT_REF_PARANOIA", "0").with("GIT_NO_REPLACE_OBJECTS", "1");
        Ok((Sides { git, before, after, owners, scratch }, state))
    }

    fn take(
        &self,
        record: &Record,
        before: &Path,
        after: &Path,
        scratch: &Path,
    ) -> io::Result<Files> {
        fs::create_dir_all(scratch.join("empty"))?;
        let real = GitFolder::open(&record.scope.common)?;
        let own = GitFolder::make(&self.repository())?;
        let (before, after) = (GitFolder::make(before)?, GitFolder::make(after)?);
        let (state, mut objects, mut config) = (self.own_state(&own)?, Files::new(), Vec::new());
        own.copy_to(&after, state.keys())?;
        own.list("objects".as_ref(), &mut objects)?;
        for path in objects.keys().filter(|it| is_object(it)) {
            own.link_to(&after, path)?;
        }
        // Git knows no repository without a head, and the rest may still be sound.
        let head = PathBuf::from("HEAD");
        for (from, to) in [(&real, &before), (&before, &after)] {
            if !to.has_head() {
                from.copy_to(to, [&head])?;
            }
        }
        real.copy_to(&after, [&PathBuf::from("shallow")])?;
        real.read("config".as_ref())?.read_to_end(&mut config)?;
        for folder in [&before, &after] {
            furnish(folder, &without_checkout(&config))?;
        }
        borrow_objects(&after, &record.scope.common)?;
        large_files::collect(&own, &record.large_files)?;
        Ok(state)
    }
}

/// A loose object or a pack, and none of the files that tell git what to believe of them.
fn is_object(path: &Path) -> bool {
    let folder = path.parent().and_then(|it| it.strip_prefix("objects").ok()?.to_str());
    match folder {
        Some("pack") => path.extension().is_some_and(|end| end == "pack" || end == "idx"),
        Some(folder) => folder.len() == 2,
        None => false,
    }
}

/// Gives those that are not whole and sound.
fn fetch(sides: &Sides, wanted: BTreeSet<&str>, user: User) -> Result<BTreeSet<String>> {
    let (git, from) = (sides.top(&sides.owners), sides.after.to_string_lossy());
    let fetch = |objects: &[&str]| git.run(&[&FETCH[..], &[&from], objects].concat(), &[]);
    let mut missing = BTreeSet::new();
    for some in Vec::from_iter(wanted).chunks(FETCHED_AT_ONCE) {
        let output = fetch(some)?;
        if output.code == 0 {
            continue;
        }
        // A full disk or a closed folder says nothing of the objects, and is tried again later.
        let causes = ["No space left", "quota", "ermission", "Read-only"];
        if user == User::Core || causes.iter().any(|it| output.stderr.contains(it)) {
            return output.checked("bring the commits in").map(|_| missing);
        }
        for object in some {
            if fetch(&[object])?.code != 0 {
                missing.insert((*object).to_owned());
            }
        }
    }
    Ok(missing)
}
