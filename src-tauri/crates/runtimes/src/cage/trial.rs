//! A look at an agent's folders from inside its cage. It only asks, and writes nothing.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use city_protocol::{Result, agent::Access};

use super::{Enclosure, plan::Rules, refusal, trail::real};
use crate::{Launch, keeper};

const LIMIT: Duration = Duration::from_secs(30);

/// Prints a line for each path: `r` if it can be read, `w` if it can be written.
const LOOK: &str = r#"for path do
    [ -r "$path" ] && printf r; [ -w "$path" ] && printf w; echo
done"#;

pub enum Setback {
    /// With what it said.
    Failed(String),
    /// It was not started, did not end or was killed, which says nothing of the cage.
    Busy(String),
}

pub async fn run(command: Command, keeper: Option<&Path>) -> Result<String, Setback> {
    let ran = keeper::run_caged(command.into(), keeper, LIMIT).await;
    let ran = ran.map_err(|cause| Setback::Busy(cause.to_string()))?;
    let status = ran.status.ok_or_else(|| Setback::Busy("it took too long".to_owned()))?;
    let said = ran.stderr.trim_end_matches('.').to_owned();
    let is_short_of_room = ["temporarily unavailable", "allocate memory", "Too many open"];
    match status.code() {
        Some(0) => Ok(ran.stdout),
        _ if is_short_of_room.iter().any(|words| said.contains(words)) => Err(Setback::Busy(said)),
        // With a higher code the keeper says that its child was not started, or was killed.
        Some(..127) => Err(Setback::Failed(said)),
        _ if said.is_empty() => Err(Setback::Busy(status.to_string())),
        _ => Err(Setback::Busy(said)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Expected {
    Writable,
    /// The owner may have given write access to what they cannot write themselves.
    Readable,
    ReadOnly,
    Unseen,
}

pub async fn attempt(enclosure: &Enclosure, launch: &Launch, keeper: Option<&Path>) -> Result<()> {
    let expected = expectations(&enclosure.plan.rules, launch);
    let mut command = enclosure.command("/bin/sh".as_ref(), super::Stdio::Pipes);
    command.args(["-c", LOOK, "sh"]).args(expected.iter().map(|(path, _)| path));
    let seen = match run(command, keeper).await {
        Ok(seen) => seen,
        Err(Setback::Failed(said) | Setback::Busy(said)) => {
            return Err(refusal::did_not_start(said));
        }
    };
    let mut lines = seen.lines();
    expected.iter().try_for_each(|(path, it)| judge(path, *it, lines.next().unwrap_or_default()))
}

fn judge(path: &Path, expected: Expected, seen: &str) -> Result<()> {
    match (expected, seen.contains('r'), seen.contains('w')) {
        (Expected::Unseen, true, _) => Err(refusal::leaky(path, "read")),
        (Expected::Unseen | Expected::ReadOnly, _, true) => Err(refusal::leaky(path, "changed")),
        (Expected::Unseen, ..) => Ok(()),
        (_, false, _) => Err(refusal::unusable(path, "read")),
        (Expected::Writable, _, false) => Err(refusal::unusable(path, "written")),
        _ => Ok(()),
    }
}

fn expectations(rules: &Rules, launch: &Launch) -> Vec<(PathBuf, Expected)> {
    let mut expected = vec![
        (launch.workspace.clone(), Expected::Writable),
        (launch.workspace.join("mounts"), Expected::ReadOnly),
    ];
    for folder in &launch.folders {
        if real(&folder.path).is_some_and(|end| rules.access(&end).is_some()) {
            let is_read = folder.access == Access::Read;
            let it = if is_read { Expected::ReadOnly } else { Expected::Readable };
            expected.push((folder.path.clone(), it));
        }
    }
    for hidden in launch.hidden.iter().filter_map(|path| real(path)) {
        let mut entries = fs::read_dir(hidden).into_iter().flatten().flatten().map(|it| it.path());
        let is_private = |entry: &PathBuf| {
            !entry.is_symlink() && !rules.0.keys().any(|path| path.starts_with(entry))
        };
        expected.extend(entries.find(is_private).map(|entry| (entry, Expected::Unseen)));
    }
    expected
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cage_that_allows_too_much_or_too_little_fails() {
        let passes =
            |expected| ["", "r", "w", "rw"].map(|it| judge("/x".as_ref(), expected, it).is_ok());
        assert_eq!(passes(Expected::Writable), [false, false, false, true]);
        assert_eq!(passes(Expected::Readable), [false, true, false, true]);
        assert_eq!(passes(Expected::ReadOnly), [false, true, false, false]);
        assert_eq!(passes(Expected::Unseen), [true, false, false, false]);
    }
}
