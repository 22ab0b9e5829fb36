//! The screen and keyboard of an agent that runs in a terminal.

use city_protocol::{
    Result,
    commands::{TerminalRead, TerminalResize, TerminalType},
    terminal::TypeKeys,
};
use clap::Subcommand;

use super::agents::Which;
use crate::{
    context::Context,
    flags::{Flags, spelt},
    line::prose,
    report::Report,
};

/// Larger than the program's own screen is likely to be, so that none of that is cut off.
const ROWS: u16 = 200;
const COLUMNS: u16 = 400;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Terminal {
    /// Print its screen as plain text. With --json, the text keeps its escape sequences
    Read(Flags<TerminalRead>),
    /// Type a line into its program
    Type {
        #[command(flatten)]
        which: Which,
        /// Do not press Enter after it
        #[arg(long)]
        no_enter: bool,
        /// What to type, control characters included
        #[arg(allow_hyphen_values = true, value_parser = prose)]
        text: String,
    },
    /// Tell its program the size of its screen
    Resize(Flags<TerminalResize>),
}

spelt! {
    TerminalRead() { agent }
    TerminalResize() { agent, columns.help("Its width"), rows.help("Its height") }
}

impl Terminal {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Read(it) => {
                let screen = it.send(&client).await?;
                let text = match screen.running {
                    true => drawn(&screen.text),
                    false => format!("{} is asleep. A message starts it.", it.0.agent),
                };
                Report::new(&screen, text)
            }
            Self::Type { which: Which { agent }, no_enter, text } => {
                let keys = if no_enter { text } else { text + "\r" };
                Report::new(&client.call::<TerminalType>(&TypeKeys { agent, keys }).await?, "")
            }
            Self::Resize(it) => Report::new(&it.send(&client).await?, ""),
        }
    }
}

fn drawn(output: &str) -> String {
    let mut terminal = vt100::Parser::new(ROWS, COLUMNS, 0);
    terminal.process(output.as_bytes());
    terminal.screen().contents()
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_a_program_drew_over_is_gone_and_so_are_its_escapes() {
        let output = "old\x1b[2J\x1b[H10%\r\x1b[32m100%\x1b[0m\r\n\x1b]52;c;aGk=\x07完成";
        assert_eq!(super::drawn(output), "100%\n完成");
    }
}
