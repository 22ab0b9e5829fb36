//! Bringing an older ledger to schema 2, and back again.

use std::collections::BTreeMap;

use city_protocol::{
    Code, Error, Result,
    ledger::{FileChange, FilePlan},
};
use city_rules::routing::Formula;
use serde::{Deserialize, Serialize};

use crate::{
    Flaw,
    folder::Folder,
    format::{
        card::{self, Seal},
        config,
    },
    sheet::{CONFIG, Key, Kind},
    time,
};

const BACKUPS: &str = ".polis-backups";
const RECORD: &str = "migration.json";

#[derive(Serialize, Deserialize)]
struct Step {
    before: Option<String>,
    after: String,
}

type Steps = BTreeMap<String, Step>;

fn line(path: &str, change: FileChange, note: &str) -> FilePlan {
    FilePlan { path: path.to_owned(), change, note: note.to_owned() }
}

fn survey(ledger: &Folder, formula: &Formula) -> (Steps, Vec<FilePlan>) {
    let (mut steps, mut plan) = (Steps::new(), Vec::new());
    let mut cards = ledger.files("citizens");
    cards.retain(|path| Key::of(path).is_some_and(|key| key.kind == Kind::Card));
    cards.sort();
    for path in [CONFIG.to_owned()].into_iter().chain(cards) {
        match step(ledger, &path, formula) {
            Ok(Some(step)) => {
                let change =
                    if step.before.is_some() { FileChange::Change } else { FileChange::Create };
                let note = if path == CONFIG { "Schema 2." } else { "It gets a content hash." };
                plan.push(line(&path, change, note));
                steps.insert(path, step);
            }
            Ok(None) => {}
            Err(flaw) => plan.push(line(&path, FileChange::Skip, &flaw.message)),
        }
    }
    (steps, plan)
}

fn step(ledger: &Folder, path: &str, formula: &Formula) -> Result<Option<Step>, Flaw> {
    let text = ledger.text(path)?;
    let after = match text.as_deref() {
        None if path == CONFIG => Some(config::over(formula, None)),
        None => None,
        Some(text) if path == CONFIG => {
            let formula = config::read(text)?;
            (!config::is_current(text)).then(|| config::over(&formula, Some(text)))
        }
        Some(text) => match card::Card::read("", text).and(Ok(card::seal(text)))? {
            Seal::Sound => None,
            Seal::Unstamped => Some(card::restamped(text)),
            Seal::Broken => return Err(Flaw::new(card::BROKEN)),
        },
    };
    let before = ledger.raw(path)?;
    Ok(after.map(|after| Step { before, after }))
}

pub fn plan(ledger: &Folder, formula: &Formula) -> Vec<FilePlan> {
    survey(ledger, formula).1
}

pub fn apply(ledger: &Folder, formula: &Formula) -> Result<Vec<FilePlan>> {
    let (steps, plan) = survey(ledger, formula);
    if !steps.is_empty() {
        let stamp = time::utc(time::or_now(None), "%Y%m%d-%H%M%S-%3f");
        let record = serde_json::to_string_pretty(&steps).map_err(Error::internal)?;
        ledger.write(&format!("{BACKUPS}/{stamp}/{RECORD}"), &record)?;
    }
    steps.iter().try_for_each(|(path, step)| ledger.write(path, &step.after))?;
    Ok(plan)
}

/// Undoes the latest migration, in the files that nobody has changed since.
pub fn roll_back(ledger: &Folder) -> Result<Vec<FilePlan>> {
    let records = ledger.names(BACKUPS).into_iter().map(|it| format!("{BACKUPS}/{it}/{RECORD}"));
    let read = |path: String| Some((serde_json::from_str(&ledger.text(&path).ok()??).ok()?, path));
    let latest = records.filter_map(read).max_by_key(|(_, path): &(Steps, _)| path.clone());
    let Some((steps, record)) = latest else {
        let hint = "`agents-city migrate --apply` makes one, if the ledger needs it.";
        return Err(Error::new(Code::NotFound, "There is no migration to roll back.", hint));
    };
    let mut plan = Vec::new();
    for (path, step) in steps {
        let is_as_left = ledger.text(&path).is_ok_and(|text| text.as_ref() == Some(&step.after));
        plan.push(match step.before {
            _ if !is_as_left => {
                line(&path, FileChange::Skip, "It has changed since the migration.")
            }
            Some(before) => {
                ledger.write(&path, &before).and(Ok(line(&path, FileChange::Change, "")))?
            }
            None => ledger.remove(&path).and(Ok(line(&path, FileChange::Remove, "")))?,
        });
    }
    ledger.remove(&record).and(Ok(plan))
}
