//! The city's instructions, domains, roles and goal.

use crate::{
    Nothing,
    knowledge::{AddGuide, Guide, GuideTitle, SetGuide, WhichGuide},
};

commands! {
    KnowledgeCall {
        /// List the city's instructions, its goal, and every domain and role that it can use.
        KnowledgeList "knowledge.list" (Nothing) -> Vec<GuideTitle>, Owner (repeatable);
        /// Read one guide, with its version.
        KnowledgeGet "knowledge.get" (WhichGuide) -> Guide, Owner (repeatable);
        /// Replace a guide's text, unless it has changed since it was read.
        KnowledgeSet "knowledge.set" (SetGuide) -> Guide, Owner;
        /// Make a role or a domain of the city's own.
        KnowledgeAdd "knowledge.add" (AddGuide) -> Guide, Owner;
    }
}
