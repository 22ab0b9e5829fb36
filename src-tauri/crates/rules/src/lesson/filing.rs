//! The rules for filing and changing lessons and guardrails.

use city_protocol::{
    lesson::{
        AddGuardrail, AnswerGuardrail, EditGuardrail, EditLesson, FileLesson, Guardrail, Lesson,
        RoutingEffect,
    },
    routing::Tags,
};

use super::{Change, Event, Lessons};
use crate::{
    prelude::*,
    task::naming::{free_id, slug},
    text::cut,
};

const MAX_TITLE_CHARS: usize = 120;
const MAX_LESSON_CHARS: usize = 8000;
/// For a guardrail's rule, and for its command.
const MAX_RULE_CHARS: usize = 1000;
/// What the lesson of a failure takes from the score of the agent that failed.
const SETBACK: f64 = -0.05;

/// Who files something, when, and from which task.
pub struct Filing<'a> {
    pub by: &'a Actor,
    pub at: Time,
    pub task: Option<(&'a TaskId, &'a Tags)>,
    /// The agent whose work on that task was found wanting by someone else.
    pub failed: Option<&'a Slug>,
}

impl Filing<'_> {
    fn tags(&self, given: Option<Tags>) -> Tags {
        given.or_else(|| self.task.map(|(_, tags)| tags.clone())).unwrap_or_default()
    }

    fn task_id(&self) -> Option<TaskId> {
        self.task.map(|(id, _)| id.clone())
    }
}

impl Lessons {
    pub fn file(&self, filing: &Filing, input: FileLesson) -> Result<Event> {
        if !input.effects.is_empty() && *filing.by != Actor::Owner {
            let message = "Only the owner can say how a lesson moves the routing.";
            return Err(Error::new(Code::Forbidden, message, "File it without an effect."));
        }
        let tags = filing.tags(input.tags);
        let mut effects = scoped(input.effects, &tags);
        if let (Some(agent), Some((task, tags))) = (filing.failed, filing.task)
            && effects.is_empty()
            && !self.lessons().any(|it| it.tasks.contains(task) && !it.effects.is_empty())
        {
            effects.push(RoutingEffect {
                agent: agent.clone(),
                tags: tags.clone(),
                delta: SETBACK,
            });
        }
        let title = input.title.map_or_else(|| heading(&input.text), |title| title.to_string());
        let day = jiff::Timestamp::from(filing.at).strftime("%Y-%m-%d");
        let id = format!("{day}-{}", slug(&title, "lesson"));
        let lesson = Lesson {
            id: free_id(&id, |id| self.lessons.contains_key(id))?,
            title,
            text: input.text.to_string(),
            tags,
            tasks: filing.task_id().into_iter().collect(),
            impact: input.impact.unwrap_or(if filing.failed.is_some() { 4 } else { 3 }),
            effects,
            retired: false,
            filed_by: filing.by.clone(),
            filed_at: filing.at,
        };
        checked_lesson(Change::Filed, lesson)
    }

    pub fn edit(&self, input: EditLesson) -> Result<Event> {
        let was = self.lesson(&input.lesson_id)?.clone();
        let change = change_of(was.retired, input.retired);
        let text = input.text.map_or(was.text.clone(), |text| text.to_string());
        // A title that nobody chose follows the text.
        let title = if was.title == heading(&was.text) { heading(&text) } else { was.title };
        let tags = input.tags.unwrap_or_else(|| was.tags.clone());
        let mut effects = input.effects.map_or(was.effects, |effects| scoped(effects, &tags));
        // So does an effect that had the lesson's tags.
        for effect in effects.iter_mut().filter(|effect| effect.tags == was.tags) {
            effect.tags = tags.clone();
        }
        let lesson = Lesson {
            title: input.title.map_or(title, |title| title.to_string()),
            text,
            tags,
            impact: input.impact.unwrap_or(was.impact),
            effects,
            retired: input.retired.unwrap_or(was.retired),
            ..was
        };
        // One that came from a ledger may be past a limit, and can still be retired.
        if change == Change::Retired {
            return Ok(Event::Lesson { change, lesson });
        }
        checked_lesson(change, lesson)
    }

    pub fn add_guardrail(&self, filing: &Filing, input: AddGuardrail) -> Result<Event> {
        let command = input.command.map(|command| command.to_string());
        let (command, proposed_command) =
            if *filing.by == Actor::Owner { (command, None) } else { (None, command) };
        let guardrail = Guardrail {
            id: free_id(&slug(&input.text, "guardrail"), |id| self.guardrails.contains_key(id))?,
            text: input.text.to_string(),
            tags: filing.tags(input.tags),
            task_id: filing.task_id(),
            command,
            proposed_command,
            retired: false,
            filed_by: filing.by.clone(),
            filed_at: filing.at,
        };
        checked_guardrail(Change::Filed, guardrail)
    }

    /// The owner's edit, in which to give a command is to approve it.
    pub fn edit_guardrail(&self, input: EditGuardrail) -> Result<Event> {
        let mut guardrail = self.guardrail(&input.guardrail_id)?.clone();
        let change = change_of(guardrail.retired, input.retired);
        guardrail.text = input.text.map_or(guardrail.text, |text| text.to_string());
        guardrail.tags = input.tags.unwrap_or(guardrail.tags);
        guardrail.retired = input.retired.unwrap_or(guardrail.retired);
        if let Some(command) = input.command {
            guardrail.command = Some(command.to_string()).filter(|command| !command.is_empty());
            guardrail.proposed_command = None;
        }
        if change == Change::Retired {
            return Ok(Event::Guardrail { change, guardrail });
        }
        checked_guardrail(change, guardrail)
    }

