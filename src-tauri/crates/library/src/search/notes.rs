//! What a search could not look in, and what is still to come.

use city_protocol::{Result, agent::Mount};

use crate::{indexer::Indexer, reader::named, trouble::Trouble};

const EXAMPLES: u32 = 3;

/// How things stand with one mount.
pub struct Standing {
    pub is_level: bool,
    /// Whether the background is at work, or would be if it had any.
    pub is_running: bool,
    pub can_recognise: bool,
    pub can_embed: bool,
}

/// The notes, and whether nothing more is to come.
pub fn omissions(
    indexer: &Indexer,
    mount: &Mount,
    below: &str,
    Standing { is_level, is_running, can_recognise, can_embed }: Standing,
) -> Result<(Vec<String>, bool)> {
    let (tally, unread, scans) = indexer.with_index(|index| {
        let unread = index.unread(below, can_recognise, EXAMPLES)?;
        Ok((index.tally(below, can_recognise)?, unread, index.to_recognise(below, EXAMPLES + 1)?))
    })?;
    let name = &mount.name;
    let problem = indexer.problem().map(|why| format!("Not all of `{name}` was searched: {why}."));
    let mut notes = Vec::from_iter(problem);
    if !is_level {
        let waiting = tally.waiting;
        notes.push(format!("`{name}` is being indexed, with {waiting} files to go. Search again."));
    }
    let others = (tally.unread + tally.online_only) as usize - unread.len();
    let is_told = |path: &String| unread.iter().any(|(told, _)| told == path);
    let mut scans: Vec<_> = scans.iter().map(|(path, _)| path).collect();
    scans.retain(|path| !is_told(path));
    for (path, why) in &unread {
        notes.push(format!("`{}` was not searched: {why}.", named(mount, path)));
    }
    notes.extend((others > 0).then(|| format!("Nor were {others} more unread files in `{name}`.")));

    if !scans.is_empty() {
        let files = scans.iter().map(|path| format!("`{}`", named(mount, path)));
        let files = files.take(EXAMPLES as usize).collect::<Vec<_>>().join(", ");
        let more = if scans.len() > EXAMPLES as usize { " and other files" } else { "" };
        let left = tally.to_recognise;
        notes.push(match can_recognise {
            true => format!(
                "Scans and pictures in {files}{more} are still to be recognised ({left} to go), so \
                 their words were not searched. Search again later, or read one to have it at once."
            ),
            false => format!(
                "Scans and pictures in {files}{more} were not searched: {}.",
                Trouble::NO_SCAN_MODEL
            ),
        });
    }
    let is_embedding = can_embed && tally.to_embed > 0;
    if is_embedding {
        let left = tally.to_embed;
        notes.push(format!(
            "Meanings are still being indexed in `{name}` ({left} files to go), so those files were \
             searched by their words alone."
        ));
    }
    let is_to_come = is_running && (is_embedding || (can_recognise && tally.to_recognise > 0));
    Ok((notes, is_level && !is_to_come))
}
