//! OpenDocument, as a zip or as one XML file.

mod forms;
mod grounds;
mod lists;
mod slides;
mod story;
mod styles;

use city_documents::{Reading, Unread};
use roxmltree::Node;

use self::story::Story;
pub use self::styles::look;
use crate::{
    omitted::Omitted,
    package::Package,
    prose::{Aside, Look},
    sheets,
    xml::{self, Element},
};

const CONTENT: &str = "content.xml";
const KIND: &str = "application/vnd.oasis.opendocument.";

/// Such as `text` or `spreadsheet`, if the zip is OpenDocument at all.
pub fn kind(package: &mut Package) -> Option<String> {
    Some(package.text("mimetype").ok()?.strip_prefix(KIND)?.to_owned())
}

pub fn read(package: &mut Package, formulas: bool, reading: &mut Reading) -> Result<(), Unread> {
    if package.text("META-INF/manifest.xml").is_ok_and(|it| it.contains(":encryption-data")) {
        return Err(Unread::Locked);
    }
    let styles = package.text("styles.xml").unwrap_or_else(|_| "<none/>".to_owned());
    let (mut story, pictures) = (Story::default(), package.pictures());
    pictures.tell(reading, &mut story.prose.omissions);
    if kind(package).is_some_and(|kind| kind.starts_with("spreadsheet")) {
        let content = package.stream(CONTENT)?;
        return sheets::ods::read(&styles, content, formulas, story.prose.omissions, reading);
    }

    let names: Vec<_> = package.zip.file_names().flatten().map(String::from).collect();
    let folders = names.iter().filter_map(|name| name.strip_suffix("/content.xml"));
    let texts: Vec<_> = folders
        .filter_map(|it| Some((it, package.text(&format!("{it}/{CONTENT}")).ok()?)))
        .collect();
    let objects: Vec<_> =
        texts.iter().filter_map(|(name, text)| Some((*name, xml::parse(text).ok()?))).collect();
    let content = package.text(CONTENT)?;
    let (styles, content) = (xml::parse(&styles)?, xml::parse(&content)?);
    story.objects = objects.iter().map(|(name, tree)| (*name, tree.root_element())).collect();
    body(story, styles.root_element(), content.root_element(), reading)
}

pub fn read_flat(text: &str, formulas: bool, reading: &mut Reading) -> Result<(), Unread> {
    let mut story = Story::default();
    if text.contains("<office:binary-data") {
        story.prose.omissions.add(Omitted::Pictures);
    }
    if text.split_once(KIND).is_some_and(|(_, kind)| kind.starts_with("spreadsheet")) {
        return sheets::ods::read("", text.as_bytes(), formulas, story.prose.omissions, reading);
    }
    let tree = xml::parse(text)?;
    body(story, tree.root_element(), tree.root_element(), reading)
}

fn body<'a>(
    mut story: Story<'a>,
    styles: Node<'a, 'a>,
    content: Node<'a, 'a>,
    reading: &mut Reading,
) -> Result<(), Unread> {
    let body = content.child("body").and_then(|it| it.first_element_child());
    let body = body.ok_or(Unread::UnknownFormat)?;
    // The two parts name their automatic styles alike, so the headers come before the body's.
    story.styles.learn(styles);
    let masters: Vec<_> =
        styles.each("master-styles").flat_map(|all| all.each("master-page")).collect();
    for margin in
        masters.iter().flat_map(|it| it.content()).filter(|it| it.get("display") != Some("false"))
    {
        match margin.name().split('-').next() {
            Some("header") => story.aside(Aside::Header, margin),
            Some("footer") => story.aside(Aside::Footer, margin),
            _ => {}
        }
    }
    let fixed = slides::fixed_text(&mut story, &masters);
    story.styles.learn(content);
    let lists = body.within("tracked-changes").chain(body.within("forms"));
    let with_ids = lists.flat_map(|list| list.descendants());
    story.by_id = with_ids.filter_map(|node| Some((node.get("id")?, node))).collect();
    if body.name() == "text" {
        story.children(body, Look::default());
        return story.prose.finish(reading);
    }
    slides::read(&mut story, body, &fixed, reading)?;
    story.prose.omissions.tell(reading);
    Ok(())
}
