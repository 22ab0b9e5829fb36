//! Writes down what happens in a turn, and shows it to the owner unless it is sealed.

use std::time::{Duration, Instant};

use city_protocol::{
    Actor, Code, ConversationId, Error, PermissionId, Result, Slug,
    agent::ToolKind,
    change::Change,
    city::Permission,
    conversation::{Entry, EntryBody, ReadConversation, ToolStatus, Transcript},
    frame::Event,
};
use city_runtimes::Progress;
use city_store::database::Mail;

use super::{
    Caller, Writer,
    conversations::first_words,
    desk::{Desk, Halt, Turn},
    mailbox::clipped,
};
use crate::{logged, now, random};

const PAGE: u32 = 200;
const LATELY: u32 = 20;
const LARGEST_PAGE: u32 = 1000;
/// An event for each word would bury a client, so streamed text is gathered for this long.
const GATHER_FOR: Duration = Duration::from_millis(40);

impl Writer {
    /// A committee that cannot be loaded is taken to be sealed.
    pub(super) fn is_sealed(&self, agent: &Slug, conversation: &ConversationId) -> bool {
        conversation.committee().is_some_and(|id| {
            self.committees.get(&id).is_none_or(|sitting| sitting.committee.hides(agent))
        })
    }

    /// What a member writes while it forms a sealed position would give that position away.
    pub(super) fn check_unsealed(&self, caller: &Caller) -> Result<()> {
        match caller.conversation.as_ref().filter(|it| self.is_sealed(&caller.slug(), it)) {
            Some(_) => Err(Error::new(
                Code::Sealed,
                "Nothing leaves a committee until its positions are revealed.",
                "Put it in your position.",
            )),
            None => Ok(()),
        }
    }

    pub(super) fn transcript(&self, input: &ReadConversation) -> Result<Transcript> {
        let agent = self.files.agent(&input.agent)?;
        let conversation = input.conversation.clone().unwrap_or_else(ConversationId::main);
        if self.is_sealed(&agent.slug, &conversation) {
            let message = format!("What {} says in this committee is sealed.", agent.name);
            return Err(Error::new(Code::Sealed, message, "It opens when positions are revealed."));
        }
        let (before, limit) = (input.before.unwrap_or(u32::MAX), input.limit.unwrap_or(PAGE));
        let mut entries =
            self.database.entries(&agent.slug, &conversation, before, limit.min(LARGEST_PAGE))?;
        let turn = self.desks.get(&agent.slug).and_then(|desk| desk.turn.as_ref());
        let saying = turn.filter(|turn| turn.mail.conversation == conversation);
        if let Some(saying) = saying.and_then(|turn| turn.saying.as_ref()) {
            entries.iter_mut().filter(|it| it.id == saying.id).for_each(|it| *it = saying.clone());
        }
        let earlier = entries.first().is_some_and(|first| first.id > 1);
        let last = self.database.next_entry_id(&agent.slug, &conversation)? - 1;
        Ok(Transcript { entries, earlier, last })
    }

    pub(super) fn add_entry(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        body: EntryBody,
    ) -> Result<Entry> {
        let id = self.database.next_entry_id(agent, conversation)?;
        let entry = Entry { id, revision: 1, at: now(), body };
        if conversation.is_chat() {
            let name = match &entry.body {
                EntryBody::Received { from: Actor::Owner, text, .. } => Some(first_words(text)),
                _ => None,
            };
            self.database.touch_conversation(agent, conversation, entry.at, name.as_deref())?;
        }
        self.put_entry(agent, conversation, &entry).and(Ok(entry))
    }

    pub(super) fn put_entry(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
        entry: &Entry,
    ) -> Result<()> {
        self.database.put_entry(agent, conversation, entry)?;
        if !self.is_sealed(agent, conversation) {
            let (agent, conversation) = (agent.clone(), conversation.clone());
            self.tell_owner(Event::Entry { agent, conversation, entry: entry.clone() });
        }
        Ok(())
    }

    pub(super) fn notice(&self, about: &Mail, text: &str) {
        let body = EntryBody::Notice { text: text.to_owned() };
        logged(self.add_entry(&about.to, &about.conversation, body));
    }

