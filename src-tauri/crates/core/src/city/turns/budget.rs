//! Counting what turns use, and pausing the city when the day's budget is spent or the owner says.

use city_protocol::{
    Code, Error, Result,
    usage::{
        AgentSpend, Budget, BudgetLevel, BudgetStatus, CommitteeSpend, DaySpend, GetUsage, Pause,
        SetBudget, Spend, Usage,
    },
};
use city_runtimes::Tokens;
use city_store::database::{Brake, Database, Durability, Mail, TurnId};
use jiff::ToSpan;

use super::{
    slot::{Halt, Turn},
    transcript,
};
use crate::{
    city::{OpenCity, clock::Clock},
    logged,
};

const WARN_AT: f64 = 0.8;
const MAX_DAYS: u32 = 3660;

/// What the database says of today, kept because every step of the writer asks.
pub struct Meter {
    day: String,
    today: Spend,
    brake: Brake,
}

impl Meter {
    pub fn read(database: &Database, clock: &Clock) -> Result<Self> {
        let day = clock.today().to_string();
        Ok(Self { today: database.spend_since(&day)?, brake: database.brake()?, day })
    }

    /// How much is used of the limit on turns, and of the tighter one on tokens or money.
    fn shares(&self, limits: &Budget) -> (f64, f64) {
        let excused = self.brake.excused.as_ref().filter(|(day, _)| *day == self.day);
        let share = |limit: Option<f64>, of: fn(&Spend) -> f64| {
            let used = of(&self.today) - excused.map_or(0.0, |(_, spend)| of(spend));
            limit.map_or(0.0, |limit| used.max(0.0) / limit)
        };
        let turns = share(limits.turns.map(f64::from), |it| it.turns.into());
        let tokens = share(limits.tokens.map(|it| it as f64), |it| it.tokens.unwrap_or(0) as f64);
        (turns, tokens.max(share(limits.cost, |it| it.cost.unwrap_or(0.0))))
    }
}

pub fn budget(city: &OpenCity) -> BudgetStatus {
    let limits = city.files.budget();
    let (turns, volume) = city.turns.meter.shares(&limits);
    let used = turns.max(volume);
    let level = match used {
        1.0.. => BudgetLevel::Spent,
        WARN_AT.. => BudgetLevel::Warning,
        _ => BudgetLevel::Fine,
    };
    BudgetStatus { limits, today: city.turns.meter.today.clone(), used, level }
}

pub fn paused(city: &OpenCity) -> Option<Pause> {
    if city.turns.meter.brake.paused {
        return Some(Pause::Owner);
    }
    if city.files.budget_faults().next().is_some() || city.hub.machine.preferences.is_in_doubt() {
        return Some(Pause::Settings);
    }
    (budget(city).level == BudgetLevel::Spent).then_some(Pause::Budget)
}

/// A turn that was counted may finish, but not one that goes on spending past the budget.
pub fn is_overdrawn(city: &OpenCity) -> bool {
    city.turns.meter.shares(&city.files.budget()).1 >= 1.0
}

pub fn turn_the_day(city: &mut OpenCity) {
    if city.turns.meter.day != city.clock.today().to_string() {
        read_meter(city);
    }
}

pub fn read_meter(city: &mut OpenCity) {
    if let Some(meter) = logged(Meter::read(&city.database, &city.clock)) {
        city.turns.meter = meter;
        city.changed = true;
    }
}

/// Changes the count, and says so in the conversation if that brings the budget nearer.
fn metered<T>(
    city: &mut OpenCity,
    mail: &Mail,
    count: impl FnOnce(&Database) -> Result<T>,
) -> Result<T> {
    let before = budget(city).level;
    let counted = count(&city.database);
    read_meter(city);
    match budget(city).level {
        level if level <= before => {}
        BudgetLevel::Spent => {
            transcript::notice(city, mail, "Today's budget is spent, so the city pauses.")
        }
        _ => transcript::notice(city, mail, "Most of today's budget is used."),
    }
    counted
}

pub fn count_turn(city: &mut OpenCity, mail: &Mail) -> Result<TurnId> {
    let committee = mail.committee().cloned().or_else(|| mail.conversation.committee());
    let day = city.clock.today().to_string();
    metered(city, mail, |database| database.count_turn(&day, &mail.to, committee.as_ref()))
}

pub fn discount_turn(city: &mut OpenCity, turn: &Turn) {
    if let Some(id) = turn.counted {
        logged(metered(city, &turn.mail, |database| database.discount_turn(id)));
    }
}

pub fn count_tokens(city: &mut OpenCity, turn: &Turn, tokens: Tokens) -> Result<()> {
    let Some(id) = turn.counted else { return Ok(()) };
    // A runtime's figure is not trusted to leave room for a sum.
    let [fresh, cached] = [tokens.input.saturating_add(tokens.output), tokens.cached]
        .map(|count| u32::try_from(count).unwrap_or(u32::MAX));
    metered(city, &turn.mail, |database| database.add_tokens(id, fresh, cached))
}

