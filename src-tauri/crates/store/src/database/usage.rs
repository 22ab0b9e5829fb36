//! What each turn used, and the city's pause.

use city_protocol::{DeliberationId, usage::Spend};
use rusqlite::params;
use serde::de::DeserializeOwned;

use super::{Database, Durability, json};
use crate::prelude::*;

/// Stands for the agent of a turn whose row was lost.
const UNKNOWN: &str = "unknown";

/// `sum` is null when no row has a figure, which is how unknown stays unknown.
pub(super) const SPEND: &str = "json_object('turns', count(*), 'tokens', sum(tokens),
    'cachedTokens', sum(cached), 'cost', sum(cost),
    'turnsWithoutTokens', count(*) - count(tokens), 'turnsWithoutCost', count(*) - count(cost))";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TurnId(i64);

/// The owner's say in whether a city works.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Brake {
    pub paused: bool,
    /// A day on which the owner let the city go past its budget, and what it had used by then.
    pub excused: Option<(String, Spend)>,
}

impl Database {
    pub fn count_turn(
        &self,
        day: &str,
        agent: &Slug,
        committee: Option<&DeliberationId>,
    ) -> Result<TurnId> {
        self.execute(
            "INSERT INTO turns (day, agent, committee) VALUES (?, ?, ?)",
            params![day, agent.as_str(), committee.map(DeliberationId::as_str)],
        )?;
        let turn = TurnId(self.connection.last_insert_rowid());
        self.witness_spending().and(Ok(turn))
    }

    /// For a turn that never reached a model.
    pub fn discount_turn(&self, turn: TurnId) -> Result<()> {
        self.execute("DELETE FROM turns WHERE id = ?", [turn.0])?;
        self.witness_spending()
    }

    pub fn add_tokens(&self, turn: TurnId, tokens: u32, cached: u32) -> Result<()> {
        self.execute(
            "UPDATE turns SET tokens = ifnull(tokens, 0) + ?, cached = ifnull(cached, 0) + ?
             WHERE id = ?",
            params![tokens, cached, turn.0],
        )?;
        self.witness_spending()
    }

    pub fn add_cost(&self, turn: TurnId, cost: f64) -> Result<()> {
        self.execute(
            "UPDATE turns SET cost = ifnull(cost, 0) + ? WHERE id = ?",
            params![cost, turn.0],
        )?;
        self.witness_spending()
    }

    /// The day of the latest turn, and what was spent since it began.
    pub(super) fn latest_spending(&self) -> Result<Option<(String, Spend)>> {
        let sql = "SELECT day FROM turns ORDER BY id DESC LIMIT 1";
        let day: Option<String> = self.rows(sql, [], |row| row.get(0))?.pop();
        day.map(|day| self.spend_since(&day).map(|spend| (day, spend))).transpose()
    }

    fn witness_spending(&self) -> Result<()> {
        let spent = self.latest_spending()?;
        if !self.is_in_doubt() {
            self.tell_witness(Durability::Derived, |witness| witness.spent = spent);
        }
        Ok(())
    }

    /// Counts again what was spent since a day began, and is no longer in the table.
    pub(super) fn make_up_spending(&self, day: &str, spent: &Spend) -> Result<()> {
        let known = self.spend_since(day)?;
        let short_of = |spent: Option<u64>, known: Option<u64>| {
            let short = spent?.checked_sub(known.unwrap_or(0)).filter(|short| *short > 0)?;
            i64::try_from(short).ok()
        };
        let tokens = short_of(spent.tokens, known.tokens);
        let cached = short_of(spent.cached_tokens, known.cached_tokens);
        let cost = spent.cost.map(|it| it - known.cost.unwrap_or(0.0)).filter(|it| *it > 1e-9);
        self.transaction_of(|it| {
            for _ in known.turns..spent.turns {
                it.execute("INSERT INTO turns (day, agent) VALUES (?, ?)", [day, UNKNOWN])?;
            }
            let sql = "UPDATE turns SET tokens = ifnull(ifnull(tokens, 0) + ?1, tokens),
                cached = ifnull(ifnull(cached, 0) + ?2, cached),
                cost = ifnull(ifnull(cost, 0) + ?3, cost)
                WHERE id = (SELECT max(id) FROM turns WHERE day >= ?4)
                AND coalesce(?1, ?2, ?3) IS NOT NULL";
            it.execute(sql, params![tokens, cached, cost, day])
        })
    }

    pub fn spend_since(&self, day: &str) -> Result<Spend> {
        let sql = format!("SELECT {SPEND} FROM turns WHERE day >= ?");
        Ok(self.values(&sql, [day])?.pop().unwrap_or_default())
    }

    pub fn spend_by_agent(&self, since: &str) -> Result<Vec<(Slug, Spend)>> {
        self.spend_by("agent", "count(*) DESC, agent", since)
    }

    pub fn spend_by_committee(&self, since: &str) -> Result<Vec<(DeliberationId, Spend)>> {
        self.spend_by("committee", "count(*) DESC, committee", since)
    }

    pub fn spend_by_day(&self, since: &str) -> Result<Vec<(String, Spend)>> {
        self.spend_by("day", "day", since)
    }

    fn spend_by<Key: DeserializeOwned>(
        &self,
        column: &'static str,
        order: &'static str,
        since: &str,
    ) -> Result<Vec<(Key, Spend)>> {
        let sql = format!(
            "SELECT json_array({column}, {SPEND}) FROM turns
             WHERE day >= ? AND {column} IS NOT NULL GROUP BY {column} ORDER BY {order}"
        );
        self.values(&sql, [since])
    }

    pub fn brake(&self) -> Result<Brake> {
        Ok(self.values("SELECT brake FROM brake", [])?.pop().unwrap_or_default())
    }

    pub fn set_brake(&self, brake: &Brake) -> Result<()> {
        // First, so that a pause outlasts a database which is too damaged to store it.
        self.tell_witness(Durability::Synced, |witness| witness.brake = brake.clone());
        self.execute("UPDATE brake SET brake = ?", [json(brake)?])
    }
}
