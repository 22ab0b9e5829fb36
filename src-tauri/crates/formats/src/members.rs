//! Files within files: attachments, the messages of a mailbox, and what a zip holds.

use std::{
    cell::Cell,
    collections::HashSet,
    panic::{AssertUnwindSafe, catch_unwind},
};

use city_documents::{Document, Format, MAX_DEPTH, Reading, Unread};

/// Where the file being read is.
#[derive(Clone, Copy)]
pub struct Nesting<'a> {
    pub depth: usize,
    pub in_zip: bool,
    pub shows_formulas: bool,
    /// How much all the zips and office files in the outermost file may still unpack to.
    pub room: &'a Cell<u64>,
}

impl Nesting<'_> {
    pub fn deeper(self) -> Result<Self, Unread> {
        let depth = self.depth + 1;
        if depth > MAX_DEPTH { Err(Unread::Nested) } else { Ok(Self { depth, ..self }) }
    }

    pub fn unpack(self, bytes: u64) -> Result<(), Unread> {
        self.room.set(self.room.get().checked_sub(bytes).ok_or(Unread::TooLarge)?);
        Ok(())
    }
}

/// One that cannot be read is named, and costs only itself.
pub fn read(
    name: &str,
    bytes: Result<Vec<u8>, Unread>,
    nesting: Nesting,
    reading: &mut Reading,
) -> Result<(), Unread> {
    if crate::shapes::lists(name, &bytes) {
        return Ok(());
    }
    match parse(format(name), bytes, nesting) {
        Ok(document) => reading.add_within(name, document)?,
        Err(why) => reading.gap(&format!("“{name}” is not read: {why}.")),
    }
    Ok(())
}

pub fn parse(
    format: Format,
    bytes: Result<Vec<u8>, Unread>,
    nesting: Nesting,
) -> Result<Document, Unread> {
    let read = AssertUnwindSafe(|| crate::read(format, &bytes?, nesting.deeper()?));
    catch_unwind(read).unwrap_or(Err(Unread::Damaged))
}

pub fn format(name: &str) -> Format {
    let is_message = name.strip_prefix("message ").is_some_and(|it| it.parse::<u32>().is_ok());
    if is_message { Format::Mail } else { Format::of(name) }
}

/// Makes names fit to stand in a place.
#[derive(Default)]
pub struct Names(HashSet<String>);

impl Names {
    /// The second `scan.pdf` is `scan (2).pdf`.
    pub fn unique(&mut self, name: &str) -> String {
        let name = name.replace(|it: char| it == ':' || it.is_control(), "_");
        let name = if name.trim().is_empty() { "unnamed" } else { name.trim() };
        let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let others = (2..).map(|number| format!("{stem} ({number}){ending}"));
        let mut all = [name.to_owned()].into_iter().chain(others);
        all.find(|name| self.0.insert(name.to_lowercase())).unwrap_or_default()
    }
}