/// `total` is for the whole conversation. One that has fallen was begun again by the runtime.
pub fn count_cost(city: &mut OpenCity, turn: &Turn, total: f64) -> Result<()> {
    let Mail { to, conversation, .. } = &turn.mail;
    let counted = turn.counted.filter(|_| (0.0..1e9).contains(&total));
    let Some((id, mut bookmark)) = counted.zip(city.database.bookmark(to, conversation)?) else {
        return Ok(());
    };
    let before = std::mem::replace(&mut bookmark.cost, total);
    metered(city, &turn.mail, |database| {
        database.set_bookmark(to, conversation, &bookmark)?;
        database.add_cost(id, if total < before { total } else { total - before })
    })
}

pub fn usage(city: &mut OpenCity, input: &GetUsage) -> Result<Usage> {
    let days = input.days.unwrap_or(30);
    if !(1..=MAX_DAYS).contains(&days) {
        let hint = format!("Choose from 1 to {MAX_DAYS}.");
        return Err(Error::new(Code::InvalidInput, format!("`days` cannot be {days}."), hint));
    }
    city.refresh();
    turn_the_day(city);
    let since = city.clock.today().saturating_sub(i64::from(days - 1).days()).to_string();
    let by_agent = city.database.spend_by_agent(&since)?.into_iter().map(|(agent, spend)| {
        let name = city.agent(&agent).map_or(agent.to_string(), |it| it.name.clone());
        AgentSpend { agent, name, spend }
    });
    let by_committee = city.database.spend_by_committee(&since)?.into_iter();
    let by_committee = by_committee.map(|(deliberation_id, spend)| {
        let loaded = city.journals.committees().get(&deliberation_id);
        let question = loaded.map(|it| it.committee.record().brief.question.to_string());
        CommitteeSpend { deliberation_id, question: question.unwrap_or_default(), spend }
    });
    let by_day = city.database.spend_by_day(&since)?.into_iter();
    Ok(Usage {
        days,
        total: city.database.spend_since(&since)?,
        by_agent: by_agent.collect(),
        by_committee: by_committee.collect(),
        by_day: by_day.map(|(day, spend)| DaySpend { day, spend }).collect(),
        budget: self::budget(city),
    })
}

/// New limits are for all that was used today, whatever was excused under the old ones.
pub fn set_budget(city: &mut OpenCity, input: &SetBudget) -> Result<BudgetStatus> {
    city.files.set_budget(input)?;
    if input.turns.is_some() || input.tokens.is_some() || input.cost.is_some() {
        set_brake(city, Brake { excused: None, ..city.turns.meter.brake.clone() })?;
    }
    Ok(budget(city))
}

pub fn pause(city: &mut OpenCity) -> Result<()> {
    // The stop matters more than its record, so it does not wait on the disk's consent.
    city.turns.meter.brake.paused = true;
    for slot in city.turns.slots.values_mut() {
        match &mut slot.turn {
            Some(turn) => turn.halt(Halt::Paused),
            None => slot.awake = None,
        }
    }
    set_brake(city, city.turns.meter.brake.clone())
}

pub fn resume(city: &mut OpenCity) -> Result<()> {
    city.refresh();
    let unread = city.files.budget_faults().cloned().chain(city.hub.settings_faults()).next();
    let mut brake = city.turns.meter.brake.clone();
    match paused(city) {
        // Ending one's own pause is no consent to spend more.
        Some(Pause::Owner) => brake.paused = false,
        Some(Pause::Budget) => {
            brake.excused = Some((city.turns.meter.day.clone(), city.turns.meter.today.clone()));
        }
        Some(Pause::Settings) | None => {
            return unread.map_or(Ok(()), |fault| Err(city_store::damaged(&fault)));
        }
    }
    for queued in city.turns.slots.values_mut().flat_map(|slot| &mut slot.mailbox) {
        queued.since = city.clock.instant();
    }
    set_brake(city, brake)
}

fn set_brake(city: &mut OpenCity, brake: Brake) -> Result<()> {
    city.database.transaction(Durability::Synced, |database| database.set_brake(&brake))?;
    city.turns.meter.brake = brake;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spend(turns: u32, tokens: Option<u64>) -> Spend {
        Spend { turns, tokens, ..Spend::default() }
    }

    #[test]
    fn what_was_excused_counts_for_that_day_only() {
        let limits = Budget { turns: Some(10), tokens: Some(100), cost: None, depth: 1 };
        let brake =
            Brake { paused: false, excused: Some(("2026-01-01".into(), spend(10, Some(20)))) };
        let on =
            |day: &str| Meter { day: day.into(), today: spend(15, Some(40)), brake: brake.clone() };
        assert_eq!(on("2026-01-01").shares(&limits), (0.5, 0.2));
        assert_eq!(on("2026-01-02").shares(&limits), (1.5, 0.4));
    }
}
