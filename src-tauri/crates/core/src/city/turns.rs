//! Waking an agent for its next envelope, and sending it back to sleep.

use std::time::{Duration, Instant};

use city_protocol::{Error, Result, Slug, agent::Agent, conversation::EntryBody, frame::variable};
use city_runtimes::{Folder, Launch, ToolServer};
use city_store::{
    database::{Mail, Purpose},
    files,
};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    Writer,
    desk::{Awake, Desk, Turn},
};
use crate::{
    logged, now,
    session::{Awakening, Order},
};

/// A runtime holds hundreds of megabytes, and waking one takes seconds.
const SLEEP_AFTER: Duration = Duration::from_secs(60);

impl Writer {
    pub(super) fn begin_turns(&mut self) {
        while let Some(mail) = self.desks.values().find_map(|desk| self.next_mail(desk)).cloned() {
            let agent = mail.to.clone();
            if let Err(error) = self.begin_turn(mail) {
                self.end_turn(&agent, Err(error));
            }
        }
    }

    fn next_mail<'a>(&self, desk: &'a Desk) -> Option<&'a Mail> {
        if desk.turn.is_some() || self.hub.stopping.is_cancelled() {
            return None;
        }
        let ready = |mail: &&Mail| {
            mail.wakes()
                && self.is_deliverable(mail)
                && !(mail.reminded && self.awaits_answer(mail))
        };
        let mut mails = desk.mailbox.iter().filter(|it| !it.held).map(|it| &it.mail);
        mails.find(ready).filter(|mail| self.is_launched(&mail.to))
    }

    /// A chair that has asked an agent something is right to end its turn, so its reminder waits.
    fn awaits_answer(&self, duty: &Mail) -> bool {
        let mut mails = self.desks.values().flat_map(Desk::mails);
        duty.to.is_seat()
            && mails.any(|mail| match &mail.purpose {
                Purpose::Question { reply_to, .. } => reply_to.as_ref() == Some(&duty.conversation),
                Purpose::Answer { .. } => mail.conversation == duty.conversation,
                _ => false,
            })
    }

    fn begin_turn(&mut self, mail: Mail) -> Result<()> {
        let slug = mail.to.clone();
        let step = self.duty_of(&mail).map(|(_, duty)| duty.step);
        let desk = self.desks.entry(slug.clone()).or_default();
        let news =
            desk.mails().filter(|news| !news.wakes() && news.conversation == mail.conversation);
        let news: Vec<_> = news.cloned().collect();
        let stop = CancellationToken::new();
        desk.turn = Some(Turn {
            mail: mail.clone(),
            step,
            news: news.iter().map(|news| news.id.clone()).collect(),
            started_at: now(),
            clock: Instant::now(),
            stop: stop.clone(),
            halt: None,
            said: String::new(),
            saying: None,
            tools: Default::default(),
            doing: None,
            permissions: Vec::new(),
            paused: None,
            _counted: self.hub.turns.hold(),
        });
        self.changed = true;
        self.refresh();

        let agent = self.files.agent(slug.as_str())?.clone();
        let orders = self.wake(&agent, &mail)?;
        let prompt = self.prompt(&mail, &news)?;
        if mail.begun {
            self.notice(&mail, "The last turn was cut short, so this was delivered again.");
        }
        if step.is_some() {
            let (from, kind, text) = (mail.from.clone(), mail.kind, prompt.clone());
            self.add_entry(&slug, &mail.conversation, EntryBody::Received { from, kind, text })?;
        }
        // Stored first, so that a crash from here on is known for what it was.
        self.update_mail(Mail { begun: true, ..mail })?;
        orders.try_send(Order { prompt, stop }).map_err(|_| Error::internal("a runtime was lost"))
    }

    /// Reuses the runtime that is awake, unless its conversation, role or mounts have changed.
    fn wake(&mut self, agent: &Agent, mail: &Mail) -> Result<mpsc::Sender<Order>> {
        let (slug, conversation) = (&agent.slug, &mail.conversation);
        let launch = self.launch(agent, mail)?;
        let awake = self.desks.get(slug).and_then(|desk| desk.awake.as_ref());
        if let Some(awake) =
            awake.filter(|it| it.launch == launch && it.conversation == *conversation)
        {
            return Ok(awake.orders.clone());
        }

        let bookmark = self.database.bookmark(slug, conversation)?;
        let recap = bookmark.as_ref().and_then(|_| logged(self.recap(slug, conversation)));
        let token = self.fresh_token();
        let (orders, ordered) = mpsc::channel(1);
        let desk = self.desks.entry(slug.clone()).or_default();
        let awakening = Awakening {
            hub: self.hub.clone(),
            agent: slug.clone(),
            launch: launch.clone(),
            tools: ToolServer {
                command: self.hub.config.program.clone(),
                args: vec!["mcp".to_owned()],
                env: vec![
                    (variable::BUS.to_owned(), self.hub.bus_url()),
                    (variable::TOKEN.to_owned(), token.clone()),
                ],
            },
            resume: bookmark.filter(|it| it.runtime == agent.runtime).map(|bookmark| bookmark.id),
            recap,
            writer: self.inbox.clone(),
            after: desk.session.take(),
        };
        desk.session = Some(self.hub.sessions.spawn_on(awakening.run(ordered), &self.runtime));
        desk.awake = Some(Awake {
            token,
            conversation: conversation.clone(),
            launch,
            orders: orders.clone(),
            last_used: Instant::now(),
        });
        Ok(orders)
    }

    fn launch(&self, agent: &Agent, mail: &Mail) -> Result<Launch> {
        let scratch =
            self.hub.private_folder(&self.place.id).join("agents").join(agent.slug.as_str());
        files::create_private_folder(&scratch)?;
        let reach = self.reach(&agent.slug, mail.conversation.committee().as_ref());
        let present = reach.into_iter().filter(|mount| !mount.missing);
        Ok(Launch {
            model: agent.model.clone(),
            instructions: self.instructions(agent)?,
            folders: present
                .map(|mount| Folder { path: mount.target, access: mount.access })
                .collect(),
            ..Launch::new(agent.runtime.clone(), self.files.workspace(&agent.slug)?, scratch)
        })
    }

    /// Gives the time at which the next runtime will have been idle for long enough.
    pub(super) fn send_idle_to_sleep(&mut self) -> Option<Instant> {
        let idle = self.desks.values_mut().filter(|desk| desk.turn.is_none());
        idle.filter_map(|desk| {
            desk.awake.take_if(|awake| awake.last_used.elapsed() >= SLEEP_AFTER);
            Some(desk.awake.as_ref()?.last_used + SLEEP_AFTER)
        })
        .min()
    }

    /// Stops every runtime and finishes no envelope, so that the next core delivers them again.
    pub(super) fn leave_desks(&mut self) {
        for agent in self.desks.keys().cloned().collect::<Vec<Slug>>() {
            self.close_entries(&agent);
        }
        for desk in std::mem::take(&mut self.desks).into_values() {
            desk.turn.iter().for_each(|turn| turn.stop.cancel());
        }
    }
}
