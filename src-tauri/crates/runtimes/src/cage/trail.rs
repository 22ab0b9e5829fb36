//! Where a path really leads, and through which links.

use std::{
    fs,
    path::{Component, Path, PathBuf},
};

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;

pub struct Trail {
    /// The path with no link left in it. It need not exist.
    pub end: PathBuf,
    /// Where each link really is, and what it says.
    pub links: Vec<(PathBuf, PathBuf)>,
}

impl Trail {
    /// A path that is relative or goes round in a circle has none.
    pub fn of(path: &Path) -> Option<Self> {
        let mut trail = Self { end: PathBuf::new(), links: Vec::new() };
        (path.is_absolute() && trail.walk(path).is_some()).then_some(trail)
    }

    fn walk(&mut self, path: &Path) -> Option<()> {
        for component in path.components() {
            match component {
                Component::CurDir => {}
                Component::ParentDir => _ = self.end.pop(),
                name => self.end.push(name),
            }
            if let Ok(target) = fs::read_link(&self.end) {
                if self.links.len() == MAX_LINKS {
                    return None;
                }
                self.links.push((self.end.clone(), target.clone()));
                self.end.pop();
                self.walk(&target)?;
            }
        }
        Some(())
    }
}

pub fn real(path: &Path) -> Option<PathBuf> {
    Trail::of(path).map(|trail| trail.end)
}

/// The text of a small, ordinary file. An agent could have put a pipe or a link in its place.
pub fn small_text(path: &Path) -> Option<String> {
    const MAX_BYTES: u64 = 64 << 10;
    let found = fs::symlink_metadata(path).ok()?;
    (found.is_file() && found.len() <= MAX_BYTES).then(|| fs::read_to_string(path).ok())?
}
