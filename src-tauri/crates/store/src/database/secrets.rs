//! Sealed positions, and the tokens of external agents.

use city_protocol::DeliberationId;
use city_rules::committee::{Sealed, Vault};

use super::{Database, json};
use crate::prelude::*;

impl Database {
    pub fn vault(&self, committee: &DeliberationId) -> Result<Vault> {
        let sql = "SELECT json_array(member, json(sealed)) FROM seals WHERE committee = ?";
        Ok(self.values::<(Slug, Sealed)>(sql, [committee.as_str()])?.into_iter().collect())
    }

    pub fn seal(&self, committee: &DeliberationId, member: &Slug, sealed: &Sealed) -> Result<()> {
        let row = [committee.as_str(), member.as_str(), &json(sealed)?];
        self.execute("REPLACE INTO seals VALUES (?, ?, ?)", row)
    }

    pub fn empty_vault(&self, committee: &DeliberationId) -> Result<()> {
        self.execute("DELETE FROM seals WHERE committee = ?", [committee.as_str()])
    }

    /// The agent's token, which becomes `fresh` if it has none.
    pub fn token_or(&self, agent: &Slug, fresh: &str) -> Result<String> {
        self.execute("INSERT OR IGNORE INTO tokens VALUES (?, ?)", [agent.as_str(), fresh])?;
        Ok(self.token(agent)?.unwrap_or_else(|| fresh.to_owned()))
    }

    pub fn token(&self, agent: &Slug) -> Result<Option<String>> {
        let sql = "SELECT token FROM tokens WHERE agent = ?";
        Ok(self.rows(sql, [agent.as_str()], |row| row.get(0))?.pop())
    }

    pub fn token_holder(&self, token: &str) -> Result<Option<Slug>> {
        Ok(self.values("SELECT json_quote(agent) FROM tokens WHERE token = ?", [token])?.pop())
    }

    pub fn revoke_token(&self, agent: &Slug) -> Result<()> {
        self.execute("DELETE FROM tokens WHERE agent = ?", [agent.as_str()])
    }

    /// A secret to mix into a hash of something sealed, so that it cannot be guessed at.
    pub fn salt(&self) -> Result<String> {
        Ok(self.rows("SELECT salt FROM salt", [], |row| row.get(0))?.pop().unwrap_or_default())
    }
}
