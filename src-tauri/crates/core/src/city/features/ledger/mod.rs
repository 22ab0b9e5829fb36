//! The `_polis/` folder, which shows the journal to people and other tools.

mod chronicle;
mod citizens;
mod import;
mod moving;
mod rounds;
mod rows;
mod sheets;

use std::cell::RefCell;

use city_polis::{
    Folder,
    format::card::{self, Seal},
    migrate,
    scribe::Standing,
};
use city_protocol::{
    city::Fault,
    commands::LedgerCall,
    ledger::{FileChange, FilePlan, LedgerReport, LedgerStatus, MigrationStep},
    routing::Card,
    task::TaskState,
};
use city_rules::ledger::Event;
use city_store::{database::Mail, files};

use super::{cards, ledger_folder, prelude::*};
pub use moving::{check_ledger_move, move_ledger};
pub use rounds::{is_under_way, level_ledger};

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {
    rounds: Option<rounds::Rounds>,
    tally: RefCell<sheets::Tally>,
    /// How much of the chronicle each agent has been told of.
    heard: BTreeMap<Slug, usize>,
}

pub struct LedgerFeature;

impl Feature for LedgerFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        rounds::attend_ledger(city)
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let title = "One of the history's files needs a look";
        let pending = |it: &Fault| Pending::about(Matter::Ledger, "ledger", title, &it.message);
        Ok(ledger_faults(city).first().map(pending).into_iter().collect())
    }

    fn audit(&self, city: &CityView) -> Vec<Fault> {
        ledger_faults(city)
    }

    fn postscript(&self, city: &mut Effects, mail: &Mail) -> Result<Option<String>> {
        chronicle::chronicle_news(city, mail)
    }

    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        moving::guard_ledger(city, &mut outfit.launch);
        Ok(())
    }
}

fn card_path(citizen: &str) -> String {
    format!("citizens/{citizen}/capability_card.yml")
}

pub fn answer_ledger(city: &mut Effects, caller: &Caller, call: LedgerCall) -> Result<Reply> {
    use LedgerCall::*;
    let is_owner = caller.actor == Actor::Owner;
    match call {
        LedgerStatus(_, reply) => reply.with(ledger_status(city)?).map(Reply::Now),
        LedgerChronicle(input, reply) => {
            reply.with(chronicle::chronicle(city, &caller.actor, &input)?).map(Reply::Now)
        }
        LedgerSync(input, reply) => {
            let level = rounds::level_ledger(city, is_owner && input.whole == Some(true))?;
            let synced = move || level().and(reply.with(Nothing {}));
            if is_under_way(city) { later(synced) } else { synced().map(Reply::Now) }
        }
        LedgerState(_, reply) => {
            let all = sheets::snapshot(city, false)?;
            let at = city.now();
            later(move || reply.with(all.state(at)))
        }
        LedgerReplay(input, reply) => {
            if input.to.as_ref().is_some_and(|to| !is_owner || !to.is_absolute()) {
                let message = "Only the owner can save a report, and by its full path.";
                return Err(Error::new(Code::Forbidden, message, "Leave `to` out."));
            }
            let (all, format) = (
                sheets::snapshot(city, is_owner && ledger_folder::repository(city).is_none())?,
                input.format.unwrap_or_default(),
            );
            let (at, scores) = (city.now(), sheets::scores(city.recorded()?));
            let called = sheets::called(city)?;
            later(move || {
                let text = city_polis::report(
                    &all,
                    &scores,
                    &called,
                    format,
                    input.redact == Some(true),
                    at,
                )?;
                if let Some(to) = &input.to {
                    files::write(to, text.as_bytes())?;
                }
                reply.with(LedgerReport { text })
            })
        }
        LedgerMigrate(input, reply) => {
            let formula = city.recorded()?.cards.formula;
            let (verb, work): (_, fn(&_, &_) -> _) = match input.step {
                MigrationStep::Plan => (None, |ledger, it| Ok(migrate::plan(ledger, it))),
                MigrationStep::Apply => (Some("migrated polis"), migrate::apply),
                MigrationStep::Rollback => {
                    (Some("rolled back migration"), |it, _| migrate::roll_back(it))
                }
            };
            mend_ledger(
                city,
                caller,
                verb,
                move |ledger| work(ledger, &formula),
                |plan| reply.with(plan),
            )
        }
        LedgerStamp(input, reply) => {
            let mut citizens = sealed(city, Seal::Broken);
            citizens.extend(sealed(city, Seal::Unstamped));
            citizens.retain(|it| input.citizen.as_deref().is_none_or(|only| only == it));
            let stamp =
                move |ledger: &Folder| citizens.iter().map(|it| stamp(ledger, it)).collect();
            mend_ledger(city, caller, Some("accepted cards"), stamp, |_| reply.with(Nothing {}))
        }
    }
}

