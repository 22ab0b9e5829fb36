//! Mailboxes and turns: who owes what, whose turn begins, and what becomes of it.
//!
//! It reads the city's [`Base`], and calls no feature. The writer tells it what is [`Owed`], and
//! takes back to the features how each obligation ended.

mod agents;
pub mod attachments;
mod budget;
mod conversations;
mod endings;
mod gates;
mod mailbox;
mod obligations;
mod output;
mod permissions;
mod prelude;
mod process;
mod queue;
mod receipts;
mod schedule;
mod slot;
pub mod terminal;
pub mod transcript;
mod turn;

use std::collections::VecDeque;

pub use budget::Meter;
use gates::Gates;
pub use mailbox::{Announcement, Word};
pub use obligations::{Ended, Owed, committee_envelope};
use prelude::*;
pub use process::Launcher;

pub struct Turns {
    launcher: Launcher,
    slots: BTreeMap<Slug, AgentSlot>,
    /// What the features last said that agents owe.
    owed: BTreeMap<EnvelopeId, Owed>,
    /// What their features have yet to hear of.
    ended: VecDeque<Ended>,
    /// What external agents have been sent, and not yet told of.
    untold: Vec<Mail>,
    gates: Gates,
    meter: Meter,
    /// The depth of the envelopes that the message in hand gives rise to.
    depth: u32,
}

impl Turns {
    /// Takes up the mail that the last core left.
    pub fn load(city: &Base, launcher: Launcher) -> Result<Self> {
        let mut turns = Self {
            launcher,
            slots: BTreeMap::new(),
            owed: BTreeMap::new(),
            ended: VecDeque::new(),
            untold: Vec::new(),
            gates: Gates::new(city.inbox.clone()),
            meter: Meter::read(city)?,
            depth: 0,
        };
        for mail in city.database.unfinished_mail()? {
            if mail.begun {
                logged(transcript::close_entries_left(city, &mail));
            }
            turns.post(city, mail);
        }
        turns.untold.clear();
        Ok(turns)
    }

    fn slot(&mut self, agent: &Slug) -> &mut AgentSlot {
        self.slots.entry(agent.clone()).or_default()
    }

    fn turn_of(&self, agent: &Slug) -> Option<&Turn> {
        self.slots.get(agent)?.turn()
    }

    pub fn all_mail(&self) -> impl Iterator<Item = &Mail> {
        self.slots.values().flat_map(|slot| slot.queue.mails())
    }

    pub fn mail_for(&self, agent: &Slug) -> impl Iterator<Item = &Mail> + use<'_> {
        self.slots.get(agent).into_iter().flat_map(|slot| slot.queue.mails())
    }

    /// An agent's mail, but for what is still owed after its turn is over.
    pub fn live_mail_for(&self, agent: &Slug) -> impl Iterator<Item = &Mail> + use<'_> {
        self.slots.get(agent).into_iter().flat_map(|slot| slot.queue.unheld())
    }

    /// The envelopes that agents are working on now.
    pub fn running_mail(&self) -> impl Iterator<Item = &Mail> {
        self.slots.values().filter_map(AgentSlot::turn).map(Turn::mail)
    }

    /// The envelope of the turn in which an agent's runtime is still at work.
    pub fn mail_in_hand(&self, agent: &Slug) -> Option<&Mail> {
        self.turn_of(agent).filter(|turn| !turn.is_said()).map(Turn::mail)
    }

    /// Whether text is still streaming into this entry.
    pub fn is_saying(&self, agent: &Slug, conversation: &ConversationId, entry: u32) -> bool {
        let turn = self.turn_of(agent).filter(|turn| turn.mail().conversation == *conversation);
        turn.and_then(Turn::saying).is_some_and(|saying| saying.id == entry)
    }

    /// Why an agent's last turn failed.
    pub fn trouble(&self, agent: &Slug) -> Option<&Error> {
        self.slots.get(agent)?.trouble()
    }

    pub fn is_rate_limited(&self, agent: &Slug) -> bool {
        self.slots.get(agent).is_some_and(|slot| slot.limited_until().is_some())
    }

    pub fn meter(&self) -> &Meter {
        &self.meter
    }

    pub fn meter_mut(&mut self) -> &mut Meter {
        &mut self.meter
    }

    pub fn gates(&self) -> &Gates {
        &self.gates
    }

    /// Sets the depth of whatever is sent from now on, and gives what it was.
    pub fn set_depth(&mut self, depth: u32) -> u32 {
        std::mem::replace(&mut self.depth, depth)
    }
}
