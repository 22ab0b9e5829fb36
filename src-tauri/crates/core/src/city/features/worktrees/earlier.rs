//! Where a task begins that waited for others.

use city_mounts::worktrees::{Landing, Start};
use city_protocol::worktree::{Fate, Worktree};

use super::tools::TaskTools;
use crate::city::features::prelude::*;

/// A start that holds all the `earlier` work, unless none of that is left on a branch of its own.
/// Several are merged on the task's `branch`.
pub fn after(
    tools: &TaskTools,
    checkout: &Path,
    earlier: &[Worktree],
    branch: &str,
) -> Result<Option<Start>> {
    if earlier.is_empty() {
        return Ok(None);
    }
    let git = tools.git_as_owner(checkout, &tools.settings(checkout)?)?;
    let (mut unmerged, mut landed) = (Vec::new(), Vec::new());
    for it in earlier {
        let is_merged = matches!(it.fate, Some(Fate::Merged { .. }));
        match (git.tip(&it.branch)?.filter(|_| !is_merged), &it.saved) {
            (Some(tip), _) => unmerged.push((it, tip)),
            // An unmerged branch may have left the base before this work reached it.
            (None, Some(work)) if git.tree_of(&work.commit).is_ok() => {
                landed.push((it, work.commit.clone()));
            }
            (None, _) => {}
        }
    }
    let Some((first, first_tip)) = unmerged.first() else { return Ok(None) };
    let names: Vec<_> = unmerged.iter().map(|(it, _)| it.branch.as_str()).collect();
    let mut start =
        Start { base: names.join(" and "), commit: first_tip.clone(), into: first.into.clone() };
    for (it, commit) in unmerged.iter().skip(1).chain(&landed) {
        git.keep_branch(branch, &start.commit)?;
        let work = Landing { branch: &it.branch, commit, title: "Earlier work", description: "" };
        let combine = |ours: &str, theirs: &str| tools.combine(checkout, branch, ours, theirs);
        let merged = git.merged(&work, branch, None, combine);
        let merged = merged.and_then(|it| it.map_or(Ok(()), |it| git.move_branch(branch, &it)));
        start.commit = git
            .tip(branch)?
            .ok_or_else(|| Error::internal("a branch that was just made is not there"))?;
        if let Err(error) = merged {
            // It would otherwise stand in for the base that the owner chooses next.
            git.delete_branch(branch, &start.commit)?;
            return Err(if error.code == Code::Conflict { clash(&it.branch) } else { error });
        }
    }
    Ok(Some(start))
}

fn clash(branch: &str) -> Error {
    Error::new(
        Code::Conflict,
        format!("The work on {branch} conflicts with other work that this task waited for."),
        "Merge those tasks' changes and try again, or choose one branch to start from.",
    )
    .owner_message(
        "The tasks that this one waited for have changed the same things in different ways.",
    )
    .owner_hint("Accept or discard their changes, then try again.")
}
