//! Which tool calls go ahead, which need the owner and which are refused.
//!
//! Every runtime is set to ask before each call, and the answer comes from here. Their own rules
//! are glob patterns, which trip over odd names, cannot grant one file, and judge a link by where
//! it is and not by where it leads.

mod reading;
#[cfg(test)]
#[cfg(unix)]
mod tests;

use std::path::{Component, Path, PathBuf};

use city_protocol::{
    agent::{Access, Runtime, ToolKind},
    permission::{Allowance, Approvals, Grant},
};

use crate::{Launch, acp::gemini, action::Action};

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;
/// What in a workspace sets up a runtime, and so would decide what its next start may do.
const SETTINGS: &[&str] = &[
    ".agents",
    ".claude",
    ".codex",
    ".gemini",
    ".kimi-code",
    ".mcp.json",
    ".opencode",
    "opencode.json",
    "opencode.jsonc",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Verdict {
    Allow,
    Ask,
    ReadOnly,
    Hidden,
}

/// Of two that are said of the same path, the later one holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Standing {
    Outside,
    Hidden,
    Write,
    Read,
}

pub struct Guard {
    runtime: Runtime,
    workspace: PathBuf,
    approvals: Approvals,
    caged: bool,
    /// Real paths. The deepest one around a path decides.
    places: Vec<(PathBuf, Standing)>,
    /// Everywhere that a search by Gemini can go.
    searchable: Vec<PathBuf>,
}

/// The owner's choice, or else as much freedom as the cage makes safe.
pub fn approvals(launch: &Launch) -> Approvals {
    launch.approvals.unwrap_or(if launch.caged { Approvals::Free } else { Approvals::Ask })
}

impl Guard {
    pub fn new(launch: &Launch) -> Self {
        let mut places = vec![(launch.workspace.clone(), Standing::Write)];
        places.extend(launch.folders.iter().map(|folder| match folder.access {
            Access::Read => (folder.path.clone(), Standing::Read),
            Access::Write => (folder.path.clone(), Standing::Write),
        }));
        places.extend(launch.grants.iter().filter_map(|grant| match grant {
            Grant::Folder { path } => Some((path.clone(), Standing::Write)),
            _ => None,
        }));
        let read_only = launch.skills.iter().chain(&launch.unkept);
        places.extend(read_only.map(|path| (path.clone(), Standing::Read)));
        places.extend(launch.hidden.iter().map(|path| (path.clone(), Standing::Hidden)));
        let mut places: Vec<_> =
            places.into_iter().filter_map(|(path, it)| Some((real_path(&path)?, it))).collect();
        // Not where these lead: the agent may have made them links.
        let workspace = real_path(&launch.workspace).unwrap_or_else(|| launch.workspace.clone());
        places.extend(SETTINGS.iter().map(|name| (workspace.join(name), Standing::Read)));
        let (runtime, approvals) = (launch.runtime.clone(), approvals(launch));
        // In the cage, the folder around a granted file shows only that file.
        let mut searchable = if launch.caged { Vec::new() } else { gemini::roots(launch) };
        searchable.push(workspace.clone());
        Self { runtime, workspace, approvals, caged: launch.caged, places, searchable }
    }

    /// What a call would really touch.
    pub fn reach(&self, action: Action) -> Action {
        match (&self.runtime, action.kind) {
            (Runtime::OpenCode, ToolKind::Search) => self.widened(action),
            // It does not say where, but keeps to these.
            (Runtime::Gemini, ToolKind::Search) => action.at(self.searchable.clone()),
            (Runtime::Codex | Runtime::Kimi, ToolKind::Run) => {
                let read = action.subject.as_deref().and_then(reading::recognise);
                read.filter(|read| self.judge(read) != Verdict::Ask).unwrap_or(action)
            }
            _ => action,
        }
    }

    /// Told to search a file, OpenCode searches the whole folder around it.
    fn widened(&self, action: Action) -> Action {
        let mut searched = Vec::new();
        for path in action.paths.iter().map(|path| tidy(&self.workspace.join(path))) {
            if path.is_dir() {
                searched.push(path);
            } else {
                let places = real_path(&path).into_iter().chain([path]);
                searched.extend(places.map(|file| tidy(&file.join(".."))));
            }
        }
        searched.dedup();
        action.at(searched)
    }

