//! What the journal holds about its ledger, and what it has taken from the ledger's files.

use crate::{prelude::*, text::cut};

const MAX_NOTE_CHARS: usize = 300;

/// These shapes are stored: add to them, and change nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all_fields = "camelCase")]
pub enum Event {
    /// The owner did something to the ledger as a whole, such as `founded polis`.
    #[serde(rename = "ledger.tend")]
    Tended { verb: String, note: String },
    /// `citizen` is the name of the agent's folder in the ledger.
    #[serde(rename = "ledger.join")]
    Joined { agent: Slug, citizen: String },
    #[serde(rename = "ledger.leave")]
    Left { agent: Slug },
    /// A line that someone else wrote in `chronicle.md`. `text` is all of it.
    #[serde(rename = "ledger.line")]
    Chronicled { text: String, by: Actor, at: Time, verb: String, note: String },
    /// A reservation came from the file, and so the file may end it.
    #[serde(rename = "ledger.reservation")]
    Reserved {
        agent: Actor,
        at: Time,
        #[serde(default)]
        places: Vec<String>,
    },
    /// An edit said more than a file may.
    #[serde(rename = "ledger.decline")]
    Declined { path: String, why: String },
}

#[derive(Debug, Clone, Default)]
pub struct Imports {
    /// Those that have left too.
    citizens: BTreeMap<Slug, String>,
    present: BTreeSet<Slug>,
    lines: BTreeMap<u32, String>,
    reservations: BTreeMap<(Actor, Time), Vec<String>>,
}

impl Imports {
    /// An agent's name in the ledger.
    pub fn citizen<'a>(&'a self, agent: &'a Slug) -> &'a str {
        self.citizens.get(agent).map_or(agent.as_str(), String::as_str)
    }

    /// Every agent that has ever joined, with its name in the ledger.
    pub fn citizens(&self) -> impl Iterator<Item = (&Slug, &str)> {
        self.citizens.iter().map(|(agent, citizen)| (agent, citizen.as_str()))
    }

    /// Who has joined or left, if these are the agents now.
    pub fn comings_and_goings(&self, agents: &BTreeSet<Slug>) -> Vec<Event> {
        let joined = |agent: &Slug| Event::Joined {
            agent: agent.clone(),
            citizen: self.citizen(agent).to_owned(),
        };
        let left =
            self.present.difference(agents).map(|agent| Event::Left { agent: agent.clone() });
        agents.difference(&self.present).map(joined).chain(left).collect()
    }

    /// The text of a line that was imported by this event.
    pub fn line(&self, seq: u32) -> Option<&str> {
        self.lines.get(&seq).map(String::as_str)
    }

    pub fn has_reservation(&self, agent: &Actor, at: Time) -> bool {
        self.reservations.contains_key(&(agent.clone(), at))
    }

    /// What the file's rows of this time have reserved, be it released since or not.
    pub fn places(&self, agent: &Actor, at: Time) -> &[String] {
        self.reservations.get(&(agent.clone(), at)).map_or(&[], Vec::as_slice)
    }
}

impl Projection for Imports {
    type Event = Event;

    fn apply(&mut self, record: &Record<&Event>) {
        match record.event.clone() {
            Event::Joined { agent, citizen } => {
                self.present.insert(agent.clone());
                self.citizens.insert(agent, citizen);
            }
            Event::Left { agent } => _ = self.present.remove(&agent),
            Event::Chronicled { text, .. } => _ = self.lines.insert(record.seq, text),
            Event::Reserved { agent, at, places } => {
                self.reservations.entry((agent, at)).or_default().extend(places);
            }
            Event::Tended { .. } | Event::Declined { .. } => {}
        }
    }

    fn deed(&self, event: &Event) -> Option<Deed> {
        let card = |agent: &Slug| Matter::Card(agent.clone());
        Some(match event {
            Event::Tended { verb, note } => Deed::new(verb, Matter::Ledger, note),
            Event::Joined { agent, .. } => Deed::new("registered citizen", card(agent), ""),
            Event::Left { agent } => Deed::new("removed citizen", card(agent), ""),
            Event::Chronicled { by, at, verb, note, .. } => Deed {
                verb: cut(verb, MAX_NOTE_CHARS),
                matter: None,
                note: cut(note, MAX_NOTE_CHARS),
                earlier: Some((by.clone(), *at)),
            },
            Event::Reserved { .. } => return None,
            Event::Declined { path, why } => {
                Deed::new("declined edit", Matter::Ledger, format!("{path}: {why}"))
            }
        })
    }
}
