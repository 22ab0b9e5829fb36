//! A queue of requests, and the children that answer them.

use std::{
    io::{self, BufReader},
    path::{Path, PathBuf},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::OnceLock,
    thread,
    time::Duration,
};

use crossbeam_channel::{Receiver, Sender, bounded};

use super::frames::{self, BACKGROUND, EXIT_OUT_OF_MEMORY, GREETING, SERVE};
use crate::Unread;

const START_TIME: Duration = Duration::from_secs(60);

type Answer = Result<Vec<u8>, Unread>;

/// Starts nothing until it is asked. Callers beyond the number of children wait their turn.
#[derive(Debug)]
pub struct Lane {
    rules: Rules,
    jobs: OnceLock<Sender<(Job, Sender<Answer>)>>,
}

#[derive(Clone, Debug)]
pub struct Rules {
    pub program: PathBuf,
    pub children: usize,
    /// How long a child stays with nothing to do.
    pub idle: Duration,
    pub background: bool,
}

pub struct Job {
    pub request: Vec<u8>,
    pub file: Vec<u8>,
    pub limit: Duration,
}

impl Lane {
    pub fn new(rules: Rules) -> Self {
        Self { rules, jobs: OnceLock::new() }
    }

    pub fn ask(&self, job: Job) -> Answer {
        let (answer, answered) = bounded(1);
        self.jobs.get_or_init(|| self.start()).send((job, answer)).or(Err(Unread::Unavailable))?;
        answered.recv().unwrap_or(Err(Unread::Unavailable))
    }

    fn start(&self) -> Sender<(Job, Sender<Answer>)> {
        let (jobs, waiting) = bounded(0);
        for _ in 0..self.rules.children {
            let (rules, waiting) = (self.rules.clone(), waiting.clone());
            // With no thread at all the channel closes, which callers see as `Unavailable`.
            let _ = thread::Builder::new().spawn(move || work(&rules, &waiting));
        }
        jobs
    }
}

/// Keeps one child for as long as jobs keep coming.
fn work(rules: &Rules, jobs: &Receiver<(Job, Sender<Answer>)>) {
    let mut kept: Option<Process> = None;
    loop {
        let next = jobs.recv_timeout(rules.idle).or_else(|_| {
            kept = None;
            jobs.recv()
        });
        let Ok((job, answered)) = next else { return };
        let mut answer = kept.take().map_or(Err(Unread::Damaged), |child| child.ask(&job));
        // A child that has read other files may have died of them, so only a new one condemns this.
        if matches!(answer, Err(Unread::Damaged | Unread::TooLarge)) {
            answer = Process::start(&rules.program, rules.background).and_then(|it| it.ask(&job));
        }
        let _ = answered.send(answer.map(|(child, answer)| {
            kept = Some(child);
            answer
        }));
    }
}

/// A child, which ends when this is dropped.
struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start(program: &Path, background: bool) -> Result<Self, Unread> {
        let mut command = Command::new(program);
        command.args([SERVE, crate::region()]).args(background.then_some(BACKGROUND)).env_clear();
        // Each child keeps to one core, so that their number says how much of the computer is taken.
        command.envs([("RAYON_NUM_THREADS", "1"), ("RTEN_NUM_THREADS", "1")]);
        #[cfg(windows)]
        if background {
            const BELOW_NORMAL_PRIORITY_CLASS: u32 = 0x4000;
            std::os::windows::process::CommandExt::creation_flags(
                &mut command,
                BELOW_NORMAL_PRIORITY_CLASS,
            );
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().or(Err(Unread::Unavailable))?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(Unread::Unavailable)?;
        let mut process = Self { child, input, output: BufReader::new(output) };
        match process.exchange(&[], START_TIME) {
            Ok(Ok(greeting)) if greeting == GREETING.as_bytes() => Ok(process),
            _ => Err(Unread::Unavailable),
        }
    }

    /// Gives itself back with the answer, unless the job ended it.
    fn ask(mut self, job: &Job) -> Result<(Self, Vec<u8>), Unread> {
        match self.exchange(&[&job.request, &job.file], job.limit)? {
            Ok(answer) => Ok((self, answer)),
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => Err(Unread::TooLarge),
            Err(_) if self.end() == Some(EXIT_OUT_OF_MEMORY) => Err(Unread::TooLarge),
            Err(_) => Err(Unread::Damaged),
        }
    }

    /// Sends these frames and reads one, which fails if the child dies.
    fn exchange(&mut self, sent: &[&[u8]], limit: Duration) -> Result<io::Result<Vec<u8>>, Unread> {
        let Self { child, input, output } = self;
        let (done, finished) = bounded(1);
        let mut talk = move || {
            sent.iter().try_for_each(|frame| frames::write(input, frame))?;
            frames::read(output)
        };
        thread::scope(|scope| {
            thread::Builder::new()
                .spawn_scoped(scope, move || _ = done.send(talk()))
                .or(Err(Unread::Unavailable))?;
            finished.recv_timeout(limit).map_err(|_| {
                // This closes its pipes, which ends the thread.
                let _ = child.kill();
                Unread::TooSlow
            })
        })
    }

    fn end(&mut self) -> Option<i32> {
        let _ = self.child.kill();
        self.child.wait().ok()?.code()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end();
    }
}
