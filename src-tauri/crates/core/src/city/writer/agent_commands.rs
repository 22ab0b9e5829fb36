//! The commands about agents, their mounts and their skills.

use city_protocol::{
    Note,
    agent::{AddAgent, ListAgents, Runtime},
    commands::{AgentsCall, Returns},
    conversation::EntryBody,
    permission::{AddGrant, Grant},
    receipt::Receipts,
    skill::Skill,
};
use city_rules::receipt;
use city_store::{CityFiles, database::Recent};

use crate::{
    city::{
        OpenCity,
        access::{self, Caller},
        slow::{Reply, later, staged},
        turns::terminal,
    },
    machine::variable_item,
    prelude::*,
    providers,
};

/// The least that any of the keychains holds.
const MAX_VALUE_BYTES: usize = 2560;

pub fn answer_agents(city: &mut OpenCity, caller: &Caller, call: AgentsCall) -> Result<Reply> {
    use AgentsCall::*;
    let done = Nothing {};
    let now = match call {
        SeatSet(mut it, reply) => {
            choose_provider(city, Slug::seat().as_str(), &mut it.runtime, &mut it.provider)?;
            reply.with(edit_agent(city, |files| files.set_seat(&it))?)
        }
        AgentsAdd(input, reply) => reply.with(add_agent(city, input)?),
        AgentsCheck(it, reply) => city.refresh().check_name(&it.name).and(reply.with(done)),
        AgentsList(input, reply) => reply.with(list_agents(city, caller, &input)?),
        AgentsUpdate(mut it, reply) => {
            choose_provider(city, &it.agent, &mut it.runtime, &mut it.provider)?;
            reply.with(edit_agent(city, |files| files.update_agent(&it))?)
        }
        AgentsRemove(input, reply) => reply.with(remove_agent(city, &input.agent)?),
        AgentsRestore(input, reply) => reply.with(city.restore_agent(&input)?),
        AgentsMount(input, reply) => reply.with(city.edit(|files| files.mount(&input))?),
        AgentsUnmount(input, reply) => reply.with(city.edit(|files| files.unmount(&input))?),
        AgentsMounts(input, reply) => {
            reply.with(city.refresh().agent(&input.agent)?.mounts.clone())
        }
        AgentsToken(input, reply) => reply.with(access::external_token(city, &input.agent)?),
        AgentsGrant(input, reply) => reply.with(grant(city, &input)?),
        AgentsRevoke(input, reply) => {
            let agent = edit_agent(city, |files| files.revoke(&input.agent, &input.grant))?;
            city.turns.gates().follow(&city.files);
            forget_value(city, &agent.slug, &input.grant);
            reply.with(agent)
        }
        AgentsForget(it, reply) => {
            reply.with(edit_agent(city, |files| files.forget(&it.agent, &it.allowance))?)
        }
        AgentsReceipts(input, reply) => return sum_receipts(city, caller, &input.agent, reply),
        AgentsStop(input, reply) => {
            let agent = &city.base.files.agent(&input.agent)?.slug;
            city.turns.stop(&city.base, agent).and(reply.with(done))
        }
        AgentsRetry(input, reply) => {
            let agent = city.files.agent(&input.agent)?.slug.clone();
            city.retry(&agent, input.conversation.as_ref()).and(reply.with(done))
        }

        SkillsList(input, reply) => {
            let skills = skills(city, input.agent.as_deref())?;
            return later(move || reply.with(skills()));
        }
        SkillsAdd(input, reply) => reply.with(city.edit(|files| files.add_skill(&input))?),
        SkillsRemove(input, reply) => reply.with(city.edit(|files| files.remove_skill(&input))?),

        TerminalRead(input, reply) => {
            reply.with(terminal::read(&mut city.turns, &city.base, &input.agent)?)
        }
        TerminalType(input, reply) => {
            terminal::type_keys(&mut city.turns, &city.base, &input).and(reply.with(done))
        }
        TerminalResize(input, reply) => {
            terminal::resize(&mut city.turns, &city.base, &input).and(reply.with(done))
        }
    };
    now.map(Reply::Now)
}

fn choose_provider(
    city: &mut OpenCity,
    query: &str,
    runtime: &mut Option<Runtime>,
    provider: &mut Option<Note>,
) -> Result<()> {
    city.refresh();
    let agent = city.files.agent(query)?;
    let now = (&agent.runtime, agent.provider.as_deref());
    providers::choose(&city.hub.machine.preferences, now, runtime, provider)
}

