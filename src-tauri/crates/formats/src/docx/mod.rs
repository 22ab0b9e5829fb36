//! Word: a passage for each paragraph and each row of a table.

mod numbering;
mod story;

use std::collections::HashSet;

use self::{numbering::Numbering, story::Story};
use super::{
    drawing,
    package::{Link, Package},
};
use city_documents::{Document, Place, Reading, Unread};

pub fn read(package: &mut Package, main: &str) -> Result<Document, Unread> {
    let links = package.links(main)?;
    let mut numbering = Numbering::default();
    for part in parts(&links, "styles") {
        package.with(part, |root| {
            numbering.learn_styles(root);
            Ok(())
        })?;
    }
    for part in parts(&links, "numbering") {
        package.with(part, |root| {
            numbering.learn_lists(root);
            Ok(())
        })?;
    }
    let mut story = Story::new(numbering);
    let mut paragraphs = package.with(main, |root| Ok(story.paragraphs(root)))?;
    paragraphs.extend(drawing::figures(package, &links)?);
    let pictures = parts(&links, "image").next().is_some();
    if paragraphs.is_empty() && pictures {
        return Err(Unread::Scan);
    }
    for (kind, label) in
        [("footnotes", "Footnote"), ("endnotes", "Endnote"), ("comments", "Comment")]
    {
        for part in parts(&links, kind) {
            paragraphs.extend(package.with(part, |root| Ok(story.notes(root, label)))?);
        }
    }
    // Each section may repeat them.
    let mut seen = HashSet::new();
    for (kind, label) in [("header", "Header"), ("footer", "Footer")] {
        for part in parts(&links, kind) {
            let found = package.with(part, |root| Ok(story.paragraphs(root)))?;
            let found = found.iter().map(|text| format!("{label}: {text}"));
            paragraphs.extend(found.filter(|text| seen.insert(text.clone())));
        }
    }

    let mut reading = Reading::default();
    for (number, text) in (1..).zip(&paragraphs) {
        reading.add(Place::Paragraph(number), text)?;
    }
    if story.tracked {
        reading.gap("It has tracked changes, and is read as if all of them were accepted.");
    }
    if pictures {
        reading.gap("Its pictures are not read.");
    }
    if parts(&links, "aFChunk").next().is_some() {
        if reading.is_empty() {
            return Err(Unread::UnknownFormat);
        }
        reading.gap("Part of it is in another format, and is read once Word has saved it again.");
    }
    Ok(reading.finish())
}

fn parts<'a>(links: &'a [Link], kind: &'a str) -> impl Iterator<Item = &'a str> {
    links.iter().filter(move |link| link.kind == kind).map(|link| link.part.as_str())
}
