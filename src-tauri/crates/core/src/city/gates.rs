//! The city's side of its cages' gates: what each agent may reach, and the hosts that wait for the
//! owner. A request needs no turn, since a set-up command or a terminal's user has none.

use std::{cell::RefCell, collections::BTreeMap};

use city_gate::{Owner, Permits};
use city_protocol::{
    ConversationId, PermissionId, Slug,
    agent::{Agent, ToolKind},
    city::{Answer, Permission},
    leave::{Allowance, Approvals},
};
use city_store::CityFiles;
use tokio::sync::{mpsc, oneshot, watch};

use super::Message;
use crate::{now, random};

pub struct Gates {
    inbox: mpsc::Sender<Message>,
    permits: RefCell<BTreeMap<Slug, watch::Sender<Permits>>>,
    waiting: Vec<(Permission, oneshot::Sender<Answer>)>,
}

impl Gates {
    pub fn new(inbox: mpsc::Sender<Message>) -> Self {
        Self { inbox, permits: RefCell::default(), waiting: Vec::new() }
    }

    /// The owner, for the gate of a cage in which `agent` or one of its tasks' commands runs.
    pub fn owner(&self, files: &CityFiles, agent: &Slug, conversation: &ConversationId) -> Owner {
        let mut all = self.permits.borrow_mut();
        let own =
            all.entry(agent.clone()).or_insert_with(|| watch::Sender::new(permits(files, agent)));
        let (inbox, agent, conversation) =
            (self.inbox.clone(), agent.clone(), conversation.clone());
        Owner::new(own.subscribe(), move |host| {
            ask(inbox.clone(), request(agent.clone(), conversation.clone(), host))
        })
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

fn request(agent: Slug, conversation: ConversationId, host: String) -> Permission {
    Permission {
        id: PermissionId::from_random(random()),
        agent,
        conversation,
        kind: ToolKind::Fetch,
        title: format!("Reach {host}"),
        detail: String::new(),
        allowance: Some(Allowance { kind: ToolKind::Fetch, place: host.clone() }),
        host: Some(host),
        asked_at: now(),
    }
}

async fn ask(inbox: mpsc::Sender<Message>, request: Permission) -> Answer {
    let (answer, answered) = oneshot::channel();
    let mut asking = Asking { answered, inbox };
    let put = Message::Sequel(Box::new(move |city| {
        city.gates.waiting.push((request, answer));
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
        self.inbox.try_send(Message::Nudge).ok();
    }
}
