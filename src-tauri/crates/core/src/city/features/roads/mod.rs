//! Roads to other cities, and the letters that travel on them.

mod connecting;
mod courier;
mod letters;
mod renaming;

use std::{collections::HashMap, sync::mpsc};

use city_protocol::{
    LetterId,
    city::Fault,
    commands::RoadsCall,
    committee::Lapse,
    road::{LetterState, Road},
};
use city_roads::safety_code;
use city_rules::road::{Event, Neighbour, Roads};

use super::prelude::*;
use crate::{
    hub::Hub,
    relay::{Account, Line, State, not_joined},
};
use connecting::{has_no_keys, on_another_relay};
use courier::Courier;
pub use courier::take_sealed;
pub use letters::cited_letters;

const NO_REMOTE_ROADS: &str = "it has no road to another computer";
const EXCERPT_CHARS: usize = 140;

/// What the writer holds of this in memory alone.
pub struct Memory {
    /// It leads to the other cities in this home folder, and to the relay.
    hub: Arc<Hub>,
    /// `roads.json`, when the feature last attended.
    known: Vec<Neighbour>,
    /// Read only in a city that has a remote road.
    account: Option<Account>,
    line: Option<Arc<Line>>,
    was_open: bool,
    /// The city's name, and the hub's count of renamings, when the feature last attended.
    name: Option<String>,
    renamings: Option<u64>,
    couriers: HashMap<String, Courier>,
    /// Letters whose writers wait to hear whether they could leave. Dropping one releases them.
    leaving: Vec<(LetterId, mpsc::Sender<()>)>,
}

impl Memory {
    pub fn new(hub: Arc<Hub>) -> Self {
        let (known, account, line, was_open, name, renamings, couriers, leaving) =
            Default::default();
        Self { hub, known, account, line, was_open, name, renamings, couriers, leaving }
    }

    fn courier(&mut self, road: &str) -> &mut Courier {
        self.couriers.entry(road.to_owned()).or_default()
    }
}

pub struct RoadsFeature;

impl Feature for RoadsFeature {
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        logged(renaming::follow_local_names(city));
        survey_roads(city);
        let roads = city.own::<Memory>().known.clone();
        let due = roads.iter().filter_map(|road| logged(courier::send_courier(city, road))?).min();

        let mut leaving = std::mem::take(&mut city.own_mut::<Memory>().leaving);
        let recorded = city.recorded()?;
        leaving.retain(|(id, _)| may_soon_leave(city, recorded, id));
        city.own_mut::<Memory>().leaving = leaving;
        // A time is cut to the millisecond, and must not come before the instant that it stands for.
        let wait = |due: Instant| due.saturating_duration_since(Instant::now());
        let slack = std::time::Duration::from_millis(2);
        Ok(due.map(|due| (jiff::Timestamp::now() + (wait(due) + slack)).into()))
    }

    fn obligations(&self, city: &CityView) -> Result<Vec<Owed>> {
        Ok(city.recorded()?.roads.obligations().map(Owed::from).collect())
    }

    fn asks_about(&self, matter: &Matter) -> bool {
        matches!(matter, Matter::Letter(_))
    }

    fn words(&self, city: &CityView, obligation: &Obligation) -> Result<String> {
        let letter = letters::letter(city, letter_of(obligation)?)?;
        let earlier = letter.reply_to.as_ref().and_then(|id| letters::letter(city, id).ok());
        let ours = earlier.filter(|earlier| !earlier.incoming);
        render("letter.md", json!({ "letter": letter, "ours": ours }))
    }

    fn ended(&self, city: &mut Effects, obligation: &Obligation, ending: Ending) -> Result<()> {
        let letter = letter_of(obligation)?.clone();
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

    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        let recorded = city.recorded()?;
        let needs = |road| [letters_waiting, letters_stuck].map(|need| need(city, recorded, road));
        Ok(city.own::<Memory>().known.iter().flat_map(needs).flatten().collect())
    }

    fn audit(&self, city: &CityView) -> Vec<Fault> {
        let mut faults = Vec::new();
        city.files().roads(&mut faults);
        faults
    }

    fn keeps_watch(&self, city: &CityView) -> Result<bool> {
        Ok(city.own::<Memory>().line.is_some())
    }

    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        let addresses: Vec<_> = city.own::<Memory>().known.iter().map(|it| &it.address).collect();
        let may_write = ["chat", "road"].contains(&outfit.conversation.kind());
        if may_write && outfit.agent.slug.is_seat() && !addresses.is_empty() {
            outfit.sections.push(render("roads.md", json!({ "addresses": addresses }))?);
        }
        Ok(())
    }
}

