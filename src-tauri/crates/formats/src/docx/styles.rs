//! How a run looks, by its own settings and its styles'.

use std::collections::HashMap;

use roxmltree::Node;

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
        let is_black = |name, attribute| ink(name, attribute).map(|ink| ink == Ink::Black);
        Look {
            struck: switch("strike").max(switch("dstrike")).unwrap_or(around.struck),
            hidden: switch("vanish").unwrap_or(around.hidden),
            script: find("vertAlign")
                .and_then(|it| it.get("val"))
                .map_or(around.script, Script::at),
            font: font.map_or(around.font, Font::named),
            ink: ink("color", "val").unwrap_or(around.ink),
            has_black_highlight: is_black("highlight", "val").unwrap_or(around.has_black_highlight),
            has_black_shade: is_black("shd", "fill").unwrap_or(around.has_black_shade),
            // In half points.
            has_no_size: find("sz")
                .map_or(around.has_no_size, |it| matches!(it.get("val"), Some("1" | "2"))),
            ..around
        }
    }

    /// Whether a run was made white by hand, outside all that could give it a background.
    pub fn is_white_on_the_page(&self, run: Node<'a, 'a>) -> bool {
        let is_white = |colour: &str| colour.eq_ignore_ascii_case("ffffff");
        if !run.child("rPr").and_then(|own| own.setting("color")).is_some_and(is_white) {
            return false;
        }
        let paragraph = run.ancestors().find(|it| it.name() == "p");
        let own = run.child("rPr").into_iter().chain(paragraph.and_then(|it| it.child("pPr")));
        let styles =
            own.clone().flat_map(|it| self.lineage(it.setting("pStyle").or(it.setting("rStyle"))));
        let is_shade = |it: Node| match it.name() {
            "shd" => it.get("fill").is_some_and(|fill| fill != "auto" && !is_white(fill)),
            name => name == "highlight",
        };
        let mut around = run.ancestors();
        !around.any(|it| matches!(it.name(), "tc" | "txbxContent"))
            && run.document().root_element().child("background").is_none()
            && !own.chain(styles).flat_map(|it| it.descendants()).any(is_shade)
    }
}
