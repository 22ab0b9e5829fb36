//! The pictures that an office file holds, in the order in which they are numbered.

use city_documents::{Place, Reading};

use crate::{
    bytes::Bytes,
    omitted::{Omissions, Omitted},
};

/// `T` is a picture, or says where it is.
pub struct Pictures<T> {
    pub found: Vec<T>,
    /// Whether there are others, of kinds in which no words are recognised.
    pub drawings: bool,
}

impl<T> Default for Pictures<T> {
    fn default() -> Self {
        Self { found: Vec::new(), drawings: false }
    }
}

impl<T> Pictures<T> {
    pub fn tell(&self, reading: &mut Reading, omissions: &mut Omissions) {
        for number in 1..=self.found.len() as u32 {
            reading.scan(Place::Picture(number));
        }
        if self.drawings {
            omissions.add(Omitted::Drawings);
        }
    }

    pub fn numbered(self, number: u32) -> Option<T> {
        self.found.into_iter().nth(number.checked_sub(1)? as usize)
    }
}

impl Pictures<Vec<u8>> {
    /// The older formats each list their pictures in a different way, but store them in the same
    /// record, whose heading is unmistakable.
    pub fn in_records(streams: &[&[u8]]) -> Self {
        let mut pictures = Self::default();
        for stream in streams {
            let mut rest = Bytes(stream);
            while !rest.0.is_empty() {
                let length = pictures.record(rest);
                rest = rest.at(length.unwrap_or(1));
            }
        }
        pictures
    }

    fn record(&mut self, mut bytes: Bytes) -> Option<usize> {
        let (instance, kind) = (bytes.u16()?, bytes.u16()?);
        let is_drawing = match (kind, instance & !0x10) {
            (0xf01d | 0xf02a, 0x46a0 | 0x6e20) | (0xf01e, 0x6e00) | (0xf029, 0x6e40) => false,
            (0xf01a, 0x3d40) | (0xf01b, 0x2160) | (0xf01c, 0x5420) | (0xf01f, 0x7a80) => true,
            _ => return None,
        };
        let length = bytes.long()?;
        // One or two ids, and a tag.
        let picture = bytes.take(length)?.at(if instance & 0x10 == 0 { 17 } else { 33 }).0;
        self.add(if is_drawing { &[] } else { picture });
        Some(8 + length)
    }

    pub fn add(&mut self, picture: &[u8]) {
        if !city_pages::is_picture(picture) {
            self.drawings = true;
        } else if !self.found.iter().any(|known| known == picture) {
            self.found.push(picture.to_vec());
        }
    }
}
