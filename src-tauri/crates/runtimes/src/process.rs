//! A runtime's process, with everything that it starts.

mod family;
mod patient;
#[cfg(unix)]
mod reaper;

use std::{
    collections::VecDeque,
    io,
    path::PathBuf,
    process::{ExitStatus, Stdio},
    sync::{Arc, LazyLock, Mutex, mpsc},
    thread,
    time::Duration,
};

use futures_util::{Sink, SinkExt, StreamExt, TryStreamExt, stream::BoxStream};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::{
    io::AsyncReadExt,
    process::{ChildStderr, ChildStdin, ChildStdout, Command},
    runtime::Handle,
    task::JoinHandle,
    time::{sleep, timeout},
};
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

#[cfg(unix)]
pub use self::reaper::Reaper;

pub use self::{family::Family, patient::Patient};
use crate::locked;

/// A runtime echoes a picture or a PDF that it has read as one line of base64.
const MAX_LINE_BYTES: usize = 64 << 20;
const MAX_PRINTED_BYTES: u64 = 4 << 20;
/// Where `ps` and `awk` are, NixOS included.
pub const SYSTEM_PATH: &str = "/usr/bin:/bin:/run/current-system/sw/bin";
const TAIL_BYTES: usize = 1_500;
const EXIT_LIMIT: Duration = Duration::from_millis(500);

pub struct Pipes {
    pub input: std::pin::Pin<Box<dyn Sink<String, Error = io::Error> + Send>>,
    pub output: BoxStream<'static, io::Result<String>>,
}

/// Killed, with its descendants, when it is dropped or when we die.
pub struct Process {
    #[cfg(unix)]
    reaper: Reaper,
    child: Box<dyn ChildWrapper>,
    killed: bool,
    /// The lock that it holds while it renews a sign-in, if it has one that we can see.
    renewal_lock: Option<PathBuf>,
    stderr_tail: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        command.stdin(Stdio::piped());
        let (process, Some(stdin), stdout) = Self::start(command)? else {
            unreachable!("its input is piped");
        };
        let input = FramedWrite::new(stdin, LinesCodec::new());
        let output = FramedRead::new(stdout, LinesCodec::new_with_max_length(MAX_LINE_BYTES));
        let pipes = Pipes {
            input: Box::pin(SinkExt::<String>::sink_map_err(input, io::Error::other)),
            output: output.map_err(io::Error::other).boxed(),
        };
        Ok((process, pipes))
    }

    fn start(mut command: Command) -> io::Result<(Self, Option<ChildStdin>, ChildStdout)> {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = on_lasting_thread(move || {
            let mut command = CommandWrap::from(command);
            // In a session of its own it cannot reach a terminal that we were started from.
            #[cfg(unix)]
            command.wrap(process_wrap::tokio::ProcessSession);
            #[cfg(windows)]
            command.wrap(process_wrap::tokio::KillOnDrop).wrap(process_wrap::tokio::JobObject);
            command.spawn()
        })?;
        let streams = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let (stdin, Some(stdout), Some(stderr)) = streams else {
            unreachable!("both outputs are piped");
        };
        #[cfg(unix)]
        let reaper = {
            use std::os::fd::{AsFd, AsRawFd};
            let ends = [Some(stdout.as_fd()), stdin.as_ref().map(AsFd::as_fd)];
            Reaper::watch(child.id(), ends.map(|end| end.map(|end| end.as_raw_fd())))?
        };

        let stderr_tail = Arc::default();
        let stderr_reader = tokio::spawn(keep_tail(stderr, Arc::clone(&stderr_tail)));
        let process = Self {
            #[cfg(unix)]
            reaper,
            child,
            killed: false,
            renewal_lock: None,
            stderr_tail,
            stderr_reader,
        };
        Ok((process, stdin, stdout))
    }

    pub fn family(&self) -> Family {
        Family::of(self.child.id())
    }

    pub fn is_killed(&self) -> bool {
        self.killed
    }

    /// Waits for the runtime to exit, then kills what it left behind, which may be holding its
    /// output open.
    pub async fn exited(&mut self) {
        let _ = self.child.wait().await;
        self.kill();
    }

    pub fn kill(&mut self) {
        self.killed = true;
        #[cfg(unix)]
        self.reaper.kill();
        #[cfg(windows)]
        let _ = self.child.start_kill();
    }

    /// Asks the runtime to exit, gives it `patience` to do so, and returns when it is gone.
    pub async fn end(&mut self, patience: Duration, ask: impl FnOnce()) {
        self.finish_renewal().await;
        #[cfg(unix)]
        self.reaper.let_go();
        ask();
        let _ = timeout(patience, self.child.wait()).await;
        self.kill();
        #[cfg(unix)]
        self.reaper.finished().await;
        let _ = timeout(EXIT_LIMIT, self.child.wait()).await;
    }

    /// Ends the process, and returns the last of what it wrote to standard error.
    pub async fn last_words(&mut self) -> String {
        self.end(EXIT_LIMIT, || ()).await;
        if !self.stderr_reader.is_finished() {
            let _ = timeout(EXIT_LIMIT, &mut self.stderr_reader).await;
        }
        let mut tail = locked(&self.stderr_tail);
        crate::failure::plain(tail.make_contiguous())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        self.stderr_reader.abort();
    }
}

