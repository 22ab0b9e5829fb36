//! The office files that a text or a slide holds as objects. Each is read where it stands.

use std::collections::HashMap;

use city_documents::{Document, Format, Place, Reading};

use crate::{
    members::{self, Nesting},
    package::{Link, Package},
};

/// One with more paragraphs or rows shows only a corner of itself.
const MAX_PASSAGES: usize = 500;

/// The lines of each that can be read, by its link's id.
pub fn objects(
    package: &mut Package,
    links: &[Link],
    nesting: Nesting,
    reading: &mut Reading,
) -> HashMap<String, Vec<String>> {
    let objects = links.iter().filter(|link| matches!(link.kind.as_str(), "package" | "oleObject"));
    let read = objects.filter_map(|link| {
        let object = members::parse(Format::Other, package.bytes(&link.part), nesting).ok()?;
        let fits = (1..=MAX_PASSAGES).contains(&object.passages.len());
        fits.then(|| (link.id.clone(), lines(object, reading)))
    });
    read.collect()
}

fn lines(object: Document, reading: &mut Reading) -> Vec<String> {
    let pictures = (!object.scans.is_empty()).then_some("Its pictures are not read.");
    for gap in object.gaps.iter().map(String::as_str).chain(pictures) {
        reading.gap(&format!("In an embedded file: {gap}"));
    }
    let (mut lines, mut named) = (Vec::new(), None);
    for passage in &object.passages {
        let mut indent = 0;
        if let Place::Cell { sheet, column, .. } = &passage.place {
            lines.extend((named.replace(sheet) != Some(sheet)).then(|| format!("[sheet {sheet}]")));
            indent = column.saturating_sub(1) as usize;
        }
        lines.push("\t".repeat(indent) + &passage.text);
    }
    let [start, end] = ["[embedded file, of which only a part may show]", "[end of embedded file]"];
    [vec![start.to_owned()], lines, vec![end.to_owned()]].concat()
}
