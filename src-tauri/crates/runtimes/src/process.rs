//! A runtime's process, with everything that it starts.

use std::{
    collections::VecDeque,
    io,
    process::Stdio,
    sync::{Arc, Mutex, PoisonError},
    time::Duration,
};

use futures_util::{Sink, SinkExt, StreamExt, TryStreamExt, stream::BoxStream};
use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::{
    io::AsyncReadExt,
    process::{ChildStderr, Command},
    task::JoinHandle,
    time::timeout,
};
use tokio_util::codec::{FramedRead, FramedWrite, LinesCodec};

/// A runtime echoes a picture or a PDF that it has read as one line of base64.
const MAX_LINE_BYTES: usize = 64 << 20;
const TAIL_BYTES: usize = 1_500;
const EXIT_LIMIT: Duration = Duration::from_millis(500);

pub struct Pipes {
    pub input: std::pin::Pin<Box<dyn Sink<String, Error = io::Error> + Send>>,
    pub output: BoxStream<'static, io::Result<String>>,
}

/// Killed, with its descendants, when it is dropped.
pub struct Process {
    child: Box<dyn ChildWrapper>,
    /// Once it is dead its id may be given to another process, so it is signalled only once.
    killed: bool,
    stderr_tail: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: JoinHandle<()>,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<(Self, Pipes)> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::tokio::JobObject);
        let mut child = command.spawn()?;

        let pipes = (child.stdin().take(), child.stdout().take(), child.stderr().take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three streams are piped");
        };
        let input = FramedWrite::new(stdin, LinesCodec::new());
        let output = FramedRead::new(stdout, LinesCodec::new_with_max_length(MAX_LINE_BYTES));
        let pipes = Pipes {
            input: Box::pin(SinkExt::<String>::sink_map_err(input, io::Error::other)),
            output: output.map_err(io::Error::other).boxed(),
        };

        let stderr_tail = Arc::default();
        let stderr_reader = tokio::spawn(keep_tail(stderr, Arc::clone(&stderr_tail)));
        Ok((Self { child, killed: false, stderr_tail, stderr_reader }, pipes))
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
        if !std::mem::replace(&mut self.killed, true) {
            let descendants = self.descendants();
            let _ = self.child.start_kill();
            descendants.kill();
        }
    }

    /// Asks the runtime to exit, gives it `patience` to do so, and returns when it is gone.
    pub async fn end(&mut self, patience: Duration, ask: impl FnOnce()) {
        // When it has exited, nothing shows any longer which processes were its own.
        let descendants = self.descendants();
        ask();
        let _ = timeout(patience, self.child.wait()).await;
        self.kill();
        descendants.kill();
        let _ = timeout(EXIT_LIMIT, self.child.wait()).await;
    }

    /// Ends the process, and returns the last of what it wrote to standard error.
    pub async fn last_words(&mut self) -> String {
        self.end(EXIT_LIMIT, || ()).await;
        if !self.stderr_reader.is_finished() {
            let _ = timeout(EXIT_LIMIT, &mut self.stderr_reader).await;
        }
        let mut tail = self.stderr_tail.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(tail.make_contiguous()).trim().to_owned()
    }

    fn descendants(&self) -> Descendants {
        Descendants(self.child.id().map(descendants_of).unwrap_or_default())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        self.stderr_reader.abort();
    }
}

async fn keep_tail(mut stderr: ChildStderr, tail: Arc<Mutex<VecDeque<u8>>>) {
    let mut chunk = [0; 4096];
    while let Ok(count @ 1..) = stderr.read(&mut chunk).await {
        let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
        tail.extend(&chunk[..count]);
        let excess = tail.len().saturating_sub(TAIL_BYTES);
        tail.drain(..excess);
    }
}

/// Both Claude Code and OpenCode give each shell command a process group of its own, which a
/// signal to the runtime's group misses.
struct Descendants(Vec<u32>);

impl Descendants {
    fn kill(self) {
        #[cfg(unix)]
        for id in self.0 {
            use nix::sys::signal::{Signal, killpg};
            // This fails for those that lead no group, and they die with the group they are in.
            let _ = killpg(nix::unistd::Pid::from_raw(id.cast_signed()), Signal::SIGKILL);
        }
    }
}

/// Only Linux lists a process's children. On Windows the job object holds them all.
fn descendants_of(id: u32) -> Vec<u32> {
    let threads = std::fs::read_dir(format!("/proc/{id}/task")).into_iter().flatten().flatten();
    let lists = threads.filter_map(|it| std::fs::read_to_string(it.path().join("children")).ok());
    let mut found = Vec::new();
    for child in lists.collect::<String>().split_whitespace().filter_map(|id| id.parse().ok()) {
        found.push(child);
        found.extend(descendants_of(child));
    }
    found
}
