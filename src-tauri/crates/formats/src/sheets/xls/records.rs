//! The records of an older workbook, and the strings in them.

use crate::bytes::Bytes;

const CONTINUE: u16 = 0x3c;

/// A record, in the pieces into which a long one is cut.
pub struct Record<'a> {
    pub kind: u16,
    pub body: Bytes<'a>,
    pub more: Vec<Bytes<'a>>,
}

pub fn records(stream: &[u8]) -> impl Iterator<Item = Record<'_>> {
    let mut rest = Bytes(stream);
    let piece = |rest: &mut _| {
        let (kind, size) = (Bytes::u16(rest)?, Bytes::short(rest)?);
        Some((kind, Bytes::take(rest, size)?))
    };
    std::iter::from_fn(move || {
        let (kind, body) = piece(&mut rest)?;
        let mut more = Vec::new();
        while rest.at(0).u16() == Some(CONTINUE) {
            more.push(piece(&mut rest)?.1);
        }
        Some(Record { kind, body, more })
    })
}

/// Reads on from one piece into the next.
pub struct Pieces<'a> {
    now: Bytes<'a>,
    later: &'a [Bytes<'a>],
}

impl<'a> Pieces<'a> {
    pub fn new(now: Bytes<'a>, later: &'a [Bytes<'a>]) -> Self {
        Self { now, later }
    }

    pub fn bytes(&mut self) -> Option<&mut Bytes<'a>> {
        while self.now.0.is_empty() {
            self.now = *self.later.split_off_first()?;
        }
        Some(&mut self.now)
    }

    pub fn skip(&mut self, mut count: usize) -> Option<()> {
        while count > 0 {
            let bytes = self.bytes()?;
            count -= bytes.take(count.min(bytes.0.len()))?.0.len();
        }
        Some(())
    }

    /// Each new piece says again whether its letters are wide.
    pub fn letters(&mut self, count: usize, mut is_wide: bool) -> Option<String> {
        let mut units = Vec::new();
        while units.len() < count {
            if self.now.0.is_empty() {
                is_wide = self.bytes()?.u8()? & 1 == 1;
            }
            let size = ((count - units.len()) << usize::from(is_wide)).min(self.now.0.len());
            units.extend(self.now.take(size)?.units(is_wide));
        }
        Some(String::from_utf16_lossy(&units))
    }
}

/// `bytes` begin at the byte that says whether its letters are wide.
pub fn string(mut bytes: Bytes, count: usize) -> Option<String> {
    let is_wide = bytes.u8()? & 1 == 1;
    Pieces::new(bytes, &[]).letters(count, is_wide)
}
