//! A database that meets each kind of mishap.

use std::{fs, time::Duration};

use city_protocol::{ConversationId, Slug, conversation::Entry, usage::Spend};
use serde_json::json;

use super::{tables::TABLES, *};
use crate::journal::Head;

const DAY: &str = "2030-01-01";
const PAGE: usize = 4096;
const BACKUP: &str = "city.backup.sqlite3";

struct Folder(tempfile::TempDir);

fn ana() -> Slug {
    "ana".parse().unwrap()
}

fn head(seq: u32) -> Head {
    Head { seq, hash: "h".to_owned() }
}

fn say_in(database: &Database, conversation: &ConversationId, text: &str) {
    let id = database.next_entry_id(&ana(), conversation).unwrap();
    let entry = json!({ "id": id, "revision": 1, "at": "2030-01-01T00:00:00.000Z",
        "body": { "type": "said", "text": text } });
    let entry: Entry = serde_json::from_value(entry).unwrap();
    database.touch_conversation(&ana(), conversation, entry.at, None).unwrap();
    database.put_entry(&ana(), conversation, &entry).unwrap();
}

fn say(database: &Database, text: &str) {
    let store = |it: &Database| {
        say_in(it, &ConversationId::main(), text);
        Ok(())
    };
    database.transaction(Durability::Synced, store).unwrap();
}

fn said(database: &Database) -> Vec<String> {
    let sql = "SELECT entry ->> '$.body.text' FROM entries ORDER BY conversation, id";
    database.rows(sql, [], |row| row.get(0)).unwrap()
}

fn spend_and_pause(database: &Database) {
    for _ in 0..3 {
        let turn = database.count_turn(DAY, &ana(), None).unwrap();
        database.add_tokens(turn, 100, 7).unwrap();
        database.add_cost(turn, 0.5).unwrap();
    }
    let brake = Brake { paused: true, excused: None };
    database.transaction(Durability::Synced, |it| it.set_brake(&brake)).unwrap();
}

#[track_caller]
fn assert_spent_and_paused(database: &Database) {
    let Spend { turns, tokens, cached_tokens, cost, .. } = database.spend_since(DAY).unwrap();
    assert_eq!((turns, tokens, cached_tokens, cost), (3, Some(300), Some(21), Some(1.5)));
    assert!(database.brake().unwrap().paused);
}

#[track_caller]
fn assert_told(database: &Database, words: &str) {
    let notices = database.notices();
    assert!(matches!(&notices[..], [one] if one.message.contains(words)), "{notices:?}");
}

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// "Early" is in the backup. "Late", the spending and the pause are not.
    fn lived_in() -> (Self, Database) {
        let folder = Self::new();
        let database = folder.open();
        say(&database, "Early");
        database.back_up().unwrap();
        say(&database, "Late");
        spend_and_pause(&database);
        (folder, database)
    }

    fn open(&self) -> Database {
        Database::open(self.0.path()).unwrap()
    }

    fn file(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn copied(&self) -> Self {
        let copy = Self::new();
        for name in files_in(self.0.path()) {
            fs::copy(self.0.path().join(&name), copy.0.path().join(&name)).unwrap();
        }
        copy
    }

    fn holders(&self, word: &str) -> Vec<String> {
        let names = files_in(self.0.path()).into_iter().map(|name| name.into_string().unwrap());
        let text =
            |name: &str| String::from_utf8_lossy(&fs::read(self.file(name)).unwrap()).into_owned();
        names.filter(|name| text(name).contains(word)).collect()
    }

    fn make_backup_a_day_old(&self) {
        let then = std::time::SystemTime::now() - Duration::from_secs(26 * 60 * 60);
        fs::File::options()
            .write(true)
            .open(self.file(BACKUP))
            .unwrap()
            .set_modified(then)
            .unwrap();
    }
}

fn another_citys() -> Vec<u8> {
    let other = Folder::new();
    say(&other.open(), "Somebody else's");
    fs::read(other.file(FILE)).unwrap()
}

fn another_programs() -> Vec<u8> {
    let other = Folder::new();
    let sql = "CREATE TABLE notes (a, b); INSERT INTO notes VALUES ('ana', 'milk')";
    Connection::open(other.file(FILE)).unwrap().execute_batch(sql).unwrap();
    fs::read(other.file(FILE)).unwrap()
}

