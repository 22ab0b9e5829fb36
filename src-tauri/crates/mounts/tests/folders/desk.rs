//! A folder, `docs`, and the checkpoints of a city whose agents can change it.

use std::{
    collections::BTreeMap,
    fs::{self, File, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use city_mounts::checkpoints::{Checkpoints, Limits, Running, Turn};
use city_protocol::{
    ConversationId,
    agent::{Access, Mount, MountKind},
    change::{Change, UndoReport},
};

pub struct Desk {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub mounts: Vec<Mount>,
    pub checkpoints: Checkpoints,
}

pub fn mount(name: &str, target: PathBuf) -> Mount {
    let kind = if target.is_dir() { MountKind::Folder } else { MountKind::File };
    Mount { name: name.parse().unwrap(), target, access: Access::Write, kind, missing: false }
}

impl Desk {
    pub fn with(files: &[&str]) -> Self {
        Self::limited(files, Limits::default())
    }

    /// Each file holds its own name.
    pub fn limited(files: &[&str], limits: Limits) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap();
        fs::create_dir(root.join("docs")).unwrap();
        let checkpoints = Checkpoints::open(&root.join("private"), limits).unwrap();
        let mounts = vec![mount("docs", root.join("docs"))];
        let desk = Self { _scratch: scratch, root, mounts, checkpoints };
        files.iter().for_each(|name| desk.put(name, name));
        desk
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
        Turn { agent, conversation, mounts: self.mounts.clone(), hidden: vec![self.at("city")] }
    }

    pub fn begin(&self, agent: &str) -> Running {
        self.checkpoints.begin(&self.turn_of(agent), &|| false).unwrap()
    }

    pub fn try_turn(&self, work: impl FnOnce()) -> Option<Change> {
        let running = self.begin("ana");
        work();
        self.checkpoints.end(running).unwrap()
    }

    pub fn turn(&self, work: impl FnOnce()) -> Change {
        self.try_turn(work).unwrap()
    }

    pub fn undo(&self, change: &Change) -> UndoReport {
        self.checkpoints.undo(&change.id, None).unwrap()
    }

    /// Each file as `KIND PATH STATE`.
    pub fn listed(&self, change: &Change) -> Vec<String> {
        let files = self.checkpoints.files(&change.id, 0).unwrap().files;
        files.iter().map(|file| format!("{} {} {}", file.kind, file.path, file.undo)).collect()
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
