//! `reservations.yml`.

use city_protocol::Time;
use serde_json::json;

use crate::{
    Flaw, time,
    yaml::{self, Node, Yaml},
};

#[derive(Debug, Clone, PartialEq)]
pub struct Row {
    pub citizen: String,
    pub paths: Vec<String>,
    pub reserved_at: Time,
    pub expires_at: Option<Time>,
    pub note: String,
    /// Whether it was made through the city, and so cannot be released by an edit.
    pub in_journal: bool,
}

impl Row {
    pub fn fields(&self) -> serde_json::Value {
        json!({
            "citizen": self.citizen,
            "paths": self.paths,
            "reserved_at": time::with_offset(self.reserved_at),
            "expires_at": self.expires_at.map(time::with_offset),
            "note": self.note,
            "in_journal": self.in_journal,
        })
    }
}

pub fn read(text: &str) -> Result<Vec<Row>, Flaw> {
    let row = |row: Node| {
        let unnamed = || Flaw::new("Each reservation needs a `citizen`.");
        Ok(Row {
            citizen: row.get("citizen").text().ok_or_else(unnamed)?,
            paths: row.get("paths").list(),
            reserved_at: time::or_now(row.time_at("reserved_at")?),
            expires_at: row.time_at("expires_at")?,
            note: row.get("note").text().unwrap_or_default(),
            in_journal: row.get("in_journal").is_true(),
        })
    };
    Yaml::read(text, 0)?.get("reservations").items().map(row).collect()
}

pub fn over(rows: &[Row], was: Option<&str>) -> String {
    if let Some(was) = was.filter(|was| read(was).is_ok_and(|was| was == rows)) {
        return was.to_owned();
    }
    yaml::plain(&Yaml::of(
        json!({ "reservations": rows.iter().map(Row::fields).collect::<Vec<_>>() }),
    ))
}
