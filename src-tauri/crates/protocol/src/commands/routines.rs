//! What the city does by the clock.

use crate::{
    Nothing,
    routine::{self, Routine},
};

commands! {
    RoutinesCall {
        /// List the routines, oldest first.
        RoutineList "routine.list" (Nothing) -> Vec<Routine>, Owner (repeatable);
        /// Add a routine, or change one.
        RoutineSet "routine.set" (routine::SetRoutine) -> Routine, Owner;
        /// Pause a routine, or let it go on. What it missed meanwhile is not made up.
        RoutinePause "routine.pause" (routine::PauseRoutine) -> Routine, Owner;
        /// Run a routine now, as well as at its times.
        RoutineStart "routine.start" (routine::WhichRoutine) -> Routine, Owner;
        /// Remove a routine. Work that it began goes on.
        RoutineRemove "routine.remove" (routine::WhichRoutine) -> Nothing, Owner;
    }
}
