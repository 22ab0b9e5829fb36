//! The commands about agents, their mounts and their skills.

use city_protocol::{
    Actor, Code, Error, Nothing, Result,
    agent::{Agent, ListAgents},
    commands::AgentsCall,
    conversation::Outcome,
    skill::Skill,
};

use crate::city::{
    OpenCity,
    access::{self, Caller},
    slow::{Reply, later},
    turns,
};

pub fn answer_agents(city: &mut OpenCity, caller: &Caller, call: AgentsCall) -> Result<Reply> {
    use AgentsCall::*;
    let done = Nothing {};
    let now = match call {
        SeatSet(input, reply) => {
            reply.with(turns::edit_agent(city, |files| files.set_seat(&input))?)
        }

        AgentsAdd(input, reply) => {
            reply.with(turns::edit_agent(city, |files| files.add_agent(&input))?)
        }
        AgentsList(input, reply) => reply.with(list_agents(city, caller, &input)?),
        AgentsUpdate(input, reply) => {
            reply.with(turns::edit_agent(city, |files| files.update_agent(&input))?)
        }
        AgentsRemove(input, reply) => reply.with(remove_agent(city, &input.agent)?),
        AgentsMount(input, reply) => reply.with(city.edit(|files| files.mount(&input))?),
        AgentsUnmount(input, reply) => reply.with(city.edit(|files| files.unmount(&input))?),
        AgentsMounts(input, reply) => {
            reply.with(city.fresh_files().agent(&input.agent)?.mounts.clone())
        }
        AgentsToken(input, reply) => reply.with(access::external_token(city, &input.agent)?),
        AgentsGrant(input, reply) => reply.with(turns::grant(city, &input)?),
        AgentsRevoke(input, reply) => reply.with(turns::revoke(city, &input)?),
        AgentsForget(input, reply) => reply
            .with(turns::edit_agent(city, |files| files.forget(&input.agent, &input.allowance))?),
        AgentsReceipts(input, reply) => {
            return turns::sum_receipts(city, caller, &input.agent, reply);
        }
        AgentsStop(input, reply) => turns::stop(city, &input.agent).and(reply.with(done)),
        AgentsRetry(input, reply) => turns::retry(city, &input.agent).and(reply.with(done)),

        SkillsList(input, reply) => {
            let skills = skills(city, input.agent.as_deref())?;
            return later(move || reply.with(skills()));
        }
        SkillsAdd(input, reply) => reply.with(city.edit(|files| files.add_skill(&input))?),
        SkillsRemove(input, reply) => reply.with(city.edit(|files| files.remove_skill(&input))?),

        TerminalRead(input, reply) => reply.with(turns::read_screen(city, &input.agent)?),
        TerminalType(input, reply) => turns::type_keys(city, &input).and(reply.with(done)),
        TerminalResize(input, reply) => turns::resize_screen(city, &input).and(reply.with(done)),
    };
    now.map(Reply::Now)
}

fn remove_agent(city: &mut OpenCity, query: &str) -> Result<Agent> {
    let agent = turns::edit_agent(city, |files| files.remove_agent(query))?;
    city.database.revoke_token(&agent.slug)?;
    agent.grants.iter().for_each(|grant| turns::forget_value(city, &agent.slug, grant));
    let message = format!("{} was removed from the city.", agent.name);
    let error = Error::new(Code::NotFound, message, "Ask another agent.");
    for mail in turns::mail_for(city, &agent.slug).map(|(mail, _)| mail.clone()).collect::<Vec<_>>()
    {
        turns::finish(city, &mail, Outcome::Failed { error: error.clone() })?;
    }
    Ok(agent)
}

fn list_agents(city: &mut OpenCity, caller: &Caller, input: &ListAgents) -> Result<Vec<Agent>> {
    let ours = city.fresh_files().card_path();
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
        city.files.agents().iter().map(|agent| turns::as_it_runs(city, agent.clone())).collect();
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
        None => city.roster(),
    };
    let given: Vec<_> = agents.iter().flat_map(|it| city.files.skills(&it.slug)).collect();
    Ok(move || given.into_iter().chain(agents.iter().flat_map(city_mounts::skills_in)).collect())
}
