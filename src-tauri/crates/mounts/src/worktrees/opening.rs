//! Making a worktree. Each step is harmless to repeat, and none replaces a file.

use std::{collections::BTreeSet, fs, path::Path};

use city_protocol::{Code, Error, Result, worktree::Worktree};

use super::{
    Git, files,
    git::{fields, full},
};

pub const PREFIX: &str = "city-hall/";
const MAX_COPIED_FILES: usize = 200;

/// Where a worktree begins.
pub struct Start {
    pub base: String,
    pub commit: String,
    /// The base if it is a branch, and otherwise the one that the checkout is on.
    pub into: Option<String>,
}

/// Each task's branches have a folder of their own, which is all that its cage lets it write.
pub fn branch_name(key: &str, title: &str) -> String {
    let words: Vec<_> = title.split('-').filter(|word| !word.is_empty()).take(6).collect();
    format!("{PREFIX}{key}/{}", words.join("-"))
}

/// In the owner's checkout.
impl Git {
    pub fn start(&self, base: Option<&str>) -> Result<Start> {
        let head = self.ask(&["symbolic-ref", "--quiet", "HEAD"])?;
        let current = head.as_deref().and_then(|it| it.strip_prefix("refs/heads/"));
        let named = base.or(current).unwrap_or("HEAD");
        if let Some(commit) = self.tip(named)? {
            return Ok(Start { base: named.to_owned(), commit, into: Some(named.to_owned()) });
        }
        let commit = self.commit_of(named)?.ok_or_else(|| match base {
            Some(base) => Error::new(
                Code::NotFound,
                format!("The repository has no branch, tag or commit “{base}” to start from."),
                "Choose another, then try again.",
            ),
            None => Error::new(
                Code::WrongState,
                "The repository has no commit yet, so there is nothing to start from.",
                "Make its first commit, then try again.",
            ),
        })?;
        Ok(Start { base: named.to_owned(), commit, into: current.map(str::to_owned) })
    }

    /// Makes a branch, unless it is there.
    pub fn keep_branch(&self, branch: &str, commit: &str) -> Result<()> {
        if self.tip(branch)?.is_none() {
            self.must("make the task's branch", &["update-ref", &full(branch), commit, ""])?;
        }
        Ok(())
    }

    /// Leaves it empty, for [`Self::fill`]. A branch that is there already keeps its commits.
    pub fn add(&self, checkout: &Path, folder: &Path, branch: &str, commit: &str) -> Result<()> {
        if folder.join(".git").exists() {
            return Ok(());
        }
        if !folder.exists() || fs::remove_dir(folder).is_ok() {
            files::remove(checkout, folder)?;
        }
        self.keep_branch(branch, commit)?;
        let folder = folder.to_string_lossy();
        let add = ["worktree", "add", "--quiet", "--no-checkout", &folder, branch];
        self.must("make the task's worktree", &add).map(drop)
    }

    /// Gives a worktree the ignored files that `patterns` name, and says which those are.
    pub fn copy(
        &self,
        worktree: &Worktree,
        folder: &Path,
        patterns: &[String],
    ) -> Result<Vec<String>> {
        if patterns.is_empty() {
            return Ok(Vec::new());
        }
        let list = |command: &[&str], paths: Vec<&str>| {
            self.must("list the files to copy", &[command, &["--"], &paths].concat())
        };
        let named = patterns.iter().map(String::as_str);
        let ignored =
            list(&["ls-files", "-z", "-oi", "--exclude-standard"], named.clone().collect())?;
        // A file that is named in full is copied whether or not git ignores it.
        let mut paths: BTreeSet<_> = fields(&ignored).chain(named).collect();
        if paths.len() > MAX_COPIED_FILES + patterns.len() {
            let message = format!("The files to copy come to more than {MAX_COPIED_FILES}.");
            return Err(Error::new(Code::TooLarge, message, files::CHANGE_THE_LIST));
        }
        // One that the base tracks is the task's to change, like any other.
        let tree = ["--literal-pathspecs", "ls-tree", "-z", "-r", "--name-only", &worktree.start];
        let tracked = list(&tree, paths.iter().copied().collect())?;
        paths.retain(|path| fields(&tracked).all(|it| it != *path));
        files::copy(&worktree.repository, folder, paths)
    }

    /// The submodules that a commit names, each with its own commit.
    pub fn submodules(&self, commit: &str) -> Result<Vec<(String, String)>> {
        let listed = self.must("read the repository", &["ls-tree", "-z", "-r", "-d", commit])?;
        let links =
            fields(&listed).filter_map(|it| it.strip_prefix("160000 commit ")?.split_once('\t'));
        Ok(links.map(|(commit, path)| (path.to_owned(), commit.to_owned())).collect())
    }

    /// Deletes a branch, and keeps its commits under a name that no list of branches shows. An agent
    /// commits as the owner does, so nothing says that none of them is the owner's.
    pub fn discard_branch(&self, branch: &str, commit: &str) -> Result<()> {
        let Some(name) = branch.strip_prefix(PREFIX) else { return Ok(()) };
        if self.tip(branch)?.as_deref() == Some(commit) {
            let kept = format!("refs/{PREFIX}discarded/{name}-{commit:.8}");
            self.must("put the discarded work aside", &["update-ref", &kept, commit])?;
        }
        self.delete_branch(branch, commit)
    }

    /// Only one of ours, which is at `commit` and checked out nowhere.
    pub fn delete_branch(&self, branch: &str, commit: &str) -> Result<()> {
        if branch.starts_with(PREFIX) && self.tip(branch)?.as_deref() == Some(commit) {
            self.run(&["branch", "--quiet", "-D", branch], &[])?;
        }
        Ok(())
    }
}

/// In a worktree.
impl Git {
    pub(super) fn has_index(&self) -> Result<bool> {
        let folder = self.must("read the worktree", &["rev-parse", "--absolute-git-dir"])?;
        Ok(Path::new(&folder).join("index").exists())
    }

    /// Checks its files out, unless that has been done: git writes the index last.
    pub fn fill(&self) -> Result<()> {
        if self.has_index()? {
            return Ok(());
        }
        let reset = ["read-tree", "--reset", "-u", "HEAD"];
        self.must("check the task's files out", &reset).map(drop)
    }
}
