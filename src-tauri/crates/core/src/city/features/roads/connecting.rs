//! Inviting, connecting, trusting and disconnecting.

use city_protocol::{
    city::City,
    commands::Returns,
    road::{ConnectRoad, InvitationText, Invite, Road, TrustRoad},
};
use city_roads::Invitation;
use city_rules::road::{Event, Neighbour, Parcel};
use city_store::{files, owner_slug};

use super::{Memory, trust_mark};
use crate::{
    city::{features::prelude::*, writer::CityHandle},
    hub::Hub,
    relay::{Account, not_joined, public_servers},
};

/// The far end of a road that is to be made, with its writer if it is in this home folder.
type Found = (Neighbour, Option<CityHandle>);

pub fn invite(city: &mut Effects, input: &Invite) -> Result<InvitationText> {
    let account = Account::read(super::hub(city), &city.location().owner)?;
    let files = city.refresh();
    let mut invitation = Invitation::new(files.city(), &files.seat().role);
    let joined =
        account.filter(|_| !files.city().private).and_then(|it| it.remote().zip(it.membership));
    let remote = joined.is_some();
    if let Some((remote, membership)) = joined {
        invitation = invitation.through(remote, public_servers(super::hub(city), membership));
    }
    match &input.to {
        Some(to) if to.is_absolute() => files::write(to, invitation.file().as_bytes())?,
        Some(_) => {
            let message = "`to` must be an absolute path.";
            return Err(Error::new(Code::InvalidInput, message, "Give the whole path.")
                .at("to", "It must be a whole path, from the top of the disk."));
        }
        None => {}
    }
    Ok(InvitationText {
        file: invitation.file(),
        line: invitation.line(),
        message: invitation.message(),
        remote,
    })
}

pub fn connect(
    city: &mut Effects,
    caller: &Caller,
    input: ConnectRoad,
    reply: Returns<Road>,
) -> Result<Reply> {
    let (hub, ours) = (super::hub(city).clone(), city.refresh().city().clone());
    let (replace, this_end) = (input.replace == Some(true), local_road(&ours)?);
    let find = move || find(&hub, &ours, &input.other);
    staged(caller, find, move |city, caller, (road, other)| {
        let road = admit_road(city, road, replace)?;
        let runtime = city.computer().runtime.clone();
        // The far end is written first and off this thread, so two cities never wait on each other.
        let far_end = move || {
            let lay = move |far: &mut Effects| lay_road(far, admit_road(far, this_end, replace)?);
            other.map_or(Ok(()), |other| runtime.block_on(other.visit(lay)).map(drop))
        };
        staged(caller, far_end, move |city, _, ()| {
            let road = lay_road(city, road)?;
            reply.with(super::shown(city, &road)?).map(Reply::Now)
        })
    })
}

fn admit_road(city: &CityView, road: Neighbour, replace: bool) -> Result<Neighbour> {
    city.files().check_writable()?;
    if road.remote.is_some() {
        city.files().refuse_if_private(super::NO_REMOTE_ROADS)?;
    }
    let mut known = super::neighbours(city);
    known.extend_from_slice(city.recorded()?.roads.closed());
    road.told_apart(&known, &city.files().city().address, replace).admit(&known, replace)
}

/// Laying one that is there already changes nothing, and greets its far end again.
fn lay_road(city: &mut Effects, road: Neighbour) -> Result<Neighbour> {
    let known = super::neighbours(city);
    if !known.contains(&road) {
        let is_replaced = |it: &&Neighbour| it.address == road.address && it.id != road.id;
        known.iter().filter(is_replaced).try_for_each(|former| close_road(city, former))?;
        city.edit(|files| files.set_road(&road))?;
        let (id, address) = (road.id.clone(), road.address.clone());
        city.enter(&Actor::Owner, Event::Connected { road: id, address })?;
    }
    let at = city.now();
    let courier = city.own_mut::<Memory>().courier(&road.id);
    courier.stop_backing_off();
    if road.remote.is_some() {
        courier.owe(Parcel::Greeting { at, name: None });
    }
    city.attend(&Actor::Owner);
    Ok(road)
}

