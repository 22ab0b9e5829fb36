//! Files that show people what the journal holds. They are never read back.

use std::collections::BTreeSet;

use city_store::files;

use super::prelude::*;

/// All that the chronicle names after the event `seq`.
pub fn matters_since(city: &CityView, seq: u32) -> Result<BTreeSet<&Matter>> {
    let lines = city.recorded()?.chronicle.iter().rev().take_while(|line| line.seq > seq);
    Ok(lines.filter_map(|line| line.event.matter.as_ref()).collect())
}

/// Writes `FOLDER/ID.md` in the city.
pub fn write_readable(city: &CityView, folder: &str, id: &str, text: &str) -> Result<()> {
    let folder = city.location().path.join(folder);
    files::create_private_folder(&folder)?;
    files::write_derived(&folder.join(format!("{id}.md")), &format!("{text}\n"))
}
