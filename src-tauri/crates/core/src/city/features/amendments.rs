//! The constitution, and changes to it.

use std::iter::once;

use city_protocol::{
    AmendmentId,
    amendment::{Amendment, AmendmentStatus},
    commands::AmendmentsCall,
};
use city_rules::amendment::{Electorate, Event, reflect};

use super::prelude::*;

pub struct AmendmentsFeature;

impl Feature for AmendmentsFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        while let Some(closed) = next_tally(city)? {
            city.enter(&Actor::Core, closed.clone())?;
            logged(tell_proposer(city, &closed));
        }
        Ok(city.recorded()?.amendments.open().map(|it| it.expires_at).min())
    }

    fn obligations(&self, city: &CityView) -> Result<Vec<Owed>> {
        let recorded = city.recorded()?;
        let awaited =
            recorded.amendments.open().flat_map(|it| it.awaited.iter().map(move |to| (it, to)));
        let obligations = awaited.map(|(amendment, to)| Obligation {
            matter: Matter::Amendment(amendment.id.clone()),
            kind: EnvelopeKind::Amendment,
            // Each agent is asked once.
            seq: 0,
            from: amendment.proposed_by.clone(),
            to: to.clone(),
            conversation: ConversationId::of_amendment(&amendment.id),
            haste: Haste::Wakes,
            owes_call: true,
            seconds: None,
            bounded: false,
        });
        Ok(obligations.map(Owed::from).collect())
    }

    fn asks_about(&self, matter: &Matter) -> bool {
        matches!(matter, Matter::Amendment(_))
    }

    fn words(&self, city: &CityView, obligation: &Obligation) -> Result<String> {
        let amendment = amendment(city, about(obligation))?;
        let constitution = city.recorded()?.amendments.text();
        render("amendments/respond.md", json!({ "a": amendment, "constitution": constitution }))
    }

    fn ended(&self, city: &mut Effects, obligation: &Obligation, _: Ending) -> Result<()> {
        let id = amendment(city, about(obligation))?.id;
        city.enter(&Actor::Core, Event::Lapsed { id, agent: obligation.to.clone() })
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let amendments = city.recorded()?.amendments.iter();
        let unseen = amendments.filter(|it| it.needs_owner).map(|it| {
            let (matter, key) = (Matter::Amendment(it.id.clone()), format!("amendment:{}", it.id));
            let detail = format!("“{}”. Keep the change, or undo it.", it.title);
            Pending::about(matter, key, "Your agents changed the city rules", detail)
        });
        Ok(unseen.collect())
    }

    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        let amendments = &city.recorded()?.amendments;
        if amendments.is_changed() {
            let context = json!({ "text": amendments.text() });
            outfit.sections.push(render("amendments/constitution.md", context)?);
        }
        Ok(())
    }
}

fn about(obligation: &Obligation) -> Option<&AmendmentId> {
    if let Matter::Amendment(id) = &obligation.matter { Some(id) } else { None }
}

pub fn answer_amendments(
    city: &mut Effects,
    caller: &Caller,
    call: AmendmentsCall,
) -> Result<Reply> {
    use AmendmentsCall::*;
    let by = &caller.actor;
    let now = match call {
        ConstitutionGet(_, reply) => reply.with(city.recorded()?.amendments.constitution()),
        ConstitutionSet(input, reply) => {
            city.enact(caller, |_, recorded| recorded.amendments.rewritten(&input))?;
            reply.with(city.recorded()?.amendments.constitution())
        }
        AmendmentList(input, reply) => {
            let recorded = city.recorded()?;
            let electorate = electorate(city, recorded);
            let all = recorded.amendments.iter().rev();
            let wanted = all.filter(|it| input.id.as_deref().is_none_or(|id| id == it.id.as_str()));
            let shown = page(wanted, input.skip, input.limit).map(|it| electorate.shown(it));
            reply.with(shown.collect())
        }
        AmendmentPropose(mut input, reply) => {
            let name = city_store::spoken_slug(&input.title, "amendment");
            reply.with(amend(city, caller, |city, recorded| {
                // Naming a finding ends its drafts, so only the draft itself may name it.
                input.finding = input.finding.take().filter(|finding| {
                    let drafts = reflect::drafts(recorded);
                    drafts.iter().any(|it| it.finding == *finding && it.diff == input.diff)
                });
                let electorate = self::electorate(city, recorded);
                recorded.amendments.propose(input, name.as_str(), (by, city.now()), &electorate)
            })?)
        }
        AmendmentRespond(input, reply) => {
            let id =
                input.amendment_id.or_else(|| caller.conversation.as_ref()?.about("amendment"));
            let id = id.ok_or_else(|| {
                let hint = "List the amendments to find its id.";
                Error::new(Code::InvalidInput, "`amendmentId` is missing.", hint)
            })?;
            reply.with(amend(city, caller, |_, recorded| {
                recorded.amendments.respond(id, by, input.response, input.reason)
            })?)
        }
        AmendmentRule(input, reply) => reply.with(amend(city, caller, |_, recorded| {
            recorded.amendments.rule(input.amendment_id, input.ruling)
        })?),
        AmendmentReflect(_, reply) => reply.with(reflect::drafts(city.recorded()?)),
    };
    now.map(Reply::Now)
}

/// Takes a step, and gives the amendment as it stands once that step is counted.
fn amend(
    city: &mut Effects,
    caller: &Caller,
    rule: impl FnOnce(&CityView, &Recorded) -> Result<Event>,
) -> Result<Amendment> {
    caller.check_unsealed(city)?;
    let event = city.enact(caller, rule)?;
    logged(tell_proposer(city, &event));
    AmendmentsFeature.attend(city)?;
    amendment(city, event.id())
}

fn amendment(city: &CityView, id: Option<&AmendmentId>) -> Result<Amendment> {
    let recorded = city.recorded()?;
    let amendment = id.and_then(|id| recorded.amendments.get(id));
    let amendment = amendment.ok_or_else(|| Error::internal("an amendment is missing"))?;
    Ok(electorate(city, recorded).shown(amendment))
}

fn electorate(city: &CityView, recorded: &Recorded) -> Electorate {
    // A seat that no runtime holds is the owner, who rules on amendments and does not vote.
    let seat = once(city.files().seat()).filter(|seat| city.files().is_launched(&seat.slug));
    let agents = seat.chain(city.files().agents()).map(|agent| agent.slug.clone());
    Electorate::new(agents.collect(), &recorded.chronicle, city.now())
}

fn next_tally(city: &CityView) -> Result<Option<Event>> {
    let recorded = city.recorded()?;
    let any_open = recorded.amendments.open().next();
    Ok(any_open.and_then(|_| recorded.amendments.tally(&electorate(city, recorded), city.now())))
}

/// A ratified one needs no word: it is in every agent's instructions.
fn tell_proposer(city: &mut Effects, event: &Event) -> Result<()> {
    let Event::Closed { id, .. } = event else { return Ok(()) };
    let amendment = amendment(city, Some(id))?;
    let proposer = amendment.proposed_by.agent().filter(|it| city.agent(it).is_some());
    let Some(to) = proposer.cloned().filter(|_| amendment.status != AmendmentStatus::Ratified)
    else {
        return Ok(());
    };
    let text = render("amendments/news.md", json!({ "a": amendment }))?;
    let conversation = ConversationId::of_amendment(&amendment.id);
    let (kind, haste) = (EnvelopeKind::AmendmentNews, Haste::Rides);
    city.tell(Word { to, conversation, kind, haste, text, depth: 0 })
}
