//! The constitution, and changes to it.

use std::iter::once;

use city_protocol::{
    Actor, AmendmentId, Code, ConversationId, Error, Result, Time,
    agent::Agent,
    amendment::{Amendment, AmendmentStatus},
    commands::AmendmentsCall,
    conversation::EnvelopeKind,
    matter::{Matter, Pending},
};
use city_rules::{
    amendment::{Electorate, Event, reflect},
    annals::Annals,
    errand::{Ending, Errand, Haste},
};
use serde_json::json;

use super::{Caller, Reply, Writer, office::Office};
use crate::{logged, now, words::render};

pub struct AmendmentsOffice;

impl Office for AmendmentsOffice {
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        while let Some(closed) = city.next_tally()? {
            city.enter(&Actor::Core, closed.clone())?;
            logged(city.tell_proposer(&closed));
        }
        Ok(city.annals()?.amendments.open().map(|it| it.expires_at).min())
    }

    fn errands(&self, _: &Writer, annals: &Annals) -> Vec<Errand> {
        let awaited =
            annals.amendments.open().flat_map(|it| it.awaited.iter().map(move |to| (it, to)));
        let errands = awaited.map(|(amendment, to)| Errand {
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
        errands.collect()
    }

    fn words(&self, city: &Writer, errand: &Errand) -> Result<String> {
        let amendment = city.amendment(about(errand))?;
        let constitution = city.annals()?.amendments.text();
        render("amendments/respond.md", json!({ "a": amendment, "constitution": constitution }))
    }

    fn ended(&self, city: &mut Writer, errand: &Errand, _: Ending) -> Result<()> {
        let id = city.amendment(about(errand))?.id;
        city.enter(&Actor::Core, Event::Lapsed { id, agent: errand.to.clone() })
    }

    fn pending(&self, city: &Writer) -> Vec<Pending> {
        let amendments = city.annals().into_iter().flat_map(|it| it.amendments.iter());
        let unseen = amendments.filter(|it| it.needs_owner).map(|it| Pending {
            matter: Matter::Amendment(it.id.clone()),
            key: format!("amendment:{}", it.id),
            title: "Your agents changed their constitution".to_owned(),
            detail: format!("“{}”. Keep it, or repeal it.", it.title),
        });
        unseen.collect()
    }

    fn instructions(&self, city: &Writer, _: &Agent, _: &ConversationId) -> Result<Option<String>> {
        let changed = Some(&city.annals()?.amendments).filter(|it| it.is_changed());
        let section = |text| render("amendments/constitution.md", json!({ "text": text }));
        changed.map(|it| section(it.text())).transpose()
    }
}

fn about(errand: &Errand) -> Option<&AmendmentId> {
    if let Matter::Amendment(id) = &errand.matter { Some(id) } else { None }
}

impl Writer {
    pub(super) fn answer_amendments(
        &mut self,
        caller: &Caller,
        call: AmendmentsCall,
    ) -> Result<Reply> {
        use AmendmentsCall::*;
        let by = &caller.actor;
        let now = match call {
            ConstitutionGet(_, reply) => reply.with(self.annals()?.amendments.constitution()),
            ConstitutionSet(input, reply) => {
                self.enact(caller, |_, annals| annals.amendments.rewritten(&input))?;
                reply.with(self.annals()?.amendments.constitution())
            }
            AmendmentList(_, reply) => {
                let annals = self.annals()?;
                let electorate = self.electorate(annals);
                reply.with(annals.amendments.iter().rev().map(|it| electorate.shown(it)).collect())
            }
            AmendmentPropose(mut input, reply) => {
                let name = city_store::spoken_slug(&input.title, "amendment");
                reply.with(self.amend(caller, |city, annals| {
                    // Naming a finding ends its drafts, so only the draft itself may name it.
                    input.finding = input.finding.take().filter(|finding| {
                        let drafts = reflect::drafts(annals);
                        drafts.iter().any(|it| it.finding == *finding && it.diff == input.diff)
                    });
                    let electorate = city.electorate(annals);
                    annals.amendments.propose(input, name.as_str(), (by, now()), &electorate)
                })?)
            }
            AmendmentRespond(input, reply) => {
                let id =
                    input.amendment_id.or_else(|| caller.conversation.as_ref()?.about("amendment"));
                let id = id.ok_or_else(|| {
                    let hint = "List the amendments to find its id.";
                    Error::new(Code::InvalidInput, "`amendmentId` is missing.", hint)
                })?;
                reply.with(self.amend(caller, |_, annals| {
                    annals.amendments.respond(id, by, input.response, input.reason)
                })?)
            }
            AmendmentRule(input, reply) => reply.with(self.amend(caller, |_, annals| {
                annals.amendments.rule(input.amendment_id, input.ruling)
            })?),
            AmendmentReflect(_, reply) => reply.with(reflect::drafts(self.annals()?)),
        };
        now.map(Reply::Now)
    }

    /// Takes a step, and gives the amendment as it stands once that step is counted.
    fn amend(
        &mut self,
        caller: &Caller,
        rule: impl FnOnce(&Self, &Annals) -> Result<Event>,
    ) -> Result<Amendment> {
        self.check_unsealed(caller)?;
        let event = self.enact(caller, rule)?;
        logged(self.tell_proposer(&event));
        AmendmentsOffice.attend(self)?;
        self.amendment(event.id())
    }

    fn amendment(&self, id: Option<&AmendmentId>) -> Result<Amendment> {
        let annals = self.annals()?;
        let amendment = id.and_then(|id| annals.amendments.get(id));
        let amendment = amendment.ok_or_else(|| Error::internal("an amendment is missing"))?;
        Ok(self.electorate(annals).shown(amendment))
    }

    fn electorate(&self, annals: &Annals) -> Electorate {
        // A seat that no runtime holds is the owner, who rules on amendments and does not vote.
        let seat = once(self.files.seat()).filter(|seat| self.is_launched(&seat.slug));
        let agents = seat.chain(self.files.agents()).map(|agent| agent.slug.clone());
        Electorate::new(agents.collect(), &annals.chronicle, now())
    }

    fn next_tally(&self) -> Result<Option<Event>> {
        let annals = self.annals()?;
        let any_open = annals.amendments.open().next();
        Ok(any_open.and_then(|_| annals.amendments.tally(&self.electorate(annals), now())))
    }

    /// A ratified one needs no word: it is in every agent's instructions.
    fn tell_proposer(&mut self, event: &Event) -> Result<()> {
        let Event::Closed { id, .. } = event else { return Ok(()) };
        let amendment = self.amendment(Some(id))?;
        let proposer = amendment.proposed_by.agent().filter(|it| self.agent(it).is_some());
        let Some(to) = proposer.filter(|_| amendment.status != AmendmentStatus::Ratified) else {
            return Ok(());
        };
        let text = render("amendments/news.md", json!({ "a": amendment }))?;
        let conversation = ConversationId::of_amendment(&amendment.id);
        self.tell(to, conversation, EnvelopeKind::AmendmentNews, Haste::Rides, text)
    }
}
