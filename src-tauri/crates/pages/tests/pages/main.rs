//! Reading and drawing pages, on the files in `fixtures` and on small ones made here.
#![cfg(test)]

mod drawn;
mod forms;
mod order;
mod pdf;
mod pictures;
mod scans;
mod sight;

use std::fs;

use city_documents::{Document, Unread};

/// The samples that the whole product's tests use too are kept with the other formats'.
fn fixture(name: &str) -> Vec<u8> {
    let here = env!("CARGO_MANIFEST_DIR");
    fs::read(format!("{here}/tests/fixtures/{name}"))
        .or_else(|_| fs::read(format!("{here}/../formats/tests/fixtures/{name}")))
        .unwrap()
}

fn read(name: &str) -> Result<Document, Unread> {
    city_pages::read(&fixture(name))
}

fn texts(document: &Document) -> Vec<&str> {
    document.passages.iter().map(|passage| passage.text.as_str()).collect()
}

/// As in `page 2: The tenant…`.
fn placed(document: &Document) -> Vec<String> {
    document.passages.iter().map(|found| format!("{}: {}", found.place, found.text)).collect()
}
