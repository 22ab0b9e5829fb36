//! XML that is written back just as it was read, but for what has been changed.

mod changing;

use std::{cell::RefCell, collections::HashSet, ops::Range, rc::Rc};

use city_documents::{Unread, package::DECLARATION};
use quick_xml::{Reader, escape::unescape, events::Event};

use crate::covering::Covers;

pub type Id = usize;

/// The numbers of a file's tracked changes, comments and bookmarks, which all of its parts share.
#[derive(Default)]
pub struct Numbers {
    taken: HashSet<u64>,
    last: u64,
}

/// The markup of text: Word's, or that of drawings. New markup always has the usual prefix.
#[derive(Clone, Copy)]
pub struct Dialect {
    pub prefix: &'static str,
    /// A word of its namespace, which the strict and the usual format share.
    pub family: &'static str,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// Text, or anything else that is no element.
    Raw,
    Own,
    Foreign,
}

struct Node {
    kind: Kind,
    /// For an element, what stands between the brackets of its first tag.
    source: String,
    /// Where an element's name is in that, without its prefix.
    local: Range<usize>,
    has_end_tag: bool,
    parent: Id,
    children: Vec<Id>,
}

pub struct Tree {
    /// The first holds the outermost element.
    nodes: Vec<Node>,
    dialect: Dialect,
    /// Each with its namespace.
    own_prefixes: Vec<(String, String)>,
    numbers: Rc<RefCell<Numbers>>,
    /// What the styles of its file hide.
    pub covers: Rc<Covers>,
    pub is_changed: bool,
    /// The elements whose content has changed since this was last emptied.
    pub touched: Vec<Id>,
}

impl Tree {
    pub fn parse(
        xml: &str,
        dialect: Dialect,
        numbers: Rc<RefCell<Numbers>>,
    ) -> Result<Self, Unread> {
        let (nodes, own_prefixes, covers, touched) = Default::default();
        let mut tree =
            Self { nodes, dialect, own_prefixes, numbers, covers, is_changed: false, touched };
        let top = tree.add(Kind::Raw, "", false);
        tree.read(xml, top).filter(|()| tree.root() != top).ok_or(Unread::Damaged)?;
        Ok(tree)
    }

    fn read(&mut self, xml: &str, top: Id) -> Option<()> {
        let (mut reader, mut parent, mut from) = (Reader::from_str(xml), top, 0);
        loop {
            let event = reader.read_event().ok()?;
            let to = reader.buffer_position() as usize;
            let source = xml.get(std::mem::replace(&mut from, to)..to)?;
            let node = match event {
                Event::Eof => return (parent == top).then_some(()),
                Event::End(_) => {
                    parent = self.nodes[parent].parent;
                    continue;
                }
                Event::Start(_) => self.element(source.get(1..source.len() - 1)?, true),
                Event::Empty(_) => self.element(source.get(1..source.len() - 2)?, false),
                // It is written as UTF-8, whatever it was.
                Event::Decl(_) if !source.to_lowercase().contains("utf-8") => {
                    self.add(Kind::Raw, DECLARATION.trim(), false)
                }
                _ => self.add(Kind::Raw, source, false),
            };
            self.nodes[node].parent = parent;
            self.nodes[parent].children.push(node);
            if self.nodes[node].has_end_tag {
                parent = node;
            }
        }
    }

    fn element(&mut self, tag: &str, has_end_tag: bool) -> Id {
        for (name, value) in attributes(tag).filter(|(name, _)| name.starts_with("xmlns")) {
            let space = tag.get(value).unwrap_or_default();
            let is_main = space.contains(self.dialect.family) && space.ends_with("/main");
            if is_main && !space.contains("microsoft") {
                let prefix = name.split_once(':').map_or("", |it| it.1);
                self.own_prefixes.push((prefix.to_owned(), space.to_owned()));
                self.own_prefixes.dedup();
            }
        }
        let name = tag.split(|it: char| it.is_ascii_whitespace()).next().unwrap_or_default();
        let (prefix, local) = name.split_once(':').unwrap_or(("", name));
        let is_own =
            prefix == self.dialect.prefix || self.own_prefixes.iter().any(|it| it.0 == prefix);
        let node = self.add(if is_own { Kind::Own } else { Kind::Foreign }, tag, has_end_tag);
        self.nodes[node].local = name.len() - local.len()..name.len();
        if let Some(number) = self.get(node, "id").and_then(|it| it.parse().ok()) {
            self.numbers.borrow_mut().taken.insert(number);
        }
        node
    }

    fn add(&mut self, kind: Kind, source: &str, has_end_tag: bool) -> Id {
        let (source, local, children) = (source.to_owned(), 0..0, Vec::new());
        self.nodes.push(Node { kind, source, local, has_end_tag, parent: 0, children });
        self.nodes.len() - 1
    }

    pub fn xml(&self) -> String {
        let mut xml = String::new();
        self.write(0, self.root(), &mut xml);
        xml
    }

