//! The flags of the steps that have many.

use std::str::FromStr;

use city_protocol::{
    Code, Error, List, MotionId, Note, Slug, TaskId, Text,
    routing::{Cost, Tag},
    task::{CheckTask, OpenTask, SettleTask, Stakes},
};
use clap::{
    Args,
    builder::{PossibleValuesParser, TypedValueParser},
};

/// Reads one of the protocol's words, and lists them in the help.
pub fn one_of<T>(all: &[T], word: fn(T) -> &'static str) -> impl TypedValueParser<Value = T>
where
    T: Copy + Send + Sync + FromStr<Err = String> + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(word)).try_map(|word| word.parse::<T>())
}

#[derive(Debug, Args)]
pub struct Open {
    /// What is wanted, in a line
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Text,
    /// All that the agent needs to know
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    goal: Option<Note>,
    /// Something that must be true when it is done. Repeat for each
    #[arg(long, alias = "acceptance", value_name = "CRITERION", allow_hyphen_values = true)]
    done: Vec<Text>,
    /// The sorts of work that it is, by which it is routed
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    tags: Vec<Note>,
    /// With `high`, an agent on another vendor's model reviews the plan first
    #[arg(long, value_parser = one_of(Stakes::ALL, Stakes::as_str))]
    stakes: Option<Stakes>,
    /// Local time, such as 2027-01-31 or "2027-01-31 17:00"
    #[arg(long, value_name = "DATE")]
    deadline: Option<Text>,
    /// The most that its agent may cost
    #[arg(long, value_parser = one_of(Cost::ALL, Cost::as_str))]
    cost_ceiling: Option<Cost>,
    /// Tasks that must pass first
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    depends_on: Vec<TaskId>,
    /// The adopted motion that it carries out
    #[arg(long, value_name = "ID")]
    motion: Option<MotionId>,
    /// Mounts that its agent must have
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    mounts: Vec<Slug>,
    /// The branch or commit that its worktrees start from
    #[arg(long, value_name = "REF")]
    base: Option<Text>,
    /// Give it to this agent, whatever the router says
    #[arg(long)]
    agent: Option<Text>,
    /// The agent that checks it, or `owner`
    #[arg(long, value_name = "AGENT")]
    checker: Option<Text>,
    /// Give it to nobody for now
    #[arg(long, conflicts_with = "agent")]
    hold: bool,
}

impl TryFrom<Open> for OpenTask {
    type Error = Error;

    fn try_from(open: Open) -> Result<Self, Error> {
        let tags = open.tags.iter().filter(|tag| !tag.is_empty()).map(|tag| tag.parse::<Tag>());
        Ok(Self {
            goal: open.goal,
            done: open.done.into_iter().collect(),
            tags: tags.collect::<Result<_, _>>().map_err(|why| refused("--tags", &why))?,
            stakes: open.stakes,
            deadline: open.deadline,
            cost_ceiling: open.cost_ceiling,
            depends_on: open.depends_on,
            motion: open.motion,
            mounts: open.mounts,
            base: open.base,
            agent: open.agent,
            checker: open.checker,
            hold: Some(open.hold),
            ..Self::titled(open.title)
        })
    }
}

#[derive(Debug, Args)]
pub struct Score {
    /// From 1 (poor) to 5 (excellent)
    #[arg(long, value_name = "1..5")]
    quality: u32,
    /// What went well
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    what_worked: Option<Note>,
    /// What went wrong
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    what_bit: Option<Note>,
    /// What later tasks like it should be told
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    lesson: Option<Note>,
}

#[derive(Debug, Args)]
pub struct Check {
    /// The task's id
    id: Option<TaskId>,
    /// The numbers of the criteria that are met, as `task show` lists them
    #[arg(long, value_name = "N", value_delimiter = ',')]
    met: Vec<u32>,
    /// The numbers of all the others
    #[arg(long, value_name = "N", value_delimiter = ',')]
    unmet: Vec<u32>,
    /// What you saw yourself. Repeat for each item
    #[arg(long, value_name = "TEXT", required = true, allow_hyphen_values = true)]
    evidence: Vec<Text>,
    #[command(flatten)]
    score: Score,
}

impl TryFrom<Check> for CheckTask {
    type Error = Error;

    fn try_from(Check { id, met, unmet, evidence, score }: Check) -> Result<Self, Error> {
        let Score { quality, what_worked, what_bit, lesson } = score;
        let evidence = List::from_iter(evidence).try_into();
        let evidence = evidence.map_err(|why| refused("--evidence", why))?;
        Ok(Self { task_id: id, met, unmet, evidence, quality, what_worked, what_bit, lesson })
    }
}

#[derive(Debug, Args)]
pub struct Settle {
    /// The task's id
    id: TaskId,
    /// How long it took
    #[arg(long, value_name = "N")]
    minutes: Option<u32>,
    /// What came of it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    outcome: Option<Note>,
    #[command(flatten)]
    score: Score,
}

impl From<Settle> for SettleTask {
    fn from(Settle { id, minutes, outcome, score }: Settle) -> Self {
        let Score { quality, what_worked, what_bit, lesson } = score;
        Self { task_id: id, quality, minutes, outcome, what_worked, what_bit, lesson }
    }
}

fn refused(flag: &str, why: &str) -> Error {
    Error::new(Code::InvalidInput, format!("{flag} was refused: {why}."), "Correct it.")
}
