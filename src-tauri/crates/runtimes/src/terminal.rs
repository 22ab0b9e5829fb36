//! Any program, in a pseudo-terminal that the owner can watch and type into.
//!
//! A terminal has no protocol, so nothing here can tell when the agent has finished. The caller
//! ends a turn by dropping it.

mod paste;
mod pty;
mod screen;
mod shell;
#[cfg(test)]
mod tests;

use std::{env, ffi::OsString, path::Path, time::Duration};

use async_trait::async_trait;
use city_protocol::{Code, Error, Result, agent::Runtime};
use portable_pty::{CommandBuilder, ExitStatus};
use tokio::{
    process::Command,
    sync::mpsc,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

pub use self::pty::Keyboard;
use self::pty::Pty;
use crate::{Launch, Progress, Session, Started, ToolServer, TurnEnd};

const INTERRUPT: &str = "\x03";
const INTERRUPT_LIMIT: Duration = Duration::from_secs(2);
/// Programs take an Enter that comes with a paste for a part of it.
const BEFORE_ENTER: Duration = Duration::from_millis(200);
const BETWEEN_SIGNS_OF_LIFE: Duration = Duration::from_millis(500);

pub struct Terminal {
    /// What the program writes, in pieces that never split a character. The program waits while
    /// this is full, and it closes when the program has gone.
    pub output: mpsc::Receiver<String>,
    pub keyboard: Keyboard,
}

/// `command` must name its whole environment.
pub async fn start(command: Command, launch: &Launch, tools: &ToolServer) -> Result<Started> {
    let (pty, terminal) = Pty::spawn(with_tools(&command, tools)).map_err(|cause| {
        Error::new(
            Code::RuntimeFailed,
            format!("The agent's program could not be started in a terminal: {cause}."),
            "Check its command in the agent's settings.",
        )
        .owner_message("The agent's program could not be started.")
    })?;
    let role = Some(launch.instructions.clone()).filter(|role| !role.is_empty());
    let is_shell = matches!(&launch.runtime, Runtime::Terminal(line) if shell::is_prompt(line));
    let session = Box::new(InTerminal { pty, role, is_shell });
    Ok(Started { session, resumed: false, terminal: Some(terminal) })
}

fn with_tools(command: &Command, tools: &ToolServer) -> CommandBuilder {
    let command = command.as_std();
    let mut builder = CommandBuilder::new(command.get_program());
    builder.args(command.get_args());
    if let Some(folder) = command.get_current_dir() {
        builder.cwd(folder);
    }
    builder.env_clear();
    for (name, value) in command.get_envs() {
        if let Some(value) = value {
            builder.env(name, value);
        }
    }
    for (name, value) in &tools.env {
        builder.env(name, value);
    }
    builder.env("TERM", "xterm-256color");
    builder.env("COLORTERM", "truecolor");

    // Last, so that it changes nothing else that the program finds.
    let path = builder.get_env("PATH").map(OsString::from);
    let ours = tools.command.parent().map(Path::to_owned);
    if let Ok(path) = env::join_paths(path.iter().flat_map(env::split_paths).chain(ours)) {
        builder.env("PATH", path);
    }
    builder
}

struct InTerminal {
    pty: Pty,
    /// Until it has gone with a prompt.
    role: Option<String>,
    is_shell: bool,
}

impl InTerminal {
    /// Hands the prompt over, and then reports signs of life for ever.
    async fn attend(&mut self, prompt: &str, progress: &mpsc::Sender<Progress>) {
        let mut screen = self.pty.screen();
        screen.settled().await;
        let at_shell = self.is_shell || shell::waits_on(self.pty.device()).await;
        let text = match self.role.take() {
            Some(role) => format!("{role}\n\n{prompt}"),
            None => prompt.to_owned(),
        };
        if at_shell {
            self.pty.show(paste::notice(&text)).await;
        } else {
            self.pty.send(paste::keys(&text, screen.pasting())).await;
            sleep(BEFORE_ENTER).await;
            self.pty.send(paste::ENTER.to_owned()).await;
        }
        loop {
            screen.changed().await;
            let _ = progress.try_send(Progress::Alive);
            sleep(BETWEEN_SIGNS_OF_LIFE).await;
        }
    }

    async fn gone(&self, status: &ExitStatus) -> Error {
        let how = match status.signal() {
            Some(signal) => signal.to_lowercase(),
            None => format!("exit code {}", status.exit_code()),
        };
        let mut message = format!("The program in the agent's terminal has ended ({how}).");
        let last_words = self.pty.screen().last_words().await;
        if !last_words.is_empty() {
            message += &format!(" Its screen last showed: {last_words}");
        }
        Error::new(Code::Unavailable, message, "Check its command, then try again.")
    }
}

#[async_trait]
impl Session for InTerminal {
    fn conversation(&self) -> Option<&str> {
        None
    }

    async fn turn(
        &mut self,
        prompt: &str,
        progress: mpsc::Sender<Progress>,
        stop: CancellationToken,
    ) -> Result<TurnEnd> {
        let exit = self.pty.exit();
        if let Some(status) = exit.so_far() {
            return Err(self.gone(&status).await);
        }
        if stop.is_cancelled() {
            return Ok(TurnEnd::Stopped);
        }
        tokio::select! {
            biased;
            () = stop.cancelled() => {}
            status = exit.wait() => {
                if status.success() {
                    return Ok(TurnEnd::Finished);
                }
                return Err(self.gone(&status).await);
            }
            () = self.attend(prompt, &progress) => {}
        }
        // Only its exit shows that it has stopped, so one that stays is killed.
        self.pty.keyboard().press(INTERRUPT);
        let _ = timeout(INTERRUPT_LIMIT, exit.wait()).await;
        self.pty.kill(INTERRUPT_LIMIT).await;
        Ok(TurnEnd::Stopped)
    }

    async fn close(self: Box<Self>) {
        self.kill().await;
    }

    async fn kill(self: Box<Self>) {
        self.pty.kill(INTERRUPT_LIMIT).await;
    }
}
