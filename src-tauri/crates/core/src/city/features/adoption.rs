//! What the owner must look over in a city that was made elsewhere.

use city_protocol::{adoption::Adoption, commands::AdoptionCall};

use super::{committees, prelude::*};

pub struct AdoptionFeature;

impl Feature for AdoptionFeature {
    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        if !city.files().city().writable {
            return Ok(Vec::new());
        }
        let findings = city.findings();
        let mut pending = Vec::new();
        let mut add = |key: &str, title: &str, detail: &str| {
            pending.push(Pending::about(
                Matter::Adoption,
                format!("adoption/{key}"),
                title,
                detail,
            ));
        };
        if findings.iter().any(|finding| finding.holds) {
            let detail = "Its agents came with commands or permissions, and wait until you have.";
            add("held", "Look over what came with this city", detail);
        } else if !findings.is_empty() {
            let detail = "Some were known only from a link, or from a repository's name.";
            add("mounts", "Check the folders that this city's agents have", detail);
        }
        if left_open(city).next().is_some() {
            let detail =
                "Nobody is asked anything until you continue them. You can also cancel them.";
            add("unfinished", "The original tool left committees open", detail);
        }
        Ok(pending)
    }

    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        if city.files().is_foreign() { city.files().check_seen(outfit.agent) } else { Ok(()) }
    }
}

pub fn answer_adoption(city: &mut Effects, _: &Caller, call: AdoptionCall) -> Result<Reply> {
    use AdoptionCall::*;
    let now = match call {
        AdoptionGet(_, reply) => reply.with(adoption_report(city)),
        AdoptionAccept(input, reply) => {
            accept_findings(city, &input.ids)?;
            reply.with(adoption_report(city))
        }
        AdoptionContinue(input, reply) => {
            continue_committee(city, &input.deliberation_id)?;
            reply.with(adoption_report(city))
        }
    };
    now.map(Reply::Now)
}

fn adoption_report(city: &mut Effects) -> Adoption {
    city.refresh();
    let read_only = city.make_writable().err();
    let is_left_open = |id| left_open(city).any(|open| *open == id);
    let unfinished = committees::sitting(city).into_iter().filter(|it| is_left_open(it.id.clone()));
    Adoption { findings: city.findings(), unfinished: unfinished.collect(), read_only }
}

fn accept_findings(city: &mut Effects, ids: &[String]) -> Result<()> {
    city.refresh();
    let findings = city.findings();
    let is_known = |id: &String| findings.iter().any(|it| it.id == *id) || city.has_seen(id);
    if !ids.iter().all(is_known) {
        let message = "The city's card has changed since this was shown, so nothing was accepted.";
        return Err(Error::new(Code::Conflict, message, "Look it over again."));
    }
    ids.iter().try_for_each(|id| city.mark_seen(id))?;
    for agent in city.files().roster() {
        let trouble = city.turns().trouble(&agent.slug);
        let was_held = trouble.is_some_and(|trouble| trouble.code == Code::Forbidden);
        if was_held && city.files().check_seen(&agent).is_ok() {
            city.retry(&agent.slug)?;
        }
    }
    Ok(())
}

/// The original tool's committees that are not over, and that nobody has gone on with.
fn left_open(city: &CityView) -> impl Iterator<Item = &DeliberationId> {
    let open = city.committees().iter().filter(|(_, it)| it.is_dormant() && !it.is_over());
    open.map(|(id, _)| id)
}

fn continue_committee(city: &mut Effects, id: &DeliberationId) -> Result<()> {
    if left_open(city).all(|open| open != id) {
        let message = format!("{id} is not a committee that the original tool left open.");
        return Err(Error::new(Code::NotFound, message, "It may have been continued already."));
    }
    city.take_up(id)?;
    committees::follow_through(city, id);
    Ok(())
}
