//! A web page, or the body of a message, as a browser shows it without running its scripts.

mod style;

use std::borrow::Cow;

use dom_query::{Document, NodeRef};
use encoding_rs::Encoding;
use mail_parser::decoders::base64::base64_decode;

use self::style::Rules;
use crate::{
    omitted::Omitted,
    pictures::Pictures,
    prose::{Look, MAX_SPAN, Prose, check_box, equation, lists::Numeral},
    xml,
};

const BLOCKS: &str = "address article aside blockquote body caption center dd details div dl dt \
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr legend li main nav ol p pre \
    section summary table td th title tr ul";
/// The values of `display` that give an element lines of its own, that give it a box on the line,
/// and that give each of its children one.
const LINES: [&str; 6] = ["block", "flex", "grid", "list-item", "table", "table-row"];
const BOXES: [&str; 4] = ["inline-block", "inline-flex", "inline-grid", "table-cell"];
const ROWS: [&str; 4] = ["flex", "grid", "inline-flex", "inline-grid"];
/// The styles of a list, each with its first number.
const NUMERALS: [(&str, &str); 7] = [
    ("decimal", "1"),
    ("lower-alpha", "a"),
    ("lower-latin", "a"),
    ("upper-alpha", "A"),
    ("upper-latin", "A"),
    ("lower-roman", "i"),
    ("upper-roman", "I"),
];
/// How far into a page it may say how it is encoded.
const HEAD: usize = 4 << 10;

struct Page<'a> {
    prose: &'a mut Prose,
    rules: Rules,
    pictures: Pictures<Vec<u8>>,
    /// The number or bullet of the paragraph being written.
    label: String,
    /// For each column of the table being written, how many more rows a cell from above covers.
    covered: Vec<usize>,
    /// The last number of the list being written.
    count: u32,
    keeps_spaces: bool,
}

pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(HEAD)]).to_ascii_lowercase();
    let label = head.split_once("charset=").and_then(|(_, rest)| {
        rest.trim_start_matches(['"', '\'']).split(['"', '\'', ';', '>', ' ', '/']).next()
    });
    // An editor that saves a page again as UTF-8 leaves its old label in it.
    let said = label.and_then(|label| Encoding::for_label(label.as_bytes()));
    match said.filter(|_| str::from_utf8(bytes).is_err()) {
        Some(encoding) => encoding.output_encoding().decode(bytes).0,
        None => city_documents::decode(bytes),
    }
}

/// Gives the pictures that are written out in it.
pub fn write(html: &str, prose: &mut Prose) -> Pictures<Vec<u8>> {
    let document = Document::from(html);
    let (pictures, label, covered) = Default::default();
    let rules = Rules::new(&document);
    let mut page = Page { prose, rules, pictures, label, covered, count: 0, keeps_spaces: false };
    page.children(&document.root(), Look::default());
    page.end_paragraph();
    page.pictures
}

