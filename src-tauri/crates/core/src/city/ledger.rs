//! The `_polis/` folder, which shows the journal to people and other tools.

mod chronicle;
mod citizens;
mod import;
mod place;
mod rounds;
mod rows;
mod sheets;

use std::{
    cell::{OnceCell, RefCell},
    collections::BTreeMap,
    path::PathBuf,
};

use city_polis::{
    Folder,
    format::card::{self, Seal},
    migrate,
    scribe::Standing,
};
use city_protocol::{
    Actor, Code, Error, Nothing, Result, Slug, Time,
    city::Fault,
    commands::LedgerCall,
    ledger::{FileChange, FilePlan, LedgerReport, LedgerStatus, MigrationStep},
    matter::{Matter, Pending},
    routing::Card,
    task::TaskState,
};
use city_rules::ledger::Event;
use city_runtimes::Launch;
use city_store::{database::Mail, files};
pub use place::repository_of;
use serde_json::Value;

use super::{
    Caller, Reply, Writer,
    dispatch::{later, staged},
    office::Office,
};
use crate::now;

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {
    repository: OnceCell<Option<PathBuf>>,
    rounds: Option<rounds::Rounds>,
    tally: RefCell<sheets::Tally>,
    /// How much of the chronicle each agent has been told of.
    heard: BTreeMap<Slug, usize>,
}

pub struct LedgerOffice;

impl Office for LedgerOffice {
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        city.attend_ledger()
    }

    fn pending(&self, city: &Writer) -> Vec<Pending> {
        let pending = |fault: &Fault| Pending {
            matter: Matter::Ledger,
            key: "ledger".to_owned(),
            title: "A file of the ledger needs a look".to_owned(),
            detail: fault.message.clone(),
        };
        city.ledger_faults().first().map(pending).into_iter().collect()
    }

    fn audit(&self, city: &mut Writer) -> Vec<Fault> {
        city.ledger_faults()
    }

    fn postscript(&self, city: &mut Writer, mail: &Mail) -> Result<Option<String>> {
        city.chronicle_news(mail)
    }

    fn equip(&self, city: &Writer, _: &Mail, launch: &mut Launch) -> Result<()> {
        city.guard_ledger(launch);
        Ok(())
    }
}

fn card_path(citizen: &str) -> String {
    format!("citizens/{citizen}/capability_card.yml")
}

impl Writer {
    pub(super) fn answer_ledger(&mut self, caller: &Caller, call: LedgerCall) -> Result<Reply> {
        use LedgerCall::*;
        let is_owner = caller.actor == Actor::Owner;
        match call {
            LedgerStatus(_, reply) => reply.with(self.ledger_status()?).map(Reply::Now),
            LedgerChronicle(input, reply) => {
                reply.with(self.chronicle(&caller.actor, &input)?).map(Reply::Now)
            }
            LedgerSync(input, reply) => {
                let level = self.level_ledger(is_owner && input.whole == Some(true))?;
                later(move || level().and(reply.with(Nothing {})))
            }
            LedgerState(_, reply) => {
                let all = self.snapshot(false)?;
                later(move || reply.with(all.state(now())))
            }
            LedgerReplay(input, reply) => {
                if input.to.as_ref().is_some_and(|to| !is_owner || !to.is_absolute()) {
                    let message = "Only the owner can save a report, and by its full path.";
                    return Err(Error::new(Code::Forbidden, message, "Leave `to` out."));
                }
                let (all, format) = (
                    self.snapshot(is_owner && self.repository().is_none())?,
                    input.format.unwrap_or_default(),
                );
                later(move || {
                    let text = city_polis::report(&all, format, input.redact == Some(true), now())?;
                    input.to.iter().try_for_each(|to| files::write(to, text.as_bytes()))?;
                    reply.with(LedgerReport { text })
                })
            }
            LedgerMigrate(input, reply) => {
                let formula = self.annals()?.cards.formula;
                let (verb, work): (_, fn(&_, &_) -> _) = match input.step {
                    MigrationStep::Plan => (None, |ledger, it| Ok(migrate::plan(ledger, it))),
                    MigrationStep::Apply => (Some("migrated polis"), migrate::apply),
                    MigrationStep::Rollback => {
                        (Some("rolled back migration"), |it, _| migrate::roll_back(it))
                    }
                };
                self.mend_ledger(
                    caller,
                    verb,
                    move |ledger| work(ledger, &formula),
                    |plan| reply.with(plan),
                )
            }
            LedgerStamp(input, reply) => {
                let mut citizens = self.sealed(Seal::Broken);
                citizens.extend(self.sealed(Seal::Unstamped));
                citizens.retain(|it| input.citizen.as_deref().is_none_or(|only| only == it));
                let stamp =
                    move |ledger: &Folder| citizens.iter().map(|it| stamp(ledger, it)).collect();
                self.mend_ledger(caller, Some("accepted cards"), stamp, |_| reply.with(Nothing {}))
            }
        }
    }

