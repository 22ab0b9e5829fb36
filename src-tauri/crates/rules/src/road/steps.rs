//! What comes of writing a letter, of a parcel's arrival, and of the owner's sorting.

use std::collections::VecDeque;

use city_protocol::{
    LetterId,
    road::{Author, Hold, LetterState, SendLetter},
};
use jiff::{SignedDuration, Timestamp};

use super::{Event, Kept, LETTERS_AN_HOUR, MAX_HOPS, Neighbour, Parcel, Roads, Sheet};
use crate::prelude::*;

/// Who is writing, from where and when.
pub struct Pen<'a> {
    pub actor: &'a Actor,
    pub conversation: Option<&'a ConversationId>,
    /// Our city's address.
    pub from: &'a str,
    pub id: LetterId,
    pub at: Time,
}

/// What a parcel calls for.
#[derive(Debug, Default, PartialEq)]
pub struct Arrival {
    pub event: Option<Event>,
    pub answer: Option<Parcel>,
    /// Whether the letters that the relay has taken must be sent again.
    pub resend: bool,
}

impl Roads {
    pub fn send(&self, pen: Pen, road: &Neighbour, input: SendLetter) -> Result<Event> {
        let thread = pen.conversation.and_then(|it| it.about::<LetterId>("road"));
        // The letter that the chair was woken for.
        let cause = thread.and_then(|thread| self.last_heard_in(&thread));
        let reply_to = match input.reply_to {
            Some(id) if self.on_road(&road.id, &id).is_none() => {
                let message = format!("There is no letter {id} on the road to {}.", road.address);
                return Err(Error::new(
                    Code::NotFound,
                    message,
                    "Check the letter and the address.",
                ));
            }
            Some(id) => Some(id),
            None => cause.filter(|it| it.letter.road == road.id).map(|it| it.letter.id.clone()),
        };
        let (author, hops) = if *pen.actor == Actor::Owner {
            (Author::Owner, 0)
        } else if is_spent(&self.way(&road.id).written, pen.at) {
            return Err(Error::new(
                Code::RateLimited,
                format!("You have written to {} {LETTERS_AN_HOUR} times this hour.", road.address),
                "Tell the owner what is left to say.",
            )
            .owner_hint("Write again in an hour."));
        } else if pen.conversation.is_some_and(ConversationId::is_with_owner) {
            (Author::Seat, 1)
        } else {
            // An external chair shows no cause, so it is taken to answer the road's last letter.
            let last = || self.letters_on(&road.id).next_back().filter(|it| it.letter.incoming);
            (Author::Seat, cause.or_else(last).map_or(0, |it| it.hops).saturating_add(1))
        };
        Ok(Event::Sent {
            road: road.id.clone(),
            from: pen.from.to_owned(),
            to: road.address.clone(),
            sheet: Sheet { id: pen.id, reply_to, author, hops, sent_at: pen.at, text: input.text },
        })
    }

    fn last_heard_in(&self, thread: &LetterId) -> Option<&Kept> {
        let letters = self.letters_on(&self.get(thread)?.letter.road).rev();
        letters.filter(|it| it.letter.incoming).find(|it| it.letter.thread == *thread)
    }

    /// Any parcel may come twice, or late, and then changes nothing. `to` is our city's address.
    pub fn arrive(
        &self,
        road: &Neighbour,
        trusted: bool,
        to: &str,
        parcel: Parcel,
        at: Time,
    ) -> Arrival {
        let way = self.way(&road.id);
        let has = |id: &LetterId| self.on_road(&road.id, id).is_some_and(|it| it.letter.incoming);
        let is_queued = |id: &LetterId| {
            self.on_road(&road.id, id).is_some_and(|it| it.letter.state == LetterState::Queued)
        };
        let answer = |parcel| Arrival { answer: Some(parcel), ..Arrival::default() };
        match parcel {
            Parcel::Letter { sheet, .. } if has(&sheet.id) => {
                answer(Parcel::Receipt { through: sheet.id })
            }
            Parcel::Letter { sheet, .. } if self.get(&sheet.id).is_some() => Arrival::default(),
            Parcel::Letter { after: Some(letter), .. } if !has(&letter) => {
                answer(Parcel::Lack { letter })
            }
            Parcel::Letter { sheet, .. } => {
                // The hops are as the sender counts them. The rate holds one that lies.
                let reasons = [
                    (!trusted, Hold::Untrusted),
                    (sheet.hops > MAX_HOPS, Hold::Hops),
                    (is_spent(&way.passed, at), Hold::Rate),
                ];
                let hold = reasons.into_iter().find_map(|(holds, why)| holds.then_some(why));
                let receipt = Parcel::Receipt { through: sheet.id.clone() };
                let (road, from, to) = (road.id.clone(), road.address.clone(), to.to_owned());
                let event = Event::Received { road, from, to, sheet, hold };
                Arrival { event: Some(event), ..answer(receipt) }
            }
            Parcel::Receipt { through } => Arrival {
                event: is_queued(&through).then_some(Event::Delivered { through }),
                ..Arrival::default()
            },
            Parcel::Knock { last } if has(&last) => answer(Parcel::Receipt { through: last }),
            Parcel::Knock { last } => answer(Parcel::Lack { letter: last }),
            Parcel::Lack { letter } => Arrival { resend: is_queued(&letter), ..Arrival::default() },
            Parcel::Greeting { at: said, .. } if way.greeted.is_some_and(|it| said <= it) => {
                Arrival::default()
            }
            Parcel::Greeting { at: said, .. } => Arrival {
                event: Some(Event::Greeted { road: road.id.clone(), at: said }),
                // Ours was turned away if it came before they had accepted us.
                answer: way.greeted.is_none().then_some(Parcel::Greeting { at, name: None }),
                resend: true,
            },
        }
    }

    pub fn pass(&self, letters: Vec<LetterId>) -> Result<Event> {
        let states = [LetterState::Held, LetterState::Dismissed];
        Ok(Event::Passed { letters: self.those_in(&states, letters)? })
    }

    pub fn dismiss(&self, letters: Vec<LetterId>) -> Result<Event> {
        let states = [LetterState::Held, LetterState::Passed];
        Ok(Event::Dismissed { letters: self.those_in(&states, letters)? })
    }

    fn those_in(&self, states: &[LetterState], mut ids: Vec<LetterId>) -> Result<Vec<LetterId>> {
        ids.retain(|id| self.get(id).is_some_and(|it| states.contains(&it.letter.state)));
        if ids.is_empty() {
            let hint = "It may have been dealt with already. Look at the road's letters again.";
            return Err(Error::new(Code::WrongState, "No such letter is waiting for you.", hint));
        }
        Ok(ids)
    }
}

/// Whether the hour's letters are used up. A clock that was set back does not prolong the hour.
fn is_spent(recent: &VecDeque<Time>, now: Time) -> bool {
    let is_in_hour = |at: &Time| {
        Timestamp::from(now).duration_since((*at).into()).abs() < SignedDuration::from_hours(1)
    };
    recent.len() >= LETTERS_AN_HOUR && recent.iter().all(is_in_hour)
}
