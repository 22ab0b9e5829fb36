//! What an agent may do beyond reading its mounts. A value that cannot be read allows nothing.

use city_protocol::permission::{Allowance, Approvals, Grant};

use super::Card;
use crate::{bounds::Bounds, flat::damaged, grants, prelude::*};

fn parse_allowance(entry: &str) -> Option<Allowance> {
    let (kind, place) = entry.split_once(' ').filter(|(_, place)| !place.trim().is_empty())?;
    Some(Allowance { kind: kind.to_lowercase().parse().ok()?, place: place.to_owned() })
}

impl Card {
    pub(super) fn approvals(&self, agent: &Slug, faults: &mut Vec<Fault>) -> Option<Approvals> {
        let key = format!("approvals.{agent}");
        Some(self.0.word(&key)?.to_lowercase().parse().unwrap_or_else(|_| {
            let problem = "Approvals are `ask`, `free` or `never`. This counts as `ask`.";
            faults.push(self.0.fault(&key, problem));
            Approvals::Ask
        }))
    }

    pub(super) fn caged(&self, agent: &Slug, faults: &mut Vec<Fault>) -> bool {
        let key = format!("cage.{agent}");
        let word = self.0.word(&key).map(|word| word.to_lowercase());
        if !matches!(word.as_deref(), None | Some("on" | "off")) {
            faults.push(self.0.fault(&key, "The cage is `on` or `off`. This counts as `on`."));
        }
        word.as_deref() != Some("off")
    }

    pub(super) fn grants(
        &self,
        agent: &Slug,
        bounds: &Bounds,
        faults: &mut Vec<Fault>,
    ) -> Vec<Grant> {
        let mut granted = Vec::new();
        self.each(&format!("grants.{agent}"), faults, |entry| {
            let grant = grants::parse(entry, bounds).ok_or(
                "A grant is `variable NAME`, `folder PATH`, `socket PATH`, `server NAME COMMAND`, \
                 `host NAME`, `local ADDRESS:PORT` or `registries`.",
            )?;
            grants::check(&grant, bounds).map_err(|refusal| refusal.message)?;
            if !granted.iter().any(|other| grants::same(other, &grant)) {
                granted.push(grant);
            }
            Ok(())
        });
        granted
    }

    pub(super) fn always(&self, agent: &Slug, faults: &mut Vec<Fault>) -> Vec<Allowance> {
        let mut always = Vec::new();
        self.each(&format!("always.{agent}"), faults, |entry| {
            always.push(parse_allowance(entry).ok_or_else(|| {
                format!(
                    "{} is not like `run cargo test` or `edit /a/folder`.",
                    names::quoted(entry)
                )
            })?);
            Ok(())
        });
        always
    }

    fn each(
        &self,
        key: &str,
        faults: &mut Vec<Fault>,
        mut take: impl FnMut(&str) -> Result<(), String>,
    ) {
        for entry in self.0.list(key).map_err(|fault| faults.push(fault)).unwrap_or_default() {
            if let Err(problem) = take(&entry) {
                faults.push(self.0.fault(key, format!("{problem} That entry allows nothing.")));
            }
        }
    }

    pub fn set_permissions(
        &mut self,
        agent: &Slug,
        approvals: Option<Approvals>,
        caged: Option<bool>,
    ) {
        if let Some(approvals) = approvals {
            self.0.settle(&format!("approvals.{agent}"), approvals);
        }
        match caged {
            Some(true) => _ = self.0.remove(&format!("cage.{agent}")),
            Some(false) => self.0.settle(&format!("cage.{agent}"), "off"),
            None => {}
        }
    }

    pub fn grant(&mut self, agent: &Slug, grant: &Grant, bounds: &Bounds) -> Result<()> {
        grants::check(grant, bounds)?;
        let is_old = |e: &str| grants::parse(e, bounds).is_some_and(|g| grants::same(&g, grant));
        self.replace(&format!("grants.{agent}"), is_old, Some(grants::spell(grant))).map(drop)
    }

    /// False if there was no such grant.
    pub fn revoke(&mut self, agent: &Slug, grant: &Grant, bounds: &Bounds) -> Result<bool> {
        let is_old = |e: &str| grants::parse(e, bounds).is_some_and(|g| grants::same(&g, grant));
        self.replace(&format!("grants.{agent}"), is_old, None)
    }

    pub fn allow_always(&mut self, agent: &Slug, allowance: &Allowance) -> Result<()> {
        if allowance.place.trim().is_empty() {
            let message = "This request names nothing that could be allowed from now on.";
            return Err(Error::new(Code::InvalidInput, message, "Allow it this once."));
        }
        let is_old = |entry: &str| parse_allowance(entry).as_ref() == Some(allowance);
        let entry = format!("{} {}", allowance.kind, allowance.place);
        self.replace(&format!("always.{agent}"), is_old, Some(entry)).map(drop)
    }

    /// False if there was no such allowance.
    pub fn forget(&mut self, agent: &Slug, allowance: &Allowance) -> Result<bool> {
        let is_old = |entry: &str| parse_allowance(entry).as_ref() == Some(allowance);
        self.replace(&format!("always.{agent}"), is_old, None)
    }

    /// Puts `new` in the place of a list's old entries, and says whether there were any.
    fn replace(
        &mut self,
        key: &str,
        is_old: impl Fn(&str) -> bool,
        new: Option<String>,
    ) -> Result<bool> {
        let mut entries = self.0.list(key).map_err(|fault| damaged(&fault))?;
        let found = entries.iter().position(|entry| is_old(entry));
        entries.retain(|entry| !is_old(entry));
        let place = found.unwrap_or(entries.len());
        entries.splice(place..place, new);
        self.set_or_omit(key, &entries);
        Ok(found.is_some())
    }
}
