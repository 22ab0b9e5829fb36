//! Reading a task's branches, and what the owner decides about them.

use city_mounts::worktrees::{Git, Landing};
use city_protocol::worktree::{
    BranchChanges, BranchFile, Fate, Patch, SavedWork, Worktree, WorktreeState,
};
use city_rules::worktree::{Change, Phase};

use super::{landing::Lander, parts, places, tools::TaskTools};
use crate::city::features::prelude::*;

const PAGE: usize = 500;
const MAX_JOINED_PATCH_BYTES: usize = 400_000;
const MAX_TITLE_CHARS: usize = 120;
/// Windows takes no longer command line.
const MAX_DESCRIPTION_CHARS: usize = 6_000;

pub enum Decision {
    Merge { into: Option<Text>, set_aside: bool },
    Keep,
    Discard,
    Push { remote: Option<Text>, pull_request: bool },
}

/// One of a task's branches. It is used away from the writer's thread.
pub struct Branch {
    tools: TaskTools,
    pub worktree: Worktree,
    /// Whether all that its agent did has been saved, so that anything more is another's.
    is_final: bool,
    title: String,
    description: String,
    all_worktrees: PathBuf,
    /// Every folder that an agent of the city can write.
    open: Vec<PathBuf>,
}

/// As the first line of a commit.
pub fn title_of(task: &Task) -> String {
    let line = task.title.lines().next().unwrap_or_default();
    line.chars().filter(|it| !it.is_control()).take(MAX_TITLE_CHARS).collect()
}

fn description_of(task: &Task) -> String {
    let summary = task.submission.iter().map(|it| format!("{}\n\n", it.summary));
    let criteria = task.criteria().iter().map(|criterion| format!("- {criterion}\n"));
    let whole: String = summary.chain(["Done when:\n\n".to_owned()]).chain(criteria).collect();
    whole.replace('\0', "").chars().take(MAX_DESCRIPTION_CHARS).collect()
}

/// All but those that were removed with nothing in them.
pub fn branches(city: &CityView, id: &TaskId) -> Result<Vec<Branch>> {
    let recorded = city.recorded()?;
    let task = recorded.tasks.find(id)?;
    let (site, phase) = (recorded.worktrees.site(id), places::phase(recorded, task));
    let mounts = city.files().roster().into_iter().flat_map(|agent| agent.mounts);
    let open: Vec<_> = mounts.filter(|it| it.access == Access::Write).map(|it| it.target).collect();
    let branch = |worktree: &Worktree| Branch {
        open: open.clone(),
        tools: places::tools(city, recorded, task),
        worktree: worktree.clone(),
        is_final: worktree.state == WorktreeState::Removed
            || matches!(phase, Phase::Over(round) if site.is_saved_in(&worktree.name, round)),
        title: title_of(task),
        description: description_of(task),
        all_worktrees: places::all_worktrees(city),
    };
    // An earlier round may have left files that are kept.
    let has_kept = |it| places::tools(city, recorded, task).outside(it).kept_in().exists();
    let worktrees = site
        .worktrees
        .iter()
        .filter(|it| it.state != WorktreeState::Removed || !is_empty(it) || has_kept(it));
    Ok(worktrees.map(branch).collect())
}

/// With no name, the only one that can be meant.
pub fn branch(city: &CityView, id: &TaskId, name: Option<&Slug>) -> Result<Branch> {
    let mut all = branches(city, id)?;
    let names: Vec<_> = all.iter().map(|it| it.worktree.name.to_string()).collect();
    match name {
        Some(name) => all.retain(|it| it.worktree.name == *name),
        None if all.len() > 1 => all.retain(|it| !is_empty(&it.worktree)),
        None => {}
    }
    match (all.pop(), all.is_empty()) {
        (Some(only), true) => Ok(only),
        _ if names.is_empty() => Err(no_changes()),
        _ => {
            let hint = format!("Name one of: {}.", names.join(", "));
            Err(Error::new(Code::InvalidInput, "It is not clear which worktree is meant.", hint))
        }
    }
}

fn is_empty(worktree: &Worktree) -> bool {
    worktree.saved.as_ref().is_some_and(SavedWork::is_empty)
}

fn no_changes() -> Error {
    let hint = "There is nothing to merge, keep or push.";
    Error::new(Code::NotFound, "The task has changed nothing in a repository.", hint)
}

impl Branch {
    /// The owner may have deleted what was left of discarded work, so it is never read again.
    fn is_gone(&self) -> bool {
        self.worktree.fate == Some(Fate::Discarded) && self.worktree.state == WorktreeState::Removed
    }

