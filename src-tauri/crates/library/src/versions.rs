//! Which version of a file somebody last saw, so that they change no other.
//!
//! It is kept beside the mount's index, since a conversation outlives the core.

use std::{fs, path::PathBuf};

use city_documents::{Format, MAX_FILE_BYTES};
use city_mounts::Stamp;
use city_protocol::{Code, Error, Result};

use crate::{
    Reader,
    cache::{ContentKey, content_key},
    reader::Within,
};

/// A file that holds the hash of one version.
pub struct Version(PathBuf);

impl Version {
    fn get(&self) -> Option<ContentKey> {
        fs::read(&self.0).ok()?.try_into().ok()
    }

    pub fn is(&self, bytes: &[u8]) -> bool {
        self.get() == Some(content_key(bytes))
    }

    pub fn set(&self, content: ContentKey) {
        let folder = self.0.parent().map_or(Ok(()), fs::create_dir_all);
        if let Err(error) = folder.and_then(|()| fs::write(&self.0, content)) {
            tracing::warn!("The version of a file that was read could not be noted: {error}");
        }
    }
}

impl Reader {
    /// The version that `by` last read or wrote.
    pub(crate) fn version_seen(&self, by: &str, file: &Within) -> Version {
        self.version("seen", by, file)
    }

    /// The version of which `by` knows what writing over it would lose.
    pub(crate) fn version_weighed(&self, by: &str, file: &Within) -> Version {
        self.version("weighed", by, file)
    }

    fn version(&self, kind: &str, by: &str, file: &Within) -> Version {
        let name = content_key(format!("{kind}\n{by}\n{}", file.path.display()).as_bytes());
        let folder = self.library.folder_of(&file.mount.target);
        Version(folder.join("versions").join(hex::encode(&name[..16])))
    }

    /// Has `read` show `by` the file at `path`, and notes which version that was.
    pub fn showing<T>(&self, by: &str, path: &str, read: impl FnOnce() -> Result<T>) -> Result<T> {
        let can_change = |file: &Within| {
            let format = Format::of(&file.real().to_string_lossy());
            matches!(format, Format::Docx | Format::Xlsx | Format::Pptx | Format::Pdf)
                && self.check_writable(file).is_ok()
        };
        let Some(file) = self.find(path).ok().filter(can_change) else { return read() };
        let (seen, stamped) = (self.version_seen(by, &file), self.version("stamped", by, &file));
        let stamp = city_mounts::stamp(&file.mount.target, &file.path).ok();
        let stamp = stamp.filter(Stamp::is_settled_now);
        let pairing = |content: Option<ContentKey>| format!("{stamp:?} {content:?}");
        // A large file is read in many parts, and need not be hashed for each.
        if stamp.is_some() && stamped.is(pairing(seen.get()).as_bytes()) {
            return read();
        }
        // Taken first, so that a change in between counts as unseen.
        let before = city_mounts::read_bytes(&file.mount.target, &file.path, MAX_FILE_BYTES);
        let before = before.map(|(bytes, _)| content_key(&bytes));
        let shown = read()?;
        if let Ok(content) = before {
            seen.set(content);
            stamped.set(content_key(pairing(Some(content)).as_bytes()));
        }
        Ok(shown)
    }

    pub(crate) fn refuse_unseen(&self, by: &str, file: &Within, bytes: &[u8]) -> Result<()> {
        if self.version_seen(by, file).get().is_none_or(|seen| seen == content_key(bytes)) {
            return Ok(());
        }
        Err(Error::new(
            Code::Conflict,
            format!("`{}` has changed since you read it, so it was left as it is.", file.name()),
            "Read it again with `documents_read`, and make your change to what it says now.",
        )
        .owner_message(format!("`{}` has changed meanwhile, so it was left as it is.", file.name()))
        .owner_hint("Look at it again, then try again."))
    }
}
