//! Who is working on which files.

mod path;
#[cfg(test)]
mod tests;

use city_protocol::reservation::Reservation;

use crate::{prelude::*, text::cut};
pub use path::{Spot, tidy};

/// For one agent at a time.
const MAX_PATHS: usize = 500;
const MAX_NOTE_CHARS: usize = 500;
/// So that what a vanished agent held does not stay held.
const USUAL_MINUTES: u32 = 24 * 60;
const MOST_MINUTES: u32 = 365 * USUAL_MINUTES;

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "reservation.add")]
    Reserved(Hold),
    #[serde(rename = "reservation.release")]
    Released { agent: Actor, spots: Vec<Spot>, why: Why },
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Why {
    Asked,
    Expired,
    TaskEnded,
    AgentLeft,
}

/// A reservation, with where each of its paths really is.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Hold {
    pub agent: Actor,
    pub spots: Vec<Spot>,
    pub note: String,
    pub task_id: Option<TaskId>,
    pub reserved_at: Time,
    pub expires_at: Option<Time>,
}

impl Hold {
    pub fn is_live(&self, now: Time) -> bool {
        self.expires_at.is_none_or(|at| at > now)
    }

    pub fn shown(&self) -> Reservation {
        Reservation {
            agent: self.agent.clone(),
            paths: paths(&self.spots),
            note: self.note.clone(),
            task_id: self.task_id.clone(),
            reserved_at: self.reserved_at,
            expires_at: self.expires_at,
        }
    }

    /// One of its spots, and one of these that is the same, inside it or around it.
    fn overlap<'a>(&'a self, spots: &'a [Spot]) -> Option<(&'a Spot, &'a Spot)> {
        let mut pairs = self.spots.iter().flat_map(|held| spots.iter().map(move |it| (held, it)));
        pairs.find(|(held, it)| held.covers(it) || it.covers(held))
    }

    pub fn ended(&self, why: Why) -> Event {
        Event::Released { agent: self.agent.clone(), spots: self.spots.clone(), why }
    }
}

pub fn paths(spots: &[Spot]) -> Vec<String> {
    spots.iter().map(|spot| spot.path.clone()).collect()
}

pub fn check_count(paths: usize) -> Result<()> {
    if paths > MAX_PATHS {
        let message = format!("An agent can hold {MAX_PATHS} paths at most.");
        return Err(Error::new(Code::TooLarge, message, "Name their folder instead."));
    }
    Ok(())
}

pub fn expiry(now: Time, minutes: Option<u32>) -> Result<Time> {
    let minutes = minutes.unwrap_or(USUAL_MINUTES);
    if !(1..=MOST_MINUTES).contains(&minutes) {
        let message = format!("A reservation cannot last {minutes} minutes.");
        let hint = format!("Give a number from 1 to {MOST_MINUTES}.");
        return Err(Error::new(Code::InvalidInput, message, hint));
    }
    let span = jiff::SignedDuration::from_mins(minutes.into());
    jiff::Timestamp::from(now).checked_add(span).map(Time::from).map_err(Error::internal)
}

/// Oldest first.
#[derive(Debug, Clone, Default)]
pub struct Reservations(Vec<Hold>);

impl Reservations {
    /// With those whose expiry has not been entered yet.
    pub fn holds(&self) -> &[Hold] {
        &self.0
    }

    pub fn live(&self, now: Time) -> impl Iterator<Item = &Hold> {
        self.0.iter().filter(move |hold| hold.is_live(now))
    }

    /// The spot that an agent holds under exactly this name.
    pub fn listed(&self, agent: &Actor, path: &str) -> Option<&Spot> {
        let own = self.0.iter().filter(|hold| hold.agent == *agent);
        own.flat_map(|hold| &hold.spots).find(|spot| spot.path == path)
    }

    /// One clash refuses all of it. To reserve one's own path again renews it.
    pub fn reserve(&self, mut hold: Hold, now: Time) -> Result<Event> {
        let mut seen = std::collections::BTreeSet::new();
        hold.spots.retain(|spot| seen.insert(spot.place.clone()));
        let own = self.spots_of(&hold.agent, now).filter(|spot| !seen.contains(&spot.place));
        check_count(own.count() + hold.spots.len())?;
        crate::lesson::check_length("A reservation's note", &hold.note, MAX_NOTE_CHARS)?;
        for other in self.live(now).filter(|other| other.agent != hold.agent) {
            if let Some((held, wanted)) = other.overlap(&hold.spots) {
                return Err(clash(other, held, wanted, "reserved", now));
            }
        }
        Ok(Event::Reserved(hold))
    }

