//! Runs the rounds and calls the vote.

use std::{collections::BTreeSet, time::Duration};

use city_protocol::{
    Actor, ConversationId, Error, Result, Time,
    committee::Lapse,
    conversation::EnvelopeKind,
    matter::{Matter, Pending},
    motion::Motion,
};
use city_rules::{
    annals::Annals,
    errand::{Ending, Errand, Haste},
    motion::{self, Event, awaited},
};
use serde_json::json;

use crate::{
    city::{Writer, office::Office},
    logged, now,
    words::render,
};

pub struct MotionsOffice;

impl Office for MotionsOffice {
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        let open = || Ok::<_, Error>(city.annals()?.motions.open().map(|(motion, _)| motion));
        let due = open()?.filter_map(|motion| city.closing_time(motion)).min();
        let events: Vec<_> = open()?.filter_map(|motion| city.next_in(motion)).collect();
        for event in events {
            city.enter(&Actor::Core, event.clone())?;
            logged(city.announce_result(&event));
        }
        logged(city.write_motions());
        Ok(due)
    }

    fn errands(&self, _: &Writer, annals: &Annals) -> Vec<Errand> {
        let errands = annals.motions.open().flat_map(|(motion, seq)| {
            let voices: BTreeSet<_> = awaited(motion).filter_map(|(_, by)| by.agent()).collect();
            voices.into_iter().map(move |agent| Errand {
                matter: Matter::Motion(motion.id.clone()),
                kind: if motion.voting {
                    EnvelopeKind::MotionVote
                } else {
                    EnvelopeKind::MotionSpeech
                },
                seq,
                from: Actor::Core,
                to: agent.clone(),
                conversation: ConversationId::of_motion(&motion.id),
                haste: Haste::Wakes,
                owes_call: true,
                seconds: Some(motion.deadline_seconds),
                bounded: true,
            })
        });
        errands.collect()
    }

    fn words(&self, city: &Writer, errand: &Errand) -> Result<String> {
        let motion = motion_of(city, errand)?;
        let owed = awaited(motion).filter(|(_, by)| by.agent() == Some(&errand.to));
        let roles: Vec<_> = owed.map(|(role, _)| role).collect();
        render("motions/turn.md", json!({ "m": motion, "roles": roles }))
    }

    fn ended(&self, city: &mut Writer, errand: &Errand, ending: Ending) -> Result<()> {
        let Ending::Lapsed { why, .. } = ending else { return Ok(()) };
        let voice = Actor::Agent(errand.to.clone());
        let event = motion::silence(motion_of(city, errand)?, &voice, why);
        event.map_or(Ok(()), |event| city.enter(&Actor::Core, event))
    }

    fn pending(&self, city: &Writer) -> Vec<Pending> {
        let open = city.annals().into_iter().flat_map(|annals| annals.motions.open());
        let pending = open.filter_map(|(motion, seq)| {
            let title = match awaited(motion).any(|(_, by)| city.falls_to_owner(by)) {
                true if motion.voting => "A motion waits for your vote",
                true => "It is your turn to speak on a motion",
                false if city.may_yet_change(motion) && city.falls_to_owner(&motion.raised_by) => {
                    "The votes on your motion are in"
                }
                false => return None,
            };
            Some(Pending {
                matter: Matter::Motion(motion.id.clone()),
                key: format!("motion/{}/{seq}/{}", motion.id, motion.waiting.is_empty()),
                title: title.to_owned(),
                detail: motion.question.to_string(),
            })
        });
        pending.collect()
    }
}

fn motion_of<'a>(city: &'a Writer, errand: &Errand) -> Result<&'a Motion> {
    let Matter::Motion(id) = &errand.matter else { return Err(Error::internal("not a motion")) };
    city.annals()?.motions.get(id)
}

impl Writer {
    /// Whether it is the owner, or a seat that the owner holds.
    pub(in crate::city) fn falls_to_owner(&self, actor: &Actor) -> bool {
        actor.may_chair() && actor.agent().is_none_or(|seat| self.is_external(seat))
    }

    /// Whether the votes are in, and one was cast from outside, where a mind can still be changed.
    fn may_yet_change(&self, motion: &Motion) -> bool {
        let is_outside = |by: &Actor| by.agent().is_none_or(|agent| self.is_external(agent));
        motion.waiting.is_empty() && motion.votes.iter().any(|vote| is_outside(&vote.by))
    }

    /// When the core closes a motion whose votes are in, at the latest.
    fn closing_time(&self, motion: &Motion) -> Option<Time> {
        let grace = Duration::from_secs(motion.deadline_seconds.into());
        let due = jiff::Timestamp::from(motion.waiting_since) + grace;
        motion.waiting.is_empty().then(|| due.into())
    }

    /// What happens in a motion with no word from anyone.
    fn next_in(&self, motion: &Motion) -> Option<Event> {
        let Some(due) = self.closing_time(motion) else {
            let has_left = |by: &&Actor| by.agent().is_some_and(|it| self.agent(it).is_none());
            let gone = awaited(motion).map(|(_, by)| by).find(has_left)?;
            return motion::silence(motion, gone, Lapse::Removed);
        };
        // The last voter may replace its vote until its turn ends.
        let conversation = ConversationId::of_motion(&motion.id);
        let mut turns = self.desks.values().filter_map(|desk| desk.turn.as_ref());
        let is_live = turns.any(|turn| turn.mail.conversation == conversation);
        let is_settled = !is_live && !self.may_yet_change(motion);
        (is_settled || due <= now()).then(|| motion::count(motion))?
    }
}
