//! Files that show people what the journal holds. They are never read back.

use std::collections::BTreeSet;

use city_protocol::{Result, matter::Matter};
use city_store::files;

use super::Writer;

impl Writer {
    /// All that the chronicle names after the event `seq`.
    pub(super) fn matters_since(&self, seq: u32) -> Result<BTreeSet<&Matter>> {
        let lines = self.annals()?.chronicle.iter().rev().take_while(|line| line.seq > seq);
        Ok(lines.filter_map(|line| line.event.matter.as_ref()).collect())
    }

    /// Writes `FOLDER/ID.md` in the city.
    pub(super) fn write_readable(&self, folder: &str, id: &str, text: &str) -> Result<()> {
        let folder = self.place.path.join(folder);
        files::create_private_folder(&folder)?;
        files::write_derived(&folder.join(format!("{id}.md")), &format!("{text}\n"))
    }
}
