//! Gathers what each template may show. A committee's record never holds a sealed position, so
//! no template that is given only the record can leak one.

use std::collections::BTreeMap;

use city_protocol::{
    Actor, ConversationId, Error, Result, Slug,
    agent::Agent,
    committee::{Duty, Step},
    conversation::{EntryBody, EnvelopeKind},
};
use city_rules::{
    Record,
    committee::{Committee, Event, MAX_FAILED_VERIFICATIONS},
};
use city_store::database::{Mail, Purpose};
use serde_json::json;

use super::{
    Writer,
    attachments::within_mount,
    mailbox::clipped,
    office::{OFFICES, office_of},
    worktrees::GuardrailRuns,
};
use crate::words::render;

const RECAP_ENTRIES: u32 = 20;
const RECAP_CHARS_EACH: usize = 2000;

pub fn news(committee: &Committee, record: &Record<Event>, kind: EnvelopeKind) -> Result<String> {
    let news = json!({ "kind": kind, "c": committee.record(), "event": record.event });
    render("news.md", news).map(|text| clipped(&text))
}

pub fn act(committee: &Committee, parent: Option<&Committee>) -> Result<String> {
    let roles = city_store::catalogue().roles.iter().map(|role| (&role.id, &role.name));
    let act = json!({
        "c": committee.record(),
        "earlierQuestion": parent.map(|parent| &parent.record().brief.question),
        "roleNames": roles.collect::<BTreeMap<_, _>>(),
        "maxFailures": MAX_FAILED_VERIFICATIONS,
    });
    Ok(render("act.md", act)? + "\n")
}

impl Writer {
    /// What an agent is told once, when its runtime starts.
    pub(super) fn instructions(
        &self,
        agent: &Agent,
        conversation: &ConversationId,
    ) -> Result<String> {
        let guidance = self.files.guidance(agent);
        let chairs = agent.slug.is_seat();
        let cage = self.hub.machine.host.known_cage();
        let team = self.files.agents().iter().filter(|_| chairs).map(|member| {
            let mounts: Vec<_> = member.mounts.iter().map(|it| json!([it.name, it.access])).collect();
            json!({ "slug": member.slug, "name": member.name, "role": member.role, "mounts": mounts })
        });
        let sections = OFFICES.iter().map(|it| it.instructions(self, agent, conversation));
        let sections: Vec<_> = sections.filter_map(Result::transpose).collect::<Result<_>>()?;
        let agent = Agent { mounts: self.own_mounts(&agent.slug, conversation), ..agent.clone() };
        let context = json!({
            "sections": sections,
            "city": self.files.city().name,
            "agent": agent,
            "chairs": chairs,
            "gated": agent.caged && cage.is_none_or(|cage| cage.problem.is_none()),
            "team": team.collect::<Vec<_>>(),
            "standing": guidance.city,
            "domain": guidance.domain,
            "role": guidance.role,
            "goal": guidance.goal,
        });
        render("instructions.md", context)
    }

    /// The prompt for one turn of a launched agent.
    pub(super) fn prompt(&self, mail: &Mail, news: &[Mail]) -> Result<String> {
        let news: Vec<_> = news.iter().map(|news| self.words_of(news)).collect::<Result<_>>()?;
        let words = self.words_of(mail)?;
        let terminal = self.is_terminal(&mail.to).then_some(mail);
        let context = json!({
            "again": mail.begun,
            "reminded": mail.reminded,
            "news": news,
            "words": words,
            "terminal": terminal.map(|mail| json!({ "envelope": mail.id, "committee": mail.committee(), "owesCall": mail.errand().is_some_and(|it| it.owes_call) })),
        });
        render("turn.md", context)
    }

