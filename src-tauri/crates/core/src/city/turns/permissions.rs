//! What agents ask the owner's permission for, and what the owner grants them unasked.

use city_protocol::{
    Code, Error, PermissionId, Result, Slug,
    agent::Agent,
    city::{Answer, AnswerPermission, Permission},
    permission::{AddGrant, Grant, RemoveGrant},
};
use tokio::sync::oneshot;

use super::{agents, slot::Turn};
use crate::{city::OpenCity, logged, machine::variable_item};

/// The least that any of the keychains holds.
const MAX_VALUE_BYTES: usize = 2560;

pub fn put_to_owner(
    city: &mut OpenCity,
    turn: &mut Turn,
    asked: Permission,
    answer: oneshot::Sender<Answer>,
) {
    let given = &mut city.turns.slots.entry(asked.agent.clone()).or_default().answers;
    let given = given.iter().position(|(it, _)| is_same(it, &asked)).map(|at| given.remove(at));
    match given.map(|(_, answer)| answer).or(standing_answer(city, &asked)) {
        Some(given) => _ = answer.send(given),
        None => {
            turn.permissions.push((asked, answer));
            turn.paused.get_or_insert(city.clock.instant());
            city.changed = true;
        }
    }
}

fn standing_answer(city: &OpenCity, asked: &Permission) -> Option<Answer> {
    // Permission to read a site's pages is not permission to send it anything.
    if asked.host.is_some() {
        return None;
    }
    let always = &city.agent(&asked.agent)?.always;
    always.contains(asked.allowance.as_ref()?).then_some(Answer::Allow)
}

/// Oldest first.
pub fn permissions(city: &OpenCity) -> Vec<Permission> {
    let in_turns = city.turns.slots.values().flat_map(|slot| slot.asked());
    let mut all: Vec<_> = in_turns.chain(city.turns.gates.asked()).cloned().collect();
    all.sort_by_key(|permission| permission.asked_at);
    all
}

pub fn answer_permission(city: &mut OpenCity, input: &AnswerPermission) -> Result<()> {
    let waiting = permissions(city);
    let asked = waiting.iter().find(|asked| asked.id == input.id).ok_or_else(|| {
        let hint = "It was answered already, or the turn that asked has ended.";
        Error::new(Code::NotFound, "That request is no longer waiting.", hint)
    })?;
    if input.always == Some(true) {
        let allowance = asked.allowance.as_ref().filter(|_| input.answer == Answer::Allow);
        let allowance = allowance.ok_or_else(|| {
            let message = "This answer cannot be remembered.";
            Error::new(Code::InvalidInput, message, "Allow or deny it this once.")
        })?;
        city.edit(|files| match asked.host.clone() {
            Some(host) => files.grant(asked.agent.as_str(), &Grant::Host { host }),
            None => files.allow_always(asked.agent.as_str(), allowance),
        })?;
        city.turns.gates.follow(&city.files);
        for covered in waiting.iter().filter(|other| other.id != asked.id) {
            if let Some(answer) = standing_answer(city, covered) {
                give_answer(city, &covered.agent, &covered.id, answer);
            }
        }
    }
    give_answer(city, &asked.agent, &asked.id, input.answer);
    Ok(())
}

fn give_answer(city: &mut OpenCity, agent: &Slug, id: &PermissionId, answer: Answer) {
    city.turns.gates.answer(id, answer);
    let Some(slot) = city.turns.slots.get_mut(agent) else { return };
    if let Some(turn) = &mut slot.turn {
        for (_, waiting) in turn.permissions.extract_if(.., |(asked, _)| asked.id == *id) {
            waiting.send(answer).ok();
        }
        turn.resume_clock();
    }
    if let Some(parked) = &mut slot.parked {
        let answered = parked.asked.extract_if(.., |asked| asked.id == *id);
        slot.answers.extend(answered.map(|asked| (asked, answer)));
    }
}

pub fn grant(city: &mut OpenCity, input: &AddGrant) -> Result<Agent> {
    let refuse = |message: &str, hint| Err(Error::new(Code::InvalidInput, message, hint));
    match (&input.grant, input.value.as_ref().map(|value| value.expose())) {
        (Grant::Variable { .. }, Some(value))
            if value.len() > MAX_VALUE_BYTES || value.contains('\0') =>
        {
            let hint = "Put it in a file, and mount that.";
            return refuse("A variable's value is text of at most 2,560 bytes.", hint);
        }
        (Grant::Variable { .. }, _) | (_, None) => {}
        _ => return refuse("Only a variable has a value.", "Leave `value` out."),
    }
    let had = city.files.agent(&input.agent)?.grants.contains(&input.grant);
    let agent = agents::edit_agent(city, |files| files.grant(&input.agent, &input.grant))?;
    if let Grant::Variable { name } = &input.grant {
        let item = variable_item(&city.location.id, &agent.slug, name);
        let kept = city.hub.machine.preferences.set_secret(&item, input.value.as_ref());
        // Without its value, the grant would pass on the owner's own variable instead.
        if kept.is_err() && !had {
            logged(city.edit(|files| files.revoke(&input.agent, &input.grant)));
        }
        kept?;
    }
    Ok(agent)
}

pub fn revoke(city: &mut OpenCity, input: &RemoveGrant) -> Result<Agent> {
    let agent = agents::edit_agent(city, |files| files.revoke(&input.agent, &input.grant))?;
    city.turns.gates.follow(&city.files);
    forget_value(city, &agent.slug, &input.grant);
    Ok(agent)
}

pub fn forget_value(city: &OpenCity, agent: &Slug, grant: &Grant) {
    if let Grant::Variable { name } = grant {
        let item = variable_item(&city.location.id, agent, name);
        logged(city.hub.machine.preferences.set_secret(&item, None));
    }
}

fn is_same(one: &Permission, other: &Permission) -> bool {
    (one.kind, &one.title, &one.detail) == (other.kind, &other.title, &other.detail)
}
