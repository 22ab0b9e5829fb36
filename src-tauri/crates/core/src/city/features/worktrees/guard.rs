//! Keeping a caged agent out of the owner's repositories, and bringing its commits to them.

use std::{fs, sync::Mutex};

use city_mounts::worktrees::{Checkout, Layout, PrivateRepository, Scope, User};
use city_protocol::permission::Grant;
use city_runtimes::{GuardedRepository, Launch};

use super::{
    origins::{Origins, has_repository},
    runner::Runner,
};
use crate::city::features::prelude::*;

/// Each takes several mounts, of which a cage can have only so many. The rest are read-only.
const MAX_PRIVATE_REPOSITORIES: usize = 200;
/// What the owner has not been told yet, and what the agent has not.
const UNTOLD: &str = "untold.txt";
const UNHEARD: &str = "unheard.txt";

/// For all the turns of one agent. Each method blocks.
pub struct GitGuard {
    runner: Runner,
    /// It holds the agent's private repositories, and the agent can only read it.
    folder: PathBuf,
    /// The write mounts that held no repository when a turn began.
    without: Mutex<BTreeSet<PathBuf>>,
}

impl GitGuard {
    pub fn new(runner: Runner, scratch: &Path) -> Self {
        let scratch = dunce::canonicalize(scratch).unwrap_or_else(|_| scratch.to_owned());
        Self { runner, folder: scratch.join("git"), without: Mutex::default() }
    }

    /// One for each agent that has been woken in the city.
    pub fn of_agents(runner: &Runner) -> Vec<Self> {
        let agents =
            runner.private_folder.join("agents").read_dir().into_iter().flatten().flatten();
        agents.map(|agent| Self::new(runner.clone(), &agent.path())).collect()
    }

    /// Gives the launch a private repository in the place of each that it could write, as the
    /// owner's is now. Also gives what the owner should be told.
    pub fn equip(&self, launch: &mut Launch) -> Result<Vec<String>> {
        let origins = Origins::in_home(&self.runner.computer.home);
        let mounts = launch.folders.iter().filter(|it| it.access == Access::Write);
        let mounts: Vec<_> = mounts.map(|it| it.path.clone()).collect();
        for mount in mounts.iter().filter(|it| it.is_dir() && !has_repository(it)) {
            origins.doubt(mount)?;
            locked(&self.without).insert(mount.clone());
        }
        if !launch.caged || !self.runner.has_cage() {
            return Ok(Vec::new());
        }
        let mut said = Vec::new();
        for (number, scope) in scopes(launch, &mounts).into_iter().enumerate() {
            let private = PrivateRepository::of(&self.folder, &scope.common);
            let is_given = number < MAX_PRIVATE_REPOSITORIES && {
                let (alone, place) = (lock(&scope.common), scope.place().display());
                let _alone = locked(&alone);
                // A task has the settings of the owner's own checkout, which an `includeIf` may name.
                let is_for_a_task = scope.checkouts.iter().any(|it| it.task_branch.is_some());
                let first = scope
                    .checkouts
                    .first()
                    .filter(|_| !is_for_a_task || scope.place() == scope.common);
                let checkout = first.map_or(scope.place(), |it| &it.folder);
                let is_a_mount = is_for_a_task || mounts.iter().any(|it| it == checkout);
                let settings =
                    || self.runner.settings(checkout, is_a_mount && origins.is_owners(checkout));
                let filled = self.collect_one(&private, &scope).and_then(|news| {
                    said.extend(news);
                    private.fill(&scope, settings)
                });
                match filled {
                    Err(error) if private.is_filled() => said.push(format!(
                        "The agent sees the repository {place} as it was earlier. {error}"
                    )),
                    Err(error) => {
                        said.push(format!("The agent cannot commit in {place}. {error}"));
                    }
                    Ok(()) => {}
                }
                private.is_filled()
            };
            launch.git.programs.extend(private.programs());
            launch.git.repositories.push(GuardedRepository {
                private: is_given.then(|| private.folder().to_owned()),
                identity: city_mounts::identity(&scope.common),
                real: scope.common,
            });
        }
        Ok(said)
    }

    pub fn is_in_use(&self) -> bool {
        self.folder.exists()
    }

    /// Brings the owner all that the agent has done with git, and gives what they should be told.
    pub fn collect(&self) -> Vec<String> {
        let mut said = self.collect_where(|_| true);
        said.extend(self.take(UNTOLD).lines().map(str::to_owned));
        self.note(UNHEARD, &said);
        said
    }

