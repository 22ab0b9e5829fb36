//! A task's worktree with its submodules, each of which is a worktree of the owner's own submodule,
//! on a branch of the same name.

use std::{fs, path::Component};

use city_mounts::{
    read_bytes,
    worktrees::{self, Git, Snapshot, common_folder},
};
use city_protocol::worktree::{SavedWork, Submodule, Worktree};
use city_store::is_real;

use super::{
    git_session::{GitSession, SessionPlan},
    runner::write,
    tools::TaskTools,
};
use crate::city::features::prelude::*;

const MAX_PROGRAM_BYTES: u64 = 100 << 20;

/// One repository's share of a worktree.
pub struct Part {
    /// Within the whole worktree. It is empty for the top.
    pub path: String,
    pub folder: PathBuf,
    pub worktree: Worktree,
}

/// The top first, and each submodule before those inside it.
pub fn parts(tools: &TaskTools, whole: &Worktree) -> Vec<Part> {
    let folder = tools.folder_of(whole);
    let module = |Submodule { path, start }: &Submodule| {
        let worktree = Worktree {
            repository: whole.repository.join(path),
            start: start.clone(),
            into: None,
            copied: Vec::new(),
            submodules: inside(&whole.submodules, path),
            ..whole.clone()
        };
        Part { path: path.clone(), folder: folder.join(path), worktree }
    };
    let top = Part { path: String::new(), folder: folder.clone(), worktree: whole.clone() };
    [top]
        .into_iter()
        .chain(whole.submodules.iter().filter(|it| is_plain(&it.path)).map(module))
        .collect()
}

/// A journal that came from elsewhere may name any path.
pub fn is_plain(path: &str) -> bool {
    !path.is_empty() && Path::new(path).components().all(|it| matches!(it, Component::Normal(_)))
}

fn pinned_in(tools: &TaskTools, worktree: &Worktree) -> PathBuf {
    tools.folder_of(worktree).with_extension("filters")
}

fn inside(all: &[Submodule], path: &str) -> Vec<Submodule> {
    let below = |it: &Submodule| {
        let path = it.path.strip_prefix(path)?.strip_prefix('/')?.to_owned();
        Some(Submodule { path, start: it.start.clone() })
    };
    all.iter().filter_map(below).collect()
}

impl Part {
    /// The path in the whole worktree of something in this part.
    pub fn whole_path(&self, path: &str) -> String {
        if self.path.is_empty() { path.to_owned() } else { format!("{}/{path}", self.path) }
    }

    /// The submodules that are no other's.
    fn children(&self) -> impl Iterator<Item = &Submodule> {
        let all = &self.worktree.submodules;
        let is_within =
            |it: &Submodule, other: &Submodule| it.path.starts_with(&format!("{}/", other.path));
        all.iter().filter(move |it| !all.iter().any(|other| is_within(it, other)))
    }

    pub fn is_present(&self) -> bool {
        self.folder.join(".git").is_file() && is_real(&self.folder)
    }

    pub fn relink(&self) -> Result<()> {
        let Worktree { repository, branch, .. } = &self.worktree;
        if self.is_present() { worktrees::relink(repository, &self.folder, branch) } else { Ok(()) }
    }

    pub fn session(&self, tools: &TaskTools) -> Result<GitSession> {
        let checkout = &self.worktree.repository;
        let settings = tools.settings(checkout)?;
        self.relink()?;
        let is_changed = |file: &str, copy: &Path| {
            let found = read_bytes(&self.folder, file.as_ref(), MAX_PROGRAM_BYTES);
            found.ok().map(|(bytes, _)| bytes) != fs::read(copy).ok()
        };
        let pinned = Some(pinned_in(tools, &self.worktree).join(&self.path));
        let submodules = self.children().map(|it| self.folder.join(&it.path)).collect();
        let task_branch = Some(self.worktree.branch.as_str());
        let folder = write(&self.folder);
        GitSession::open(
            &tools.runner,
            SessionPlan {
                folder,
                task_branch,
                submodules,
                settings,
                pinned,
                is_changed: &is_changed,
            },
        )
    }
}

/// Checks a worktree's files out, with each submodule that the owner's checkout has.
pub fn fill(tools: &TaskTools, whole: &mut Worktree) -> Result<()> {
    let mut done = 0;
    while let Some(part) = parts(tools, whole).into_iter().nth(done) {
        done += 1;
        let Worktree { repository, branch, start, .. } = &part.worktree;
        if !part.path.is_empty() && (common_folder(repository).is_none() || !is_real(&part.folder))
        {
            continue;
        }
        let git = tools.git_of(repository)?;
        git.add(repository, &part.folder, branch, start)?;
        let session = part.session(tools)?;
        session.git.fill()?;
        session.finish()?;
        for (path, start) in git.submodules(start)? {
            let (checkout, folder) = (repository.join(&path), part.folder.join(&path));
            let path = part.whole_path(&path);
            let is_empty = folder.read_dir().is_ok_and(|mut entries| entries.next().is_none());
            if (is_empty || folder.join(".git").is_file())
                && is_real(&folder)
                && is_plain(&path)
                && whole.submodules.iter().all(|it| it.path != path)
                && common_folder(&checkout).is_some()
                && tools.git_of(&checkout)?.tree_of(&start).is_ok()
            {
                whole.submodules.push(Submodule { path, start });
            }
        }
    }
    Ok(())
}