fn letter_of(obligation: &Obligation) -> Result<&LetterId> {
    match &obligation.matter {
        Matter::Letter(id) => Ok(id),
        _ => Err(Error::internal("a letter's obligation is about something else")),
    }
}

/// What the owner must have approved on this computer, so that a city from elsewhere trusts nobody.
fn trust_mark(road: &Neighbour) -> String {
    json!(["trusted road", road.id, road.remote.as_ref().map(|it| &it.keys)]).to_string()
}

pub fn answer_roads(city: &mut Effects, caller: &Caller, call: RoadsCall) -> Result<Reply> {
    use RoadsCall::*;
    let now = match call {
        RoadInvite(input, reply) => reply.with(connecting::invite(city, &input)?),
        RoadConnect(input, reply) => return connecting::connect(city, caller, input, reply),
        RoadDisconnect(input, reply) => {
            return connecting::disconnect(city, caller, &input.address, reply);
        }
        RoadTrust(input, reply) => reply.with(connecting::trust(city, &input)?),
        RoadList(_, reply) => {
            survey_roads(city);
            let roads = city.own::<Memory>().known.iter().map(|road| shown(city, road));
            reply.with(roads.collect::<Result<_>>()?)
        }
        LetterSend(input, reply) => return letters::send_letter(city, caller, input, reply),
        LetterList(input, reply) => reply.with(letters::list_letters(city, caller, &input)?),
        LetterPass(input, reply) => {
            reply.with(letters::sort_letters(city, caller, &input.which, Roads::pass)?)
        }
        LetterDismiss(input, reply) => {
            reply.with(letters::sort_letters(city, caller, &input.which, Roads::dismiss)?)
        }
    };
    now.map(Reply::Now)
}

fn hub(city: &CityView) -> &Arc<Hub> {
    &city.own::<Memory>().hub
}

fn neighbours(city: &CityView) -> Vec<Neighbour> {
    city.files().open_roads(&mut Vec::new())
}

fn neighbour(city: &CityView, query: &str) -> Result<Neighbour> {
    Neighbour::find(&neighbours(city), query).cloned().or_else(|error| {
        if Neighbour::find(&city.files().roads(&mut Vec::new()), query).is_ok() {
            city.files().refuse_if_private(NO_REMOTE_ROADS)?;
        }
        Err(error)
    })
}

/// Reads the roads again, and holds the line to the relay for as long as one needs it.
fn survey_roads(city: &mut Effects) {
    let known = neighbours(city);
    let has_remote = known.iter().any(|road| road.remote.is_some());
    let account = has_remote.then(|| logged(Account::read(hub(city), &city.location().owner)));
    let account = account.flatten().flatten();
    let is_joined = account.as_ref().is_some_and(|it| it.membership.is_some());
    let line = (is_joined && city.files().city().writable)
        .then(|| hub(city).lines.hold(hub(city), &city.location().owner, &city.computer().runtime));
    let is_open = line.as_ref().is_some_and(|line| matches!(line.state(), State::Open(_)));

    let memory = city.own_mut::<Memory>();
    memory.couriers.retain(|id, _| known.iter().any(|road| road.id == *id));
    if is_open && !memory.was_open {
        for courier in memory.couriers.values_mut() {
            courier.problem = None;
            courier.stop_backing_off();
        }
    }
    (memory.known, memory.account, memory.line, memory.was_open) = (known, account, line, is_open);
}

fn is_local(city: &CityView, road: &Neighbour) -> bool {
    road.remote.is_none() && (road.local || road.owner() == city.location().owner.as_str())
}

fn is_trusted(city: &CityView, road: &Neighbour) -> bool {
    match road.trusted {
        Some(false) => false,
        _ if is_local(city, road) && road.owner() == city.location().owner.as_str() => true,
        Some(true) => city.has_seen(&trust_mark(road)),
        None => false,
    }
}

