//! Sending a handoff: whom it may reach, what it blocks, and where its links lead.

use city_protocol::{
    agent::MountKind,
    conversation::StagedAttachment,
    handoff::{
        HandedFile, Handoff, HandoffPriority, HandoffSummary, SendHandoff, WikiLink, WikiLinkKind,
    },
};
use city_rules::handoff::{
    Event, Passage,
    links::{folded, name_of},
};
use city_store::Attachments;

use super::folders::AgentFolders;
use crate::city::{features::prelude::*, turns::attachments::attach};

/// What the folders gave.
pub struct Gathered {
    links: Vec<WikiLink>,
    copies: Vec<StagedAttachment>,
}

pub fn passage(city: &CityView, caller: &Caller, to: &str) -> Result<Passage> {
    let to = city.files().agent(to)?.slug.clone();
    super::check_may_pass(city, caller, &to)?;
    Ok(Passage {
        from: caller.actor.clone(),
        origin: caller.conversation.clone(),
        to,
        at: city.now(),
    })
}

fn draft_handoff(city: &CityView, caller: &Caller, input: &SendHandoff) -> Result<Handoff> {
    let (passage, blocks) = (passage(city, caller, &input.to)?, blocked_by(city, caller, input)?);
    city.recorded()?.handoffs.draft(passage, input, blocks)
}

/// Refuses what can be refused at once, and gives the work that is left to do in folders.
pub fn gather_handoff(
    city: &mut Effects,
    caller: &Caller,
    input: &SendHandoff,
) -> Result<impl FnOnce() -> Result<Gathered> + use<>> {
    city.refresh();
    let Handoff { mut links, to, .. } = draft_handoff(city, caller, input)?;
    let recorded = city.recorded()?;
    for link in &mut links {
        if let Some(record) = record_called(city, recorded, name_of(&link.text)) {
            (link.kind, link.target) = record;
        }
    }
    let theirs = folders_of(city, &to, None);
    let mut mine = folders_of(city, &caller.slug(), caller.conversation.as_ref());
    mine.workspace = workspace_mount(city, &mine.agent);
    let (artifacts, attachments) =
        (input.artifacts.clone().unwrap_or_default(), Attachments::of(city.private_folder()));
    Ok(move || {
        mine.follow(&mut links);
        theirs.follow(&mut links);
        Ok(Gathered { links, copies: mine.copy(&artifacts, &attachments)? })
    })
}

pub fn send_handoff(
    city: &mut Effects,
    caller: &Caller,
    input: &SendHandoff,
    Gathered { links, copies }: Gathered,
) -> Result<HandoffSummary> {
    let attachments = Attachments::of(city.private_folder());
    let ids: Vec<_> = copies.into_iter().map(|copy| copy.id).collect();
    let sent = city.enact(caller, |city, _| {
        let draft = draft_handoff(city, caller, input)?;
        let within = ConversationId::of_handoff(&draft.id);
        // A crash may have left copies for a handoff that never had this id.
        attachments.erase(&draft.to, &within)?;
        let copies = attach(&attachments, city.files().agent(draft.to.as_str())?, &within, &ids)?;
        let paths = input.artifacts.iter().flat_map(|all| all.iter());
        let artifacts = paths.zip(copies).map(|(path, copy)| HandedFile {
            path: path.to_string(),
            copy: copy.path,
            bytes: copy.bytes,
        });
        Ok(Event::Sent(Box::new(Handoff { links, artifacts: artifacts.collect(), ..draft })))
    });
    ids.iter().for_each(|id| _ = logged(attachments.discard(id)));
    super::handoff_after(city, &sent?)
}

/// The sender's task that a blocking handoff holds up: the one that it names, is at work on in
/// this conversation, or has.
fn blocked_by(city: &CityView, caller: &Caller, input: &SendHandoff) -> Result<Option<TaskId>> {
    let is_blocking = input.priority == Some(HandoffPriority::Blocking);
    let Some(sender) = caller.actor.agent().filter(|_| is_blocking) else { return Ok(None) };
    let own = city.recorded()?.tasks.unfinished().filter(|it| it.owner.as_ref() == Some(sender));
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

fn folders_of(
    city: &CityView,
    agent: &Slug,
    conversation: Option<&ConversationId>,
) -> AgentFolders {
    let mut hidden = city.files().hidden();
    hidden.push(city.computer().home.clone());
    let mounts = city.reach(agent, conversation);
    AgentFolders { agent: agent.clone(), mounts, workspace: None, hidden }
}

fn workspace_mount(city: &CityView, agent: &Slug) -> Option<Mount> {
    let (name, target) = (agent.clone(), city.files().workspace(agent).ok()?);
    Some(Mount { name, target, access: Access::Read, kind: MountKind::Folder, missing: false })
}

/// The record that has this id, or else this title.
fn record_called(
    city: &CityView,
    recorded: &Recorded,
    name: &str,
) -> Option<(WikiLinkKind, String)> {
    use WikiLinkKind as Kind;
    let committees = city.committees().values().map(|it| it.committee.record());
    let agents = city.files().agents().iter().chain([city.files().seat()]);
    let records = (agents.map(|it| (Kind::Agent, it.slug.as_str(), it.name.as_str())))
        .chain(recorded.motions.iter().map(|it| (Kind::Motion, it.id.as_str(), &*it.question)))
        .chain(recorded.handoffs.iter().map(|it| (Kind::Handoff, it.id.as_str(), &*it.topic)))
        .chain(recorded.tasks.iter().map(|it| (Kind::Task, it.id.as_str(), &*it.title)))
        .chain(committees.map(|it| (Kind::Committee, it.id.as_str(), &*it.brief.question)))
        .chain(recorded.amendments.iter().map(|it| (Kind::Amendment, it.id.as_str(), &*it.title)))
        .chain(recorded.lessons.lessons().map(|it| (Kind::Lesson, it.id.as_str(), &*it.title)))
        .chain(
            recorded.lessons.guardrails().map(|it| (Kind::Guardrail, it.id.as_str(), &*it.text)),
        );
    let records: Vec<_> = records.collect();
    let title = folded(name);
    let by_id = records.iter().find(|(_, id, _)| id.eq_ignore_ascii_case(name));
    let found = by_id.or_else(|| records.iter().find(|(.., it)| folded(it) == title));
    found.map(|&(kind, id, _)| (kind, id.to_owned()))
}
