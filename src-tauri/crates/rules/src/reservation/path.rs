//! One spelling for each path, so that two spellings cannot both be reserved.

use crate::prelude::*;

const MAX_PATH_BYTES: usize = 1024;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// As people read it.
    pub path: String,
    /// Its real path, by which it is compared. In a city with no folders, `path` again.
    pub place: String,
}

impl Spot {
    /// Whether `other` is this, or lies inside it.
    pub(super) fn covers(&self, other: &Self) -> bool {
        let rest = other.place.strip_prefix(self.place.trim_end_matches('/'));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// Gives `/` between parts, and no `.` or `..`. A pattern stands for the folder that it searches.
/// The folder that a relative path starts from is the empty text.
pub fn tidy(path: &str) -> Result<String> {
    let refuse = |problem: &str, hint: &str| {
        let path: String = path.chars().take(200).collect();
        Err(Error::new(Code::InvalidInput, format!("The path {path:?} {problem}."), hint))
    };
    if path.len() > MAX_PATH_BYTES || path.contains(char::is_control) {
        return refuse("is too long, or holds a line break", "Name one file or folder in each.");
    }
    let (path, mut parts) = (path.trim(), Vec::new());
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.pop().is_some() => {}
            ".." => return refuse("leads out of its folder", "Write it without `..`."),
            part => parts.push(part),
        }
    }
    parts.truncate(parts.iter().position(|part| part.contains(['*', '?'])).unwrap_or(parts.len()));
    Ok(format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/")))
}
