//! Taking something back is immediate: each program that was started with it is killed.
//!
//! Nothing that takes a power away has to say so. What each running program was given is compared
//! with what it would be given now, so a command, an edit by hand and a setting all count alike.

mod powers;

use city_protocol::permission::Grant;
use tokio_util::sync::CancellationToken;

use crate::{
    city::{OpenCity, features::FEATURES},
    cutoff::{self, Cutoff, Switch},
    machine::{key_item, provider_item, variable_item},
    prelude::*,
};
pub use powers::{Folders, Powers};

/// Some edits by hand are announced by no watcher: a skill's folder, or a card on a network drive.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// On whose behalf a program runs.
#[derive(Clone)]
pub enum Holder {
    Runtime {
        agent: Slug,
        conversation: ConversationId,
    },
    /// A set-up command or a guardrail, with the folders and grants of its task's agent.
    Command {
        agent: Option<Slug>,
    },
}

struct Program {
    holder: Holder,
    powers: Powers,
    switch: Switch,
}

/// The programs that have been started for a city, until each has gone.
#[derive(Default)]
pub struct Programs {
    running: Vec<Program>,
    next_look: Option<Instant>,
}

impl Programs {
    /// Those that have been killed, and have yet to end.
    fn dying(&self) -> Vec<Switch> {
        let switches = self.running.iter().map(|program| &program.switch);
        switches.filter(|it| it.is_cut() && !it.has_gone()).cloned().collect()
    }

    /// Kills every one, and gives those that have yet to end.
    pub fn kill_all(&self) -> Vec<Switch> {
        self.running.iter().for_each(|program| program.switch.cut());
        self.dying()
    }

    pub fn next_look(&self) -> Option<Instant> {
        self.next_look.filter(|_| !self.running.is_empty())
    }

    fn is_time_to_look(&mut self, now: Instant) -> bool {
        self.running.retain(|program| !program.switch.has_gone());
        let is_time = self.next_look().is_some_and(|due| due <= now);
        if is_time || self.next_look.is_none() {
            self.next_look = Some(now + LOOK_EVERY);
        }
        is_time
    }
}

/// Notes what a program is about to be started with. It must end when `cut` is cancelled.
pub fn note(city: &mut OpenCity, holder: Holder, cut: CancellationToken) -> Cutoff {
    let (switch, cutoff) = cutoff::pair(cut);
    let powers = powers_of(city, &holder);
    city.programs.running.push(Program { holder, powers, switch });
    city.programs.next_look.get_or_insert(city.base.clock.instant() + LOOK_EVERY);
    cutoff
}

pub fn revoke_if_due(city: &mut OpenCity) {
    let is_time = city.programs.is_time_to_look(city.base.clock.instant());
    if is_time {
        city.refresh();
    }
    if is_time || city.changed.get() {
        revoke_taken(city);
    }
}

/// Kills each program that has more than it would be given now, and gives all that are dying.
pub fn revoke_taken(city: &mut OpenCity) -> Vec<Switch> {
    let mut running = std::mem::take(&mut city.programs.running);
    for program in running.iter_mut().filter(|it| !it.switch.is_cut() && !it.switch.has_gone()) {
        let mut now = powers_of(city, &program.holder);
        let agent = match &program.holder {
            Holder::Runtime { agent, .. } => Some(agent),
            Holder::Command { .. } => None,
        };
        // A verifier's own verdict ends its loan, and it is left to finish its sentence.
        if agent.is_some_and(|agent| city.turns.is_finishing(city, agent)) {
            now.lent = program.powers.lent.clone();
        }
        match program.powers.taken_back(&now) {
            Some(why) => {
                program.switch.cut();
                agent.inspect(|agent| city.turns.revoked(agent, why));
                city.overview_changed();
            }
            // What it has gained reaches it at once through our tools, so that can be lost too.
            None => program.powers = now,
        }
    }
    city.programs.running = running;
    city.programs.dying()
}

fn powers_of(city: &OpenCity, holder: &Holder) -> Powers {
    let machine = &city.hub.machine;
    let (slug, conversation) = match holder {
        Holder::Runtime { agent, conversation } => (Some(agent), Some(conversation)),
        Holder::Command { agent } => (agent.as_ref(), None),
    };
    let agent = slug.and_then(|slug| city.files.find(slug));
    let grants = agent.map(|agent| agent.grants.clone()).unwrap_or_default();
    let secret = |item: String| (item.clone(), machine.preferences.times_withdrawn(&item));
    let variables = grants.iter().filter_map(|grant| match grant {
        Grant::Variable { name } => Some(secret(variable_item(&city.location.id, slug?, name))),
        _ => None,
    });
    let mut powers = Powers {
        may_run: machine.lets_programs_run(),
        caged: !machine.lacks_cage(),
        private: city.files.city().private,
        folders: agent.map(|agent| Folders::of(&agent.mounts)).unwrap_or_default(),
        secrets: variables.collect(),
        grants,
        ..Powers::default()
    };
    let Some(conversation) = conversation else { return powers };
    let Some(agent) = agent else { return Powers::default() };

    let key = agent.provider.as_deref().map_or_else(|| key_item(&agent.runtime), provider_item);
    powers.secrets.extend([secret(key)]);
    let mut powers = Powers {
        may_run: city.files.is_launched(&agent.slug) && city.may_start(&agent.slug),
        caged: powers.caged && agent.caged,
        approvals: agent.approvals,
        always: agent.always.clone(),
        skills: city.files.skills(&agent.slug).into_iter().map(|skill| skill.path).collect(),
        ..powers
    };
    let added = FEATURES
        .iter()
        .try_for_each(|it| it.powers(city.view(), (agent, conversation), &mut powers));
    powers.may_run &= added.is_ok();
    powers
}
