//! A city emptied of its agents and its history.

use std::collections::BTreeSet;

use city_protocol::backup::{BackupReason, CityReset};

use super::{
    ICON,
    site::Site,
    tree::{self, Tree},
};
use crate::{
    CityFiles,
    card::{self, Card},
    catalogue::DOMAINS,
    flat::{FlatFile, damaged},
    founding,
    prelude::*,
    settings,
};

impl Home {
    /// What a reset would do. `backup` is the folder in which it would make one.
    pub fn plan_reset(&self, city: &City) -> Result<CityReset> {
        self.of(&city.owner).to_replace(city)?;
        let files = self.open_city(city)?;
        let committees = tree::names_in(&city.path.join("deliberations")).unwrap_or_default();
        Ok(CityReset {
            city: city.clone(),
            dry_run: true,
            agents: files.agents().iter().map(|agent| agent.name.clone()).collect(),
            committees: committees.len() as u32,
            untouched: BTreeSet::from_iter(files.targets()).into_iter().collect(),
            backup: self.of(&city.owner).folder().join(files::BACKUPS),
        })
    }

    /// The city keeps its `city.yml`, icon, roads and chair's runtime. No writer may have it open.
    pub fn reset(&self, city: &City) -> Result<CityReset> {
        let (home, plan) = (self.of(&city.owner), self.plan_reset(city)?);
        let files = self.open_city(city)?;
        files.check_writable()?;
        let site = Site::new(&home, Some(city))?;
        let runtime = Some(files.seat().runtime.clone());
        founding::found_empty(&site.city(), (&city.owner, &city.slug), &city.domain, runtime)?;
        keep_chairs_provider(&site, &files)?;
        // A road has another end, which would lead nowhere.
        Tree::of(&city.path, [ICON, "roads.json"]).copy(&site.city())?;
        let settings = home.read(&city.path)?.file.text();
        files::write(&site.city().join(settings::FILE), settings.as_bytes())?;
        let (own, kept) =
            [&city.path, &site.city()].map(|it| DOMAINS.path(it, &city.domain)).into();
        if own.is_file() && !kept.exists() {
            std::fs::copy(&own, kept).map_err(|cause| Error::io("copy", &own, cause))?;
        }
        let placed = site.replace(&home, city, BackupReason::Reset, false)?;
        let backup = placed.backup.unwrap_or_else(|| plan.backup.clone());
        Ok(CityReset { city: placed.city, dry_run: false, backup, ..plan })
    }
}

/// Without it, the chair would talk to its runtime's maker, whom the owner did not choose.
fn keep_chairs_provider(site: &Site, old: &CityFiles) -> Result<()> {
    let Agent { slug, provider: Some(provider), model, .. } = old.seat() else { return Ok(()) };
    let path = card::path(&City { path: site.city(), ..old.city().clone() });
    let file = flat::read_to_edit(&path).and_then(|text| FlatFile::fenced(&path, &text));
    let mut card = Card(file.map_err(|fault| damaged(&fault))?);
    card.set_provider(slug, Some(provider))?;
    card.set_runs(slug, None, model.as_deref(), None)?;
    card.0.save()
}
