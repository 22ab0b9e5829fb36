//! Reading all of the database on another thread, while its writer goes on.

use std::{cell::RefCell, sync::mpsc};

use rusqlite::{Connection, OpenFlags};

use super::Database;
use crate::prelude::*;

/// A second connection, which only reads. Whatever rewrites the files waits until it is dropped.
#[derive(Debug)]
pub struct Aside {
    database: Database,
    _open: mpsc::Sender<()>,
}

/// The asides of a database that may still be open.
#[derive(Debug, Default)]
pub struct Asides(RefCell<Vec<mpsc::Receiver<()>>>);

impl Asides {
    pub fn wait(&self) {
        for open in self.0.take() {
            open.recv().ok();
        }
    }
}

impl Drop for Asides {
    fn drop(&mut self) {
        self.wait();
    }
}

impl Database {
    /// Hand it to another thread at once, since this one may wait for it. There is none of a
    /// database that is in doubt: [`Self::keep_sound`] comes first.
    pub fn aside(&self) -> Result<Option<Aside>> {
        if self.is_in_doubt() {
            return Ok(None);
        }
        let reader = Connection::open_with_flags(&self.path, OpenFlags::SQLITE_OPEN_READ_ONLY);
        let mut database = Self::unwitnessed(reader.map_err(self.failure())?, &self.path);
        database.doubt = self.doubt.clone();
        let (sender, receiver) = mpsc::channel();
        let mut open = self.asides.0.borrow_mut();
        open.retain(|it| it.try_recv() == Err(mpsc::TryRecvError::Empty));
        open.push(receiver);
        Ok(Some(Aside { database, _open: sender }))
    }
}

impl Aside {
    /// As [`Database::back_up`].
    pub fn back_up(self) -> Result<()> {
        self.database.copy_if_new()
    }

    /// Has the database doubted unless it is sound.
    pub fn check(self) {
        if self.database.is_sound() != Ok(true) {
            self.database.doubt();
        }
    }
}
