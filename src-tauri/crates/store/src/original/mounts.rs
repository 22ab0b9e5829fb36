//! Mounts that the original tool's card does not list. Its command line makes only a link in the
//! workspace, and its older cards name repositories, which it looks for at each launch.

use city_protocol::adoption::{Finding, FindingKind};

use crate::{backups::tree, bounds::Bounds, card::Card, prelude::*, seen::finding, workspace};

/// Writes those mounts on the card, and says what it did. Repositories are looked for in `code`.
pub fn take_in(
    card: &mut Card,
    city: &Path,
    code: &Path,
    bounds: &Bounds,
) -> Result<Vec<Finding>, Fault> {
    for agent in card.team(bounds)?.agents {
        follow_slug(card, &agent);
    }
    let repositories = card.0.list("repos")?;
    let mut findings = Vec::new();
    for agent in card.team(bounds)?.agents {
        let mut wanted = links(city, &agent);
        let mut named = card.drop_bare_mounts(&agent.slug, bounds)?;
        if repositories.contains(&agent.name) && agent.mounts.is_empty() && named.is_empty() {
            named.push(agent.name.clone());
        }
        let mut note = |kind, what: &str, text| findings.push(finding(&agent, kind, what, text));
        for name in named {
            match repository(&name, code, bounds.home) {
                Some(path) => wanted.push((None, path)),
                None => note(FindingKind::Unmounted, "This repository was not found.", name),
            }
        }
        for (name, target) in wanted {
            let path = target.display().to_string();
            match card.take_in(&agent.slug, name, target, bounds) {
                Ok(true) => note(FindingKind::Adopted, "It can read and change this.", path),
                Ok(false) => {}
                Err(refusal) => note(FindingKind::Unmounted, &refusal.message, path),
            }
        }
    }
    Ok(findings)
}

/// The tool lets an agent be called `core` or `owner`. Here it gets another slug, and its keys too.
fn follow_slug(card: &mut Card, agent: &Agent) {
    let theirs = their_slug(agent);
    if theirs == agent.slug || !["core", "owner"].contains(&theirs.as_str()) {
        return;
    }
    for family in ["kind", "role", "runs", "model", "effort", "mounts"] {
        card.0.copy(&format!("{family}.{theirs}"), &format!("{family}.{}", agent.slug));
    }
}

fn their_slug(agent: &Agent) -> Slug {
    names::plain_slug(&agent.name, "repo")
}

fn links(city: &Path, agent: &Agent) -> Vec<(Option<Slug>, PathBuf)> {
    let folder = workspace::path(city, &their_slug(agent)).join(workspace::MOUNTS);
    let names = tree::names_in(&folder).ok().filter(|_| targets::is_real(&folder));
    let link = |name: &str| {
        let target = fs::read_link(folder.join(name)).ok().filter(|_| !name.ends_with(".tmp-link"));
        Some((Some(names::plain_slug(name, "repo")), targets::real(&folder.join(target?))))
    };
    names.unwrap_or_default().iter().filter_map(|name| link(name.to_str()?)).collect()
}

/// A repository, or its worktree `repo@branch`: in the folder for code, or in the tool's index.
fn repository(name: &str, code: &Path, home: &Home) -> Option<PathBuf> {
    let nearby = Path::new(name).file_name().is_some_and(|base| base == name);
    let nearby = nearby.then(|| home.expand(code).join(name));
    let index = flat::read_text(&home.expand(Path::new("~/.cache/agents-city/lugares.tsv")));
    let index = index.unwrap_or_default();
    let rows = index.lines().map(|row| row.split('\t')).filter(|it| it.clone().any(|c| c == name));
    let mut places = nearby.into_iter().chain(rows.flatten().map(PathBuf::from));
    places.find(|path| path.is_absolute() && path.is_dir()).map(|path| targets::real(&path))
}
