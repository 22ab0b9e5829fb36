//! What each of the ledger's files should say.

use std::collections::HashMap;

use city_polis::{
    Score, Snapshot,
    format::{
        card::Card,
        contract::Contract,
        pages::{Index, Review, Status},
        reservations::Row,
        stats::Stats,
    },
    sheet::{Key, Kind, Sheet},
};
use city_protocol::{
    routing::{self, Availability, CardFacts},
    task::TaskStep,
};
use city_rules::reservation::paths;

use super::{
    Memory,
    chronicle::{link, name_of},
};
use crate::{
    city::features::{cards, ledger_folder, prelude::*},
    now,
};

const JOURNAL_LINES: usize = 50;

/// What the scribe has been told.
#[derive(Default)]
pub(super) struct Shown {
    /// Whether to tell it everything again.
    pub is_doubted: bool,
    /// How much of the chronicle it has, and where each agent's latest lines are in that.
    pub lines: usize,
    pub doings: BTreeMap<Slug, Vec<usize>>,
    /// The event up to which it has the records. None until its first look.
    seq: Option<u32>,
    /// The sheets that no one event makes out of date, and the results that the stats hold.
    sheets: BTreeMap<Key, Sheet>,
    stats: Option<(usize, f64)>,
}

/// The stats, and how many outcomes they count.
#[derive(Default)]
pub(super) struct Tally(Stats, usize);

fn key_of(matter: &Matter) -> Option<Key> {
    Some(match matter {
        Matter::Task(id) => Key::new(Kind::Contract, id),
        Matter::Lesson(id) => Key::new(Kind::Lesson, id),
        Matter::Guardrail(id) => Key::new(Kind::Guardrail, id),
        Matter::Amendment(id) => Key::new(Kind::Amendment, id),
        _ => return None,
    })
}

/// Whoever can read a repository reads its ledger, and not all of them may see a committee.
fn contract(recorded: &Recorded, task: &Task, is_private: bool) -> Contract {
    let mut task = task.clone();
    if task.deliberation_id.is_some() && !is_private {
        task.title = "Work that a committee decided on".parse().unwrap_or(task.title);
        (task.done, task.intent.goal, task.abandoned_reason) = Default::default();
        if let Some(it) = &mut task.assignment {
            it.plan = Default::default();
        }
        if let Some(it) = &mut task.settlement {
            (it.outcome, it.what_worked, it.what_bit) = Default::default();
        }
    }
    let owner = task.owner.as_ref().map(|owner| recorded.imports.citizen(owner).to_owned());
    Contract { owner, opened_by: name_of(recorded, &task.opened_by), task }
}

fn reviews<'a>(recorded: &'a Recorded, task: &'a Task) -> impl Iterator<Item = (Key, Sheet)> {
    task.reviews.iter().zip(1..).map(|(it, n)| {
        let review = Review {
            task: task.id.clone(),
            reviewer: name_of(recorded, &it.reviewer),
            requested_by: recorded.imports.citizen(&it.agent).to_owned(),
            at: it.at,
            decision: it.decision.to_string(),
            weaker: it.weaker,
            strengths: it.strengths.to_string(),
            gaps: it.gaps.to_string(),
        };
        (Key::new(Kind::Review, review.id(n)), Sheet::Review(review.into()))
    })
}

fn rows(recorded: &Recorded) -> Vec<Row> {
    let rows = recorded.reservations.live(now()).map(|hold| Row {
        citizen: name_of(recorded, &hold.agent),
        paths: paths(&hold.spots),
        reserved_at: hold.reserved_at,
        expires_at: hold.expires_at,
        note: hold.note.clone(),
        in_journal: !recorded.imports.has_reservation(&hold.agent, hold.reserved_at),
    });
    rows.collect()
}

pub fn card_sheet(city: &CityView, card: &routing::Card) -> Result<Card> {
    let (stated_vendor, facts) = (card.vendor.clone(), card.facts.clone());
    Ok(Card {
        citizen: city.recorded()?.imports.citizen(&card.agent).to_owned(),
        model: city.agent(&card.agent).and_then(|agent| agent.model.clone()),
        tags: card.tags.clone(),
        facts: CardFacts { stated_vendor, stated_availability: None, ..facts },
        ..Card::default()
    })
}

/// The name of each agent, present or past, by what the ledger calls it.
pub fn called(city: &CityView) -> Result<HashMap<String, String>> {
    let (imports, files) = (&city.recorded()?.imports, city.files());
    let present = files.everyone().map(|it| &it.slug);
    let all = files.removed().iter().map(|it| &it.slug).chain(present);
    Ok(all.map(|slug| (imports.citizen(slug).to_owned(), files.name_of(slug))).collect())
}