    /// The work as it is now, its version, and its files that no commit holds. With a `title`, it is
    /// put on its branch.
    fn work(&self, git: &Git, title: Option<&str>) -> Result<(SavedWork, String, Vec<PathBuf>)> {
        let Self { tools, worktree, .. } = self;
        let contents = if tools.folder_of(worktree).is_dir() {
            parts::take(tools, worktree, title)?
        } else {
            let saved = worktree.saved.as_ref().map(|work| work.commit.clone());
            let commit = git.tip(&worktree.branch)?.or(saved).ok_or_else(no_changes)?;
            let outside = tools.outside(worktree).kept()?;
            parts::Contents { tree: git.tree_of(&commit)?, commit, outside }
        };
        // Once merged, by whatever hand, a commit no longer differs from its base.
        let work = match worktree.saved.clone().filter(|work| work.commit == contents.commit) {
            Some(work) => work,
            None => git.measure(worktree, contents.commit.clone())?,
        };
        Ok((SavedWork { outside: contents.count(), ..work }, contents.tree, contents.outside))
    }

    pub fn changes(&self) -> BranchChanges {
        let mut changes = BranchChanges {
            name: self.worktree.name.clone(),
            work: None,
            version: None,
            files: Vec::new(),
            more: 0,
            outside: Vec::new(),
            kept_in: None,
            conflicts: Vec::new(),
            is_behind: false,
            remote: None,
            problem: None,
        };
        changes.problem = self.read_into(&mut changes).err();
        changes
    }

    fn read_into(&self, changes: &mut BranchChanges) -> Result<()> {
        let (_alone, git) = (self.tools.alone(), self.tools.git_of(&self.worktree.repository)?);
        let kept_in = self.tools.outside(&self.worktree).kept_in();
        changes.kept_in = kept_in.is_dir().then_some(kept_in);
        if self.is_gone() {
            return Ok(());
        }
        let (work, version, outside) = self.work(&git, None)?;
        changes.outside = outside.iter().take(PAGE).map(|it| it.display().to_string()).collect();
        for (part, git, work) in parts::changed(&self.tools, &self.worktree, &git, &work)? {
            // A submodule's own files say more than the line that names its commit.
            let files = git.files(&work)?;
            changes.files.retain(|it| it.path != part.path || files.is_empty());
            let whole = |it: BranchFile| BranchFile { path: part.whole_path(&it.path), ..it };
            changes.files.extend(files.into_iter().map(whole));
        }
        changes.more = changes.files.len().saturating_sub(PAGE).try_into().unwrap_or(u32::MAX);
        changes.files.truncate(PAGE);
        (changes.work, changes.version) = (Some(work.clone()), Some(version));
        let into = self.worktree.into.as_deref();
        changes.remote = git.remote(into)?;
        let tip = into.map(|into| git.tip(into)).transpose()?.flatten();
        let is_merged = matches!(self.worktree.fate, Some(Fate::Merged { .. }));
        let tip = tip.filter(|tip| *tip != work.from && work.files > 0 && !is_merged);
        if let Some((into, tip)) = into.zip(tip) {
            let checkout = &self.worktree.repository;
            changes.is_behind =
                git.is_behind(&work.commit, &tip, into, &self.tools.settings(checkout)?)?;
            changes.conflicts = self.tools.try_merge(checkout, &tip, &work.commit)?.1;
            changes.conflicts.truncate(PAGE);
        }
        Ok(())
    }

    pub fn patch(&self, listed: Option<SavedWork>, path: Option<&str>) -> Result<Patch> {
        let (_alone, git) = (self.tools.alone(), self.tools.git_of(&self.worktree.repository)?);
        let work = match listed {
            _ if self.is_gone() => return Ok(Patch { text: String::new(), cut: false }),
            Some(work) => work,
            None => self.work(&git, None)?.0,
        };
        let mut whole = Patch { text: String::new(), cut: false };
        for (part, git, work) in parts::changed(&self.tools, &self.worktree, &git, &work)? {
            let prefix = part.whole_path("");
            let within = match path.map(|path| (path.strip_prefix(&prefix), path)) {
                Some((Some(within), _)) => Some(within).filter(|it| !it.is_empty()),
                Some((None, path)) if !Path::new(&part.path).starts_with(path) => continue,
                _ => None,
            };
            let Patch { text, cut } = git.patch(&work, within, &prefix)?;
            if !whole.text.is_empty() && whole.text.len() + text.len() > MAX_JOINED_PATCH_BYTES {
                return Ok(Patch { cut: true, ..whole });
            }
            whole.text.extend((!whole.text.is_empty() && !text.is_empty()).then_some('\n'));
            whole = Patch { text: whole.text + &text, cut: whole.cut || cut };
        }
        Ok(whole)
    }

