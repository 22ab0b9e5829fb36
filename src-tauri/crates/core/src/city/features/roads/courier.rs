//! Gets a road's letters to its far end. All that must outlast a crash is in the journal: a courier
//! knows only what to say next, and when.

use std::mem::discriminant;

use city_protocol::{LetterId, road::Hold};
use city_roads::Opened;
use city_rules::road::{Event, Neighbour, Parcel};
use tokio_util::task::AbortOnDropHandle;

use super::{Memory, connecting::local_city};
use crate::{city::features::prelude::*, hub::blocking, relay::State};

/// The most letters on one trip.
const LOAD: usize = 64;
/// One receipt covers all that came in this time.
const BETWEEN_ANSWERS: Duration = Duration::from_millis(200);
/// So that a relay cannot have letters sent without end, by repeating a request for them.
const BETWEEN_RESENDS: Duration = Duration::from_secs(5);
const RETRY: Backoff = Backoff { first: 1, longest: 60 };
const KNOCK: Backoff = Backoff { first: 10, longest: 60 * 60 };

/// In seconds. Each wait is twice the last.
struct Backoff {
    first: u64,
    longest: u64,
}

impl Backoff {
    fn after(&self, tries: u32) -> Instant {
        Instant::now() + Duration::from_secs(self.longest.min(self.first << tries.min(16)))
    }
}

pub struct Courier {
    /// Why the last trip failed.
    pub problem: Option<Error>,
    trip: Option<AbortOnDropHandle<()>>,
    /// The latest of each kind.
    answers: Vec<Parcel>,
    must_resend: bool,
    failures: u32,
    knocks: u32,
    may_leave: Instant,
    may_answer: Instant,
    may_resend: Instant,
    may_knock: Instant,
}

impl Default for Courier {
    fn default() -> Self {
        let now = Instant::now();
        Self {
            problem: None,
            trip: None,
            answers: Vec::new(),
            must_resend: false,
            failures: 0,
            knocks: 0,
            may_leave: now,
            may_answer: now,
            may_resend: now,
            may_knock: KNOCK.after(0),
        }
    }
}

impl Courier {
    pub fn owe(&mut self, answer: Parcel) {
        self.answers.retain(|it| discriminant(it) != discriminant(&answer));
        self.answers.push(answer);
    }

    pub fn is_out(&self) -> bool {
        self.trip.is_some()
    }

    /// For when the far end has spoken, the relay is back, or the road is laid again.
    pub fn stop_backing_off(&mut self) {
        (self.failures, self.may_leave) = (0, Instant::now());
        (self.knocks, self.may_knock) = (0, KNOCK.after(0));
    }

    /// What is to leave now. If that is nothing, when something will.
    fn pack(
        &mut self,
        letters: Vec<Parcel>,
        unanswered: Option<LetterId>,
    ) -> Result<Vec<Parcel>, Option<Instant>> {
        let now = Instant::now();
        let mut load = Vec::new();
        if now >= self.may_leave {
            if !self.answers.is_empty() && now >= self.may_answer {
                self.may_answer = now + BETWEEN_ANSWERS;
                load.append(&mut self.answers);
            }
            if let Some(last) = unanswered.clone().filter(|_| now >= self.may_knock) {
                self.knocks += 1;
                self.may_knock = KNOCK.after(self.knocks);
                load.push(Parcel::Knock { last });
            }
            if !letters.is_empty() && unanswered.is_none() {
                (self.knocks, self.may_knock) = (0, KNOCK.after(0));
            }
            if !load.is_empty() || !letters.is_empty() {
                return Ok([load, letters].concat());
            }
        }
        let waits = [
            (!letters.is_empty()).then_some(now),
            (!self.answers.is_empty()).then_some(self.may_answer),
            unanswered.map(|_| self.may_knock),
            self.must_resend.then_some(self.may_resend),
        ];
        Err(waits.into_iter().flatten().min().map(|due| due.max(self.may_leave)))
    }
}

