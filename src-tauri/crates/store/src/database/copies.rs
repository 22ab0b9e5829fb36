//! A database that goes to another computer, or comes back from a backup.

use rusqlite::{Connection, OpenFlags};

use super::{Brake, Database, FILE, FORMAT, Mail, too_new};
use crate::prelude::*;

/// Tokens, the replies that may quote them, and the runtimes' own names for conversations.
const OF_THIS_COMPUTER: &str = "DELETE FROM tokens; DELETE FROM replies; DELETE FROM bookmarks";

/// Refuses a later format. One that is absent or damaged may be replaced.
pub(crate) fn check_format(folder: &Path) -> Result<()> {
    let path = folder.join(FILE);
    let opened = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_WRITE);
    let format = opened.and_then(|it| it.query_row("PRAGMA user_version", [], |row| row.get(0)));
    if format.is_ok_and(|format: u32| format > FORMAT) { Err(too_new(&path)) } else { Ok(()) }
}

/// Copies a database that may be in use, and leaves no trace of a token in the copy.
pub(crate) fn copy_to_travel(folder: &Path, to: &Path) -> Result<()> {
    let (path, copy) = (folder.join(FILE), to.join(FILE));
    files::write_private(&copy, b"")?;
    let attempt = || {
        Connection::open(&path)?.execute("VACUUM INTO ?", [copy.to_string_lossy()])?;
        Connection::open(&copy)?.execute_batch(&format!("{OF_THIS_COMPUTER}; VACUUM"))
    };
    attempt().map_err(|cause| Error::io("copy", &path, cause))
}

/// Makes an imported database vouch for nobody, and pauses its city.
pub(crate) fn arrive(folder: &Path) -> Result<()> {
    let database = Database::open(folder)?;
    if !database.notices().is_empty() {
        return Err(Error::io("read", Path::new(FILE), "it is damaged in the exported file"));
    }
    // Its own schema has neither, and either could undo what follows.
    let sql = "SELECT name FROM sqlite_schema WHERE type IN ('trigger', 'view')";
    if !database.rows(sql, [], |row| row.get::<_, String>(0))?.is_empty() {
        return Err(Error::io("read", Path::new(FILE), "City Hall did not write it"));
    }
    database.batch(OF_THIS_COMPUTER)?;
    database.set_brake(&Brake { paused: true, excused: None })
}

/// Pauses a restored city that would take up work which has perhaps been done since.
pub(crate) fn pause_if_busy(folder: &Path) -> Result<bool> {
    if !folder.join(FILE).exists() {
        return Ok(false);
    }
    let database = Database::open(folder)?;
    let mut brake = database.brake()?;
    brake.paused |= database.unfinished_mail()?.iter().any(Mail::wakes);
    database.set_brake(&brake).and(Ok(brake.paused))
}
