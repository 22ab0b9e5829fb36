//! Which tool calls go ahead, which need the owner and which are refused.
//!
//! Every runtime is set to ask before each call, and the answer comes from here. Their own rules
//! are glob patterns, which trip over odd names, cannot grant one file, and judge a link by where
//! it is and not by where it leads.

use std::path::{Component, Path, PathBuf};

use city_protocol::agent::{Access, Runtime, ToolKind};

use crate::{Folder, Launch, action::Action};

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Allow,
    Ask,
    ReadOnly,
}

pub struct Guard {
    runtime: Runtime,
    workspace: PathBuf,
    folders: Vec<Folder>,
}

impl Guard {
    pub fn new(launch: &Launch) -> Self {
        let workspace = Folder { path: launch.workspace.clone(), access: Access::Write };
        let real = |folder: &Folder| Some(Folder { path: real_path(&folder.path)?, ..*folder });
        Self {
            folders: launch.folders.iter().chain([&workspace]).filter_map(real).collect(),
            workspace: workspace.path,
            runtime: launch.runtime.clone(),
        }
    }

    /// What a call would really touch. Told to search a file, OpenCode searches the whole folder
    /// around it.
    pub fn reach(&self, action: Action) -> Action {
        if self.runtime != Runtime::OpenCode || action.kind != ToolKind::Search {
            return action;
        }
        let mut searched = Vec::new();
        for path in action.paths.iter().map(|path| tidy(&self.workspace.join(path))) {
            if path.is_dir() {
                searched.push(path);
            } else {
                let places = real_path(&path).into_iter().chain([path]);
                searched.extend(places.map(|file| tidy(&file.join(".."))));
            }
        }
        searched.dedup();
        action.at(searched)
    }

    pub fn judge(&self, action: &Action) -> Verdict {
        let access: Vec<_> = action.paths.iter().flat_map(|path| self.access(path)).collect();
        let granted = !access.is_empty() && access.iter().all(Option::is_some);
        match action.kind {
            ToolKind::City => Verdict::Allow,
            ToolKind::Read | ToolKind::Search if granted => Verdict::Allow,
            ToolKind::Edit if access.contains(&Some(Access::Read)) => Verdict::ReadOnly,
            _ => Verdict::Ask,
        }
    }

    /// The access to a path in both of its readings: `link/..` is one place to the system, and
    /// another to a runtime that tidies the path first.
    fn access(&self, spelt: &Path) -> [Option<Access>; 2] {
        // A runtime may trim a path, and expand `~`.
        let spelt = spelt.to_string_lossy();
        if spelt.trim().starts_with('~') {
            return [None; 2];
        }
        let path = self.workspace.join(spelt.trim());
        [tidy(&path), path].map(|path| {
            let path = real_path(&path)?;
            let around = self.folders.iter().filter(|folder| path.starts_with(&folder.path));
            let nearest = around.max_by_key(|it| (it.path.components().count(), it.access))?;
            Some(nearest.access)
        })
    }
}

fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = tidy.pop(),
            part => tidy.push(part),
        }
    }
    tidy
}

/// Where a path leads, even if nothing is there yet. `None` for a loop of links.
fn real_path(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
        let rest = path.strip_prefix(existing).ok()?;
        if let Ok(real) = existing.canonicalize() {
            return Some(tidy(&real.join(rest)));
        }
        path =
            existing.parent()?.join(existing.read_link().ok()?).join(rest).components().collect();
    }
    None
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::{Verdict::*, *};

    fn guard(root: &Path) -> Guard {
        for folder in ["work", "docs/drafts", "docs-private", "loose"] {
            fs::create_dir_all(root.join(folder)).unwrap();
        }
        fs::write(root.join("loose/one.txt"), "").unwrap();
        for (link, target) in [
            ("work/docs", "docs"),
            ("work/dangling", "docs/new.txt"),
            ("work/loop", "work/loop"),
            ("docs/out", "docs-private"),
        ] {
            symlink(root.join(target), root.join(link)).unwrap();
        }
        let folders = [
            ("docs", Access::Read),
            ("docs/drafts", Access::Write),
            ("loose/one.txt", Access::Read),
        ];
        Guard::new(&Launch {
            folders: folders.map(|(path, access)| Folder { path: root.join(path), access }).into(),
            caged: false,
            ..Launch::new(Runtime::Claude, root.join("work"), root.to_owned())
        })
    }

    #[test]
    fn a_path_is_judged_by_where_it_leads() {
        let root = tempfile::tempdir().unwrap();
        let guard = guard(root.path());
        for (path, read, edit) in [
            ("notes.txt", Allow, Ask),
            ("../docs/a.txt", Allow, ReadOnly),
            ("docs/new/a.txt", Allow, ReadOnly),
            ("dangling", Allow, ReadOnly),
            ("../docs/drafts/a.txt", Allow, Ask),
            ("../loose/one.txt", Allow, ReadOnly),
            ("../loose/two.txt", Ask, Ask),
            ("../loose", Ask, Ask),
            ("../docs-private/a.txt", Ask, Ask),
            ("docs/out/a.txt", Ask, Ask),
            ("docs/../loose/two.txt", Ask, Ask),
            ("missing/../docs/out/a.txt", Ask, Ask),
            ("loop", Ask, Ask),
            ("~/a.txt", Ask, Ask),
            (" /a.txt", Ask, Ask),
        ] {
            assert_eq!(guard.judge(&Action::read(vec![path.into()])), read, "reading {path}");
            assert_eq!(guard.judge(&Action::edit(vec![path.into()], "")), edit, "editing {path}");
        }
    }

    #[test]
    fn the_strictest_path_decides_and_no_path_asks() {
        let root = tempfile::tempdir().unwrap();
        let guard = guard(root.path());
        assert_eq!(guard.judge(&Action::read(vec!["a".into(), "../loose".into()])), Ask);
        assert_eq!(guard.judge(&Action::edit(vec!["a".into(), "docs/a".into()], "")), ReadOnly);
        assert_eq!(guard.judge(&Action::read(Vec::new())), Ask);
        assert_eq!(guard.judge(&Action::run("ls")), Ask);
        assert_eq!(guard.judge(&Action::city("ask")), Allow);
    }
}