    /// Changes files as anyone else might, and replies once the journal has taken that in.
    fn mend_ledger(
        &mut self,
        caller: &Caller,
        verb: Option<&'static str>,
        mend: impl FnOnce(&Folder) -> Result<Vec<FilePlan>> + Send + 'static,
        reply: impl FnOnce(Vec<FilePlan>) -> Result<Value> + Send + 'static,
    ) -> Result<Reply> {
        let (level, ledger) = (self.level_ledger(true)?, self.make_ledger_folder()?);
        staged(
            caller,
            move || level().and_then(|()| mend(&ledger)),
            move |city, _, plan| {
                let changed = plan.iter().filter(|file| file.change != FileChange::Skip);
                let changed: Vec<_> = changed.map(|file| file.path.as_str()).collect();
                if let Some(verb) = verb.filter(|_| !changed.is_empty()) {
                    city.tend_ledger(verb, &changed.join(", "))?;
                }
                let level = city.level_ledger(true)?;
                later(move || level().and_then(|()| reply(plan)))
            },
        )
    }

    fn tend_ledger(&mut self, verb: &str, note: &str) -> Result<()> {
        self.enter(&Actor::Owner, Event::Tended { verb: verb.to_owned(), note: note.to_owned() })
    }

    fn standing(&self) -> Option<&Standing> {
        self.ledger.rounds.as_ref()?.standing.as_ref().ok()
    }

    /// The citizens whose cards have this seal.
    fn sealed(&self, seal: Seal) -> Vec<String> {
        let cards = self.standing().into_iter().flat_map(|standing| &standing.cards);
        cards.filter(|(_, card)| card.1 == seal).map(|(citizen, _)| citizen.clone()).collect()
    }

    /// The content hash that a card has, or is about to have, in the ledger.
    pub(super) fn card_hash(&self, card: &Card) -> Result<String> {
        let card = self.card_sheet(card)?;
        let was = self.standing().and_then(|standing| standing.cards.get(&card.citizen));
        Ok(card::content_hash(&card.over(was.map(|(text, _)| &**text))))
    }

    fn file_faults(&self) -> Vec<Fault> {
        match self.ledger.rounds.as_ref().map(|rounds| &rounds.standing) {
            Some(Ok(standing)) => standing.faults.clone(),
            Some(Err(error)) => {
                vec![Fault { path: self.ledger_root(), line: None, message: error.to_string() }]
            }
            None => Vec::new(),
        }
    }

    fn ledger_faults(&self) -> Vec<Fault> {
        let broken = self.sealed(Seal::Broken).into_iter().map(|citizen| Fault {
            path: self.ledger_root().join(card_path(&citizen)),
            line: None,
            message: format!(
                "The card of {citizen} was edited after it was stamped with its content hash."
            ),
        });
        self.file_faults().into_iter().chain(broken).collect()
    }

    fn ledger_status(&self) -> Result<LedgerStatus> {
        let annals = self.annals()?;
        let tasks = |state| annals.tasks.count(state) as u32;
        let citizens =
            self.cards().into_iter().map(|it| annals.imports.citizen(&it.agent).to_owned());
        Ok(LedgerStatus {
            root: self.ledger_root(),
            repository: self.ledger_repository(),
            citizens: citizens.collect(),
            open: tasks(TaskState::Open),
            settled: tasks(TaskState::Settled),
            abandoned: tasks(TaskState::Abandoned),
            lessons: annals.lessons.lessons().filter(|it| !it.retired).count() as u32,
            guardrails: annals.lessons.guardrails().filter(|it| !it.retired).count() as u32,
            reservations: annals.reservations.live(now()).count() as u32,
            explore_rate: annals.cards.formula.explore_rate,
            leaders: self.with_stats(|it| {
                it.leaders().map(|it| (it.0.clone(), it.1.to_owned())).collect()
            })?,
            faults: self.file_faults(),
            edited_cards: self.sealed(Seal::Broken),
            unstamped_cards: self.sealed(Seal::Unstamped),
        })
    }
}

fn stamp(ledger: &Folder, citizen: &str) -> Result<FilePlan> {
    let path = card_path(citizen);
    let change = match ledger.text(&path) {
        Ok(Some(text)) if card::Card::read(citizen, &text).is_ok() => {
            ledger.write(&path, &card::restamped(&text)).and(Ok(FileChange::Change))?
        }
        _ => FileChange::Skip,
    };
    Ok(FilePlan { path, change, note: String::new() })
}
