//! A city's memories. They have a small file of their own, and no journal or database, so that
//! deleting one leaves no trace and takes no time.

use city_rules::memory::Memories;

use crate::prelude::*;

pub(crate) const FILE: &str = "memory.json";

/// `folder` is a city's private folder, or a copy of it.
pub fn read(folder: &Path) -> Result<Memories> {
    let path = folder.join(FILE);
    match fs::read(&path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Memories::default()),
        Err(cause) => Err(Error::io("read", &path, cause)),
        Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| {
            let message = format!("{} is damaged: {cause}.", path.display());
            Error::new(Code::Damaged, message, "Put it back from a backup, or delete it.")
                .owner_message(format!(
                    "{}, which holds this city's memories, is damaged.",
                    path.display()
                ))
        }),
    }
}

/// Gives the memories as they then are.
pub fn change(folder: &Path, change: impl FnOnce(&mut Memories)) -> Result<Memories> {
    let before = read(folder)?;
    let mut after = before.clone();
    change(&mut after);
    if after != before {
        let bytes = serde_json::to_vec_pretty(&after).map_err(Error::internal)?;
        files::write_private(&folder.join(FILE), &bytes)?;
    }
    Ok(after)
}
