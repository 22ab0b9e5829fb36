//! Reading `settings.json`, and naming each line that does not do what it was meant to.

use city_protocol::city::Fault;
use city_store::slips;

use super::{MAX_AWAKE, STALLED_AFTER_SECONDS, Stored};
use crate::prelude::*;

const HELD: &str = "No agent starts until this is mended, or the file is moved away.";

/// What the file says and what is wrong with that, or why it says nothing.
pub fn read(path: &Path) -> Result<(Stored, Vec<Fault>), Fault> {
    if path.symlink_metadata().is_err() {
        return Ok(Default::default());
    }
    let fault = |line: Option<usize>, problem: String| Fault {
        path: path.to_owned(),
        line: line.and_then(|line| line.try_into().ok()),
        message: format!("{problem} {HELD}"),
    };
    let text = city_store::read_text(path)
        .map_err(|fault| Fault { message: format!("{} {HELD}", fault.message), ..fault })?;
    let stored: Stored = serde_json::from_str(&text)
        .map_err(|cause| fault(Some(cause.line()), format!("It cannot be read: {cause}.")))?;

    let line_of = |key: &str| text.lines().position(|it| it.contains(&format!("\"{key}\"")));
    let known = serde_json::to_value(Stored::default()).and_then(serde_json::from_value);
    let known: BTreeMap<String, Value> = known.unwrap_or_default();
    let mut problems = Vec::new();
    for key in stored.unknown.keys() {
        let meant = known.keys().find(|known| slips::resembles(key, known));
        problems.extend(meant.map(|meant| (key.as_str(), slips::misspelt(key, meant))));
    }
    for (key, value, range) in [
        ("maxAwake", stored.max_awake, MAX_AWAKE),
        ("stalledAfterSeconds", stored.stalled_after_seconds, STALLED_AFTER_SECONDS),
    ] {
        if value.is_some_and(|value| !range.contains(&value)) {
            problems.push((key, format!("`{key}` is from {} to {}.", range.start(), range.end())));
        }
    }
    let faults = problems.into_iter().map(|(key, it)| fault(line_of(key).map(|at| at + 1), it));
    let faults = faults.collect();
    Ok((stored, faults))
}
