//! The command line as a whole, and the flags that go anywhere on it.

use std::{ffi::OsString, path::PathBuf};

use clap::{Args, Command, CommandFactory, FromArgMatches, Parser, error::ErrorKind};

use crate::{commands::Action, help, report::Format};

/// Run cities of AI agents. With no command, it opens the Hall.
#[derive(Debug, Parser)]
#[command(name = "agents-city", bin_name = "agents-city", version, max_term_width = 100)]
pub struct Line {
    #[command(subcommand)]
    pub action: Option<Action>,
    #[command(flatten)]
    pub everywhere: Everywhere,
}

#[derive(Debug, Args)]
#[command(name = "agents-city", version)]
pub struct Everywhere {
    /// The city to act on, instead of the selected one
    #[arg(long, visible_alias = "data", value_name = "NAME|PATH")]
    #[arg(global = true, help_heading = "Everywhere")]
    pub city: Option<String>,

    /// Act on the city that keeps this `_polis` folder
    #[arg(long, value_name = "DIR", global = true, help_heading = "Everywhere")]
    pub polis_root: Option<PathBuf>,

    /// Act for an external agent
    #[arg(long = "as", visible_alias = "by", value_name = "AGENT")]
    #[arg(global = true, help_heading = "Everywhere")]
    pub acting_as: Option<String>,

    /// Print one JSON value, for a failure too
    #[arg(long, global = true, help_heading = "Everywhere")]
    json: bool,
}

impl Line {
    pub fn read(words: &[OsString]) -> Result<Self, clap::Error> {
        let line = Self::read_one(words).unwrap_or_else(|| Self::try_parse_from(words));
        let line = line.map_err(|usage| match usage.kind() {
            // Only then is it worth laying the commands out.
            ErrorKind::DisplayHelp => {
                help::grouped(Self::command()).try_get_matches_from(words).err().unwrap_or(usage)
            }
            _ => usage,
        })?;
        if line.everywhere.json && matches!(&line.action, Some(Action::Logs(logs)) if logs.follow) {
            let why = "--follow never ends, so it cannot be used with --json";
            return Err(Self::command().error(ErrorKind::ArgumentConflict, why));
        }
        Ok(line)
    }

    /// A sound line that begins with its command, read with no look at any other.
    fn read_one(words: &[OsString]) -> Option<Result<Self, clap::Error>> {
        let (first, root) = (words.get(1)?, Everywhere::augment_args(Command::new("agents-city")));
        if first == "--version" {
            return root.try_get_matches_from(words).err().map(Err);
        }
        let root = Action::add_only(first.to_str()?, root)?;
        let mut matches = root.try_get_matches_from(words).ok()?;
        Self::from_arg_matches_mut(&mut matches).ok().map(Ok)
    }

    pub fn format(&self) -> Format {
        if self.everywhere.json { Format::Json } else { Format::People }
    }
}

/// Reads an argument that may begin with a hyphen, as in "-5% errors". A lone `--word` is far more
/// likely a misspelt flag, or the flag that follows a forgotten value.
pub fn prose(text: &str) -> Result<String, &'static str> {
    let is_word = |word: &str| word.chars().all(|c| c.is_ascii_alphabetic() || c == '-');
    match text.strip_prefix("--") {
        Some(word) if is_word(word) => Err("this looks like a flag, where text was expected"),
        _ => Ok(text.to_owned()),
    }
}
