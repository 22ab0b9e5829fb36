//! The city's own journal, which holds all but its committees.

use std::collections::VecDeque;

use city_protocol::{Actor, Error, Result};
use city_rules::annals::{Annals, Event};
use city_store::journal::{Journal, Line};

use super::{Caller, Writer};
use crate::{logged, now};

pub const JOURNAL: &str = "journal.jsonl";
/// The database remembers every reply, but a crash can lose its last few.
const RECENT_REQUESTS: usize = 256;

pub struct Book {
    annals: Annals,
    pub journal: Journal,
    recent: VecDeque<(String, Event)>,
}

impl Book {
    fn remember(&mut self, request: Option<String>, event: Event) {
        self.recent.extend(request.map(|request| (request, event)));
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_REQUESTS));
    }
}

impl Writer {
    pub(super) fn load_book(&mut self) -> Result<()> {
        match Journal::read(&self.place.path.join(JOURNAL), &self.database.head(JOURNAL)?) {
            Ok((journal, lines)) => {
                let earlier = lines.iter().skip(1).map(Line::head_before);
                self.database.note_history(JOURNAL, journal.head().seq, earlier)?;
                self.database.set_head(JOURNAL, journal.head())?;
                let mut book = Book { annals: Annals::default(), journal, recent: VecDeque::new() };
                for line in lines {
                    book.annals.apply(&line.record);
                    book.remember(line.request, line.record.event);
                }
                self.book = Some(book);
            }
            Err(fault) => _ = self.damaged.insert(JOURNAL.to_owned(), fault),
        }
        Ok(())
    }

    pub(super) fn annals(&self) -> Result<&Annals> {
        self.check_sound(JOURNAL)?;
        self.book.as_ref().map(|book| &book.annals).ok_or_else(not_loaded)
    }

    /// Enters the one event that a command comes to, and gives it back. If this request has had its
    /// effect already, the rule is not asked again. So build the reply from the event, and leave
    /// all that follows from it to [`Office::attend`](super::office::Office::attend).
    pub(super) fn enact<E: Clone + Into<Event> + TryFrom<Event>>(
        &mut self,
        caller: &Caller,
        rule: impl FnOnce(&Self, &Annals) -> Result<E>,
    ) -> Result<E> {
        let recent = self.book.iter().flat_map(|book| &book.recent);
        let mut done = recent.filter(|(request, _)| caller.request.as_ref() == Some(request));
        if let Some(event) = done.find_map(|(_, event)| event.clone().try_into().ok()) {
            return Ok(event);
        }
        let event = rule(self, self.annals()?)?;
        self.append(&caller.actor, event.clone().into(), caller.request.clone())?;
        Ok(event)
    }

    /// Enters an event that no request waits on. It returns once that is on disk.
    pub(super) fn enter(&mut self, actor: &Actor, event: impl Into<Event>) -> Result<()> {
        self.append(actor, event.into(), None)
    }

    /// For very many events that nobody is told of until all are on disk. They share one sync.
    pub(super) fn enter_together(
        &mut self,
        enter: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let before = self.last_seq();
        self.book.as_mut().ok_or_else(not_loaded)?.journal.defer();
        let entered = enter(self);
        let journal = &mut self.book.as_mut().ok_or_else(not_loaded)?.journal;
        let synced = journal.sync();
        if journal.head().seq > before {
            synced?;
            logged(self.database.set_head(JOURNAL, journal.head()));
        }
        entered
    }

    fn append(&mut self, actor: &Actor, event: Event, request: Option<String>) -> Result<()> {
        self.files.check_writable()?;
        self.check_sound(JOURNAL)?;
        let book = self.book.as_mut().ok_or_else(not_loaded)?;
        let record = book.journal.append(now(), actor, event, request.as_deref())?;
        book.annals.apply(&record);
        book.remember(request, record.event);
        if !book.journal.is_deferred() {
            logged(self.database.set_head(JOURNAL, book.journal.head()));
        }
        self.changed = true;
        Ok(())
    }

    /// How many events the journal holds.
    pub(super) fn last_seq(&self) -> u32 {
        self.book.as_ref().map_or(0, |book| book.journal.head().seq)
    }
}

fn not_loaded() -> Error {
    Error::internal("the journal is not loaded")
}
