//! Copies of the files that the owner attaches to messages.
//!
//! A copy waits in `staged/ID/NAME`, where no agent sees it. Sending its message moves it to
//! `attachments/AGENT/CONVERSATION/NAME`.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    time::Duration,
};

use city_protocol::conversation::{AttachmentId, MAX_ATTACHMENT_BYTES, StagedAttachment};

use crate::prelude::*;

const STAGED_FOR: Duration = Duration::from_secs(7 * 24 * 60 * 60);
const LONGEST_STEM_BYTES: usize = 160;
const LONGEST_EXTENSION_BYTES: usize = 16;

#[derive(Debug, Clone)]
pub struct Attachments {
    staged: PathBuf,
    sent: PathBuf,
}

impl Attachments {
    /// Those of the city that has this private folder.
    pub fn of(private: &Path) -> Self {
        Self { staged: private.join("staged"), sent: private.join("attachments") }
    }

    /// The real path of all that an agent has been sent, if it has been sent anything.
    pub fn folder(&self, agent: &Slug) -> Option<PathBuf> {
        dunce::canonicalize(self.sent.join(agent.as_str())).ok()
    }

    pub fn copy(&self, source: &Path) -> Result<StagedAttachment> {
        let unread = |error| Error::io("attach", source, error);
        let refused = |problem, hint| {
            Err(Error::new(Code::InvalidInput, format!("{} {problem}.", source.display()), hint))
        };
        if !source.is_absolute() {
            return refused("is not a whole path", "Give the file's absolute path.");
        }
        // Asked before it is opened, since opening a pipe waits for ever.
        let metadata = fs::metadata(source).map_err(unread)?;
        if !metadata.is_file() {
            let hint = "Attach files one by one, or add the folder to the agent's folders.";
            return refused("is not a file", hint);
        }
        let name = safe_name(&source.file_name().unwrap_or_default().to_string_lossy());
        checked_size(&name, metadata.len())?;
        let mut bytes = File::open(source).map_err(unread)?.take(metadata.len());
        let (id, path) = self.stage(&name)?;
        File::create(&path).and_then(|mut copy| io::copy(&mut bytes, &mut copy)).map_err(unread)?;
        self.staged(&id)
    }

    /// Writes a piece of a staged file, or the first piece of a new one. A piece may come twice.
    pub fn write(
        &self,
        id: Option<AttachmentId>,
        name: &str,
        offset: u32,
        piece: &[u8],
    ) -> Result<StagedAttachment> {
        let name = safe_name(name);
        checked_size(&name, u64::from(offset) + piece.len() as u64)?;
        let begun = id.map(|id| self.staged(&id)).transpose()?;
        let so_far = begun.as_ref().map_or(0, |begun| begun.bytes);
        if offset > so_far {
            let message = format!("`offset` was refused: only {so_far} bytes have come.");
            return Err(Error::new(Code::InvalidInput, message, "Send the pieces in order."));
        }
        let (id, path) = match begun {
            Some(begun) => (begun.id.clone(), self.path_of(&begun)),
            None => self.stage(&name)?,
        };
        let write = || {
            let mut file = File::options().write(true).create(true).truncate(false).open(&path)?;
            file.seek(SeekFrom::Start(offset.into()))?;
            file.write_all(piece)
        };
        write().map_err(|error| Error::io("write", &path, error))?;
        self.staged(&id)
    }

    pub fn staged(&self, id: &AttachmentId) -> Result<StagedAttachment> {
        let find = || {
            let file = fs::read_dir(self.staged.join(id.as_str())).ok()?.next()?.ok()?;
            let bytes = file.metadata().ok()?.len().try_into().ok()?;
            Some(StagedAttachment {
                id: id.clone(),
                name: file.file_name().into_string().ok()?,
                bytes,
            })
        };
        find().ok_or_else(|| {
            let message =
                "An attached file is no longer kept: one that is not sent goes after a week.";
            Error::new(Code::NotFound, message, "Remove it, and attach it again.")
        })
    }

    pub fn discard(&self, id: &AttachmentId) -> Result<()> {
        files::remove_folder(&self.staged.join(id.as_str()))
    }

