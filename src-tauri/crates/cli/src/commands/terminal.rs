//! The screen and keyboard of an agent that runs in a terminal.

use city_protocol::{
    Result,
    commands::{TerminalRead, TerminalResize, TerminalType},
    terminal::{ResizeTerminal, TypeKeys},
};
use clap::Subcommand;

use super::agents::Which;
use crate::{context::Context, line::prose, report::Report};

/// Larger than the program's own screen is likely to be, so that none of that is cut off.
const ROWS: u16 = 200;
const COLUMNS: u16 = 400;

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Terminal {
    /// Print its screen as plain text. With --json, the text keeps its escape sequences
    Read(Which),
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
    Resize {
        #[command(flatten)]
        which: Which,
        /// Its width
        #[arg(long, value_name = "N")]
        columns: u16,
        /// Its height
        #[arg(long, value_name = "N")]
        rows: u16,
    },
}

impl Terminal {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        match self {
            Self::Read(which) => {
                let screen = client.call::<TerminalRead>(&which.input()).await?;
                let text = match screen.running {
                    true => drawn(&screen.text),
                    false => format!("{} is asleep. A message starts it.", which.agent),
                };
                Report::new(&screen, text)
            }
            Self::Type { which: Which { agent }, no_enter, text } => {
                let keys = if no_enter { text } else { text + "\r" };
                Report::new(&client.call::<TerminalType>(&TypeKeys { agent, keys }).await?, "")
            }
            Self::Resize { which: Which { agent }, columns, rows } => {
                let size = ResizeTerminal { agent, columns, rows };
                Report::new(&client.call::<TerminalResize>(&size).await?, "")
            }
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
