//! Whether a runtime's commands have left a program running.

use std::{collections::BTreeSet, fs};

/// The processes below a runtime at one moment.
pub struct Family(BTreeSet<u32>);

impl Family {
    pub fn of(runtime: Option<u32>) -> Self {
        let (mut all, mut pending) = (BTreeSet::new(), Vec::from_iter(runtime));
        while let Some(id) = pending.pop() {
            for thread in fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten() {
                let children =
                    fs::read_to_string(thread.path().join("children")).unwrap_or_default();
                let children = children.split_whitespace().filter_map(|id| id.parse().ok());
                pending.extend(children.filter(|id| all.insert(*id)));
            }
        }
        Self(all)
    }

    /// Only Linux tells, and elsewhere it must be assumed.
    pub fn has_grown_from(&self, earlier: &Self) -> bool {
        !cfg!(target_os = "linux") || self.0.difference(&earlier.0).any(|id| may_write(*id))
    }
}

/// One that has exited has no command line, and a runtime may start the city's tools late.
fn may_write(id: u32) -> bool {
    let line = fs::read(format!("/proc/{id}/cmdline")).unwrap_or_default();
    let mut words = line.split(|byte| *byte == 0);
    let is_ours =
        words.next().is_some_and(|it| it.ends_with(b"agents-city")) && words.next() == Some(b"mcp");
    !line.is_empty() && !is_ours
}
