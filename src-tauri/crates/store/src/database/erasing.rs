//! Erasing a conversation from the database, and from every copy of that.

use super::{
    Database, Durability,
    layout::{self, DAMAGED, FILE},
    salvage::{Draft, Salvage},
    soundness,
    witness::Witness,
};
use crate::{Attachments, prelude::*};

/// Each is given the agent and the conversation.
const ERASURES: [&str; 6] = [
    "DELETE FROM conversations WHERE agent = ?1 AND id = ?2",
    "DELETE FROM entries WHERE agent = ?1 AND conversation = ?2",
    "DELETE FROM bookmarks WHERE agent = ?1 AND conversation = ?2",
    "DELETE FROM envelopes WHERE agent = ?1 AND mail ->> 'conversation' = ?2",
    "DELETE FROM replies WHERE reply ->> 'agent' = ?1 AND reply ->> 'id' = ?2",
    "UPDATE envelopes SET mail = json_set(mail, '$.purpose.replyTo', NULL)
     WHERE mail ->> 'from' = ?1 AND mail ->> '$.purpose.replyTo' = ?2",
];

#[derive(Clone, Copy)]
struct Erasure<'a> {
    agent: &'a Slug,
    conversation: &'a ConversationId,
}

impl Database {
    /// Deleting rows is not enough: the write-ahead log holds earlier revisions of them, and so do
    /// the backups. `kept` are the copies of the private folder that the city's own backups hold.
    pub fn erase_conversation(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        kept: &[impl AsRef<Path>],
    ) -> Result<()> {
        self.asides.wait();
        let (erasure, salt) = (Erasure { agent, conversation }, self.salt()?);
        // The copies go first, so that no crash leaves one that would bring the conversation back.
        for folder in kept.iter().map(AsRef::as_ref) {
            // A reset begins another database, whose `chat:main` is another conversation.
            if salt_in(folder).is_none_or(|theirs| theirs == salt) {
                erasure.in_copies(folder, None)?;
                Attachments::of(folder).erase(agent, conversation)?;
            }
        }
        erasure.in_copies(self.folder(), Some(&self.path))?;
        self.transaction(Durability::Synced, |database| erasure.delete_rows(database))?;
        self.batch("VACUUM")?;
        self.back_up()?;
        let checkpoint = || self.rows("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
        if self.writing(checkpoint)?.contains(&true) {
            return Err(Error::new(
                Code::Conflict,
                "The conversation is gone, but the database's log was in use and still has a copy.",
                "Quit City Hall, which empties the log.",
            ));
        }
        Ok(())
    }
}

fn salt_in(folder: &Path) -> Option<String> {
    let own = || Salvage::of(&folder.join(FILE)).salt().map(str::to_owned);
    Witness::read(folder).map(|witness| witness.salt).or_else(own)
}

impl Erasure<'_> {
    fn delete_rows(self, database: &Database) -> Result<()> {
        let key = [self.agent.as_str(), self.conversation.as_str()];
        // A backup that the first release took has no such table.
        if database.has_table("annexes")? {
            database.execute("DELETE FROM annexes WHERE agent = ?1 AND conversation = ?2", key)?;
        }
        ERASURES.iter().try_for_each(|sql| database.execute(sql, key))
    }

    fn in_copies(self, folder: &Path, in_use: Option<&Path>) -> Result<()> {
        layout::sweep(folder)?;
        for name in layout::files_in(folder) {
            let path = folder.join(&name);
            if path.extension().is_none_or(|it| it != "sqlite3") || Some(&*path) == in_use {
                continue;
            }
            // A backup's date says how old it is.
            let date = fs::metadata(&path).and_then(|file| file.modified());
            self.in_copy(&path, name.to_string_lossy().starts_with(DAMAGED))?;
            let file = fs::File::options().write(true).open(&path);
            file.and_then(|it| it.set_modified(date?))
                .map_err(|it| Error::io("date", &path, it))?;
        }
        Ok(())
    }

    /// A damaged file may hold the text where no row leads to it, so only its other rows are kept.
    fn in_copy(self, path: &Path, was_set_aside: bool) -> Result<()> {
        if !was_set_aside && let Ok(connection) = soundness::open_if_sound(path)? {
            let copy = Database::unwitnessed(connection, path);
            copy.batch("PRAGMA journal_mode = DELETE; PRAGMA secure_delete = ON")?;
            copy.transaction_of(|copy| self.delete_rows(copy))?;
            return if copy.connection.total_changes() > 0 { copy.batch("VACUUM") } else { Ok(()) };
        }
        let draft = Draft::begin(files::folder_of(path))?;
        draft.add(&Salvage::of(path))?;
        self.delete_rows(&draft.database)?;
        layout::remove_side_files(path)?;
        draft.finish(path)
    }
}
