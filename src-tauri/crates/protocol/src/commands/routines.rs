//! What the city does by itself, and the registers that it keeps that way.

use crate::{
    Nothing,
    document::Exported,
    register::{self, Register},
    routine::{self, Routine},
};

commands! {
    RoutinesCall {
        /// List the routines, oldest first.
        RoutineList "routine.list" (Nothing) -> Vec<Routine>, Owner (repeatable);
        /// Add a routine, or change one.
        RoutineSet "routine.set" (routine::SetRoutine) -> Routine, Owner;
        /// Propose a job that repeats, or a register of a folder's files. The owner must accept it.
        RoutinePropose "routine.propose" (routine::ProposeRoutine) -> Routine, Chair, tool "routine_propose" in "chat";
        /// Pause a routine, or let it go on, which accepts a proposal. Times that it missed are not made up.
        RoutinePause "routine.pause" (routine::PauseRoutine) -> Routine, Owner;
        /// Run a routine now, as well as at its times.
        RoutineStart "routine.start" (routine::WhichRoutine) -> Routine, Owner;
        /// Remove a routine. Work that it began goes on.
        RoutineRemove "routine.remove" (routine::WhichRoutine) -> Nothing, Owner;
        /// Take a routine's result, or a register's dates, out of Needs you.
        RoutineDismiss "routine.dismiss" (routine::DismissRoutine) -> Nothing, Owner;
        /// Offer first jobs that suit what is in an agent's folders.
        RoutineOffers "routine.offers" (routine::WhoseOffers) -> Vec<routine::JobOffer>, Owner (repeatable);
        /// Show a register, with its totals.
        RegisterShow "register.show" (routine::WhichRoutine) -> Register, Owner (repeatable);
        /// Fill in one file's row of a register.
        RegisterFill "register.fill" (register::FillRow) -> register::RowFilled, Anyone, tool "register_fill" in "task";
        /// Correct a cell. No agent changes it after that.
        RegisterCorrect "register.correct" (register::CorrectCell) -> register::Cell, Owner;
        /// Turn a register into a workbook.
        RegisterSave "register.save" (register::SaveRegister) -> Exported, Owner (repeatable);
    }
}