    /// For the end of its next prompt, or it would find its commits gone and not know why.
    pub fn word_to_agent(&self) -> Option<String> {
        let said = Some(self.take(UNHEARD)).filter(|it| !it.is_empty())?;
        Some(format!("\n\nAfter your last use of git, the owner was told:\n{}", said.trim_end()))
    }

    /// For what is done outside a turn, or in one that the core died in. The owner is told at the agent's next turn.
    pub fn recover(&self, wanted: impl Fn(&Scope) -> bool) {
        self.note(UNTOLD, &self.collect_where(wanted));
    }

    fn note(&self, file: &str, said: &[String]) {
        let file = self.folder.join(file);
        let earlier = fs::read_to_string(&file).unwrap_or_default();
        let lines = said.iter().map(|it| it.replace('\n', " ") + "\n");
        let new: String = lines.filter(|line| !earlier.contains(line)).collect();
        if !new.is_empty() {
            fs::write(file, earlier + &new).ok();
        }
    }

    fn take(&self, file: &str) -> String {
        let text = fs::read_to_string(self.folder.join(file)).unwrap_or_default();
        fs::remove_file(self.folder.join(file)).ok();
        text
    }

    fn collect_where(&self, wanted: impl Fn(&Scope) -> bool) -> Vec<String> {
        let origins = Origins::in_home(&self.runner.computer.home);
        for mount in &*locked(&self.without) {
            logged(origins.settle(mount));
        }
        let mut said = Vec::new();
        for (private, scope) in PrivateRepository::all(&self.folder) {
            if !wanted(&scope) || !scope.common.is_dir() {
                continue;
            }
            let alone = lock(&scope.common);
            let _alone = locked(&alone);
            said.extend(self.collect_one(&private, &scope).unwrap_or_else(|error| {
                vec![format!(
                    "Not all that the agent did with git has reached {} yet. It is kept, and tried \
                     again at its next turn. {error}",
                    scope.place().display()
                )]
            }));
        }
        said
    }

    fn collect_one(&self, private: &PrivateRepository, scope: &Scope) -> Result<Vec<String>> {
        if !private.has_news() {
            return Ok(Vec::new());
        }
        private.collect(&self.runner.git_between(private, &scope.common)?)
    }
}

/// Held while a private repository of `common` is filled or collected, by whichever city.
fn lock(common: &Path) -> Arc<Mutex<()>> {
    static LOCKS: Mutex<BTreeMap<PathBuf, Arc<Mutex<()>>>> = Mutex::new(BTreeMap::new());
    let mut locks = locked(&LOCKS);
    locks.entry(common.to_owned()).or_default().clone()
}

/// The repositories whose checkouts a launch can write, those nearest the top of a mount first.
fn scopes(launch: &Launch, mounts: &[PathBuf]) -> Vec<Scope> {
    let granted = launch.grants.iter().filter_map(|grant| match grant {
        Grant::Folder { path } => Some((path, true)),
        _ => None,
    });
    let mut rules: Vec<_> = granted.chain([(&launch.workspace, true)]).collect();
    rules.extend(launch.folders.iter().map(|it| (&it.path, it.access == Access::Write)));
    rules.extend(launch.hidden.iter().map(|it| (it, false)));
    let is_open = |path: &Path| {
        let over = rules.iter().filter(|(folder, _)| path.starts_with(folder));
        over.max_by_key(|(folder, is_open)| (folder.iter().count(), !is_open))
            .is_some_and(|it| it.1)
    };

    let mut deeper: Vec<_> = launch.repositories.iter().collect();
    deeper.sort_by_key(|it| it.iter().count());
    let folders = launch.branches.iter().map(|(it, _)| it).chain(mounts).chain(deeper);
    let mut scopes = Vec::<Scope>::new();
    for folder in folders.filter(|it| is_open(it)) {
        let Some(Layout { common, note }) = Layout::of(folder, is_open) else { continue };
        let task_branch =
            launch.branches.iter().find(|(it, _)| it == folder).map(|it| it.1.clone());
        if task_branch.is_none()
            && !is_open(&common)
            && launch.hidden.iter().any(|it| common.starts_with(it))
        {
            continue;
        }
        let at = scopes.iter().position(|it| it.common == common).unwrap_or_else(|| {
            let (checkouts, writable) = (Vec::new(), mounts.to_vec());
            scopes.push(Scope { common, checkouts, writable, user: User::Agent });
            scopes.len() - 1
        });
        let checkouts = &mut scopes[at].checkouts;
        if let Some(note) = note.filter(|note| checkouts.iter().all(|it| it.note != *note)) {
            checkouts.push(Checkout { folder: folder.clone(), note, task_branch });
        }
    }
    scopes
}
