//! What each turn used, and the city's pause.

use city_protocol::{DeliberationId, Result, Slug, usage::Spend};
use rusqlite::params;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Database, json};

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
        Ok(TurnId(self.connection.last_insert_rowid()))
    }

    /// For a turn that never reached a model.
    pub fn discount_turn(&self, turn: TurnId) -> Result<()> {
        self.execute("DELETE FROM turns WHERE id = ?", [turn.0])
    }

    pub fn add_tokens(&self, turn: TurnId, tokens: u32, cached: u32) -> Result<()> {
        self.execute(
            "UPDATE turns SET tokens = ifnull(tokens, 0) + ?, cached = ifnull(cached, 0) + ?
             WHERE id = ?",
            params![tokens, cached, turn.0],
        )
    }

    pub fn add_cost(&self, turn: TurnId, cost: f64) -> Result<()> {
        self.execute(
            "UPDATE turns SET cost = ifnull(cost, 0) + ? WHERE id = ?",
            params![cost, turn.0],
        )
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
        self.execute("UPDATE brake SET brake = ?", [json(brake)?])
    }
}