/// How a short command went.
pub struct Ran {
    /// `None` if it was killed for outlasting its limit.
    pub status: Option<ExitStatus>,
    /// Only the first 4 MiB.
    pub stdout: String,
    /// Only the last of it.
    pub stderr: String,
}

/// Runs a command with no input, and kills whatever it leaves behind.
pub async fn run(mut command: Command, limit: Duration) -> io::Result<Ran> {
    command.stdin(Stdio::null());
    let (mut process, _, stdout) = Process::start(command)?;
    let mut printed = Vec::new();
    let read = keep_start(stdout, &mut printed);
    let exit = async {
        process.exited().await;
        // A daemon that it has started may keep its output open for good.
        sleep(EXIT_LIMIT).await;
    };
    let status = timeout(limit, async {
        tokio::select! {
            biased;
            _ = read => {}
            () = exit => {}
        }
    });
    let status = match status.await {
        Ok(()) => timeout(limit, process.child.wait()).await.ok().transpose()?,
        Err(_) => None,
    };
    process.kill();
    let stdout = String::from_utf8_lossy(&printed).into_owned();
    Ok(Ran { status, stdout, stderr: process.last_words().await })
}

/// [`run`] for a keeper, which ends its own family.
#[cfg(target_os = "linux")]
pub async fn run_keeper(mut command: Command, limit: Duration) -> io::Result<Ran> {
    use nix::{
        sys::signal::{Signal, kill},
        unistd::Pid,
    };

    /// A keeper that was killed outright could end nothing.
    struct EndOnDrop(tokio::process::Child);
    impl Drop for EndOnDrop {
        fn drop(&mut self) {
            if let Some(id) = self.0.id() {
                let _ = kill(Pid::from_raw(id.cast_signed()), Signal::SIGTERM);
            }
        }
    }

    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let mut keeper = EndOnDrop(on_lasting_thread(move || command.spawn())?);
    let child = &mut keeper.0;
    let (Some(stdout), Some(stderr)) = (child.stdout.take(), child.stderr.take()) else {
        unreachable!("both outputs are piped");
    };
    let (mut printed, tail) = (Vec::new(), Arc::default());
    let all = async {
        let tail = keep_tail(stderr, Arc::clone(&tail));
        tokio::join!(child.wait(), keep_start(stdout, &mut printed), tail).0
    };
    let status = timeout(limit, all).await.ok().transpose()?;
    let mut tail = locked(&tail);
    let stderr = crate::failure::plain(tail.make_contiguous());
    Ok(Ran { status, stdout: String::from_utf8_lossy(&printed).into_owned(), stderr })
}

/// A keeper or a cage ends with the thread that started it, and Tokio's threads may end.
pub fn on_lasting_thread<T: Send + 'static>(
    spawn: impl FnOnce() -> io::Result<T> + Send + 'static,
) -> io::Result<T> {
    type Job = Box<dyn FnOnce() + Send>;
    static JOBS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (jobs, queue) = mpsc::channel::<Job>();
        thread::spawn(move || queue.into_iter().for_each(|job| job()));
        jobs
    });
    let (runtime, (answer, answered)) = (Handle::current(), mpsc::channel());
    let _ = JOBS.send(Box::new(move || {
        let _inside = runtime.enter();
        let _ = answer.send(spawn());
    }));
    answered.recv().map_err(io::Error::other)?
}

async fn keep_start(stdout: ChildStdout, printed: &mut Vec<u8>) -> io::Result<u64> {
    let mut start = stdout.take(MAX_PRINTED_BYTES);
    start.read_to_end(printed).await?;
    tokio::io::copy(start.get_mut(), &mut tokio::io::sink()).await
}

async fn keep_tail(mut stderr: ChildStderr, tail: Arc<Mutex<VecDeque<u8>>>) {
    let mut chunk = [0; 4096];
    while let Ok(count @ 1..) = stderr.read(&mut chunk).await {
        let mut tail = locked(&tail);
        tail.extend(&chunk[..count]);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
    }
}
