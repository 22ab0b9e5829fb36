//! What the city has learnt.

mod guardrail;

use city_protocol::{
    LessonId, Result, Slug,
    commands::{LessonEdit, LessonFile, LessonList, read_input},
    lesson::Lesson,
    routing::Tags,
};
use clap::Subcommand;
use serde_json::{Value, json};

use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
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
    File(Flags<LessonFile>),
    /// Change a lesson. What is not named stays as it is
    Edit(Flags<LessonEdit>),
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

const TAGS: &str = "It reaches the tasks that have one of these. Empty for every task";
const FROM: &str = "The task that it came from, whose tags it takes unless it is given any";
const TITLE: &str = "Its heading, if not its first line";
const IMPACT: &str = "From 1 to 5. A packet that is full leaves out the lowest";
const EFFECT: &str = "Move an agent's score on the lesson's tags, as in ana=-0.05. Repeat for each";

spelt! {
    LessonFile(text.required(false).required_unless_present("text-flag")) {
        text.id("text-flag").required(false).conflicts_with("text").help("The same, as a flag"),
        task_id.visible_alias("from").help(FROM),
        tags.commas("A,B").help(TAGS),
        title.help(TITLE),
        impact.one_to_five().help(IMPACT),
        effects.long("effect").repeated("AGENT=DELTA", effect).help(EFFECT),
    }
    LessonEdit(lesson_id) {
        text.help("What to do next time, and why"),
        tags.commas("A,B").help(TAGS),
        title.help(TITLE),
        impact.one_to_five().help(IMPACT),
        effects.long("effect").repeated("AGENT=DELTA", effect).help(EFFECT),
    }
}

fn effect(text: &str) -> Result<Value, String> {
    let parts =
        text.split_once('=').map(|(agent, delta)| (agent.trim(), delta.trim().parse::<f64>()));
    let Some((agent, Ok(delta @ -1.0..=1.0))) = parts else {
        return Err("write an agent's slug and a number from -1 to 1, as in ana=-0.05".to_owned());
    };
    Ok(json!({ "agent": agent.parse::<Slug>()?, "tags": [], "delta": delta }))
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
        let retire = async |id, retired| {
            let input = read_input(json!({ "lessonId": id, "retired": retired }))?;
            client.call::<LessonEdit>(&input).await
        };
        let lesson = match self {
            Self::List { all } => {
                let mut lessons = client.call::<LessonList>(&Default::default()).await?;
                lessons.retain(|lesson| all || !lesson.retired);
                return Report::new(&lessons, listed(lessons.iter().map(described)));
            }
            Self::File(it) => it.send(&client).await?,
            Self::Edit(it) => it.send(&client).await?,
            Self::Retire { id } => retire(id, true).await?,
            Self::Restore { id } => retire(id, false).await?,
        };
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
