//! Reads documents in child processes, so that a bad file costs only itself.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
    process::{Child, ChildStdin, ChildStdout, Command, Stdio},
    sync::OnceLock,
    thread,
    time::Duration,
};

use crossbeam_channel::{Receiver, Sender, bounded};

use crate::{
    Content, Document, Format, MAX_FILE_BYTES, Unread,
    child::{EXIT_OUT_OF_MEMORY, GREETING},
    document::MAX_TEXT_BYTES,
    plain_text,
};

const MAX_CHILDREN: usize = 4;
const MAX_TIME: Duration = Duration::from_secs(60);
const MAX_IDLE: Duration = Duration::from_secs(3);
const MAX_ANSWER_BYTES: u64 = 4 * MAX_TEXT_BYTES as u64;

type Answer = Result<Document, Unread>;

/// Starts nothing until a file needs it. Callers beyond the number of children wait their turn.
#[derive(Debug)]
pub struct Parser {
    program: PathBuf,
    time_limit: Duration,
    jobs: OnceLock<Sender<Job>>,
}

struct Job {
    format: Format,
    bytes: Vec<u8>,
    answer: Sender<Answer>,
}

impl Parser {
    /// `program parse-documents REGION` must call [`crate::serve`].
    pub fn new(program: PathBuf) -> Self {
        Self { program, time_limit: MAX_TIME, jobs: OnceLock::new() }
    }

    /// How long one file may take, in place of a minute.
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Blocks until the file is read or given up.
    pub fn parse(&self, format: Format, bytes: &[u8]) -> Result<Document, Unread> {
        if bytes.len() as u64 > MAX_FILE_BYTES {
            return Err(Unread::TooLarge);
        }
        match Content::of(format, bytes) {
            Content::Text => return plain_text(bytes),
            Content::Unknown => return Err(Unread::UnknownFormat),
            _ => {}
        }
        let (answer, answered) = bounded(1);
        let jobs = self.jobs.get_or_init(|| self.start_workers());
        jobs.send(Job { format, bytes: bytes.to_vec(), answer }).or(Err(Unread::Unavailable))?;
        answered.recv().unwrap_or(Err(Unread::Unavailable))
    }

    fn start_workers(&self) -> Sender<Job> {
        let (jobs, waiting) = bounded(0);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        for _ in 0..cores.clamp(2, MAX_CHILDREN) {
            let (program, limit, waiting) =
                (self.program.clone(), self.time_limit, waiting.clone());
            // With no worker at all the channel closes, which callers see as `Unavailable`.
            let _ = thread::Builder::new().spawn(move || work(&program, limit, &waiting));
        }
        jobs
    }
}

/// Keeps one child for as long as jobs keep coming.
fn work(program: &Path, limit: Duration, jobs: &Receiver<Job>) {
    let mut kept = None;
    while let Some(job) = next_job(jobs, &mut kept) {
        let mut answer = Err(Unread::Damaged);
        if let Some(reader) = kept.take() {
            answer = Reader::ask(reader, &job, limit);
        }
        // A child that has read other files may have died of them, so only a new one condemns this.
        if matches!(answer, Err(Unread::Damaged | Unread::TooLarge)) {
            answer = Reader::start(program).and_then(|reader| reader.ask(&job, limit));
        }
        let _ = job.answer.send(answer.and_then(|(reader, answer)| {
            kept = Some(reader);
            answer
        }));
    }
}

fn next_job(jobs: &Receiver<Job>, kept: &mut Option<Reader>) -> Option<Job> {
    jobs.recv_timeout(MAX_IDLE).ok().or_else(|| {
        *kept = None;
        jobs.recv().ok()
    })
}

/// A child process, which ends when this is dropped.
struct Reader {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Reader {
    fn start(program: &Path) -> Result<Self, Unread> {
        let mut command = Command::new(program);
        command.args(["parse-documents", crate::region()]).env_clear();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().or(Err(Unread::Unavailable))?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(Unread::Unavailable)?;
        let mut reader = Self { child, input, output: BufReader::new(output) };
        match reader.exchange(&[], MAX_TIME) {
            Ok(line) if line == GREETING.as_bytes() => Ok(reader),
            _ => Err(Unread::Unavailable),
        }
    }

    /// Gives itself back with the answer, unless the file ended it.
    fn ask(mut self, job: &Job, limit: Duration) -> Result<(Self, Answer), Unread> {
        let heading = format!("{}\n", serde_json::json!([job.format, job.bytes.len()]));
        let line = self.exchange(&[heading.as_bytes(), &job.bytes], limit)?;
        match serde_json::from_slice(&line) {
            Ok(answer) => Ok((self, answer)),
            Err(_) if line.len() as u64 == MAX_ANSWER_BYTES => Err(Unread::TooLarge),
            Err(_) if self.end() == Some(EXIT_OUT_OF_MEMORY) => Err(Unread::TooLarge),
            Err(_) => Err(Unread::Damaged),
        }
    }

    /// Sends `parts` and reads a line, which is cut short if the child dies.
    fn exchange(&mut self, parts: &[&[u8]], limit: Duration) -> Result<Vec<u8>, Unread> {
        let Self { child, input, output } = self;
        let (done, finished) = bounded(1);
        let mut talk = move || -> io::Result<Vec<u8>> {
            parts.iter().try_for_each(|part| input.write_all(part))?;
            let mut line = Vec::new();
            output.take(MAX_ANSWER_BYTES).read_until(b'\n', &mut line)?;
            Ok(line)
        };
        thread::scope(|scope| {
            thread::Builder::new()
                .spawn_scoped(scope, move || done.send(talk().unwrap_or_default()))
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

impl Drop for Reader {
    fn drop(&mut self) {
        self.end();
    }
}
