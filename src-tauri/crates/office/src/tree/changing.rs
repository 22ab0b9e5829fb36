//! Making, moving and removing elements.

use city_documents::package::escaped;

use super::{Id, Kind, Node, Tree};

impl Tree {
    /// An element from our own markup, which has no place yet.
    pub fn make(&mut self, xml: &str) -> Id {
        let holder = self.add(Kind::Raw, "", false);
        let is_sound = self.read(xml, holder).is_some();
        assert!(is_sound, "new markup is malformed");
        self.nodes[holder].children[0]
    }

    /// A copy with no content. A tracked change gets a number of its own.
    pub fn shell(&mut self, node: Id) -> Id {
        let Node { kind, source, local, has_end_tag, .. } = &self.nodes[node];
        let (kind, source, local, has_end_tag) =
            (*kind, source.clone(), local.clone(), *has_end_tag);
        self.nodes.push(Node { kind, source, local, has_end_tag, parent: 0, children: Vec::new() });
        let copy = self.nodes.len() - 1;
        if kind == Kind::Own && self.value_at(copy, "author").is_some() {
            self.set(copy, "id", &self.number().to_string());
        }
        copy
    }

    pub fn copy(&mut self, node: Id) -> Id {
        let copy = self.shell(node);
        for child in self.nodes[node].children.clone() {
            let child = self.copy(child);
            self.append(copy, child);
        }
        copy
    }

    /// Only an attribute that it has.
    pub fn set(&mut self, node: Id, attribute: &str, value: &str) {
        if let Some(old) = self.value_at(node, attribute) {
            self.nodes[node].source.replace_range(old, &escaped(value));
            self.touch(node);
        }
    }

    pub fn unset(&mut self, node: Id, attribute: &str) {
        let Some(value) = self.value_at(node, attribute) else { return };
        let source = &mut self.nodes[node].source;
        let before = source.get(..value.start - 1).unwrap_or_default();
        let name = before.trim_end().trim_end_matches('=').trim_end();
        if let Some(start) = name.rfind(|it: char| it.is_ascii_whitespace()) {
            source.replace_range(start..=value.end, "");
            self.touch(node);
        }
    }

    pub fn set_text(&mut self, node: Id, text: &str) {
        let raw = self.add(Kind::Raw, &escaped(text), false);
        self.nodes[node].children.clear();
        self.append(node, raw);
        if self.dialect.prefix == "w" && self.value_at(node, "space").is_none() {
            self.nodes[node].source += r#" xml:space="preserve""#;
        }
    }

    pub fn rename(&mut self, node: Id, name: &str) {
        let Node { source, local, .. } = &mut self.nodes[node];
        source.replace_range(local.clone(), name);
        local.end = local.start + name.len();
        self.touch(node);
    }

    pub fn remove(&mut self, node: Id) {
        let parent = std::mem::take(&mut self.nodes[node].parent);
        self.nodes[parent].children.retain(|it| *it != node);
        self.touch(parent);
    }

    /// Removes its children of these names.
    pub fn strip(&mut self, node: Id, names: &[&str]) {
        let named: Vec<_> =
            self.children(node).filter(|it| names.contains(&self.local(*it))).collect();
        named.into_iter().for_each(|it| self.remove(it));
    }

    pub fn append(&mut self, parent: Id, node: Id) {
        self.remove(node);
        self.put(parent, self.nodes[parent].children.len(), node);
    }

    pub fn prepend(&mut self, parent: Id, node: Id) {
        self.remove(node);
        self.put(parent, 0, node);
    }

    pub fn before(&mut self, sibling: Id, node: Id) {
        self.remove(node);
        self.put(self.parent(sibling), self.index(sibling), node);
    }

    pub fn after(&mut self, sibling: Id, node: Id) {
        self.remove(node);
        self.put(self.parent(sibling), self.index(sibling) + 1, node);
    }

    /// Cuts its parent in two just before it, unless it comes first. Both keep the settings.
    pub fn cut_before(&mut self, node: Id) {
        let parent = self.parent(node);
        let content = self.content(parent);
        let Some(at @ 1..) = content.iter().position(|it| *it == node) else { return };
        let second = self.shell(parent);
        for settings in self.children(parent).filter(|it| !content.contains(it)).collect::<Vec<_>>()
        {
            let settings = self.copy(settings);
            self.append(second, settings);
        }
        content[at..].iter().for_each(|it| self.append(second, *it));
        self.after(parent, second);
    }

    /// Gives it a parent to itself, and gives that.
    pub fn isolate(&mut self, node: Id) -> Id {
        let next = self.following(node).next();
        if let Some(next) = next {
            self.cut_before(next);
        }
        self.cut_before(node);
        self.parent(node)
    }

    fn index(&self, node: Id) -> usize {
        self.nodes[self.parent(node)].children.iter().position(|it| *it == node).unwrap_or(0)
    }

    fn put(&mut self, parent: Id, index: usize, node: Id) {
        self.nodes[parent].children.insert(index, node);
        self.nodes[node].parent = parent;
        self.touch(parent);
    }

    fn touch(&mut self, node: Id) {
        self.is_changed = true;
        self.touched.push(node);
    }
}
