//! Sending a handoff: whom it may reach, what it blocks, and where its links lead.

use city_protocol::{
    Code, ConversationId, Error, Result, Slug, TaskId,
    agent::{Access, Mount, MountKind},
    conversation::StagedAttachment,
    handoff::{
        HandedFile, Handoff, HandoffPriority, HandoffSummary, SendHandoff, WikiLink, WikiLinkKind,
    },
};
use city_rules::{
    annals::Annals,
    handoff::{
        Event, Passage,
        links::{folded, name_of},
    },
};

use super::shelves::Shelves;
use crate::{
    city::{Caller, Writer},
    logged, now,
};

/// What the folders gave.
pub struct Gathered {
    links: Vec<WikiLink>,
    copies: Vec<StagedAttachment>,
}

impl Writer {
    pub(super) fn passage(&self, caller: &Caller, to: &str) -> Result<Passage> {
        let to = self.files.agent(to)?.slug.clone();
        self.check_may_pass(caller, &to)?;
        Ok(Passage {
            from: caller.actor.clone(),
            origin: caller.conversation.clone(),
            to,
            at: now(),
        })
    }

    fn draft_handoff(&self, caller: &Caller, input: &SendHandoff) -> Result<Handoff> {
        let (passage, blocks) = (self.passage(caller, &input.to)?, self.blocked_by(caller, input)?);
        self.annals()?.handoffs.draft(passage, input, blocks)
    }

    /// Refuses what can be refused at once, and gives the work that is left to do in folders.
    pub(super) fn gather_handoff(
        &mut self,
        caller: &Caller,
        input: &SendHandoff,
    ) -> Result<impl FnOnce() -> Result<Gathered> + use<>> {
        self.refresh();
        let Handoff { mut links, to, .. } = self.draft_handoff(caller, input)?;
        let annals = self.annals()?;
        for link in &mut links {
            if let Some(record) = self.record_called(annals, name_of(&link.text)) {
                (link.kind, link.target) = record;
            }
        }
        let theirs = self.shelves_of(&to, None);
        let mut mine = self.shelves_of(&caller.slug(), caller.conversation.as_ref());
        mine.workspace = self.workspace_mount(&mine.agent);
        let (artifacts, attachments) =
            (input.artifacts.clone().unwrap_or_default(), self.attachments());
        Ok(move || {
            mine.follow(&mut links);
            theirs.follow(&mut links);
            Ok(Gathered { links, copies: mine.copy(&artifacts, &attachments)? })
        })
    }

    pub(super) fn send_handoff(
        &mut self,
        caller: &Caller,
        input: &SendHandoff,
        Gathered { links, copies }: Gathered,
    ) -> Result<HandoffSummary> {
        let ids: Vec<_> = copies.into_iter().map(|copy| copy.id).collect();
        let sent = self.enact(caller, |city, _| {
            let draft = city.draft_handoff(caller, input)?;
            let shelf = ConversationId::of_handoff(&draft.id);
            // A crash may have left copies for a handoff that never had this id.
            city.attachments().erase(&draft.to, &shelf)?;
            let copies = city.attach(&draft.to, &shelf, &ids)?;
            let paths = input.artifacts.iter().flat_map(|all| all.iter());
            let artifacts = paths.zip(copies).map(|(path, copy)| HandedFile {
                path: path.to_string(),
                copy: copy.path,
                bytes: copy.bytes,
            });
            Ok(Event::Sent(Box::new(Handoff { links, artifacts: artifacts.collect(), ..draft })))
        });
        ids.iter().for_each(|id| _ = logged(self.attachments().discard(id)));
        self.handoff_after(&sent?)
    }

    /// The sender's task that a blocking handoff holds up: the one that it names, is at work on in
    /// this conversation, or has.
    fn blocked_by(&self, caller: &Caller, input: &SendHandoff) -> Result<Option<TaskId>> {
        let is_blocking = input.priority == Some(HandoffPriority::Blocking);
        let Some(sender) = caller.actor.agent().filter(|_| is_blocking) else { return Ok(None) };
        let own = self.annals()?.tasks.unfinished().filter(|it| it.owner.as_ref() == Some(sender));
        let own: Vec<_> = own.map(|task| task.id.clone()).collect();
        let message = match (&input.task_id, &caller.conversation, own.as_slice()) {
            (Some(named), ..) if own.contains(named) => return Ok(Some(named.clone())),
            (Some(named), ..) => {
                format!("`taskId` was refused: {named} is no unfinished task of yours.")
            }
            (None, Some(here), _) => return Ok(here.task().filter(|task| own.contains(task))),
            (None, None, [] | [_]) => return Ok(own.first().cloned()),
            (None, None, _) => "`taskId` is missing: you have several tasks.".to_owned(),
        };
        let hint = match own.iter().map(TaskId::as_str).collect::<Vec<_>>().join(", ") {
            ids if ids.is_empty() => "You have none, so leave it out.".to_owned(),
            ids => format!("Name the one that this blocks: {ids}."),
        };
        Err(Error::new(Code::InvalidInput, message, hint))
    }

    fn shelves_of(&self, agent: &Slug, conversation: Option<&ConversationId>) -> Shelves {
        let mut hidden = self.files.hidden();
        hidden.push(self.hub.config.home.clone());
        let mounts = self.reach(agent, conversation);
        Shelves { agent: agent.clone(), mounts, workspace: None, hidden }
    }

    fn workspace_mount(&self, agent: &Slug) -> Option<Mount> {
        let (name, target) = (agent.clone(), self.files.workspace(agent).ok()?);
        Some(Mount { name, target, access: Access::Read, kind: MountKind::Folder, missing: false })
    }

    /// The record that has this id, or else this title.
    fn record_called(&self, annals: &Annals, name: &str) -> Option<(WikiLinkKind, String)> {
        use WikiLinkKind as Kind;
        let committees = self.committees.values().map(|it| it.committee.record());
        let agents = self.files.agents().iter().chain([self.files.seat()]);
        let records = (agents.map(|it| (Kind::Agent, it.slug.as_str(), it.name.as_str())))
            .chain(annals.motions.iter().map(|it| (Kind::Motion, it.id.as_str(), &*it.question)))
            .chain(annals.handoffs.iter().map(|it| (Kind::Handoff, it.id.as_str(), &*it.topic)))
            .chain(annals.tasks.iter().map(|it| (Kind::Task, it.id.as_str(), &*it.title)))
            .chain(committees.map(|it| (Kind::Committee, it.id.as_str(), &*it.brief.question)))
            .chain(annals.amendments.iter().map(|it| (Kind::Amendment, it.id.as_str(), &*it.title)))
            .chain(annals.lessons.lessons().map(|it| (Kind::Lesson, it.id.as_str(), &*it.title)))
            .chain(
                annals.lessons.guardrails().map(|it| (Kind::Guardrail, it.id.as_str(), &*it.text)),
            );
        let records: Vec<_> = records.collect();
        let title = folded(name);
        let by_id = records.iter().find(|(_, id, _)| id.eq_ignore_ascii_case(name));
        let found = by_id.or_else(|| records.iter().find(|(.., it)| folded(it) == title));
        found.map(|&(kind, id, _)| (kind, id.to_owned()))
    }
}
