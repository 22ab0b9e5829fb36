//! A program on a pseudo-terminal, and the threads that serve it.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Weak},
    thread,
    time::Duration,
};

use portable_pty::{CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use tokio::{
    sync::{mpsc, watch},
    task::spawn_blocking,
    time::timeout,
};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Terminal, screen::Screen};
use crate::{locked, process::on_lasting_thread};

const FIRST_SIZE: PtySize = PtySize { cols: 100, rows: 30, pixel_width: 0, pixel_height: 0 };
const OUTPUT_QUEUE: usize = 64;
const KEY_QUEUE: usize = 1_024;

type Master = Mutex<Box<dyn MasterPty + Send>>;

/// Dropping it kills the program and its descendants.
pub struct Pty {
    _kill_on_drop: DropGuard,
    kill: CancellationToken,
    exit: Exit,
    master: Arc<Master>,
    device: Option<PathBuf>,
    keys: mpsc::Sender<String>,
    output: mpsc::WeakSender<String>,
    screen: Screen,
}

impl Pty {
    pub fn spawn(command: CommandBuilder) -> io::Result<(Self, Terminal)> {
        let pair = native_pty_system().openpty(FIRST_SIZE).map_err(io::Error::other)?;
        let (master, slave) = (pair.master, pair.slave);
        let reader = master.try_clone_reader().map_err(io::Error::other)?;
        let writer = master.take_writer().map_err(io::Error::other)?;
        let mut child =
            on_lasting_thread(move || slave.spawn_command(command).map_err(io::Error::other))?;
        #[cfg(unix)]
        let (device, mut family) = (
            master.tty_name(),
            crate::process::Reaper::watch(child.process_id(), [master.as_raw_fd(), None])?,
        );
        #[cfg(windows)]
        let (device, mut family) = (None, child.clone_killer());

        let (kill, (exited, exit)) = (CancellationToken::new(), watch::channel(None));
        let killed = kill.clone();
        tokio::spawn(async move {
            let mut waiting = spawn_blocking(move || child.wait());
            let early = killed.run_until_cancelled(&mut waiting).await;
            #[cfg(unix)]
            {
                family.kill();
                family.finished().await;
            }
            #[cfg(windows)]
            let _ = family.kill();
            let status = match early {
                Some(status) => status,
                None => waiting.await,
            };
            exited.send_replace(status.ok().and_then(Result::ok));
        });

        let (keys, pressed) = mpsc::channel(KEY_QUEUE);
        let (written, output) = mpsc::channel(OUTPUT_QUEUE);
        let pty = Self {
            _kill_on_drop: kill.clone().drop_guard(),
            kill,
            exit: Exit(exit),
            master: Arc::new(Mutex::new(master)),
            device,
            output: written.downgrade(),
            screen: Screen::follow(reader, written, cfg!(windows).then(|| keys.downgrade()))?,
            keys,
        };
        thread::Builder::new().spawn(move || type_keys(pressed, writer))?;
        let keyboard = pty.keyboard();
        Ok((pty, Terminal { output, keyboard }))
    }

    pub fn keyboard(&self) -> Keyboard {
        Keyboard { keys: self.keys.downgrade(), master: Arc::downgrade(&self.master) }
    }

    pub fn screen(&self) -> Screen {
        self.screen.clone()
    }

    pub fn exit(&self) -> Exit {
        self.exit.clone()
    }

    pub fn device(&self) -> Option<&Path> {
        self.device.as_deref()
    }

    pub async fn send(&self, keys: String) {
        let _ = self.keys.send(keys).await;
    }

    /// Puts text on the screen, and gives the program nothing.
    pub async fn show(&self, text: String) {
        if let Some(output) = self.output.upgrade() {
            let _ = output.send(text).await;
        }
    }

    pub async fn kill(&self, patience: Duration) {
        self.kill.cancel();
        let _ = timeout(patience, self.exit.wait()).await;
    }
}

/// How the program ended. By then its descendants have been killed.
#[derive(Clone)]
pub struct Exit(watch::Receiver<Option<ExitStatus>>);

impl Exit {
    pub fn so_far(&self) -> Option<ExitStatus> {
        self.0.borrow().clone()
    }

    pub async fn wait(&self) -> ExitStatus {
        let _ = self.0.clone().wait_for(Option::is_some).await;
        self.so_far().unwrap_or_else(|| ExitStatus::with_exit_code(1))
    }
}

/// The owner's way into a terminal. It never waits, and does nothing once the session has ended.
#[derive(Clone)]
pub struct Keyboard {
    keys: mpsc::WeakSender<String>,
    master: Weak<Master>,
}

impl Keyboard {
    /// Sends keys as they are. A program that has long stopped reading loses them.
    pub fn press(&self, keys: &str) {
        if let Some(queue) = self.keys.upgrade() {
            let _ = queue.try_send(keys.to_owned());
        }
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        if let Some(master) = self.master.upgrade() {
            let size = PtySize { cols: columns.max(1), rows: rows.max(1), ..FIRST_SIZE };
            let _ = locked(&master).resize(size);
        }
    }
}

fn type_keys(mut pressed: mpsc::Receiver<String>, mut terminal: impl Write) -> io::Result<()> {
    while let Some(keys) = pressed.blocking_recv() {
        terminal.write_all(keys.as_bytes())?;
    }
    Ok(())
}
