//! The tree of records in an older PowerPoint file, and where its slides are among them.

use std::collections::HashMap;

use crate::bytes::Bytes;

/// It holds records, though it is not marked as a container.
const TAG_DATA: u16 = 0x138b;
/// Each quick save adds an edit, and a damaged file can chain them in a circle.
const MAX_EDITS: usize = 10_000;

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub kind: u16,
    pub instance: u16,
    pub body: Bytes<'a>,
    is_container: bool,
}

impl<'a> Record<'a> {
    pub fn read(bytes: &mut Bytes<'a>) -> Option<Self> {
        let (flags, kind, length) = (bytes.u16()?, bytes.u16()?, bytes.long()?);
        let is_container = flags & 0xf == 0xf || kind == TAG_DATA;
        Some(Self { kind, instance: flags >> 4, body: bytes.take(length)?, is_container })
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let mut rest = if self.is_container { self.body } else { Bytes::default() };
        std::iter::from_fn(move || Self::read(&mut rest))
    }

    pub fn child(self, kind: u16) -> Option<Self> {
        self.children().find(|child| child.kind == kind)
    }

    /// The outermost records of that kind, at any depth.
    pub fn within(self, kind: u16) -> Vec<Self> {
        let of = |child: Self| if child.kind == kind { vec![child] } else { child.within(kind) };
        self.children().flat_map(of).collect()
    }
}

/// The file keeps old versions of its records. This knows the newest of each.
pub struct Directory<'a> {
    stream: Bytes<'a>,
    offsets: HashMap<u32, usize>,
}

impl<'a> Directory<'a> {
    /// Also gives the record of the document itself.
    pub fn read(stream: Bytes<'a>, last_edit: usize) -> Option<(Self, Record<'a>)> {
        let mut directory = Self { stream, offsets: HashMap::new() };
        let mut edit = Record::read(&mut stream.at(last_edit))?.body;
        let document = edit.at(16).u32()?;
        for _ in 0..MAX_EDITS {
            let mut list = Record::read(&mut stream.at(edit.at(12).long()?))?.body;
            while let Some(entry) = list.u32() {
                for id in (entry & 0xf_ffff..).take((entry >> 20) as usize) {
                    directory.offsets.entry(id).or_insert(list.long()?);
                }
            }
            match edit.at(8).long()? {
                0 => break,
                earlier => edit = Record::read(&mut stream.at(earlier))?.body,
            }
        }
        let document = directory.get(document)?;
        Some((directory, document))
    }

    pub fn get(&self, id: u32) -> Option<Record<'a>> {
        Record::read(&mut self.stream.at(*self.offsets.get(&id)?))
    }
}
