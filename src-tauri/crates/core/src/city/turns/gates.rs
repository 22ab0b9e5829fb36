//! The city's side of its cages' gates: what each agent may reach, and the hosts that wait for the
//! owner. A request needs no turn, since a set-up command or a terminal's user has none.

use std::{cell::RefCell, collections::BTreeMap};

use city_gate::{Owner, Permits};
use city_protocol::{
    ConversationId, PermissionId, Slug, TaskId,
    agent::{Agent, ToolKind},
    city::{Answer, Permission},
    conversation::EntryBody,
    network::Visit,
    permission::{Allowance, Approvals},
    receipt::Receipt,
};
use city_rules::receipt::{self, Item};
use city_store::CityFiles;
use tokio::{
    runtime::Handle,
    sync::{
        mpsc::{self, error::TrySendError},
        oneshot, watch,
    },
};

use super::{receipts, transcript};
use crate::{
    city::{Message, OpenCity},
    logged, random,
};

type Asker = (Slug, ConversationId);
type NoteVisits = fn(&mut OpenCity, &Asker, Vec<Visit>);

pub struct Gates {
    inbox: mpsc::Sender<Message>,
    permits: RefCell<BTreeMap<Slug, watch::Sender<Permits>>>,
    waiting: Vec<(Permission, oneshot::Sender<Answer>)>,
}

impl Gates {
    pub fn new(inbox: mpsc::Sender<Message>) -> Self {
        Self { inbox, permits: RefCell::default(), waiting: Vec::new() }
    }

    fn owner(&self, files: &CityFiles, asker: Asker, record: NoteVisits) -> Owner {
        let mut all = self.permits.borrow_mut();
        let first = || watch::Sender::new(permits(files, &asker.0));
        let permits = all.entry(asker.0.clone()).or_insert_with(first).subscribe();
        let (inbox, recorded) = (self.inbox.clone(), asker.clone());
        let tell = move |visits| {
            let asker = recorded.clone();
            deliver(&inbox, Message::Sequel(Box::new(move |city| record(city, &asker, visits))));
        };
        let inbox = self.inbox.clone();
        Owner::new(permits, move |host| ask(inbox.clone(), request(asker.clone(), host)), tell)
    }

    /// Tells the gates what the card says now, and forgets the requests that were withdrawn.
    pub fn follow(&mut self, files: &CityFiles) {
        self.permits.get_mut().retain(|agent, told| {
            let now = permits(files, agent);
            told.send_if_modified(|before| std::mem::replace(before, now) != *before);
            !told.is_closed()
        });
        self.waiting.retain(|(_, answer)| !answer.is_closed());
    }

    pub fn asked(&self) -> impl Iterator<Item = &Permission> {
        self.waiting.iter().filter(|(_, answer)| !answer.is_closed()).map(|(asked, _)| asked)
    }

    pub fn is_asking(&self, agent: &Slug) -> bool {
        self.asked().any(|asked| asked.agent == *agent)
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
    agent.map_or_else(Permits::default, |agent| Permits {
        grants: agent.grants.clone(),
        unasked: agent.approvals == Some(Approvals::Never),
    })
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
    let put = Message::Sequel(Box::new(move |city| {
        city.turns.gates.waiting.push((request, answer));
        city.changed = true;
    }));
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

/// The owner, for a runtime's gate. Its hosts go on the receipt of the agent's latest turn.
pub fn gate_for_runtime(city: &OpenCity, agent: &Slug, within: &ConversationId) -> Owner {
    city.turns.gates.owner(
        &city.files,
        (agent.clone(), within.clone()),
        |city, (agent, within), visits| {
            let turn = city.turns.slots.get(agent).and_then(|slot| slot.turn.as_ref());
            let items = visits.into_iter().map(Item::Visit);
            match turn.is_some_and(|turn| turn.mail.conversation == *within) {
                true => items.for_each(|item| receipts::add_to_receipt(city, agent, item)),
                false => _ = logged(receipts::add_late(city, agent, within, items)),
            }
        },
    )
}

/// The owner, for the gate of a set-up command or a guardrail, which gets a receipt of its own.
pub fn gate_for_commands(city: &OpenCity, agent: &Slug, task: &TaskId) -> Owner {
    let asker = (agent.clone(), ConversationId::of_task(task));
    city.turns.gates.owner(&city.files, asker, |city, (agent, conversation), visits| {
        let mut sum = Receipt::default();
        for visit in visits {
            receipt::add(&mut sum, Item::Visit(visit));
        }
        logged(transcript::add_entry(city, agent, conversation, EntryBody::Receipt(sum)));
    })
}

pub fn update_gates(city: &mut OpenCity) {
    city.turns.gates.follow(&city.files);
}
