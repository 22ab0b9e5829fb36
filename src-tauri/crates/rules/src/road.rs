//! Roads to other cities, and the letters that travel on them.

mod neighbour;
mod parcel;
mod steps;
#[cfg(test)]
mod tests;

use std::collections::{HashMap, VecDeque};

use city_protocol::{
    LetterId,
    conversation::EnvelopeKind,
    road::{Author, Hold, Letter, LetterState},
};

use crate::{
    obligation::{Haste, Obligation},
    prelude::*,
};
pub use neighbour::{Neighbour, Remote};
pub use parcel::{Parcel, Sheet};
pub use steps::{Arrival, Pen};

/// How many letters chairs may exchange before an owner must let the next one through.
pub const MAX_HOPS: u32 = 6;
/// On each road: how many letters our chair may write, and how many may wake it unasked.
pub const LETTERS_AN_HOUR: usize = 20;

/// These shapes are stored: add to them, and change nothing. A `road` is its far city's id.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    #[serde(rename = "road.connected")]
    Connected { road: String, address: String },
    #[serde(rename = "road.disconnected")]
    Disconnected { road: String, address: String, remote: Option<Remote> },
    /// `at` is by their clock.
    #[serde(rename = "road.greeted")]
    Greeted { road: String, at: Time },
    /// The relay has taken a greeting that gives our city this name.
    #[serde(rename = "road.introduced")]
    Introduced { road: String, name: String },
    #[serde(rename = "letter.sent")]
    Sent { road: String, from: String, to: String, sheet: Sheet },
    /// The relay has taken this letter, and all before it.
    #[serde(rename = "letter.posted")]
    Posted { through: LetterId },
    /// What the relay took did not all arrive.
    #[serde(rename = "letter.missed")]
    Missed { road: String },
    #[serde(rename = "letter.delivered")]
    Delivered { through: LetterId },
    #[serde(rename = "letter.received")]
    Received { road: String, from: String, to: String, sheet: Sheet, hold: Option<Hold> },
    #[serde(rename = "letter.passed")]
    Passed { letters: Vec<LetterId> },
    #[serde(rename = "letter.dismissed")]
    Dismissed { letters: Vec<LetterId> },
    #[serde(rename = "letter.read")]
    Read { letter: LetterId, remark: String },
}

#[derive(Debug, Clone)]
pub struct Kept {
    pub letter: Letter,
    /// The owner's passing a letter sets this back to none.
    hops: u32,
}

/// A letter's place among all of the city's.
type Number = usize;

/// One road's share of the journal.
#[derive(Debug, Clone, Default)]
pub struct Way {
    pub last_heard: Option<Time>,
    /// What we last told its far end that our city is called.
    pub introduced: Option<String>,
    greeted: Option<Time>,
    letters: Vec<Number>,
    /// Ours with no receipt, of which the relay has taken the first `posted`.
    queued: VecDeque<Number>,
    posted: usize,
    held: BTreeSet<Number>,
    /// Those that the chair has yet to read, each with the event that passed it.
    unread: BTreeMap<Number, u32>,
    /// When the last few letters were written by our chair, or went straight to it.
    written: VecDeque<Time>,
    passed: VecDeque<Time>,
}

static UNTRAVELLED: Way = Way {
    last_heard: None,
    introduced: None,
    greeted: None,
    letters: Vec::new(),
    queued: VecDeque::new(),
    posted: 0,
    held: BTreeSet::new(),
    unread: BTreeMap::new(),
    written: VecDeque::new(),
    passed: VecDeque::new(),
};

#[derive(Debug, Clone, Default)]
pub struct Roads {
    letters: Vec<Kept>,
    numbers: HashMap<LetterId, Number>,
    ways: BTreeMap<String, Way>,
    closed: Vec<Neighbour>,
}

impl Way {
    pub fn queued(&self) -> usize {
        self.queued.len()
    }
}

impl Roads {
    pub fn way(&self, road: &str) -> &Way {
        self.ways.get(road).unwrap_or(&UNTRAVELLED)
    }

    /// The remote roads that were disconnected, with the keys that they had.
    pub fn closed(&self) -> &[Neighbour] {
        &self.closed
    }

    pub fn get(&self, id: &LetterId) -> Option<&Kept> {
        self.letters.get(*self.numbers.get(id)?)
    }

    fn on_road(&self, road: &str, id: &LetterId) -> Option<&Kept> {
        self.get(id).filter(|it| it.letter.road == road)
    }

