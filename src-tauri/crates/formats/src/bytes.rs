//! Reads the little-endian numbers and strings of binary formats. Past the end there is `None`.

use encoding_rs::{UTF_16LE, WINDOWS_1252};

#[derive(Clone, Copy, Default)]
pub struct Bytes<'a>(pub &'a [u8]);

impl<'a> Bytes<'a> {
    /// What is left from `offset` on, which may be nothing.
    pub fn at(self, offset: usize) -> Self {
        Self(self.0.get(offset..).unwrap_or_default())
    }

    pub fn take(&mut self, count: usize) -> Option<Self> {
        self.0.split_off(..count).map(Self)
    }

    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    pub fn u16(&mut self) -> Option<u16> {
        Some(u16::from_le_bytes(self.take(2)?.0.try_into().ok()?))
    }

    pub fn u32(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.take(4)?.0.try_into().ok()?))
    }

    /// A length or an offset of two bytes.
    pub fn short(&mut self) -> Option<usize> {
        self.u16().map(usize::from)
    }

    /// A length or an offset of four bytes.
    pub fn long(&mut self) -> Option<usize> {
        self.u32().map(|number| number as usize)
    }

    /// That many units of UTF-16.
    pub fn wide(&mut self, count: usize) -> Option<String> {
        Some(self.take(count.checked_mul(2)?)?.utf16())
    }

    /// All that is left, up to the first zero.
    pub fn utf16(self) -> String {
        let text = UTF_16LE.decode_without_bom_handling(self.0).0;
        text.split('\0').next().unwrap_or_default().to_owned()
    }

    /// All that is left as units of UTF-16, of which a narrow text has saved only the low bytes.
    pub fn units(self, is_wide: bool) -> Vec<u16> {
        if is_wide {
            self.0.as_chunks().0.iter().map(|pair| u16::from_le_bytes(*pair)).collect()
        } else {
            WINDOWS_1252.decode_without_bom_handling(self.0).0.encode_utf16().collect()
        }
    }
}
