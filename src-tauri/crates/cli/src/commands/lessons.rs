//! What the city has learnt.

mod guardrail;

use city_protocol::{
    LessonId, Result, TaskId, Text,
    commands::{LessonEdit, LessonFile, LessonList, read_input},
    lesson::{Lesson, RoutingEffect},
    routing::{Tag, Tags},
};
use clap::{Args, Subcommand, value_parser};
use serde::Serialize;
use serde_json::json;

use crate::{
    context::Context,
    layout::{indented, joined, one_line},
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Read, file, change and retire the lessons that later tasks are told
    #[command(subcommand)]
    Lesson(Lessons),
    /// Read, add, change and retire the rules that later tasks must meet
    #[command(subcommand)]
    Guardrail(guardrail::Guardrails),
}

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Lessons {
    /// List the lessons, newest first
    List {
        /// Retired ones too
        #[arg(long)]
        all: bool,
    },
    /// File a lesson
    #[command(visible_alias = "add")]
    File {
        #[command(flatten)]
        new: New,
        #[command(flatten)]
        weight: Weight,
    },
    /// Change a lesson. What is not named stays as it is
    Edit {
        /// The lesson's id
        id: LessonId,
        /// What to do next time, and why
        #[arg(long)]
        text: Option<Text>,
        #[command(flatten)]
        scope: Scope,
        #[command(flatten)]
        weight: Weight,
    },
    /// Keep a lesson from later tasks and from the router
    Retire {
        /// The lesson's id
        id: LessonId,
    },
    /// Bring a retired lesson back
    Restore {
        /// The lesson's id
        id: LessonId,
    },
}

// What a new lesson and a new guardrail both have. Clap would show a doc comment as their help.
#[derive(Debug, Args)]
pub struct New {
    /// What it says
    #[arg(value_name = "TEXT", required_unless_present = "text", conflicts_with = "text")]
    words: Option<Text>,
    /// The same, as a flag
    #[arg(long)]
    text: Option<Text>,
    /// The task that it came from, whose tags it takes unless it is given any
    #[arg(long, value_name = "ID", visible_alias = "from")]
    task: Option<TaskId>,
    #[command(flatten)]
    scope: Scope,
}

impl New {
    fn fields(self) -> serde_json::Value {
        json!({ "text": self.words.or(self.text), "taskId": self.task, "tags": self.scope.tags })
    }
}

#[derive(Debug, Args)]
pub struct Scope {
    /// It reaches the tasks that have one of these. Empty for every task
    #[arg(long, value_name = "A,B", value_parser = tags)]
    tags: Option<Tags>,
}

#[derive(Debug, Args, Serialize)]
pub struct Weight {
    /// Its heading, if not its first line
    #[arg(long)]
    title: Option<Text>,
    /// From 1 to 5. A packet that is full leaves out the lowest
    #[arg(long, value_parser = value_parser!(u8).range(1..=5))]
    impact: Option<u8>,
    /// Move an agent's score on the lesson's tags, as in ana=-0.05. Repeat for each
    #[arg(long = "effect", value_name = "AGENT=DELTA", value_parser = effect)]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    effects: Vec<RoutingEffect>,
}

fn tags(text: &str) -> Result<Tags, String> {
    text.split(',').filter(|tag| !tag.trim().is_empty()).map(str::parse::<Tag>).collect()
}

fn effect(text: &str) -> Result<RoutingEffect, String> {
    let parts = text.split_once('=').map(|(agent, delta)| (agent.trim(), delta.trim().parse()));
    let Some((agent, Ok(delta @ -1.0..=1.0))) = parts else {
        return Err("write an agent's slug and a number from -1 to 1, as in ana=-0.05".to_owned());
    };
    Ok(RoutingEffect { agent: agent.parse()?, tags: Tags::new(), delta })
}

impl Weight {
    fn added_to(self, mut fields: serde_json::Value) -> serde_json::Value {
        for (key, value) in json!(self).as_object().into_iter().flatten() {
            fields[key] = value.clone();
        }
        fields
    }
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        match self {
            Self::Lesson(lessons) => lessons.run(context).await,
            Self::Guardrail(guardrails) => guardrails.run(context).await,
        }
    }
}

impl Lessons {
    async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let edit = match self {
            Self::List { all } => {
                let mut lessons = client.call::<LessonList>(&Default::default()).await?;
                lessons.retain(|lesson| all || !lesson.retired);
                return Report::new(&lessons, listed(lessons.iter().map(described)));
            }
            Self::File { new, weight } => {
                let input = read_input(weight.added_to(new.fields()))?;
                let lesson = client.call::<LessonFile>(&input).await?;
                return Report::new(&lesson, described(&lesson));
            }
            Self::Edit { id, text, scope, weight } => {
                weight.added_to(json!({ "lessonId": id, "text": text, "tags": scope.tags }))
            }
            Self::Retire { id } => json!({ "lessonId": id, "retired": true }),
            Self::Restore { id } => json!({ "lessonId": id, "retired": false }),
        };
        let lesson = client.call::<LessonEdit>(&read_input(edit)?).await?;
        Report::new(&lesson, described(&lesson))
    }
}

fn listed(records: impl Iterator<Item = String>) -> String {
    records.reduce(|all, next| all + "\n" + &next).unwrap_or_else(|| "There are none.".to_owned())
}

fn heading(id: &str, tags: &Tags, retired: bool) -> String {
    let reach = if tags.is_empty() { "every task".to_owned() } else { one_line(&joined(tags)) };
    format!("{id}  ({reach}{})\n", if retired { "; retired" } else { "" })
}

fn described(lesson: &Lesson) -> String {
    let effects = lesson.effects.iter().map(|it| format!("{} {:+}", it.agent, it.delta));
    let effects = Some(joined(effects)).filter(|it| !it.is_empty());
    heading(lesson.id.as_str(), &lesson.tags, lesson.retired)
        + &indented(&lesson.text)
        + &indented(&effects.map(|it| format!("Routing: {it}")).unwrap_or_default())
}