/// Every result, failed checks included, as on the agents' track records.
pub fn scores(recorded: &Recorded) -> Vec<Score> {
    let all = recorded.tasks.outcomes().iter().cloned();
    all.map(|outcome| Score {
        citizen: recorded.imports.citizen(&outcome.agent).to_owned(),
        outcome,
    })
    .collect()
}

/// Counts the results that are new since it was last asked.
pub fn with_stats<T>(city: &CityView, read: impl FnOnce(&Stats) -> T) -> Result<T> {
    let (recorded, mut tally) = (city.recorded()?, city.own::<Memory>().tally.borrow_mut());
    let (outcomes, Tally(stats, counted)) = (recorded.tasks.outcomes(), &mut *tally);
    for it in outcomes.iter().skip(*counted).filter(|it| it.settles) {
        let task = recorded.tasks.get(&it.task_id);
        let minutes = task.and_then(|task| task.settlement.as_ref()?.minutes);
        stats.add(recorded.imports.citizen(&it.agent), &it.tags, it.quality, minutes, it.at);
    }
    (*counted, stats.explore_rate) = (outcomes.len(), recorded.cards.formula.explore_rate);
    Ok(read(stats))
}

pub fn snapshot(city: &CityView, is_private: bool) -> Result<Snapshot> {
    let recorded = city.recorded()?;
    let mut tasks: Vec<_> = recorded.tasks.iter().collect();
    tasks.sort_by_key(|task| task.opened_at);
    Ok(Snapshot {
        project: city.files().city().name.clone(),
        cards: cards::all(city, recorded)
            .iter()
            .map(|card| card_sheet(city, card))
            .collect::<Result<_>>()?,
        contracts: tasks.into_iter().map(|task| contract(recorded, task, is_private)).collect(),
        lessons: recorded.lessons.lessons().filter(|it| !it.retired).cloned().collect(),
        guardrails: recorded.lessons.guardrails().filter(|it| !it.retired).cloned().collect(),
        reservations: rows(recorded),
        stats: with_stats(city, Stats::clone)?,
    })
}

/// Puts in the tray what has changed since event `written`, and the records that are `owed`.
pub fn hand_over_sheets(city: &mut Effects, mut owed: BTreeSet<Key>, written: u32) -> Result<()> {
    let Some(rounds) = &city.own::<Memory>().rounds else { return Ok(()) };
    let (recorded, shown) = (city.recorded()?, &rounds.shown);
    let lost_review = owed.iter().any(|key| key.kind == Kind::Review);
    let since = if shown.is_doubted || lost_review { 0 } else { shown.seq.unwrap_or(written) };
    let news = recorded.chronicle.iter().rev().take_while(|line| line.seq > since);
    owed.extend(news.filter_map(|line| key_of(line.event.matter.as_ref()?)));

    let mut sheets: Vec<_> =
        owed.iter().flat_map(|key| record_sheets(city, recorded, key)).collect();
    let mut standing = standing_sheets(city, recorded, shown)?;
    let is_owed = |key: &Key| shown.is_doubted || owed.contains(key);
    standing.retain(|(key, sheet)| is_owed(key) || shown.sheets.get(key) != Some(sheet));
    let stats = Some((recorded.tasks.outcomes().len(), recorded.cards.formula.explore_rate));
    let key = Key::new(Kind::Stats, "");
    if is_owed(&key) || stats != shown.stats {
        sheets.push((key, Sheet::Stats(with_stats(city, Stats::clone)?)));
    }

    let seq = city.journals().last_seq();
    let Some(rounds) = &mut city.own_mut::<Memory>().rounds else { return Ok(()) };
    let mut tray = rounds.scribe.tray();
    tray.sheets.extend(sheets.into_iter().chain(standing.clone()));
    tray.seq = seq;
    rounds.shown.sheets.extend(standing);
    (rounds.shown.seq, rounds.shown.stats, rounds.shown.is_doubted) = (Some(seq), stats, false);
    Ok(())
}

fn record_sheets(city: &CityView, recorded: &Recorded, key: &Key) -> Vec<(Key, Sheet)> {
    let mut more = Vec::new();
    let mut sheet = || match key.kind {
        Kind::Contract => {
            let task = recorded.tasks.get(&key.id.parse().ok()?)?;
            more.extend(reviews(recorded, task));
            Some(Sheet::Contract(
                contract(recorded, task, ledger_folder::repository(city).is_none()).into(),
            ))
        }
        Kind::Lesson => {
            Some(Sheet::Lesson(recorded.lessons.lesson(&key.id.parse().ok()?).ok()?.clone().into()))
        }
        Kind::Guardrail => Some(Sheet::Guardrail(
            recorded.lessons.guardrail(&key.id.parse().ok()?).ok()?.clone().into(),
        )),
        Kind::Amendment => {
            Some(Sheet::Amendment(recorded.amendments.get(&key.id.parse().ok()?)?.clone().into()))
        }
        _ => None,
    };
    sheet().map(|sheet| (key.clone(), sheet)).into_iter().chain(more).collect()
}

