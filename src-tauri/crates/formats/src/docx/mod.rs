//! Word: a passage for each paragraph and each row of a table.

mod numbering;
mod shapes;
mod story;
mod styles;

use city_documents::{Format, Reading, Unread};
use roxmltree::Node;

use self::{numbering::Numbering, story::Story, styles::Styles};
use crate::{
    drawing, embedded,
    members::{self, Nesting},
    omitted::Omitted,
    package::Package,
    prose::{Aside, Look},
    xml::{self, Element},
};

const PARTS: [&str; 7] =
    ["styles", "numbering", "footnotes", "endnotes", "comments", "header", "footer"];

pub fn read(
    package: &mut Package,
    main: &str,
    nesting: Nesting,
    reading: &mut Reading,
) -> Result<(), Unread> {
    let links = package.links(main)?;
    let mut texts = Vec::new();
    for link in links.iter().filter(|link| PARTS.contains(&link.kind.as_str())) {
        texts.push((link.kind.as_str(), package.text(&link.part)?));
    }
    let trees = texts.iter().map(|(kind, text)| Ok((*kind, xml::parse(text)?)));
    let trees = trees.collect::<Result<Vec<_>, Unread>>()?;
    let body = package.text(main)?;
    let body = xml::parse(&body)?;

    let (mut story, mut margins) = (Story::default(), Vec::new());
    for (kind, tree) in &trees {
        let root = tree.root_element();
        let notes = |kind| root.content().filter_map(move |it| Some(((kind, it.get("id")?), it)));
        match *kind {
            "styles" => story.styles = Styles::new(root),
            "numbering" => story.numbering = Numbering::new(root),
            "footnotes" => story.notes.extend(notes(Aside::Footnote)),
            "endnotes" => story.notes.extend(notes(Aside::Endnote)),
            "comments" => story.notes.extend(notes(Aside::Comment)),
            "header" => margins.push((Aside::Header, root)),
            _ => margins.push((Aside::Footer, root)),
        }
    }
    for link in links.iter().filter(|link| link.kind == "aFChunk") {
        match members::parse(Format::of(&link.part), package.bytes(&link.part), nesting) {
            Ok(chunk) => {
                if !chunk.scans.is_empty() {
                    story.prose.omissions.add(Omitted::Pictures);
                }
                chunk.gaps.iter().for_each(|gap| reading.gap(gap));
                let paragraphs = chunk.passages.into_iter().map(|passage| passage.text);
                story.chunks.insert(link.id.clone(), paragraphs.collect());
            }
            Err(why) => reading.gap(&format!("A part in another format is not read: {why}.")),
        }
    }

    story.chunks.extend(embedded::objects(package, &links, nesting, reading));
    story.children(body.root_element(), Look::default());
    let figures = drawing::figures(package, &links, &mut story.prose.omissions)?;
    story.prose.add_box(figures.into_iter().flat_map(|(_, lines)| lines).collect());
    for (kind, root) in margins {
        story.aside(kind, root);
    }
    package.pictures().tell(reading, &mut story.prose.omissions);
    story.prose.finish(reading)
}

/// Word 2003's XML, which has the same markup in one file.
pub fn read_flat<'a>(root: Node<'a, 'a>, reading: &mut Reading) -> Result<(), Unread> {
    let styles = root.child("styles").map(Styles::new).unwrap_or_default();
    let mut story = Story { styles, ..Story::default() };
    story.children(root.child("body").ok_or(Unread::Damaged)?, Look::default());
    if root.within("binData").next().is_some() {
        story.prose.omissions.add(Omitted::Pictures);
    }
    story.prose.finish(reading)
}
