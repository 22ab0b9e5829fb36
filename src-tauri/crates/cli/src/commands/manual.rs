//! The manual pages and the shells' completions, which come from the commands.

use std::{fs, path::PathBuf};

use city_protocol::{Error, Result};
use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;
use serde_json::json;

use crate::{context::Context, line::Line, paths, report::Report};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Print the script by which a shell completes these commands
    Completions {
        /// The shell that will read it
        shell: Shell,
    },
    /// Write a man page for every command
    Manual {
        /// Where to write them, such as ~/.local/share/man/man1
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

impl Commands {
    pub async fn run(self, _: &Context) -> Result<Report> {
        match self {
            Self::Completions { shell } => {
                let script = completions(shell);
                Report::new(&json!({ "script": script }), script)
            }
            Self::Manual { folder } => {
                let folder = paths::absolute(&folder)?;
                fs::create_dir_all(&folder)
                    .and_then(|()| clap_mangen::generate_to(Line::command(), &folder))
                    .map_err(|cause| Error::io("write in", &folder, cause))?;
                let text = format!("The manual is in {}.", folder.display());
                Report::new(&json!({ "path": folder.to_string_lossy() }), text)
            }
        }
    }
}

fn completions(shell: Shell) -> String {
    // `help` repeats the whole tree, and a shell reads all of this at its first Tab.
    let mut command = Line::command().disable_help_subcommand(true);
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command, "agents-city", &mut script);
    // For Bash, clap spells the hyphen in two ways, and so completes nothing past the first word.
    String::from_utf8_lossy(&script).replace("agents__subcmd__city", "agents__city")
}
