//! The things that a city's journal is about, by which one record points to another.

use crate::{
    AmendmentId, DeliberationId, GuardrailId, HandoffId, LessonId, LetterId, MotionId, RoutineId,
    Slug, TaskId,
};

wire! {
    #[derive(Eq, PartialOrd, Ord, Hash)]
    #[serde(tag = "type", content = "id")]
    pub enum Matter {
        Task(TaskId),
        /// The changes that a task makes, and the commands that are run on them.
        Worktree(TaskId),
        /// An agent's capability card.
        Card(Slug),
        Lesson(LessonId),
        Guardrail(GuardrailId),
        Ledger,
        /// The road to this address.
        Road(String),
        Letter(LetterId),
        Motion(MotionId),
        Handoff(HandoffId),
        /// The casual notes between agents.
        Notes,
        Amendment(AmendmentId),
        Routine(RoutineId),
        /// The dates in a register.
        Register(RoutineId),
        /// What an agent wants remembered.
        Memory,
        /// What was found in a city that was made elsewhere.
        Adoption,
        /// Work that waits because this computer has no cage.
        Cage,
        /// The city's own records, after a setback.
        Records,
        /// The folders that an agent was given.
        Mounts(Slug),
        /// For the core alone: the wire names a committee by its `deliberationId`.
        #[schemars(skip)]
        #[ts(skip)]
        Committee(DeliberationId),
    }

    /// A matter that waits for the owner.
    pub struct Pending {
        pub matter: Matter,
        /// Unique in the city, and the same for as long as the matter waits for the same thing.
        pub key: String,
        /// One line, by the core. It holds nothing that an agent or another city wrote.
        pub title: String,
        /// One more line, which may quote them.
        pub detail: String,
    }
}
