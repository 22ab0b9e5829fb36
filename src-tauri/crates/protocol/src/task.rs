//! Tasks: what is wanted, who does it, and how it turned out.

use crate::{
    Actor, ConversationId, DecisionId, DeliberationId, HandoffId, List, MotionId, NonEmpty, Note,
    Slug, TaskId, Text, Time,
    committee::{Citation, Lapse, Moved, Submission, Verdict},
    routing::{Cost, Routing, Tags},
};

words! {
    pub enum TaskStatus {
        Open = "open",
        Claimed = "claimed",
        Submitted = "submitted",
        Settled = "settled",
        Abandoned = "abandoned",
    }
}

words! {
    /// A task is open until it is settled or abandoned.
    pub enum TaskState {
        Open = "open",
        Settled = "settled",
        Abandoned = "abandoned",
    }
}

impl From<TaskStatus> for TaskState {
    fn from(status: TaskStatus) -> Self {
        match status {
            TaskStatus::Open | TaskStatus::Claimed | TaskStatus::Submitted => Self::Open,
            TaskStatus::Settled => Self::Settled,
            TaskStatus::Abandoned => Self::Abandoned,
        }
    }
}

words! {
    #[derive(Default)]
    pub enum Stakes {
        Low = "low",
        #[default]
        Medium = "medium",
        High = "high",
    }
}

words! {
    /// What a task needs next. It comes to `decide` when agents have tried often enough.
    pub enum TaskStep {
        Assign = "assign",
        Plan = "plan",
        Review = "review",
        Work = "work",
        Check = "check",
        Decide = "decide",
    }
}

words! {
    /// What must be out of the way before a task's next step.
    pub enum Hindrance {
        Dependency = "dependency",
        FailedDependency = "failed_dependency",
        Handoff = "handoff",
        Workplace = "workplace",
        Guardrails = "guardrails",
        JobFailed = "hitch",
    }
}

words! {
    pub enum ReviewDecision {
        SignedOff = "signed_off",
        RequestedChanges = "requested_changes",
        Rejected = "rejected",
    }
}

