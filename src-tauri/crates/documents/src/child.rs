//! The child's side of [`crate::Parser`], and what the two say to each other.
//!
//! The child greets with one line. A request is a line of JSON, `[format, length]`, and then that
//! many bytes. Its answer is a line of JSON.

use std::{
    io::{self, BufRead, BufWriter, Read, Write},
    process, thread,
    time::Duration,
};

use crossbeam_channel::Receiver;

use crate::{Document, Format, MAX_FILE_BYTES, Unread};

type Extract = fn(Format, &[u8]) -> Result<Document, Unread>;

/// Names the version, since an update can replace the program under a running core.
pub(crate) const GREETING: &str = concat!("documents ", env!("CARGO_PKG_VERSION"), "\n");
pub(crate) const EXIT_OUT_OF_MEMORY: i32 = 12;
const MAX_MEMORY: usize = 1 << 30;
const STACK: usize = 16 << 20;

/// Answers requests from standard input until it closes, even in the middle of a file.
pub fn serve(extract: Extract) -> io::Result<()> {
    limit_resources();
    thread::Builder::new().spawn(watch_memory)?;
    let (requests, waiting) = crossbeam_channel::unbounded();
    thread::Builder::new().stack_size(STACK).spawn(move || {
        // Only an exit tells the parent of a panic, since the main thread would go on listening.
        let answered = std::panic::catch_unwind(|| answer(extract, &waiting));
        if !matches!(answered, Ok(Ok(()))) {
            process::exit(1);
        }
    })?;
    let mut input = io::stdin().lock();
    while let Some(request) = next_request(&mut input)? {
        requests.send(request).map_err(io::Error::other)?;
    }
    Ok(())
}

fn next_request(input: &mut impl BufRead) -> io::Result<Option<(Format, Vec<u8>)>> {
    let mut line = String::new();
    if input.take(100).read_line(&mut line)? == 0 {
        return Ok(None);
    }
    let (format, length): (Format, usize) = serde_json::from_str(&line)?;
    if length as u64 > MAX_FILE_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = vec![0; length];
    input.read_exact(&mut bytes)?;
    Ok(Some((format, bytes)))
}

fn answer(extract: Extract, requests: &Receiver<(Format, Vec<u8>)>) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout());
    output.write_all(GREETING.as_bytes())?;
    output.flush()?;
    for (format, bytes) in requests {
        serde_json::to_writer(&mut output, &extract(format, &bytes))?;
        output.write_all(b"\n")?;
        output.flush()?;
    }
    Ok(())
}

/// Works on every system, which no resource limit does.
fn watch_memory() {
    loop {
        thread::sleep(Duration::from_millis(50));
        if memory_stats::memory_stats().is_some_and(|used| used.physical_mem > MAX_MEMORY) {
            process::exit(EXIT_OUT_OF_MEMORY);
        }
    }
}

/// A system may refuse either limit; the watch on memory still holds there.
fn limit_resources() {
    #[cfg(unix)]
    {
        let memory = 3 * MAX_MEMORY as u64;
        let _ = rlimit::Resource::DATA.set(memory, memory);
        // A crash must not leave the document's content in a dump.
        let _ = rlimit::Resource::CORE.set(0, 0);
    }
}
