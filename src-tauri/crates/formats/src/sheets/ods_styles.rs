//! The styles of an OpenDocument spreadsheet, which stream by before its cells.

use std::collections::HashMap;

use super::events::Tag;
use crate::{odf, prose::Look, xml::MAX_ANCESTORS};

#[derive(Default)]
pub struct Styles {
    /// Each style's attributes, with those of its text and its table.
    all: HashMap<String, HashMap<String, String>>,
    open: String,
}

impl Styles {
    pub fn learn(&mut self, element: &str, tag: Tag) {
        match element {
            "style" | "default-style" => {
                self.open = tag.get("name").unwrap_or_default().into_owned()
            }
            _ if element.ends_with("-style") => self.open.clear(),
            "text-properties" | "table-properties" => {}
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
        odf::look(around, |key| self.get(name, key))
    }

    /// Whether it is the style of a hidden sheet.
    pub fn hides(&self, name: &str) -> bool {
        self.get(name, "display") == Some("false")
    }
}
