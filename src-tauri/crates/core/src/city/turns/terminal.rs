//! The screen of an agent that runs in a terminal, and the end of its turns.

use city_protocol::{
    Code, Error, Result, Slug,
    frame::Event,
    terminal::{self, ResizeTerminal, TypeKeys},
};
use city_runtimes::Keyboard;

use super::{mailbox, obligations, slot::Awake, transcript};
use crate::city::OpenCity;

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

pub fn show_output(city: &mut OpenCity, agent: &Slug, text: String) {
    let awake = city.turns.slots.get_mut(agent).and_then(|slot| slot.awake.as_mut());
    let Some(Awake { screen: Some(screen), conversation, .. }) = awake else { return };
    screen.add(&text);
    let (revision, conversation) = (screen.revision, conversation.clone());
    if !transcript::is_sealed(city, agent, &conversation) {
        city.tell_owner(Event::Terminal { agent: agent.clone(), revision, text });
    }
}

/// A terminal cannot say that it has finished. It has when it has made the call that it owes.
pub fn end_terminal_turns(city: &OpenCity) {
    for turn in city.turns.slots.values().filter_map(|slot| slot.turn.as_ref()) {
        let mail = &turn.mail;
        if turn.halt.is_none()
            && city.is_terminal(&mail.to)
            && (obligations::is_spent(city, mail) || !mailbox::is_in_mailbox(city, mail))
        {
            turn.done.cancel();
        }
    }
}

/// The runtime of a terminal agent, if it is awake and the owner may see it.
fn terminal<'a>(city: &'a mut OpenCity, query: &str) -> Result<Option<&'a mut Awake>> {
    let agent = city.files.agent(query)?.clone();
    if !city.is_terminal(&agent.slug) {
        let message = format!("{} does not run in a terminal.", agent.name);
        return Err(Error::new(Code::WrongState, message, "Read its conversation instead."));
    }
    let awake = city.turns.slots.get(&agent.slug).and_then(|slot| slot.awake.as_ref());
    if awake.is_some_and(|awake| transcript::is_sealed(city, &agent.slug, &awake.conversation)) {
        let message = format!("{}'s screen is sealed with its position.", agent.name);
        return Err(Error::new(Code::Sealed, message, "It opens when positions are revealed."));
    }
    Ok(city.turns.slots.get_mut(&agent.slug).and_then(|slot| slot.awake.as_mut()))
}

pub fn read_screen(city: &mut OpenCity, query: &str) -> Result<terminal::Screen> {
    let screen = terminal(city, query)?.and_then(|awake| awake.screen.as_ref());
    Ok(terminal::Screen {
        running: screen.is_some(),
        text: screen.map(|screen| screen.backlog.clone()).unwrap_or_default(),
        revision: screen.map_or(0, |screen| screen.revision),
    })
}

pub fn type_keys(city: &mut OpenCity, input: &TypeKeys) -> Result<()> {
    let at = city.clock.instant();
    let Some(Awake { screen: Some(screen), last_used, .. }) = terminal(city, &input.agent)? else {
        let hint = "Send it a message, which starts it.";
        return Err(Error::new(Code::WrongState, "Its program is not running.", hint));
    };
    screen.keyboard.press(&input.keys);
    *last_used = at;
    Ok(())
}

pub fn resize_screen(city: &mut OpenCity, input: &ResizeTerminal) -> Result<()> {
    if let Some(Awake { screen: Some(screen), .. }) = terminal(city, &input.agent)? {
        screen.keyboard.resize(input.columns.clamp(1, MAX_SIDE), input.rows.clamp(1, MAX_SIDE));
    }
    Ok(())
}
