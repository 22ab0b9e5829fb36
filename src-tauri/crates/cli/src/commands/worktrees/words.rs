//! Workplaces, for people.

use city_protocol::worktree::{
    BranchChanges, FailedJob, Fate, GuardrailRun, Patch, Repository, TaskChanges, Workplace,
    Worktree, WorktreeState,
};

use crate::{
    commands::changes::described,
    layout::{indented, joined, labelled, one_line, spaced, table},
};

pub fn repository(Repository { path, base, setup, copy }: &Repository) -> String {
    let base = base.clone().unwrap_or_else(|| "the branch that your checkout is on".to_owned());
    labelled([
        ("Repository", Some(path.display().to_string())),
        ("Base", Some(base)),
        ("Set-up", setup.clone()),
        ("Copies", (!copy.is_empty()).then(|| joined(copy))),
    ])
}

pub fn listed(all: &[Workplace]) -> String {
    let rows = all.iter().flat_map(|Workplace { task_id, folder, worktrees, .. }| {
        worktrees.iter().filter(|it| it.state != WorktreeState::Removed).map(move |it| {
            let folder = folder.join(it.name.as_str()).display().to_string();
            [task_id.to_string(), it.branch.clone(), folder]
        })
    });
    table(["Task", "Branch", "Folder"], rows, "No task has a worktree now.")
}

pub fn shown(workplace: &Workplace, changes: &TaskChanges) -> String {
    let branches = changes.branches.iter().filter_map(|changes| {
        let worktree = workplace.worktrees.iter().find(|it| it.name == changes.name)?;
        Some(branch(workplace, worktree, changes))
    });
    let documents = changes.documents.iter().map(described).chain(more(changes.more_documents));
    let others = (!changes.alongside.is_empty()).then(|| {
        let others = joined(&changes.alongside);
        format!("Also at work in the same folder: {others}. Some of this may be theirs.\n")
    });
    let rest = [
        documents.chain(others).collect(),
        workplace.runs.iter().map(run).collect(),
        workplace.doing.map(|it| format!("Under way: {}.\n", spaced(it))).unwrap_or_default(),
        workplace.hitch.as_ref().map(|it| hitch(workplace, it)).unwrap_or_default(),
    ];
    let parts: Vec<String> = branches.chain(rest).filter(|part| !part.is_empty()).collect();
    if parts.is_empty() { "The task has changed no file.".to_owned() } else { parts.join("\n") }
}

fn branch(workplace: &Workplace, worktree: &Worktree, changes: &BranchChanges) -> String {
    let Worktree { name, branch, base, state, .. } = worktree;
    let folder = workplace.folder.join(name.as_str()).display().to_string();
    let facts = labelled([
        ("Branch", Some(format!("{branch}, from {base}"))),
        ("Folder", (*state != WorktreeState::Removed).then_some(folder)),
        ("Conflicts", (!changes.conflicts.is_empty()).then(|| joined(&changes.conflicts))),
        ("Problem", changes.problem.as_ref().map(ToString::to_string)),
    ]);
    let files = changes.files.iter().map(|it| {
        format!("{:7}  {name}/{}  +{} -{}\n", it.kind, one_line(&it.path), it.added, it.removed)
    });
    let outside =
        changes.outside.iter().map(|path| format!("ignored  {name}/{}\n", one_line(path)));
    let unlisted = changes.work.as_ref().map_or(0, |work| {
        work.outside.saturating_sub(changes.outside.len().try_into().unwrap_or(u32::MAX))
    });
    let kept = match &changes.kept_in {
        Some(folder) => {
            Some(format!("Files that no commit holds are kept in {}.\n", folder.display()))
        }
        None => (!changes.outside.is_empty()).then(|| {
            "Ignored files are on no branch. They are kept for you when you decide.\n".to_owned()
        }),
    };
    let outside = outside.chain(more(unlisted)).chain(kept);
    let fate = worktree.fate.as_ref().map(|it| fate(it) + "\n");
    [facts].into_iter().chain(files).chain(more(changes.more)).chain(outside).chain(fate).collect()
}

fn more(count: u32) -> Option<String> {
    (count > 0).then(|| format!("And {count} more.\n"))
}

fn run(GuardrailRun { command, mount, passed, ending, output }: &GuardrailRun) -> String {
    let place = mount.as_ref().map(|mount| format!(" in {mount}")).unwrap_or_default();
    let output = if *passed { String::new() } else { indented(output) };
    format!("Guardrail `{}` {ending}{place}.\n{output}", one_line(command))
}

fn hitch(workplace: &Workplace, FailedJob { error, unapproved, .. }: &FailedJob) -> String {
    let command = unapproved.as_deref().map(indented).unwrap_or_default();
    let flag = if unapproved.is_some() { " --approve COMMAND" } else { "" };
    let retry = format!("`agents-city worktree retry {}{flag}`", workplace.task_id);
    format!("{}\n{command}{}\nGo on with {retry}.\n", error.message, error.hint)
}

pub fn fate(fate: &Fate) -> String {
    match fate {
        Fate::Merged { into } => format!("Merged into {into}."),
        Fate::Kept => "The work is kept on its branch.".to_owned(),
        Fate::Discarded => "The work is discarded.".to_owned(),
        Fate::Pushed { remote, pull_request, problem } => {
            let request = pull_request.iter().map(|address| format!("\nPull request: {address}"));
            let rest: String = request.chain(problem.iter().map(|it| format!("\n{it}"))).collect();
            format!("Pushed to {remote}.{rest}")
        }
    }
}

pub fn patch(Patch { text, cut }: &Patch) -> String {
    let note = if *cut { "The rest is too long to show. Name one file.\n" } else { "" };
    if text.is_empty() { String::new() } else { format!("{text}\n{note}") }
}