    /// `guardrail` is as the owner was shown it.
    pub fn answer(mut guardrail: Guardrail, input: &AnswerGuardrail) -> Result<Event> {
        let proposed = guardrail.proposed_command.take().filter(|it| **it == *input.command);
        let Some(command) = proposed else {
            let message = format!("That command is not what waits for `{}`.", guardrail.id);
            return Err(Error::new(Code::Conflict, message, "Read the guardrail again."));
        };
        if !input.approve {
            return Ok(Event::Guardrail { change: Change::Declined, guardrail });
        }
        check_command(&command)?;
        guardrail.command = Some(command);
        Ok(Event::Guardrail { change: Change::Approved, guardrail })
    }

    /// What makes the journal agree with a lesson in the ledger's files, if it does not yet.
    pub fn import(&self, mut lesson: Lesson) -> Option<Event> {
        lesson.impact = lesson.impact.clamp(1, 5);
        lesson.effects.retain(|effect| effect.delta.is_finite());
        (self.lessons.get(&lesson.id) != Some(&lesson))
            .then_some(Event::Lesson { change: Change::Imported, lesson })
    }

    /// The same for a guardrail. A file approves nothing: its command is only proposed, and one that
    /// the owner approved runs for the same tasks as before.
    pub fn import_guardrail(&self, mut guardrail: Guardrail) -> Option<Event> {
        let was = self.guardrails.get(&guardrail.id);
        let written = guardrail.command.take().or(guardrail.proposed_command.take());
        guardrail.command = was.and_then(|was| was.command.clone());
        guardrail.proposed_command = (written.map(|it| it.trim().to_owned()))
            .filter(|it| !it.is_empty() && Some(it) != guardrail.command.as_ref())
            .or_else(|| was?.proposed_command.clone());
        if let Some(was) = was.filter(|was| was.command.is_some()) {
            (guardrail.retired, guardrail.tags) = (was.retired, was.tags.clone());
        }
        (was != Some(&guardrail))
            .then_some(Event::Guardrail { change: Change::Imported, guardrail })
    }
}

/// An effect that is given no tags counts where its lesson does.
fn scoped(mut effects: Vec<RoutingEffect>, tags: &Tags) -> Vec<RoutingEffect> {
    effects.iter_mut().filter(|it| it.tags.is_empty()).for_each(|it| it.tags = tags.clone());
    effects
}

fn change_of(was_retired: bool, retired: Option<bool>) -> Change {
    match (was_retired, retired) {
        (false, Some(true)) => Change::Retired,
        (true, Some(false)) => Change::Restored,
        _ => Change::Edited,
    }
}

fn checked_lesson(change: Change, lesson: Lesson) -> Result<Event> {
    check_length("A lesson's title", &lesson.title, MAX_TITLE_CHARS)?;
    check_length("A lesson", &lesson.text, MAX_LESSON_CHARS)?;
    if !(1..=5).contains(&lesson.impact) {
        let message = format!("`impact` is {}.", lesson.impact);
        return Err(Error::new(Code::InvalidInput, message, "Give a number from 1 to 5."));
    }
    if let Some(effect) = lesson.effects.iter().find(|it| !(-1.0..=1.0).contains(&it.delta)) {
        let message = format!("The effect on {} is {}.", effect.agent, effect.delta);
        let hint = "Give a number from -1 to 1. All lessons together count for 0.15 at most.";
        return Err(Error::new(Code::InvalidInput, message, hint));
    }
    Ok(Event::Lesson { change, lesson })
}

fn checked_guardrail(change: Change, guardrail: Guardrail) -> Result<Event> {
    check_length("A guardrail", &guardrail.text, MAX_RULE_CHARS)?;
    let commands = guardrail.command.iter().chain(&guardrail.proposed_command);
    commands.map(String::as_str).try_for_each(check_command)?;
    Ok(Event::Guardrail { change, guardrail })
}

/// The owner must be able to see all that they approve.
fn check_command(command: &str) -> Result<()> {
    let hides = |c: char| {
        c.is_control()
            || matches!(c, '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
    };
    if command.contains(hides) {
        let message = "A guardrail's command cannot hold line breaks or invisible characters.";
        return Err(Error::new(Code::InvalidInput, message, "Write it on one line."));
    }
    check_length("A guardrail's command", command, MAX_RULE_CHARS)
}

pub fn check_length(what: &str, text: &str, most: usize) -> Result<()> {
    match text.chars().count() {
        count if count > most => {
            let message = format!("{what} stops at {most} characters, and this has {count}.");
            Err(Error::new(Code::TooLarge, message, "Shorten it."))
        }
        _ => Ok(()),
    }
}

/// The start of a text's first line.
pub(super) fn heading(text: &str) -> String {
    let line = text.lines().next().unwrap_or_default();
    cut(line.trim_start_matches('#').trim(), MAX_TITLE_CHARS)
}
