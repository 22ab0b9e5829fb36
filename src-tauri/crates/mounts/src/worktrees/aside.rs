//! Moves the owner's own files out of a merge's way, and loses none of them.

use std::path::Path;

use city_protocol::{Code, Error, Result};

use crate::{At, Step, checkpoints::name_of_copy, rearrange};

/// Does `work` with each of `files` renamed as "NAME (your version)". If that fails, they have their
/// names again.
pub fn with_aside(
    checkout: &Path,
    files: &[String],
    work: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let at = |path| At { target: checkout.to_owned(), path };
    let is_there = |it: &At| matches!(it.look(), Ok(Some(_)));
    let beside = |from: At| {
        let name = |number| from.path.with_file_name(name_of_copy(&from.path, "your", number));
        let to = (1..).map(name).map(at).find(|it| !is_there(it))?;
        Some((from, to))
    };
    let present = files.iter().map(|file| at(file.into())).filter(is_there);
    let moves: Vec<_> = present.filter_map(beside).collect();

    let steps: Vec<_> = moves.iter().cloned().map(|(from, to)| Step::Move { from, to }).collect();
    rearrange(&steps, &[]).map_err(|(index, why)| {
        let file = moves.get(index).map(|(from, _)| from.path.as_path()).unwrap_or(checkout);
        let message = format!("Your version of {} could not be set aside: {why}.", file.display());
        Error::new(Code::Io, message, "Move it yourself, then try again.")
    })?;
    work().inspect_err(|_| {
        for (to, from) in moves {
            // One whose name has been taken meanwhile stays beside it.
            rearrange(&[Step::Move { from, to }], &[]).ok();
        }
    })
}
