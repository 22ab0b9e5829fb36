#![cfg(test)]

mod layouts;
mod queries;

use city_documents::{Customs, Format, Found, Query, Scalar, Tabulated, Unanswered};
use serde_json::{Value, json};

/// Files with their tables stored. The first is the main one.
struct Desk {
    scratch: tempfile::TempDir,
    files: Vec<Tabulated>,
}

impl Desk {
    fn of(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self::empty().with(name, bytes, Customs::default())
    }

    fn csv(text: &str) -> Self {
        Self::of("a.csv", text)
    }

    fn empty() -> Self {
        city_documents::adopt_region("us");
        Self { scratch: tempfile::tempdir().unwrap(), files: Vec::new() }
    }

    fn with(mut self, name: &str, bytes: impl AsRef<[u8]>, customs: Customs) -> Self {
        let store = self.scratch.path().join(name);
        let grids = city_formats::grids(Format::of(name), bytes.as_ref()).unwrap();
        city_tables::tabulate(grids, customs, &store).unwrap();
        let is_main = self.files.is_empty();
        self.files.push(Tabulated { path: format!("books/{name}"), store, is_main });
        self
    }

    fn ask(&self, sql: &str, wants_sources: bool) -> Result<Found, Unanswered> {
        let sql = (!sql.is_empty()).then(|| sql.to_owned());
        city_tables::answer(&Query { files: self.files.clone(), sql, wants_sources })
    }

    #[track_caller]
    fn rows(&self, sql: &str) -> Value {
        let value = |scalar: &Scalar| match scalar {
            Scalar::Null => Value::Null,
            Scalar::Whole(it) => json!(it),
            Scalar::Number(it) => json!(it),
            Scalar::Text(it) => json!(it),
        };
        let rows = self.ask(sql, false).unwrap().rows;
        rows.iter().map(|row| row.iter().map(value).collect::<Value>()).collect()
    }

    #[track_caller]
    fn columns(&self, table: &str) -> String {
        self.ask(&format!("SELECT * FROM {table}"), false).unwrap().columns.join("|")
    }

    #[track_caller]
    fn notes(&self, sql: &str, expected: &str) {
        let notes = self.ask(sql, false).unwrap().notes.join("\n");
        assert!(notes.contains(expected), "{notes}");
    }

    #[track_caller]
    fn refuses(&self, sql: &str, expected: &str) {
        let refusal = format!("{:?}", self.ask(sql, false).expect_err(sql));
        assert!(refusal.contains(expected), "{sql}: {refusal}");
    }
}
