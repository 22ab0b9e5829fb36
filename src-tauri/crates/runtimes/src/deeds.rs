//! When an agent's edits and commands really begin and end, for whoever watches its folders.
//!
//! A runtime announces a call and asks permission for it in either order, with no id in common. A call
//! that waits for the owner has been announced, and has not begun.

use std::{path::PathBuf, time::SystemTime};

use city_protocol::{agent::ToolKind, conversation::ToolStatus};
use tokio::sync::oneshot;

use crate::{action::Action, guard::Guard};

/// Something that can change files.
#[derive(Debug, Clone, PartialEq)]
pub enum Deed {
    /// Of these real paths.
    Edit(Vec<PathBuf>),
    /// A command or another tool, in its own words.
    Command(String),
}

#[derive(Debug)]
pub enum Doing {
    /// It is allowed, and begins when `hold` is dropped.
    About {
        number: u64,
        deed: Deed,
        hold: oneshot::Sender<()>,
    },
    Began {
        number: u64,
        deed: Deed,
        at: SystemTime,
    },
    /// It has not begun after all.
    Withdrawn {
        number: u64,
    },
    Ended {
        number: u64,
        at: SystemTime,
    },
    /// The turn is over, and a program that it started still runs.
    Lingering,
}

struct Call {
    number: u64,
    id: Option<String>,
    deed: Deed,
    has_asked: bool,
}

/// The calls of one turn that are not over.
pub struct Deeds {
    calls: Vec<Call>,
    counted: u64,
    /// When the runtime last said anything of a call.
    heard: SystemTime,
}

impl Deed {
    /// The city's own tools are left out, since the core knows what they do.
    pub(crate) fn of(action: &Action, guard: &Guard) -> Option<Self> {
        let mut paths: Vec<_> = guard.destinations(action).into_iter().flatten().collect();
        paths.dedup();
        match action.kind {
            ToolKind::Edit if !paths.is_empty() => Some(Self::Edit(paths)),
            ToolKind::Edit | ToolKind::Run | ToolKind::Other => {
                Some(Self::Command(action.detail.clone()))
            }
            ToolKind::Read | ToolKind::Search | ToolKind::Fetch | ToolKind::City => None,
        }
    }
}

impl Deeds {
    pub fn new() -> Self {
        Self { calls: Vec::new(), counted: 0, heard: SystemTime::now() }
    }

    fn add(&mut self, deed: Deed) -> usize {
        self.counted += 1;
        self.calls.push(Call { number: self.counted, id: None, deed, has_asked: false });
        self.calls.len() - 1
    }

    /// The runtime asks permission. Gives the deed's number.
    pub fn asked(&mut self, deed: &Deed) -> u64 {
        let unasked = |call: &Call| !call.has_asked;
        let same = self.calls.iter().position(|call| unasked(call) && call.deed == *deed);
        let at = same.or_else(|| self.calls.iter().rposition(unasked));
        let at = at.unwrap_or_else(|| self.add(deed.clone()));
        self.calls[at].has_asked = true;
        self.calls[at].number
    }

    /// The runtime says how a call stands.
    pub fn told(&mut self, id: &str, deed: Option<Deed>, status: ToolStatus) -> Vec<Doing> {
        let now = SystemTime::now();
        let (before, mut doings) = (std::mem::replace(&mut self.heard, now), Vec::new());
        let is_its_request = |call: &Call| call.id.is_none() && Some(&call.deed) == deed.as_ref();
        let known = self.calls.iter().position(|call| call.id.as_deref() == Some(id));
        let known = known.or_else(|| self.calls.iter().position(is_its_request));
        let Some(at) = known.or_else(|| Some(self.add(deed.clone()?))) else { return doings };
        let call = &mut self.calls[at];
        let number = call.number;
        call.id = Some(id.to_owned());
        match deed.filter(|_| !call.has_asked) {
            Some(deed) if known.is_none() || deed != call.deed => {
                // One that is only told of when it is over began some time after the last news.
                let at = if status == ToolStatus::Running { now } else { before };
                call.deed = deed.clone();
                doings.push(Doing::Began { number, deed, at });
            }
            None if !call.has_asked && status == ToolStatus::Running => {
                self.calls.remove(at);
                return vec![Doing::Withdrawn { number }];
            }
            _ => {}
        }
        if status != ToolStatus::Running {
            self.calls.remove(at);
            doings.push(Doing::Ended { number, at: now });
        }
        doings
    }
}

#[cfg(test)]
mod tests {
    use ToolStatus::{Done, Running};

    use super::*;

    fn run(command: &str) -> Deed {
        Deed::Command(command.to_owned())
    }

    fn told(deeds: &mut Deeds, id: &str, deed: Option<Deed>, status: ToolStatus) -> Vec<String> {
        let word = |doing| match doing {
            Doing::Began { number, .. } => format!("began {number}"),
            Doing::Withdrawn { number } => format!("withdrawn {number}"),
            Doing::Ended { number, .. } => format!("ended {number}"),
            other => format!("{other:?}"),
        };
        deeds.told(id, deed, status).into_iter().map(word).collect()
    }

    #[test]
    fn a_request_and_its_call_are_one_deed_in_either_order() {
        let deeds = &mut Deeds::new();
        assert_eq!(told(deeds, "a", Some(run("ls")), Running), ["began 1"]);
        assert_eq!(told(deeds, "b", Some(run("rm")), Running), ["began 2"]);
        assert_eq!([run("ls"), run("rm -r"), run("cp")].map(|it| deeds.asked(&it)), [1, 2, 3]);
        assert_eq!(told(deeds, "c", Some(run("cp")), Running), [""; 0]);
        assert_eq!(told(deeds, "c", Some(run("cp")), Done), ["ended 3"]);
        assert_eq!(told(deeds, "b", Some(run("rm -r")), Done), ["ended 2"]);
    }

    #[test]
    fn a_call_may_turn_out_to_be_a_read_or_be_told_only_when_it_is_over() {
        let deeds = &mut Deeds::new();
        told(deeds, "a", Some(run("")), Running);
        assert_eq!(told(deeds, "a", None, Running), ["withdrawn 1"]);
        assert_eq!(told(deeds, "a", None, Done), [""; 0]);
        assert_eq!(told(deeds, "b", Some(run("rm")), Done), ["began 2", "ended 2"]);
    }
}
