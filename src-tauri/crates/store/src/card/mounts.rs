//! What an agent may touch.
//!
//! `mounts.<slug>: [paths]` grants, and `mount.<slug>.<name>: <access> <path>` gives one of those
//! paths its name and access.

use city_protocol::agent::{Access, Mount, NewMount};

use super::Card;
use crate::{bounds::Bounds, flat::damaged, prelude::*};

struct Record {
    key: String,
    name: Slug,
    /// `None` if it is misspelt.
    access: Option<Access>,
    target: PathBuf,
}

/// What an entry of the list leads to. A recorded target was real when it was granted, and is not
/// resolved again.
fn follow<'r>(
    entry: &str,
    records: &'r [Record],
    bounds: &Bounds,
) -> (PathBuf, Option<&'r Record>) {
    let path = bounds.home.expand(Path::new(entry));
    if !path.is_absolute() {
        return (path, None);
    }
    let real = targets::real(&path);
    let recorded = |path: &Path| records.iter().find(|record| record.target == path);
    match recorded(&path).or_else(|| recorded(&real)) {
        Some(record) => (record.target.clone(), Some(record)),
        None => (real, None),
    }
}

impl Card {
    fn records(&self, agent: &Slug, bounds: &Bounds) -> Result<Vec<Record>, Fault> {
        let prefix = format!("mount.{agent}.");
        let mut records = Vec::new();
        for key in self.0.keys_under(&prefix) {
            let Some(name) = key.strip_prefix(&prefix) else { continue };
            let value = self.0.get(&key).unwrap_or_default();
            // Skipping a bad record would turn a read mount into a write mount.
            let (Ok(name), Some((access, path))) = (name.parse(), value.split_once(' ')) else {
                let problem = "A mount is written `mount.agent.short-name: read /full/path`.";
                return Err(self.0.fault(&key, problem));
            };
            records.push(Record {
                key: key.clone(),
                name,
                access: access.to_lowercase().parse().ok(),
                target: bounds.home.expand(Path::new(path.trim_start())),
            });
        }
        // Of two that name one folder, the first counts, so that must be the more cautious.
        records.sort_by_key(|record| record.access == Some(Access::Write));
        Ok(records)
    }

    pub(super) fn mounts(
        &self,
        agent: &Slug,
        bounds: &Bounds,
        faults: &mut Vec<Fault>,
    ) -> Result<Vec<Mount>, Fault> {
        let key = format!("mounts.{agent}");
        let records = self.records(agent, bounds)?;
        let mut mounts: Vec<Mount> = Vec::new();
        let entries = self.0.list(&key)?;
        let followed: Vec<_> = entries.iter().map(|e| follow(e, &records, bounds)).collect();
        let is_unlisted = |record: &Record| followed.iter().all(|(path, _)| *path != record.target);
        for (entry, (target, record)) in entries.iter().zip(followed.iter().cloned()) {
            if mounts.iter().any(|mount| mount.target == target) {
                continue;
            }
            let mut fault = |key, problem: String| faults.push(self.0.fault(key, problem));
            if !target.is_absolute() {
                let entry = names::quoted(entry);
                fault(&key, format!("{entry} is not a full path, so it is not mounted."));
                continue;
            }
            if let Err(refusal) = bounds.check_mount(&target, Access::Read) {
                fault(&key, format!("{} It is not mounted.", refusal.message));
                continue;
            }
            let mut access = record.map_or(Access::Write, |record| {
                record.access.unwrap_or_else(|| {
                    fault(
                        &record.key,
                        "Access is `read` or `write`. This counts as `read`.".into(),
                    );
                    Access::Read
                })
            });
            // A folder that is misspelt in its record, or was moved and corrected in the list only,
            // must not become writable.
            let moved =
                records.iter().filter(|it| it.access != Some(Access::Write) && is_unlisted(it));
            let moved = moved.min_by_key(|old| old.target.file_name() != target.file_name());
            if let (None, Some(old)) = (record, moved) {
                let now = target.display();
                fault(&old.key, format!("If this is now {now}, change it here too, or remove it."));
                access = Access::Read;
            }
            if let Err(refusal) = bounds.check_mount(&target, access) {
                fault(&key, format!("{} It can only be read.", refusal.message));
                access = Access::Read;
            }
            let name = record.map(|record| record.name.clone()).unwrap_or_else(|| {
                targets::label(&target, |name| {
                    let is_elsewhere = |r: &Record| r.name == *name && r.target != target;
                    records.iter().any(is_elsewhere) || mounts.iter().any(|m| m.name == *name)
                })
            });
            mounts.push(targets::inspect(name, target, access));
        }
        Ok(mounts)
    }

