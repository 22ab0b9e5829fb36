//! Roads to other cities, and the letters that travel on them.

mod connecting;
mod courier;
mod letters;

use std::{
    collections::HashMap,
    sync::{Arc, mpsc},
    time::Instant,
};

use city_protocol::{
    Actor, Code, ConversationId, Error, LetterId, Result, Slug, Time,
    agent::Agent,
    city::Fault,
    commands::RoadsCall,
    committee::Lapse,
    matter::{Matter, Pending},
    road::{LetterState, Road},
};
use city_roads::safety_code;
use city_rules::{
    annals::Annals,
    errand::{Ending, Errand},
    road::{Event, Neighbour, Roads},
};
use serde_json::json;

use self::{
    connecting::{has_no_keys, on_another_relay},
    courier::Courier,
};
use super::{Caller, Reply, Writer, office::Office};
use crate::{
    logged,
    relay::{Account, Line, State, not_joined},
    words::render,
};

const EXCERPT_CHARS: usize = 140;

/// What the writer holds of this in memory alone.
#[derive(Default)]
pub struct Memory {
    /// `roads.json`, when the office last attended.
    known: Vec<Neighbour>,
    /// Read only in a city that has a remote road.
    account: Option<Account>,
    line: Option<Arc<Line>>,
    was_open: bool,
    couriers: HashMap<String, Courier>,
    /// Letters whose writers wait to hear whether they could leave. Dropping one releases them.
    leaving: Vec<(LetterId, mpsc::Sender<()>)>,
}

impl Memory {
    fn courier(&mut self, road: &str) -> &mut Courier {
        self.couriers.entry(road.to_owned()).or_default()
    }
}

pub struct RoadsOffice;

impl Office for RoadsOffice {
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        city.survey_roads();
        let roads = city.roads.known.clone();
        let due = roads.iter().filter_map(|road| logged(city.send_courier(road))?).min();

        let mut leaving = std::mem::take(&mut city.roads.leaving);
        leaving.retain(|(id, _)| city.may_soon_leave(id));
        city.roads.leaving = leaving;
        // A time is cut to the millisecond, and must not come before the instant that it stands for.
        let wait = |due: Instant| due.saturating_duration_since(Instant::now());
        let slack = std::time::Duration::from_millis(2);
        Ok(due.map(|due| (jiff::Timestamp::now() + (wait(due) + slack)).into()))
    }

    fn errands(&self, _: &Writer, annals: &Annals) -> Vec<Errand> {
        annals.roads.errands().collect()
    }

    fn words(&self, city: &Writer, errand: &Errand) -> Result<String> {
        let letter = city.letter(letter_of(errand)?)?;
        let earlier = letter.reply_to.as_ref().and_then(|id| city.letter(id).ok());
        let ours = earlier.filter(|earlier| !earlier.incoming);
        render("letter.md", json!({ "letter": letter, "ours": ours }))
    }

    fn ended(&self, city: &mut Writer, errand: &Errand, ending: Ending) -> Result<()> {
        let letter = letter_of(errand)?.clone();
        match ending {
            Ending::Heard { said } => {
                city.enter(&Actor::seat(), Event::Read { letter, remark: said })
            }
            Ending::Lapsed { why: Lapse::Stopped, .. } => {
                city.enter(&Actor::Owner, Event::Dismissed { letters: vec![letter] })
            }
            Ending::Lapsed { .. } => Ok(()),
        }
    }

    fn pending(&self, city: &Writer) -> Vec<Pending> {
        let needs = |road| [city.letters_waiting(road), city.letters_stuck(road)];
        city.roads.known.iter().flat_map(needs).flatten().collect()
    }

    fn audit(&self, city: &mut Writer) -> Vec<Fault> {
        let mut faults = Vec::new();
        city.files.roads(&mut faults);
        faults
    }

    fn keeps_watch(&self, city: &Writer) -> bool {
        city.roads.line.is_some()
    }

    fn instructions(
        &self,
        city: &Writer,
        agent: &Agent,
        conversation: &ConversationId,
    ) -> Result<Option<String>> {
        let roads = &city.roads.known;
        let may_write = agent.slug.is_seat() && ["chat", "road"].contains(&conversation.kind());
        let addresses: Vec<_> = roads.iter().map(|road| &road.address).collect();
        let words = || render("roads.md", json!({ "addresses": addresses }));
        (may_write && !roads.is_empty()).then(words).transpose()
    }
}

