//! PowerPoint.

use std::collections::HashMap;

use city_documents::{Reading, Unread};
use roxmltree::Node;

use crate::{
    drawing,
    omitted::Omissions,
    package::{Link, Package},
    slides::{self, Slide},
    xml::{Element, is_off},
};

#[derive(Default)]
struct Deck {
    /// Names, by id.
    authors: HashMap<String, String>,
    /// The names of the parts.
    pictures: Vec<String>,
    /// What each layout shows on its slides.
    layouts: HashMap<String, Vec<String>>,
    omissions: Omissions,
}

pub fn read(package: &mut Package, main: &str, reading: &mut Reading) -> Result<(), Unread> {
    let links = package.links(main)?;
    let order: Vec<String> = package.with(main, |root| {
        let slides = root.each("sldIdLst").flat_map(|list| list.each("sldId"));
        let ids = slides.flat_map(|slide| slide.attributes());
        // A slide has two attributes named `id`; the one in a namespace is its link.
        let ids = ids.filter(|id| id.name() == "id" && id.namespace().is_some());
        ids.map(|id| id.value().to_owned()).collect()
    })?;
    let (mut deck, pictures) = (Deck::default(), package.pictures());
    pictures.tell(reading, &mut deck.omissions);
    deck.pictures = pictures.found;
    for link in links.iter().filter(|it| matches!(it.kind.as_str(), "commentAuthors" | "authors")) {
        let author = |it: Node| Some((it.get("id")?.to_owned(), it.get("name")?.to_owned()));
        package.with(&link.part, |root| deck.authors.extend(root.content().filter_map(author)))?;
    }
    let slides = order.iter().map(|id| {
        deck.slide(package, &links.iter().find(|link| link.id == *id).ok_or(Unread::Damaged)?.part)
    });
    slides::add(slides.collect::<Result<_, _>>()?, reading)?;
    deck.omissions.tell(reading);
    Ok(())
}

impl Deck {
    fn slide(&mut self, package: &mut Package, part: &str) -> Result<Slide, Unread> {
        let (links, mut slide) = (package.links(part)?, Slide::default());
        let shows_layout = package.with(part, |root| {
            slide.hidden = is_off(root.get("show"));
            slide.lines = self.shapes(root, |role| role != Some("sldNum"));
            !is_off(root.get("showMasterSp"))
        })?;
        slide.lines.extend(drawing::figures(package, &links, &mut self.omissions)?);
        for Link { kind, part, .. } in &links {
            match kind.as_str() {
                "image" => {
                    let index = self.pictures.iter().position(|name| name == part);
                    slide.lines.extend(index.map(|index| format!("[picture {}]", index + 1)));
                }
                "slideLayout" if shows_layout => slide.lines.extend(self.layout(package, part)?),
                "notesSlide" => {
                    let is_note = |role: Option<&str>| role != Some("sldNum");
                    slide.notes = package.with(part, |root| self.shapes(root, is_note))?;
                }
                "comments" => slide.comments.extend(package.with(part, |it| self.comments(it))?),
                _ => {}
            }
        }
        Ok(slide)
    }

    /// The fixed text of a layout and of its master, without their placeholders.
    fn layout(&mut self, package: &mut Package, part: &str) -> Result<Vec<String>, Unread> {
        if let Some(known) = self.layouts.get(part) {
            return Ok(known.clone());
        }
        let (mut lines, shows_master) = package.with(part, |root| {
            (self.shapes(root, |role| role.is_none()), !is_off(root.get("showMasterSp")))
        })?;
        for link in
            package.links(part)?.iter().filter(|it| it.kind == "slideMaster" && shows_master)
        {
            lines.extend(package.with(&link.part, |it| self.shapes(it, |role| role.is_none()))?);
        }
        self.layouts.insert(part.to_owned(), lines.clone());
        Ok(lines)
    }

    /// The title first. A placeholder's role is such as `title`, or `sldNum` for the slide's
    /// number, which changes when slides move.
    fn shapes(&mut self, slide: Node, is_wanted: fn(Option<&str>) -> bool) -> Vec<String> {
        let mut shapes: Vec<_> = slide
            .within("spTree")
            .flat_map(|tree| tree.content())
            .map(|shape| (shape.within("ph").next().map(|it| it.get("type").unwrap_or("")), shape))
            .filter(|(role, _)| is_wanted(*role))
            .collect();
        shapes.sort_by_key(|(role, _)| !matches!(role, Some("title" | "ctrTitle")));
        let (mut lines, mut boxes) = (Vec::new(), Vec::new());
        for (role, shape) in shapes {
            let own = drawing::lines(shape, &mut self.omissions);
            if !own.is_empty() && role.is_none() {
                boxes.push(Label::of(shape, &own).map(|label| (lines.len(), label)));
            }
            lines.extend(own);
        }
        // Among longer texts, the order of drawing tells better which heading belongs to which.
        let labels: Vec<(usize, Label)> =
            boxes.into_iter().collect::<Option<Vec<_>>>().unwrap_or_default();
        for (index, _) in labels.iter().rev() {
            lines.remove(*index);
        }
        let first = labels.first().map_or(0, |(index, _)| *index);
        let rest = lines.split_off(first);
        lines.extend(rows(labels.into_iter().map(|(_, label)| label).collect()));
        lines.extend(rest);
        lines
    }

    fn comments(&mut self, root: Node) -> Vec<(String, String)> {
        let all = root.descendants().filter(|node| matches!(node.name(), "cm" | "reply"));
        let all = all.map(|comment| {
            let author = comment.get("authorId").and_then(|id| self.authors.get(id)).cloned();
            let text = match comment.child("txBody") {
                Some(body) => drawing::lines(body, &mut self.omissions).join("\n"),
                None => comment.child("text").map(|text| text.words()).unwrap_or_default(),
            };
            (author.unwrap_or_default(), text)
        });
        all.collect()
    }
}

/// A shape with one line of text.
struct Label {
    left: i64,
    top: i64,
    height: i64,
    text: String,
}

impl Label {
    fn of<'a>(shape: Node<'a, 'a>, lines: &[String]) -> Option<Self> {
        let [text] = lines else { return None };
        let frame = shape.child("spPr")?.child("xfrm")?;
        let number = |name: &'static str, attribute: &str| -> Option<i64> {
            frame.child(name)?.get(attribute)?.parse::<i32>().ok().map(i64::from)
        };
        let (left, top, height) = (number("off", "x")?, number("off", "y")?, number("ext", "cy")?);
        (!text.contains('\n')).then(|| Self { left, top, height, text: text.clone() })
    }
}

/// From the top down, with a tab between those that stand side by side.
fn rows(mut labels: Vec<Label>) -> Vec<String> {
    labels.sort_by_key(|label| label.top);
    let is_level =
        |one: &Label, next: &Label| 2 * (next.top - one.top) < one.height.min(next.height);
    let mut lines = Vec::new();
    for row in labels.chunk_by_mut(is_level) {
        row.sort_by_key(|label| label.left);
        lines.push(row.iter().map(|label| label.text.as_str()).collect::<Vec<_>>().join("\t"));
    }
    lines
}