    /// Grants a target, or changes the name or access of one that is granted already. One that
    /// is given the name of a missing mount takes its place.
    pub fn mount(&mut self, agent: &Slug, new: &NewMount, bounds: &Bounds) -> Result<Mount> {
        let target = targets::resolve(bounds.home, &new.src)?;
        let mounts = self.mounts(agent, bounds, &mut Vec::new()).map_err(|f| damaged(&f))?;
        let old = mounts.iter().find(|mount| mount.target == target);
        let holder = |name: &Slug| mounts.iter().find(|m| m.name == *name && m.target != target);
        let name = match (&new.name, old) {
            (Some(name), _) => {
                names::check("A mount's name", name)?;
                names::spoken_slug(name, "repo")
            }
            (None, Some(old)) => old.name.clone(),
            (None, None) => targets::label(&target, |name| holder(name).is_some()),
        };
        let replaced = holder(&name).filter(|other| other.missing);
        let access = new.access.or(old.or(replaced).map(|old| old.access)).unwrap_or_default();
        bounds.check_mount(&target, access)?;
        if let Some(missing) = replaced {
            self.unmount(agent, &missing.target, bounds)?;
        } else if let Some(other) = holder(&name) {
            return Err(Error::new(
                Code::Conflict,
                format!("The name `{name}` already stands for {}.", other.target.display()),
                "Choose another name, or unmount that one first.",
            )
            .owner_hint("Choose another name, or take that folder away first."));
        }
        let mount = targets::inspect(name, target, access);
        self.regrant(agent, &mount.target, Some(&mount), bounds).map_err(|f| damaged(&f))?;
        Ok(mount)
    }

    /// Grants a target that the original tool gave the agent, even if it is missing just now.
    /// False if the card listed it already, in which case it only gets its name.
    pub fn take_in(
        &mut self,
        agent: &Slug,
        name: Option<Slug>,
        target: PathBuf,
        bounds: &Bounds,
    ) -> Result<bool> {
        let mounts = self.mounts(agent, bounds, &mut Vec::new()).map_err(|f| damaged(&f))?;
        let is_taken = |name: &Slug| mounts.iter().any(|m| m.name == *name && m.target != target);
        let name = name.filter(|name| !is_taken(name));
        if let Some(old) = mounts.iter().find(|mount| mount.target == target) {
            if let Some(name) = name.filter(|name| *name != old.name) {
                let record = format!("{} {}", old.access, target.display());
                self.0.set(&format!("mount.{agent}.{name}"), record);
            }
            return Ok(false);
        }
        bounds.check_mount(&target, Access::Write)?;
        let name = name.unwrap_or_else(|| targets::label(&target, is_taken));
        let mount = targets::inspect(name, target, Access::Write);
        self.regrant(agent, &mount.target, Some(&mount), bounds).map_err(|f| damaged(&f))?;
        Ok(true)
    }

    /// Takes out the entries that are names, not paths, and gives them.
    pub fn drop_bare_mounts(
        &mut self,
        agent: &Slug,
        bounds: &Bounds,
    ) -> Result<Vec<String>, Fault> {
        let key = format!("mounts.{agent}");
        let is_path = |entry: &String| bounds.home.expand(Path::new(entry)).is_absolute();
        let (paths, bare): (Vec<_>, Vec<_>) = self.0.list(&key)?.into_iter().partition(is_path);
        if !bare.is_empty() {
            self.set_or_omit(&key, &paths);
        }
        Ok(bare)
    }

    pub fn unmount(&mut self, agent: &Slug, target: &Path, bounds: &Bounds) -> Result<()> {
        self.regrant(agent, target, None, bounds).map_err(|fault| damaged(&fault))
    }

    /// Replaces all that the card says about one target. Other entries keep their spelling.
    fn regrant(
        &mut self,
        agent: &Slug,
        target: &Path,
        mount: Option<&Mount>,
        bounds: &Bounds,
    ) -> Result<(), Fault> {
        let key = format!("mounts.{agent}");
        let records = self.records(agent, bounds)?;
        let mut entries = self.0.list(&key)?;
        let leads_there = |entry: &String| follow(entry, &records, bounds).0 == target;
        let place = entries.iter().position(leads_there).unwrap_or(entries.len());
        entries.retain(|entry| !leads_there(entry));
        entries.splice(place..place, mount.map(|_| target.display().to_string()));
        self.set_or_omit(&key, &entries);

        let name = mount.map(|mount| &mount.name);
        for stale in records.iter().filter(|r| r.target == target && Some(&r.name) != name) {
            self.0.remove(&stale.key);
        }
        if let Some(Mount { name, access, .. }) = mount {
            self.0
                .settle(&format!("mount.{agent}.{name}"), format!("{access} {}", target.display()));
        }
        Ok(())
    }
}
