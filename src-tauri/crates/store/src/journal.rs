//! An append-only, hash-chained file of events, one JSON object to a line.
//!
//! A line ends with `,"hash":"…"}`: the SHA-256 of all its bytes before that. Those bytes include
//! `prev`, the hash of the line above. A chain cannot show that its own end was cut off, so the
//! database keeps each journal's [`Head`].

mod parsing;

use std::{
    fs::OpenOptions,
    io::{self, Write},
};

use city_protocol::{Actor, Time};
use city_rules::Record;
use serde::de::DeserializeOwned;
use sha2::{Digest, Sha256};

use crate::prelude::*;
use parsing::{Flaw, Parsed};

const HASH_KEY: &str = r#","hash":""#;

/// The end of a journal.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Head {
    pub seq: u32,
    pub hash: String,
}

#[derive(Debug, Serialize)]
pub struct Line<E> {
    #[serde(flatten)]
    pub record: Record<E>,
    /// `chair`, `member` or `core`, for people and other tools.
    role: String,
    /// The key of the request that caused it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    prev: String,
}

impl<E> Line<E> {
    /// The journal's end just before this line was written.
    pub fn head_before(&self) -> Head {
        Head { seq: self.record.seq - 1, hash: self.prev.clone() }
    }
}

#[derive(Debug, Clone)]
pub struct Journal {
    path: PathBuf,
    head: Head,
    /// The length of the file as last seen, to notice another writer.
    size: u64,
    end: End,
    /// Whether appends wait for [`Journal::sync`].
    deferred: bool,
}

#[derive(Debug, Clone, Copy)]
enum End {
    Whole,
    /// An editor dropped the final newline.
    Unterminated,
    /// A write that was never acknowledged stopped part way, after this many good bytes.
    Torn(u64),
}

impl Journal {
    /// A journal with no file yet.
    pub fn new(path: PathBuf) -> Self {
        Self { path, head: Head::default(), size: 0, end: End::Whole, deferred: false }
    }

    /// Reads and checks a journal, which must hold all up to `witnessed`. No file reads as empty.
    pub fn read<E: DeserializeOwned + Send>(
        path: &Path,
        witnessed: &Head,
    ) -> Result<(Self, Vec<Line<E>>), Fault> {
        let mut lines = Vec::new();
        Self::replay(path, witnessed, |line| lines.push(line)).map(|journal| (journal, lines))
    }