/// Changes files as anyone else might, and replies once the journal has taken that in.
fn mend_ledger(
    city: &mut Effects,
    caller: &Caller,
    verb: Option<&'static str>,
    mend: impl FnOnce(&Folder) -> Result<Vec<FilePlan>> + Send + 'static,
    reply: impl FnOnce(Vec<FilePlan>) -> Result<Json> + Send + 'static,
) -> Result<Reply> {
    let (level, ledger) = (rounds::level_ledger(city, true)?, ledger_folder::make(city)?);
    staged(
        caller,
        move || level().and_then(|()| mend(&ledger)),
        move |city, _, plan| {
            let changed = plan.iter().filter(|file| file.change != FileChange::Skip);
            let changed: Vec<_> = changed.map(|file| file.path.as_str()).collect();
            if let Some(verb) = verb.filter(|_| !changed.is_empty()) {
                tend_ledger(city, verb, &changed.join(", "))?;
            }
            let level = rounds::level_ledger(city, true)?;
            later(move || level().and_then(|()| reply(plan)))
        },
    )
}

fn tend_ledger(city: &mut Effects, verb: &str, note: &str) -> Result<()> {
    city.enter(&Actor::Owner, Event::Tended { verb: verb.to_owned(), note: note.to_owned() })
}

fn standing(city: &CityView) -> Option<&Standing> {
    city.own::<Memory>().rounds.as_ref()?.standing.as_ref().ok()
}

/// The citizens whose cards have this seal.
fn sealed(city: &CityView, seal: Seal) -> Vec<String> {
    let cards = standing(city).into_iter().flat_map(|standing| &standing.cards);
    cards.filter(|(_, card)| card.1 == seal).map(|(citizen, _)| citizen.clone()).collect()
}

/// The content hash that a card has, or is about to have, in the ledger.
pub fn card_hash(city: &CityView, card: &Card) -> Result<String> {
    let card = sheets::card_sheet(city, card)?;
    let was = standing(city).and_then(|standing| standing.cards.get(&card.citizen));
    Ok(card::content_hash(&card.over(was.map(|(text, _)| &**text))))
}

fn file_faults(city: &CityView) -> Vec<Fault> {
    match city.own::<Memory>().rounds.as_ref().map(|rounds| &rounds.standing) {
        Some(Ok(standing)) => standing.faults.clone(),
        Some(Err(error)) => {
            vec![Fault { path: ledger_folder::root(city), line: None, message: error.to_string() }]
        }
        None => Vec::new(),
    }
}

fn ledger_faults(city: &CityView) -> Vec<Fault> {
    let broken = sealed(city, Seal::Broken).into_iter().map(|citizen| Fault {
        path: ledger_folder::root(city).join(card_path(&citizen)),
        line: None,
        message: format!(
            "The card of {citizen} was edited after it was stamped with its content hash."
        ),
    });
    file_faults(city).into_iter().chain(broken).collect()
}

fn ledger_status(city: &CityView) -> Result<LedgerStatus> {
    let recorded = city.recorded()?;
    let tasks = |state| recorded.tasks.count(state) as u32;
    let citizens = cards::all(city, recorded)
        .into_iter()
        .map(|it| recorded.imports.citizen(&it.agent).to_owned());
    Ok(LedgerStatus {
        root: ledger_folder::root(city),
        repository: ledger_folder::repository(city).map(Path::to_owned),
        citizens: citizens.collect(),
        open: tasks(TaskState::Open),
        settled: tasks(TaskState::Settled),
        abandoned: tasks(TaskState::Abandoned),
        lessons: recorded.lessons.lessons().filter(|it| !it.retired).count() as u32,
        guardrails: recorded.lessons.guardrails().filter(|it| !it.retired).count() as u32,
        reservations: recorded.reservations.live(city.now()).count() as u32,
        explore_rate: recorded.cards.formula.explore_rate,
        leaders: sheets::with_stats(city, |it| {
            it.leaders().map(|it| (it.0.clone(), it.1.to_owned())).collect()
        })?,
        faults: file_faults(city),
        edited_cards: sealed(city, Seal::Broken),
        unstamped_cards: sealed(city, Seal::Unstamped),
    })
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
