//! A feature's part in the writer's loop: what it does unasked, what it has agents do, and what it
//! adds to their turns.

use city_protocol::{
    Actor, ConversationId, Error, Result, Slug, Time,
    agent::{Agent, Mount},
    city::Fault,
    matter::{Matter, Pending},
};
use city_rules::obligation::{Ending, Obligation};
use city_runtimes::Launch;
use city_store::database::Mail;

use crate::city::{effects::Effects, turns::Powers, view::CityView};

/// Nearly every command asks every feature, so each answers from what is open, not from its history.
#[allow(unused_variables, reason = "the names say what a feature is given")]
pub trait Feature: Sync {
    /// Does all that follows from the journal, the files and the clock, and says when more will.
    /// It is asked until the journal stops growing, and at the start: so a crash repairs itself.
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        Ok(None)
    }

    /// Called when journals have been loaded or checked, even if the city's own is damaged.
    fn journals_loaded(&self, city: &mut Effects) {}

    fn agent_left(&self, city: &mut Effects) {}

    /// All that agents owe now. Their mailboxes are kept level with it.
    fn obligations(&self, city: &CityView) -> Result<Vec<Obligation>> {
        Ok(Vec::new())
    }

    /// Whether obligations about this matter are its own.
    fn asks_about(&self, matter: &Matter) -> bool {
        false
    }

    /// What one of its obligations says.
    fn words(&self, city: &CityView, obligation: &Obligation) -> Result<String> {
        Err(Error::internal("a feature asked for something, and gave no text for it"))
    }

    /// An obligation that is still owed after this is held, until the owner has its agent try again.
    fn ended(&self, city: &mut Effects, obligation: &Obligation, ending: Ending) -> Result<()> {
        Ok(())
    }

    /// When it was asked for, if that was before it reaches the mailbox.
    fn owed_since(&self, city: &CityView, obligation: &Obligation) -> Option<Time> {
        None
    }

    /// Whether it must wait in the mailbox for something else. Its deadline does not run meanwhile.
    fn is_blocked(&self, city: &CityView, obligation: &Obligation) -> bool {
        false
    }

    /// Whether it has been given up on. It may still be done, but is not delivered or timed again.
    fn is_overdue(&self, city: &CityView, obligation: &Obligation) -> bool {
        false
    }

    /// Whether one that is no longer owed has given way to another that asks for the same.
    fn is_asked_again(&self, city: &CityView, obligation: &Obligation) -> bool {
        false
    }

    /// Whether its turn is stopped when `mover` makes it needless. An agent that has done what it
    /// owed is left to finish its sentence.
    fn is_interrupted_by(&self, obligation: &Obligation, mover: &Actor) -> bool {
        mover.agent() != Some(&obligation.to)
    }

    /// What an external agent must do about it, if finishing its envelope is not enough.
    fn call_owed(&self, city: &CityView, obligation: &Obligation) -> Option<String> {
        obligation.owes_call.then(|| "Use the tool that it names.".to_owned())
    }

    /// The owner has asked that an agent try again.
    fn retry(&self, city: &mut Effects, agent: &Slug) -> Result<()> {
        Ok(())
    }

    /// What waits for the owner. If it cannot read its journal, that fault is shown instead.
    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        Ok(Vec::new())
    }

    /// What `verify` should report.
    fn audit(&self, city: &CityView) -> Vec<Fault> {
        Vec::new()
    }

    /// Whether the core must keep running, with no client and no turn.
    fn keeps_watch(&self, city: &CityView) -> bool {
        false
    }

    /// A section of what an agent is told when its runtime starts. A change restarts the runtime.
    fn instructions(
        &self,
        city: &CityView,
        agent: &Agent,
        conversation: &ConversationId,
    ) -> Result<Option<String>> {
        Ok(None)
    }

    /// What an agent is told at the end of the prompt of a turn that is beginning.
    fn postscript(&self, city: &mut Effects, mail: &Mail) -> Result<Option<String>> {
        Ok(None)
    }

    /// Changes the mounts that an agent has in a conversation. An external agent is in none.
    fn reach(
        &self,
        city: &CityView,
        agent: &Slug,
        conversation: Option<&ConversationId>,
        mounts: &mut Vec<Mount>,
    ) {
    }

    /// The tools that an agent is not offered in a conversation.
    fn tools_withheld(
        &self,
        city: &CityView,
        agent: &Slug,
        conversation: &ConversationId,
    ) -> Vec<&'static str> {
        Vec::new()
    }

    /// Adds what it gives a runtime, which is then killed if that is taken back.
    fn powers(
        &self,
        city: &CityView,
        agent: &Agent,
        conversation: &ConversationId,
        powers: &mut Powers,
    ) {
    }

    /// Changes how a runtime is started.
    fn equip(&self, city: &CityView, mail: &Mail, launch: &mut Launch) -> Result<()> {
        Ok(())
    }
}
