//! Which of an agent's refs become the owner's. A name of theirs only ever gains commits.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
};

use city_protocol::Result;

use super::{
    Scope, User,
    checkouts::{Head, Visit},
    collecting::Sides,
};
use crate::worktrees::{
    Git, git::full, landing::listed, layout::notes, opening::PREFIX, unfinished,
};

const HEADS: &str = "refs/heads/";
/// These belong to one worktree or one operation, and end with it.
const PASSING: [&str; 4] = ["refs/stash", "refs/bisect/", "refs/rewritten/", "refs/worktree/"];
const TAKE: &str = "bring the agent's commits in";
pub const REASON: &str = "City Hall: from an agent";

type Names = BTreeMap<String, String>;

/// The refs of a private repository that differ from how they began.
pub struct Refs {
    before: Names,
    moved: Names,
    removed: Vec<String>,
    /// New entries of the stash with their words, oldest first.
    stashed: Vec<(String, String)>,
}

fn names(git: &Git) -> Result<Names> {
    let format = "--format=%(objectname) %(refname) %(symref)";
    let listed = git.must("read the repository", &["for-each-ref", format])?;
    let plain = listed.lines().filter_map(|line| line.strip_suffix(' ')?.split_once(' '));
    Ok(plain.map(|(object, name)| (name.to_owned(), object.to_owned())).collect())
}

fn stash(git: &Git, names: &Names) -> Result<Vec<(String, String)>> {
    if !names.contains_key("refs/stash") {
        return Ok(Vec::new());
    }
    let log = ["log", "-g", "--no-show-signature", "--format=%H %gs", "refs/stash", "--"];
    let listed = git.must("read the stash", &log)?;
    let entries = listed.lines().rev().filter_map(|line| line.split_once(' '));
    Ok(entries.map(|(commit, words)| (commit.to_owned(), words.to_owned())).collect())
}

fn short(name: &str) -> &str {
    [HEADS, "refs/tags/", "refs/"].iter().find_map(|it| name.strip_prefix(it)).unwrap_or(name)
}

impl Refs {
    pub fn read(sides: &Sides, side: &Path) -> Result<Self> {
        let (old, new) = (sides.top(&sides.before), sides.top(side));
        let (before, mut moved) = (names(&old)?, names(&new)?);
        let (known, mut stashed) = (stash(&old, &before)?, stash(&new, &moved)?);
        stashed.retain(|(commit, _)| known.iter().all(|(it, _)| it != commit));
        let is_told = |name: &&String| name.starts_with(HEADS) || name.starts_with("refs/tags/");
        let removed = before.keys().filter(is_told).filter(|name| !moved.contains_key(*name));
        let removed = removed.cloned().collect();
        moved.retain(|name, object| {
            before.get(name) != Some(object) && !PASSING.iter().any(|it| name.starts_with(it))
        });
        Ok(Self { before, moved, removed, stashed })
    }

    pub fn wanted(&self) -> impl Iterator<Item = &str> {
        self.moved.values().chain(self.stashed.iter().map(|(it, _)| it)).map(String::as_str)
    }

    pub fn land(
        &self,
        sides: &Sides,
        visits: &[Visit],
        missing: &BTreeSet<String>,
        keeper: &mut Keeper,
    ) -> Result<()> {
        if self.moved.is_empty() && self.removed.is_empty() && self.stashed.is_empty() {
            return Ok(());
        }
        let (git, scope) = (keeper.git.clone(), keeper.scope);
        let now = names(&git)?;
        let in_use = if scope.is_for_a_task() { BTreeSet::new() } else { in_use(sides, visits)? };
        let mut refused = Vec::new();
        for (name, new) in self.moved.iter().filter(|(_, new)| !missing.contains(*new)) {
            let current = now.get(name).map(String::as_str);
            if current == Some(new) {
                continue;
            }
            let why = match self.objection(name, new, &now, keeper)? {
                None if in_use.contains(name) => Some("it is in use in a checkout of yours"),
                why => why,
            };
            let update = ["update-ref", "-m", REASON, name, new, current.unwrap_or_default()];
            if why.is_some() || git.run(&update, &[])?.code != 0 {
                refused.push((name, new, why.unwrap_or("git could not move it")));
            }
        }
        // Only now is it known which commits have reached a branch anyway.
        for (name, new, why) in refused {
            let what = format!("“{}” was left as it is, since {why}.", short(name));
            let kept = keeper.keep(short(name), new)?;
            let kept = kept.map(|it| format!(" The agent's version is kept as “{it}”."));
            keeper.say(what + &kept.unwrap_or_default());
        }
        let stay = self.removed.iter().filter(|name| now.contains_key(*name));
        let stay: Vec<_> = stay.map(|name| format!("“{}”", short(name))).collect();
        if !stay.is_empty() {
            keeper.say(format!("The agent deleted {} in its own copy only.", listed(&stay)));
        }
        self.land_stash(&now, missing, keeper)
    }

