//! Finds elements and attributes by name alone, since Office's strict and usual formats differ
//! only in their namespaces.

use roxmltree::Node;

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

    fn content(&self) -> impl Iterator<Item = Self> + use<'a> {
        let count = if self.name() == "AlternateContent" { 1 } else { usize::MAX };
        self.children().filter(Node::is_element).take(count)
    }
}

pub fn is_off(switch: Option<&str>) -> bool {
    matches!(switch, Some("0" | "false" | "off"))
}