    /// The same, holding only a few lines at a time. After a fault, what `take` got is worthless.
    pub fn replay<E: DeserializeOwned + Send>(
        path: &Path,
        witnessed: &Head,
        mut take: impl FnMut(Line<E>),
    ) -> Result<Self, Fault> {
        let fault = |line, message: String| Fault { path: path.to_owned(), line, message };
        let bytes = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            read => read.map_err(|error| fault(None, format!("It cannot be read: {error}.")))?,
        };
        let mut journal = Self { size: bytes.len() as u64, ..Self::new(path.to_owned()) };
        let mut good = 0;
        for ((raw, parsed), number) in parsing::lines(&bytes).zip(1..) {
            let terminated = raw.ends_with(b"\n");
            match parsed.map(|parsed| journal.follow(parsed, witnessed)) {
                None => {}
                Some(Ok(line)) => take(line),
                Some(Err(_))
                    if !terminated && journal.head.seq >= witnessed.seq && parsing::is_cut(raw) =>
                {
                    journal.end = End::Torn(good);
                    break;
                }
                Some(Err(message)) => return Err(fault(Some(number), message)),
            }
            good += raw.len() as u64;
            journal.end = if terminated { End::Whole } else { End::Unterminated };
        }
        if journal.head.seq < witnessed.seq {
            let (found, written) = (journal.head.seq, witnessed.seq);
            let message = format!("Its end was cut off: it has {found} of {written} events.");
            return Err(fault(None, message));
        }
        Ok(journal)
    }

    /// Takes this as the next line, or says why it cannot be.
    fn follow<E>(&mut self, parsed: Parsed<E>, witnessed: &Head) -> Result<Line<E>, String> {
        let seq = self.head.seq + 1;
        let (line, hash) = parsed.map_err(|flaw| match flaw {
            Flaw::Edited => format!("Event {seq} was edited: it does not match its hash."),
            Flaw::Unknown(error) => {
                format!("Event {seq} is not one that this version of City Hall knows: {error}.")
            }
        })?;
        if line.record.seq != seq {
            let found = line.record.seq;
            return Err(format!(
                "Event {seq} was removed or moved: event {found} is in its place."
            ));
        }
        if line.prev != self.head.hash {
            return Err(format!("Event {seq} does not follow the one above: one was rewritten."));
        }
        if seq == witnessed.seq && hash != witnessed.hash {
            return Err(format!("It was rewritten at or before event {seq}."));
        }
        self.head = Head { seq, hash };
        Ok(line)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn head(&self) -> &Head {
        &self.head
    }

    /// Whether the file has lost some of what was written to it.
    pub fn has_shrunk(&self) -> bool {
        fs::metadata(&self.path).map_or(0, |file| file.len()) < self.size
    }

    /// Whether the file is as long as this left it.
    pub fn has_its_length(&self) -> bool {
        fs::metadata(&self.path).map_or(0, |file| file.len()) == self.size
    }

    /// Lets many events share one sync. None of them is on disk until [`Journal::sync`] returns.
    pub fn defer(&mut self) {
        self.deferred = true;
    }

    pub fn is_deferred(&self) -> bool {
        self.deferred
    }

    pub fn sync(&mut self) -> Result<()> {
        self.deferred = false;
        let file = OpenOptions::new().write(true).open(&self.path);
        file.and_then(|file| city_files::sync_data(&file))
            .map_err(|error| Error::io("sync", &self.path, error))
    }

    /// Returns once the event is on disk.
    pub fn append<E: Serialize>(
        &mut self,
        at: Time,
        actor: &Actor,
        event: E,
        request: Option<&str>,
    ) -> Result<Record<E>> {
        let role = match actor {
            Actor::Core => "core",
            _ if actor.may_chair() => "chair",
            _ => "member",
        };
        let line = Line {
            record: Record { seq: self.head.seq + 1, at, actor: actor.clone(), event },
            role: role.to_owned(),
            request: request.map(str::to_owned),
            prev: self.head.hash.clone(),
        };
        let mut body = serde_json::to_string(&line).map_err(Error::internal)?;
        body.pop();
        let hash = digest(&body);

        if !self.has_its_length() {
            return Err(Error::new(
                Code::Damaged,
                format!("{} was changed outside City Hall.", self.path.display()),
                "Undo that change. The health check in Settings, or `agents-city verify`, finds it.",
            ));
        }
        if self.size == 0 {
            files::write_private(&self.path, b"")?;
        }
        self.write(&format!("{body}{HASH_KEY}{hash}\"}}\n"))
            .map_err(|error| Error::io("write to", &self.path, error))?;
        self.head = Head { seq: line.record.seq, hash };
        Ok(line.record)
    }

    fn write(&mut self, line: &str) -> io::Result<()> {
        let mut file = OpenOptions::new().write(true).open(&self.path)?;
        let (start, lead) = match self.end {
            End::Whole => (self.size, ""),
            End::Unterminated => (self.size, "\n"),
            End::Torn(good) => {
                file.set_len(good)?;
                (self.size, self.end) = (good, End::Whole);
                (good, "")
            }
        };
        let text = [lead, line].concat();
        io::Seek::seek(&mut file, io::SeekFrom::Start(start))?;
        let sync =
            |file: &fs::File| if self.deferred { Ok(()) } else { city_files::sync_data(file) };
        if let Err(error) = file.write_all(text.as_bytes()).and_then(|()| sync(&file)) {
            // The command is about to be refused, so no part of it may stay.
            file.set_len(start)?;
            return Err(error);
        }
        (self.size, self.end) = (start + text.len() as u64, End::Whole);
        Ok(())
    }
}

