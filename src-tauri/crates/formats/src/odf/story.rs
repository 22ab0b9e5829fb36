//! The text of an OpenDocument body, slide or header.

use std::collections::HashMap;

use roxmltree::Node;

use super::{forms, lists::Lists, styles::Styles};
use crate::{
    omitted::Omitted,
    prose::{Aside, Change, Look, MAX_SPAN, Prose, Remark, equation},
    xml::{Element, is_on},
};

#[derive(Default)]
pub struct Story<'a> {
    pub prose: Prose,
    pub styles: Styles<'a>,
    pub lists: Lists<'a>,
    /// Tracked changes and the controls of forms, which the text refers to by id.
    pub by_id: HashMap<&'a str, Node<'a, 'a>>,
    /// The content of each equation and chart, by the name of its folder.
    pub objects: HashMap<&'a str, Node<'a, 'a>>,
}

impl<'a> Story<'a> {
    pub fn paragraphs(&mut self, parent: Node<'a, 'a>, look: Look) -> Vec<String> {
        let outer = self.prose.open();
        self.children(parent, look);
        self.prose.close(outer)
    }

    pub fn children(&mut self, parent: Node<'a, 'a>, look: Look) {
        for node in parent.children() {
            if node.is_element() {
                self.element(node, look);
            } else if let Some(text) = node.text().filter(|_| node.is_text() && holds_text(parent))
            {
                let look = look.on_page(|| self.styles.may_be_on_colour(parent));
                self.prose.write(&text.replace(['\n', '\t'], " "), look);
            }
        }
    }

    pub fn element(&mut self, node: Node<'a, 'a>, around: Look) {
        let look = self.styles.look(around, node.get("style-name"));
        match node.name() {
            "p" | "h" => {
                let mut fields =
                    node.children().chain(node.each("span").flat_map(|it| it.children()));
                let hides =
                    |it: Node| it.name() == "hidden-paragraph" && is_on(it.get("is-hidden"));
                self.children(node, Look { hidden: look.hidden || fields.any(hides), ..look });
                if !self.prose.is_deleting() {
                    let label = self.lists.next_label(node, &self.styles);
                    let level = || node.get("outline-level").map_or(Some(1), |it| it.parse().ok());
                    crate::shapes::heading(|| level().filter(|_| node.name() == "h"));
                    self.prose.end_paragraph(&label.unwrap_or_default());
                }
            }
            "s" => self.prose.write(" ", look),
            "tab" => self.prose.write("\t", look),
            "line-break" => self.prose.write("\n", look),
            "table-row" => {
                self.children(node, look);
                self.prose.end_row();
            }
            "covered-table-cell" => self.prose.add_cell(&[], 1),
            "table-cell" => {
                let paragraphs = self.paragraphs(node, look);
                let times = node.get("number-columns-repeated").and_then(|it| it.parse().ok());
                for _ in 0..times.unwrap_or(1).min(MAX_SPAN) {
                    self.prose.add_cell(&paragraphs, 1);
                }
            }
            // It changes when slides move.
            "frame" if node.get("class") == Some("page-number") => {}
            "frame" => self.frame(node, look),
            "custom-shape" | "rect" | "ellipse" | "line" | "connector" | "polygon" | "caption" => {
                self.boxed(node, look);
            }
            "note" if node.get("note-class") == Some("endnote") => self.aside(Aside::Endnote, node),
            "note" => self.aside(Aside::Footnote, node),
            "annotation" => self.aside(Aside::Comment, node),
            "change" | "change-start" | "change-end" => self.change(node, look),
            "control" => {
                match node.get("control").and_then(|id| forms::control(*self.by_id.get(id)?)) {
                    Some(shown) => self.prose.write_sign(&shown, look),
                    None => self.prose.omissions.add(Omitted::Controls),
                }
            }
            "fieldmark" | "fieldmark-start" => {
                self.prose.write_sign(forms::field(node).unwrap_or_default(), look);
            }
            "content-control" => {
                let remark = is_on(node.get("showing-place-holder")).then_some(Remark::Unfilled);
                self.children(node, Look { remark, ..look });
            }
            "placeholder" => self.children(node, Look { remark: Some(Remark::Unfilled), ..look }),
            _ if node.get("display") == Some("none") || is_on(node.get("is-hidden")) => {
                self.children(node, Look { hidden: true, ..look });
            }
            "tracked-changes" | "forms" | "ruby-text" | "desc" => {}
            name if name.ends_with("-source") => {}
            _ => self.children(node, look),
        }
    }

    /// A box is often anchored in a paragraph that is made tiny to take no room.
    fn boxed(&mut self, node: Node<'a, 'a>, look: Look) {
        let paragraphs = self.paragraphs(node, Look { has_no_size: false, ..look });
        self.prose.add_box(paragraphs);
    }

    /// Of its forms of the same content, the first counts.
    fn frame(&mut self, frame: Node<'a, 'a>, look: Look) {
        let Some(node) = frame.first_element_child() else { return };
        if !matches!(node.name(), "object" | "object-ole" | "plugin") {
            return self.boxed(node, look);
        }
        let name = node.get("href").unwrap_or_default().trim_start_matches("./");
        let object = self.objects.get(name.trim_end_matches('/')).copied().unwrap_or(node);
        if let Some(math) = object.within("math").next() {
            self.prose.write_equation(&equation(math), look);
        } else if let Some(chart) = object.within("chart").next() {
            self.boxed(chart, look);
        } else {
            self.prose.write_object("", look);
        }
    }

    pub fn aside(&mut self, kind: Aside, node: Node<'a, 'a>) {
        let (after, change) = (self.prose.anchor(), self.prose.change.take());
        let paragraphs = self.paragraphs(node, Look::default());
        self.prose.asides.add(kind, &author(node), &after, paragraphs);
        self.prose.change = change;
    }

    /// Deleted text is kept in the list of changes, or else left between two marks.
    fn change(&mut self, mark: Node, look: Look) {
        let region = mark.get("change-id").and_then(|id| self.by_id.get(id));
        let Some(what) = region.and_then(Node::first_element_child) else { return };
        let deletes = what.name() == "deletion";
        let author = what.child("change-info").map(author).unwrap_or_default();
        let change = (what.name() != "format-change").then_some(Change { deletes, author });
        match mark.name() {
            "change-start" => self.prose.change = change,
            "change-end" => self.prose.change = None,
            _ if deletes && !self.prose.is_deleting() => {
                let outer = std::mem::replace(&mut self.prose.change, change);
                let content = what.content().skip(1).flat_map(|it| it.descendants());
                for paragraph in content.filter(|it| matches!(it.name(), "p" | "h")) {
                    self.children(paragraph, look);
                    self.prose.write(" ", look);
                }
                self.prose.change = outer;
            }
            _ => {}
        }
    }
}

pub fn author(node: Node) -> String {
    node.child("creator").map(|creator| creator.words()).unwrap_or_default()
}

/// Other text lays out the XML, or describes a note or a shape.
fn holds_text(node: Node) -> bool {
    let ends = ["p", "h", "frame", "note", "annotation", "custom-shape"];
    let nearest = node.ancestors().map(|it| it.name()).find(|name| ends.contains(name));
    matches!(nearest, Some("p" | "h"))
}