fn owner_reads_letters(city: &CityView) -> bool {
    city.owner_is_seat().unwrap_or(false)
}

/// Why nothing can be tried on a road until the owner acts.
fn obstacle(city: &CityView, road: &Neighbour) -> Option<Error> {
    let Some(remote) = &road.remote else {
        return (!is_local(city, road)).then(|| has_no_keys(road));
    };
    match city.own::<Memory>().account.as_ref().and_then(|it| it.membership.as_ref()) {
        Some(membership) if membership.relay == remote.relay => None,
        Some(_) => Some(on_another_relay(road)),
        None => Some(not_joined()),
    }
}

/// Why its letters cannot leave now.
fn problem(city: &CityView, road: &Neighbour) -> Option<Error> {
    let line = city.own::<Memory>().line.as_ref().filter(|_| road.remote.is_some());
    obstacle(city, road).or_else(|| match line.map(|line| line.state()) {
        Some(State::Closed(error)) => Some(error),
        _ => city.own::<Memory>().couriers.get(&road.id)?.problem.clone(),
    })
}

fn may_soon_leave(city: &CityView, recorded: &Recorded, id: &LetterId) -> bool {
    recorded.roads.get(id).is_some_and(|kept| {
        let road = city.own::<Memory>().known.iter().find(|road| road.id == kept.letter.road);
        let is_here = kept.letter.state == LetterState::Queued && !kept.letter.posted;
        is_here && road.is_some_and(|road| problem(city, road).is_none())
    })
}

fn shown(city: &CityView, road: &Neighbour) -> Result<Road> {
    let (roads, here) = (&city.recorded()?.roads, city.files().city());
    let code =
        road.remote.as_ref().zip(city.own::<Memory>().account.as_ref()).map(|(theirs, ours)| {
            let ours = [here.id.as_str(), here.address.as_str(), ours.keys.as_str()];
            safety_code([ours, [&road.id, road.own_address(), &theirs.keys]])
        });
    let count = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
    Ok(Road {
        id: road.id.clone(),
        address: road.address.clone(),
        name: road.name.clone(),
        local: is_local(city, road),
        trusted: is_trusted(city, road),
        safety_code: code,
        last_heard: roads.way(&road.id).last_heard,
        queued: count(roads.way(&road.id).queued()),
        waiting: count(roads.waiting(&road.id, owner_reads_letters(city)).len()),
        problem: self::problem(city, road),
    })
}

fn letters_waiting(city: &CityView, recorded: &Recorded, road: &Neighbour) -> Option<Pending> {
    let waiting = recorded.roads.waiting(&road.id, owner_reads_letters(city));
    let first = waiting.first()?;
    let words = first.text.split_whitespace().flat_map(|word| word.chars().chain([' ']));
    let mut excerpt: String = words.take(EXCERPT_CHARS + 1).collect();
    if excerpt.pop().is_some() && first.text.chars().count() > EXCERPT_CHARS {
        excerpt.push('…');
    }
    let title = match waiting.len() {
        1 => "A letter is waiting for you".to_owned(),
        count => format!("{count} letters are waiting for you"),
    };
    let (key, detail) =
        (format!("letter/{}", first.id), format!("From {}: “{excerpt}”", road.address));
    Some(Pending::about(Matter::Road(road.address.clone()), key, &title, detail))
}

/// A relay that is away comes back unasked. Any other trouble needs the owner.
fn letters_stuck(city: &CityView, recorded: &Recorded, road: &Neighbour) -> Option<Pending> {
    let problem = problem(city, road).filter(|it| it.code != Code::Unavailable)?;
    let stops_incoming = matches!(problem.code, Code::NoKeychain | Code::Unauthenticated);
    let is_first =
        || city.own::<Memory>().known.iter().find(|it| it.remote.is_some()) == Some(road);
    let has_letters = recorded.roads.unposted(&road.id).next().is_some();
    let (matter, key) =
        (Matter::Road(road.address.clone()), format!("road/{}/{}", road.id, problem.code));
    let is_stuck = if stops_incoming { is_first() } else { has_letters };
    is_stuck
        .then(|| Pending::about(matter, key, "Letters cannot travel", problem.message_for_owner()))
}
