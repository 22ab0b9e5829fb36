//! The roster, and what each agent is given.

use crate::{
    Nothing,
    agent::{self, Agent, Mount, Token, WhichAgent},
    permission,
    skill::{self, Skill},
    terminal,
};

commands! {
    AgentsCall {
        /// Set the chair's runtime, role or model, or the city's domain.
        SeatSet "seat.set" (agent::SetSeat) -> Agent, Owner;
        /// Add an agent, with its first mounts.
        AgentsAdd "agents.add" (agent::AddAgent) -> Agent, Owner;
        /// Refuse a name that `agents.add` would.
        AgentsCheck "agents.check" (agent::AgentName) -> Nothing, Owner (repeatable);
        /// List the city's agents, with each one's role and folders.
        AgentsList "agents.list" (agent::ListAgents) -> Vec<Agent>, Chair (repeatable), tool "agents_list";
        /// Change an agent. Its slug stays.
        AgentsUpdate "agents.update" (agent::UpdateAgent) -> Agent, Owner;
        /// Move an agent to the backups. What it had mounted is not touched.
        AgentsRemove "agents.remove" (WhichAgent) -> Agent, Owner;
        /// Bring a removed agent back, in the cage and with no grants.
        AgentsRestore "agents.restore" (agent::RestoreAgent) -> Agent, Owner;
        /// Give an agent a folder or a file.
        AgentsMount "agents.mount" (agent::AddMount) -> Mount, Owner;
        /// List an agent's mounts.
        AgentsMounts "agents.mounts" (WhichAgent) -> Vec<Mount>, Owner (repeatable);
        /// Take a mount away. Its target is not touched.
        AgentsUnmount "agents.unmount" (agent::RemoveMount) -> Mount, Owner;
        /// Give the token of an `external` agent.
        AgentsToken "agents.token" (WhichAgent) -> Token, Owner;
        /// Let an agent use a variable, folder, socket or MCP server from outside its cage.
        AgentsGrant "agents.grant" (permission::AddGrant) -> Agent, Owner;
        /// Take a grant away.
        AgentsRevoke "agents.revoke" (permission::RemoveGrant) -> Agent, Owner;
        /// Take an "Always allow" away.
        AgentsForget "agents.forget" (permission::RemoveAllowance) -> Agent, Owner;
        /// Sum up the documents that an agent has read, and the hosts that it reached or was refused.
        AgentsReceipts "agents.receipts" (WhichAgent) -> crate::receipt::Receipts, Owner (repeatable);
        /// Stop an agent's running turn.
        AgentsStop "agents.stop" (WhichAgent) -> Nothing, Owner;
        /// Deliver again what an agent's failed turns were sent.
        AgentsRetry "agents.retry" (agent::RetryAgent) -> Nothing, Owner;
        /// List the skills that agents were given, and those that lie in their mounts.
        SkillsList "skills.list" (skill::ListSkills) -> Vec<Skill>, Owner (repeatable);
        /// Give an agent a copy of a skill.
        SkillsAdd "skills.add" (skill::AddSkill) -> Skill, Owner;
        /// Take a skill away. What it was copied from is not touched.
        SkillsRemove "skills.remove" (skill::RemoveSkill) -> Skill, Owner;
        /// Read a terminal agent's screen.
        TerminalRead "terminal.read" (WhichAgent) -> terminal::Screen, Owner (repeatable);
        /// Type into a terminal agent's program.
        TerminalType "terminal.type" (terminal::TypeKeys) -> Nothing, Owner (repeatable);
        /// Tell a terminal agent's program the size of its screen.
        TerminalResize "terminal.resize" (terminal::ResizeTerminal) -> Nothing, Owner (repeatable);
    }
}