type Loss = (fn(&Folder), &'static str);

/// Each way to lose the whole file, and what the owner is told.
const LOSSES: [Loss; 7] = [
    (|it| fs::remove_file(it.file(FILE)).unwrap(), "was missing"),
    (|it| fs::write(it.file(FILE), "").unwrap(), "emptied"),
    (|it| fs::write(it.file(FILE), "not a database").unwrap(), "damaged"),
    (|it| fs::write(it.file(FILE), &fs::read(it.file(FILE)).unwrap()[..PAGE]).unwrap(), "damaged"),
    (|it| _ = fs::copy(it.file(BACKUP), it.file(FILE)).unwrap(), "older copy"),
    (|it| fs::write(it.file(FILE), another_citys()).unwrap(), "not this city's"),
    (|it| fs::write(it.file(FILE), another_programs()).unwrap(), "not this city's"),
];

#[test]
fn a_lost_database_comes_back_from_its_backup_with_the_pause_and_the_spending() {
    for (lose, words) in LOSSES {
        let (folder, database) = Folder::lived_in();
        let salt = database.salt().unwrap();
        drop(database);
        lose(&folder);
        for _ in 0..2 {
            let database = folder.open();
            database.back_up().unwrap();
            assert_eq!(
                (said(&database), database.salt().unwrap()),
                (vec!["Early".into()], salt.clone())
            );
            assert_eq!(database.token(&ana()).unwrap(), None);
            assert_spent_and_paused(&database);
            assert_told(&database, words);
        }
        folder.open().dismiss_notices().unwrap();
        assert_eq!(folder.open().notices(), []);
    }
}

#[cfg(unix)]
#[test]
fn a_database_that_is_lost_while_it_is_open_keeps_what_its_log_holds() {
    for (lose, words) in LOSSES {
        let (folder, mut database) = Folder::lived_in();
        assert!(!database.keep_sound().unwrap());
        lose(&folder);
        database.keep_sound().unwrap();
        assert_eq!(said(&database), ["Early", "Late"], "{words}");
        assert_spent_and_paused(&database);
        say(&database, "Later");
        drop(database);
        assert_eq!(said(&folder.open()).len(), 3);
    }
}

#[test]
fn the_log_of_a_killed_core_is_saved_when_the_file_is_gone() {
    let (running, _database) = Folder::lived_in();
    let folder = running.copied();
    fs::remove_file(folder.file(FILE)).unwrap();
    assert_eq!(said(&folder.open()), ["Early", "Late"]);
}

#[test]
fn one_bad_page_costs_at_most_the_rows_on_it() {
    let sound = Folder::new();
    let database = sound.open();
    let texts: Vec<_> =
        (0..24).map(|n| format!("<{n}>{}", "é".repeat(100 + n % 8 / 7 * 4000))).collect();
    texts.iter().for_each(|text| say(&database, text));
    (0..40).for_each(|n| database.set_reply(&format!("{n:064}"), &"reply".repeat(20)).unwrap());
    database.set_head("journal.jsonl", &head(9)).unwrap();
    spend_and_pause(&database);
    let sql = "SELECT pageno FROM dbstat WHERE name = 'entries' AND pagetype != 'internal'";
    let with_messages: Vec<u32> = database.rows(sql, [], |row| row.get(0)).unwrap();
    drop(database);

    let bytes = fs::read(sound.file(FILE)).unwrap();
    for (index, page) in bytes.chunks(PAGE).enumerate() {
        let folder = sound.copied();
        let mut bad = bytes.clone();
        bad[index * PAGE..][..PAGE].fill([0, 0xa5, 0x0d][index % 3]);
        fs::write(folder.file(FILE), bad).unwrap();

        let database = folder.open();
        let saved = said(&database);
        let page = String::from_utf8_lossy(page);
        let lost = texts.iter().enumerate().filter(|(_, text)| !saved.contains(text));
        let lost_elsewhere = lost.filter(|(n, _)| !page.contains(&format!("<{n}>"))).count();
        // A long message goes on over further pages.
        let allowed = usize::from(with_messages.contains(&(index as u32 + 1)));
        assert!(lost_elsewhere <= allowed, "page {index} cost {lost_elsewhere} other messages");
        assert!(saved.iter().all(|text| texts.contains(text)));
        assert_eq!(database.conversations(&ana(), None, &[]).unwrap().len(), 1);
        assert_spent_and_paused(&database);
        assert_told(&database, "was damaged");
    }
}

#[test]
fn damage_that_a_query_meets_is_mended() {
    let (_folder, mut database) = Folder::lived_in();
    database.batch("UPDATE entries SET entry = '{\"id\":' WHERE id = 1").unwrap();
    let read = |it: &Database| it.entries(&ana(), &ConversationId::main(), 9, 9);
    assert_eq!(read(&database).unwrap_err().code, Code::Damaged);
    assert!(database.keep_sound().unwrap());
    assert_eq!(said(&database), ["Early", "Late"]);
}

#[test]
fn a_damaged_backup_gives_way_to_an_earlier_one_and_five_are_kept() {
    let folder = Folder::new();
    let database = folder.open();
    for day in 1..=7 {
        say(&database, &format!("Morning {day}"));
        database.back_up().unwrap();
        say(&database, &format!("Evening {day}"));
        database.back_up().unwrap();
        folder.make_backup_a_day_old();
    }
    drop(database);
    assert_eq!(folder.holders("Evening 3").len(), 6);
    assert_eq!(folder.holders("Evening 7"), [BACKUP, FILE]);
    [FILE, BACKUP].iter().for_each(|name| fs::write(folder.file(name), "garbage").unwrap());
    assert_eq!(said(&folder.open()).last().unwrap(), "Evening 6");
}

#[test]
fn a_backup_is_never_replaced_by_less() {
    let (folder, mut database) = Folder::lived_in();
    database.batch("DELETE FROM entries").unwrap();
    database.back_up().unwrap();
    assert!(folder.holders("Early").contains(&BACKUP.to_owned()));
    assert!(database.keep_sound().unwrap());
    assert_eq!(said(&database), ["Early"]);
}

#[test]
fn a_city_whose_pause_cannot_be_known_is_paused() {
    let folder = Folder::new();
    folder.open().back_up().unwrap();
    [FILE, layout::WITNESS].iter().for_each(|name| fs::remove_file(folder.file(name)).unwrap());
    let database = folder.open();
    assert!(database.brake().unwrap().paused);
    assert_told(&database, "so the city was paused");
}

#[test]
fn erasing_reaches_every_generation_and_damaged_copy_but_no_other_database() {
    let (folder, database) = Folder::lived_in();
    say_in(&database, &ConversationId::chat(1), "Kept");
    folder.make_backup_a_day_old();
    database.back_up().unwrap();
    drop(database);
    let mut bytes = fs::read(folder.file(FILE)).unwrap();
    bytes[..PAGE].fill(0);
    fs::write(folder.file(FILE), bytes).unwrap();
    drop(folder.open());
    let (kept, (before_a_reset, _)) = (folder.copied(), Folder::lived_in());
    assert_eq!(folder.holders("Early").len(), 5);

    let database = folder.open();
    let copies = [kept.0.path(), before_a_reset.0.path()];
    database.erase_conversation(&ana(), &ConversationId::main(), &copies).unwrap();
    for folder in [&folder, &kept] {
        assert_eq!(folder.holders("Early"), [""; 0]);
        assert!(folder.holders("Kept").iter().any(|name| name.starts_with("damaged-")));
    }
    assert_eq!(said(&kept.open()), ["Kept"]);
    assert_eq!(kept.open().notices().len(), 1);
    assert_eq!(said(&before_a_reset.open()), ["Early", "Late"]);
}

#[test]
fn a_backup_that_is_taken_aside_holds_up_no_write_and_keeps_nothing_that_is_erased_meanwhile() {
    let (folder, database) = Folder::lived_in();
    let aside = database.aside().unwrap().unwrap();
    say(&database, "Meanwhile");
    aside.back_up().unwrap();
    assert!(folder.holders("Meanwhile").contains(&BACKUP.to_owned()));

    say(&database, "Last");
    let aside = database.aside().unwrap().unwrap();
    let copying = std::thread::spawn(|| aside.back_up());
    database.erase_conversation(&ana(), &ConversationId::main(), &[""; 0]).unwrap();
    assert_eq!(folder.holders("Last"), [""; 0]);
    copying.join().unwrap().unwrap();
}

#[test]
fn every_table_can_be_salvaged() {
    let folder = Folder::new();
    let mut tables = soundness::table_names(&folder.open().connection).unwrap();
    let mut known = TABLES.map(|table| table.name);
    tables.sort();
    known.sort_unstable();
    assert_eq!(tables, known);
}

#[test]
fn a_failed_transaction_leaves_nothing() {
    let folder = Folder::new();
    let database = folder.open();
    let failed = database.transaction(Durability::Synced, |database| {
        database.set_head("j", &head(1))?;
        Err::<(), _>(Error::internal("a test"))
    });
    assert!(failed.is_err());
    assert_eq!(database.head("j").unwrap(), Head::default());
}

#[test]
fn a_later_format_is_left_alone() {
    let folder = Folder::new();
    folder.open().batch("PRAGMA user_version = 2").unwrap();
    assert_eq!(Database::open(folder.0.path()).unwrap_err().code, Code::ReadOnly);
}
