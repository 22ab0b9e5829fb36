//! The files that a repository ignores, found with no `git` program.

use std::path::{Path, PathBuf};

use cap_fs_ext::DirExt;
use cap_std::fs::Dir;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::{confined, files};

const MAX_RULES_BYTES: u64 = 1 << 20;

/// The rules in force in one folder, outermost first. `None` outside a repository.
#[derive(Clone, Default)]
pub struct Ignored(Option<Vec<std::sync::Arc<Gitignore>>>);

impl Ignored {
    /// The rules that reach a mount from a repository around it. A mount that this repository
    /// ignores whole, as one of dotfiles does, is no part of it.
    pub fn around(target: &Path) -> Self {
        let is_root = |folder: &Path| folder.join(".git").symlink_metadata().is_ok();
        let Some(depth) = target.ancestors().position(is_root) else { return Self::default() };
        let way: Vec<PathBuf> = target.ancestors().take(depth + 1).map(Path::to_owned).collect();
        let mut rules = Self::default();
        for (above, below) in way.iter().skip(1).zip(&way).rev() {
            let Ok((folder, _)) = confined::enter(above) else { return Self::default() };
            rules = rules.within(&folder, above, is_root(above));
            if rules.covers(below, true) {
                return Self::default();
            }
        }
        rules
    }

    /// The rules inside the `folder` at `path`. A repository's root starts afresh.
    pub fn within(&self, folder: &Dir, path: &Path, is_root: bool) -> Self {
        let mut rules = match &self.0 {
            _ if is_root => {
                let info = folder.open_dir_nofollow(".git");
                let info = info.and_then(|git| git.open_dir_nofollow("info")).ok();
                Vec::from_iter(info.and_then(|info| read(&info, "exclude", path)).map(Into::into))
            }
            Some(rules) => rules.clone(),
            None => return Self(None),
        };
        rules.extend(read(folder, ".gitignore", path).map(Into::into));
        Self(Some(rules))
    }

    pub fn is_empty(&self) -> bool {
        self.0.as_ref().is_none_or(Vec::is_empty)
    }

    pub fn covers(&self, path: &Path, is_folder: bool) -> bool {
        let mut verdicts = self.0.iter().flatten().rev().map(|it| it.matched(path, is_folder));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    }
}

fn read(folder: &Dir, name: &str, root: &Path) -> Option<Gitignore> {
    let (bytes, _) = files::read_in(folder, root, name.as_ref(), MAX_RULES_BYTES).ok()?;
    let mut builder = GitignoreBuilder::new(root);
    // Git reads no UTF-16, so neither does this.
    for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
        // Git passes over a pattern that it cannot read, too.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok()
}