    fn letters_on(&self, road: &str) -> impl DoubleEndedIterator<Item = &Kept> + use<'_> {
        self.way(road).letters.iter().map(|number| &self.letters[*number])
    }

    /// Newest first, from just before a letter or else from the end.
    pub fn back_from(&self, id: Option<&LetterId>) -> impl Iterator<Item = &Kept> + use<'_> {
        let end = id.map_or(self.letters.len(), |id| self.numbers.get(id).copied().unwrap_or(0));
        self.letters[..end].iter().rev()
    }

    /// The letters that wait for the owner, oldest first. One who chairs reads the chair's too.
    pub fn waiting(&self, road: &str, owner_chairs: bool) -> Vec<&Letter> {
        let way = self.way(road);
        let unread = way.unread.keys().filter(|_| owner_chairs);
        let numbers: BTreeSet<_> = way.held.iter().chain(unread).collect();
        let letters = numbers.into_iter().map(|number| &self.letters[*number].letter);
        letters.filter(|letter| letter.state != LetterState::Answered).collect()
    }

    /// The letters that have yet to leave, in order.
    pub fn unposted(&self, road: &str) -> impl Iterator<Item = Parcel> + use<'_> {
        let way = self.way(road);
        (way.posted..way.queued.len()).map(move |place| {
            let Kept { letter, hops, .. } = &self.letters[way.queued[place]];
            let before = place.checked_sub(1).map(|it| &self.letters[way.queued[it]]);
            let Letter { id, reply_to, author, sent_at, text, .. } = letter.clone();
            Parcel::Letter {
                sheet: Sheet { id, reply_to, author, hops: *hops, sent_at, text },
                after: before.map(|it| it.letter.id.clone()),
            }
        })
    }

    /// The last letter that the relay has taken, unless its receipt has come.
    pub fn last_posted(&self, road: &str) -> Option<&LetterId> {
        let way = self.way(road);
        Some(&self.letters[way.queued[way.posted.checked_sub(1)?]].letter.id)
    }

    pub fn obligations(&self) -> impl Iterator<Item = Obligation> {
        self.ways.values().flat_map(|way| &way.unread).map(|(number, seq)| {
            let letter = &self.letters[*number].letter;
            Obligation {
                matter: Matter::Letter(letter.id.clone()),
                kind: EnvelopeKind::Letter,
                seq: *seq,
                from: Actor::Core,
                to: Slug::seat(),
                conversation: ConversationId::of_thread(&letter.thread),
                haste: Haste::Wakes,
                owes_call: false,
                seconds: None,
                bounded: true,
            }
        })
    }

    fn way_mut(&mut self, road: &str) -> &mut Way {
        self.ways.entry(road.to_owned()).or_default()
    }

    fn edit(&mut self, id: &LetterId, change: impl FnOnce(&mut Kept, &mut Way, Number)) {
        let Some(&number) = self.numbers.get(id) else { return };
        let kept = &mut self.letters[number];
        let way = self.ways.entry(kept.letter.road.clone()).or_default();
        change(kept, way, number);
    }

    fn file(
        &mut self,
        road: &str,
        [from, to]: [&String; 2],
        sheet: &Sheet,
        incoming: bool,
    ) -> Number {
        let answered = sheet.reply_to.as_ref().and_then(|id| self.on_road(road, id));
        let answered = answered.map(|it| &it.letter);
        let letter = Letter {
            id: sheet.id.clone(),
            thread: answered.map_or(&sheet.id, |it| &it.thread).clone(),
            reply_to: answered.map(|it| it.id.clone()),
            road: road.to_owned(),
            from: from.clone(),
            to: to.clone(),
            incoming,
            author: sheet.author,
            text: sheet.text.clone(),
            sent_at: sheet.sent_at,
            state: if incoming { LetterState::Passed } else { LetterState::Queued },
            hold: None,
            cleared: false,
            posted: false,
            remark: None,
        };
        if let Some(id) = answered.filter(|it| it.incoming != incoming).map(|it| it.id.clone()) {
            if incoming {
                self.deliver(&id);
            }
            self.edit(&id, |kept, way, number| {
                kept.letter.state = LetterState::Answered;
                way.held.remove(&number);
                // The chair's own turn goes on, so that what it then tells the owner is kept.
                if sheet.author == Author::Owner {
                    way.unread.remove(&number);
                }
            });
        }
        let number = self.letters.len();
        self.numbers.insert(sheet.id.clone(), number);
        self.letters.push(Kept { letter, hops: sheet.hops });
        self.way_mut(road).letters.push(number);
        number
    }

    fn deliver(&mut self, through: &LetterId) {
        let Some(&last) = self.numbers.get(through) else { return };
        let way = self.ways.entry(self.letters[last].letter.road.clone()).or_default();
        let count = way.queued.partition_point(|number| *number <= last);
        way.posted = way.posted.saturating_sub(count);
        for number in way.queued.drain(..count) {
            let letter = &mut self.letters[number].letter;
            (letter.state, letter.posted) = (LetterState::Delivered, false);
        }
    }

    /// Notes that the relay has the first `count` of a road's queue, and no more.
    fn post(&mut self, road: &str, count: usize) {
        let way = self.ways.entry(road.to_owned()).or_default();
        for number in way.queued.range(count.min(way.posted)..count.max(way.posted)) {
            self.letters[*number].letter.posted = count > way.posted;
        }
        way.posted = count;
    }

    fn close(&mut self, road: &str) {
        self.post(road, 0);
        let way = self.ways.entry(road.to_owned()).or_default();
        for number in way.queued.drain(..) {
            self.letters[number].letter.state = LetterState::Withdrawn;
        }
        let (held, unread) = (std::mem::take(&mut way.held), std::mem::take(&mut way.unread));
        for number in held.into_iter().chain(unread.into_keys()) {
            settle(&mut self.letters[number].letter, LetterState::Dismissed);
        }
        way.greeted = None;
    }
}

