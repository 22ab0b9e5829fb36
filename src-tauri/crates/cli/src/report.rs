//! What a command prints, and its exit code.

use std::{
    ffi::OsString,
    io::{self, Write},
    process::ExitCode,
    sync::OnceLock,
};

use city_protocol::{Code, Error, Result, VERSION, city::Failure};
use clap::error::ErrorKind;
use serde::Serialize;
use serde_json::json;

use crate::layout::harmless;

const WRONG_USAGE: u8 = 2;

/// Set once the line is read, so that no long list is encoded only to be thrown away.
pub static FORMAT: OnceLock<Format> = OnceLock::new();

/// What a command has to say, both ways.
pub struct Report {
    json: Option<String>,
    text: String,
    exit: ExitCode,
}

impl Report {
    pub fn new(json: &impl Serialize, text: impl Into<String>) -> Result<Self> {
        let is_wanted = FORMAT.get() != Some(&Format::People);
        let json = is_wanted.then(|| serde_json::to_string_pretty(json));
        Ok(Self {
            json: json.transpose().map_err(Error::internal)?,
            text: text.into(),
            exit: ExitCode::SUCCESS,
        })
    }

    /// For a command whose standard output belongs to another protocol.
    pub fn silent() -> Self {
        Self { json: None, text: String::new(), exit: ExitCode::SUCCESS }
    }

    /// Makes the command exit 1 unless all is well, though it still prints its findings.
    pub fn passing_if(self, well: bool) -> Self {
        Self { exit: if well { self.exit } else { ExitCode::FAILURE }, ..self }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    People,
    Json,
}

impl Format {
    /// For a line that could not be parsed.
    pub fn asked_for_in(words: &[OsString]) -> Self {
        let mut flags = words.iter().take_while(|word| *word != "--");
        if flags.any(|word| word == "--json") { Self::Json } else { Self::People }
    }

    pub fn print(self, outcome: Result<Report>) -> ExitCode {
        let report = match outcome {
            Ok(report) => report,
            Err(error) => return self.print_error(error, ExitCode::FAILURE),
        };
        let printed = match (self, &report.json) {
            (Self::Json, Some(json)) => print_lines(json),
            (Self::People, _) if !report.text.is_empty() => say(report.text.trim_end()),
            _ => Ok(()),
        };
        match printed {
            // A reader that has had enough, such as `head`, is no failure.
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                tell(&format!("The result could not be printed: {cause}."));
                ExitCode::FAILURE
            }
            _ => report.exit,
        }
    }

    /// Prints what clap has to say: help, the version, or what is wrong with the line.
    pub fn print_usage(self, usage: &clap::Error) -> ExitCode {
        let text = usage.render().to_string();
        match (self, usage.kind()) {
            (Self::People, _) => {
                usage.print().ok();
                if usage.use_stderr() { WRONG_USAGE.into() } else { ExitCode::SUCCESS }
            }
            (Self::Json, ErrorKind::DisplayHelp) => {
                self.print(Report::new(&json!({ "help": text }), ""))
            }
            (Self::Json, ErrorKind::DisplayVersion) => {
                self.print(Report::new(&json!({ "version": VERSION }), ""))
            }
            (Self::Json, _) => {
                let cause = text.strip_prefix("error: ").unwrap_or("a command is missing");
                let cause = cause.split("\n\n").next().unwrap_or_default();
                let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
                let error = Error::new(
                    Code::InvalidInput,
                    format!("The command line was not understood: {cause}."),
                    "Add --help to the command to see what it takes.",
                );
                self.print_error(error, WRONG_USAGE.into())
            }
        }
    }

    fn print_error(self, error: Error, exit: ExitCode) -> ExitCode {
        match self {
            Self::People => tell_error(&error),
            Self::Json => drop(print_lines(&format!("{:#}", json!(Failure { error })))),
        }
        exit
    }
}

fn print_lines(text: &str) -> io::Result<()> {
    // Standard output is flushed at every line unless it is given them all at once.
    io::stdout().write_all(format!("{text}\n").as_bytes())
}

/// Prints a result for people, on standard output.
pub fn say(text: &str) -> io::Result<()> {
    print_lines(&harmless(text))
}

/// Prints something beside the result, on standard error.
pub fn tell(text: &str) {
    writeln!(io::stderr(), "{}", harmless(text)).ok();
}

pub fn tell_error(error: &Error) {
    tell(&format!("{}\n{}", error.message, error.hint));
}
