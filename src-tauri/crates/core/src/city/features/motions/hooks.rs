//! Runs the rounds and calls the vote.

use city_protocol::{committee::Lapse, motion::Motion};
use city_rules::motion::{self, Event, awaited};

use crate::city::features::{citations, prelude::*, readable};

pub struct MotionsFeature;

impl Feature for MotionsFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        let open = || Ok::<_, Error>(city.recorded()?.motions.open().map(|(motion, _)| motion));
        let due = open()?.filter_map(closing_time).min();
        let events: Vec<_> = open()?.filter_map(|motion| next_in(city, motion)).collect();
        for event in events {
            city.enter(&Actor::Core, event.clone())?;
            logged(super::announce_result(city, &event));
        }
        logged(readable::write(city, "motions", record));
        Ok(due)
    }

    fn obligations(&self, city: &CityView) -> Result<Vec<Owed>> {
        let recorded = city.recorded()?;
        let obligations = recorded.motions.open().flat_map(|(motion, seq)| {
            let voices: BTreeSet<_> = awaited(motion).filter_map(|(_, by)| by.agent()).collect();
            voices.into_iter().map(move |agent| Obligation {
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
        Ok(obligations.map(Owed::from).collect())
    }

    fn asks_about(&self, matter: &Matter) -> bool {
        matches!(matter, Matter::Motion(_))
    }

    fn words(&self, city: &CityView, obligation: &Obligation) -> Result<String> {
        let motion = motion_of(city, obligation)?;
        let owed = awaited(motion).filter(|(_, by)| by.agent() == Some(&obligation.to));
        let roles: Vec<_> = owed.map(|(role, _)| role).collect();
        render("motions/turn.md", json!({ "m": motion, "roles": roles }))
    }

    fn ended(&self, city: &mut Effects, obligation: &Obligation, ending: Ending) -> Result<()> {
        let Ending::Lapsed { why, .. } = ending else { return Ok(()) };
        let voice = Actor::Agent(obligation.to.clone());
        let event = motion::silence(motion_of(city, obligation)?, &voice, why);
        event.map_or(Ok(()), |event| city.enter(&Actor::Core, event))
    }

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let open = city.recorded()?.motions.open();
        let pending = open.filter_map(|(motion, seq)| {
            let title = match awaited(motion).any(|(_, by)| city.files().falls_to_owner(by)) {
                true if motion.voting => "A debate waits for your vote",
                true => "It is your turn to speak in a debate",
                false
                    if may_yet_change(city, motion)
                        && city.files().falls_to_owner(&motion.raised_by) =>
                {
                    "The votes in your debate are in"
                }
                false => return None,
            };
            let key = format!("motion/{}/{seq}/{}", motion.id, motion.waiting.is_empty());
            Some(Pending::about(Matter::Motion(motion.id.clone()), key, title, &motion.question))
        });
        Ok(pending.collect())
    }
}

fn motion_of<'a>(city: &'a CityView, obligation: &Obligation) -> Result<&'a Motion> {
    let Matter::Motion(id) = &obligation.matter else {
        return Err(Error::internal("a motion's obligation is about something else"));
    };
    city.recorded()?.motions.get(id)
}

/// Whether the votes are in, and one was cast from outside, where a mind can still be changed.
fn may_yet_change(city: &CityView, motion: &Motion) -> bool {
    let is_outside = |by: &Actor| by.agent().is_none_or(|agent| city.files().is_external(agent));
    motion.waiting.is_empty() && motion.votes.iter().any(|vote| is_outside(&vote.by))
}

/// When the core closes a motion whose votes are in, at the latest.
fn closing_time(motion: &Motion) -> Option<Time> {
    let grace = Duration::from_secs(motion.deadline_seconds.into());
    let due = jiff::Timestamp::from(motion.waiting_since) + grace;
    motion.waiting.is_empty().then(|| due.into())
}

/// What happens in a motion with no word from anyone.
fn next_in(city: &CityView, motion: &Motion) -> Option<Event> {
    let Some(due) = closing_time(motion) else {
        let has_left = |by: &&Actor| by.agent().is_some_and(|it| city.agent(it).is_none());
        let gone = awaited(motion).map(|(_, by)| by).find(has_left)?;
        return motion::silence(motion, gone, Lapse::Removed);
    };
    // The last voter may replace its vote until its turn ends.
    let conversation = ConversationId::of_motion(&motion.id);
    let is_live = city.turns().running_mail().any(|mail| mail.conversation == conversation);
    let is_settled = !is_live && !may_yet_change(city, motion);
    (is_settled || due <= city.now()).then(|| motion::count(motion))?
}

fn record(
    city: &CityView,
    recorded: &Recorded,
    matter: &Matter,
) -> Result<Option<(String, String)>> {
    let Matter::Motion(id) = matter else { return Ok(None) };
    let motion = recorded.motions.get(id)?;
    let names: BTreeMap<_, _> = motion.participants.iter().map(|it| (&it.role, &it.name)).collect();
    let cited = citations::of_record(city, &ConversationId::of_motion(id))?;
    let record = json!({ "m": motion, "names": names, "citations": cited });
    Ok(Some((id.to_string(), render("motions/record.md", record)?)))
}
