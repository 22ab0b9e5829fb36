//! A folder, `docs`, and the checkpoints of a city whose agents can change it.

use std::{
    collections::BTreeMap,
    fs::{self, File, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use city_mounts::checkpoints::{
    Checkpoints, Choice, Deed, Limits, Running, Turn, Unkept, nanoseconds,
};
use city_protocol::{
    ConversationId, Result,
    agent::{Access, Mount, MountKind},
    change::{Author, Change, ChangedFile, UndoReport},
};

pub struct Site {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub mounts: Vec<Mount>,
    pub checkpoints: Checkpoints,
    limits: Limits,
}

pub fn now() -> i64 {
    nanoseconds(SystemTime::now())
}

/// Has the agent do `work`, as a runtime does that asks first.
pub fn does(running: &mut Running, deed: Deed, work: impl FnOnce()) {
    running.before(1, deed).unwrap();
    work();
    running.ended(1, now()).unwrap();
}

pub fn runs(running: &mut Running, work: impl FnOnce()) {
    does(running, Deed::Command("./tidy".to_owned()), work);
}

pub fn only(path: &str) -> Choice {
    Choice { path: Some(path.to_owned()), ..Choice::default() }
}

pub fn mount(name: &str, target: PathBuf) -> Mount {
    let kind = if target.is_dir() { MountKind::Folder } else { MountKind::File };
    Mount { name: name.parse().unwrap(), target, access: Access::Write, kind, missing: false }
}

impl Site {
    pub fn with(files: &[&str]) -> Self {
        Self::limited(files, Limits::default())
    }

    /// Each file holds its own name.
    pub fn limited(files: &[&str], limits: Limits) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap();
        fs::create_dir(root.join("docs")).unwrap();
        let checkpoints = Checkpoints::open(&root.join("private"), limits.clone()).unwrap();
        let mounts = vec![mount("docs", root.join("docs"))];
        let site = Self { _scratch: scratch, root, mounts, checkpoints, limits };
        files.iter().for_each(|name| site.put(name, name));
        // A new file that gets a freed inode within one tick of the clock would pass for the old one.
        std::thread::sleep(Duration::from_millis(12));
        site
    }

    pub fn at(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join("docs").join(path)
    }

    pub fn docs(&self) -> PathBuf {
        self.root.join("docs")
    }

    pub fn put(&self, path: impl AsRef<Path>, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.at(&path).parent().unwrap()).unwrap();
        fs::write(self.at(path), bytes).unwrap();
    }

    pub fn text(&self, path: &str) -> String {
        fs::read_to_string(self.at(path)).unwrap()
    }

    pub fn remove(&self, path: &str) {
        let path = self.at(path);
        fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path)).unwrap();
    }

    pub fn link(&self, path: &str, to: impl AsRef<Path>) {
        symlink(to, self.at(path)).unwrap();
    }

    pub fn chmod(&self, path: &str, mode: u32) {
        fs::set_permissions(self.at(path), Permissions::from_mode(mode)).unwrap();
    }

    pub fn backdate(&self, path: &str) {
        let long_ago = SystemTime::UNIX_EPOCH + Duration::new(1_500_000_000, 5);
        File::open(self.at(path)).unwrap().set_modified(long_ago).unwrap();
    }

    pub fn turn_of(&self, agent: &str) -> Turn {
        let (agent, conversation) = (agent.parse().unwrap(), ConversationId::main());
        let (mounts, hidden) = (self.mounts.clone(), vec![self.at("city")]);
        Turn {
            agent,
            conversation,
            mounts,
            hidden,
            is_git_guarded: false,
            is_reported: true,
            after_turn: false,
        }
    }

    pub fn open(&self) -> Checkpoints {
        Checkpoints::open(&self.root.join("private"), self.limits.clone()).unwrap()
    }

    pub fn begin(&self, agent: &str) -> Running {
        self.open().begin(&self.turn_of(agent), &|| false).unwrap()
    }

    pub fn edits(&self, running: &mut Running, path: &str, text: &str) {
        does(running, Deed::Edit(vec![self.at(path).into()]), || self.put(path, text));
    }

    /// A turn of one command.
    pub fn try_turn(&self, work: impl FnOnce()) -> Option<Change> {
        let mut running = self.begin("ana");
        runs(&mut running, work);
        running.end().unwrap()
    }

    pub fn turn(&self, work: impl FnOnce()) -> Change {
        self.try_turn(work).unwrap()
    }

    pub fn undo_some(&self, change: &Change, choice: &Choice) -> Result<UndoReport> {
        self.checkpoints.review(std::slice::from_ref(&change.id)).undo(choice)
    }

    pub fn undo(&self, change: &Change) -> UndoReport {
        self.undo_some(change, &Choice::default()).unwrap()
    }

    pub fn redo_some(&self, change: &Change, choice: &Choice) -> UndoReport {
        self.checkpoints.review(std::slice::from_ref(&change.id)).redo(choice).unwrap()
    }

    pub fn redo(&self, change: &Change) -> UndoReport {
        self.redo_some(change, &Choice::default())
    }

    pub fn unkept(&self) -> Option<Unkept> {
        self.checkpoints.unkept(&self.mounts[0], &[]).unwrap()
    }

    pub fn rows(&self, change: &Change) -> Vec<ChangedFile> {
        self.checkpoints.review(std::slice::from_ref(&change.id)).files(0).unwrap().files
    }

    /// Each row as `KIND [FROM ->] PATH STATE`, with a mark on the work of others.
    pub fn listed(&self, change: &Change) -> Vec<String> {
        let line = |ChangedFile { kind, from, path, undo, by, .. }| {
            let from = from.map(|from| format!("{from} -> ")).unwrap_or_default();
            format!(
                "{}{kind} {from}{path} {undo}",
                if by == Author::Other { "other: " } else { "" }
            )
        };
        self.rows(change).into_iter().map(line).collect()
    }

    pub fn names(&self) -> Vec<String> {
        let files = self.picture().into_keys().filter(|path| !path.is_dir());
        files.map(|path| path.strip_prefix(self.docs()).unwrap().display().to_string()).collect()
    }

    pub fn dates(&self) -> BTreeMap<PathBuf, SystemTime> {
        let date = |path: &Path| path.symlink_metadata().unwrap().modified().unwrap();
        self.picture().into_keys().map(|path| (path.clone(), date(&path))).collect()
    }

    /// Every name in `docs`, with its type, its mode and its bytes or where it leads.
    pub fn picture(&self) -> BTreeMap<PathBuf, (u32, Vec<u8>)> {
        let (mut seen, mut pending) = (BTreeMap::new(), vec![self.docs()]);
        while let Some(path) = pending.pop() {
            let metadata = path.symlink_metadata().unwrap();
            let mut bytes = Vec::new();
            if metadata.is_dir() {
                pending.extend(fs::read_dir(&path).unwrap().map(|entry| entry.unwrap().path()));
            } else if metadata.is_symlink() {
                bytes = fs::read_link(&path).unwrap().into_os_string().into_encoded_bytes();
            } else {
                bytes = fs::read(&path).unwrap();
            }
            seen.insert(path, (metadata.permissions().mode(), bytes));
        }
        seen
    }
}
