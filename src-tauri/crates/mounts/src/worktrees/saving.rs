//! Turning all that a worktree holds into a commit. Git is in the worktree, in its agent's cage.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result, worktree::Worktree};

use super::{
    Git,
    git::{fields, full},
};

const SAVE: &str = "save the task's work";

pub struct Snapshot {
    pub commit: String,
    /// The same for the same contents, whenever they are committed.
    pub tree: String,
}

impl Git {
    /// The path of an index that nobody is using. A git that was killed has left it locked.
    pub(super) fn free_index(&self, name: &str) -> Result<PathBuf> {
        let folder = self.must("read the worktree", &["rev-parse", "--absolute-git-dir"])?;
        let index = Path::new(&folder).join(name);
        fs::remove_file(index.with_extension("lock")).ok();
        Ok(index)
    }

    /// The worktree as it is now, on no branch. Its agent, who may be working, notices nothing.
    pub fn look(&self, worktree: &Worktree) -> Result<Snapshot> {
        let index = self.free_index("review-index")?;
        let aside = [("GIT_INDEX_FILE", index.as_os_str())];
        let git = |args: &[&str]| self.run(args, &aside)?.checked(SAVE);
        git(&["read-tree", "--reset", "HEAD"])?;
        self.snapshot(worktree, git, "Work in progress")
    }

    /// Commits to the branch whatever is changed, new, half merged or on another head.
    pub fn save(&self, worktree: &Worktree, message: &str) -> Result<Snapshot> {
        self.free_index("index")?;
        let snapshot = self.snapshot(worktree, |args| self.must(SAVE, args), message)?;
        let branch = full(&worktree.branch);
        self.must(SAVE, &["update-ref", &branch, &snapshot.commit])?;
        self.must(SAVE, &["symbolic-ref", "HEAD", &branch])?;
        self.must(SAVE, &["merge", "--quit"]).and(Ok(snapshot))
    }

    fn snapshot(
        &self,
        worktree: &Worktree,
        index: impl Fn(&[&str]) -> Result<String>,
        message: &str,
    ) -> Result<Snapshot> {
        index(&["add", "--all"])?;
        if !worktree.copied.is_empty() {
            let mut reset = vec!["--literal-pathspecs", "reset", "--quiet", &worktree.start, "--"];
            reset.extend(worktree.copied.iter().map(String::as_str));
            index(&reset)?;
        }
        let tree = index(&["write-tree"])?;

        let branch = full(&worktree.branch);
        let heads = ["rev-list", "--no-walk=unsorted", "--ignore-missing", "HEAD", &branch];
        let heads = self.must(SAVE, &[&heads[..], &["MERGE_HEAD", "--"]].concat())?;
        let heads = self.before_copies(worktree, &heads.lines().collect::<Vec<_>>())?;
        let mut parents: Vec<_> = heads.iter().map(String::as_str).collect();
        if parents.len() > 1 {
            let needed =
                self.must(SAVE, &[&["merge-base", "--independent"], &parents[..]].concat())?;
            parents.retain(|parent| needed.contains(parent));
        }
        let commit = match parents[..] {
            [only] if self.tree_of(only)? == tree => only.to_owned(),
            _ => self.commit(&tree, &parents, message)?,
        };
        Ok(Snapshot { commit, tree })
    }

    /// The newest commits behind `heads` whose history holds no copied file. An agent's git lacks the
    /// owner's own list of what to ignore, so it may commit one, which a push would then publish.
    fn before_copies(&self, worktree: &Worktree, heads: &[&str]) -> Result<Vec<String>> {
        if worktree.copied.is_empty() || heads.is_empty() {
            return Ok(heads.iter().copied().map(str::to_owned).collect());
        }
        let bases = [Some(worktree.start.clone()), worktree.into.as_deref().map(full)];
        let bases: Vec<_> = bases.iter().flatten().map(|base| format!("^{base}")).collect();
        let own_commits = |options: &[&str], paths: &[String]| {
            let mut args = vec!["--literal-pathspecs", "rev-list", "--ignore-missing"];
            args.extend(options.iter().chain(heads));
            args.extend(bases.iter().map(String::as_str).chain(["--"]));
            args.extend(paths.iter().map(String::as_str));
            self.must(SAVE, &args)
        };
        let touching = own_commits(&["--full-history"], &worktree.copied)?;
        let history = own_commits(&["--parents", "--topo-order", "--reverse"], &[])?;
        let mut spoilt: HashSet<_> = touching.lines().collect();
        let mut ends = heads.to_vec();
        for commit_and_parents in history.lines().map(|line| line.split(' ')) {
            if commit_and_parents.clone().any(|commit| spoilt.contains(commit)) {
                spoilt.extend(commit_and_parents.clone().next());
                ends.extend(commit_and_parents);
            }
        }
        let mut seen = HashSet::new();
        ends.retain(|commit| !spoilt.contains(commit) && seen.insert(*commit));
        Ok(ends.into_iter().map(str::to_owned).collect())
    }

    pub fn tree_of(&self, commit: &str) -> Result<String> {
        let tree = format!("{commit}^{{tree}}");
        self.must("read the task's work", &["rev-parse", "--verify", "--end-of-options", &tree])
    }

    /// A commit holds only the name of a repository inside the worktree, and none of its work.
    pub fn refuse_nested(&self, folder: &Path, commit: &str) -> Result<()> {
        let listed = self.must(SAVE, &["ls-tree", "-z", "-r", "-d", "--name-only", commit])?;
        let nested = fields(&listed).find(|path| folder.join(path).join(".git").exists());
        nested.map_or(Ok(()), |path| {
            let message = format!(
                "The worktree was not removed, since “{path}” in it is a repository of its own, \
                 whose work is on no branch of yours."
            );
            let hint = format!("Move it out of {}, then try again.", folder.display());
            Err(Error::new(Code::Conflict, message, hint))
        })
    }

    /// Begins a merge of `branch`, and leaves its conflicts in the files.
    pub fn bring_in(&self, branch: &str) -> Result<()> {
        let merge = ["merge", "--no-commit", "--no-ff", "--no-autostash", &full(branch)];
        self.ask(&merge).map(drop)
    }
}