    /// Gives a staged file to an agent, and says where it is in the agent's [`Self::folder`].
    pub fn send(
        &self,
        staged: &StagedAttachment,
        agent: &Slug,
        conversation: &ConversationId,
    ) -> Result<String> {
        let subfolder = subfolder_of(conversation);
        let folder = self.sent.join(agent.as_str()).join(subfolder);
        files::create_private_folder(&folder)?;
        let (stem, extension) = split(&staged.name);
        let numbered = (2..u32::MAX).map(|n| format!("{stem}-{n}{extension}"));
        let mut names = [staged.name.clone()].into_iter().chain(numbered);
        let name = names.find(|name| !folder.join(name).exists()).unwrap_or_default();
        move_file(&self.path_of(staged), &folder.join(&name))?;
        self.discard(&staged.id)?;
        Ok(format!("{subfolder}/{name}"))
    }

    /// Stages again what [`Self::send`] put at `path`.
    pub fn take_back(&self, agent: &Slug, path: &str) -> Result<StagedAttachment> {
        let (id, staged) = self.stage(path.rsplit('/').next().unwrap_or(path))?;
        move_file(&self.sent.join(agent.as_str()).join(path), &staged)?;
        self.staged(&id)
    }

    pub fn erase(&self, agent: &Slug, conversation: &ConversationId) -> Result<()> {
        let folder = self.sent.join(agent.as_str());
        files::remove_folder(&folder.join(subfolder_of(conversation)))?;
        // This fails, as it should, while another conversation has files.
        fs::remove_dir(folder).ok();
        Ok(())
    }

    fn path_of(&self, staged: &StagedAttachment) -> PathBuf {
        self.staged.join(staged.id.as_str()).join(&staged.name)
    }

    /// Makes room for a new copy, and drops those that were never sent.
    fn stage(&self, name: &str) -> Result<(AttachmentId, PathBuf)> {
        for old in fs::read_dir(&self.staged).into_iter().flatten().flatten() {
            let age = old.metadata().and_then(|it| it.modified()).map(|at| at.elapsed());
            if matches!(age, Ok(Ok(age)) if age > STAGED_FOR) {
                files::remove_folder(&old.path()).ok();
            }
        }
        let id = AttachmentId::from_random(uuid::Uuid::new_v4().as_u128());
        let folder = self.staged.join(id.as_str());
        files::create_private_folder(&folder)?;
        Ok((id, folder.join(name)))
    }
}

fn subfolder_of(conversation: &ConversationId) -> &str {
    conversation.as_str().rsplit(':').next().unwrap_or_default()
}

fn checked_size(name: &str, bytes: u64) -> Result<()> {
    if bytes <= MAX_ATTACHMENT_BYTES.into() {
        return Ok(());
    }
    let most = MAX_ATTACHMENT_BYTES >> 20;
    let message = format!("{name} is larger than {most} MB, the most that can be attached.");
    Err(Error::new(Code::TooLarge, message, "Add it to the agent's folders instead."))
}

fn move_file(from: &Path, to: &Path) -> Result<()> {
    fs::rename(from, to).map_err(|error| Error::io("move", from, error))
}

/// The extension keeps its dot.
fn split(name: &str) -> (&str, &str) {
    let dot = name.rfind('.').filter(|at| *at > 0 && name.len() - at <= LONGEST_EXTENSION_BYTES);
    name.split_at(dot.unwrap_or(name.len()))
}

/// A name that is one file's on any system, and that stays text in a prompt or a citation.
fn safe_name(name: &str) -> String {
    let is_unsafe = |c: char| c.is_control() || "/\\:*?\"<>|`\u{2028}\u{2029}".contains(c);
    let name = name.replace(is_unsafe, "_");
    let (stem, extension) = split(name.trim_start().trim_end_matches(['.', ' ']));
    let (stem, _) = stem.split_at(stem.floor_char_boundary(LONGEST_STEM_BYTES));
    format!("{}{extension}", if stem.is_empty() { "file" } else { stem })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_short_file_name() {
        for (given, safe) in [
            ("Résumé (final).pdf", "Résumé (final).pdf"),
            ("../../a.txt", ".._.._a.txt"),
            ("..", "file"),
            ("a\n`b`: c.md ", "a__b__ c.md"),
            (".env", ".env"),
        ] {
            assert_eq!(safe_name(given), safe);
        }
        assert_eq!(
            safe_name(&format!("{}.xlsx", "語".repeat(99))),
            format!("{}.xlsx", "語".repeat(53))
        );
    }
}
