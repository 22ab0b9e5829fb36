//! Prints what PDFs and pictures are read as. With `AGENTS_CITY_MODELS` set, scans are recognised.

use std::{env, error::Error, fs, path::Path, time::Instant};

use city_documents::{Document, Place};
use city_pages::Recogniser;

fn main() -> Result<(), Box<dyn Error>> {
    let models = env::var_os("AGENTS_CITY_MODELS");
    let recogniser = models.map(|folder| Recogniser::load(Path::new(&folder))).transpose()?;
    for file in env::args().skip(1) {
        let (bytes, start) = (fs::read(&file)?, Instant::now());
        println!("==== {file}");
        match city_pages::read(&bytes) {
            Ok(document) => show(document, &bytes, recogniser.as_ref())?,
            Err(cause) => println!("It was not read: {cause}."),
        }
        eprintln!("{file}: {:.2?}", start.elapsed());
    }
    Ok(())
}

fn show(
    mut document: Document,
    bytes: &[u8],
    recogniser: Option<&Recogniser>,
) -> Result<(), Box<dyn Error>> {
    for place in &document.scans {
        if let (Some(recogniser), Place::Page(page)) = (recogniser, place) {
            let recognised = recogniser.read(bytes, *page)?;
            document.passages.retain(|passage| passage.place != *place);
            document.passages.extend(recognised.passages);
            document.gaps.extend(recognised.gaps);
        }
    }
    document.passages.sort_by(|one, other| one.place.cmp(&other.place));
    for passage in &document.passages {
        println!("-- {}\n{}", passage.place, passage.text);
    }
    println!("-- gaps: {:?}\n-- scans: {:?}", document.gaps, document.scans);
    Ok(())
}
