//! The journals that cannot be trusted.

use city_protocol::city::Fault;
use city_store::database::Database;

use crate::prelude::*;

const SOUND: &str = " All that is there is sound, as in an older copy that was put back.";

#[derive(Default)]
pub struct Damage {
    /// By each journal's name.
    faults: BTreeMap<String, Fault>,
    /// Those of them that are only older.
    older: BTreeSet<String>,
}

impl Damage {
    pub fn note(&mut self, journal: &str, fault: Fault) {
        self.faults.insert(journal.to_owned(), fault);
    }

    /// Finds which of the journals are only older, and adds that to their faults.
    pub fn examine(&mut self, database: &Database, folder: &Path) -> Result<()> {
        self.older.clear();
        for (name, fault) in self.faults.iter_mut().filter(|(_, fault)| fault.line.is_none()) {
            if database.older_end(folder, name)?.is_some() {
                fault.message = format!("{}{SOUND}", fault.message.trim_end_matches(SOUND));
                self.older.insert(name.clone());
            }
        }
        Ok(())
    }

    pub fn check(&self, journal: &str) -> Result<()> {
        let Some(Fault { path, line, message }) = self.faults.get(journal) else { return Ok(()) };
        let line = line.map(|line| format!(", line {line}")).unwrap_or_default();
        let hint = if self.older.contains(journal) {
            "To go on from it, accept it in this city's Settings, or with `agents-city verify --accept`."
        } else {
            "Put the file back as it was, from a backup. Then run the health check in Settings, or \
             `agents-city verify`."
        };
        Err(Error::new(Code::Damaged, format!("{}{line}: {message}", path.display()), hint)
            .owner_message("Part of this city's history is not as City Hall left it."))
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.faults.values()
    }

    pub fn older(&self) -> impl Iterator<Item = &Fault> {
        self.older.iter().filter_map(|name| self.faults.get(name))
    }
}
