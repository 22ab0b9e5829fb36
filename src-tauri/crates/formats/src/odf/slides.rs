//! OpenDocument's presentations.

use std::collections::HashMap;

use city_documents::{Reading, Unread};
use roxmltree::Node;

use super::story::{self, Story};
use crate::{
    arrangement::{self, Bounds, Shape},
    prose::Look,
    slides::{self, Slide},
    xml::Element,
};

/// Each with its length in millimetres.
const UNITS: [(&str, f64); 4] = [("mm", 1.0), ("cm", 10.0), ("in", 25.4), ("pt", 0.3528)];

/// What each master shows on its slides, by its name.
type FixedText<'a> = HashMap<Option<&'a str>, Vec<String>>;

pub fn fixed_text<'a>(story: &mut Story<'a>, masters: &[Node<'a, 'a>]) -> FixedText<'a> {
    let is_fixed = |shape: &Node| shape.get("class").is_none() && shape.get("layer").is_some();
    let text =
        |it: &Node<'a, 'a>| (it.get("name"), lines(story, it.content().filter(is_fixed).collect()));
    masters.iter().map(text).collect()
}

pub fn read<'a>(
    story: &mut Story<'a>,
    body: Node<'a, 'a>,
    fixed: &FixedText<'a>,
    reading: &mut Reading,
) -> Result<(), Unread> {
    slides::add(body.each("page").map(|page| slide(story, page, fixed)).collect(), reading)
}

fn slide<'a>(story: &mut Story<'a>, page: Node<'a, 'a>, fixed: &FixedText<'a>) -> Slide {
    let setting = |key| story.styles.get(page.get("style-name"), "drawing-page-properties", key);
    let shows_master = setting("background-objects-visible") != Some("false");
    let mut slide = Slide { hidden: setting("visibility") == Some("hidden"), ..Slide::default() };
    let mut shapes = Vec::new();
    for node in page.content() {
        match node.name() {
            "notes" => slide.notes = story.paragraphs(node, Look::default()),
            "annotation" => {
                let text = story.paragraphs(node, Look::default()).join("\n");
                slide.comments.push((story::author(node), text));
            }
            _ => shapes.push(node),
        }
    }
    slide.lines = lines(story, shapes);
    let fixed = fixed.get(&page.get("master-page-name")).filter(|_| shows_master);
    slide.lines.extend(fixed.into_iter().flatten().cloned());
    slide
}

fn lines<'a>(story: &mut Story<'a>, shapes: Vec<Node<'a, 'a>>) -> Vec<String> {
    let shape = |node: Node<'a, 'a>| {
        let lines = if node.name() == "g" {
            lines(story, node.content().collect())
        } else {
            let outer = story.prose.open();
            story.element(node, Look::default());
            story.prose.close(outer)
        };
        Shape { bounds: bounds(node), is_title: node.get("class") == Some("title"), lines }
    };
    arrangement::lines(shapes.into_iter().map(shape).collect())
}

pub fn bounds(shape: Node) -> Option<Bounds> {
    if shape.name() == "g" {
        return shape.content().filter_map(bounds).reduce(|all, one| {
            [0, 1].map(|axis| [all[axis][0].min(one[axis][0]), all[axis][1].max(one[axis][1])])
        });
    }
    let length = |name| {
        let written = shape.get(name)?;
        let of = |(unit, size): (&str, f64)| {
            Some(written.strip_suffix(unit)?.parse::<f64>().ok()? * size)
        };
        UNITS.into_iter().find_map(of)
    };
    Some(arrangement::bounds([length("x")?, length("y")?, length("width")?, length("height")?]))
}
