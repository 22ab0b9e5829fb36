//! `roads.json`, in the original tool's form with our keys added.

use std::collections::HashSet;

use city_rules::road::Neighbour;
use serde_json::{Map, Value, json};

use super::{CityFiles, Source};
use crate::prelude::*;

/// The keys of an entry that may be absent, and so must go when it is written again.
const OPTIONAL: [&str; 4] = ["ownAddress", "local", "trusted", "remote"];

#[derive(Default, Serialize, Deserialize)]
struct File {
    roads: Vec<Value>,
    #[serde(flatten)]
    unknown: Map<String, Value>,
}

impl CityFiles {
    pub fn roads(&self, faults: &mut Vec<Fault>) -> Vec<Neighbour> {
        Source::read(&self.roads_path(), faults, read).unwrap_or_default()
    }

    /// A private city's remote roads stay in its file, for when the mark comes off.
    pub fn open_roads(&self, faults: &mut Vec<Fault>) -> Vec<Neighbour> {
        let mut roads = self.roads(faults);
        roads.retain(|road| road.remote.is_none() || !self.city().private);
        roads
    }

    /// Writes a road in place of any with its id or its address.
    pub fn set_road(&mut self, road: &Neighbour) -> Result<()> {
        self.edit_roads(road, |entries, former| {
            let mut entry = former.unwrap_or_default();
            entry.retain(|key, _| !OPTIONAL.contains(&key.as_str()));
            entry.extend(json!(road).as_object().cloned().unwrap_or_default());
            entry.insert("owner".to_owned(), road.owner().into());
            entries.push(entry.into());
        })
    }

    pub fn remove_road(&mut self, road: &Neighbour) -> Result<()> {
        self.edit_roads(road, |_, _| ())
    }

    /// Takes a road's entry out and hands it to `change`. What makes no sense to us is kept.
    fn edit_roads(
        &self,
        road: &Neighbour,
        change: impl FnOnce(&mut Vec<Value>, Option<Map<String, Value>>),
    ) -> Result<()> {
        self.check_writable()?;
        let (path, mut faults) = (self.roads_path(), Vec::new());
        let mut file = Source::read(&path, &mut faults, parse).unwrap_or_default();
        if let Some(fault) = faults.first() {
            return Err(flat::damaged(fault));
        }
        let is_it = |entry: &Value| {
            neighbour(entry).is_some_and(|it| it.id == road.id || it.address == road.address)
        };
        let former = file.roads.iter().find(|it| is_it(it)).and_then(Value::as_object).cloned();
        file.roads.retain(|entry| !is_it(entry));
        change(&mut file.roads, former);
        file.roads.sort_by_key(|entry| entry["address"].as_str().map(str::to_owned));
        file.unknown.entry("version").or_insert(1.into());

        let mut json = json!(file);
        json.sort_all_objects();
        let text = serde_json::to_string_pretty(&json).map_err(Error::internal)?;
        files::write(&path, format!("{text}\n").as_bytes())
    }

    fn roads_path(&self) -> PathBuf {
        self.city().path.join("roads.json")
    }
}

fn parse(text: &str, source: &mut Source) -> File {
    if text.trim().is_empty() {
        return File::default();
    }
    serde_json::from_str(text).unwrap_or_else(|error| {
        source.fault(error.line(), format!("It is not a list of roads in JSON: {error}."));
        File::default()
    })
}

pub fn read(text: &str, source: &mut Source) -> Vec<Neighbour> {
    let (mut roads, mut ids, mut addresses) = (Vec::new(), HashSet::new(), HashSet::new());
    for (index, entry) in parse(text, source).roads.iter().enumerate() {
        match neighbour(entry) {
            Some(road) if ids.contains(&road.id) || addresses.contains(&road.address) => {}
            Some(road) => {
                ids.insert(road.id.clone());
                addresses.insert(road.address.clone());
                roads.push(road);
            }
            // Finding an entry's line takes a pass over the whole text.
            None if !source.has_room() => {}
            None => source.fault(
                line_of(entry, text),
                format!(
                    "Road {} needs an `address` such as `owner/city`, and its other keys as they \
                     were written.",
                    index + 1
                ),
            ),
        }
    }
    roads
}

fn neighbour(entry: &Value) -> Option<Neighbour> {
    Neighbour::deserialize(entry).ok()?.tidied()
}

/// Parsed JSON has no lines, so this finds the one that spells the road's address or id.
fn line_of(entry: &Value, text: &str) -> usize {
    let mark = entry.get("address").or(entry.get("id")).unwrap_or(entry).to_string();
    text.lines().position(|line| line.contains(&mark)).unwrap_or(0) + 1
}
