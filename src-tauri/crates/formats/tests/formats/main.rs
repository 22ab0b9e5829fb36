//! Reading, writing and comparing, on the files in `fixtures` and on small ones made here.
#![cfg(test)]

mod archives;
mod binary;
mod differences;
mod excel;
mod mail;
mod markup;
mod places;
mod showing;
mod slides;
mod text;
mod traits;
mod unread;
mod unseen;
mod word;
mod writing;

use std::{
    fs,
    io::{Cursor, Write},
};

use city_documents::{Document, Format, Passage, Unread};
use city_formats::extract;
use zip::{ZipWriter, write::SimpleFileOptions};

fn fixture(name: &str) -> Vec<u8> {
    fs::read(format!("{}/tests/fixtures/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn read(name: &str) -> Result<Document, Unread> {
    extract(Format::of(name), &fixture(name))
}

fn texts(document: &Document) -> Vec<&str> {
    document.passages.iter().flat_map(Passage::cells).map(|(_, text)| text).collect()
}

/// As in `page 2: The tenant…`.
fn placed(document: &Document) -> Vec<String> {
    let cells = document.passages.iter().flat_map(Passage::cells);
    cells.map(|(place, text)| format!("{place}: {text}")).collect()
}

fn zipped(parts: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
