//! An office is a feature's part in the writer's loop: what it does unasked, what it has agents do,
//! and what it adds to their turns.

use std::time::Instant;

use city_protocol::{
    Actor, ConversationId, Error, Result, Slug, Time,
    agent::{Agent, Mount},
    city::Fault,
    matter::{Matter, Pending},
};
use city_rules::{
    annals::Annals,
    errand::{Ending, Errand},
};
use city_runtimes::Launch;
use city_store::database::Mail;

use super::{
    Writer, adoption::AdoptionOffice, amendments::AmendmentsOffice, handoffs::HandoffsOffice,
    ledger::LedgerOffice, lessons::LessonsOffice, motions::MotionsOffice,
    reservations::ReservationsOffice, roads::RoadsOffice, routines::RoutinesOffice,
    routing::RoutingOffice, schedule::GLANCE, setbacks::RecordsOffice, tasks::TasksOffice,
    uncaged::UncagedOffice, worktrees::WorktreesOffice,
};
use crate::logged;

/// Nearly every command asks every office, so each answers from what is open, not from its history.
#[allow(unused_variables, reason = "the names say what an office is given")]
pub trait Office: Sync {
    /// Does all that follows from the journal, the files and the clock, and says when more will.
    /// It is asked until the journal stops growing, and at the start: so a crash repairs itself.
    fn attend(&self, city: &mut Writer) -> Result<Option<Time>> {
        Ok(None)
    }

    /// All that agents owe now.
    fn errands(&self, city: &Writer, annals: &Annals) -> Vec<Errand> {
        Vec::new()
    }

    /// What one of its errands says.
    fn words(&self, city: &Writer, errand: &Errand) -> Result<String> {
        Err(Error::internal("an errand has no words"))
    }

    /// An errand that is still owed after this is held, until the owner has its agent try again.
    fn ended(&self, city: &mut Writer, errand: &Errand, ending: Ending) -> Result<()> {
        Ok(())
    }

    /// What waits for the owner.
    fn pending(&self, city: &Writer) -> Vec<Pending> {
        Vec::new()
    }

    /// What `verify` should report.
    fn audit(&self, city: &mut Writer) -> Vec<Fault> {
        Vec::new()
    }

    /// Whether the core must keep running, with no client and no turn.
    fn keeps_watch(&self, city: &Writer) -> bool {
        false
    }

    /// A section of what an agent is told when its runtime starts. A change restarts the runtime.
    fn instructions(
        &self,
        city: &Writer,
        agent: &Agent,
        conversation: &ConversationId,
    ) -> Result<Option<String>> {
        Ok(None)
    }

    /// What an agent is told at the end of the prompt of a turn that is beginning.
    fn postscript(&self, city: &mut Writer, mail: &Mail) -> Result<Option<String>> {
        Ok(None)
    }

    /// Changes the mounts that an agent has in a conversation. An external agent is in none.
    fn reach(
        &self,
        city: &Writer,
        agent: &Slug,
        conversation: Option<&ConversationId>,
        mounts: &mut Vec<Mount>,
    ) {
    }

    /// Changes how a runtime is started.
    fn equip(&self, city: &Writer, mail: &Mail, launch: &mut Launch) -> Result<()> {
        Ok(())
    }
}

/// The ledger comes last, since it writes out what the others have done.
pub const OFFICES: &[&dyn Office] = &[
    &RecordsOffice,
    &AdoptionOffice,
    &UncagedOffice,
    &RoutinesOffice,
    &RoadsOffice,
    &MotionsOffice,
    &HandoffsOffice,
    &AmendmentsOffice,
    &RoutingOffice,
    &LessonsOffice,
    &ReservationsOffice,
    &TasksOffice,
    &WorktreesOffice,
    &LedgerOffice,
];

pub fn office_of(matter: &Matter) -> &'static dyn Office {
    match matter {
        Matter::Task(_) => &TasksOffice,
        Matter::Worktree(_) => &WorktreesOffice,
        Matter::Card(_) => &RoutingOffice,
        Matter::Lesson(_) | Matter::Guardrail(_) => &LessonsOffice,
        Matter::Ledger => &LedgerOffice,
        Matter::Road(_) | Matter::Letter(_) => &RoadsOffice,
        Matter::Motion(_) => &MotionsOffice,
        Matter::Handoff(_) | Matter::Notes => &HandoffsOffice,
        Matter::Amendment(_) => &AmendmentsOffice,
        Matter::Routine(_) => &RoutinesOffice,
        Matter::Adoption => &AdoptionOffice,
        Matter::Cage => &UncagedOffice,
        Matter::Records => &RecordsOffice,
    }
}

impl Writer {
    /// Brings every office, and then the mailboxes, level with what `mover` has just done.
    pub(super) fn attend(&mut self, mover: &Actor) {
        self.offices_due = None;
        if !self.files.city().writable || self.annals().is_err() {
            return;
        }
        let mut seen = None;
        while seen.replace(self.last_seq()) != Some(self.last_seq()) {
            let due = OFFICES.iter().filter_map(|office| logged(office.attend(self))?).min();
            self.offices_due = due;
        }
        self.level_errands(mover);
    }

    pub(super) fn next_attendance(&self) -> Option<Instant> {
        let left = jiff::Timestamp::now().duration_until(self.offices_due?.into());
        Some(Instant::now() + GLANCE.min(left.try_into().unwrap_or_default()))
    }

    pub(super) fn pending(&self) -> Vec<Pending> {
        OFFICES.iter().flat_map(|office| office.pending(self)).collect()
    }

    pub(super) fn audit_offices(&mut self) -> Vec<Fault> {
        OFFICES.iter().flat_map(|office| office.audit(self)).collect()
    }

    pub(super) fn keeps_watch(&self) -> bool {
        OFFICES.iter().any(|office| office.keeps_watch(self))
    }
}
