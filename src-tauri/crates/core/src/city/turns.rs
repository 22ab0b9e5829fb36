//! Waking an agent for its next envelope.

use std::{iter::once, path::PathBuf, time::Instant};

use city_protocol::{Error, Result, Slug, agent::Agent, conversation::EntryBody, frame::variable};
use city_runtimes::{Folder, Launch, ToolServer};
use city_store::{
    database::{Mail, Purpose},
    files,
};
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::{
    GitGuard, Writer,
    desk::{Awake, Turn},
    office::OFFICES,
    receipts::OpenReceipt,
    revoking::Holder,
};
use crate::{
    logged, now,
    session::{Awakening, Order},
};

impl Writer {
    /// The agent must have claimed a place.
    pub(super) fn begin_turn(&mut self, mail: Mail) -> Result<()> {
        let mail = self.admit(&mail);
        let slug = mail.to.clone();
        let step = self.duty_of(&mail).map(|(_, duty)| duty.step);
        let desk = self.desks.entry(slug.clone()).or_default();
        let news = desk.mails().filter(|news| news.rides_into(&mail.conversation));
        let news: Vec<_> = news.cloned().collect();
        let (stop, done) = (CancellationToken::new(), CancellationToken::new());
        desk.receipt = Some(OpenReceipt::new(mail.conversation.clone()));
        desk.turn = Some(Turn {
            mail: mail.clone(),
            step,
            news: news.iter().map(|news| news.id.clone()).collect(),
            started_at: now(),
            clock: Instant::now(),
            stop: stop.clone(),
            done: done.clone(),
            halt: None,
            counted: None,
            worked: false,
            heard: Instant::now(),
            stalled: false,
            said: String::new(),
            saying: None,
            unshown: String::new(),
            shown_at: Instant::now(),
            tools: Default::default(),
            doing: None,
            permissions: Vec::new(),
            paused: None,
            _running: self.hub.turns.hold(),
        });
        self.changed = true;
        self.refresh();

        let agent = self.files.agent(slug.as_str())?.clone();
        let orders = self.wake(&agent, &mail)?;
        let mut prompt = self.prompt(&mail, &news)?;
        prompt.extend(logged(self.word_of_undo(&mail)).flatten());
        for office in OFFICES {
            let postscript = logged(office.postscript(self, &mail)).flatten();
            prompt.extend(postscript.map(|text| format!("\n\n{text}")));
        }
        if mail.begun {
            self.notice(&mail, "The last turn was cut short, so this was delivered again.");
        }
        if !matches!(mail.purpose, Purpose::Question { .. } | Purpose::Answer { .. }) {
            let (from, kind, text) = (mail.from.clone(), mail.kind, prompt.clone());
            let body = EntryBody::Received { from, kind, text, attachments: Vec::new() };
            self.add_entry(&slug, &mail.conversation, body)?;
        }
        // Stored first, so that a crash from here on is known for what it was.
        self.update_mail(Mail { begun: true, ..mail.clone() })?;
        let counted = self.count_turn(&mail)?;
        let turn = self.desks.get_mut(&slug).and_then(|desk| desk.turn.as_mut());
        turn.into_iter().for_each(|turn| turn.counted = Some(counted));
        let checkpoint = self.plan_checkpoint(&agent, &mail.conversation);
        orders
            .try_send(Order { prompt, stop, done, checkpoint })
            .map_err(|_| Error::internal("a runtime was lost"))
    }

    /// Reuses the runtime that is awake, unless anything that it was started with has changed.
    fn wake(&mut self, agent: &Agent, mail: &Mail) -> Result<mpsc::Sender<Order>> {
        let (slug, conversation) = (&agent.slug, &mail.conversation);
        let launch = self.launch(agent, mail)?;
        let awake = self.desks.get(slug).and_then(|desk| desk.awake.as_ref());
        let machine = self.hub.machine.fingerprint();
        if let Some(awake) = awake.filter(|it| {
            (&it.launch, &it.conversation, it.machine) == (&launch, conversation, machine)
        }) {
            return Ok(awake.orders.clone());
        }

        let bookmark = self.database.bookmark(slug, conversation)?;
        let recap = logged(self.recap(slug, conversation)).flatten();
        let token = self.fresh_token();
        let withheld = self.tools_withheld_in_task(slug, conversation).into_iter();
        let args = once("mcp".to_owned()).chain(withheld.map(|it| format!("--without={it}")));
        let (orders, ordered) = mpsc::channel(1);
        let git = GitGuard::new(self.runner(), &launch.scratch).into();
        let cut = CancellationToken::new();
        let holder = Holder::Runtime { agent: slug.clone(), conversation: conversation.clone() };
        let cutoff = self.note_program(holder, cut.clone());
        let desk = self.desks.entry(slug.clone()).or_default();
        let awakening = Awakening {
            cutoff,
            git,
            _ticket: desk.ticket.clone().ok_or_else(|| Error::internal("a turn has no place"))?,
            hub: self.hub.clone(),
            city: self.place.id.clone(),
            agent: slug.clone(),
            launch: launch.clone(),
            tools: ToolServer {
                command: self.hub.config.program.clone(),
                args: args.collect(),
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
            cut,
            last_used: Instant::now(),
            machine,
            screen: None,
        });
        Ok(orders)
    }

    fn launch(&self, agent: &Agent, mail: &Mail) -> Result<Launch> {
        let scratch =
            self.hub.private_folder(&self.place.id).join("agents").join(agent.slug.as_str());
        files::create_private_folder(&scratch)?;
        let reach = self.reach(&agent.slug, Some(&mail.conversation));
        let present = reach.into_iter().filter(|mount| !mount.missing);
        let mut launch = Launch {
            model: agent.model.clone(),
            effort: agent.effort.clone(),
            approvals: agent.approvals,
            caged: agent.caged,
            grants: agent.grants.iter().filter(|it| !it.is_for_hosts()).cloned().collect(),
            owner: Some(self.gates.for_runtime(&self.files, &agent.slug, &mail.conversation)),
            hidden: self.hidden(),
            skills: self.files.skills(&agent.slug).into_iter().map(|skill| skill.path).collect(),
            instructions: self.instructions(agent, &mail.conversation)?,
            folders: present
                .map(|mount| Folder { path: mount.target, access: mount.access })
                .collect(),
            ..Launch::new(agent.runtime.clone(), self.files.workspace(&agent.slug)?, scratch)
        };
        OFFICES.iter().try_for_each(|office| office.equip(self, mail, &mut launch))?;
        Ok(launch)
    }

    /// A demo's own home folder lies inside the owner's, which is as private from it.
    pub(super) fn hidden(&self) -> Vec<PathBuf> {
        let mut hidden = self.files.hidden();
        hidden.extend(self.hub.is_demo(&self.place.id).then(|| self.hub.config.home.clone()));
        hidden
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