wire! {
    pub struct Task {
        pub id: TaskId,
        pub title: Text,
        pub status: TaskStatus,
        /// The agent that carries it out.
        pub owner: Option<Slug>,
        /// What must be true when it is done. A guardrail's criterion begins `[guardrail] `.
        pub done: List,
        #[serde(flatten)]
        pub intent: Intent,
        pub deliberation_id: Option<DeliberationId>,
        pub decision_id: Option<DecisionId>,
        pub opened_by: Actor,
        /// The seat's conversation from which it was opened.
        pub origin: Option<ConversationId>,
        /// Whether the core gives it to an agent unasked.
        pub routed: bool,
        pub assignment: Option<Assignment>,
        /// Oldest first.
        pub reviews: Vec<Review>,
        /// Work that was handed in and sent back, oldest first.
        pub tries: Vec<Try>,
        pub submission: Option<Submission>,
        /// The verdict with which it was settled.
        pub result: Option<Verdict>,
        pub settlement: Option<Settlement>,
        pub abandoned_reason: Option<Note>,
        /// Null only when it is over.
        pub waiting: Option<Wait>,
        pub opened_at: Time,
        pub updated_at: Time,
    }

    #[derive(Default)]
    #[serde(default)]
    #[ts(rename = "TaskIntent")]
    pub struct Intent {
        pub goal: Note,
        pub tags: Tags,
        pub deadline: Option<Time>,
        pub cost_ceiling: Cost,
        pub stakes: Stakes,
        pub depends_on: Vec<TaskId>,
        /// The adopted motion that it carries out.
        pub motion: Option<MotionId>,
        /// The mounts that its agent must have.
        pub mounts: Vec<Slug>,
        /// The handoff that it was made from.
        pub handoff: Option<HandoffId>,
        /// The branch or commit that its worktrees start from.
        pub base: Option<Text>,
        /// Who should check it. With none, the core chooses.
        pub checker: Option<Actor>,
    }

    #[ts(rename = "TaskAssignment")]
    pub struct Assignment {
        pub by: Actor,
        pub at: Time,
        /// What the router said then, with its best few scores.
        pub routing: Option<Routing>,
        /// Whether the agent was named, or took it, whatever the router said.
        pub named: bool,
        pub claimed_at: Option<Time>,
        pub plan: Note,
        pub estimated_minutes: Option<u32>,
        /// Whether this agent's plan has passed its review.
        pub signed_off: bool,
        /// How often its plan or its work was sent back, since the owner last stepped in.
        pub setbacks: u32,
    }

    /// A critique of a high-stakes task's plan.
    #[ts(rename = "TaskReview")]
    pub struct Review {
        pub reviewer: Actor,
        /// Whose plan it was.
        pub agent: Slug,
        pub plan: Note,
        pub decision: ReviewDecision,
        pub strengths: Note,
        pub gaps: Note,
        /// The reviewer is an agent whose model is not known to be another vendor's.
        pub weaker: bool,
        pub requested_at: Time,
        pub at: Time,
    }

    #[ts(rename = "TaskTry")]
    pub struct Try {
        pub agent: Option<Slug>,
        pub submission: Option<Submission>,
        /// How it was scored, if it got that far.
        pub check: Option<Settlement>,
        /// What the owner asked for, or what a guardrail's command printed.
        pub reason: Note,
        pub returned_by: Actor,
        pub returned_at: Time,
    }

    /// How a piece of work was judged.
    #[ts(rename = "TaskSettlement")]
    pub struct Settlement {
        pub result: Verdict,
        pub outcome: Note,
        /// From 1 to 5. A committee's verifier need not give one.
        pub quality: Option<u8>,
        pub minutes: Option<u32>,
        pub what_worked: Note,
        pub what_bit: Note,
        /// Each criterion, if they were checked one by one.
        pub criteria: Vec<Checked>,
        pub evidence: List,
        pub citations: Vec<Citation>,
        /// What later tasks should be told.
        pub lesson: Note,
        pub scored_by: Actor,
        /// False for an agent's score of its own work, and for one read from the ledger's files.
        pub verified: bool,
        pub at: Time,
    }

    #[ts(rename = "CheckedCriterion")]
    pub struct Checked {
        pub criterion: Text,
        pub met: bool,
    }

    #[ts(rename = "TaskWait")]
    pub struct Wait {
        pub step: TaskStep,
        /// Null until someone is chosen.
        pub actor: Option<Actor>,
        /// The number of the event at which it arose.
        pub seq: u32,
        pub since: Time,
        /// What the owner said when asking again.
        pub note: Note,
        /// Why the agent has not taken the step, and what it or its runtime said.
        pub lapse: Option<Lapse>,
        pub last_words: String,
        /// The last three follow from the rest of the city, and are filled in only on the bus.
        pub hindrance: Option<Hindrance>,
        pub overdue: bool,
        pub needs_owner: bool,
    }

    /// The reply to a step.
    pub struct TaskMoved {
        pub id: TaskId,
        pub title: Text,
        pub status: TaskStatus,
        pub owner: Option<Slug>,
        /// What happens now, or what the caller should do.
        pub next: String,
    }

    #[serde(untagged)]
    pub enum Submitted {
        Committee(Moved),
        Task(TaskMoved),
    }
}

impl Task {
    pub fn is_over(&self) -> bool {
        TaskState::from(self.status) != TaskState::Open
    }

    pub fn step(&self) -> Option<TaskStep> {
        self.waiting.as_ref().map(|wait| wait.step)
    }

    /// Whether its stakes are high, and its agent's plan has yet to pass a review.
    pub fn needs_sign_off(&self) -> bool {
        self.intent.stakes == Stakes::High
            && self.assignment.as_ref().is_none_or(|assignment| !assignment.signed_off)
    }

    /// What is checked. With no criteria, that is whether it did what its title says.
    pub fn criteria(&self) -> &[Text] {
        if self.done.is_empty() { std::slice::from_ref(&self.title) } else { &self.done }
    }
}

