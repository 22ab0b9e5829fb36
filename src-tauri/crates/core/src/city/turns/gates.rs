//! The city's side of its cages' gates: what each agent may reach, and the hosts that wait for the
//! owner. A request needs no turn, since a set-up command or a terminal's user has none.

use std::cell::RefCell;

use city_gate::{Owner, Permits};
use city_protocol::{
    PermissionId,
    agent::ToolKind,
    network::Visit,
    permission::{Allowance, Approvals},
};
use city_rules::receipt::Item;
use city_store::CityFiles;
use tokio::{
    runtime::Handle,
    sync::{
        mpsc::{self, error::TrySendError},
        oneshot, watch,
    },
};

use super::prelude::*;
use crate::{city::Message, session::Report};

type Asker = (Slug, ConversationId);
type NoteVisits = fn(Asker, Vec<Item>) -> Message;

pub struct Gates {
    inbox: mpsc::Sender<Message>,
    permits: RefCell<BTreeMap<Slug, watch::Sender<Permits>>>,
    waiting: Vec<(Permission, oneshot::Sender<Answer>)>,
}

impl Gates {
    pub fn new(inbox: mpsc::Sender<Message>) -> Self {
        Self { inbox, permits: RefCell::default(), waiting: Vec::new() }
    }

    /// The owner, for a runtime's gate. Its hosts go on the receipt of the agent's latest turn.
    pub fn for_runtime(&self, files: &CityFiles, agent: &Slug, within: &ConversationId) -> Owner {
        self.owner(files, (agent.clone(), within.clone()), |(agent, within), items| {
            Message::Report { agent, report: Report::Used(within, items) }
        })
    }

    /// The owner, for the gate of a set-up command or a guardrail, which gets a receipt of its own.
    pub fn for_commands(&self, files: &CityFiles, agent: &Slug, task: &TaskId) -> Owner {
        self.owner(
            files,
            (agent.clone(), ConversationId::of_task(task)),
            |(agent, within), items| {
                Message::for_turns(move |_, city| {
                    logged(
                        super::receipts::OpenReceipt::new(city, &agent, &within)
                            .add(city, items, false),
                    );
                })
            },
        )
    }

    fn owner(&self, files: &CityFiles, asker: Asker, record: NoteVisits) -> Owner {
        let mut all = self.permits.borrow_mut();
        let first = || watch::Sender::new(permits(files, &asker.0));
        let permits = all.entry(asker.0.clone()).or_insert_with(first).subscribe();
        let (inbox, recorded) = (self.inbox.clone(), asker.clone());
        let tell = move |visits: Vec<Visit>| {
            deliver(
                &inbox,
                record(recorded.clone(), visits.into_iter().map(Item::Visit).collect()),
            );
        };
        let inbox = self.inbox.clone();
        Owner::new(permits, move |host| ask(inbox.clone(), request(asker.clone(), host)), tell)
    }

    /// Tells the gates what the card says now.
    pub fn follow(&self, files: &CityFiles) {
        self.permits.borrow_mut().retain(|agent, told| {
            let now = permits(files, agent);
            told.send_if_modified(|before| std::mem::replace(before, now) != *before);
            !told.is_closed()
        });
    }

    pub fn asked(&self) -> impl Iterator<Item = &Permission> {
        self.waiting.iter().filter(|(_, answer)| !answer.is_closed()).map(|(asked, _)| asked)
    }

    pub fn answer(&mut self, id: &PermissionId, answer: Answer) {
        for (_, gate) in self.waiting.extract_if(.., |(asked, _)| asked.id == *id) {
            gate.send(answer).ok();
        }
    }
}

/// A card from elsewhere permits nothing until the owner has seen it.
fn permits(files: &CityFiles, agent: &Slug) -> Permits {
    let is_seen = |agent: &&Agent| !files.is_foreign() || files.check_seen(agent).is_ok();
    let agent = files.agent(agent.as_str()).ok().filter(is_seen);
    Permits {
        grants: agent.map(|agent| agent.grants.clone()).unwrap_or_default(),
        unasked: agent.is_some_and(|agent| agent.approvals == Some(Approvals::Never)),
        private: files.city().private,
    }
}

fn request((agent, conversation): Asker, host: String) -> Permission {
    Permission {
        id: PermissionId::from_random(random()),
        agent,
        conversation,
        kind: ToolKind::Fetch,
        title: format!("Reach {host}"),
        detail: String::new(),
        allowance: Some(Allowance { kind: ToolKind::Fetch, place: host.clone() }),
        host: Some(host),
        asked_at: crate::now(),
    }
}

async fn ask(inbox: mpsc::Sender<Message>, request: Permission) -> Answer {
    let (answer, answered) = oneshot::channel();
    let mut asking = Asking { answered, inbox };
    let put = Message::for_turns(move |turns, city| {
        turns.gates.waiting.retain(|(_, answer)| !answer.is_closed());
        turns.gates.waiting.push((request, answer));
        city.overview_changed();
    });
    asking.inbox.send(put).await.ok();
    (&mut asking.answered).await.unwrap_or(Answer::Deny)
}

/// Takes its request off the owner's screen when it is dropped.
struct Asking {
    answered: oneshot::Receiver<Answer>,
    inbox: mpsc::Sender<Message>,
}

impl Drop for Asking {
    fn drop(&mut self) {
        self.answered.close();
        deliver(&self.inbox, Message::Nudge);
    }
}

/// For those who cannot wait. It keeps its place among the other messages unless the queue is full.
fn deliver(inbox: &mpsc::Sender<Message>, message: Message) {
    if let Err(TrySendError::Full(message)) = inbox.try_send(message)
        && let Ok(runtime) = Handle::try_current()
    {
        let inbox = inbox.clone();
        runtime.spawn(async move { inbox.send(message).await.ok() });
    }
}