impl Page<'_> {
    fn children(&mut self, parent: &NodeRef, look: Look) {
        let is_row = parent.is_element() && ROWS.contains(&self.display(parent).as_str());
        let mut follows_box = false;
        for node in parent.children_it(false) {
            if let Some(name) = node.node_name() {
                let (look, display) = (self.rules.look(&node, &name, look), self.display(&node));
                let is_box = is_row || BOXES.contains(&display.as_str());
                if std::mem::replace(&mut follows_box, is_box) || is_box {
                    self.set_apart(look);
                }
                self.element(&node, &name, &display, look);
            } else if node.is_text() {
                let text = node.text();
                if std::mem::take(&mut follows_box) && text.starts_with(char::is_alphanumeric) {
                    self.set_apart(look);
                }
                self.text(&text, look);
            }
        }
    }

    fn display(&self, node: &NodeRef) -> String {
        self.rules.value(node, &["display"])
    }

    /// Boxes side by side need no space between them in the source.
    fn set_apart(&mut self, look: Look) {
        if self.prose.last().is_some_and(|last| !last.is_whitespace() && !"([“‘".contains(last))
        {
            self.prose.write("\t", look);
        }
    }

    fn numeral(&self, list: &NodeRef) -> Numeral {
        let style = self.rules.value(list, &["list-style", "list-style-type"]);
        let named = NUMERALS.iter().find(|(name, _)| style.split(' ').any(|word| word == *name));
        match named {
            Some((_, one)) => Numeral::like(one),
            None => Numeral::like(&list.attr_or("type", "1")),
        }
    }

    fn text(&mut self, text: &str, look: Look) {
        if self.keeps_spaces {
            return self.prose.write(text, look);
        }
        let mut after_space =
            self.prose.last().is_none_or(|last| matches!(last, ' ' | '\n' | '\t'));
        let letters = text.chars().map(|it| if it.is_ascii_whitespace() { ' ' } else { it });
        let is_needed =
            |it: &char| !(std::mem::replace(&mut after_space, *it == ' ') && *it == ' ');
        self.prose.write(&letters.filter(is_needed).collect::<String>(), look);
    }

    fn element(&mut self, node: &NodeRef, name: &str, display: &str, look: Look) {
        let is_block = !look.hidden
            && (BLOCKS.split(' ').any(|block| block == name) || LINES.contains(&display));
        if is_block {
            self.end_paragraph();
        }
        match name {
            "script" | "style" | "template" | "noscript" | "datalist" | "rt" | "xml" => {}
            "iframe" | "object" | "embed" | "canvas" => self.prose.omissions.add(Omitted::Objects),
            "br" => self.prose.write("\n", look),
            "img" => self.picture(node, look),
            "input" | "select" => self.control(node, look),
            "math" => match xml::parse(&node.html().replace("&nbsp;", " ")) {
                Ok(tree) => self.prose.write_equation(&equation(tree.root_element()), look),
                Err(_) => self.prose.write_object("Equation", look),
            },
            "pre" | "textarea" => {
                let outer = std::mem::replace(&mut self.keeps_spaces, true);
                self.children(node, look);
                self.keeps_spaces = outer;
            }
            "ol" | "ul" | "table" => {
                let start = number(node, "start");
                let items =
                    || node.element_children().iter().filter(|it| it.has_name("li")).count();
                let before = match node.has_attr("reversed") {
                    true => start.unwrap_or_else(items).saturating_add(1),
                    false => start.unwrap_or(1).saturating_sub(1),
                };
                let outer =
                    (std::mem::replace(&mut self.count, before as u32), self.covered.split_off(0));
                self.children(node, look);
                (self.count, self.covered) = outer;
            }
            "li" if !look.hidden => {
                let list = node.parent().filter(|list| list.has_name("ol"));
                let step =
                    if list.as_ref().is_some_and(|it| it.has_attr("reversed")) { -1 } else { 1 };
                let next = self.count.saturating_add_signed(step);
                self.count = number(node, "value").map_or(next, |it| it as u32);
                let numeral = list.map(|list| self.numeral(&list));
                self.label = numeral.map_or("•".to_owned(), |it| it.write(self.count) + ".") + " ";
                self.children(node, look);
                self.end_paragraph();
                self.label.clear();
            }
            // A row that holds tables only lays out the page.
            "tr" if !node.descendants_it().any(|it| it.has_name("table")) => self.row(node, look),
            _ => self.children(node, look),
        }
        crate::shapes::heading(|| name.strip_prefix('h')?.parse().ok());
        match name {
            _ if is_block => self.end_paragraph(),
            "button" | "label" | "text" | "textarea" => self.text(" ", look),
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        let has_words = self.prose.last().is_some();
        let label = if has_words { std::mem::take(&mut self.label) } else { String::new() };
        self.prose.end_paragraph(&label);
    }

    fn row(&mut self, row: &NodeRef, look: Look) {
        let mut cells = Vec::new();
        for cell in row.element_children() {
            while self.covered.get(cells.len()).is_some_and(|rows| *rows > 0) {
                cells.push(Vec::new());
            }
            let outer = self.prose.open();
            self.children(&cell, self.rules.look(&cell, "td", look));
            let first = cells.len();
            cells.push(self.prose.close(outer));
            cells.resize(
                first + number(&cell, "colspan").unwrap_or(1).clamp(1, MAX_SPAN),
                Vec::new(),
            );
            self.covered.resize(self.covered.len().max(cells.len()), 0);
            self.covered[first..cells.len()].fill(number(&cell, "rowspan").unwrap_or(1));
        }
        self.covered.iter_mut().for_each(|rows| *rows = rows.saturating_sub(1));
        match &mut cells[..] {
            [only] => self.prose.add_box(std::mem::take(only)),
            cells => cells.iter().for_each(|paragraphs| self.prose.add_cell(paragraphs, 1)),
        }
    }

    fn picture(&mut self, node: &NodeRef, look: Look) {
        let source = node.attr_or("src", "");
        match source.split_once(";base64,").and_then(|(_, data)| base64_decode(data.as_bytes())) {
            Some(bytes) => self.pictures.add(&bytes),
            // It is among the message's attachments.
            None if source.starts_with("cid:") => {}
            None => self.prose.omissions.add(Omitted::Pictures),
        }
        if let Some(about) = node.attr("alt").filter(|about| !about.trim().is_empty()) {
            self.text(&format!("[picture: {}]", about.trim()), look);
        }
    }

    fn control(&mut self, node: &NodeRef, look: Look) {
        let shown = match node.attr_or("type", "").to_ascii_lowercase().as_str() {
            "checkbox" | "radio" => check_box(node.has_attr("checked")).into(),
            "hidden" | "password" => return,
            _ if node.has_name("select") => {
                let all = || node.descendants_it().filter(|it| it.has_name("option"));
                let chosen =
                    all().filter(|it| it.has_attr("selected")).map(|it| it.text().to_string());
                let chosen = chosen.collect::<Vec<_>>().join(", ");
                all().next().filter(|_| chosen.is_empty()).map_or(chosen.into(), |it| it.text())
            }
            _ => node.attr_or("value", ""),
        };
        self.text(&format!(" {shown} "), look);
    }
}

fn number(node: &NodeRef, attribute: &str) -> Option<usize> {
    node.attr(attribute)?.trim().parse().ok()
}
