//! Builds a fresh database from the rows that could be read of others.

use std::collections::BTreeMap;

use rusqlite::{Connection, params_from_iter, types::Value};

use super::{Database, SCHEMA, SCHEMA_ADDITIONS, layout, pages::Pages, tables::TABLES};
use crate::prelude::*;

/// A conversation whose own row was lost is listed again, with no name.
const RELIST: &str = "
    INSERT OR IGNORE INTO conversations
    SELECT agent, conversation, NULL, max(entry ->> 'at') FROM entries
    WHERE conversation LIKE 'chat:%' GROUP BY agent, conversation";

/// The sound rows of one file, by table.
pub struct Salvage(BTreeMap<&'static str, Vec<Vec<Value>>>);

impl Salvage {
    pub fn of(path: &Path) -> Self {
        Self::from_pages(&Pages::of(path).with_log(&layout::log_of(path)))
    }

    pub fn from_pages(pages: &Pages) -> Self {
        let mut tables = BTreeMap::<_, Vec<_>>::new();
        for row in pages.rows() {
            if let Some(table) = TABLES.iter().find(|it| it.fits(row.iter().map(Into::into))) {
                tables.entry(table.name).or_default().push(row);
            }
        }
        Self(tables)
    }

    fn only(&self, table: &str) -> Option<&Value> {
        self.0.get(table)?.first()?.first()
    }

    pub fn salt(&self) -> Option<&str> {
        if let Value::Text(salt) = self.only("salt")? { Some(salt) } else { None }
    }

    pub fn age(&self) -> i64 {
        if let Some(Value::Integer(age)) = self.only("age") { *age } else { 0 }
    }

    pub fn messages(&self) -> usize {
        self.0.get("entries").map_or(0, Vec::len)
    }
}

/// A database that is being built, out of sight. Dropping it removes it.
pub struct Draft {
    pub database: Database,
    file: tempfile::TempPath,
}

impl Draft {
    pub fn begin(folder: &Path) -> Result<Self> {
        let file = layout::draft(folder)?;
        let connection = Connection::open(&file).map_err(|it| Error::io("open", &file, it))?;
        let database = Database::unwitnessed(connection, &file);
        database.batch("PRAGMA journal_mode = MEMORY; PRAGMA secure_delete = ON; BEGIN")?;
        [SCHEMA, SCHEMA_ADDITIONS].iter().try_for_each(|sql| database.batch(sql))?;
        Ok(Self { database, file })
    }

    /// Its rows take the place of those with the same keys, so the latest source goes last.
    pub fn add(&self, source: &Salvage) -> Result<()> {
        for table in &TABLES {
            let (name, Some(rows)) = (table.name, source.0.get(table.name)) else { continue };
            if table.is_replaced_whole {
                self.database.execute(&format!("DELETE FROM {name}"), [])?;
            }
            let sql =
                format!("REPLACE INTO {name} VALUES ({})", vec!["?"; table.width()].join(","));
            rows.iter().try_for_each(|row| self.database.execute(&sql, params_from_iter(row)))?;
        }
        Ok(())
    }

    pub fn finish(self, path: &Path) -> Result<()> {
        self.database.batch(&format!("{RELIST}; COMMIT"))?;
        drop(self.database);
        files::relocate(&self.file, path)
    }
}