    /// Refuses to have these changed if anybody but `free` holds one, a part of one or its folder.
    pub fn refuse_held(&self, free: &[Actor], spots: &[Spot], now: Time) -> Result<()> {
        let mut others = self.live(now).filter(|other| !free.contains(&other.agent));
        others.try_for_each(|other| match other.overlap(spots) {
            Some((held, wanted)) => Err(clash(other, held, wanted, "changed", now)),
            None => Ok(()),
        })
    }

    /// Releases what lies within `named`, or everything if nothing is named.
    pub fn release(&self, agent: &Actor, named: &[Spot], now: Time) -> Result<Event> {
        let is_named = |held: &&Spot| named.is_empty() || named.iter().any(|it| it.covers(held));
        let (spots, kept): (Vec<_>, Vec<_>) = self.spots_of(agent, now).partition(is_named);
        for part in named.iter().filter(|part| !spots.iter().any(|held| part.covers(held))) {
            if let Some(Spot { path: whole, .. }) = kept.iter().find(|held| held.covers(part)) {
                let message = format!("`{}` is reserved as a part of `{whole}`.", part.path);
                let hint = format!("Release `{whole}`, and then reserve what you still need.");
                return Err(Error::new(Code::WrongState, message, hint));
            }
        }
        let spots = spots.into_iter().cloned().collect();
        Ok(Event::Released { agent: agent.clone(), spots, why: Why::Asked })
    }

    fn spots_of(&self, agent: &Actor, now: Time) -> impl Iterator<Item = &Spot> {
        self.live(now).filter(move |hold| hold.agent == *agent).flat_map(|hold| &hold.spots)
    }

    fn drop_spots(&mut self, agent: &Actor, spots: &[Spot]) {
        for hold in self.0.iter_mut().filter(|hold| hold.agent == *agent) {
            hold.spots.retain(|held| spots.iter().all(|spot| spot.place != held.place));
        }
        self.0.retain(|hold| !hold.spots.is_empty());
    }
}

fn clash(other: &Hold, held: &Spot, wanted: &Spot, done: &str, now: Time) -> Error {
    let until = other.expires_at.map(|at| time_left(now, at)).unwrap_or_default();
    let message =
        format!("`{}` was not {done}: {} holds `{}`{until}.", wanted.path, other.agent, held.path);
    Error::new(Code::Conflict, message, "Work on something else, or ask them to release it.")
        .owner_message(format!("`{}` is already reserved by `{}`.", held.path, other.agent))
        .owner_hint("Release that reservation first, or wait until it ends.")
}

/// It reads the same in every time zone, and to an agent that has no clock.
fn time_left(now: Time, end: Time) -> String {
    let seconds = jiff::Timestamp::from(end).as_second() - jiff::Timestamp::from(now).as_second();
    match seconds.unsigned_abs().div_ceil(60) {
        0 | 1 => " for another minute".to_owned(),
        minutes @ 2..=120 => format!(" for another {minutes} minutes"),
        minutes @ 121..=2880 => format!(" for another {} hours", minutes.div_ceil(60)),
        minutes => format!(" for another {} days", minutes.div_ceil(24 * 60)),
    }
}

impl Projection for Reservations {
    type Event = Event;

    fn apply(&mut self, record: &Record<&Event>) {
        match record.event {
            Event::Reserved(hold) => {
                self.drop_spots(&hold.agent, &hold.spots);
                self.0.push(hold.clone());
            }
            Event::Released { agent, spots, .. } => self.drop_spots(agent, spots),
        }
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        let (verb, spots, why) = match event {
            Event::Reserved(hold) => ("reserved paths", &hold.spots, String::new()),
            Event::Released { agent, spots, why } => {
                let why = match why {
                    Why::Asked => format!(" (held by {agent})"),
                    Why::Expired => format!(" (held by {agent} until they expired)"),
                    Why::TaskEnded => format!(" (held by {agent} until its task ended)"),
                    Why::AgentLeft => format!(" (held by {agent} until it left)"),
                };
                ("released paths", spots, why)
            }
        };
        let note = cut(&paths(spots).join(", "), 200) + &why;
        (!spots.is_empty()).then(|| Deed {
            verb: verb.to_owned(),
            matter: None,
            note,
            earlier: None,
        })
    }
}
