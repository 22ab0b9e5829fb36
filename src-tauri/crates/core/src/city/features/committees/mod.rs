//! A committee's commands: find the committee, check the evidence, ask the rules, store the event.

mod briefs;
mod dossier;
mod hooks;
mod listing;
mod news;
mod task;

use city_protocol::{
    city::City,
    commands::CommitteeCall,
    committee::{CityRef, Holder, Moved, Open, Reopen},
    frame,
};
use city_rules::committee::{
    self, Committee, Context, Event, Opening, Ruling, Vault, Verb, history,
};

use super::prelude::*;
use crate::city::journals::{LoadedCommittee, vanished};
pub use briefs::act;
pub use hooks::CommitteesFeature;
pub use listing::sitting;
pub use task::submit;

pub fn answer_committee(city: &mut Effects, caller: &Caller, call: CommitteeCall) -> Result<Reply> {
    use CommitteeCall::*;
    // Every verb's input names its committee in the same field.
    macro_rules! verb {
        ($input:ident, $reply:ident, $verb:expr) => {
            return self::verb(city, caller, $input.deliberation_id.clone(), $verb, |it| {
                $reply.with(it)
            })
        };
    }
    let now = match call {
        CommitteeOpen(input, reply) => reply.with(open_committee(city, caller, input)?),
        CommitteeReopen(input, reply) => reply.with(reopen_committee(city, caller, input)?),
        CommitteeRespond(it, reply) => verb!(it, reply, Verb::Respond(it)),
        CommitteeReveal(it, reply) => verb!(it, reply, Verb::Reveal(it)),
        CommitteeSynthesize(it, reply) => verb!(it, reply, Verb::Synthesize(it)),
        CommitteeFloorRequest(it, reply) => verb!(it, reply, Verb::RequestFloor(it)),
        CommitteeFloorPass(it, reply) => verb!(it, reply, Verb::Pass),
        CommitteeFloorGrant(it, reply) => verb!(it, reply, Verb::GrantFloor(it)),
        CommitteeFloorDeny(it, reply) => verb!(it, reply, Verb::DenyFloor(it)),
        CommitteeFloorRevoke(it, reply) => verb!(it, reply, Verb::RevokeFloor(it)),
        CommitteeReply(it, reply) => verb!(it, reply, Verb::Reply(it)),
        CommitteeDecide(it, reply) => verb!(it, reply, Verb::Decide(it)),
        CommitteeVerify(it, reply) => verb!(it, reply, Verb::Verify(it)),
        CommitteeReassign(it, reply) => verb!(it, reply, Verb::Reassign(it)),
        CommitteeRemind(it, reply) => verb!(it, reply, Verb::Remind),
        CommitteeReplan(it, reply) => verb!(it, reply, Verb::Replan(it)),
        CommitteeClose(it, reply) => verb!(it, reply, Verb::Close(it)),
        CommitteeCancel(it, reply) => verb!(it, reply, Verb::Cancel(it)),
        CommitteeChair(it, reply) => {
            verb!(it, reply, Verb::TakeChair(it.holder.unwrap_or(Holder::Owner)))
        }
        CommitteeGet(input, reply) => {
            reply.with(visible(city, caller, input.deliberation_id)?.record().clone())
        }
        CommitteeAct(input, reply) => {
            reply.with(briefs::act(city, visible(city, caller, input.deliberation_id)?)?)
        }
        CommitteeList(mut input, reply) => {
            input.limit = limit_for(caller, input.limit);
            return listed(reply, listing::list(city, &caller.actor, &input));
        }
        CommitteeHistory(_, reply) => {
            reply.with(history(city.committees().values().map(|loaded| &loaded.committee)))
        }
    };
    now.map(Reply::Now)
}

/// The committee that the caller names, or is in, if it may see it.
pub fn visible<'a>(
    city: &'a CityView,
    caller: &Caller,
    id: Option<DeliberationId>,
) -> Result<&'a Committee> {
    let here = match caller.conversation.as_ref().filter(|_| id.is_none()).map(|it| (it, it.task()))
    {
        Some((_, Some(task))) => caller.task(city, &task)?.deliberation_id.clone(),
        here => here.and_then(|(conversation, _)| conversation.committee()),
    };
    let hint = "List the committees to find its id.";
    let id = id
        .or(here)
        .ok_or_else(|| Error::new(Code::InvalidInput, "`deliberationId` is missing.", hint))?;
    city.journals().check_committee(&id)?;
    let committee = city.committees().get(&id).map(|loaded| &loaded.committee);
    committee.filter(|committee| committee.is_visible_to(&caller.actor)).ok_or_else(|| {
        Error::new(Code::NotFound, format!("There is no committee {id} that you can see."), hint)
    })
}

