//! Word: a passage for each paragraph and each row of a table.

mod boxes;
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
    prose::{Aside, Look, margins::shows_on_a_first_page},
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
        texts.push((link, package.text(&link.part)?));
    }
    let trees = texts.iter().map(|(link, text)| Ok((*link, xml::parse(text)?)));
    let trees = trees.collect::<Result<Vec<_>, Unread>>()?;
    let body = package.text(main)?;
    let body = xml::parse(&body)?;

    let (mut story, mut margins) = (Story::default(), Vec::new());
    for (link, tree) in &trees {
        let root = tree.root_element();
        let notes = |kind| root.content().filter_map(move |it| Some(((kind, it.get("id")?), it)));
        match link.kind.as_str() {
            "styles" => story.styles = Styles::new(root),
            "numbering" => story.numbering = Numbering::new(root),
            "footnotes" => story.notes.extend(notes(Aside::Footnote)),
            "endnotes" => story.notes.extend(notes(Aside::Endnote)),
            "comments" => story.notes.extend(notes(Aside::Comment)),
            "header" => margins.push((Aside::Header, link.id.as_str(), root)),
            _ => margins.push((Aside::Footer, link.id.as_str(), root)),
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
    let has_even_pages = links.iter().filter(|link| link.kind == "settings").any(|link| {
        package.with(&link.part, |root| root.each("evenAndOddHeaders").any(is_switched_on))
            == Ok(true)
    });
    let unused = unused_margins(body.root_element(), has_even_pages);
    for (kind, id, root) in margins {
        if !unused.contains(&id) {
            story.aside(kind, root);
        } else if root.within("t").any(|it| !it.words().trim().is_empty()) {
            story.prose.omissions.add(Omitted::HiddenText);
        }
    }
    package.pictures().tell(reading, &mut story.prose.omissions);
    story.prose.finish(reading)
}

/// The links of the headers and footers that are switched off.
fn unused_margins<'a>(body: Node<'a, 'a>, has_even_pages: bool) -> Vec<&'a str> {
    let is_current = |it: &Node| it.parent().is_some_and(|it| it.name() != "sectPrChange");
    let sections: Vec<_> = body.within("sectPr").filter(is_current).collect();
    let (mut used, mut unused) = (Vec::new(), Vec::new());
    for (at, section) in sections.iter().enumerate() {
        for link in section.content() {
            let is_alike =
                |it: Node| (it.name(), it.get("type")) == (link.name(), link.get("type"));
            let later = sections[at..]
                .iter()
                .map(|it| (it.each("titlePg").any(is_switched_on), it.content().any(is_alike)));
            let is_used = match link.get("type") {
                Some("first") => shows_on_a_first_page(later),
                Some("even") => has_even_pages,
                _ => true,
            };
            if is_used { &mut used } else { &mut unused }.extend(link.get("id"));
        }
    }
    unused.retain(|id| !used.contains(id));
    unused
}

fn is_switched_on(switch: Node) -> bool {
    !xml::is_off(switch.get("val"))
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
