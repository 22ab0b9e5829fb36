//! The prose that a city gives its agents.

use std::collections::BTreeSet;

use super::{CityFiles, prose::Prose};
use crate::{
    catalogue::{DOMAINS, ROLES},
    prelude::*,
};

/// Markdown from the city's own files, without front matter. What is absent is empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, serde::Serialize)]
pub struct Guidance {
    /// The owner's standing instructions, from `AGENTS.md`.
    pub city: String,
    pub domain: String,
    pub role: String,
    pub role_name: String,
    /// The card's current goals.
    pub goal: String,
}

impl CityFiles {
    pub fn guidance(&self, agent: &Agent) -> Guidance {
        let city = self.city();
        let (role, role_name) = read(&ROLES.path(&city.path, &agent.role));
        Guidance {
            city: read(&city.path.join("AGENTS.md")).0,
            domain: read(&DOMAINS.path(&city.path, &city.domain)).0,
            role,
            role_name,
            goal: self.team.goal.clone(),
        }
    }

    /// Why any of the guidance in use cannot be read.
    pub(super) fn guidance_faults(&self) -> Vec<Fault> {
        let city = self.city();
        let roles = self.team.everyone().map(|agent| ROLES.path(&city.path, &agent.role));
        let shared = [city.path.join("AGENTS.md"), DOMAINS.path(&city.path, &city.domain)];
        let paths: BTreeSet<_> = roles.chain(shared).collect();
        let present = paths.iter().filter(|path| files::is_taken(path));
        present.filter_map(|path| flat::read_text(path).err()).collect()
    }
}

/// A file's body, and the name in its front matter.
fn read(path: &Path) -> (String, String) {
    let text = flat::read_text(path).unwrap_or_default();
    let prose = Prose::new(&text);
    (prose.text(), prose.key("name").unwrap_or_default())
}