    /// Gives a change its entry, or brings that up to date. One that is too far back to find,
    /// or whose conversation was erased, is left.
    pub(super) fn show_change(&self, change: &Change) -> Result<()> {
        let Change { id, agent, conversation, files, undone, ended_at, .. } = change;
        let body = EntryBody::Changed { change_id: id.clone(), files: *files, undone: *undone };
        let entries = self.database.entries(agent, conversation, u32::MAX, PAGE)?;
        let is_far_back = entries.first().is_none_or(|first| first.at > *ended_at);
        let shown = entries.into_iter().find(
            |entry| matches!(&entry.body, EntryBody::Changed { change_id, .. } if change_id == id),
        );
        match shown {
            Some(entry) if entry.body != body => {
                let revision = entry.revision + 1;
                self.put_entry(agent, conversation, &Entry { revision, body, ..entry })
            }
            None if !is_far_back => self.add_entry(agent, conversation, body).map(drop),
            _ => Ok(()),
        }
    }

    /// What an agent must be told if its last turn here was undone, since it remembers its edits.
    pub(super) fn word_of_undo(&self, mail: &Mail) -> Result<Option<String>> {
        let entries = self.database.entries(&mail.to, &mail.conversation, u32::MAX, LATELY)?;
        let last_turn = entries.into_iter().rev().find_map(|entry| match entry.body {
            EntryBody::Changed { files, undone, .. } => Some((files, undone)),
            EntryBody::Said { .. } | EntryBody::Tool { .. } => Some((0, 0)),
            _ => None,
        });
        Ok(last_turn.filter(|(_, undone)| *undone > 0).map(|(files, undone)| {
            format!(
                "\n\nThe owner undid {undone} of the {files} file changes of your last turn. Read a \
                 file again before you rely on it, and redo nothing unless you are asked to."
            )
        }))
    }

    pub(super) fn progress(&mut self, agent: &Slug, progress: Progress) -> Result<()> {
        self.with_turn(agent, |writer, turn| {
            turn.heard = Instant::now();
            turn.worked |= !matches!(progress, Progress::Alive | Progress::Cost(_));
            writer.take_in(turn, progress)
        })
    }

    fn take_in(&mut self, turn: &mut Turn, progress: Progress) -> Result<()> {
        match progress {
            Progress::Text(text) => self.say(turn, text),
            Progress::Tool { id, kind, title, status } => {
                if status == ToolStatus::Running && kind != ToolKind::City && self.is_overdrawn() {
                    turn.halt(Halt::Paused);
                }
                self.tool(turn, id, kind, title, status)
            }
            Progress::Tokens(tokens) => self.count_tokens(turn, tokens),
            Progress::Cost(total) => self.count_cost(turn, total),
            Progress::Alive | Progress::Doing(_) => Ok(()),
            // Dropping the answer of a turn that is stopping denies it.
            Progress::Permission { .. } if turn.halt.is_some() => Ok(()),
            Progress::Permission { kind, title, detail, allowance, answer } => {
                let permission = Permission {
                    id: PermissionId::from_random(random()),
                    agent: turn.mail.to.clone(),
                    conversation: turn.mail.conversation.clone(),
                    kind,
                    title: clipped(&title),
                    detail: clipped(&detail),
                    allowance,
                    host: None,
                    asked_at: now(),
                };
                self.put_to_owner(turn, permission, answer);
                Ok(())
            }
        }
    }

    /// Ends the tools that were running in a turn when the last core died.
    pub(super) fn close_entries_left(&self, mail: &Mail) -> Result<()> {
        let entries = self.database.entries(&mail.to, &mail.conversation, u32::MAX, PAGE)?;
        entries.into_iter().try_for_each(|entry| self.fail_if_running(mail, entry))
    }

    fn fail_if_running(&self, mail: &Mail, mut entry: Entry) -> Result<()> {
        let EntryBody::Tool { status: status @ ToolStatus::Running, .. } = &mut entry.body else {
            return Ok(());
        };
        (*status, entry.revision) = (ToolStatus::Failed, entry.revision + 1);
        self.put_entry(&mail.to, &mail.conversation, &entry)
    }

