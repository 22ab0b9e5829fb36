//! Merging, signing and pushing a task's branch, as the owner's own git would.

use city_mounts::worktrees::{
    self, Git, Landing, Merge, PREFIX, Settings, common_folder, refuse_unfinished,
};
use city_protocol::worktree::{SavedWork, Worktree};

use super::{
    git_session::{GitSession, SessionPlan, no_repository},
    parts::{self, Part},
    runner::write,
    tools::TaskTools,
};
use crate::city::features::prelude::*;

pub struct Lander<'a> {
    pub tools: &'a TaskTools,
    pub worktree: &'a Worktree,
    /// In the owner's checkout, in a cage.
    pub git: &'a Git,
    /// It holds every task's worktrees.
    pub all_worktrees: &'a Path,
    /// Every folder that an agent of the city can write.
    pub open: &'a [PathBuf],
}

impl Lander<'_> {
    fn owners_git(&self, checkout: &Path) -> Result<Git> {
        self.tools.runner.owners("git", checkout).map(Git::new)
    }

    /// Their git, which signs its commits if they have it do so.
    fn committer(&self, settings: &Settings) -> Result<Git> {
        let signs = settings.is_on("commit.gpgsign") == Some(true);
        if let Some(key) = settings.doubtful_signer().filter(|_| signs) {
            return Err(doubtful(key, "sign"));
        }
        Ok(self.owners_git(&self.worktree.repository)?.offline().signing(signs))
    }

    pub fn refuse_unfinished(&self) -> Result<()> {
        let checkout = &self.worktree.repository;
        let common = common_folder(checkout).ok_or_else(|| no_repository(checkout))?;
        refuse_unfinished(&common, self.all_worktrees)
    }

    /// The work with its commits signed, if the owner signs theirs. Its branch is moved to them.
    pub fn signed(&self, work: SavedWork) -> Result<SavedWork> {
        let Worktree { repository, branch, into, base, .. } = self.worktree;
        let settings = self.tools.settings(repository)?;
        if settings.is_on("commit.gpgsign") != Some(true) {
            return Ok(work);
        }
        let tip = into.as_deref().map(|into| self.git.tip(into)).transpose()?.flatten();
        // What it has from earlier tasks lands with it. The owner's own commits stay as they are.
        let from = (tip.is_none() || !base.starts_with(PREFIX)).then_some(&work.from);
        let bases: Vec<_> = tip.iter().chain(from).map(String::as_str).collect();
        let (_bench, launch) = self.tools.runner.launch(Vec::new())?;
        let message = launch.scratch.join("message");
        let commit = self.committer(&settings)?.signed(&work.commit, &bases, &message)?;
        if commit != work.commit && self.git.tip(branch)?.is_some() {
            self.git.move_branch(branch, &Merge { tip: work.commit, commit: commit.clone() })?;
        }
        Ok(SavedWork { commit, ..work })
    }

    pub fn merge(
        &self,
        landing: &Landing,
        work: &SavedWork,
        into: &str,
        set_aside: bool,
    ) -> Result<()> {
        let (tools, checkout) = (self.tools, &self.worktree.repository);
        let settings = tools.settings(checkout)?;
        let combine = |ours: &str, theirs: &str| tools.combine(checkout, into, ours, theirs);
        let merge = self.committer(&settings)?.merged(landing, into, Some(&settings), combine)?;
        // Signing may have waited long for a passphrase.
        self.refuse_unfinished()?;
        let Some(place) = self.git.place_of(into)? else {
            return merge.map_or(Ok(()), |merge| self.git.move_branch(into, &merge));
        };
        if place.starts_with(self.all_worktrees) {
            let message = format!("Nothing was merged, since a task's worktree is on “{into}”.");
            return Err(Error::new(Code::Conflict, message, "Let that task end, then try again.")
                .owner_message("These changes build on those of another task.")
                .owner_hint("Decide about those first, then accept these."));
        }
        let place = if place.join(".git").exists() { place } else { checkout.clone() };
        if let Some(merge) = merge {
            self.advance(&place, &merge, set_aside)?;
        }
        // A submodule that the owner has moved or is busy in stays, and git shows it as changed.
        for (part, _, work) in self.changed_submodules(work)? {
            let (folder, merge) =
                (place.join(&part.path), Merge { tip: work.from, commit: work.commit });
            let is_idle = common_folder(&folder)
                .is_some_and(|common| refuse_unfinished(&common, self.all_worktrees).is_ok());
            if is_idle && tools.git_of(&folder)?.head()?.as_ref() == Some(&merge.tip) {
                crate::logged(self.advance(&folder, &merge, false));
            }
        }
        if work.outside > 0 {
            self.deliver(&place);
        }
        Ok(())
    }

    fn changed_submodules(&self, work: &SavedWork) -> Result<Vec<(Part, Git, SavedWork)>> {
        Ok(parts::changed(self.tools, self.worktree, self.git, work)?.into_iter().skip(1).collect())
    }

    /// Moves what is checked out in `place`, with its files.
    fn advance(&self, place: &Path, merge: &Merge, set_aside: bool) -> Result<()> {
        let aside = set_aside.then_some(place);
        let settings = self.tools.settings(place)?;
        if settings.checks_out_plainly() {
            return self.owners_git(place)?.advance(merge, aside);
        }
        let changed = self.tools.git_of(place)?.names(&merge.tip, &merge.commit)?;
        let is_changed = &|file: &str, _: &Path| changed.iter().any(|it| it == file);
        let (folder, submodules) = (write(place), Vec::new());
        let place = SessionPlan {
            folder,
            task_branch: None,
            submodules,
            settings,
            pinned: None,
            is_changed,
        };
        let session = GitSession::open(&self.tools.runner, place)?;
        session.git.advance(merge, aside)?;
        session.finish()
    }

    /// Gives the checkout the files that were handed in and that git ignores, where it has none.
    /// They are kept with the task as well.
    fn deliver(&self, place: &Path) {
        let outside = self.tools.outside(self.worktree);
        if outside.submitted.is_empty() {
            return;
        }
        let found = match outside.folder.is_dir() {
            true => parts::take(self.tools, self.worktree, None)
                .map(|it| (outside.folder.clone(), it.outside)),
            false => outside.kept().map(|files| (outside.kept_in(), files)),
        };
        let Some((from, files)) = crate::logged(found) else { return };
        for file in files.iter().filter(|it| outside.is_submitted(it)).filter_map(|it| it.to_str())
        {
            crate::logged(worktrees::copy(&from, place, BTreeSet::from([file])));
        }
    }

    /// The commits of submodules go first, or the branch would name what nobody else can fetch.
    pub fn push(&self, landing: &Landing, work: &SavedWork, remote: &str) -> Result<()> {
        for (part, git, work) in self.changed_submodules(work)?.iter().rev() {
            if let Some(remote) = git.remote(None)? {
                let landing = Landing { commit: &work.commit, ..*landing };
                self.push_from(&part.worktree.repository, &landing, &remote)?;
            }
        }
        self.push_from(&self.worktree.repository, landing, remote)
    }

    fn push_from(&self, checkout: &Path, landing: &Landing, remote: &str) -> Result<()> {
        let settings = self.tools.settings(checkout)?;
        if let Some(key) = settings.doubtful_transport() {
            return Err(doubtful(key, "push"));
        }
        let common = common_folder(checkout).ok_or_else(|| no_repository(checkout))?;
        let is_open = |path: &Path| self.open.iter().any(|mount| path.starts_with(mount));
        let git = self.owners_git(checkout)?;
        // A repository on this computer runs its own hooks when it is pushed to.
        if !settings.is_owners()
            && git
                .local_targets(checkout, remote)?
                .iter()
                .any(|it| is_open(it) || it.starts_with(checkout))
        {
            return Err(doubtful(&format!("remote.{remote}.url"), "push"));
        }
        git.push(landing, remote, settings.trusts_hook(&common, &is_open))
    }
}

fn doubtful(key: &str, verb: &str) -> Error {
    Error::new(
        Code::Forbidden,
        format!(
            "Nothing was done. To {verb}, git would run the program in its setting {key}, which an \
             agent could have written."
        ),
        format!("Keep the branch, read that setting, and {verb} it yourself."),
    )
    .owner_message(
        "Nothing was done, since it would run a program that an agent could have chosen.",
    )
    .owner_hint("Keep the changes apart, and show Details to whoever looks after this repository.")
}
