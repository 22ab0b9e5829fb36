//! The files of a new city.

use city_protocol::{agent::Runtime, city::CreateCity};

use crate::{
    card,
    catalogue::{self, DOMAINS, ROLES},
    flat::FlatFile,
    prelude::*,
    settings,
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
            ("parcels.yml", template!("parcels.yml")),
            ("units.yml", &template!("units.yml").replace("{units}", &units(&domain))),
        ] {
            files::write(&city.join(name), text.as_bytes())?;
        }
        write_no_roads(&city)?;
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
        let text = card_text(self.owner, role.as_str());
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

/// Founds an empty city for other files to be laid over. Its `city.yml` has yet to be filled in.
pub fn found_empty(
    path: &Path,
    (owner, slug): (&Slug, &Slug),
    domain: &Slug,
    runtime: Option<Runtime>,
) -> Result<()> {
    // A domain that the owner wrote has nothing to found a city from.
    let domain = catalogue::domain(domain).map_or(names::known("custom"), |it| it.id.clone());
    let name = slug.as_str().parse().map_err(Error::internal)?;
    let input = CreateCity { name, domain: Some(domain), role: None, runtime, goal: None };
    Charter { id: new_id(), slug: slug.clone(), owner, input: &input }.found(path)
}

pub fn new_id() -> CityId {
    CityId::from_random(uuid::Uuid::new_v4().as_u128())
}

pub fn write_no_roads(city: &Path) -> Result<()> {
    files::write(&city.join("roads.json"), template!("roads.json").as_bytes())
}

/// The card of a city that has none: no agent, and the owner in the chair.
pub fn blank_card(city: &City) -> String {
    let keys = format!("---\nuser: {}\nruns.seat: external\n", city.owner);
    card_text(&city.owner, "dev").replacen("---\n", &keys, 1)
}

fn card_text(owner: &Slug, role: &str) -> String {
    template!("card.md").replace("{owner}", owner.as_str()).replace("{role}", role)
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
