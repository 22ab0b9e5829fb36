//! Asks for each step that a committee waits for, and records those that are not taken.

use city_protocol::{
    Actor, ConversationId, Error, Result, Slug, Time,
    agent::{Access, Agent, Mount},
    committee::{Duty, Lapse, Step},
    matter::Matter,
};
use city_rules::{
    committee::{Committee, Verb, step_asked_by},
    obligation::{Ending, Obligation},
};

use super::{briefs, loans};
use crate::city::{
    access::Caller,
    effects::Effects,
    features::{Feature, tasks},
    turns::{Folders, Powers},
    view::CityView,
};

pub struct CommitteesFeature;

impl Feature for CommitteesFeature {
    fn obligations(&self, city: &CityView) -> Result<Vec<Obligation>> {
        let owed = city.committees().values().flat_map(|loaded| {
            let seconds = Some(loaded.committee.record().brief.deadline_seconds);
            loaded.owed().map(move |obligation| Obligation { seconds, ..obligation.clone() })
        });
        Ok(owed.collect())
    }

    fn asks_about(&self, matter: &Matter) -> bool {
        matches!(matter, Matter::Committee(_))
    }

    fn words(&self, city: &CityView, obligation: &Obligation) -> Result<String> {
        let (committee, duty) =
            duty_of(city, obligation).ok_or_else(|| Error::internal("no duty"))?;
        briefs::duty_words(city, &obligation.to, committee, duty)
    }

    fn ended(&self, city: &mut Effects, obligation: &Obligation, ending: Ending) -> Result<()> {
        let (why, detail) = match ending {
            Ending::Heard { said } => (Lapse::NoCall, said),
            Ending::Lapsed { why, detail } => (why, detail),
        };
        if let Matter::Committee(id) = &obligation.matter {
            super::lapse(city, id, &obligation.to, obligation.seq, why, &detail);
        }
        Ok(())
    }

    /// An external agent's deadline runs from this, so the original tool's times are not used.
    fn owed_since(&self, city: &CityView, obligation: &Obligation) -> Option<Time> {
        let (committee, duty) = duty_of(city, obligation)?;
        let loaded = city.committees().get(&committee.record().id)?;
        (!loaded.is_retold(duty.seq)).then_some(duty.since)
    }

    fn is_blocked(&self, city: &CityView, obligation: &Obligation) -> bool {
        duty_of(city, obligation)
            .is_some_and(|(committee, duty)| tasks::is_held_back(city, committee, duty.step))
    }

    fn is_overdue(&self, city: &CityView, obligation: &Obligation) -> bool {
        duty_of(city, obligation).is_some_and(|(_, duty)| duty.overdue.is_some())
    }

    /// A reminder asks anew for the step that a turn is already working on.
    fn is_asked_again(&self, city: &CityView, obligation: &Obligation) -> bool {
        let mut duties =
            committee_of(city, obligation).into_iter().flat_map(|it| &it.record().waiting);
        duties.any(|it| {
            it.actor.agent() == Some(&obligation.to)
                && Some(it.step) == step_asked_by(obligation.kind)
        })
    }

    /// A member's move changes what the chair owes, but the chair can take that in its stride.
    fn is_interrupted_by(&self, obligation: &Obligation, mover: &Actor) -> bool {
        let works = matches!(step_asked_by(obligation.kind), Some(Step::Execute | Step::Verify));
        if obligation.to.is_seat() && !works {
            return *mover == Actor::Owner;
        }
        mover.agent() != Some(&obligation.to)
    }

    fn call_owed(&self, city: &CityView, obligation: &Obligation) -> Option<String> {
        Some(
            committee_of(city, obligation)?
                .advice(&Actor::Agent(obligation.to.clone()), &city.roster()),
        )
    }

    fn retry(&self, city: &mut Effects, agent: &Slug) -> Result<()> {
        let is_late = |duty: &Duty| duty.actor.agent() == Some(agent) && duty.overdue.is_some();
        let owner = Caller::new(Actor::Owner, None);
        for summary in super::sitting(city).into_iter().filter(|it| it.waiting.iter().any(is_late))
        {
            super::rule_on(city, &owner, &summary.id, Verb::Remind, Vec::new())?;
        }
        Ok(())
    }

    fn journals_loaded(&self, city: &mut Effects) {
        let sound = city.committees().keys().filter(|id| city.check_committee(id).is_ok());
        for id in sound.cloned().collect::<Vec<_>>() {
            super::follow_through(city, &id);
        }
    }

    fn agent_left(&self, city: &mut Effects) {
        let open =
            city.committees().iter().filter(|(_, it)| !it.committee.record().status.is_over());
        for id in open.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            super::follow_through(city, &id);
        }
    }

    /// A member only gives a view, until a decision names it to carry that out or to check it.
    fn reach(
        &self,
        city: &CityView,
        agent: &Slug,
        conversation: Option<&ConversationId>,
        mounts: &mut Vec<Mount>,
    ) {
        let Some(id) = conversation.and_then(ConversationId::committee) else { return };
        let decisions = city.committees().get(&id).map(|it| &it.committee.record().decisions);
        let mut named = decisions.into_iter().flatten().flat_map(|it| [&it.executor, &it.verifier]);
        if !agent.is_seat() && !named.any(|named| named == agent) {
            mounts.iter_mut().for_each(|mount| mount.access = Access::Read);
        }
        mounts.extend(loans::lent(city, agent, &id));
    }

    fn powers(
        &self,
        city: &CityView,
        agent: &Agent,
        conversation: &ConversationId,
        powers: &mut Powers,
    ) {
        if let Some(id) = conversation.committee() {
            powers.lent = Folders::of(&loans::lent(city, &agent.slug, &id));
        }
    }
}

fn committee_of<'a>(city: &'a CityView, obligation: &Obligation) -> Option<&'a Committee> {
    let Matter::Committee(id) = &obligation.matter else { return None };
    Some(&city.committees().get(id)?.committee)
}

/// The step, if it is still owed.
fn duty_of<'a>(city: &'a CityView, obligation: &Obligation) -> Option<(&'a Committee, &'a Duty)> {
    let committee = committee_of(city, obligation)?;
    Some((committee, committee.duty(&obligation.to, obligation.seq)?))
}