    /// Stores the text that was streaming, and ends the tools that never reported their end.
    pub(super) fn close_entries(&mut self, agent: &Slug) {
        logged(self.store_receipt(agent));
        logged(self.with_turn(agent, |writer, turn| {
            writer.stop_saying(turn)?;
            let mut tools = std::mem::take(&mut turn.tools).into_values();
            tools.try_for_each(|entry| writer.fail_if_running(&turn.mail, entry))
        }));
    }

    fn with_turn(
        &mut self,
        agent: &Slug,
        work: impl FnOnce(&mut Self, &mut Turn) -> Result<()>,
    ) -> Result<()> {
        let Some(mut turn) = self.desks.get_mut(agent).and_then(|desk| desk.turn.take()) else {
            return Ok(());
        };
        let done = work(self, &mut turn);
        self.desks.entry(agent.clone()).or_default().turn = Some(turn);
        done
    }

    fn say(&mut self, turn: &mut Turn, text: String) -> Result<()> {
        self.changed |= turn.doing.take().is_some();
        if turn.saying.is_some() {
            turn.said.push_str(&text);
            turn.unshown.push_str(&text);
        } else if !text.trim().is_empty() {
            turn.said.push_str(if turn.said.is_empty() { "" } else { "\n\n" });
            turn.said.push_str(&text);
            let Mail { to, conversation, .. } = &turn.mail;
            turn.saying = Some(self.add_entry(to, conversation, EntryBody::Said { text })?);
        }
        Ok(())
    }

    /// Shows the text that has gathered for long enough, and says when more will have.
    pub(super) fn show_streams(&mut self) -> Option<Instant> {
        let due = |desk: &Desk| {
            let turn = desk.turn.as_ref().filter(|turn| !turn.unshown.is_empty());
            turn.map(|turn| turn.shown_at + GATHER_FOR)
        };
        let now = Instant::now();
        let ready = self.desks.iter().filter(|(_, desk)| due(desk).is_some_and(|due| due <= now));
        for agent in ready.map(|(agent, _)| agent.clone()).collect::<Vec<_>>() {
            logged(self.with_turn(&agent, |writer, turn| {
                writer.show_gathered(turn);
                Ok(())
            }));
        }
        self.desks.values().filter_map(due).min()
    }

    fn show_gathered(&self, turn: &mut Turn) {
        let text = std::mem::take(&mut turn.unshown);
        let saying = turn.saying.as_mut().filter(|_| !text.is_empty());
        let Some(Entry { id, revision, body: EntryBody::Said { text: so_far }, .. }) = saying
        else {
            return;
        };
        so_far.push_str(&text);
        *revision += 1;
        turn.shown_at = Instant::now();
        let (agent, conversation) = (turn.mail.to.clone(), turn.mail.conversation.clone());
        if !self.is_sealed(&agent, &conversation) {
            let (id, revision) = (*id, *revision);
            self.tell_owner(Event::EntryGrew { agent, conversation, id, revision, text });
        }
    }

    fn stop_saying(&self, turn: &mut Turn) -> Result<()> {
        self.show_gathered(turn);
        let Mail { to, conversation, .. } = &turn.mail;
        turn.saying.take().map_or(Ok(()), |said| self.database.put_entry(to, conversation, &said))
    }

    fn tool(
        &mut self,
        turn: &mut Turn,
        id: String,
        kind: ToolKind,
        title: String,
        status: ToolStatus,
    ) -> Result<()> {
        let body = EntryBody::Tool { kind, title: clipped(&title), status };
        let doing = (status == ToolStatus::Running).then_some(kind);
        self.changed |= std::mem::replace(&mut turn.doing, doing) != doing;
        if let Some(entry) = turn.tools.get_mut(&id) {
            (entry.body, entry.revision) = (body, entry.revision + 1);
            return self.put_entry(&turn.mail.to, &turn.mail.conversation, entry);
        }
        self.stop_saying(turn)?;
        turn.tools.insert(id, self.add_entry(&turn.mail.to, &turn.mail.conversation, body)?);
        Ok(())
    }
}