pub fn disconnect(
    city: &mut Effects,
    caller: &Caller,
    query: &str,
    reply: Returns<Road>,
) -> Result<Reply> {
    let road = super::neighbour(city, query)?;
    let shown = super::shown(city, &road)?;
    close_road(city, &road)?;
    let (hub, runtime, ours) =
        (super::hub(city).clone(), city.computer().runtime.clone(), city.location().id.clone());
    let far_end = move || {
        let close = move |far: &mut Effects| {
            let road = super::neighbours(far).into_iter().find(|it| it.id == ours.as_str());
            road.map_or(Ok(()), |road| close_road(far, &road))
        };
        // A city that has gone, or cannot be written, has no letters to stop.
        if let (None, Ok(far)) = (&road.remote, local_city(&hub, &road)) {
            crate::logged(runtime.block_on(far.visit(close)));
        }
        Ok(())
    };
    staged(caller, far_end, move |_, _, ()| reply.with(shown).map(Reply::Now))
}

fn close_road(city: &mut Effects, road: &Neighbour) -> Result<()> {
    let Neighbour { id, address, remote, .. } = road.clone();
    city.enter(&Actor::Owner, Event::Disconnected { road: id, address, remote })?;
    city.own_mut::<Memory>().couriers.remove(&road.id);
    city.edit(|files| files.remove_road(road))
}

pub fn trust(city: &mut Effects, input: &TrustRoad) -> Result<Road> {
    let road =
        Neighbour { trusted: Some(input.trusted), ..super::neighbour(city, &input.address)? };
    if input.trusted {
        city.mark_seen(&trust_mark(&road))?;
    }
    city.edit(|files| files.set_road(&road))?;
    super::shown(city, &road)
}

/// The writer of the city at a road's far end, if that is in this home folder.
pub fn local_city(hub: &Arc<Hub>, road: &Neighbour) -> Result<CityHandle> {
    hub.open(&at_home(hub, &owner_slug(road.owner()), &road.id).ok_or_else(|| {
        let message = format!("{} is no longer among the cities on this computer.", road.address);
        Error::new(
            Code::NotFound,
            message,
            "Restore it if it was archived, or disconnect the road.",
        )
    })?)
}

fn at_home(hub: &Hub, owner: &Slug, id: &str) -> Option<City> {
    hub.home(owner).cities().0.into_iter().find(|city| city.id.as_str() == id)
}

fn local_road(city: &City) -> Result<Neighbour> {
    if city.demo {
        let message = "The demo is thrown away when it ends, so it has no roads.";
        return Err(Error::new(Code::WrongState, message, "Connect cities of your own."));
    }
    Ok(Neighbour { local: true, ..Invitation::new(city, &Slug::blank()).neighbour()? })
}

fn find(hub: &Arc<Hub>, ours: &City, other: &str) -> Result<Found> {
    let city = if Invitation::is_meant_by(other) {
        let invitation = Invitation::theirs(other, &ours.id)?;
        let road = invitation.neighbour()?;
        match at_home(hub, &owner_slug(road.owner()), &road.id) {
            Some(city) => city,
            None if invitation.id == ours.id => ours.clone(),
            None => return check_relay(hub, &ours.owner, &invitation, &road).and(Ok((road, None))),
        }
    } else {
        hub.home(&ours.owner).find(other)?
    };
    if city.id == ours.id {
        let hint = "Give this city's invitation to the other, and accept the other's here.";
        return Err(Error::new(Code::InvalidInput, "A city cannot have a road to itself.", hint));
    }
    Ok((local_road(&city)?, Some(hub.open(&city)?)))
}

fn check_relay(hub: &Hub, owner: &Slug, invitation: &Invitation, road: &Neighbour) -> Result<()> {
    let theirs = road.remote.as_ref().ok_or_else(|| has_no_keys(road))?;
    let ours = Account::read(hub, owner)?.and_then(|account| account.remote());
    let place: String = invitation.servers.join(", ").chars().take(200).collect();
    let hint = format!("Ask whoever runs their relay ({place}) for a credential, and join it.");
    match ours {
        Some(ours) if ours.relay == theirs.relay => Ok(()),
        Some(_) => Err(on_another_relay(road).with_hint(hint)),
        None => Err(not_joined().with_hint(hint)),
    }
}

pub fn has_no_keys(road: &Neighbour) -> Error {
    Error::new(
        Code::InvalidInput,
        format!(
            "{} is not on this computer, and its invitation has no keys: it comes from the original \
             agents-city tool, or was written before its owner joined a relay.",
            road.address
        ),
        "Ask its owner to join your relay in City Hall, and then to send you a new invitation.",
    )
}

pub fn on_another_relay(road: &Neighbour) -> Error {
    let message =
        format!("{} is on another relay than the one that you have joined.", road.address);
    Error::new(Code::WrongState, message, "Join the same relay, and exchange invitations again.")
}