input! {
    pub struct OpenTask {
        pub title: Text,
        /// All that the agent needs to know.
        pub goal: Option<Note>,
        /// What must be true when it is done. Each is checked.
        #[serde(default)]
        pub done: List,
        /// The sorts of work that it is, by which it is routed.
        #[serde(default)]
        pub tags: Tags,
        /// With `high`, another agent reviews the plan first.
        pub stakes: Option<Stakes>,
        /// Local time, such as 2027-01-31 or 2027-01-31 17:00.
        pub deadline: Option<Text>,
        pub cost_ceiling: Option<Cost>,
        /// Tasks that must pass first.
        #[serde(default)]
        pub depends_on: Vec<TaskId>,
        /// The adopted motion that it carries out.
        pub motion: Option<MotionId>,
        /// The mounts that its agent must have.
        #[serde(default)]
        pub mounts: Vec<Slug>,
        /// The branch or commit that its worktrees start from.
        pub base: Option<Text>,
        /// Leave out to let the router choose.
        pub agent: Option<Text>,
        /// An agent, or `owner`.
        #[schemars(skip)]
        pub checker: Option<Text>,
        /// Give it to nobody for now.
        #[schemars(skip)]
        pub hold: Option<bool>,
        /// Only the core says that a task was made from a handoff.
        #[serde(skip)]
        pub handoff: Option<HandoffId>,
    }

    #[derive(Default)]
    pub struct ListTasks {
        pub state: Option<TaskState>,
        /// The most to give of those that are over.
        pub finished: Option<u32>,
        /// Only those that carry out this motion.
        #[schemars(skip)]
        pub motion: Option<MotionId>,
        /// How many to pass over, and the most to give after them.
        #[schemars(skip)]
        pub skip: Option<u32>,
        #[schemars(skip)]
        pub limit: Option<u32>,
    }

    pub struct WhichTask {
        pub task_id: TaskId,
    }

    /// A field that is left out stays as it is.
    pub struct EditTask {
        pub task_id: TaskId,
        /// Empty for none.
        pub deadline: Option<Note>,
        pub depends_on: Option<Vec<TaskId>>,
        pub cost_ceiling: Option<Cost>,
    }

    pub struct AssignTask {
        pub task_id: TaskId,
        pub agent: Text,
    }

    pub struct ClaimTask {
        /// Leave out for the task that you were given.
        pub task_id: Option<TaskId>,
        pub plan: Option<Note>,
        pub minutes: Option<u32>,
    }

    pub struct ReviewPlan {
        pub task_id: Option<TaskId>,
        pub decision: ReviewDecision,
        /// What the plan gets right.
        pub strengths: Option<Note>,
        /// What it may be missing.
        pub gaps: Option<Note>,
    }

    pub struct Submit {
        /// Leave out for the task that you were given.
        pub task_id: Option<TaskId>,
        /// What you did, and could not do.
        pub summary: Text,
        /// Those that you made or changed.
        #[serde(default)]
        pub files: List,
        /// With citations.
        #[serde(default)]
        pub evidence: List,
    }

    pub struct CheckTask {
        pub task_id: Option<TaskId>,
        /// The numbers of the criteria that are met.
        #[serde(default)]
        pub met: Vec<u32>,
        /// The numbers of all the others.
        #[serde(default)]
        pub unmet: Vec<u32>,
        /// What you saw yourself. Cite files as mount/path:line.
        pub evidence: NonEmpty,
        /// From 1 (poor) to 5 (excellent).
        pub quality: u32,
        pub what_worked: Option<Note>,
        pub what_bit: Option<Note>,
        /// What later tasks like it should do differently.
        pub lesson: Option<Note>,
    }

    pub struct SettleTask {
        pub task_id: TaskId,
        /// From 1 to 5. Below 3, the task has failed.
        pub quality: u32,
        pub minutes: Option<u32>,
        pub outcome: Option<Note>,
        pub what_worked: Option<Note>,
        pub what_bit: Option<Note>,
        pub lesson: Option<Note>,
    }

    pub struct TaskBecause {
        pub task_id: TaskId,
        pub reason: Option<Note>,
    }
}

impl OpenTask {
    /// A task with nothing but a title.
    pub fn titled(title: Text) -> Self {
        Self {
            title,
            goal: None,
            done: List::default(),
            tags: Tags::new(),
            stakes: None,
            deadline: None,
            cost_ceiling: None,
            depends_on: Vec::new(),
            motion: None,
            mounts: Vec::new(),
            agent: None,
            checker: None,
            hold: None,
            base: None,
            handoff: None,
        }
    }
}
