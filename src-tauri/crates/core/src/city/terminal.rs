//! The screen of an agent that runs in a terminal, and the end of its turns.

use std::time::Instant;

use city_protocol::{
    Code, Error, Result, Slug,
    agent::Runtime,
    frame::Event,
    terminal::{self, ResizeTerminal, TypeKeys},
};
use city_runtimes::Keyboard;

use super::{Writer, desk::Awake};

const BACKLOG_BYTES: usize = 256 << 10;
const MAX_SIDE: u16 = 1000;

pub struct Screen {
    keyboard: Keyboard,
    backlog: String,
    revision: u32,
}

impl Screen {
    pub fn new(keyboard: Keyboard) -> Self {
        Self { keyboard, backlog: String::new(), revision: 0 }
    }

    fn add(&mut self, text: &str) {
        self.backlog.push_str(text);
        self.revision += 1;
        if self.backlog.len() > 2 * BACKLOG_BYTES {
            let mut cuts = self.backlog.len() - BACKLOG_BYTES..;
            let cut = cuts.find(|at| self.backlog.is_char_boundary(*at));
            self.backlog.drain(..cut.unwrap_or_default());
        }
    }
}

impl Writer {
    pub(super) fn is_terminal(&self, slug: &Slug) -> bool {
        self.agent(slug).is_some_and(|agent| matches!(agent.runtime, Runtime::Terminal(_)))
    }

    pub(super) fn show_output(&mut self, agent: &Slug, text: String) {
        let awake = self.desks.get_mut(agent).and_then(|desk| desk.awake.as_mut());
        let Some(Awake { screen: Some(screen), conversation, .. }) = awake else { return };
        screen.add(&text);
        let (revision, conversation) = (screen.revision, conversation.clone());
        if !self.is_sealed(agent, &conversation) {
            self.tell_owner(Event::Terminal { agent: agent.clone(), revision, text });
        }
    }

    /// A terminal cannot say that it has finished. It has when it has made the call that it owes.
    pub(super) fn end_terminal_turns(&self) {
        for turn in self.desks.values().filter_map(|desk| desk.turn.as_ref()) {
            let mail = &turn.mail;
            if turn.halt.is_none()
                && self.is_terminal(&mail.to)
                && (self.is_spent(mail) || !self.is_in_mailbox(mail))
            {
                turn.done.cancel();
            }
        }
    }

    /// The runtime of a terminal agent, if it is awake and the owner may see it.
    fn terminal(&mut self, query: &str) -> Result<Option<&mut Awake>> {
        let agent = self.files.agent(query)?.clone();
        if !self.is_terminal(&agent.slug) {
            let message = format!("{} does not run in a terminal.", agent.name);
            return Err(Error::new(Code::WrongState, message, "Read its conversation instead."));
        }
        let awake = self.desks.get(&agent.slug).and_then(|desk| desk.awake.as_ref());
        if awake.is_some_and(|awake| self.is_sealed(&agent.slug, &awake.conversation)) {
            let message = format!("{}'s screen is sealed with its position.", agent.name);
            return Err(Error::new(Code::Sealed, message, "It opens when positions are revealed."));
        }
        Ok(self.desks.get_mut(&agent.slug).and_then(|desk| desk.awake.as_mut()))
    }

    pub(super) fn read_screen(&mut self, query: &str) -> Result<terminal::Screen> {
        let screen = self.terminal(query)?.and_then(|awake| awake.screen.as_ref());
        Ok(terminal::Screen {
            running: screen.is_some(),
            text: screen.map(|screen| screen.backlog.clone()).unwrap_or_default(),
            revision: screen.map_or(0, |screen| screen.revision),
        })
    }

    pub(super) fn type_keys(&mut self, input: &TypeKeys) -> Result<()> {
        let Some(Awake { screen: Some(screen), last_used, .. }) = self.terminal(&input.agent)?
        else {
            let hint = "Send it a message, which starts it.";
            return Err(Error::new(Code::WrongState, "Its program is not running.", hint));
        };
        screen.keyboard.press(&input.keys);
        *last_used = Instant::now();
        Ok(())
    }

    pub(super) fn resize_screen(&mut self, input: &ResizeTerminal) -> Result<()> {
        if let Some(Awake { screen: Some(screen), .. }) = self.terminal(&input.agent)? {
            screen.keyboard.resize(input.columns.clamp(1, MAX_SIDE), input.rows.clamp(1, MAX_SIDE));
        }
        Ok(())
    }
}