fn settle(letter: &mut Letter, state: LetterState) {
    if letter.state != LetterState::Answered {
        letter.state = state;
    }
}

fn count(recent: &mut VecDeque<Time>, at: Time) {
    recent.push_back(at);
    recent.drain(..recent.len().saturating_sub(LETTERS_AN_HOUR));
}

impl Projection for Roads {
    type Event = Event;

    fn apply(&mut self, &Record { seq, at, event, .. }: &Record<&Event>) {
        match event {
            Event::Connected { road, address } => {
                self.closed.retain(|it| it.id != *road && it.address != *address);
            }
            Event::Disconnected { road, address, remote } => {
                self.close(road);
                self.closed.extend(remote.is_some().then(|| Neighbour {
                    id: road.clone(),
                    address: address.clone(),
                    own_address: None,
                    name: String::new(),
                    local: false,
                    trusted: None,
                    remote: remote.clone(),
                }));
            }
            Event::Greeted { road, at: said } => {
                let way = self.way_mut(road);
                (way.greeted, way.last_heard) = (Some(*said), Some(at));
            }
            Event::Introduced { road, name } => self.way_mut(road).introduced = Some(name.clone()),
            Event::Sent { road, from, to, sheet } => {
                let number = self.file(road, [from, to], sheet, false);
                let way = self.way_mut(road);
                way.queued.push_back(number);
                if sheet.author == Author::Seat {
                    count(&mut way.written, at);
                }
            }
            Event::Posted { through } => {
                let Some(&last) = self.numbers.get(through) else { return };
                let road = self.letters[last].letter.road.clone();
                let way = self.way(&road);
                self.post(&road, way.posted.max(way.queued.partition_point(|it| *it <= last)));
            }
            Event::Missed { road } => self.post(road, 0),
            Event::Delivered { through } => {
                self.deliver(through);
                self.edit(through, |_, way, _| way.last_heard = Some(at));
            }
            Event::Received { road, from, to, sheet, hold } => {
                self.file(road, [from, to], sheet, true);
                self.edit(&sheet.id, |kept, way, number| {
                    (way.last_heard, kept.letter.hold) = (Some(at), *hold);
                    if hold.is_some() {
                        kept.letter.state = LetterState::Held;
                        way.held.insert(number);
                    } else {
                        kept.letter.cleared = true;
                        way.unread.insert(number, seq);
                        count(&mut way.passed, at);
                    }
                });
            }
            Event::Passed { letters } => letters.iter().for_each(|id| {
                self.edit(id, |kept, way, number| {
                    (kept.letter.state, kept.letter.cleared) = (LetterState::Passed, true);
                    kept.hops = 0;
                    way.held.remove(&number);
                    way.unread.insert(number, seq);
                });
            }),
            Event::Dismissed { letters } => letters.iter().for_each(|id| {
                self.edit(id, |kept, way, number| {
                    settle(&mut kept.letter, LetterState::Dismissed);
                    way.held.remove(&number);
                    way.unread.remove(&number);
                });
            }),
            Event::Read { letter, remark } => self.edit(letter, |kept, way, number| {
                settle(&mut kept.letter, LetterState::Read);
                kept.letter.remark = Some(remark.clone()).filter(|it| !it.is_empty());
                way.unread.remove(&number);
            }),
        }
    }

    /// Members read the chronicle, so it has neither a letter's words nor the id that cites it.
    fn deed(&self, event: &Event) -> Option<Deed> {
        let (verb, address) = match event {
            Event::Connected { address, .. } => ("connected road", address),
            Event::Disconnected { address, .. } => ("disconnected road", address),
            Event::Sent { to, .. } => ("sent letter", to),
            Event::Received { from, .. } => ("received letter", from),
            Event::Passed { letters } => {
                ("passed letter", &self.get(letters.first()?)?.letter.from)
            }
            _ => return None,
        };
        Some(Deed::new(verb, Matter::Road(address.clone()), address))
    }
}