    /// It commits nothing, so that the owner finds their edits as they left them.
    fn refuse_added(&self, git: &Git) -> Result<()> {
        let (_, version, _) = self.work(git, None)?;
        // Signing gives the same work another commit, so its files are compared.
        let left = self.worktree.saved.as_ref().and_then(|it| git.tree_of(&it.commit).ok());
        if left == Some(version) { Ok(()) } else { Err(added_to(&self.worktree.branch)) }
    }

    pub fn decide(&self, decision: Decision, reviewed: Option<&str>) -> Result<Change> {
        let Self { tools, worktree, title, description, all_worktrees, open, .. } = self;
        refuse_decided(&decision, worktree.fate.as_ref())?;
        let (alone, caged) = (tools.alone(), tools.git_of(&worktree.repository)?);
        let lander = Lander { tools, worktree, git: &caged, all_worktrees, open };
        match decision {
            Decision::Merge { .. } => lander.refuse_unfinished()?,
            Decision::Discard if self.is_final => self.refuse_added(&caged)?,
            _ => {}
        }
        let (mut work, version, _) = self.work(&caged, Some(title))?;
        if work.is_empty() {
            return Err(no_changes());
        }
        if reviewed.is_some_and(|reviewed| reviewed != version) {
            let message = "The task's work has changed since you read it, so nothing was done.";
            return Err(Error::new(Code::Conflict, message, "Read it again, then decide."));
        }
        // What has been pushed must stay as others have it.
        if !matches!(
            (&decision, &worktree.fate),
            (Decision::Keep | Decision::Discard, _) | (_, Some(Fate::Pushed { .. }))
        ) {
            work = lander.signed(work)?;
        }
        let landing =
            Landing { branch: &worktree.branch, commit: &work.commit, title, description };
        let gh = || tools.runner.owners("gh", &worktree.repository);
        let fate = match decision {
            Decision::Keep => {
                caged.keep_branch(&worktree.branch, &work.commit).map(|()| Fate::Kept)?
            }
            Decision::Discard => {
                // The branch of a worktree that is still there goes when that is removed.
                if worktree.state == WorktreeState::Removed {
                    parts::discard(tools, worktree, &work)?;
                }
                Fate::Discarded
            }
            Decision::Merge { into, set_aside } => {
                let into = into.as_deref().or(worktree.into.as_deref()).ok_or_else(no_target)?;
                lander.merge(&landing, &work, into, set_aside)?;
                Fate::Merged { into: into.to_owned() }
            }
            Decision::Push { remote, pull_request } => {
                let into = worktree.into.as_deref();
                let remote = match remote {
                    Some(remote) => remote.to_string(),
                    None => caged.remote(into)?.ok_or_else(no_remote)?,
                };
                drop(alone);
                lander.push(&landing, &work, &remote)?;
                let opened = pull_request.then(|| landing.pull_request(&gh()?, into));
                let problem = opened.clone().and_then(Result::err);
                Fate::Pushed { remote, pull_request: opened.and_then(Result::ok), problem }
            }
        };
        Ok(Change::Decided { name: worktree.name.clone(), work, fate })
    }
}

fn refuse_decided(decision: &Decision, fate: Option<&Fate>) -> Result<()> {
    let (message, hint) = match (decision, fate) {
        (_, Some(Fate::Discarded)) => {
            ("These changes were discarded.", "Give a new task to have them made again.")
        }
        (Decision::Discard, Some(Fate::Merged { .. } | Fate::Pushed { .. })) => (
            "These changes were already accepted or sent, so they cannot be discarded.",
            "Give a new task to take them back.",
        ),
        _ => return Ok(()),
    };
    Err(Error::new(Code::WrongState, message, hint))
}

fn added_to(branch: &str) -> Error {
    let message =
        format!("Nothing was discarded, since {branch} has changes that are not the task's.");
    Error::new(Code::Conflict, message, "Merge or keep it, or take those changes out first.")
        .owner_message(
            "Nothing was discarded, since someone has added their own work to these changes.",
        )
        .owner_hint("Accept them, or keep them apart.")
}

fn no_target() -> Error {
    let message =
        "Your checkout was on no branch when the task began, so it has none to merge into.";
    Error::new(Code::InvalidInput, message, "Name one, or keep the branch.")
        .owner_message("Your folder was on an old version when the task began.")
        .owner_hint("Keep the changes apart, or discard them.")
}

fn no_remote() -> Error {
    let message = "The repository has no remote to push to.";
    Error::new(Code::NotFound, message, "Add one to it, or merge or keep the branch.")
}