fn letter_of(errand: &Errand) -> Result<&LetterId> {
    match &errand.matter {
        Matter::Letter(id) => Ok(id),
        _ => Err(Error::internal("an errand has no letter")),
    }
}

/// What the owner must have approved on this computer, so that a city from elsewhere trusts nobody.
fn trust_mark(road: &Neighbour) -> String {
    json!(["trusted road", road.id, road.remote.as_ref().map(|it| &it.keys)]).to_string()
}

impl Writer {
    pub(super) fn answer_roads(&mut self, caller: &Caller, call: RoadsCall) -> Result<Reply> {
        use RoadsCall::*;
        let now = match call {
            RoadInvite(input, reply) => reply.with(self.invite(&input)?),
            RoadConnect(input, reply) => return self.connect(caller, input, reply),
            RoadDisconnect(input, reply) => return self.disconnect(caller, &input.address, reply),
            RoadTrust(input, reply) => reply.with(self.trust(&input)?),
            RoadList(_, reply) => {
                self.survey_roads();
                let roads = self.roads.known.iter().map(|road| self.road(road));
                reply.with(roads.collect::<Result<_>>()?)
            }
            LetterSend(input, reply) => return self.send_letter(caller, input, reply),
            LetterList(input, reply) => reply.with(self.list_letters(caller, &input)?),
            LetterPass(input, reply) => {
                reply.with(self.sort_letters(caller, &input.which, Roads::pass)?)
            }
            LetterDismiss(input, reply) => {
                reply.with(self.sort_letters(caller, &input.which, Roads::dismiss)?)
            }
        };
        now.map(Reply::Now)
    }

    fn neighbours(&self) -> Vec<Neighbour> {
        self.files.roads(&mut Vec::new())
    }

    fn neighbour(&self, query: &str) -> Result<Neighbour> {
        Neighbour::find(&self.neighbours(), query).cloned()
    }

    /// Reads the roads again, and holds the line to the relay for as long as one needs it.
    fn survey_roads(&mut self) {
        let known = self.neighbours();
        let has_remote = known.iter().any(|road| road.remote.is_some());
        let account = has_remote.then(|| logged(Account::read(&self.hub, &self.place.owner)));
        let account = account.flatten().flatten();
        let is_joined = account.as_ref().is_some_and(|it| it.membership.is_some());
        let line = (is_joined && self.files.city().writable)
            .then(|| self.hub.lines.hold(&self.hub, &self.place.owner, &self.runtime));
        let is_open = line.as_ref().is_some_and(|line| matches!(line.state(), State::Open(_)));

        let memory = &mut self.roads;
        memory.couriers.retain(|id, _| known.iter().any(|road| road.id == *id));
        if is_open && !memory.was_open {
            for courier in memory.couriers.values_mut() {
                courier.problem = None;
                courier.take_heart();
            }
        }
        (memory.known, memory.account, memory.line, memory.was_open) =
            (known, account, line, is_open);
    }

    fn is_local(&self, road: &Neighbour) -> bool {
        road.remote.is_none() && (road.local || road.owner() == self.place.owner.as_str())
    }

    fn is_trusted(&self, road: &Neighbour) -> bool {
        match road.trusted {
            Some(false) => false,
            _ if self.is_local(road) && road.owner() == self.place.owner.as_str() => true,
            Some(true) => self.has_seen(&trust_mark(road)),
            None => false,
        }
    }