/// How a trip ended: the last letter that was taken, and what could not be.
struct Trip {
    through: Option<LetterId>,
    /// The name in a greeting that was taken.
    introduced: Option<String>,
    failure: Option<(Error, Vec<Parcel>)>,
}

async fn carry<F: Future<Output = Result<()>>>(
    load: Vec<Parcel>,
    hand: impl Fn(Parcel) -> F,
) -> Trip {
    let (mut through, mut introduced) = (None, None);
    for (index, parcel) in load.iter().enumerate() {
        if let Err(error) = hand(parcel.clone()).await {
            return Trip { through, introduced, failure: Some((error, load[index..].to_vec())) };
        }
        match parcel {
            Parcel::Letter { sheet, .. } => through = Some(sheet.id.clone()),
            Parcel::Greeting { name, .. } => introduced.clone_from(name),
            _ => {}
        }
    }
    Trip { through, introduced, failure: None }
}

/// Sends off what is due on a road, and says when more will be.
pub fn send_courier(city: &mut Effects, road: &Neighbour) -> Result<Option<Instant>> {
    let session = match (&road.remote, city.own::<Memory>().line.as_ref().map(|line| line.state()))
    {
        _ if super::obstacle(city, road).is_some() => return Ok(None),
        (Some(remote), Some(State::Open(session))) => Some((session, remote.clone())),
        (Some(_), _) => return Ok(None),
        (None, _) => None,
    };
    let courier = city.own_mut::<Memory>().courier(&road.id);
    if courier.is_out() {
        return Ok(None);
    }
    let is_asked = courier.must_resend && Instant::now() >= courier.may_resend;
    if is_asked {
        (courier.must_resend, courier.may_resend) = (false, Instant::now() + BETWEEN_RESENDS);
    }
    // A city that has moved to this computer will never collect what the relay took for it.
    if (is_asked || session.is_none()) && city.recorded()?.roads.last_posted(&road.id).is_some() {
        city.enter(&Actor::Core, Event::Missed { road: road.id.clone() })?;
    }
    let (name, at) = (Some(city.files().city().name.clone()), city.now());
    if session.is_some() && city.recorded()?.roads.way(&road.id).introduced != name {
        city.own_mut::<Memory>().courier(&road.id).owe(Parcel::Greeting { at, name: None });
    }
    let roads = &city.recorded()?.roads;
    let letters = roads.unposted(&road.id).take(LOAD).collect();
    let unanswered = roads.last_posted(&road.id).cloned();
    let mut load = match city.own_mut::<Memory>().courier(&road.id).pack(letters, unanswered) {
        Ok(load) => load,
        Err(due) => return Ok(due),
    };
    // A greeting gives the name that the city has as it leaves.
    for parcel in &mut load {
        if let Parcel::Greeting { name: said, .. } = parcel {
            said.clone_from(&name);
        }
    }

    let (hub, writer, from) = (super::hub(city).clone(), city.remote(), city.location().id.clone());
    let (to, busy) = (road.clone(), super::hub(city).busy.hold());
    let hold = city.files().city().private.then_some(Hold::Private);
    let trip = async move {
        let (from, road, _busy) = (&from, to.clone(), busy);
        let trip = match &session {
            Some((session, remote)) => {
                carry(load, |parcel| session.post(from, &to.id, remote, parcel)).await
            }
            None => {
                let far = &blocking(move || local_city(&hub, &to)).await;
                let hand = |parcel| async move {
                    let (far, from) = (far.clone()?, from.clone());
                    far.visit(move |far| take_local(far, &from, parcel, hold)).await
                };
                carry(load, hand).await
            }
        };
        let back = move |city: &mut Effects| _ = crate::logged(end_trip(city, &road, trip));
        writer.send(back).await;
    };
    city.own_mut::<Memory>().courier(&road.id).trip =
        Some(AbortOnDropHandle::new(city.computer().runtime.spawn(trip)));
    Ok(None)
}

