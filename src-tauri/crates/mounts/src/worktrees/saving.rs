//! Turning all that a worktree holds into a commit. Git is in the worktree, in a cage, and has
//! a private repository.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result, worktree::Worktree};

use super::{Git, files::notes_of, git::full, opening::PREFIX};

const SAVE: &str = "save the task's work";

#[derive(Default)]
pub struct Snapshot {
    pub commit: String,
    /// The same for the same contents, whenever they are committed.
    pub tree: String,
    /// The files and folders that it does not hold.
    pub untracked: Vec<PathBuf>,
    /// A commit of what was staged, if some of that was in no file and no commit.
    pub staged: Option<String>,
}

impl Git {
    /// Commits to the branch whatever is changed, new, half merged or on another head.
    pub fn put_on_branch(&self, worktree: &Worktree, snapshot: &Snapshot) -> Result<()> {
        let branch = full(&worktree.branch);
        self.must(SAVE, &["update-ref", &branch, &snapshot.commit])?;
        self.must(SAVE, &["symbolic-ref", "HEAD", &branch])?;
        self.must(SAVE, &["merge", "--quit"])?;
        self.must(SAVE, &["cherry-pick", "--quit"]).map(drop)
    }

    /// The worktree in `folder` as it is now, as a commit on no branch. `submodules` are those that
    /// are checked out in it, each with its own such commit if that is new.
    pub fn snapshot(
        &self,
        worktree: &Worktree,
        folder: &Path,
        submodules: &[(String, Option<String>)],
        message: &str,
    ) -> Result<Snapshot> {
        if !self.has_index()? {
            self.must(SAVE, &["reset", "--quiet"])?;
        }
        // An index with conflicts has no tree.
        let index = self.run(&["write-tree"], &[])?.checked(SAVE).ok();
        let apart = submodules.iter().map(|(path, _)| path.clone());
        let apart = apart.chain(self.unborn_repositories()?);
        let apart: Vec<_> = apart.map(|path| format!(":(exclude,literal){path}")).collect();
        let mut add = vec!["add", "--all", "--sparse", "--"];
        add.extend(apart.iter().map(String::as_str));
        self.must(SAVE, &add)?;
        for (path, commit) in submodules {
            if let Some(commit) = commit {
                self.must(SAVE, &["update-index", "--add", "--cacheinfo", "160000", commit, path])?;
            }
        }
        if !worktree.copied.is_empty() {
            let mut reset = vec!["--literal-pathspecs", "reset", "--quiet", &worktree.start, "--"];
            reset.extend(worktree.copied.iter().map(String::as_str));
            self.must(SAVE, &reset)?;
        }
        let tree = self.must(SAVE, &["write-tree"])?;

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
        let staged = match index.filter(|it| *it != tree) {
            Some(index) => self.only_staged(worktree, &index, &tree, &parents)?,
            None => None,
        };
        Ok(Snapshot { commit, tree, untracked: self.untracked(folder)?, staged })
    }

    /// A commit of `index`, if it has a version of a file that neither the head nor `files` has.
    fn only_staged(
        &self,
        worktree: &Worktree,
        index: &str,
        files: &str,
        parents: &[&str],
    ) -> Result<Option<String>> {
        let Some(head) = self.head()? else { return Ok(None) };
        let mut staged: HashSet<_> = self.names(&head, index)?.into_iter().collect();
        staged.retain(|it| !worktree.copied.contains(it));
        if staged.is_empty() || !self.names(index, files)?.iter().any(|it| staged.contains(it)) {
            return Ok(None);
        }
        self.commit(index, parents, "What was staged").map(Some)
    }

    /// Keeps an object under a name that no list of branches shows.
    pub fn hide(&self, object: &str) -> Result<String> {
        let name = format!("refs/{PREFIX}kept/{}", object.get(..12).unwrap_or(object));
        self.must("keep a commit", &["update-ref", &name, object]).and(Ok(name))
    }

    /// Keeps the commits that were left on a detached head of the worktree in `folder`. Only its own
    /// log names them, which goes with it. Git is in the owner's `checkout`.
    pub fn keep_detached(&self, checkout: &Path, folder: &Path) -> Result<()> {
        for note in notes_of(checkout, folder) {
            let name = note.file_name().unwrap_or_default().to_string_lossy();
            let head = format!("worktrees/{name}/HEAD");
            // It fails where there is no log.
            let log = ["log", "-g", "--no-show-signature", "--format=%gs", &head, "--"];
            let log = self.run(&log, &[])?.stdout;
            let left = log.lines().filter_map(|it| it.strip_prefix("checkout: moving from "));
            let left = left.filter_map(|it| it.split(' ').next());
            let is_commit = |it: &&str| it.len() >= 40 && it.bytes().all(|b| b.is_ascii_hexdigit());
            let ends: HashSet<_> = left.filter(is_commit).chain([head.as_str()]).collect();

            let mut newest = vec!["rev-list", "--ignore-missing", "--topo-order", "--max-count=1"];
            newest.extend(ends.iter().chain(&["--not", "--glob=refs/*", "--"]));
            for _ in 0..ends.len() {
                match self.must(SAVE, &newest)?.as_str() {
                    "" => break,
                    loose => self.hide(loose)?,
                };
            }
        }
        Ok(())
    }

    /// The newest commits behind `heads` whose history holds no copied file. An agent may commit one
    /// by force, which a push would then publish.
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
    pub fn refuse_nested(&self, worktree: &Worktree, folder: &Path, commit: &str) -> Result<()> {
        let mut named = self.submodules(commit)?.into_iter().map(|(path, _)| path);
        let nested = named.find(|path| {
            folder.join(path).join(".git").exists()
                && worktree.submodules.iter().all(|it| it.path != *path)
        });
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
