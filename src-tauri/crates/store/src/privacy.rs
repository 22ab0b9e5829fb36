//! The mark "Nothing leaves this computer".
//!
//! It is a line in `city.yml`, which goes with every copy of the city, and a file in the home folder
//! that no backup holds. Either one makes the city private, and only the owner's command removes both.

use std::io::ErrorKind;

use crate::{flat::FlatFile, home::RUNTIME, prelude::*};

pub const KEY: &str = "private";

/// A line that cannot be understood was meant to protect.
pub fn is_in(settings: &FlatFile) -> bool {
    let says_no = |word: String| ["false", "no", "off"].contains(&word.to_lowercase().as_str());
    settings.has(KEY) && !settings.word(KEY).is_some_and(says_no)
}

pub fn put_in(settings: &mut FlatFile, private: bool) {
    match private {
        true => settings.settle(KEY, true),
        false => _ = settings.remove(KEY),
    }
}

impl Home {
    fn private_mark(&self, city: &CityId) -> PathBuf {
        self.root().join(RUNTIME).join("private-cities").join(city.as_str())
    }

    /// A mark that cannot be looked for counts as there.
    pub(crate) fn is_marked_private(&self, city: &CityId) -> bool {
        let is_absent = |kind| matches!(kind, ErrorKind::NotFound | ErrorKind::NotADirectory);
        !self.private_mark(city).symlink_metadata().is_err_and(|cause| is_absent(cause.kind()))
    }

    pub(crate) fn mark_private(&self, city: &CityId, private: bool) -> Result<()> {
        let mark = self.private_mark(city);
        match (private, self.is_marked_private(city)) {
            (true, false) => {
                files::create_private_folder(files::folder_of(&mark))?;
                files::write_private(&mark, b"")
            }
            (false, true) => fs::remove_file(&mark).map_err(|it| Error::io("remove", &mark, it)),
            _ => Ok(()),
        }
    }
}

/// An agent as a private city has it. Its card keeps the rest, for when the mark comes off.
pub fn confine(agent: &mut Agent) {
    agent.caged = true;
    agent.grants.retain(|grant| !grant.leads_out());
}
