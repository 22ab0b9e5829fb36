//! Half-finished forms. A page cannot keep them: a browser's storage goes with the core's port.

use std::fs;

use city_protocol::setup::SetDraft;
use city_store::files;

use crate::prelude::*;

fn path(folder: &Path, name: &Slug) -> PathBuf {
    folder.join(format!("{name}.json"))
}

/// A draft that cannot be read counts as none, so that its form still opens.
pub fn read(folder: &Path, name: &Slug) -> Value {
    serde_json::from_slice(&fs::read(path(folder, name)).unwrap_or_default()).unwrap_or_default()
}

pub fn write(folder: &Path, draft: &SetDraft) -> Result<()> {
    let path = path(folder, &draft.name);
    if !draft.value.is_null() {
        files::create_private_folder(folder)?;
        return files::write_private(&path, draft.value.to_string().as_bytes());
    }
    files::remove_file(&path)
}
