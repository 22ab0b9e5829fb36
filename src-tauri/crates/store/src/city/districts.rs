//! The files that shape the map. A line that makes no sense is reported, and the rest stands.

mod roads;
mod rows;
#[cfg(test)]
mod tests;

use city_protocol::map::{District, Gate};

use super::CityFiles;
use crate::prelude::*;
use rows::{Row, Sheet};

/// The unit of what belongs to no district.
const NONE: &str = "none";
const LAB: &str = "lab";
const DEFAULT_COLOUR: &str = "#c8b48a";
const DEFAULT_ORDER: i32 = 50;
const MAX_UNITS: usize = 200;
/// A file of nonsense would otherwise have a fault for every line.
const MAX_FAULTS_A_FILE: usize = 10;

impl CityFiles {
    pub fn districts(&self, faults: &mut Vec<Fault>) -> Vec<District> {
        districts(&self.city().path, self.agents(), faults)
    }

    pub fn gates(&self, faults: &mut Vec<Fault>) -> Vec<Gate> {
        let roads = self.open_roads(faults).into_iter();
        roads.map(|road| Gate { name: road.name, address: road.address }).collect()
    }

    pub fn goal_title(&self) -> Option<String> {
        title(&self.team.goal)
    }
}

/// Where a file's faults are noted while it is read.
struct Source<'a> {
    path: &'a Path,
    faults: Vec<Fault>,
}

impl Source<'_> {
    /// A file that is absent reads as an empty one. `None` if it cannot be read.
    fn read<T>(
        path: &Path,
        faults: &mut Vec<Fault>,
        parse: impl FnOnce(&str, &mut Source) -> T,
    ) -> Option<T> {
        let text = if files::is_taken(path) { flat::read_text(path) } else { Ok(String::new()) };
        let text = text.map_err(|fault| faults.push(fault)).ok()?;
        let mut source = Source { path, faults: Vec::new() };
        let parsed = parse(&text, &mut source);
        source.faults.sort_by_key(|fault| fault.line);
        faults.append(&mut source.faults);
        Some(parsed)
    }

    fn has_room(&self) -> bool {
        self.faults.len() < MAX_FAULTS_A_FILE
    }

    fn fault(&mut self, line: usize, message: impl Into<String>) {
        if self.has_room() {
            let (path, line) = (self.path.to_owned(), u32::try_from(line).ok());
            self.faults.push(Fault { path, line, message: message.into() });
        }
    }
}

fn districts(city: &Path, agents: &[Agent], faults: &mut Vec<Fault>) -> Vec<District> {
    let Some(mut districts) = Source::read(&city.join("units.yml"), faults, units) else {
        return Vec::new();
    };
    let read = |text: &str, source: &mut Source| parcels(text, &districts, source);
    let parcels = Source::read(&city.join("parcels.yml"), faults, read).unwrap_or_default();
    for agent in agents {
        let own = parcels.iter().filter_map(|parcel| Some((parcel.distance(agent)?, parcel)));
        let home = own.min_by_key(|(distance, _)| *distance).and_then(|(_, it)| it.district);
        if let Some(district) = home.and_then(|index| districts.get_mut(index)) {
            district.agents.push(agent.slug.clone());
        }
    }
    districts
}

fn units(text: &str, source: &mut Source) -> Vec<District> {
    let mut units: Vec<(i32, District)> = Vec::new();
    for row in Sheet::rows(text, source) {
        let Some(id) = row.word("id") else {
            source.fault(row.line, "A district needs an id, as in `- id: sales ; name: Sales`.");
            continue;
        };
        if units.iter().any(|(_, known)| names::same(&known.id, &id)) {
            source.fault(row.line, format!("The id {} is used twice.", names::quoted(&id)));
        } else if units.len() == MAX_UNITS {
            source.fault(row.line, format!("A city has at most {MAX_UNITS} districts."));
            break;
        } else if !names::same(&id, NONE) {
            let order = row.parsed("order", "a whole number", source, |it| it.parse().ok());
            let colour = row.parsed("color", "six hex digits, such as 3fb8a0", source, colour);
            let district = District {
                name: row.text("name").unwrap_or_else(|| id.clone()),
                id,
                colour: colour.unwrap_or_else(|| DEFAULT_COLOUR.to_owned()),
                agents: Vec::new(),
            };
            units.push((order.unwrap_or(DEFAULT_ORDER), district));
        }
    }
    units.sort_by_key(|(order, _)| *order);
    units.into_iter().map(|(_, district)| district).collect()
}

fn colour(word: &str) -> Option<String> {
    let digits = word.strip_prefix('#').unwrap_or(word);
    let is_colour = digits.len() == 6 && digits.chars().all(|c| c.is_ascii_hexdigit());
    is_colour.then(|| format!("#{}", digits.to_ascii_lowercase()))
}

struct Parcel {
    /// The name of an agent, or of one of its mounts.
    holder: String,
    /// Whether it covers only some of the holder's paths.
    partial: bool,
    district: Option<usize>,
}

impl Parcel {
    /// Of an agent's parcels, the nearest decides where it lives: one in its own name before one
    /// of a mount, and a whole one before a part.
    fn distance(&self, agent: &Agent) -> Option<(bool, bool)> {
        let is_holder = |name: &str| names::same(name, &self.holder);
        let named = is_holder(&agent.name) || is_holder(agent.slug.as_str());
        let mounted = agent.mounts.iter().any(|mount| {
            let folder = mount.target.file_name().and_then(|name| name.to_str());
            is_holder(mount.name.as_str()) || folder.is_some_and(is_holder)
        });
        (named || mounted).then_some((!named, self.partial))
    }
}

fn parcels(text: &str, districts: &[District], source: &mut Source) -> Vec<Parcel> {
    let find = |unit: &str| {
        let by_id = districts.iter().position(|it| names::same(&it.id, unit));
        by_id.or_else(|| districts.iter().position(|it| names::same(&it.name, unit)))
    };
    let rows = Sheet::rows(text, source);
    let parcel = |row: Row| {
        if row.section == LAB {
            return Some(Parcel { holder: row.whole(), partial: false, district: find(LAB) });
        }
        let Some(holder) = row.heading.clone() else {
            source.fault(row.line, "A parcel belongs under an agent's name, such as `  Writer:`.");
            return None;
        };
        let unit = row.word("unidad").filter(|unit| !names::same(unit, NONE));
        let district = unit.as_deref().and_then(find);
        if let (Some(unit), None) = (&unit, district) {
            source.fault(row.line, format!("units.yml has no district {}.", names::quoted(unit)));
            return None;
        }
        if unit.is_none() && ["unidad", "ruta", "nombre"].iter().all(|key| !row.has(key)) {
            source.fault(row.line, "A parcel names its district, as in `- unidad: sales`.");
            return None;
        }
        Some(Parcel { holder, partial: row.text("ruta").is_some(), district })
    };
    rows.into_iter().filter_map(parcel).collect()
}

/// The first line of the card's goals, without its marks: `### O1 — Ship it` gives `Ship it`.
fn title(goals: &str) -> Option<String> {
    let line = goals.lines().next()?.trim_start_matches(['#', ' ']);
    let is_label = |word: &str| word.strip_prefix('O').is_some_and(|n| n.parse::<u32>().is_ok());
    let title = match line.split_once(['—', '–', '-', ':']) {
        Some((label, title)) if is_label(label.trim()) || label.is_empty() => title,
        _ => line,
    };
    Some(title.trim().to_owned()).filter(|title| !title.is_empty())
}