    /// Why the owner's ref must stay where it is.
    fn objection(
        &self,
        name: &str,
        new: &str,
        now: &Names,
        keeper: &mut Keeper,
    ) -> Result<Option<&'static str>> {
        let (scope, old, current) = (keeper.scope, self.before.get(name), now.get(name));
        let is_tasks =
            |it: &super::Checkout| it.task_branch.as_deref().map(full).as_deref() == Some(name);
        let gains = |current: &str| keeper.git.holds(new, current).unwrap_or(false);
        if scope.checkouts.iter().any(is_tasks) {
            return Ok(match current.filter(|it| !gains(it)) {
                Some(_) if current != old => Some("it was moved meanwhile"),
                // The owner may have committed there too.
                Some(current) if scope.user == User::Agent => {
                    keeper.git.hide(current).map(|_| None)?
                }
                _ => None,
            });
        }
        let is_shared =
            [HEADS, "refs/remotes/", "refs/notes/"].iter().any(|it| name.starts_with(it));
        let is_taken =
            |other: &String| other != name && short(other).eq_ignore_ascii_case(short(name));
        Ok(match current {
            _ if scope.is_for_a_task() => Some("a task moves only its own branch"),
            _ if name.starts_with(&full(PREFIX)) => Some("that name is City Hall's"),
            None if old.is_some() => Some("you deleted it meanwhile"),
            None if now.keys().any(is_taken) => Some("you have another of that name"),
            None if is_shared || name.starts_with("refs/tags/") => None,
            Some(current) if is_shared && gains(current) => None,
            Some(_) if current != old => Some("it was moved meanwhile"),
            Some(_) if is_shared => Some("it would have lost commits"),
            _ => Some("an agent may only add to branches, and make new ones and tags"),
        })
    }

    fn land_stash(
        &self,
        now: &Names,
        missing: &BTreeSet<String>,
        keeper: &mut Keeper,
    ) -> Result<()> {
        let known = stash(&keeper.git, now)?;
        for (commit, words) in self.stashed.iter().filter(|(it, _)| !missing.contains(it)) {
            if keeper.scope.is_for_a_task() {
                if let Some(kept) = keeper.keep("stash", commit)? {
                    keeper.say(format!("What the agent stashed is kept as “{kept}”."));
                }
            } else if known.iter().all(|(it, _)| it != commit) {
                let words = if words.trim().is_empty() { REASON } else { words };
                let push = ["update-ref", "--create-reflog", "-m", words, "refs/stash", commit];
                keeper.git.must(TAKE, &push)?;
            }
        }
        Ok(())
    }
}

/// The branches that cannot move without the files or the operation of a checkout being left behind.
fn in_use(sides: &Sides, visits: &[Visit]) -> Result<BTreeSet<String>> {
    let is_bare = sides.top(&sides.owners).ask(&["config", "--bool", "core.bare"])?;
    let mut branches = BTreeSet::new();
    for note in notes(&sides.owners).iter().skip(usize::from(is_bare.as_deref() == Some("true"))) {
        let folder = sides.owners.join(note);
        let is_followed = visits.iter().any(|it| it.checkout.note == *note && it.is_undisturbed());
        if (!is_followed || unfinished::is_in_sequence(&folder)) && folder.join("HEAD").exists() {
            branches.extend(Head::branch(&sides.at(&sides.owners, note))?);
            branches.extend(unfinished::branch_in_sequence(&folder));
        }
    }
    Ok(branches)
}

/// Keeps what cannot go where the agent put it, and gathers what the owner is told.
pub struct Keeper<'a> {
    scope: &'a Scope,
    pub git: Git,
    said: Vec<String>,
}

impl<'a> Keeper<'a> {
    const MAX_SENTENCES: usize = 12;

    pub fn new(scope: &'a Scope, git: Git) -> Self {
        Self { scope, git, said: Vec::new() }
    }

    pub fn say(&mut self, sentence: String) {
        self.said.push(sentence);
    }

    /// The name of the branch that now holds an object, unless one did already.
    pub fn keep(&self, label: &str, object: &str) -> Result<Option<String>> {
        if self.git.commit_of(object).ok().flatten().as_deref() != Some(object) {
            return self.git.hide(object).map(Some);
        }
        let holder = ["for-each-ref", "--count=1", "--contains", object, HEADS];
        if !self.git.must(TAKE, &holder)?.is_empty() {
            return Ok(None);
        }
        let plain = |letter: char| if letter.is_alphanumeric() { letter } else { '-' };
        let label: String = label.chars().take(40).map(plain).collect();
        let branch = format!("{PREFIX}kept/{label}-{}", object.get(..8).unwrap_or(object));
        match self.git.run(&["update-ref", "-m", REASON, &full(&branch), object, ""], &[])?.code {
            0 => Ok(Some(branch)),
            _ => self.git.hide(object).map(Some),
        }
    }

    pub fn said(mut self) -> Vec<String> {
        if self.said.is_empty() {
            return Vec::new();
        }
        let more = self.said.len().saturating_sub(Self::MAX_SENTENCES);
        self.said.truncate(Self::MAX_SENTENCES);
        let rest = format!("There are {more} more such cases, kept under “{PREFIX}kept/”.");
        self.said.extend((more > 0).then_some(rest));
        vec![format!("In the repository {}: {}", self.scope.place().display(), self.said.join(" "))]
    }
}