    /// What an envelope says, to a launched agent and an external one alike.
    pub(super) fn words_of(&self, mail: &Mail) -> Result<String> {
        let name = mail.from.agent().and_then(|slug| self.agent(slug)).map(|agent| &agent.name);
        match &mail.purpose {
            Purpose::Question { text, attachments, .. } => {
                let folder = self.attachments().folder(&mail.to).unwrap_or_default();
                let files = attachments.iter().map(|it| (&it.path, folder.join(within_mount(it))));
                let files: Vec<_> =
                    files.map(|(path, real)| (path, real.display().to_string())).collect();
                render("question.md", json!({ "from": mail.from, "text": text, "files": files }))
            }
            Purpose::Answer { text } => {
                render("answer.md", json!({ "from": mail.from, "name": name, "text": text }))
            }
            Purpose::News { text, .. } | Purpose::Word { text, .. } => Ok(text.clone()),
            Purpose::Errand { errand } => office_of(&errand.matter).words(self, errand),
            Purpose::Duty { .. } => {
                let (committee, duty) =
                    self.duty_of(mail).ok_or_else(|| Error::internal("no duty"))?;
                self.duty_words(&mail.to, committee, duty)
            }
        }
    }

    fn duty_words(&self, agent: &Slug, committee: &Committee, duty: &Duty) -> Result<String> {
        let record = committee.record();
        let has_task = matches!(duty.step, Step::Execute | Step::Verify);
        let task = self.task_of_committee(committee).filter(|_| has_task);
        let packet = task.map(|task| self.packet(task, None)).transpose()?;
        let packet = packet.filter(|it| !it.lessons.is_empty() || !it.guardrails.is_empty());
        let failed_runs = task.and_then(|task| match self.guardrail_runs(task) {
            GuardrailRuns::Failed(runs) => Some(runs),
            GuardrailRuns::Pending | GuardrailRuns::Passed => None,
        });
        let place = match task {
            Some(task) if duty.step == Step::Execute => Some(ConversationId::of_task(&task.id)),
            _ => None,
        };
        let context = json!({
            "packet": packet.map(|packet| packet.text),
            "failedRuns": failed_runs.unwrap_or_default(),
            "c": record,
            "step": duty.step,
            "me": agent,
            "decision": committee.latest_decision(),
            "mounts": self.reach(agent, place.as_ref()),
            "lent": self.lent(agent, &record.id),
            "rebuttals": committee.rebuttals_left(agent),
            "moves": committee.moves(&Actor::Agent(agent.clone()), &self.roster()),
            "lastWords": (duty.step == Step::Synthesize).then(|| self.last_words(committee)),
        });
        render("duty.md", context)
    }

    /// What each member that gave no position said instead. It was sealed until the reveal.
    fn last_words(&self, committee: &Committee) -> BTreeMap<Slug, String> {
        let conversation = ConversationId::of_committee(&committee.record().id);
        let missing = committee.record().reveal.iter().flat_map(|reveal| &reveal.missing);
        let last_words = |member: &Slug| {
            let entries =
                self.database.entries(member, &conversation, u32::MAX, RECAP_ENTRIES).ok()?;
            entries.into_iter().rev().find_map(|entry| match entry.body {
                EntryBody::Said { text } => Some((member.clone(), clipped(&text))),
                _ => None,
            })
        };
        missing.filter_map(last_words).collect()
    }

    /// The end of a conversation, for a runtime that cannot resume it. A new one has none.
    pub(super) fn recap(
        &self,
        agent: &Slug,
        conversation: &ConversationId,
    ) -> Result<Option<String>> {
        let mut entries = self.database.entries(agent, conversation, u32::MAX, RECAP_ENTRIES)?;
        // What came after the agent's last words is still to be delivered.
        let last_said = entries.iter().rposition(|it| matches!(it.body, EntryBody::Said { .. }));
        entries.truncate(last_said.map_or(0, |at| at + 1));
        let said = entries.into_iter().filter_map(|entry| match entry.body {
            EntryBody::Received { from, text, .. } => Some((Some(from), text)),
            EntryBody::Said { text } => Some((None, text)),
            _ => None,
        });
        let said: Vec<(_, String)> = said
            .map(|(from, text)| (from, text.chars().take(RECAP_CHARS_EACH).collect()))
            .collect();
        let committee = conversation.committee();
        if said.is_empty() && self.database.bookmark(agent, conversation)?.is_none() {
            return Ok(None);
        }
        render("recap.md", json!({ "said": said, "committee": committee })).map(Some)
    }
}
