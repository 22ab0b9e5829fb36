//! Takes each of a city's commands to its handler.

use city_protocol::{
    commands::{CityCall, Declaration},
    frame::Request,
};

use super::{agent_commands, city_commands, talk};
use crate::{
    city::{
        OpenCity,
        access::{self, Caller, Credential},
        features::{self, ledger},
        slow::{self, Reply, ReplyTo},
    },
    prelude::*,
};

pub fn answer(city: &mut OpenCity, credential: Credential, request: Request, reply: ReplyTo) {
    let answered = self::request(city, credential, request);
    slow::send_reply(city, answered, reply);
}

fn request(city: &mut OpenCity, credential: Credential, mut request: Request) -> Result<Reply> {
    let command = Declaration::find(&request.command)?;
    let mut caller = access::authorise(city, &credential, request.acting_as.as_deref(), command)?;
    if request.sync.take() == Some(true)
        && let Ok(level) = ledger::level_ledger(city.effects(), false)
        && ledger::is_under_way(city.view())
    {
        return slow::then(level, move |city, _| self::request(city, credential, request));
    }
    let key = (!command.repeatable).then(|| city.journals.key_of(&caller.actor, &request));
    let step = features::citations::Step::of(command, &caller, &request.input);
    let call = CityCall::read(command.name, request.input)?;
    let Some(key) = key else { return dispatch(city, &caller, call) };

    if let Some(reply) = city.database.reply(&key)? {
        return Ok(Reply::Now(reply));
    }
    city.make_writable()?;
    (caller.request, caller.topic) = (Some(key), features::topic_of(&call));
    if let Credential::Token(_) = credential {
        caller.depth = city.turns.depth_after(&caller.slug());
    }
    slow::carry_out(city, &caller, |city| match step {
        Some(step) => step.take(city.effects(), &caller, call, features::answer),
        None => dispatch(city, &caller, call),
    })
}

fn dispatch(city: &mut OpenCity, caller: &Caller, call: CityCall) -> Result<Reply> {
    match call {
        CityCall::Whole(call) => city_commands::answer_whole(city, *call),
        CityCall::Agents(call) => agent_commands::answer_agents(city, caller, *call),
        CityCall::Talk(call) => talk::answer_talk(city, caller, *call),
        call => features::answer(city.effects(), caller, call),
    }
}