    pub fn judge(&self, action: &Action) -> Verdict {
        let paths = self.destinations(action);
        let standings: Vec<_> = paths.iter().map(|path| self.standing(path.as_deref())).collect();
        if standings.contains(&Standing::Hidden) || self.searches_hidden(action.kind, &paths) {
            return Verdict::Hidden;
        }
        let granted = !standings.is_empty() && !standings.contains(&Standing::Outside);
        match (action.kind, self.approvals) {
            (ToolKind::Edit, _) if standings.contains(&Standing::Read) => Verdict::ReadOnly,
            (ToolKind::City, _) | (_, Approvals::Never) => Verdict::Allow,
            (ToolKind::Read | ToolKind::Search, _) if granted => Verdict::Allow,
            (ToolKind::Edit, Approvals::Free) if granted => Verdict::Allow,
            (ToolKind::Run, Approvals::Free) if self.caged => Verdict::Allow,
            _ => Verdict::Ask,
        }
    }

    /// What an "Always allow" would cover.
    pub fn allowance(&self, action: &Action) -> Option<Allowance> {
        let place = match action.kind {
            ToolKind::Read | ToolKind::Search | ToolKind::Edit => {
                let paths = self.destinations(action).into_iter();
                let mut folders = paths.map(|path| self.folder_of(&path?));
                let first = folders.next()??;
                let alone = folders.all(|other| other.as_ref() == Some(&first));
                alone.then(|| first.to_str().map(str::to_owned))??
            }
            _ => action.subject.clone()?,
        };
        Some(Allowance { kind: action.kind, place })
    }

    fn folder_of(&self, path: &Path) -> Option<PathBuf> {
        let place = self.place(path).map(|(place, _)| place.as_path());
        Some(place.or(if path.is_dir() { Some(path) } else { path.parent() })?.to_owned())
    }

    /// With no cage, a search goes into whatever lies below its folder.
    fn searches_hidden(&self, kind: ToolKind, paths: &[Option<PathBuf>]) -> bool {
        let mut hidden = self.places.iter().filter(|&&(_, it)| it == Standing::Hidden);
        kind == ToolKind::Search
            && !self.caged
            && hidden.any(|(place, _)| paths.iter().flatten().any(|path| place.starts_with(path)))
    }

    /// Where each path leads in both of its readings: `link/..` is one place to the system, and
    /// another to a runtime that tidies the path first. `None` where that cannot be told.
    pub fn destinations(&self, action: &Action) -> Vec<Option<PathBuf>> {
        let readings = |spelt: &PathBuf| {
            // A runtime may trim a path, and expand `~`.
            let spelt = spelt.to_string_lossy();
            if spelt.trim().starts_with('~') {
                return [None, None];
            }
            let path = self.workspace.join(spelt.trim());
            [real_path(&tidy(&path)), real_path(&path)]
        };
        action.paths.iter().flat_map(readings).collect()
    }

    fn standing(&self, path: Option<&Path>) -> Standing {
        path.and_then(|path| self.place(path)).map_or(Standing::Outside, |&(_, it)| it)
    }

    fn place(&self, path: &Path) -> Option<&(PathBuf, Standing)> {
        let around = self.places.iter().filter(|(place, _)| path.starts_with(place));
        around.max_by_key(|(place, standing)| (place.components().count(), *standing))
    }
}

fn tidy(path: &Path) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = tidy.pop(),
            part => tidy.push(part),
        }
    }
    tidy
}

/// Where a path leads, even if nothing is there yet. `None` for a loop of links.
fn real_path(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let existing = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
        let rest = path.strip_prefix(existing).ok()?;
        if let Ok(real) = existing.canonicalize() {
            return Some(tidy(&real.join(rest)));
        }
        path =
            existing.parent()?.join(existing.read_link().ok()?).join(rest).components().collect();
    }
    None
}
