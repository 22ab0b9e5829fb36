//! Each home folder has windows, drafts and a start at login of its own, however it is spelt.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub fn mark(home: &Path) -> String {
    let digest = Sha256::digest(resolved(home).as_os_str().as_encoded_bytes());
    format!("home{}", hex::encode(&digest[..6]))
}

/// Names the single-instance lock and the page's storage.
pub fn identifier(app: &str, home: &Path) -> String {
    format!("{app}.{}", mark(home))
}

/// With its links followed. At the first start it is not there yet, and must come out the same.
fn resolved(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolved(parent).join(name),
        _ => path.to_owned(),
    })
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn every_spelling_of_a_home_has_one_mark_before_and_after_it_is_made() {
        let scratch = tempfile::tempdir().unwrap();
        let at = |path: &str| scratch.path().join(path);
        fs::create_dir(at("real")).unwrap();
        std::os::unix::fs::symlink(at("real"), at("link")).unwrap();
        let marks = || ["real/a/b", "link/a/b/", "link/../real/a/b"].map(|path| mark(&at(path)));

        let before = marks();
        fs::create_dir_all(at("real/a/b")).unwrap();
        assert!(before.iter().chain(&marks()).all(|mark| *mark == before[0]));
        assert_ne!(mark(&at("real/a")), before[0]);
    }
}
