//! What a handoff must hold, and who may answer it.

use city_protocol::{
    HandoffId,
    conversation::MAX_ATTACHMENTS,
    handoff::{
        AnswerHandoff, Handoff, HandoffAnswer, HandoffPriority, HandoffStatus, SendHandoff,
        WikiLink, WikiLinkKind,
    },
};
use jiff::SignedDuration;

use super::{Event, Handoffs, links::links_in};
use crate::{
    limit::{MAX_DEADLINE_SECONDS, short, within},
    prelude::*,
};

const MAX_TOPIC_CHARS: usize = 200;
/// Of a topic that is taken from the finding.
const TOPIC_WORDS: usize = 10;
/// A routine handoff or a note is added to a prompt that is about something else.
const MAX_PART_CHARS: usize = 8_000;
const MAX_LINKS: usize = 50;
/// Of handoffs, and of notes, that one sender has left for one recipient.
const MAX_WAITING: usize = 20;
const DEFAULT_DEADLINE_SECONDS: u32 = 30 * 60;

/// Who sends something to whom.
#[derive(Debug, Clone)]
pub struct Passage {
    pub from: Actor,
    pub origin: Option<ConversationId>,
    pub to: Slug,
    pub at: Time,
}

impl Passage {
    fn check(&self, waiting: usize, what: &str) -> Result<()> {
        if self.from.agent() == Some(&self.to) {
            let hint = "Name the agent whose work it affects.";
            return Err(Error::new(Code::InvalidInput, "`to` must name someone else.", hint));
        }
        if waiting >= MAX_WAITING {
            let message = format!("{MAX_WAITING} of your {what} already wait for `{}`.", self.to);
            return Err(Error::new(Code::TooLarge, message, "Wait until it has dealt with those."));
        }
        Ok(())
    }
}

fn filled(note: Option<&Note>) -> Option<Text> {
    note?.parse().ok()
}

/// The finding, the meaning and the action.
fn parts(input: &SendHandoff) -> Result<[Text; 3]> {
    let parts = [
        ("found", "what you found", &input.found),
        ("meaning", "what it means for the recipient", &input.meaning),
        ("action", "what you recommend", &input.action),
    ];
    let (mut texts, mut missing) = (Vec::new(), Vec::new());
    for (field, what, text) in parts {
        short(field, text.as_deref().unwrap_or_default(), MAX_PART_CHARS)?;
        match filled(text.as_ref()) {
            Some(text) => texts.push(text),
            None => missing.push(format!("`{field}` ({what})")),
        }
    }
    texts.try_into().map_err(|_| {
        let message = format!("This handoff lacks {}.", missing.join(" and "));
        Error::new(Code::InvalidInput, message, "Add that, or send a casual note instead.")
    })
}

