use std::fs;

use tempfile::TempDir;

use super::*;
use crate::sheet::{CHRONICLE, CONSTITUTION};

struct Bench(TempDir, Scribe);

impl Bench {
    fn in_folder(folder: TempDir) -> Self {
        let scribe =
            Scribe::new(folder.path(), folder.path().into(), folder.path().join("manifest"));
        Self(folder, scribe)
    }

    fn with(text: &str) -> Self {
        let bench = Self::in_folder(TempDir::new().unwrap());
        bench.look();
        bench.show(text);
        bench
    }

    fn look(&self) -> Found {
        self.1.tray().touched.insert(String::new());
        self.1.look(0).unwrap()
    }

    fn show(&self, text: &str) {
        let key = Key::new(Kind::Constitution, "");
        self.1.tray().sheets.insert(key, Sheet::Constitution(text.to_owned()));
        self.1.write().unwrap();
    }

    fn edit(&self, name: &str, text: &str) {
        fs::write(self.1.root().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.1.root().join(name)).unwrap()
    }

    /// Whether the edit was news, which the journal then takes.
    fn takes(&self, text: &str) -> bool {
        self.edit(CONSTITUTION, text);
        let Some((source, _)) = self.look().changes.pop() else { return false };
        self.1.tray().taken.push((source, None));
        self.show(text.trim());
        true
    }
}

#[test]
fn an_edit_that_has_not_been_seen_is_never_written_over() {
    let bench = Bench::with("One");
    bench.edit(CONSTITUTION, "By hand");
    bench.show("Two");
    assert_eq!(bench.read(CONSTITUTION), "By hand");
    assert_eq!([bench.look().changes.len(), bench.look().changes.len()], [1, 0]);
}

#[test]
fn a_version_that_the_journal_left_is_no_news_but_an_edit_can_be_taken_back() {
    let bench = Bench::with("One");
    assert!(!bench.takes("\u{feff}One\r\n"));
    assert!(bench.takes("One more\n") && bench.takes("One\n"));
    bench.show("Three");
    let bench = Bench::in_folder(bench.0);
    assert!(!bench.takes("One\n"));
    bench.show("Three");
    assert_eq!(bench.read(CONSTITUTION), "Three\n");
}

#[test]
fn the_chronicle_gets_its_lost_lines_back_in_their_places() {
    let bench = Bench::with("One");
    let [early, theirs, late] =
        [1, 2, 3].map(|day| format!("- 2026-01-0{day} 10:00 | ana | did | - | a | b"));
    bench.1.tray().lines.extend([early.clone(), late.clone(), late.clone()]);
    bench.1.write().unwrap();
    bench.edit(CHRONICLE, &format!("Prose.\n{theirs}\n{late}"));
    assert_eq!(bench.look().lines, [theirs.as_str()]);
    bench.1.write().unwrap();
    assert_eq!(bench.read(CHRONICLE), format!("Prose.\n{early}\n{theirs}\n{late}\n{late}\n"));
}

#[test]
fn a_start_reads_no_file_whose_size_and_time_are_as_they_were_unless_it_is_told_to() {
    let bench = Bench::with("One");
    bench.look();
    bench.1.write().unwrap();
    let path = bench.1.root().join(CONSTITUTION);
    let time = path.metadata().unwrap().modified().unwrap();
    bench.edit(CONSTITUTION, "Two\n");
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();

    let bench = Bench::in_folder(bench.0);
    assert!(bench.look().changes.is_empty());
    bench.1.tray().is_doubted = true;
    assert_eq!(bench.look().changes.len(), 1);
}