    fn write(&self, node: Id, root: Id, xml: &mut String) {
        let Node { kind, source, local, has_end_tag, children, .. } = &self.nodes[node];
        let is_element = *kind != Kind::Raw;
        let is_empty = children.is_empty() && !has_end_tag;
        xml.extend([if is_element { "<" } else { "" }, source]);
        let prefix = self.dialect.prefix;
        let is_undeclared = || self.own_prefixes.iter().all(|it| it.0 != prefix);
        if let Some((_, space)) =
            self.own_prefixes.first().filter(|_| node == root && is_undeclared())
        {
            *xml += &format!(r#" xmlns:{prefix}="{space}""#);
        }
        if is_element {
            *xml += if is_empty { "/>" } else { ">" };
        }
        children.iter().for_each(|child| self.write(*child, root, xml));
        if is_element && !is_empty {
            xml.extend(["</", source.get(..local.end).unwrap_or_default(), ">"]);
        }
    }

    pub fn root(&self) -> Id {
        self.children(0).next().unwrap_or(0)
    }

    /// Empty for an element of another dialect.
    pub fn name(&self, node: Id) -> &str {
        if self.nodes[node].kind == Kind::Own { self.local(node) } else { "" }
    }

    /// Its name, whatever its dialect.
    pub fn local(&self, node: Id) -> &str {
        let Node { source, local, .. } = &self.nodes[node];
        source.get(local.clone()).unwrap_or_default()
    }

    /// With its colon, if it has one.
    pub fn prefix(&self, node: Id) -> &str {
        let Node { source, local, .. } = &self.nodes[node];
        source.get(..local.start).unwrap_or_default()
    }

    /// That of its dialect.
    pub fn namespace(&self) -> &str {
        self.own_prefixes.first().map_or("", |it| &it.1)
    }

    fn value_at(&self, node: Id, attribute: &str) -> Option<Range<usize>> {
        let mut all = attributes(&self.nodes[node].source);
        all.find(|(name, _)| name.rsplit(':').next() == Some(attribute)).map(|it| it.1)
    }

    pub fn get(&self, node: Id, attribute: &str) -> Option<String> {
        self.nodes[node].source.get(self.value_at(node, attribute)?).map(plain)
    }

    /// A setting, which Word writes as `<name val="…"/>`.
    pub fn setting(&self, node: Id, name: &str) -> Option<String> {
        self.get(self.child(node, name)?, "val")
    }

    pub fn text(&self, node: Id) -> String {
        self.nodes[node].children.iter().map(|it| plain(&self.nodes[*it].source)).collect()
    }

    pub fn parent(&self, node: Id) -> Id {
        self.nodes[node].parent
    }

    /// Those that are elements.
    pub fn children(&self, node: Id) -> impl DoubleEndedIterator<Item = Id> + use<'_> {
        self.nodes[node].children.iter().copied().filter(|it| self.nodes[*it].kind != Kind::Raw)
    }

    /// The same, without the settings with which an element begins.
    pub fn content(&self, node: Id) -> Vec<Id> {
        self.children(node).filter(|it| !self.local(*it).ends_with("Pr")).collect()
    }

    pub fn child(&self, node: Id, name: &str) -> Option<Id> {
        self.children(node).find(|it| self.local(*it) == name)
    }

    pub fn path(&self, node: Id, names: &[&str]) -> Option<Id> {
        names.iter().try_fold(node, |node, name| self.child(node, name))
    }

    /// Its elements of that name at any depth, in their order.
    pub fn within(&self, node: Id, name: &str) -> Vec<Id> {
        let (mut found, mut left) = (Vec::new(), vec![node]);
        while let Some(next) = left.pop() {
            if self.name(next) == name {
                found.push(next);
            }
            left.extend(self.children(next).rev());
        }
        found
    }

    /// Itself, and then the elements around it.
    pub fn outwards(&self, node: Id) -> impl Iterator<Item = Id> + use<'_> {
        std::iter::successors(Some(node), |it| Some(self.parent(*it))).take_while(|it| *it != 0)
    }

    pub fn around(&self, node: Id, name: &str) -> Option<Id> {
        self.outwards(node).find(|it| self.local(*it) == name)
    }

    pub fn following(&self, node: Id) -> impl Iterator<Item = Id> + use<'_> {
        self.children(self.parent(node)).skip_while(move |it| *it != node).skip(1)
    }

    pub fn preceding(&self, node: Id) -> impl Iterator<Item = Id> + use<'_> {
        self.children(self.parent(node)).rev().skip_while(move |it| *it != node).skip(1)
    }

    /// A number that nothing in the file has.
    pub fn number(&self) -> u64 {
        let Numbers { taken, last } = &mut *self.numbers.borrow_mut();
        loop {
            *last += 1;
            if taken.insert(*last) {
                return *last;
            }
        }
    }
}

/// Each name in a tag, and where its value is.
fn attributes(tag: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let (before, after) = tag.get(from..)?.split_once('=')?;
        let quote = after.trim_start().chars().next()?;
        let value = after.trim_start().get(1..)?;
        let start = tag.len() - value.len();
        let end = start + value.find(quote)?;
        from = end + 1;
        Some((before.split_ascii_whitespace().next_back()?, start..end))
    })
}

fn plain(source: &str) -> String {
    match source.strip_prefix("<![CDATA[").and_then(|it| it.strip_suffix("]]>")) {
        Some(text) => text.to_owned(),
        None if source.starts_with('<') => String::new(),
        None => unescape(source).map_or_else(|_| source.to_owned(), String::from),
    }
}
