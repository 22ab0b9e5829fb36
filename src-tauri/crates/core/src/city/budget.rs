//! Counting what turns use, and pausing the city when the day's budget is spent or the owner says.

use std::time::Instant;

use city_protocol::{
    Code, Error, Result,
    usage::{
        AgentSpend, Budget, BudgetLevel, BudgetStatus, CommitteeSpend, DaySpend, GetUsage, Pause,
        SetBudget, Spend, Usage,
    },
};
use city_runtimes::Tokens;
use city_store::database::{Brake, Database, Durability, Mail, TurnId};
use jiff::{ToSpan, ZonedDateTime};

use super::{
    Writer,
    desk::{Halt, Turn},
};
use crate::logged;

const WARN_AT: f64 = 0.8;
const MAX_DAYS: u32 = 3660;

/// What the database says of today, kept because every step of the writer asks.
pub struct Meter {
    day: String,
    today: Spend,
    brake: Brake,
}

impl Meter {
    pub fn read(database: &Database) -> Result<Self> {
        let day = today();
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

fn today() -> String {
    ZonedDateTime::now().date().to_string()
}

impl Writer {
    pub(super) fn budget(&self) -> BudgetStatus {
        let limits = self.files.budget();
        let (turns, volume) = self.meter.shares(&limits);
        let used = turns.max(volume);
        let level = match used {
            1.0.. => BudgetLevel::Spent,
            WARN_AT.. => BudgetLevel::Warning,
            _ => BudgetLevel::Fine,
        };
        BudgetStatus { limits, today: self.meter.today.clone(), used, level }
    }

    pub(super) fn paused(&self) -> Option<Pause> {
        if self.meter.brake.paused {
            return Some(Pause::Owner);
        }
        if self.files.budget_faults().next().is_some() || self.hub.machine.preferences.is_in_doubt()
        {
            return Some(Pause::Settings);
        }
        (self.budget().level == BudgetLevel::Spent).then_some(Pause::Budget)
    }

    /// A turn that was counted may finish, but not one that goes on spending past the budget.
    pub(super) fn is_overdrawn(&self) -> bool {
        self.meter.shares(&self.files.budget()).1 >= 1.0
    }

    pub(super) fn turn_the_day(&mut self) {
        if self.meter.day != today() {
            self.read_meter();
        }
    }

    pub(super) fn read_meter(&mut self) {
        if let Some(meter) = logged(Meter::read(&self.database)) {
            self.meter = meter;
            self.changed = true;
        }
    }

    /// Changes the count, and says so in the conversation if that brings the budget nearer.
    fn metered<T>(&mut self, mail: &Mail, count: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        let before = self.budget().level;
        let counted = count(&self.database);
        self.read_meter();
        match self.budget().level {
            level if level <= before => {}
            BudgetLevel::Spent => self.notice(mail, "Today's budget is spent, so the city pauses."),
            _ => self.notice(mail, "Most of today's budget is used."),
        }
        counted
    }

    pub(super) fn count_turn(&mut self, mail: &Mail) -> Result<TurnId> {
        let committee = mail.committee().cloned().or_else(|| mail.conversation.committee());
        self.metered(mail, |database| database.count_turn(&today(), &mail.to, committee.as_ref()))
    }

    pub(super) fn discount_turn(&mut self, turn: &Turn) {
        if let Some(id) = turn.counted {
            logged(self.metered(&turn.mail, |database| database.discount_turn(id)));
        }
    }

    pub(super) fn count_tokens(&mut self, turn: &Turn, tokens: Tokens) -> Result<()> {
        let Some(id) = turn.counted else { return Ok(()) };
        // A runtime's figure is not trusted to leave room for a sum.
        let [fresh, cached] = [tokens.input.saturating_add(tokens.output), tokens.cached]
            .map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        self.metered(&turn.mail, |database| database.add_tokens(id, fresh, cached))
    }

    /// `total` is for the whole conversation. One that has fallen was begun again by the runtime.
    pub(super) fn count_cost(&mut self, turn: &Turn, total: f64) -> Result<()> {
        let Mail { to, conversation, .. } = &turn.mail;
        let counted = turn.counted.filter(|_| (0.0..1e9).contains(&total));
        let Some((id, mut bookmark)) = counted.zip(self.database.bookmark(to, conversation)?)
        else {
            return Ok(());
        };
        let before = std::mem::replace(&mut bookmark.cost, total);
        self.metered(&turn.mail, |database| {
            database.set_bookmark(to, conversation, &bookmark)?;
            database.add_cost(id, if total < before { total } else { total - before })
        })
    }

    pub(super) fn usage(&mut self, input: &GetUsage) -> Result<Usage> {
        let days = input.days.unwrap_or(30);
        if !(1..=MAX_DAYS).contains(&days) {
            let hint = format!("Choose from 1 to {MAX_DAYS}.");
            return Err(Error::new(Code::InvalidInput, format!("`days` cannot be {days}."), hint));
        }
        self.refresh();
        self.turn_the_day();
        let since =
            ZonedDateTime::now().date().saturating_sub(i64::from(days - 1).days()).to_string();
        let by_agent = self.database.spend_by_agent(&since)?.into_iter().map(|(agent, spend)| {
            let name = self.agent(&agent).map_or(agent.to_string(), |it| it.name.clone());
            AgentSpend { agent, name, spend }
        });
        let by_committee = self.database.spend_by_committee(&since)?.into_iter();
        let by_committee = by_committee.map(|(deliberation_id, spend)| {
            let sitting = self.committees.get(&deliberation_id);
            let question = sitting.map(|it| it.committee.record().brief.question.to_string());
            CommitteeSpend { deliberation_id, question: question.unwrap_or_default(), spend }
        });
        let by_day = self.database.spend_by_day(&since)?.into_iter();
        Ok(Usage {
            days,
            total: self.database.spend_since(&since)?,
            by_agent: by_agent.collect(),
            by_committee: by_committee.collect(),
            by_day: by_day.map(|(day, spend)| DaySpend { day, spend }).collect(),
            budget: self.budget(),
        })
    }

    /// New limits are for all that was used today, whatever was excused under the old ones.
    pub(super) fn set_budget(&mut self, input: &SetBudget) -> Result<BudgetStatus> {
        self.files.set_budget(input)?;
        if input.turns.is_some() || input.tokens.is_some() || input.cost.is_some() {
            self.set_brake(Brake { excused: None, ..self.meter.brake.clone() })?;
        }
        Ok(self.budget())
    }

    pub(super) fn pause(&mut self) -> Result<()> {
        // The stop matters more than its record, so it does not wait on the disk's consent.
        self.meter.brake.paused = true;
        for desk in self.desks.values_mut() {
            match &mut desk.turn {
                Some(turn) => turn.halt(Halt::Paused),
                None => desk.awake = None,
            }
        }
        self.set_brake(self.meter.brake.clone())
    }

    pub(super) fn resume(&mut self) -> Result<()> {
        self.refresh();
        let unread = self.files.budget_faults().cloned().chain(self.hub.settings_faults()).next();
        let mut brake = self.meter.brake.clone();
        match self.paused() {
            // Ending one's own pause is no consent to spend more.
            Some(Pause::Owner) => brake.paused = false,
            Some(Pause::Budget) => {
                brake.excused = Some((self.meter.day.clone(), self.meter.today.clone()));
            }
            Some(Pause::Settings) | None => {
                return unread.map_or(Ok(()), |fault| Err(city_store::damaged(&fault)));
            }
        }
        for queued in self.desks.values_mut().flat_map(|desk| &mut desk.mailbox) {
            queued.since = Instant::now();
        }
        self.set_brake(brake)
    }

    fn set_brake(&mut self, brake: Brake) -> Result<()> {
        self.database.transaction(Durability::Synced, |database| database.set_brake(&brake))?;
        self.meter.brake = brake;
        Ok(())
    }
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