/// All that a worktree holds now.
pub struct Contents {
    pub commit: String,
    pub tree: String,
    /// What no commit holds.
    pub outside: Vec<PathBuf>,
}

impl Contents {
    pub fn count(&self) -> u32 {
        self.outside.len().try_into().unwrap_or(u32::MAX)
    }
}

/// With a `title`, the commits are put on the task's branches. Without, its agent notices nothing.
pub fn take(tools: &TaskTools, whole: &Worktree, title: Option<&str>) -> Result<Contents> {
    let parts = parts(tools, whole);
    parts.iter().try_for_each(Part::relink)?;
    if title.is_some() {
        tools.recover(&whole.branch);
    }
    let (mut commits, mut untracked) = (BTreeMap::<String, String>::new(), Vec::new());
    let mut top = None;
    for part in parts.iter().rev().filter(|it| it.path.is_empty() || it.is_present()) {
        let submodule = |it: &Submodule| {
            let commit = commits.get(&part.whole_path(&it.path))?;
            // One that is as it began must not take back what a merge has brought in.
            Some((it.path.clone(), Some(commit.clone()).filter(|commit| *commit != it.start)))
        };
        let submodules: Vec<_> = part.children().filter_map(submodule).collect();
        let session = part.session(tools)?;
        let message = title.unwrap_or("Work in progress");
        let git = if title.is_some() { session.git.clone() } else { session.git.timeless() };
        let snapshot = git.snapshot(&part.worktree, &part.folder, &submodules, message)?;
        if title.is_some() {
            if let Some(staged) = &snapshot.staged {
                session.share(staged)?;
                tools.git_of(&part.worktree.repository)?.hide(staged)?;
            }
            session.git.put_on_branch(&part.worktree, &snapshot)?;
            session.finish()?;
        } else {
            session.share(&snapshot.commit)?;
        }
        untracked.extend(snapshot.untracked.iter().map(|it| Path::new(&part.path).join(it)));
        commits.insert(part.path.clone(), snapshot.commit.clone());
        top = Some(snapshot);
    }
    let Snapshot { commit, tree, .. } = top.unwrap_or_default();
    Ok(Contents { commit, tree, outside: tools.outside(whole).made(&untracked)? })
}

/// The parts that `work` has changed, each with git in the owner's checkout and its share of it.
pub fn changed(
    tools: &TaskTools,
    whole: &Worktree,
    git: &Git,
    work: &SavedWork,
) -> Result<Vec<(Part, Git, SavedWork)>> {
    let (mut found, mut works) = (Vec::new(), BTreeMap::from([(String::new(), work.clone())]));
    for part in parts(tools, whole) {
        let Some(work) = works.remove(&part.path) else { continue };
        let git = if part.path.is_empty() {
            git.clone()
        } else {
            tools.git_of(&part.worktree.repository)?
        };
        if !part.worktree.submodules.is_empty() {
            let before: BTreeMap<_, _> = git.submodules(&work.from)?.into_iter().collect();
            for (path, commit) in git.submodules(&work.commit)? {
                if let Some(from) = before.get(&path).filter(|from| **from != commit).cloned() {
                    works.insert(
                        part.whole_path(&path),
                        SavedWork { commit, from, files: 0, outside: 0 },
                    );
                }
            }
        }
        // An agent can name a commit that the submodule does not have.
        if part.path.is_empty()
            || [&work.from, &work.commit].iter().all(|it| git.tree_of(it).is_ok())
        {
            found.push((part, git, work));
        }
    }
    Ok(found)
}

/// Deletes the branches that hold `work`, in the submodules too. Its worktree must have gone.
pub fn discard(tools: &TaskTools, whole: &Worktree, work: &SavedWork) -> Result<()> {
    let (top, branch) = (tools.git_of(&whole.repository)?, &whole.branch);
    for (part, git, work) in changed(tools, whole, &top, work)? {
        if git.place_of(branch)?.is_some() && part.path.is_empty() {
            let message = "Nothing was discarded, since these changes are open in your own folder.";
            let hint = format!("Switch it from {branch} to another branch, then try again.");
            return Err(Error::new(Code::Conflict, message, hint));
        }
        git.discard_branch(branch, &work.commit)?;
    }
    Ok(())
}

/// Removes the folders, and the branches of submodules in which nothing was done.
pub fn remove(tools: &TaskTools, whole: &Worktree) -> Result<()> {
    for Part { folder, worktree: Worktree { repository, .. }, .. } in parts(tools, whole) {
        if common_folder(&repository).is_some() {
            tools.git_of(&repository)?.keep_detached(&repository, &folder)?;
        }
    }
    // The top goes first and in one step, so that no half of it is ever taken for the agent's work.
    for Part { path, folder, worktree } in parts(tools, whole) {
        worktrees::remove(&worktree.repository, &folder)?;
        if !path.is_empty() && common_folder(&worktree.repository).is_some() {
            tools.git_of(&worktree.repository)?.delete_branch(&worktree.branch, &worktree.start)?;
        }
    }
    tools.outside(whole).forget();
    fs::remove_dir_all(pinned_in(tools, whole)).ok();
    fs::remove_dir(&tools.folder).ok();
    Ok(())
}
