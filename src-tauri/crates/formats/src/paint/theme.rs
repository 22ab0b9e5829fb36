//! Colours and fills as the drawings of today's Office write them.

use std::collections::HashMap;

use roxmltree::Node;

use super::Paint;
use crate::xml::{Element, is_on};

/// Of 100,000. With no more opacity than this, nothing shows.
const FAINT: u32 = 3_000;

#[derive(Clone, Default)]
pub struct Theme {
    colours: HashMap<String, Paint>,
    /// Which of them stand for text and background, such as `lt1` for `bg1`.
    roles: HashMap<String, String>,
}

impl Theme {
    /// From a theme, a master, a layout or a slide.
    pub fn learn(&mut self, root: Node) {
        for it in root.within("clrScheme").take(1).flat_map(|it| it.content()) {
            self.colours.insert(it.name().to_owned(), self.colour(it));
        }
        let own = root.child("clrMapOvr").and_then(|it| it.child("overrideClrMapping"));
        let roles = root.child("clrMap").or(own).into_iter().flat_map(|it| it.attributes());
        self.roles.extend(roles.map(|it| (it.name().to_owned(), it.value().to_owned())));
    }

    pub fn named(&self, name: &str) -> Paint {
        let name = self.roles.get(name).map_or(name, String::as_str);
        let name = name.replace("bg", "lt").replace("tx", "dk");
        self.colours.get(&name).copied().unwrap_or(match name.as_str() {
            "lt1" => Paint::WHITE,
            "dk1" => Paint::BLACK,
            _ => Paint::Unknown,
        })
    }

    /// The one in an element such as `solidFill`.
    pub fn colour(&self, holder: Node) -> Paint {
        let Some(colour) = holder.first_element_child() else { return Paint::Unknown };
        let alpha = colour.setting("alpha").and_then(|it| it.parse::<u32>().ok());
        let is_changed = |it: Node| it.get("val") != Some("100000");
        match (colour.name(), colour.get("val").unwrap_or_default()) {
            _ if alpha.is_some_and(|it| it <= FAINT) => Paint::Clear,
            _ if colour.content().any(is_changed) => Paint::Unknown,
            ("srgbClr", digits) => Paint::hex(digits),
            ("sysClr", _) => Paint::hex(colour.get("lastClr").unwrap_or_default()),
            ("schemeClr", name) => self.named(name),
            ("prstClr", "white") => Paint::WHITE,
            ("prstClr", "black") => Paint::BLACK,
            _ => Paint::Unknown,
        }
    }

    /// The fill among some settings, if they have one.
    pub fn fill(&self, settings: Node) -> Option<Paint> {
        settings.content().find_map(|it| match it.name() {
            "noFill" => Some(Paint::Clear),
            "solidFill" => Some(self.colour(it)),
            name => name.ends_with("Fill").then_some(Paint::Unknown),
        })
    }

    pub fn of_shape(&self, shape: Node) -> Paint {
        match shape.name() {
            "sp" | "wsp" if !is_on(shape.get("useBgFill")) => {}
            "sp" | "pic" | "graphicFrame" | "grpSp" | "contentPart" => return Paint::Unknown,
            _ => return Paint::Clear,
        }
        let styled = || {
            let fill = shape.child("style")?.child("fillRef")?;
            (fill.get("idx")? != "0").then_some(Paint::Unknown)
        };
        shape.child("spPr").and_then(|it| self.fill(it)).or_else(styled).unwrap_or(Paint::Clear)
    }
}
