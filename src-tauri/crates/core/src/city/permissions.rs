//! What agents ask the owner's leave for, and what the owner grants them unasked.

use std::time::Instant;

use city_protocol::{
    Code, Error, PermissionId, Result, Slug,
    agent::Agent,
    city::{Answer, AnswerPermission, Permission},
    leave::{AddGrant, Grant, RemoveGrant},
};
use tokio::sync::oneshot;

use super::{Writer, desk::Turn};
use crate::{logged, machine::variable_item};

/// The least that any of the keychains holds.
const MAX_VALUE_BYTES: usize = 2560;

impl Writer {
    pub(super) fn put_to_owner(
        &mut self,
        turn: &mut Turn,
        asked: Permission,
        answer: oneshot::Sender<Answer>,
    ) {
        let given = &mut self.desks.entry(asked.agent.clone()).or_default().answers;
        let given = given.iter().position(|(it, _)| is_same(it, &asked)).map(|at| given.remove(at));
        match given.map(|(_, answer)| answer).or(self.standing_answer(&asked)) {
            Some(given) => _ = answer.send(given),
            None => {
                turn.permissions.push((asked, answer));
                turn.paused.get_or_insert_with(Instant::now);
                self.changed = true;
            }
        }
    }

    fn standing_answer(&self, asked: &Permission) -> Option<Answer> {
        // Leave to read a site's pages is no leave to send it anything.
        if asked.host.is_some() {
            return None;
        }
        let always = &self.agent(&asked.agent)?.always;
        always.contains(asked.allowance.as_ref()?).then_some(Answer::Allow)
    }

    /// Oldest first.
    pub(super) fn permissions(&self) -> Vec<Permission> {
        let in_turns = self.desks.values().flat_map(|desk| desk.asked());
        let mut all: Vec<_> = in_turns.chain(self.gates.asked()).cloned().collect();
        all.sort_by_key(|permission| permission.asked_at);
        all
    }

    pub(super) fn answer_permission(&mut self, input: &AnswerPermission) -> Result<()> {
        let waiting = self.permissions();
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
            self.edit(|files| match asked.host.clone() {
                Some(host) => files.grant(asked.agent.as_str(), &Grant::Host { host }),
                None => files.allow_always(asked.agent.as_str(), allowance),
            })?;
            self.gates.follow(&self.files);
            for covered in waiting.iter().filter(|other| other.id != asked.id) {
                if let Some(answer) = self.standing_answer(covered) {
                    self.give_answer(&covered.agent, &covered.id, answer);
                }
            }
        }
        self.give_answer(&asked.agent, &asked.id, input.answer);
        Ok(())
    }

    fn give_answer(&mut self, agent: &Slug, id: &PermissionId, answer: Answer) {
        self.gates.answer(id, answer);
        let Some(desk) = self.desks.get_mut(agent) else { return };
        if let Some(turn) = &mut desk.turn {
            for (_, waiting) in turn.permissions.extract_if(.., |(asked, _)| asked.id == *id) {
                waiting.send(answer).ok();
            }
            turn.resume_clock();
        }
        if let Some(parked) = &mut desk.parked {
            let answered = parked.asked.extract_if(.., |asked| asked.id == *id);
            desk.answers.extend(answered.map(|asked| (asked, answer)));
        }
    }

    pub(super) fn grant(&mut self, input: &AddGrant) -> Result<Agent> {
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
        let had = self.files.agent(&input.agent)?.grants.contains(&input.grant);
        let agent = self.edit_agent(|files| files.grant(&input.agent, &input.grant))?;
        if let Grant::Variable { name } = &input.grant {
            let item = variable_item(&self.place.id, &agent.slug, name);
            let kept = self.hub.machine.preferences.set_secret(&item, input.value.as_ref());
            // Without its value, the grant would pass on the owner's own variable instead.
            if kept.is_err() && !had {
                logged(self.edit(|files| files.revoke(&input.agent, &input.grant)));
            }
            kept?;
        }
        Ok(agent)
    }

    pub(super) fn revoke(&mut self, input: &RemoveGrant) -> Result<Agent> {
        let agent = self.edit_agent(|files| files.revoke(&input.agent, &input.grant))?;
        self.gates.follow(&self.files);
        self.forget_value(&agent.slug, &input.grant);
        Ok(agent)
    }

    pub(super) fn forget_value(&self, agent: &Slug, grant: &Grant) {
        if let Grant::Variable { name } = grant {
            let item = variable_item(&self.place.id, agent, name);
            logged(self.hub.machine.preferences.set_secret(&item, None));
        }
    }
}

fn is_same(one: &Permission, other: &Permission) -> bool {
    (one.kind, &one.title, &one.detail) == (other.kind, &other.title, &other.detail)
}
