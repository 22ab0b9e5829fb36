//! What lies behind the text of a frame or a shape.

use roxmltree::Node;

use super::{slides::bounds, styles::Styles};
use crate::{
    paint::{Ground, Paint, behind},
    xml::Element,
};

/// Pages are not known in a text, so a drawing counts as near within so many paragraphs.
const NEAR: usize = 30;

pub fn is_shape(node: Node) -> bool {
    node.tag_name().namespace().is_some_and(|it| it.contains(":drawing:"))
        && node.get("style-name").is_some()
        && !matches!(node.name(), "page" | "g" | "line" | "connector" | "page-thumbnail")
}

impl<'a> Styles<'a> {
    /// The background of a slide or a master, if it has one.
    pub fn page(&self, page: Node<'a, 'a>) -> Option<Paint> {
        self.fill(page, "drawing-page-properties")
    }

    fn fill(&self, node: Node<'a, 'a>, properties: &'static str) -> Option<Paint> {
        let get = |key| self.get(node.get("style-name"), properties, key);
        Some(match (get("fill"), get("background-color")) {
            _ if get("opacity") == Some("0%") => Paint::Clear,
            (Some("none"), _) | (None, Some("transparent")) => Paint::Clear,
            (Some("solid"), _) => Paint::hex(get("fill-color").unwrap_or_default()),
            (Some(_), _) => Paint::Unknown,
            (None, colour) => Paint::hex(colour?),
        })
    }

    fn of_shape(&self, shape: Node<'a, 'a>) -> Paint {
        let is_frame = shape.name() == "frame";
        if is_frame && shape.child("text-box").is_none() {
            return Paint::Unknown;
        }
        let usual = if is_frame { Paint::Clear } else { Paint::Unknown };
        self.fill(shape, "graphic-properties").unwrap_or(usual)
    }

    /// The shapes among some elements, in the order in which they are drawn.
    pub fn grounds(&self, nodes: impl Iterator<Item = Node<'a, 'a>>) -> Vec<Ground> {
        let ground = |it: Node<'a, 'a>| {
            let is_placed = it.get("anchor-type").is_none() && it.get("transform").is_none();
            let bounds = bounds(it).filter(|_| is_placed);
            Ground { paint: self.of_shape(it), bounds, is_opaque: false }
        };
        nodes.filter(|it| is_shape(*it)).map(ground).collect()
    }

    pub fn behind(&self, shape: Node<'a, 'a>) -> Paint {
        self.of_shape(shape).or(|| {
            let own = self.grounds([shape].into_iter()).pop().and_then(|it| it.bounds);
            if let Some(slide) = shape.ancestors().find(|it| it.name() == "page") {
                let master = self.masters.get(slide.get("master-page-name").unwrap_or_default());
                let (page, mut grounds) = master.cloned().unwrap_or_default();
                grounds.extend(self.grounds(slide.descendants().take_while(|it| *it != shape)));
                let page = self.page(slide).unwrap_or(Paint::Clear).or(|| page);
                return behind(own, &grounds, page.or(|| Paint::WHITE));
            }
            let is_block = |it: &Node| it.parent().is_some_and(|it| it.name() == "text");
            let Some(block) = shape.ancestors().find(is_block) else { return Paint::Unknown };
            let near = block.prev_siblings().take(NEAR).chain(block.next_siblings().take(NEAR));
            behind(None, &self.grounds(near.flat_map(|it| it.descendants())), Paint::WHITE)
        })
    }
}