fn end_trip(city: &mut Effects, road: &Neighbour, trip: Trip) -> Result<()> {
    city.mark_changed(Topic::Roads, None);
    // At a local road's far end, to be taken is to be in the journal.
    let taken = trip.through.map(|through| match road.remote {
        Some(_) => Event::Posted { through },
        None => Event::Delivered { through },
    });
    let introduced = trip.introduced.map(|name| Event::Introduced { road: road.id.clone(), name });
    let noted = taken.into_iter().chain(introduced).try_for_each(|it| city.enter(&Actor::Core, it));
    let Some(courier) = city.own_mut::<Memory>().couriers.get_mut(&road.id) else { return noted };
    let failure = trip.failure.or(noted.clone().err().map(|error| (error, Vec::new())));
    (courier.trip, courier.problem) = (None, None);
    let Some((error, left)) = failure else {
        courier.failures = 0;
        return noted;
    };
    (courier.may_leave, courier.problem) = (RETRY.after(courier.failures), Some(error));
    courier.failures += 1;
    let is_answer = |it: &Parcel| !matches!(it, Parcel::Letter { .. } | Parcel::Knock { .. });
    let newer = std::mem::take(&mut courier.answers);
    left.into_iter().filter(is_answer).chain(newer).for_each(|answer| courier.owe(answer));
    noted
}

fn take_local(city: &mut Effects, from: &CityId, parcel: Parcel, hold: Option<Hold>) -> Result<()> {
    let is_it = |road: &Neighbour| road.id == from.as_str() && road.remote.is_none();
    let road = super::neighbours(city).into_iter().find(is_it).ok_or_else(|| {
        let message = format!("{} has no road back to this city.", city.files().city().address);
        Error::new(Code::NotFound, message, "Connect the two cities again.")
    })?;
    take_parcel(city, &road, parcel, hold).map(drop)
}

/// Returns once whatever it holds is on disk.
pub fn take_sealed(city: &mut Effects, opened: Opened) -> Result<()> {
    let refused = |why| Error::new(Code::Forbidden, why, "");
    let mut roads =
        super::neighbours(city).into_iter().filter(|_| *opened.recipient() == city.location().id);
    let road = roads.find(|road| road.id == opened.sender().as_str());
    let road = road.ok_or_else(|| refused("No road leads to its sender."))?;
    let parcel = road.remote.as_ref().and_then(|remote| opened.signed_by(&remote.keys));
    let parcel = parcel.ok_or_else(|| refused("It is not signed with its road's keys."))?;

    let (answer, resend) = take_parcel(city, &road, parcel, None)?;
    let courier = city.own_mut::<Memory>().courier(&road.id);
    courier.stop_backing_off();
    courier.must_resend |= resend;
    if let Some(answer) = answer {
        courier.owe(answer);
    }
    city.mark_changed(Topic::Roads, None);
    Ok(())
}

/// `held` has a letter wait for the owner, however far its road is trusted.
fn take_parcel(
    city: &mut Effects,
    road: &Neighbour,
    parcel: Parcel,
    held: Option<Hold>,
) -> Result<(Option<Parcel>, bool)> {
    let (trusted, to) = (super::is_trusted(city, road), &city.files().city().address);
    let name = if let Parcel::Greeting { name, .. } = &parcel { name.clone() } else { None };
    let mut arrival = city.recorded()?.roads.arrive(road, trusted, to, parcel, city.now());
    if let Some(Event::Received { hold, .. }) = &mut arrival.event {
        *hold = held.or(*hold);
    }
    // A greeting that comes again, or late, has no event.
    if let Some(name) = name.filter(|_| arrival.event.is_some()) {
        logged(super::renaming::rename_road(city, road, name));
    }
    arrival.event.map_or(Ok(()), |event| city.enter(&Actor::Core, event))?;
    Ok((arrival.answer, arrival.resend))
}