    fn owner_reads_letters(&self) -> bool {
        let seat = Slug::seat();
        self.is_external(&seat) && self.database.token(&seat).is_ok_and(|token| token.is_none())
    }

    /// Why nothing can be tried on a road until the owner acts.
    fn obstacle(&self, road: &Neighbour) -> Option<Error> {
        let Some(remote) = &road.remote else {
            return (!self.is_local(road)).then(|| has_no_keys(road));
        };
        match self.roads.account.as_ref().and_then(|it| it.membership.as_ref()) {
            Some(membership) if membership.relay == remote.relay => None,
            Some(_) => Some(on_another_relay(road)),
            None => Some(not_joined()),
        }
    }

    /// Why its letters cannot leave now.
    fn problem(&self, road: &Neighbour) -> Option<Error> {
        let line = self.roads.line.as_ref().filter(|_| road.remote.is_some());
        self.obstacle(road).or_else(|| match line.map(|line| line.state()) {
            Some(State::Closed(error)) => Some(error),
            _ => self.roads.couriers.get(&road.id)?.problem.clone(),
        })
    }

    fn may_soon_leave(&self, id: &LetterId) -> bool {
        let kept = self.annals().ok().and_then(|annals| annals.roads.get(id));
        kept.is_some_and(|kept| {
            let road = self.roads.known.iter().find(|road| road.id == kept.road);
            let is_here = kept.letter.state == LetterState::Queued && !kept.letter.posted;
            is_here && road.is_some_and(|road| self.problem(road).is_none())
        })
    }

    fn road(&self, road: &Neighbour) -> Result<Road> {
        let (roads, city) = (&self.annals()?.roads, self.files.city());
        let code = road.remote.as_ref().zip(self.roads.account.as_ref()).map(|(theirs, ours)| {
            let ours = [city.id.as_str(), city.address.as_str(), ours.keys.as_str()];
            safety_code([ours, [&road.id, &road.address, &theirs.keys]])
        });
        let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        Ok(Road {
            id: road.id.clone(),
            address: road.address.clone(),
            name: road.name.clone(),
            local: self.is_local(road),
            trusted: self.is_trusted(road),
            safety_code: code,
            last_heard: roads.way(&road.id).last_heard,
            queued: count(roads.way(&road.id).queued()),
            waiting: count(roads.waiting(&road.id, self.owner_reads_letters()).len()),
            problem: self.problem(road),
        })
    }

    fn letters_waiting(&self, road: &Neighbour) -> Option<Pending> {
        let waiting = self.annals().ok()?.roads.waiting(&road.id, self.owner_reads_letters());
        let first = waiting.first()?;
        let words = first.text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
        let mut excerpt: String = words.take(EXCERPT_CHARS + 1).collect();
        if excerpt.pop().is_some() && first.text.chars().count() > EXCERPT_CHARS {
            excerpt.push('…');
        }
        Some(Pending {
            matter: Matter::Road(road.address.clone()),
            key: format!("letter/{}", first.id),
            title: match waiting.len() {
                1 => "A letter is waiting for you".to_owned(),
                count => format!("{count} letters are waiting for you"),
            },
            detail: format!("From {}: “{excerpt}”", road.address),
        })
    }

    /// A relay that is away comes back unasked. Any other trouble needs the owner.
    fn letters_stuck(&self, road: &Neighbour) -> Option<Pending> {
        let problem = self.problem(road).filter(|it| it.code != Code::Unavailable)?;
        let stops_incoming = matches!(problem.code, Code::NoKeychain | Code::Unauthenticated);
        let is_first = || self.roads.known.iter().find(|it| it.remote.is_some()) == Some(road);
        let has_letters = self.annals().ok()?.roads.unposted(&road.id).next().is_some();
        (if stops_incoming { is_first() } else { has_letters }).then(|| Pending {
            matter: Matter::Road(road.address.clone()),
            key: format!("road/{}/{}", road.id, problem.code),
            title: "Letters cannot travel".to_owned(),
            detail: problem.message,
        })
    }
}
