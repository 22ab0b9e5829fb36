//! A feature's part in the writer's loop: what it does unasked, what it has agents do, and what it
//! adds to their turns.

use city_protocol::city::Fault;
use city_store::database::Mail;

use super::prelude::*;

/// Nearly every command asks every feature, so each answers from what is open, not from its history.
///
/// One that cannot read its journal returns that error. What it asked for then stays as it was, no
/// turn is given, and no mount can be changed.
#[allow(unused_variables, reason = "the names say what a feature is given")]
pub trait Feature: Sync {
    /// Does all that follows from the journal, the files and the clock, and says when more will.
    /// It is asked until the journal stops growing, and at the start: so a crash repairs itself.
    fn attend(&self, city: &mut Effects) -> Result<Option<Time>> {
        Ok(None)
    }

    /// Called once, when the city has been opened.
    fn opened(&self, city: &CityView) {}

    /// Called when journals have been loaded or checked, even if the city's own is damaged.
    fn journals_loaded(&self, city: &mut Effects) {}

    fn agent_left(&self, city: &mut Effects) {}

    /// All that agents owe now. Their mailboxes are kept level with it.
    fn obligations(&self, city: &CityView) -> Result<Vec<Owed>> {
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

    /// What waits for the owner.
    fn pending(&self, city: &CityView) -> Result<Vec<Pending>> {
        Ok(Vec::new())
    }

    /// What `verify` should report.
    fn audit(&self, city: &CityView) -> Vec<Fault> {
        Vec::new()
    }

    /// Whether the core must keep running, with no client and no turn.
    fn keeps_watch(&self, city: &CityView) -> Result<bool> {
        Ok(false)
    }

    /// Changes the mounts that an agent has in a conversation.
    fn reach(&self, city: &CityView, reach: &mut Reach) -> Result<()> {
        Ok(())
    }

    /// Adds its part to a turn that is beginning, or refuses that turn.
    fn equip(&self, city: &CityView, outfit: &mut Outfit) -> Result<()> {
        Ok(())
    }

    /// What an agent is told at the end of the prompt of a turn that is beginning.
    fn postscript(&self, city: &mut Effects, mail: &Mail) -> Result<Option<String>> {
        Ok(None)
    }

    /// Adds what it gives a runtime, which is then killed if that is taken back.
    fn powers(
        &self,
        city: &CityView,
        of: (&Agent, &ConversationId),
        to: &mut Powers,
    ) -> Result<()> {
        Ok(())
    }
}
