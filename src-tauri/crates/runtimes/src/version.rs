//! Whether a runtime runs, and is new enough.

use std::{fmt, path::Path, sync::LazyLock, time::Duration};

use city_protocol::{Code, Error, Result, agent::Runtime};
use regex::Regex;
use tokio::io::AsyncReadExt;

use crate::{environment::Program, failure, process};

const LIMIT: Duration = Duration::from_secs(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Version(u32, u32, u32);

impl Version {
    /// The first three numbers that are joined by dots.
    pub(crate) fn find(text: &str) -> Option<Self> {
        static NUMBERS: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"([0-9]+)\.([0-9]+)\.([0-9]+)").expect("the pattern is valid")
        });
        let (_, numbers) = NUMBERS.captures(text)?.extract();
        let [major, minor, patch] = numbers.map(|number| number.parse().ok());
        Some(Self(major?, minor?, patch?))
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}.{}", self.0, self.1, self.2)
    }
}

/// The start of the series that the tests drive. Claude Code gained our flags within its series.
fn oldest(runtime: &Runtime) -> Option<Version> {
    match runtime {
        Runtime::Claude => Some(Version(2, 1, 358)),
        Runtime::Kimi => Some(Version(2, 1, 0)),
        Runtime::Codex => Some(Version(0, 177, 0)),
        Runtime::OpenCode => Some(Version(1, 19, 0)),
        Runtime::Gemini => Some(Version(0, 72, 0)),
        Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => None,
    }
}

fn oldest_node(runtime: &Runtime) -> Option<Version> {
    match runtime {
        Runtime::Kimi => Some(Version(22, 19, 0)),
        Runtime::Gemini => Some(Version(20, 0, 0)),
        _ => None,
    }
}

/// Runs the program with `--version`, and gives its version.
pub async fn check(program: &Program, runtime: &Runtime) -> Result<String> {
    let name = failure::name(runtime);
    // First, because on too old a Node the runtime only crashes.
    if let (Some(needed), Some(node)) = (oldest_node(runtime), node_of(program).await) {
        let found = ask(&node, "Node.js").await?;
        if found < needed {
            let path = node.path.display();
            return Err(Error::new(
                Code::TooOld,
                format!("{name} needs Node.js {needed} or later, and {path} is {found}."),
                format!("Have City Hall install {name}, which brings a newer Node.js with it."),
            ));
        }
    }
    let found = ask(program, name).await?;
    match oldest(runtime) {
        Some(needed) if found < needed => Err(Error::new(
            Code::TooOld,
            format!("{name} {found} is too old: City Hall needs {needed} or later."),
            format!("Update the copy at {}, or pick a newer one.", program.path.display()),
        )),
        _ => Ok(found.to_string()),
    }
}

async fn ask(program: &Program, name: &str) -> Result<Version> {
    let failed = |what: String| {
        Error::new(
            Code::RuntimeFailed,
            format!("{name}, at {}, {what}", program.path.display()),
            "Install it again, or pick another copy of it.",
        )
        .owner_message(format!("The copy of {name} on this computer does not work."))
    };
    let mut command = program.command();
    command.arg("--version").current_dir("/");
    let ran = process::run(command, LIMIT).await;
    let ran = ran.map_err(|cause| failed(format!("could not be started: {cause}.")))?;
    let what = match (ran.status, Version::find(&ran.stdout)) {
        (Some(status), Some(version)) if status.success() => return Ok(version),
        (Some(status), None) if status.success() => "did not say which version it is".to_owned(),
        (Some(status), _) => format!("does not run ({status})"),
        (None, _) => format!("did not answer within {} seconds", LIMIT.as_secs()),
    };
    Err(failed(match ran.stderr.as_str() {
        "" => format!("{what}."),
        said => format!("{what}. It last said: {said}"),
    }))
}

/// The Node that a script's `#!` line leads to.
async fn node_of(program: &Program) -> Option<Program> {
    let mut start = Vec::new();
    let file = tokio::fs::File::open(&program.path).await.ok()?;
    file.take(256).read_to_end(&mut start).await.ok()?;
    let start = String::from_utf8_lossy(&start);
    let mut words = start.strip_prefix("#!")?.lines().next()?.split_whitespace();
    let node = words.find(|word| Path::new(word).ends_with("node"))?;
    let path = which::which_in(node, program.variables.get(std::ffi::OsStr::new("PATH")), "/");
    Some(Program { path: path.ok()?, args: Vec::new(), variables: program.variables.clone() })
}
