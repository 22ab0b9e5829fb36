//! The city's instructions, domains, roles and goal.

use city_protocol::{Result, commands::KnowledgeCall};

use crate::city::{access::Caller, effects::Effects, slow::Reply};

pub fn answer_knowledge(city: &mut Effects, _: &Caller, call: KnowledgeCall) -> Result<Reply> {
    use KnowledgeCall::*;
    let now = match call {
        KnowledgeList(_, reply) => reply.with(city.refresh().guides()),
        KnowledgeGet(input, reply) => {
            reply.with(city.refresh().guide(input.topic, input.id.as_ref())?)
        }
        KnowledgeSet(input, reply) => reply.with(city.edit(|files| files.set_guide(&input))?),
        KnowledgeAdd(input, reply) => reply.with(city.edit(|files| files.add_guide(&input))?),
    };
    now.map(Reply::Now)
}
