//! Where a path really is, however it was written.

use city_rules::reservation::{Spot, tidy};

use crate::city::features::{ledger_folder, prelude::*};

/// What a path can start from.
struct Folders<'a> {
    repository: Option<&'a Path>,
    own: &'a [Mount],
    /// The caller's own first.
    all: Vec<&'a Mount>,
}

pub fn spot_for(city: &CityView, caller: &Caller, path: &str) -> Result<Spot> {
    let path = tidy(path)?;
    let agent = caller.actor.agent().and_then(|agent| city.agent(agent));
    let own = agent.map(|agent| agent.mounts.as_slice()).unwrap_or_default();
    let everyone = city.files().agents().iter().chain([city.files().seat()]);
    let all = own.iter().chain(everyone.flat_map(|agent| &agent.mounts)).collect();
    let folders = Folders { repository: ledger_folder::repository(city), own, all };

    let place = if Path::new(&path).is_absolute() {
        outside_worktrees(city, caller, own, Path::new(&path))
    } else if let Some(place) = folders.find(&path)? {
        place
    } else {
        let place = format!("./{path}");
        return Ok(Spot { path: if path.is_empty() { ".".to_owned() } else { path }, place });
    };
    let place = real(&place);
    Ok(Spot { path: folders.name(&place), place: slashed(&place) })
}

/// A file in a task's worktree stands for the same file in the owner's checkout.
fn outside_worktrees(city: &CityView, caller: &Caller, own: &[Mount], path: &Path) -> PathBuf {
    let moved = city.reach(&caller.slug(), caller.conversation.as_ref());
    let original = moved.iter().find_map(|moved| {
        let within = path.strip_prefix(&moved.target).ok()?;
        Some(own.iter().find(|mount| mount.name == moved.name)?.target.join(within))
    });
    original.unwrap_or_else(|| path.to_owned())
}

impl Folders<'_> {
    /// None in a city that has no folders.
    fn find(&self, path: &str) -> Result<Option<PathBuf>> {
        let (first, rest) = path.split_once('/').unwrap_or((path, ""));
        let below = |mount: &Mount| (mount.name.as_str() == first).then(|| mount.target.join(rest));
        let repository = self.repository;
        let found = (self.own.iter().find_map(below))
            .or_else(|| repository.filter(|it| it.join(first).exists()).map(|it| it.join(path)))
            .or_else(|| self.all.iter().copied().find_map(below))
            .or_else(|| repository.map(|it| it.join(path)));
        if found.is_some() {
            return Ok(found);
        }
        let likely = &self.all[..if self.own.is_empty() { self.all.len() } else { self.own.len() }];
        let targets: BTreeSet<_> = likely.iter().map(|mount| &mount.target).collect();
        if targets.len() <= 1 {
            return Ok(targets.first().map(|only| only.join(path)));
        }
        let names: BTreeSet<_> = likely.iter().map(|mount| mount.name.as_str()).collect();
        let hint = format!("Begin it with one of: {}.", Vec::from_iter(names).join(", "));
        Err(Error::new(Code::InvalidInput, format!("`{path}` does not name its folder."), hint))
    }

    fn name(&self, place: &Path) -> String {
        let within = |folder: &Path| place.strip_prefix(folder).ok().map(slashed);
        let in_mount = |mount: &&Mount| Some(format!("{}/{}", mount.name, within(&mount.target)?));
        match self.repository.and_then(within) {
            Some(path) if path.is_empty() => ".".to_owned(),
            Some(path) => path,
            None => (self.all.iter().find_map(in_mount))
                .map_or_else(|| slashed(place), |path| path.trim_end_matches('/').to_owned()),
        }
    }
}

/// With the links followed in as much of it as exists. Nothing is opened.
fn real(path: &Path) -> PathBuf {
    let resolved = path.ancestors().find_map(|start| {
        Some(dunce::canonicalize(start).ok()?.join(path.strip_prefix(start).ok()?))
    });
    resolved.as_deref().unwrap_or(path).components().collect()
}

fn slashed(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
