//! The few moves from which every plan is made.
//!
//! An agent can plant links wherever it can write. So the way to all that is revealed goes through
//! [`Draft::follow`], which refuses such a link.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
};

use city_protocol::{Result, agent::Access};

use super::{
    plan::{Rule, Rules},
    refusal,
    trail::{Trail, real},
};

#[derive(Default)]
pub struct Draft {
    pub rules: Rules,
    pub variables: BTreeMap<OsString, OsString>,
    pub home: PathBuf,
    /// The folders that the launch hides.
    pub hidden: Vec<PathBuf>,
    /// What the owner gave by name, which keeps the access that they chose.
    given: BTreeSet<PathBuf>,
}

impl Draft {
    pub fn new(variables: BTreeMap<OsString, OsString>, hidden: &[PathBuf]) -> Result<Self> {
        let home = variables.get(&OsString::from("HOME")).and_then(|home| real(home.as_ref()));
        Ok(Self {
            home: home.filter(|home| home.parent().is_some()).ok_or_else(refusal::no_home)?,
            hidden: hidden.iter().filter_map(|path| real(path)).collect(),
            variables,
            ..Self::default()
        })
    }

    pub fn variable(&self, name: &str) -> Option<PathBuf> {
        let value = self.variables.get(&OsString::from(name)).map(PathBuf::from);
        value.filter(|path| path.is_absolute())
    }

    /// The folder that a variable names, or else its usual place in the home folder.
    pub fn folder(&self, variable: &str, usual: &str) -> PathBuf {
        self.variable(variable).unwrap_or_else(|| self.home.join(usual))
    }

    /// Shows what the owner named. Of two rules for one path, the narrower holds.
    pub fn give(&mut self, wanted: &[(&Path, Rule)]) -> Result<()> {
        for (path, rule) in wanted {
            let end = real(path).filter(|end| end.exists()).ok_or_else(|| refusal::gone(path))?;
            if end.parent().is_none() {
                return Err(refusal::whole_computer());
            }
            if self.given.insert(end.clone()) || *rule == Rule::Shown(Access::Read) {
                self.rules.set(end, rule.clone());
            }
        }
        Ok(())
    }

    /// Where a path leads, with the links on the way made to work inside too.
    pub fn follow(&mut self, path: &Path) -> Result<PathBuf> {
        let trail = Trail::of(path).ok_or_else(|| refusal::gone(path))?;
        if let Some((link, _)) = trail.links.iter().find(|(link, _)| self.can_write(link)) {
            return Err(refusal::redirected(path, link));
        }
        for (link, target) in trail.links {
            self.rules.0.entry(link).or_insert(Rule::Link(target));
        }
        Ok(trail.end)
    }

    /// Shows something read-only, if it exists and holds nothing private. Gives its real path.
    pub fn offer(&mut self, path: &Path) -> Option<PathBuf> {
        self.protect(path);
        let end = real(path).filter(|end| end.exists() && !self.is_private(end))?;
        self.follow(path).ok()?;
        self.rules.0.entry(end.clone()).or_insert(Rule::Shown(Access::Read));
        Some(end)
    }

    /// Makes something read-only if it could be written.
    pub fn protect(&mut self, path: &Path) {
        if let Some(end) = real(path)
            && end.exists()
            && self.can_write(&end)
            && !self.given.contains(&end)
        {
            self.rules.set(end, Rule::Shown(Access::Read));
        }
    }

    /// Makes something read-only if it could be written, even if the owner gave it by name.
    pub fn freeze(&mut self, path: &Path) {
        if path.exists() && real(path).is_some_and(|end| end == path) && self.can_write(path) {
            self.rules.set(path, Rule::Shown(Access::Read));
        }
    }

    /// Hides something if it could be seen.
    pub fn hide(&mut self, path: &Path) {
        if let Some(end) = real(path).filter(|end| end.exists() && self.rules.access(end).is_some())
        {
            let rule = if end.is_dir() { Rule::Hidden } else { Rule::Masked };
            self.rules.set(end, rule);
        }
    }

    /// Makes a folder that the agent could otherwise make itself, since only what exists can be
    /// protected or hidden.
    pub fn reserve(&self, folder: &Path) -> Result<()> {
        match real(folder) {
            Some(end) if self.can_write(&end) && !end.exists() => {
                fs::create_dir_all(&end).map_err(|cause| refusal::unprepared(&end, cause))
            }
            _ => Ok(()),
        }
    }

    pub fn can_write(&self, path: &Path) -> bool {
        self.rules.access(path) == Some(Access::Write)
    }

    fn is_private(&self, path: &Path) -> bool {
        // The app's home also holds the demo's scripts, and the runtimes that the app installs.
        let is_a_programs = !path.is_dir() || path.ends_with("node_modules");
        let is_hidden = |hidden: &PathBuf| {
            hidden.starts_with(path) || (path.starts_with(hidden) && !is_a_programs)
        };
        self.home.starts_with(path)
            || self.hidden.iter().any(is_hidden)
            || ["/dev", "/proc"].iter().any(|own| path.starts_with(own))
    }
}
