//! Asks for each step that a committee waits for, and records those that are not taken.

use city_protocol::{
    committee::{Duty, Lapse, Step},
    overview::NeedSubject,
};
use city_rules::committee::{Committee, Verb, step_asked_by};

use super::{briefs, task};
use crate::city::{
    features::{prelude::*, verifiers},
    journals::LoadedCommittee,
    programs::Folders,
};

pub struct CommitteesFeature;

impl Feature for CommitteesFeature {
    fn obligations(&self, city: &CityView) -> Result<Vec<Owed>> {
        let owed =
            city.committees().values().flat_map(|loaded @ LoadedCommittee { committee, .. }| {
                let seconds = Some(committee.record().brief.deadline_seconds);
                loaded.owed().filter_map(move |obligation| {
                    let duty = committee.duty(&obligation.to, obligation.seq)?;
                    Some(Owed {
                        obligation: Obligation { seconds, ..obligation.clone() },
                        // An external agent's deadline runs from this, so the original tool's is not used.
                        since: (!loaded.is_retold(duty.seq)).then_some(duty.since),
                        // Without the city's journal, its worktree and its guardrails cannot be known.
                        is_blocked: task::holds_back(city, committee, duty.step) != Ok(false),
                        is_overdue: duty.overdue.is_some(),
                    })
                })
            });
        Ok(owed.collect())
    }

    fn asks_about(&self, matter: &Matter) -> bool {
        matches!(matter, Matter::Committee(_))
    }

    fn words(&self, city: &CityView, obligation: &Obligation) -> Result<String> {
        let gone = || Error::internal("a committee no longer waits for this step");
        let committee = committee_of(city, obligation).ok_or_else(gone)?;
        let duty = committee.duty(&obligation.to, obligation.seq).ok_or_else(gone)?;
        briefs::duty_words(city, &obligation.to, committee, duty)
    }

    fn ended(&self, city: &mut Effects, obligation: &Obligation, ending: Ending) -> Result<()> {
        let (why, detail) = match ending {
            Ending::Heard { said } => (Lapse::NoCall, said),
            Ending::Lapsed { why, detail } => (why, detail),
        };
        let Some(committee) = committee_of(city, obligation) else { return Ok(()) };
        let id = committee.record().id.clone();
        if let Some(event) = committee.lapse(&obligation.to, obligation.seq, why, &detail) {
            logged(super::enter(city, &id, event));
            super::follow_through(city, &id);
        }
        Ok(())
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

    /// A member's move changes what the chair owes, but need not cut the chair's turn short.
    fn is_interrupted_by(&self, obligation: &Obligation, mover: &Actor) -> bool {
        let works = matches!(step_asked_by(obligation.kind), Some(Step::Execute | Step::Verify));
        if obligation.to.is_seat() && !works {
            return *mover == Actor::Owner;
        }
        mover.agent() != Some(&obligation.to)
    }

    fn call_owed(&self, city: &CityView, obligation: &Obligation) -> Option<String> {
        let actor = Actor::Agent(obligation.to.clone());
        Some(committee_of(city, obligation)?.advice(&actor, &city.files().roster()))
    }

    fn retry(&self, city: &mut Effects, agent: &Slug) -> Result<()> {
        let is_late = |duty: &Duty| duty.actor.agent() == Some(agent) && duty.overdue.is_some();
        let owner = Caller::new(Actor::Owner, None);
        for summary in super::sitting(city).into_iter().filter(|it| it.waiting.iter().any(is_late))
        {
            super::rule_on(city, &owner, &summary.id, Verb::Remind)?;
        }
        Ok(())
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let pending =
            super::sitting(city).into_iter().filter(|it| it.needs_owner).map(|committee| {
                let step = committee.waiting.last().map_or(0, |duty| duty.seq);
                let (key, question) =
                    (format!("{}/{step}", committee.id), committee.question.clone());
                let about = NeedSubject::Committee { committee };
                Pending::new(about, key, "A committee is waiting for you", question)
            });
        Ok(pending.collect())
    }

    /// A member only gives a view, until a decision names it to carry that out or to check it.
    fn reach(&self, city: &CityView, reach: &mut Reach) -> Result<()> {
        let Some(id) = reach.conversation.and_then(ConversationId::committee) else {
            return Ok(());
        };
        let decisions = city.committees().get(&id).map(|it| &it.committee.record().decisions);
        let mut named = decisions.into_iter().flatten().flat_map(|it| {
            it.task_id.as_ref().map(|_| &it.executor).into_iter().chain([&it.verifier])
        });
        if !reach.agent.is_seat() && !named.any(|named| named == reach.agent) {
            reach.make_read_only();
        }
        reach.mounts.extend(verifiers::lent(city, reach.agent, &id)?);
        Ok(())
    }

    fn powers(
        &self,
        city: &CityView,
        of: (&Agent, &ConversationId),
        to: &mut Powers,
    ) -> Result<()> {
        if let Some(id) = of.1.committee() {
            to.lent = Folders::of(&verifiers::lent(city, &of.0.slug, &id)?);
        }
        Ok(())
    }

    fn journals_loaded(&self, city: &mut Effects) {
        let sound =
            city.committees().keys().filter(|id| city.journals().check_committee(id).is_ok());
        for id in sound.cloned().collect::<Vec<_>>() {
            super::follow_through(city, &id);
        }
    }

    fn agent_left(&self, city: &mut Effects) {
        let open = city.committees().iter().filter(|(_, it)| !it.is_over());
        for id in open.map(|(id, _)| id.clone()).collect::<Vec<_>>() {
            super::follow_through(city, &id);
        }
    }
}

fn committee_of<'a>(city: &'a CityView, obligation: &Obligation) -> Option<&'a Committee> {
    let Matter::Committee(id) = &obligation.matter else { return None };
    Some(&city.committees().get(id)?.committee)
}
