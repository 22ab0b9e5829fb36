//! The checkpoints that a release stored are undone by today's code.

use std::fs;

use crate::site::Site;

/// Commit cc22b81 made it. In `/home/owner/docs`, one turn removed `old/a`, changed `b` and added
/// `c`, of which `c` was undone. A second turn had removed `d` when it was cut short.
const FORMAT_1: &[u8] = include_bytes!("format-1.sqlite3");

#[test]
fn the_changes_of_format_1_are_listed_undone_and_redone() {
    let mut site = Site::with(&[]);
    site.put("b", "agent");
    let private = site.root.join("private");
    fs::remove_dir_all(&private).and(fs::create_dir_all(private.join("running"))).unwrap();
    fs::write(private.join("checkpoints.sqlite3"), FORMAT_1).unwrap();

    // A record names its mount by a path, which is here another.
    let stored = |path: &str| postcard::to_stdvec(path).unwrap();
    let (there, here) = (stored("/home/owner/docs"), stored(site.docs().to_str().unwrap()));
    let database = rusqlite::Connection::open(private.join("checkpoints.sqlite3")).unwrap();
    let moved = "UPDATE turns SET record = CAST(substr(record, 1, instr(record, ?1) - 1) || ?2
                 || substr(record, instr(record, ?1) + length(?1)) AS BLOB)";
    assert_eq!(database.execute(moved, [there, here]), Ok(2));
    let cut_short = "SELECT id FROM turns WHERE ended IS NULL";
    let cut_short: String = database.query_row(cut_short, [], |row| row.get(0)).unwrap();
    fs::write(private.join("running").join(cut_short), "").unwrap();
    drop(database);

    site.checkpoints = site.open();
    let first = site.checkpoints.changes().unwrap().remove(0);
    let listed = ["removed docs/old/a possible", "changed docs/b possible", "added docs/c undone"];
    assert_eq!(site.listed(&first), listed);
    assert_eq!((first.files, first.undone), (3, 1));
    let second = site.checkpoints.recover().unwrap().remove(0);
    // Only the date of `b` is not the one on record.
    assert_eq!(site.listed(&second), ["removed docs/d possible", "changed docs/b possible"]);
    assert_eq!([&second, &first].map(|change| site.undo(change).undone), [2, 2]);
    assert_eq!(["old/a", "b", "d"].map(|path| site.text(path)), ["old/a", "b", "d"]);
    assert_eq!(site.redo(&first).undone, 3);
    assert_eq!(site.names(), ["b", "c", "d"]);
}
