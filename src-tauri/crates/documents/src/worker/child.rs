//! The child's side of [`crate::Worker`].

use std::{
    env,
    io::{self, BufWriter},
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    process, thread,
    time::Duration,
};

use crossbeam_channel::Receiver;

use super::frames::{self, BACKGROUND, EXIT_OUT_OF_MEMORY, GREETING, Request, SERVE};
use crate::{
    Customs, Document, Editing, Format, Found, Paper, Place, Query, Refusal, Unanswered, Unread,
    Vector, Written,
    shown::{Showing, Shown},
};

const MAX_MEMORY: usize = 1 << 30;
const STACK: usize = 16 << 20;

/// What the child does. Only its program links the readers and the models.
pub trait Work {
    fn parse(&mut self, format: Format, file: &[u8]) -> Result<Document, Unread>;
    fn tabulate(
        &mut self,
        format: Format,
        file: &[u8],
        customs: Customs,
        store: &Path,
    ) -> Result<Result<(), Unanswered>, Unread>;
    fn query(&mut self, query: &Query) -> Result<Found, Unanswered>;
    fn calculate(&mut self, file: &[u8]) -> Result<Written, Refusal>;
    fn recognise(&mut self, models: &Path, file: &[u8], place: &Place) -> Result<Document, Unread>;
    fn picture(&mut self, file: &[u8], place: &Place) -> Result<Vec<u8>, Unread>;
    fn show(&mut self, file: &[u8], what: &Showing) -> Result<Shown, Unread>;
    fn embed(&mut self, models: &Path, texts: &[String]) -> Result<Vec<Vector>, Unread>;
    fn edit(&mut self, file: &[u8], editing: &Editing) -> Result<Written, Refusal>;
    fn compose(&mut self, format: Format, paper: Paper, markdown: &str)
    -> Result<Written, Refusal>;
    fn losses(&mut self, file: &[u8]) -> Result<Vec<String>, Unread>;
}

/// Answers requests from standard input until it closes, even in the middle of a file.
pub fn serve<W: Work + Default>() -> io::Result<()> {
    let mut arguments = env::args_os().skip(1);
    if arguments.next().is_none_or(|job| job != SERVE) {
        return Err(io::ErrorKind::InvalidInput.into());
    }
    crate::adopt_region(&arguments.next().unwrap_or_default().to_string_lossy());
    if arguments.next().is_some_and(|pace| pace == BACKGROUND) {
        // Linux keeps a priority for each thread, so this comes before any other is started.
        #[cfg(unix)]
        let _ = rustix::process::nice(10);
    }
    limit_resources();
    thread::Builder::new().spawn(watch_memory)?;
    let (requests, waiting) = crossbeam_channel::unbounded();
    thread::Builder::new().stack_size(STACK).spawn(move || {
        // Only an exit tells the parent of a panic, since the main thread would go on listening.
        let answered = catch_unwind(AssertUnwindSafe(|| answer(W::default(), &waiting)));
        if !matches!(answered, Ok(Ok(()))) {
            process::exit(1);
        }
    })?;
    let mut input = io::stdin().lock();
    while let Ok(request) = frames::read(&mut input) {
        let request = postcard::from_bytes(&request).map_err(io::Error::other)?;
        requests.send((request, frames::read(&mut input)?)).map_err(io::Error::other)?;
    }
    Ok(())
}

fn answer(mut work: impl Work, requests: &Receiver<(Request, Vec<u8>)>) -> io::Result<()> {
    let mut output = BufWriter::new(io::stdout());
    frames::write(&mut output, GREETING.as_bytes())?;
    for (request, file) in requests {
        let answer = match request {
            Request::Parse(format) => postcard::to_stdvec(&work.parse(format, &file)),
            Request::Tabulate { format, customs, store } => {
                postcard::to_stdvec(&work.tabulate(format, &file, customs, &store))
            }
            Request::Query(query) => postcard::to_stdvec(&Ok::<_, Unread>(work.query(&query))),
            Request::Calculate => postcard::to_stdvec(&Ok::<_, Unread>(work.calculate(&file))),
            Request::Recognise { models, place } => {
                postcard::to_stdvec(&work.recognise(&models, &file, &place))
            }
            Request::Picture(place) => postcard::to_stdvec(&work.picture(&file, &place)),
            Request::Show(what) => postcard::to_stdvec(&work.show(&file, &what)),
            Request::Embed { models, texts } => postcard::to_stdvec(&work.embed(&models, &texts)),
            Request::Edit(editing) => {
                postcard::to_stdvec(&Ok::<_, Unread>(work.edit(&file, &editing)))
            }
            Request::Compose(format, paper) => {
                let written = work.compose(format, paper, &String::from_utf8_lossy(&file));
                postcard::to_stdvec(&Ok::<_, Unread>(written))
            }
            Request::Losses => postcard::to_stdvec(&work.losses(&file)),
        };
        frames::write(&mut output, &answer.map_err(io::Error::other)?)?;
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
