//! The styles of an OpenDocument spreadsheet, which stream by before its cells.

use std::collections::HashMap;

use super::events::Tag;
use crate::{
    odf,
    paint::Paint,
    prose::{Ink, Look},
    xml::MAX_ANCESTORS,
};

#[derive(Default)]
pub struct Styles {
    /// Each style's attributes, with those of its text and its table.
    all: HashMap<String, HashMap<String, String>>,
    open: String,
    /// Whether any cell may have a colour.
    has_colour: bool,
}

impl Styles {
    pub fn learn(&mut self, element: &str, tag: Tag) {
        match element {
            "style" | "default-style" => {
                self.open = tag.get("name").unwrap_or_default().into_owned()
            }
            _ if element.ends_with("-style") => self.open.clear(),
            "text-properties" | "table-properties" => {}
            "table-cell-properties" => {
                let colour = tag.get("background-color");
                self.has_colour |= colour.is_some_and(|it| Ink::named(&it).shows_on_white());
            }
            "graphic-properties" | "map" => {}
            _ => return,
        }
        if !self.open.is_empty() {
            let attributes = tag.attributes().map(|(name, value)| (name.to_owned(), value.into()));
            self.all.entry(self.open.clone()).or_default().extend(attributes);
        }
    }

    fn get(&self, name: &str, key: &str) -> Option<&str> {
        let parent = |style: &&HashMap<_, _>| self.all.get(style.get("parent-style-name")?);
        let mut lineage = std::iter::successors(self.all.get(name), parent).take(MAX_ANCESTORS);
        lineage.find_map(|style| style.get(key).map(String::as_str))
    }

    pub fn look(&self, around: Look, name: &str) -> Look {
        let mut look = odf::look(around, |key| self.get(name, key));
        let paint = |key| self.get(name, key).map(Paint::hex);
        // A condition may give it other colours.
        if self.get(name, "apply-style-name").is_some() {
            look.shade = Ink::Other;
        } else if let Some(ink) = paint("color") {
            look.remark = paint("background-color").and_then(|it| ink.remark_on(it));
        }
        look
    }

    /// How the text of a shape looks, before its own styles.
    pub fn of_shape(&self, name: &str) -> Look {
        let is_white = match self.get(name, "fill") {
            Some("none") => !self.has_colour,
            Some("solid") => self.get(name, "fill-color").map(Ink::named) == Some(Ink::White),
            _ => false,
        };
        Look { shade: if is_white { Ink::White } else { Ink::Other }, ..Look::default() }
    }

    /// Whether it is the style of a hidden sheet.
    pub fn hides(&self, name: &str) -> bool {
        self.get(name, "display") == Some("false")
    }
}
