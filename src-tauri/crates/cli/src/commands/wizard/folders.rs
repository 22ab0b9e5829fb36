//! Folders in plain words, as the app's wizard says them.

use city_protocol::{
    agent::{Access, MountKind, NewMount},
    setup::{Breadth, FolderContents, Inspection},
};

use crate::layout::{counted, joined};

/// What a folder was recognised as, then what to beware of.
pub fn recognised(found: &Inspection) -> Vec<String> {
    let branch = found.branch.as_ref().map(|it| format!(", branch {it}")).unwrap_or_default();
    let what = match (found.kind, &found.contents) {
        (MountKind::Repository | MountKind::Worktree, _) => format!("git {}{branch}", found.kind),
        (MountKind::Folder, Some(contents)) => holds(contents),
        (kind, _) => kind.to_string(),
    };
    let whole = found.whole.map(|whole| {
        let whole = if whole == Breadth::Home { "your whole home folder" } else { "a whole disk" };
        format!(
            "Warning: this is {whole}, with all that is private in it. Prefer a smaller folder."
        )
    });
    let FolderContents { online_only, denied, .. } = found.contents.clone().unwrap_or_default();
    let unread = [(online_only, "online only"), (denied, "locked by your system")];
    let unread = (unread.into_iter().filter(|(count, _)| *count > 0))
        .map(|(count, why)| format!("{} {why}.", counted(count as usize, "item")));
    [format!("{}: {what}", found.shown)].into_iter().chain(whole).chain(unread).collect()
}

fn holds(contents: &FolderContents) -> String {
    let about = if contents.complete { "" } else { "at least " };
    let documents = counted(contents.documents as usize, "document");
    match contents.files - contents.documents {
        0 => format!("{about}{documents}"),
        others => format!("{about}{documents} and {}", counted(others as usize, "other file")),
    }
}

/// One sentence that says what an agent will be able to do with its folders.
pub fn abilities(agent: &str, mounts: &[NewMount]) -> String {
    let allowed = [(Access::Read, "read"), (Access::Write, "change")].map(|(access, verb)| {
        let paths = mounts.iter().filter(|it| it.access == Some(access)).map(|it| it.src.display());
        Some(joined(paths)).filter(|paths| !paths.is_empty()).map(|it| format!("{verb} {it}"))
    });
    let able = match allowed {
        [None, None] => "talk with you, and has no folders yet".to_owned(),
        [Some(reads), None] => format!("{reads}, and change none of your folders"),
        [None, Some(changes)] => format!("read and {changes}"),
        [Some(reads), Some(changes)] => format!("{reads}, and {changes}"),
    };
    format!("{agent} will be able to {able}.")
}
