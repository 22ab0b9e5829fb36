//! Checking what a step cites. One file can take a minute to read, so the writer never does it.

use city_protocol::{ConversationId, Result, Slug, committee::Citation};

use crate::city::{
    access::Caller,
    effects::Effects,
    slow::{Reply, staged},
};

/// Goes on with the citations in `evidence`, as an agent would find them in a conversation.
pub fn with_citations(
    city: &mut Effects,
    caller: &Caller,
    (agent, conversation): (&Slug, &ConversationId),
    evidence: Vec<String>,
    then: impl FnOnce(&mut Effects, &Caller, Vec<Citation>) -> Result<Reply> + Send + 'static,
) -> Result<Reply> {
    if evidence.is_empty() {
        return then(city, caller, Vec::new());
    }
    city.refresh();
    let reader = city.library().reader(city.reach(agent, Some(conversation)));
    staged(caller, move || Ok(reader.check_citations(evidence.iter().map(String::as_str))), then)
}
