//! What the core and its child say to each other.
//!
//! A frame is a length of four bytes and then that many bytes. The child greets with one frame. A
//! request is two: the [`Request`] in postcard, and the file. Its answer is one, in postcard.

use std::{
    io::{self, Read, Write},
    path::PathBuf,
};

use serde::{Deserialize, Serialize};

use crate::{Customs, Editing, Format, MAX_TEXT_BYTES, Paper, Place, Query, shown::Showing};

/// Names the version, since an update can replace the program under a running core.
pub const GREETING: &str = concat!("documents ", env!("CARGO_PKG_VERSION"));
pub const EXIT_OUT_OF_MEMORY: i32 = 12;
/// A child is started with this, the region, and [`BACKGROUND`] if it is to work there.
pub const SERVE: &str = "parse-documents";
pub const BACKGROUND: &str = "--background";
const MAX_FRAME_BYTES: usize = 2 * MAX_TEXT_BYTES;

#[derive(Serialize, Deserialize)]
pub enum Request {
    Parse(Format),
    Tabulate { format: Format, customs: Customs, store: PathBuf },
    Query(Query),
    Calculate,
    Recognise { models: PathBuf, place: Place },
    Picture(Place),
    Show(Box<Showing>),
    Embed { models: PathBuf, texts: Vec<String> },
    Edit(Editing),
    Compose(Format, Paper),
    Losses,
}

pub fn write(output: &mut impl Write, frame: &[u8]) -> io::Result<()> {
    output.write_all(&u32::try_from(frame.len()).unwrap_or(u32::MAX).to_le_bytes())?;
    output.write_all(frame)?;
    output.flush()
}

pub fn read(input: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 4];
    input.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > MAX_FRAME_BYTES {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut frame = vec![0; length];
    input.read_exact(&mut frame)?;
    Ok(frame)
}
