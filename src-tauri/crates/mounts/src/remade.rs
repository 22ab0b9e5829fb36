//! The folders that a tool makes again, and that are therefore not worth keeping.
//!
//! They are known by name and never by `.gitignore`, which also matches secrets and databases, and
//! which an agent can write.

use std::path::Path;

const BY_NAME: [&str; 11] = [
    "node_modules",
    "__pycache__",
    ".mypy_cache",
    ".next",
    ".nuxt",
    ".parcel-cache",
    ".pytest_cache",
    ".ruff_cache",
    ".svelte-kit",
    ".tox",
    ".turbo",
];

/// Names that people use too, each with the file that its tool leaves inside.
const BY_MARK: [(&str, &str); 3] =
    [("target", "CACHEDIR.TAG"), (".venv", "pyvenv.cfg"), ("venv", "pyvenv.cfg")];

/// Whether the folder at this path holds only what a tool installs or builds.
pub fn is_remade(folder: &Path) -> bool {
    let Some(name) = folder.file_name() else { return false };
    let is_marked = |mark: &str| folder.join(mark).symlink_metadata().is_ok();
    BY_NAME.iter().any(|known| name == *known)
        || BY_MARK.iter().any(|(known, mark)| name == *known && is_marked(mark))
}
