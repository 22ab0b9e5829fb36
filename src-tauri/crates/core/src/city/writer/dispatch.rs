//! Takes each of a city's commands to its handler.

use city_protocol::{
    Result,
    commands::{CityCall, Declaration},
    frame::Request,
};
use serde_json::json;
use sha2::{Digest, Sha256};

use super::{agent_commands, city_commands, talk};
use crate::city::{
    OpenCity,
    access::{self, Caller, Credential},
    features::{
        adoption, amendments, changes, committees, documents, handoffs, knowledge, ledger, lessons,
        map, motions, reservations, roads, routines, routing, search, tasks, worktrees,
    },
    slow::{self, Reply, ReplyTo},
    topics, turns,
};

pub fn answer(city: &mut OpenCity, credential: &Credential, request: Request, reply: ReplyTo) {
    let answered = self::request(city, credential, request);
    slow::send_reply(city, answered, reply);
}

fn request(city: &mut OpenCity, credential: &Credential, request: Request) -> Result<Reply> {
    let command = Declaration::find(&request.command)?;
    let mut caller = access::authorise(city, credential, request.acting_as.as_deref(), command)?;
    // The key is written to journals. The salt keeps it from confirming a guess at a position.
    let whole =
        json!([city.journals.salt(), caller.actor, request.id, command.name, request.input]);
    let call = CityCall::read(command.name, request.input)?;
    if command.repeatable {
        return dispatch(city, &caller, call);
    }

    let key = hex::encode(Sha256::digest(whole.to_string()));
    if let Some(reply) = city.database.reply(&key)? {
        return Ok(Reply::Now(reply));
    }
    city.make_writable()?;
    (caller.request, caller.topic) = (Some(key), topics::topic_of(&call));
    caller.depth = turns::depth_after(city, credential, &caller);
    slow::carry_out(city, &caller, |city| dispatch(city, &caller, call))
}

fn dispatch(city: &mut OpenCity, caller: &Caller, call: CityCall) -> Result<Reply> {
    match call {
        CityCall::Whole(call) => city_commands::answer_whole(city, *call).map(Reply::Now),
        CityCall::Agents(call) => agent_commands::answer_agents(city, caller, *call),
        CityCall::Talk(call) => talk::answer_talk(city, caller, *call),
        CityCall::Committee(call) => committees::answer_committee(city.effects(), caller, *call),
        CityCall::Documents(call) => documents::answer_documents(city.effects(), caller, *call),
        CityCall::Changes(call) => changes::answer_changes(city.effects(), caller, *call),
        CityCall::Map(call) => map::answer_map(city.effects(), *call),
        CityCall::Knowledge(call) => knowledge::answer_knowledge(city.effects(), *call),
        CityCall::Tasks(call) => tasks::answer_tasks(city.effects(), caller, *call),
        CityCall::Routing(call) => routing::answer_routing(city.effects(), caller, *call),
        CityCall::Lessons(call) => lessons::answer_lessons(city.effects(), caller, *call),
        CityCall::Reservations(call) => {
            reservations::answer_reservations(city.effects(), caller, *call)
        }
        CityCall::Worktrees(call) => worktrees::answer_worktrees(city.effects(), caller, *call),
        CityCall::Ledger(call) => ledger::answer_ledger(city.effects(), caller, *call),
        CityCall::Roads(call) => roads::answer_roads(city.effects(), caller, *call),
        CityCall::Motions(call) => motions::answer_motions(city.effects(), caller, *call),
        CityCall::Handoffs(call) => handoffs::answer_handoffs(city.effects(), caller, *call),
        CityCall::Amendments(call) => amendments::answer_amendments(city.effects(), caller, *call),
        CityCall::Routines(call) => routines::answer_routines(city.effects(), caller, *call),
        CityCall::Adoption(call) => adoption::answer_adoption(city.effects(), caller, *call),
        CityCall::Search(call) => search::answer_search(city.view(), *call),
    }
}
