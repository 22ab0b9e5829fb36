//! The committee: what each verb takes, and the record that the verbs build.

mod state;
mod verbs;

pub use state::*;
pub use verbs::*;

use crate::{DeliberationId, Time};

words! {
    pub enum Status {
        Collecting = "collecting",
        Review = "review",
        Deliberating = "deliberating",
        Executing = "executing",
        Verifying = "verifying",
        Verified = "verified",
        VerificationFailed = "verification_failed",
        Closed = "closed",
        Cancelled = "cancelled",
    }
}

impl Status {
    pub fn is_over(self) -> bool {
        matches!(self, Self::Closed | Self::Cancelled)
    }
}

words! {
    pub enum Stance {
        Support = "support",
        Oppose = "oppose",
        Conditional = "conditional",
        Abstain = "abstain",
    }
}

words! {
    #[derive(Default)]
    pub enum Authority {
        #[default]
        Recommend = "recommend",
        Decide = "decide",
        Execute = "execute",
    }
}

words! {
    pub enum Basis {
        NewEvidence = "new_evidence",
        Contradiction = "contradiction",
        Risk = "risk",
        Dependency = "dependency",
        Misrepresented = "misrepresented",
    }
}

words! {
    pub enum Verdict {
        Pass = "pass",
        Fail = "fail",
    }
}

words! {
    pub enum FloorStatus {
        Pending = "pending",
        Granted = "granted",
        Used = "used",
        Denied = "denied",
        Revoked = "revoked",
    }
}

words! {
    /// Who holds a committee's chair.
    pub enum Holder {
        Seat = "seat",
        Owner = "owner",
    }
}

words! {
    /// Whom a synthesis wakes.
    pub enum Hearing {
        Concerned = "concerned",
        Everyone = "everyone",
    }
}

words! {
    /// Something that a committee waits for.
    pub enum Step {
        Respond = "respond",
        Synthesize = "synthesize",
        Consider = "consider",
        RuleOnFloor = "rule_on_floor",
        Reply = "reply",
        Decide = "decide",
        Execute = "execute",
        Verify = "verify",
        Replan = "replan",
        Close = "close",
        Unblock = "unblock",
    }
}

words! {
    /// Why a step was not taken in time.
    pub enum Lapse {
        Deadline = "deadline",
        NoCall = "no_call",
        Failed = "failed",
        Stopped = "stopped",
        Removed = "removed",
    }
}

input! {
    #[derive(Default)]
    pub struct ListCommittees {
        /// Only those with this status.
        #[schemars(skip)]
        pub status: Option<Status>,
        /// Only those that are open, or only those that are over.
        #[schemars(skip)]
        pub open: Option<bool>,
        /// Only these.
        #[schemars(skip)]
        pub ids: Option<Vec<DeliberationId>>,
        /// Only those that have moved after this.
        #[schemars(skip)]
        pub since: Option<Time>,
        /// How many to pass over. An agent is given 50 at a time.
        pub skip: Option<u32>,
        /// The most to give.
        #[schemars(skip)]
        pub limit: Option<u32>,
    }
}
