//! The constitution, and changes to it.

use crate::{
    Nothing,
    amendment::{self, Amendment, Constitution},
};

commands! {
    AmendmentsCall {
        /// Read the city's constitution.
        ConstitutionGet "constitution.get" (Nothing) -> Constitution, Anyone (repeatable), tool "constitution_read" in "chat" "amendment";
        /// Replace the constitution.
        ConstitutionSet "constitution.set" (amendment::SetConstitution) -> Constitution, Owner;
        /// List the amendments, newest first.
        AmendmentList "amendment.list" (amendment::ListAmendments) -> Vec<Amendment>, Anyone (repeatable);
        /// Propose a change to the constitution, when a rule keeps failing. The active agents vote.
        AmendmentPropose "amendment.propose" (amendment::ProposeAmendment) -> Amendment, Anyone, tool "amendment_propose" in "chat" "amendment";
        /// Give your response to an amendment. A later one replaces it.
        AmendmentRespond "amendment.respond" (amendment::RespondToAmendment) -> Amendment, Anyone, tool "amendment_respond" in "amendment";
        /// Keep or repeal a ratified amendment, or reject one that is proposed.
        AmendmentRule "amendment.rule" (amendment::RuleOnAmendment) -> Amendment, Owner;
        /// Draft amendments from the record of tasks. Nothing is proposed.
        AmendmentReflect "amendment.reflect" (Nothing) -> Vec<amendment::Reflection>, Anyone (repeatable);
    }
}
