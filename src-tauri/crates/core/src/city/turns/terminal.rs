//! The screen of an agent that runs in a terminal.

use city_protocol::terminal::{self, ResizeTerminal, TypeKeys};
use city_runtimes::Keyboard;

use super::{prelude::*, process::Process};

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

pub fn show(city: &Base, agent: &Slug, process: &mut Process, text: String) {
    let is_sealed = process.conversation().is_some_and(|it| city.journals.is_sealed(agent, it));
    let Some(screen) = process.screen() else { return };
    screen.add(&text);
    if !is_sealed {
        city.tell_owner(Event::Terminal { agent: agent.clone(), revision: screen.revision, text });
    }
}

/// The runtime of a terminal agent, if the owner may see it.
fn process<'a>(turns: &'a mut Turns, city: &Base, query: &str) -> Result<&'a mut Process> {
    let Agent { slug, name, .. } = city.files.agent(query)?;
    if !city.files.is_terminal(slug) {
        let message = format!("{name} does not run in a terminal.");
        return Err(Error::new(Code::WrongState, message, "Read its conversation instead."));
    }
    let process = &mut turns.slot(slug).process;
    if process.conversation().is_some_and(|it| city.journals.is_sealed(slug, it)) {
        let message = format!("{name}'s screen is sealed with its position.");
        return Err(Error::new(Code::Sealed, message, "It opens when positions are revealed."));
    }
    Ok(process)
}

pub fn read(turns: &mut Turns, city: &Base, query: &str) -> Result<terminal::Screen> {
    let screen = process(turns, city, query)?.screen();
    let running = screen.is_some();
    let (text, revision) = screen.map(|it| (it.backlog.clone(), it.revision)).unwrap_or_default();
    Ok(terminal::Screen { running, text, revision })
}

pub fn type_keys(turns: &mut Turns, city: &Base, input: &TypeKeys) -> Result<()> {
    let process = process(turns, city, &input.agent)?;
    let Some(screen) = process.screen() else {
        let hint = "Send it a message, which starts it.";
        return Err(Error::new(Code::WrongState, "Its program is not running.", hint));
    };
    screen.keyboard.press(&input.keys);
    process.used_at(city.clock.instant());
    Ok(())
}

pub fn resize(turns: &mut Turns, city: &Base, input: &ResizeTerminal) -> Result<()> {
    if let Some(screen) = process(turns, city, &input.agent)?.screen() {
        screen.keyboard.resize(input.columns.clamp(1, MAX_SIDE), input.rows.clamp(1, MAX_SIDE));
    }
    Ok(())
}