pub fn open_committee(city: &mut Effects, caller: &Caller, input: Open) -> Result<Moved> {
    if input.parent.is_some() {
        visible(city, caller, input.parent.clone())?;
    }
    let origin = caller.conversation.clone();
    found(city, caller, |_, context, here| committee::open(context, here, origin, input))
}

fn reopen_committee(city: &mut Effects, caller: &Caller, input: Reopen) -> Result<Moved> {
    found(city, caller, |city, context, here| {
        let parent = visible(city, caller, input.deliberation_id.clone())?;
        committee::reopen(context, here, caller.conversation.clone(), parent, input)
    })
}

fn found(
    city: &mut Effects,
    caller: &Caller,
    rule: impl FnOnce(&CityView, &Context, CityRef) -> Result<Opening>,
) -> Result<Moved> {
    let (roster, vault, at) = (city.files().roster(), Vault::new(), city.now());
    let actor = &caller.actor;
    let context =
        Context { actor, at, random: random(), roster: &roster, vault: &vault, citations: &[] };
    let City { id, address, name, .. } = city.files().city().clone();
    let opening = rule(city, &context, CityRef { id, address, name })?;
    let id = opening.id.clone();
    take_step(city, caller, &id, at, Ruling { event: Event::Opened(Box::new(opening)), seal: None })
}

fn verb(
    city: &mut Effects,
    caller: &Caller,
    id: Option<DeliberationId>,
    step: Verb,
    reply: impl FnOnce(Moved) -> Result<Json>,
) -> Result<Reply> {
    let committee = visible(city, caller, id)?;
    let id = committee.record().id.clone();
    let elsewhere =
        caller.conversation.as_ref().is_some_and(|it| it.committee().as_ref() != Some(&id));
    if elsewhere && matches!(step, Verb::Respond(_)) {
        // The owner can read any other conversation, so a position given there is not sealed.
        let message = "A position can be given only in its committee's own conversation.";
        let hint = "End your turn: the brief will reach you.";
        return Err(Error::new(Code::Sealed, message, hint));
    }
    reply(rule_on(city, caller, &id, step)?).map(Reply::Now)
}

fn rule_on(city: &mut Effects, caller: &Caller, id: &DeliberationId, step: Verb) -> Result<Moved> {
    let loaded = city.committees().get(id).ok_or_else(vanished)?;
    task::check(city, caller, &loaded.committee, &step)?;
    let citations = caller.citations();
    let (roster, at, actor) = (city.files().roster(), city.now(), &caller.actor);
    let vault = loaded.vault();
    let context =
        Context { actor, at, random: random(), roster: &roster, vault, citations: &citations };
    let ruling = loaded.committee.rule(&context, step)?;
    take_step(city, caller, id, at, ruling)
}

fn take_step(
    city: &mut Effects,
    caller: &Caller,
    id: &DeliberationId,
    at: Time,
    ruling: Ruling,
) -> Result<Moved> {
    let event = city.append_to_committee(id, caller, at, ruling)?;
    follow_through(city, id);
    let committee = &city.committees().get(id).ok_or_else(vanished)?.committee;
    Ok(reply_to_verb(city, committee, &caller.actor, &event))
}

/// Enters an event that no command gave.
fn enter(city: &mut Effects, id: &DeliberationId, event: Event) -> Result<Event> {
    let (core, at) = (Caller::new(Actor::Core, None), city.now());
    city.append_to_committee(id, &core, at, Ruling { event, seal: None })
}

/// Records all that follows from a change, and brings the tasks and the act level with it.
pub fn follow_through(city: &mut Effects, id: &DeliberationId) {
    if city.committees().get(id).is_none_or(LoadedCommittee::is_dormant) {
        return;
    }
    if !city.files().city().writable {
        return city.announce(id, news::announcement);
    }
    let roster = city.files().roster();
    while let Some(event) = city.committees().get(id).and_then(|it| it.follow_up(&roster)) {
        if logged(enter(city, id, event)).is_none() {
            break;
        }
    }
    city.announce(id, news::announcement);
    logged(task::follow(city, id));
    logged(briefs::write_derived(city, id));
    city.mark_changed(Topic::Committees, Some(id.as_str()));
    city.tell_owner(frame::Event::CommitteeChanged { deliberation_id: id.clone() });
}

/// The reply to the verb that caused `event`.
fn reply_to_verb(city: &CityView, committee: &Committee, actor: &Actor, event: &Event) -> Moved {
    let advice = committee.advice(actor, &city.files().roster());
    let decides_now = *actor == Actor::seat()
        && matches!(event, Event::Synthesized(_))
        && committee.record().floor.considering.is_empty();
    let how = decides_now.then(|| logged(briefs::decide_now(committee))).flatten();
    Moved {
        deliberation_id: committee.record().id.clone(),
        status: committee.record().status,
        request_id: match event {
            Event::FloorRequested(request) => Some(request.id.clone()),
            _ => None,
        },
        next: how.map(|how| format!("{how}\n{advice}")).unwrap_or(advice),
    }
}