fn standing_sheets(
    city: &CityView,
    recorded: &Recorded,
    shown: &Shown,
) -> Result<Vec<(Key, Sheet)>> {
    let cards = cards::all(city, recorded);
    let single = [
        (Kind::Config, Sheet::Config(recorded.cards.formula)),
        (Kind::Constitution, Sheet::Constitution(recorded.amendments.text().to_owned())),
        (Kind::Reservations, Sheet::Reservations(rows(recorded))),
        (Kind::Index, Sheet::Index(index(city, recorded, &cards))),
        (Kind::Readme, Sheet::Readme),
    ];
    let mut sheets: Vec<_> = single.map(|(kind, sheet)| (Key::new(kind, ""), sheet)).into();
    for (agent, citizen) in recorded.imports.citizens() {
        let card = cards.iter().find(|card| card.agent == *agent);
        let doings = shown.doings.get(agent).map_or(&[][..], Vec::as_slice);
        let doings =
            doings.iter().rev().take(JOURNAL_LINES).filter_map(|n| recorded.chronicle.get(*n));
        let own: Vec<_> =
            recorded.tasks.unfinished().filter(|it| it.owner.as_ref() == Some(agent)).collect();
        let status = Status {
            // The Polis tool would still route to one that has left.
            availability: card.map_or(Availability::Away, |card| card.availability),
            task: own.first().map(|task| task.id.clone()),
            last_active: doings.clone().next().map(|line| line.at),
        };
        sheets.push((Key::new(Kind::Status, citizen), Sheet::Status(status)));
        let Some(card) = card else { continue };
        let journal = doings.map(|line| {
            let link = link(&line.event).map(|link| format!(" [[{link}]]")).unwrap_or_default();
            format!(
                "{} UTC {}{link}",
                jiff::Timestamp::from(line.at).strftime("%F %R"),
                line.event.verb
            )
        });
        sheets.extend([
            (Key::new(Kind::Card, citizen), Sheet::Card(card_sheet(city, card)?.into())),
            (Key::new(Kind::Inbox, citizen), Sheet::Listing(inbox_items(city, recorded, agent))),
            (Key::new(Kind::Journal, citizen), Sheet::Listing(journal.collect())),
        ]);
    }
    Ok(sheets)
}

/// What waits for an agent. It holds no message's text, which is for that agent alone.
fn inbox_items(city: &CityView, recorded: &Recorded, agent: &Slug) -> Vec<String> {
    let tasks = recorded.tasks.unfinished().filter_map(|task| {
        let wait = task
            .waiting
            .as_ref()
            .filter(|it| it.actor.as_ref().and_then(Actor::agent) == Some(agent))?;
        Some(format!("[[contracts/open/{}]] waits for your {}", task.id, wait.step))
    });
    let others = city.turns().mail_for(agent).filter_map(|mail| match &mail.obligation()?.matter {
        Matter::Amendment(id) => {
            Some(format!("[[amendments/proposed/{id}]] waits for your response"))
        }
        Matter::Motion(id) => Some(format!("Motion {id} waits for you")),
        Matter::Handoff(id) => Some(format!("Handoff {id} has news for you")),
        _ => None,
    });
    tasks.chain(others).collect()
}

fn index(city: &CityView, recorded: &Recorded, cards: &[routing::Card]) -> Index {
    let entry = |task: &Task| {
        let title = if task.deliberation_id.is_some() { "a committee's work" } else { &task.title };
        let owner = task.owner.as_ref().map_or("nobody", |it| recorded.imports.citizen(it));
        format!("[[contracts/open/{}]]: {title} ({}, {owner})", task.id, task.status)
    };
    let is_stuck = |task: &&Task| {
        task.intent.deadline.is_some_and(|deadline| deadline < city.now())
            || task
                .waiting
                .as_ref()
                .is_some_and(|it| it.lapse.is_some() || it.step == TaskStep::Decide)
            || recorded.handoffs.blocks(&task.id)
    };
    let citizens = cards.iter().filter_map(|card| {
        let (citizen, role) =
            (recorded.imports.citizen(&card.agent), &city.agent(&card.agent)?.role);
        let role = if *role == Slug::blank() { String::new() } else { format!("{role}, ") };
        Some(format!("`{citizen}`: {role}{}", card.availability))
    });
    let amendments = recorded.amendments.open();
    Index {
        project: city.files().city().name.clone(),
        updated: recorded.chronicle.last().map(|line| line.at),
        open: recorded.tasks.unfinished().map(entry).collect(),
        citizens: citizens.collect(),
        amendments: amendments
            .map(|it| format!("[[amendments/proposed/{}]]: {}", it.id, it.title))
            .collect(),
        stuck: recorded.tasks.unfinished().filter(is_stuck).map(entry).collect(),
    }
}