/// It follows a chair that has a provider, so that no document goes where the owner did not choose.
fn add_agent(city: &mut OpenCity, mut input: AddAgent) -> Result<Agent> {
    let Agent { runtime, provider, model, .. } = city.refresh().seat().clone();
    let follows =
        input.provider.is_none() && input.runtime.as_ref().is_none_or(|it| *it == runtime);
    if let Some(provider) = provider.filter(|_| follows && runtime.is_named()) {
        input.provider = Some(provider.try_into().map_err(Error::internal)?);
        input.model = input.model.or(model.and_then(|it| it.try_into().ok()));
        input.runtime = Some(runtime);
    }
    let preferences = &city.hub.machine.preferences;
    providers::choose(
        preferences,
        (&Runtime::Claude, None),
        &mut input.runtime,
        &mut input.provider,
    )?;
    edit_agent(city, |files| files.add_agent(&input))
}

fn remove_agent(city: &mut OpenCity, query: &str) -> Result<Agent> {
    let agent = edit_agent(city, |files| files.remove_agent(query))?;
    city.database.revoke_token(&agent.slug)?;
    agent.grants.iter().for_each(|grant| forget_value(city, &agent.slug, grant));
    city.turns.dismiss(&city.base, &agent).and(Ok(agent))
}

fn list_agents(city: &mut OpenCity, caller: &Caller, input: &ListAgents) -> Result<Vec<Agent>> {
    let ours = city.refresh().card_path();
    let real = |path: &std::path::Path| dunce::canonicalize(path).ok();
    // A bare file name is taken to be in the city's folder, wherever the caller stands.
    let is_ours = |card: &std::path::PathBuf| match real(card) {
        Some(card) => Some(card) == real(&ours),
        None => card.file_name() == ours.file_name(),
    };
    if input.card.as_ref().is_some_and(|card| !is_ours(card)) {
        let hint = format!("Its card is {}. `--card` can be left out.", ours.display());
        return Err(Error::new(Code::InvalidInput, "That is not this city's card.", hint));
    }
    let mut agents: Vec<_> =
        city.files.agents().iter().map(|agent| city.as_it_runs(agent.clone())).collect();
    // A server's command line, or a command that is always allowed, may hold a password.
    for agent in agents.iter_mut().filter(|_| caller.actor != Actor::Owner) {
        (agent.grants, agent.always) = Default::default();
    }
    Ok(agents)
}

/// The skills that were given to one agent or to all, then those that lie in their mounts.
fn skills(city: &mut OpenCity, query: Option<&str>) -> Result<impl FnOnce() -> Vec<Skill> + use<>> {
    city.refresh();
    let agents = match query {
        Some(query) => vec![city.files.agent(query)?.clone()],
        None => city.files.roster(),
    };
    let given: Vec<_> = agents.iter().flat_map(|it| city.files.skills(&it.slug)).collect();
    Ok(move || given.into_iter().chain(agents.iter().flat_map(city_mounts::skills_in)).collect())
}

/// An edit that is a change to one agent, which is then shown to the owner.
fn edit_agent(
    city: &mut OpenCity,
    change: impl FnOnce(&mut CityFiles) -> Result<Agent>,
) -> Result<Agent> {
    city.edit(change).map(|agent| city.as_it_runs(agent))
}

fn grant(city: &mut OpenCity, input: &AddGrant) -> Result<Agent> {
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
    let agent = edit_agent(city, |files| files.grant(&input.agent, &input.grant))?;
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

fn forget_value(city: &OpenCity, agent: &Slug, grant: &Grant) {
    if let Grant::Variable { name } = grant {
        let item = variable_item(&city.location.id, agent, name);
        logged(city.hub.machine.preferences.set_secret(&item, None));
    }
}

fn sum_receipts(
    city: &OpenCity,
    caller: &Caller,
    query: &str,
    reply: Returns<Receipts>,
) -> Result<Reply> {
    let agent = city.files.agent(query)?.clone();
    let (folder, slug) = (city.private_folder.clone(), agent.slug.clone());
    let read = move || Recent::open(&folder)?.receipts(&slug);
    staged(caller, read, move |city, _, all| {
        let open =
            all.into_iter().filter(|(within, _)| !city.journals().is_sealed(&agent.slug, within));
        let receipts = open.filter_map(|(_, entry)| match entry.body {
            EntryBody::Receipt(receipt) => Some((entry.at, receipt)),
            _ => None,
        });
        reply.with(receipt::sum(receipts, &agent.grants)).map(Reply::Now)
    })
}
