//! The bytes of a `.lnk` file, by Microsoft's [MS-SHLLINK].

use city_protocol::{Code, Error, Result};

const LINK_CLASS: [u8; 16] = *b"\x01\x14\x02\0\0\0\0\0\xc0\0\0\0\0\0\0\x46";
const THIS_PC: [u8; 16] = *b"\xe0\x4f\xd0\x20\xea\x3a\x69\x10\xa2\xd8\x08\0\x2b\x30\x30\x9d";
const HAS_TARGET: u32 = 0x01;
const HAS_INFO: u32 = 0x02;
const HAS_DESCRIPTION: u32 = 0x04;
const HAS_ARGUMENTS: u32 = 0x20;
const HAS_ICON: u32 = 0x40;
const IS_UNICODE: u32 = 0x80;
const START_NORMALLY: u32 = 1;
const START_MINIMISED: u32 = 7;
const FIXED_DRIVE: u32 = 3;

pub struct Link<'a> {
    /// A path that begins with a drive, as `C:\` does.
    pub target: &'a str,
    pub arguments: &'a str,
    pub description: &'a str,
    pub icon: &'a str,
    /// A console's window should not flash up.
    pub has_console: bool,
}

impl Link<'_> {
    pub fn bytes(&self) -> Result<Vec<u8>> {
        let flags = HAS_TARGET | HAS_INFO | HAS_DESCRIPTION | HAS_ARGUMENTS | HAS_ICON | IS_UNICODE;
        let mut bytes = [&numbers([76])[..], &LINK_CLASS, &numbers([flags])].concat();
        // The target's attributes, three times and size, and the icon's index.
        bytes.resize(60, 0);
        let start = if self.has_console { START_MINIMISED } else { START_NORMALLY };
        bytes.extend(numbers([start, 0, 0, 0]));
        bytes.extend(self.items()?);
        bytes.extend(self.info());
        for text in [self.description, self.arguments, self.icon].map(utf16) {
            bytes.extend(short(text.len() / 2)?);
            bytes.extend(text);
        }
        bytes.extend(numbers([0]));
        Ok(bytes)
    }

    /// The way to the target as Explorer walks it: This PC, the drive, each folder, the file.
    fn items(&self) -> Result<Vec<u8>> {
        let on_drive = self.target.split_once(r":\").filter(|(drive, _)| drive.len() == 1);
        let (drive, below) = on_drive.ok_or_else(|| {
            let message = format!("A shortcut cannot start {}, which is on no drive.", self.target);
            Error::new(
                Code::InvalidInput,
                message,
                "Install City Hall on this computer's own disk.",
            )
        })?;
        let mut drive = format!(r"/{drive}:\").into_bytes();
        drive.resize(23, 0);
        let mut items = vec![[&[0x1f, 0x50][..], &THIS_PC].concat(), drive];
        let mut names = below.split('\\').peekable();
        while let Some(name) = names.next() {
            let (kind, attributes) =
                if names.peek().is_some() { (0x35, 0x10) } else { (0x36, 0x20) };
            let head = [kind, 0, 0, 0, 0, 0, 0, 0, 0, 0, attributes, 0];
            items.push([&head[..], &utf16(name), &[0; 4]].concat());
        }
        let mut list = Vec::new();
        for item in items {
            list.extend(short(item.len() + 2)?);
            list.extend(item);
        }
        list.extend([0, 0]);
        Ok([&short(list.len())?[..], &list].concat())
    }

    /// The target's path again: in ASCII for old readers, then in Unicode, each with an empty suffix.
    fn info(&self) -> Vec<u8> {
        const HEADER: usize = 36;
        let volume = [numbers([18, FIXED_DRIVE, 0, 16]), vec![0, 0]].concat();
        let mut narrow = self.target.replace(|c: char| !c.is_ascii(), "?").into_bytes();
        let suffix = HEADER + volume.len() + narrow.len() + 1;
        narrow.resize((narrow.len() + 2).next_multiple_of(2), 0);
        let wide = [utf16(self.target), vec![0; 4]].concat();

        let narrow_at = HEADER + volume.len();
        let wide_at = narrow_at + narrow.len();
        let end = wide_at + wide.len();
        let header = [end, HEADER, 1, HEADER, narrow_at, 0, suffix, wide_at, end - 2];
        [numbers(header.map(|number| number as u32)), volume, narrow, wide].concat()
    }
}

pub fn utf16(text: &str) -> Vec<u8> {
    text.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn numbers<const N: usize>(numbers: [u32; N]) -> Vec<u8> {
    numbers.into_iter().flat_map(u32::to_le_bytes).collect()
}

fn short(length: usize) -> Result<[u8; 2]> {
    u16::try_from(length).map(u16::to_le_bytes).map_err(Error::internal)
}
