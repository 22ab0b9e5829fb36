//! OpenDocument's styles of text and of lists.

use std::collections::HashMap;

use roxmltree::Node;

use super::grounds::is_shape;
use crate::{
    paint::{Ground, Paint},
    prose::{
        Font, Ink, Look, Script,
        lists::{Level, List, Numeral},
    },
    xml::{Element, MAX_ANCESTORS},
};

/// The properties that can give a paragraph, a table or a section a background.
const BACKED: [&str; 6] = [
    "paragraph-properties",
    "graphic-properties",
    "table-cell-properties",
    "table-row-properties",
    "table-properties",
    "section-properties",
];

#[derive(Default)]
pub struct Styles<'a> {
    styles: HashMap<&'a str, Node<'a, 'a>>,
    lists: HashMap<&'a str, Node<'a, 'a>>,
    /// How headings are numbered.
    pub outline: Option<List>,
    has_coloured_page: bool,
    /// The background and the shapes of each master, by its name.
    pub masters: HashMap<&'a str, (Paint, Vec<Ground>)>,
}

impl<'a> Styles<'a> {
    /// Those that a part has take the place of earlier ones with their names.
    pub fn learn(&mut self, root: Node<'a, 'a>) {
        let lists = root.each("styles").chain(root.each("automatic-styles"));
        for style in lists.flat_map(|list| list.content()) {
            let name = style.get("name").unwrap_or_default();
            match style.name() {
                "style" => _ = self.styles.insert(name, style),
                "list-style" => _ = self.lists.insert(name, style),
                "outline-style" => self.outline = Some(list(style)),
                "page-layout" => {
                    let mut all = style.descendants();
                    self.has_coloured_page |= all.any(|it| is_filled(|key| it.get(key)));
                }
                _ => {}
            }
        }
        for master in root.each("master-styles").flat_map(|all| all.each("master-page")) {
            let fixed =
                master.content().filter(|it| it.name() != "notes" && it.get("class").is_none());
            let grounds = self.grounds(fixed.flat_map(|it| it.descendants()));
            let page = self.page(master).unwrap_or(Paint::Clear);
            self.masters.insert(master.get("name").unwrap_or_default(), (page, grounds));
        }
    }

    /// An attribute of the style itself, or of its `properties`.
    pub fn get(&self, name: Option<&str>, properties: &'static str, key: &str) -> Option<&'a str> {
        let style = |name: Option<&str>| self.styles.get(name?).copied();
        let all = std::iter::successors(style(name), |it| style(it.get("parent-style-name")));
        all.take(MAX_ANCESTORS)
            .find_map(|it| it.get(key).or_else(|| it.child(properties)?.get(key)))
    }

    pub fn look(&self, around: Look, name: Option<&str>) -> Look {
        look(around, |key| self.get(name, "text-properties", key))
    }

    /// Whether a paragraph, a cell, a shape, a slide or the page may put a colour behind some text.
    pub fn may_be_on_colour(&self, holder: Node<'a, 'a>) -> bool {
        let has_colour = |it: Node<'a, 'a>| {
            let style = it.get("style-name");
            if is_shape(it) {
                return self.behind(it).shows_on_white();
            }
            // A table on a slide takes its colours from a template, and a chart has its own styles.
            let is_table = it.name() == "frame" && it.child("text-box").is_none();
            is_table
                || it.name() == "chart"
                || BACKED.into_iter().any(|kind| is_filled(|key| self.get(style, kind, key)))
        };
        self.has_coloured_page || holder.ancestors().any(has_colour)
    }

    pub fn list(&self, name: Option<&str>) -> Option<List> {
        Some(list(*self.lists.get(name?)?))
    }
}

fn is_filled<'a>(get: impl Fn(&str) -> Option<&'a str>) -> bool {
    get("background-color").map(Ink::named).is_some_and(Ink::shows_on_white)
        || matches!(get("fill"), Some("bitmap" | "gradient" | "hatch"))
}

/// `get` gives a property of a style's text.
pub fn look<'a>(around: Look, get: impl Fn(&str) -> Option<&'a str>) -> Look {
    let line = get("text-line-through-style").or_else(|| get("text-line-through-type"));
    let points = get("font-size").and_then(|it| it.strip_suffix("pt")?.parse::<f32>().ok());
    Look {
        struck: line.map_or(around.struck, |line| line != "none"),
        hidden: get("display").map_or(around.hidden, |display| display == "none"),
        script: get("text-position").map_or(around.script, Script::at),
        font: get("font-name").or_else(|| get("font-family")).map_or(around.font, Font::named),
        ink: get("color").map_or(around.ink, Ink::named),
        shade: get("background-color").map_or(around.shade, Ink::named),
        has_no_size: points.map_or(around.has_no_size, |it| it <= 1.0),
        ..around
    }
}

fn list(style: Node) -> List {
    let mut list = List::default();
    for node in style.content() {
        let number = |name| node.get(name).and_then(|it| it.parse::<u32>().ok()).unwrap_or(1);
        let text = |name| node.get(name).unwrap_or_default();
        let depth = number("level").max(1);
        let Some(level) = list.levels.get_mut(depth as usize - 1) else { continue };
        let shown = (depth + 1).saturating_sub(number("display-levels")).max(1)..=depth;
        let shown = shown.map(|depth| format!("%{depth}")).collect::<Vec<_>>().join(".");
        let mut pattern = format!("{}{shown}{}", text("num-prefix"), text("num-suffix"));
        if let Some(own) = node.get("num-list-format") {
            // It writes `%1%.%2%`.
            pattern = (0..).zip(own.split('%')).fold(String::new(), |all, (index, piece)| {
                all + if index % 2 == 1 { "%" } else { "" } + piece
            });
        }
        let mut numeral = Numeral::like(text("num-format"));
        if matches!(node.name(), "list-level-style-bullet" | "list-level-style-image") {
            let font = node.child("text-properties");
            let font = font.and_then(|it| it.get("font-name").or(it.get("font-family")));
            numeral = Numeral::Bullet(Font::named(font.unwrap_or_default()));
            pattern = text("bullet-char").to_owned();
        }
        let (start, legal) = (number("start-value"), text("is-legal") == "true");
        *level = Level { start, restarts: false, numeral, pattern, legal };
    }
    list
}
