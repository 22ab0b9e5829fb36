//! What the owner may set for a repository.

use city_protocol::worktree::{Repository, SetRepository};

use crate::prelude::*;

const MAX_PATTERNS: usize = 50;
const MAX_CHARS: usize = 4_000;

pub fn changed(old: Repository, input: &SetRepository) -> Result<Repository> {
    let given = |field: &str, new: &Option<Note>, old| match new {
        None => Ok(old),
        Some(text) if text.is_empty() => Ok(None),
        Some(text) => bounded(field, &text.replace("\r\n", "\n")).map(Some),
    };
    let copy = match &input.copy {
        Some(all) if all.len() > MAX_PATTERNS => {
            let message = format!("`copy` stops at {MAX_PATTERNS} entries.");
            return Err(Error::new(Code::TooLarge, message, "Name a folder, or use `*`."));
        }
        Some(all) => all.iter().map(|it| pattern(it)).collect::<Result<_>>()?,
        None => old.copy,
    };
    let (base, setup) = (given("base", &input.base, old.base)?, &input.setup);
    Ok(Repository { path: old.path, base, setup: given("setup", setup, old.setup)?, copy })
}

fn bounded(field: &str, text: &str) -> Result<String> {
    if text.chars().count() <= MAX_CHARS && !text.contains('\0') {
        return Ok(text.trim_start_matches('\u{feff}').to_owned());
    }
    let message = format!("`{field}` takes plain text of at most 4,000 characters.");
    Err(Error::new(Code::TooLarge, message, "Shorten it. A long command can call a script."))
}

/// As it is written from the top of the repository, with `/` between its names.
fn pattern(text: &str) -> Result<String> {
    let path = bounded("copy", text)?.replace('\\', "/");
    let names: Vec<_> =
        path.split('/').map(str::trim).filter(|name| !["", "."].contains(name)).collect();
    let leaves = |name: &&str| *name == ".." || name.eq_ignore_ascii_case(".git");
    let starts_inside = names.first().is_some_and(|first| !first.starts_with('~'));
    if !starts_inside || names.iter().any(leaves) || path.contains(':') {
        let message = format!("“{path}” does not name a file inside the repository.");
        let hint = "Write it from the top of the repository, such as .env or config/*.local.";
        return Err(Error::new(Code::InvalidInput, message, hint));
    }
    Ok(names.join("/"))
}