fn digest(body: &str) -> String {
    hex::encode(Sha256::digest(body))
}

#[cfg(test)]
mod tests {
    use city_rules::committee::Event;

    use super::*;

    struct Written {
        _folder: tempfile::TempDir,
        journal: Journal,
        lines: Vec<String>,
    }

    fn append(journal: &mut Journal, reason: &str) -> Result<Record<Event>> {
        let event = Event::Replanned { reason: reason.parse().unwrap() };
        journal.append(jiff::Timestamp::UNIX_EPOCH.into(), &Actor::Owner, event, None)
    }

    fn written(reasons: &[&str]) -> Written {
        let folder = tempfile::tempdir().unwrap();
        let mut journal = Journal::new(folder.path().join("events.jsonl"));
        for reason in reasons {
            append(&mut journal, reason).unwrap();
        }
        let text = fs::read_to_string(journal.path()).unwrap_or_default();
        Written {
            _folder: folder,
            journal,
            lines: text.lines().map(|l| format!("{l}\n")).collect(),
        }
    }

    impl Written {
        fn read_as(&self, text: &str) -> Result<(Journal, Vec<Line<Event>>), Fault> {
            fs::write(self.journal.path(), text).unwrap();
            Journal::read(self.journal.path(), self.journal.head())
        }
    }

    #[test]
    fn tampering_is_found_and_placed() {
        let real = written(&["one", "two", "three"]);
        let forged = written(&["one", "2", "three"]);
        let [one, two, three] = &real.lines[..] else { panic!() };
        for (text, line, says) in [
            (format!("{one}{}{three}", two.replace("two", "owt")), Some(2), "edited"),
            (format!("{one}{three}"), Some(2), "removed or moved"),
            (format!("{two}{one}{three}"), Some(1), "removed or moved"),
            (format!("{one}{}{three}", forged.lines[1]), Some(3), "rewritten"),
            (forged.lines.concat(), Some(3), "rewritten"),
            (format!("{one}{two}"), None, "2 of 3"),
            (format!("{one}{two}{{\"seq\":3"), Some(3), "edited"),
            (String::new(), None, "0 of 3"),
        ] {
            let fault = real.read_as(&text).unwrap_err();
            assert!(fault.line == line && fault.message.contains(says), "{fault:?} for {text}");
        }
    }

    #[test]
    fn a_long_journal_is_read_in_order_and_a_fault_in_it_is_placed() {
        let mut real = written(&[]);
        let path = real.journal.path().to_owned();
        real.journal.defer();
        (0..2500).for_each(|number| _ = append(&mut real.journal, &format!("n{number}.")).unwrap());
        let text = fs::read_to_string(path).unwrap();
        let (_, lines) = real.read_as(&text).unwrap();
        assert!(lines.iter().map(|line| line.record.seq).eq(1..=2500));
        assert_eq!(real.read_as(&text.replace("n1700.", "n7100.")).unwrap_err().line, Some(1701));
    }

    #[test]
    fn a_torn_write_or_an_editors_habits_lose_nothing() {
        let real = written(&["one", r#"a ,"hash":" in the text"#]);
        let whole = real.lines.concat();
        for text in [
            format!("{whole}{{\"seq\":3,\"at"),
            whole.trim_end().to_owned(),
            format!("\u{feff}{}\r\n", whole.replace('\n', "\r\n")),
        ] {
            let (mut journal, lines) = real.read_as(&text).unwrap();
            assert_eq!(lines.len(), 2);
            append(&mut journal, "three").unwrap();
            assert_eq!(Journal::read::<Event>(journal.path(), journal.head()).unwrap().1.len(), 3);
        }
    }

    #[test]
    fn nothing_is_appended_to_a_file_that_someone_else_changed() {
        let mut real = written(&["one", "two"]);
        fs::write(real.journal.path(), &real.lines[0]).unwrap();
        assert_eq!(append(&mut real.journal, "three").unwrap_err().code, Code::Damaged);
        assert_eq!(fs::read_to_string(real.journal.path()).unwrap(), real.lines[0]);
    }
}
