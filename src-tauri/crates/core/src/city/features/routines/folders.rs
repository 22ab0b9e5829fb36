//! Which folder a routine means, and what is in it.

use city_mounts::{Found, Problem, Stamp, locate::locate};
use city_protocol::{agent::MountKind, routine::RoutinePlan};

use super::{text_of, whole};
use crate::city::features::prelude::*;

const MAX_ENTRIES: usize = 50_000;
const MAX_REGISTER_FILES: usize = 5_000;

/// A mount, or a folder in one.
#[derive(Clone, PartialEq)]
pub struct Folder {
    pub mount: Mount,
    /// With slashes. It is empty for the mount itself.
    within: String,
    hidden: Vec<PathBuf>,
    is_register: bool,
}

pub struct Listed {
    /// Within the mount.
    pub path: PathBuf,
    pub stamp: Result<Stamp, Problem>,
}

#[derive(Default)]
pub struct Listing {
    /// By `mount/path`, without what other programs keep for themselves.
    pub files: BTreeMap<String, Listed>,
    /// The names that a download has claimed, and is still to fill.
    pub claimed: BTreeSet<String>,
}

impl Folder {
    pub fn whole(mount: &Mount, hidden: Vec<PathBuf>) -> Self {
        Self { mount: mount.clone(), within: String::new(), hidden, is_register: false }
    }

    /// `mount/path`.
    pub fn name(&self) -> String {
        format!("{}/{}", self.mount.name, self.within).trim_end_matches('/').to_owned()
    }

    pub fn real(&self) -> PathBuf {
        self.mount.target.join(&self.within).components().collect()
    }

    fn unseen(&self, why: impl std::fmt::Display) -> Error {
        let message = format!("The folder `{}` cannot be looked at: {why}.", self.name());
        Error::new(Code::NotFound, message, "Put it back, or choose another folder.")
    }

    /// It blocks.
    pub fn list(&self) -> Result<Listing> {
        let mount = std::slice::from_ref(&self.mount);
        let name = self.name();
        let place = locate(mount, &name).ok_or_else(|| self.unseen(Problem::NoMount))?;
        let below = city_mounts::resolve(place, &self.hidden).map_err(|why| self.unseen(why))?;
        let real: PathBuf = self.mount.target.join(&below).components().collect();
        if !real.is_dir() {
            return Err(self.unseen("it is not a folder"));
        }
        // Undo keeps no record of what tools make again, so a run's caches would pass for arrivals.
        let walk = city_mounts::walk_with_ignored(&real, &self.hidden, MAX_ENTRIES);
        let (walk, mut listing) = (walk.map_err(|why| self.unseen(why))?, Listing::default());
        for entry in walk.entries {
            let parts: Vec<_> = entry.path.iter().map(|it| it.to_string_lossy()).collect();
            let named = format!("{name}/{}", parts.join("/"));
            listing.claimed.extend(whole::claimed_by(&named).map(str::to_owned));
            let stamp = match entry.found {
                _ if parts.iter().any(|part| whole::is_passing(part)) => continue,
                // A register's totals must say all that they leave out.
                Found::Link(_) if self.is_register => Err(Problem::Link),
                Found::Folder | Found::Link(_) => continue,
                Found::File(stamp) => Ok(stamp),
                Found::OnlineOnly => Err(Problem::OnlineOnly),
                Found::Denied(kind) => Err(kind.into()),
            };
            listing.files.insert(named, Listed { path: below.join(entry.path), stamp });
        }
        let most = if self.is_register { MAX_REGISTER_FILES } else { MAX_ENTRIES };
        if !walk.complete || listing.files.len() > most {
            let message = format!("The folder `{name}` holds more than {most} files.");
            return Err(Error::new(Code::TooLarge, message, "Choose a smaller folder inside it."));
        }
        Ok(listing)
    }
}

fn among(city: &CityView, agent: &Agent, plan: &RoutinePlan) -> Option<Folder> {
    let place = locate(&agent.mounts, plan.folder.as_deref()?)?;
    let parts = place.within.split(std::path::is_separator).filter(|it| !["", "."].contains(it));
    let (within, is_register) = (parts.collect::<Vec<_>>().join("/"), !plan.columns.is_empty());
    let folder = Folder { within, is_register, ..Folder::whole(place.mount, city.hidden()) };
    (place.mount.kind != MountKind::File).then_some(folder)
}

/// The agent whose folder it is.
pub fn holder<'a>(city: &'a CityView, plan: &RoutinePlan) -> Result<&'a Agent> {
    city.files().agent(plan.agents.first().map_or("seat", |it| it))
}

/// Whether an agent has a plan's very folder. A task may have been given to one that has not.
pub fn is_had_by(city: &CityView, plan: &RoutinePlan, agent: &Slug) -> bool {
    let own = city.agent(agent).and_then(|agent| among(city, agent, plan));
    own.is_some_and(|own| of(city, plan).is_ok_and(|it| it.real() == own.real()))
}

/// The folder of a plan that has been [settled](settle).
pub fn of(city: &CityView, plan: &RoutinePlan) -> Result<Folder> {
    let agent = holder(city, plan)?;
    among(city, agent, plan).ok_or_else(|| {
        let folder = plan.folder.as_deref().unwrap_or_default();
        let message = format!("{} no longer has the folder `{folder}`.", agent.name);
        Error::new(Code::NotFound, message, "Give it back, or choose another folder.")
    })
}

/// Writes a plan's folder as `mount/path`, and names first the agent that has it.
pub fn settle(city: &CityView, plan: &mut RoutinePlan) -> Result<Option<Folder>> {
    let Some(written) = plan.folder.clone() else { return Ok(None) };
    let may = |agent: &&Agent| match plan.agents.is_empty() {
        true => !agent.slug.is_seat() || city.files().is_launched(&agent.slug),
        false => plan.agents.iter().any(|it| **it == *agent.slug.as_str()),
    };
    // The chair comes last, since it has the least time to spare.
    let agents = city.files().agents().iter().chain(city.agent(&Slug::seat())).filter(may);
    let mut holders = agents.filter_map(|agent| Some((agent, among(city, agent, plan)?)));
    let Some((agent, folder)) = holders.next() else {
        let who = if plan.agents.is_empty() { "No agent" } else { "No agent that is named" };
        let message = format!("{who} has the folder `{}`.", city_rules::text::cut(&written, 200));
        let hint = "Give it to an agent first, or write it as mount/path.";
        return Err(Error::new(Code::NotFound, message, hint)
            .owner_hint("Give it to an agent first, or choose another folder."));
    };
    plan.agents = [text_of(&agent.slug)?].into_iter().chain(plan.agents.to_vec()).collect();
    plan.folder = Some(text_of(folder.name())?);
    Ok(Some(folder))
}