impl Handoffs {
    /// A handoff whose links are not yet followed, and whose artifacts are not yet copied.
    pub fn draft(
        &self,
        passage: Passage,
        input: &SendHandoff,
        blocks: Option<TaskId>,
    ) -> Result<Handoff> {
        let [found, meaning, action] = parts(input)?;
        let waiting = self.open().filter(|it| it.from == passage.from && it.to == passage.to);
        passage.check(waiting.count(), "handoffs")?;
        let given = input.topic.as_deref().unwrap_or_default();
        short("topic", given, MAX_TOPIC_CHARS)?;
        let words: Vec<_> = match given {
            "" => found.split_whitespace().take(TOPIC_WORDS).collect(),
            given => given.split_whitespace().collect(),
        };
        let topic: String = words.join(" ").chars().take(MAX_TOPIC_CHARS).collect();

        let links = links_in([&*found, &*meaning, &*action], MAX_LINKS + 1);
        let artifacts = input.artifacts.as_ref().map_or(0, |all| all.len());
        if links.len() > MAX_LINKS || artifacts > MAX_ATTACHMENTS {
            let message =
                format!("A handoff has at most {MAX_LINKS} links and {MAX_ATTACHMENTS} artifacts.");
            return Err(Error::new(
                Code::TooLarge,
                message,
                "Keep those that the recipient needs.",
            ));
        }
        let unfollowed = |text: &str| WikiLink {
            text: text.to_owned(),
            kind: WikiLinkKind::Broken,
            target: String::new(),
            agent: None,
            file: None,
        };
        let links = links.into_iter().map(unfollowed).collect();

        let seconds = input.deadline_seconds.unwrap_or(DEFAULT_DEADLINE_SECONDS);
        within("deadlineSeconds", seconds, MAX_DEADLINE_SECONDS)?;
        let due = jiff::Timestamp::from(passage.at) + SignedDuration::from_secs(seconds.into());
        let priority = input.priority.unwrap_or_default();
        let is_blocking = priority == HandoffPriority::Blocking;
        Ok(Handoff {
            id: HandoffId::nth(self.all.len() + 1),
            from: passage.from,
            to: passage.to,
            topic: topic.parse().map_err(Error::internal)?,
            found,
            meaning,
            action,
            artifacts: Vec::new(),
            priority,
            status: HandoffStatus::Open,
            links,
            backlinks: Vec::new(),
            warnings: Vec::new(),
            blocks: blocks.filter(|_| is_blocking),
            due_at: is_blocking.then(|| due.into()),
            overdue: false,
            read: false,
            deadlock: Vec::new(),
            sent_at: passage.at,
            origin: passage.origin,
            answered_by: None,
            answered_at: None,
            reason: None,
            task_id: None,
        })
    }

    /// The recipient answers and the sender withdraws. The chair and the owner may do either.
    /// `task_id` is the task that it has been made.
    pub fn answer(
        &self,
        by: &Actor,
        input: AnswerHandoff,
        task_id: Option<TaskId>,
    ) -> Result<Event> {
        let AnswerHandoff { handoff_id: id, answer, reason } = input;
        let handoff = self.visible(by, &id)?;
        if handoff.status != HandoffStatus::Open {
            let message = format!("Handoff {id} was already {}.", super::ending(handoff.status));
            return Err(Error::new(Code::WrongState, message, "To say more, send a note."));
        }
        let is_sender = *by == handoff.from;
        let refusal = match answer {
            _ if *by == Actor::Owner => None,
            HandoffAnswer::Withdraw if is_sender || by.may_chair() => None,
            HandoffAnswer::Withdraw => Some(("its sender may withdraw", "Decline it instead.")),
            _ if is_sender => Some(("its recipient may answer", "You can withdraw it.")),
            _ => None,
        };
        if let Some((rule, hint)) = refusal {
            return Err(Error::new(Code::Forbidden, format!("Only {rule} {id}."), hint));
        }
        let reason = filled(reason.as_ref());
        short("reason", reason.as_deref().unwrap_or_default(), MAX_PART_CHARS)?;
        let status = match answer {
            HandoffAnswer::Accept => HandoffStatus::Accepted,
            HandoffAnswer::Task => HandoffStatus::Tasked,
            HandoffAnswer::Withdraw => HandoffStatus::Withdrawn,
            HandoffAnswer::Decline if reason.is_some() => HandoffStatus::Declined,
            HandoffAnswer::Decline => {
                let hint = "Tell the sender why you decline.";
                return Err(Error::new(Code::InvalidInput, "`reason` is missing.", hint));
            }
        };
        Ok(Event::Answered { id, status, reason, task_id })
    }

    pub fn note(&self, passage: Passage, text: Text) -> Result<Event> {
        let waiting =
            self.unread().filter(|(_, it)| it.from == passage.from && it.to == passage.to);
        passage.check(waiting.count(), "notes")?;
        short("text", &text, MAX_PART_CHARS)?;
        Ok(Event::Noted { to: passage.to, text })
    }
}
