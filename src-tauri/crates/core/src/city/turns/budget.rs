//! Counting what turns use, and pausing the city when the day's budget is spent or the owner says.

use city_protocol::usage::{
    AgentSpend, Budget, BudgetLevel, BudgetStatus, CommitteeSpend, DaySpend, GetUsage, Pause,
    Spend, Usage,
};
use city_runtimes::Tokens;
use city_store::database::{Brake, TurnId};
use jiff::ToSpan;

use super::prelude::*;

const WARN_AT: f64 = 0.8;
const MAX_DAYS: u32 = 3660;

/// What the database says of today, kept because every step of the writer asks.
pub struct Meter {
    day: String,
    today: Spend,
    brake: Brake,
}

impl Meter {
    pub fn read(city: &Base) -> Result<Self> {
        let day = city.clock.today().to_string();
        Ok(Self { today: city.database.spend_since(&day)?, brake: city.database.brake()?, day })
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

    pub fn status(&self, city: &Base) -> BudgetStatus {
        let limits = city.files.budget();
        let (turns, volume) = self.shares(&limits);
        let used = turns.max(volume);
        let level = match used {
            1.0.. => BudgetLevel::Spent,
            WARN_AT.. => BudgetLevel::Warning,
            _ => BudgetLevel::Fine,
        };
        BudgetStatus { limits, today: self.today.clone(), used, level }
    }

    pub fn is_paused_by_owner(&self) -> bool {
        self.brake.paused
    }

    pub fn paused(&self, city: &Base) -> Option<Pause> {
        if self.brake.paused {
            return Some(Pause::Owner);
        }
        if city.files.budget_faults().next().is_some() || city.hub.machine.preferences.is_in_doubt()
        {
            return Some(Pause::Settings);
        }
        (self.status(city).level == BudgetLevel::Spent).then_some(Pause::Budget)
    }

    /// A turn that was counted may finish, but not one that goes on spending past the budget.
    pub fn is_overdrawn(&self, city: &Base) -> bool {
        self.shares(&city.files.budget()).1 >= 1.0
    }

    pub fn turn_the_day(&mut self, city: &Base) {
        if self.day != city.clock.today().to_string() {
            self.read_again(city);
        }
    }

    pub fn read_again(&mut self, city: &Base) {
        if let Some(meter) = logged(Self::read(city)) {
            *self = meter;
            city.overview_changed();
        }
    }

    /// Follows a change to the count, and says so in the conversation if the budget is nearer.
    fn counted<T>(&mut self, city: &Base, mail: &Mail, counted: Result<T>) -> Result<T> {
        let before = self.status(city).level;
        self.read_again(city);
        let text = match self.status(city).level {
            level if level <= before => return counted,
            BudgetLevel::Spent => "Today's budget is spent, so the city pauses.",
            _ => "Most of today's budget is used.",
        };
        transcript::notice(city, mail, text);
        counted
    }

    pub fn count_turn(&mut self, city: &Base, mail: &Mail) -> Result<TurnId> {
        let committee = mail.committee().cloned().or_else(|| mail.conversation.committee());
        let day = city.clock.today().to_string();
        self.counted(city, mail, city.database.count_turn(&day, &mail.to, committee.as_ref()))
    }

    pub fn discount_turn(&mut self, city: &Base, mail: &Mail, id: TurnId) -> Result<()> {
        self.counted(city, mail, city.database.discount_turn(id))
    }

    pub fn count_tokens(&mut self, city: &Base, mail: &Mail, id: TurnId, n: Tokens) -> Result<()> {
        // A runtime's figures are held to a size at which their sum cannot overflow.
        let [fresh, cached] = [n.input.saturating_add(n.output), n.cached]
            .map(|count| u32::try_from(count).unwrap_or(u32::MAX));
        self.counted(city, mail, city.database.add_tokens(id, fresh, cached))
    }

    /// `total` is for the whole conversation. One that has fallen was begun again by the runtime.
    pub fn count_cost(&mut self, city: &Base, mail: &Mail, id: TurnId, total: f64) -> Result<()> {
        let bookmark = city.database.bookmark(&mail.to, &mail.conversation)?;
        let Some(mut bookmark) = bookmark.filter(|_| (0.0..1e9).contains(&total)) else {
            return Ok(());
        };
        let before = std::mem::replace(&mut bookmark.cost, total);
        city.database.set_bookmark(&mail.to, &mail.conversation, &bookmark)?;
        let cost = if total < before { total } else { total - before };
        self.counted(city, mail, city.database.add_cost(id, cost))
    }

    pub fn usage(&mut self, city: &Base, input: &GetUsage) -> Result<Usage> {
        let days = input.days.unwrap_or(30);
        if !(1..=MAX_DAYS).contains(&days) {
            let hint = format!("Choose from 1 to {MAX_DAYS}.");
            return Err(Error::new(Code::InvalidInput, format!("`days` cannot be {days}."), hint));
        }
        self.turn_the_day(city);
        let since = city.clock.today().saturating_sub(i64::from(days - 1).days()).to_string();
        let by_agent = city.database.spend_by_agent(&since)?.into_iter().map(|(agent, spend)| {
            let name = city.files.name_of(&agent);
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
            budget: self.status(city),
        })
    }

    /// New limits are for all that was used today, whatever was excused under the old ones.
    pub fn forget_excused(&mut self, city: &Base) -> Result<()> {
        self.set_brake(city, Brake { excused: None, ..self.brake.clone() })
    }

    pub fn pause(&mut self, city: &Base) -> Result<()> {
        // The pause holds even if it cannot be stored.
        self.brake.paused = true;
        self.set_brake(city, self.brake.clone())
    }

    /// Says whether it was paused.
    pub fn resume(&mut self, city: &Base) -> Result<bool> {
        let unread = city.files.budget_faults().cloned().chain(city.hub.settings_faults()).next();
        let mut brake = self.brake.clone();
        match self.paused(city) {
            // Ending one's own pause is no consent to spend more.
            Some(Pause::Owner) => brake.paused = false,
            Some(Pause::Budget) => brake.excused = Some((self.day.clone(), self.today.clone())),
            Some(Pause::Settings) | None => {
                return unread.map_or(Ok(false), |fault| Err(city_store::damaged(&fault)));
            }
        }
        self.set_brake(city, brake).and(Ok(true))
    }

    fn set_brake(&mut self, city: &Base, brake: Brake) -> Result<()> {
        city.database.transaction(Durability::Synced, |database| database.set_brake(&brake))?;
        self.brake = brake;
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
