//! The baseline for ranking: SQLite's FTS5, with `bm25()`, any word and Porter's stems.

use std::{fs, path::Path};

use city_documents::Format;
use city_formats::extract;
use rusqlite::Connection;

pub struct Bm25(Connection);

impl Bm25 {
    /// Takes in each page or paragraph of these files of a folder, as our own readers give it.
    pub fn of(folder: &Path, files: &[String]) -> Self {
        let index = Connection::open_in_memory().unwrap();
        let table =
            "CREATE VIRTUAL TABLE places USING fts5 (text, at UNINDEXED, tokenize = porter)";
        index.execute(table, []).unwrap();
        for file in files {
            let document = extract(Format::of(file), &fs::read(folder.join(file)).unwrap());
            for passage in document.unwrap().passages {
                let row = [passage.text, format!("{file}:{}", passage.place)];
                index.execute("INSERT INTO places VALUES (?, ?)", row).unwrap();
            }
        }
        Self(index)
    }

    /// Each as `file:place`.
    pub fn first_ten(&self, question: &str) -> Vec<String> {
        let words = question.split(|it: char| !it.is_alphanumeric()).filter(|it| !it.is_empty());
        let any = words.map(|word| format!("\"{word}\"")).collect::<Vec<_>>().join(" OR ");
        let sql = "SELECT at FROM places WHERE places MATCH ? ORDER BY rank LIMIT 10";
        let mut found = self.0.prepare(sql).unwrap();
        found.query_map([any], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }
}
