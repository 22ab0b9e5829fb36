//! How a run looks, by its own settings and its styles'.

use std::collections::HashMap;

use roxmltree::Node;

use super::boxes;
use crate::{
    prose::{Font, Ink, Look, Script},
    xml::{Element, MAX_ANCESTORS, is_off},
};

#[derive(Default)]
pub struct Styles<'a>(HashMap<&'a str, Node<'a, 'a>>);

impl<'a> Styles<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        Self(root.each("style").filter_map(|style| Some((style.get("styleId")?, style))).collect())
    }

    /// The style, and those that it is based on.
    pub fn lineage(&self, id: Option<&str>) -> impl Iterator<Item = Node<'a, 'a>> {
        let style = |id: Option<&str>| self.0.get(id?).copied();
        std::iter::successors(style(id), move |it| style(it.setting("basedOn"))).take(MAX_ANCESTORS)
    }

    /// `around`, changed by a style and then by a run's own settings.
    pub fn look(&self, around: Look, style: Option<&str>, own: Option<Node<'a, 'a>>) -> Look {
        let inherited = self.lineage(style).filter_map(|style| style.child("rPr"));
        let all: Vec<_> = own.into_iter().chain(inherited).collect();
        let find = |name| all.iter().find_map(|settings| settings.child(name));
        let switch = |name| find(name).map(|it| !is_off(it.get("val")));
        let font = all.iter().find_map(|settings| settings.child("rFonts")?.get("ascii"));
        let ink = |name, attribute| find(name).and_then(|it| it.get(attribute)).map(Ink::named);
        Look {
            struck: switch("strike").max(switch("dstrike")).unwrap_or(around.struck),
            hidden: switch("vanish").unwrap_or(around.hidden),
            script: find("vertAlign")
                .and_then(|it| it.get("val"))
                .map_or(around.script, Script::at),
            font: font.map_or(around.font, Font::named),
            ink: ink("color", "val").unwrap_or(around.ink),
            highlight: ink("highlight", "val").unwrap_or(around.highlight),
            shade: ink("shd", "fill").unwrap_or(around.shade),
            // In half points.
            has_no_size: find("sz")
                .map_or(around.has_no_size, |it| matches!(it.get("val"), Some("1" | "2"))),
            ..around
        }
    }

    /// Whether a paragraph, a cell, a box or the page may put a colour behind a run.
    pub fn may_be_on_colour(&self, run: Node<'a, 'a>) -> bool {
        let is_shade = |it: Node| {
            it.name() == "shd"
                && (it.get("fill").map(Ink::named).is_some_and(Ink::shows_on_white)
                    || !matches!(it.get("val"), None | Some("clear" | "nil")))
        };
        let holders = run.ancestors().filter_map(|it| it.first_element_child());
        let own = holders.filter(|it| matches!(it.name(), "pPr" | "tcPr" | "tblPrEx" | "tblPr"));
        let styles = own
            .clone()
            .flat_map(|it| self.lineage(it.setting("pStyle").or(it.setting("tblStyle"))));
        run.ancestors().filter(|it| it.name() == "txbxContent").any(boxes::may_be_on_colour)
            || run.document().root_element().child("background").is_some()
            || own.chain(styles).flat_map(|it| it.descendants()).any(is_shade)
    }
}
