//! The file system in a file that older office files and Outlook's messages are.

use std::io::{self, Cursor, Read};

use cfb::CompoundFile;
use city_documents::Unread;

pub struct Compound<'a>(CompoundFile<Cursor<&'a [u8]>>);

impl<'a> Compound<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Unread> {
        CompoundFile::open(Cursor::new(bytes)).map(Self).or(Err(Unread::Damaged))
    }

    pub fn has(&self, path: &str) -> bool {
        self.0.exists(path)
    }

    pub fn stream(&mut self, path: &str) -> Result<Vec<u8>, Unread> {
        let mut bytes = Vec::new();
        let read = self.0.open_stream(path).and_then(|mut it| it.read_to_end(&mut bytes));
        read.and(Ok(bytes)).or(Err(Unread::Damaged))
    }

    /// The folders at the top whose names begin so, in order.
    pub fn folders(&self, start: &str) -> Vec<String> {
        let folders = self.0.read_root_storage().filter(|entry| entry.is_storage());
        let mut names: Vec<_> = folders.map(|entry| entry.name().to_owned()).collect();
        names.retain(|name| name.starts_with(start));
        names.sort();
        names
    }

    /// A folder as a file of its own.
    pub fn copy_of(&mut self, folder: &str) -> io::Result<Vec<u8>> {
        let mut copy = CompoundFile::create(Cursor::new(Vec::new()))?;
        let top = self.0.entry(folder)?.path().to_owned();
        for entry in self.0.walk_storage(folder)?.skip(1).collect::<Vec<_>>() {
            let path = entry.path().strip_prefix(&top).map_err(io::Error::other)?;
            if entry.is_storage() {
                copy.create_storage(path)?;
            } else {
                io::copy(&mut self.0.open_stream(entry.path())?, &mut copy.create_stream(path)?)?;
            }
        }
        Ok(copy.into_inner().into_inner())
    }
}
