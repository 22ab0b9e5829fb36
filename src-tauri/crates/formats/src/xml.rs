//! Finds elements and attributes by name alone, since Office's strict and usual formats differ
//! only in their namespaces.

use std::borrow::Cow;

use city_documents::Unread;
use encoding_rs::{Encoding, UTF_8};
use roxmltree::{Document, Node};

/// Styles can be based on each other in a circle.
pub const MAX_ANCESTORS: usize = 20;

/// By its byte order mark, or else by what its first line says.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let first = String::from_utf8_lossy(&bytes[..bytes.len().min(100)]);
    let label = first.split_once("encoding=").and_then(|(_, it)| it.split(['"', '\'']).nth(1));
    let said = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    said.map_or(UTF_8, Encoding::output_encoding).decode(bytes).0
}

pub fn parse(text: &str) -> Result<Document<'_>, Unread> {
    Document::parse(text.trim_start()).or(Err(Unread::Damaged))
}

pub trait Element<'a>: Sized {
    fn name(&self) -> &'a str;
    fn get(&self, attribute: &str) -> Option<&'a str>;
    /// The children of that name.
    fn each(&self, name: &'static str) -> impl Iterator<Item = Self> + use<'a, Self>;
    /// The elements of that name at any depth.
    fn within(&self, name: &'static str) -> impl Iterator<Item = Self> + use<'a, Self>;
    /// The children to read: of several forms of the same content, only the first.
    fn content(&self) -> impl Iterator<Item = Self> + use<'a, Self>;

    fn child(&self, name: &'static str) -> Option<Self> {
        self.each(name).next()
    }

    /// All the text in it, at any depth.
    fn words(&self) -> String;

    /// A setting, which Word writes as `<name val="…"/>`.
    fn setting(&self, name: &'static str) -> Option<&'a str> {
        self.child(name)?.get("val")
    }
}

impl<'a> Element<'a> for Node<'a, 'a> {
    fn name(&self) -> &'a str {
        self.tag_name().name()
    }

    fn get(&self, attribute: &str) -> Option<&'a str> {
        self.attributes().find(|found| found.name() == attribute).map(|found| found.value())
    }

    fn each(&self, name: &'static str) -> impl Iterator<Item = Self> + use<'a> {
        self.children().filter(move |child| child.name() == name)
    }

    fn within(&self, name: &'static str) -> impl Iterator<Item = Self> + use<'a> {
        self.descendants().filter(move |found| found.name() == name)
    }

    fn words(&self) -> String {
        self.descendants().filter(Node::is_text).filter_map(|text| text.text()).collect()
    }

    fn content(&self) -> impl Iterator<Item = Self> + use<'a> {
        let count = if self.name() == "AlternateContent" { 1 } else { usize::MAX };
        self.children().filter(Node::is_element).take(count)
    }
}

pub fn is_off(switch: Option<&str>) -> bool {
    matches!(switch, Some("0" | "false" | "off"))
}

pub fn is_on(switch: Option<&str>) -> bool {
    matches!(switch, Some("1" | "true" | "on"))
}
