//! The files of a new city.

use std::path::Path;

use city_protocol::{CityId, Error, Result, Slug, agent::Runtime, city::CreateCity};

use crate::{
    card,
    catalogue::{self, DOMAINS, ROLES},
    files,
    flat::FlatFile,
    names, settings,
};

macro_rules! template {
    ($name:literal) => {
        include_str!(concat!("../../../../templates/city/", $name))
    };
}

pub struct Charter<'a> {
    pub id: CityId,
    pub slug: Slug,
    pub owner: &'a Slug,
    pub input: &'a CreateCity,
}

impl Charter<'_> {
    /// Builds the city beside `path` and renames it into place, so that it is whole or absent.
    pub fn found(&self, path: &Path) -> Result<()> {
        let domain = self.input.domain.clone().unwrap_or_else(catalogue::default_domain);
        if let Some(runtime) = &self.input.runtime {
            card::check_chair(&Slug::seat(), runtime)?;
        }
        let first_role = catalogue::domain(&domain)?.roles.first();
        let role = self.input.role.as_ref().or(first_role).cloned().unwrap_or_else(Slug::blank);

        let parent = files::folder_of(path);
        files::create_private_folder(parent)?;
        let site = tempfile::Builder::new().prefix(".founding-").tempdir_in(parent);
        let site = site.map_err(|cause| Error::io("create a folder in", parent, cause))?;
        let city = site.path().join("city");

        for folder in ["agents", "deliberations"] {
            files::create_private_folder(&city.join(folder))?;
        }
        catalogue::adopt_domain(&city, &domain)?;
        ROLES.copy_once(&city, &role)?;
        for (name, text) in [
            ("AGENTS.md", template!("AGENTS.md")),
            ("roads.json", template!("roads.json")),
            ("parcels.yml", template!("parcels.yml")),
            ("units.yml", &template!("units.yml").replace("{units}", &units(&domain))),
        ] {
            files::write(&city.join(name), text.as_bytes())?;
        }
        self.card(&city, &role)?.save()?;
        self.settings(&city, &domain).save()?;
        files::relocate(&city, path)
    }

    fn settings(&self, city: &Path, domain: &Slug) -> FlatFile {
        let mut file = FlatFile::plain(&city.join(settings::FILE), template!("city.yml"));
        file.set("id", &self.id);
        file.set("name", &self.input.name);
        file.set("slug", &self.slug);
        file.set("owner", self.owner);
        file.set("layout", "personal-v2");
        file.set("domain", domain);
        file.set("format", settings::FORMAT);
        file
    }

    fn card(&self, city: &Path, role: &Slug) -> Result<FlatFile> {
        let owner = self.owner.as_str();
        let text = template!("card.md").replace("{owner}", owner).replace("{role}", role.as_str());
        let mut file = FlatFile::fenced(&city.join(format!("{owner}.md")), &text)
            .map_err(|fault| Error::internal(fault.message))?;
        file.set("user", owner);
        file.set("name", owner);
        file.set("role", role);
        file.set("agent", format!("{owner}/{}", self.slug));
        file.set("runs.seat", self.input.runtime.as_ref().unwrap_or(&Runtime::External));
        let goal = self.goal();
        file.set("goals_defined", goal.is_some());
        file.set_list("agents", &[]);
        if let (Some(goal), Some(section)) = (goal, file.section(&["Current goals"])) {
            file.splice_body(section.start..section.start, [String::new(), goal]);
        }
        Ok(file)
    }

    /// The goal's heading. It is one line, so that no text in it can begin another section.
    fn goal(&self) -> Option<String> {
        let words: Vec<_> = self.input.goal.as_deref()?.split_whitespace().collect();
        (!words.is_empty()).then(|| format!("### O1 — {}", words.join(" ")))
    }
}

/// The domain's `Name ; rrggbb` rows as lines of `units.yml`.
fn units(domain: &Slug) -> String {
    let rows = DOMAINS.shipped(domain).and_then(|file| file.list("units").ok()).unwrap_or_default();
    let units = rows.iter().filter_map(|row| row.split_once(" ; "));
    let lines = units.zip(1..).map(|((name, colour), order)| {
        let id = names::plain_slug(name, "unit");
        format!("  - id: {id} ; name: {name} ; color: {colour} ; order: {order}")
    });
    lines.collect::<Vec<_>>().join("\n")
}
