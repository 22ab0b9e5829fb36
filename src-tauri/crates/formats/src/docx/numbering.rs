//! The numbers that Word puts before paragraphs. A contract's "7.2" is nowhere in its text.

use std::collections::HashMap;

use roxmltree::Node;

use crate::xml::Element;

const LEVELS: usize = 9;
/// Styles can be based on each other in a circle.
const MAX_ANCESTORS: usize = 20;

#[derive(Default)]
pub struct Numbering {
    styles: HashMap<String, Style>,
    lists: HashMap<u32, List>,
    /// Lists of one definition count together.
    counts: HashMap<u32, [Option<u32>; LEVELS]>,
}

#[derive(Clone, Default)]
struct Style {
    parent: Option<String>,
    list: Option<u32>,
    level: Option<usize>,
}

#[derive(Default)]
struct List {
    definition: u32,
    levels: [Level; LEVELS],
}

#[derive(Default)]
struct Level {
    start: u32,
    /// Its first paragraph in this list counts from `start` again.
    restarts: bool,
    format: String,
    /// Such as `%1.%2`.
    pattern: String,
    /// Shows the levels above it in digits, whatever their own format.
    legal: bool,
    style: Option<String>,
}

impl Style {
    fn of(settings: Option<Node>, parent: Option<&str>) -> Self {
        let numbered = settings.and_then(|settings| settings.child("numPr"));
        Self {
            parent: parent.map(str::to_owned),
            list: numbered.and_then(|numbered| numbered.setting("numId")?.parse().ok()),
            level: numbered.and_then(|numbered| numbered.setting("ilvl")?.parse().ok()),
        }
    }
}

impl Numbering {
    pub fn learn_styles(&mut self, root: Node) {
        for style in root.each("style") {
            let id = style.get("styleId").unwrap_or_default().to_owned();
            self.styles.insert(id, Style::of(style.child("pPr"), style.setting("basedOn")));
        }
    }

    pub fn learn_lists(&mut self, root: Node) {
        let definitions: HashMap<_, _> =
            root.each("abstractNum").map(|found| (found.get("abstractNumId"), found)).collect();
        let named: HashMap<_, _> = root
            .each("abstractNum")
            .filter_map(|found| Some((found.setting("styleLink")?, found)))
            .collect();
        let list = |node: Node| {
            let found = definitions.get(&node.setting("abstractNumId"))?;
            let found =
                found.setting("numStyleLink").and_then(|name| named.get(name)).unwrap_or(found);
            Some((node.get("numId")?.parse().ok()?, List::of(*found, node)?))
        };
        self.lists.extend(root.each("num").filter_map(list));
    }

    /// Counts the paragraph, and gives what stands before its text.
    pub fn next_label(&mut self, settings: Option<Node>) -> Option<String> {
        let own = Style::of(settings, settings?.setting("pStyle"));
        let styles =
            std::iter::successors(Some(&own), |style| self.styles.get(style.parent.as_ref()?))
                .take(MAX_ANCESTORS);
        let list = self.lists.get_mut(&styles.clone().find_map(|style| style.list)?)?;
        let by_style = |level: &Level| level.style.is_some() && level.style == own.parent;
        let depth = (own.level.or_else(|| list.levels.iter().position(by_style)))
            .or_else(|| styles.clone().find_map(|style| style.level))
            .unwrap_or(0);
        let level = list.levels.get_mut(depth)?;
        let counts = self.counts.entry(list.definition).or_default();
        let restarts = std::mem::take(&mut level.restarts);
        let last = counts[depth].filter(|_| !restarts);
        counts[depth] = Some(last.map_or(level.start, |last| last.saturating_add(1)));
        counts[depth + 1..].fill(None);
        for (count, level) in counts.iter_mut().zip(&list.levels).take(depth) {
            count.get_or_insert(level.start);
        }
        list.label(depth, counts)
    }
}

impl List {
    fn of(definition: Node, list: Node) -> Option<Self> {
        let mut levels: [Level; LEVELS] = Default::default();
        let depth = |node: Node| node.get("ilvl")?.parse::<usize>().ok().filter(|at| *at < LEVELS);
        for node in definition.each("lvl").chain(list.within("lvl")) {
            levels[depth(node)?] = Level {
                start: node.setting("start").and_then(|start| start.parse().ok()).unwrap_or(0),
                restarts: false,
                format: node.setting("numFmt").unwrap_or_default().to_owned(),
                pattern: node.setting("lvlText").unwrap_or_default().to_owned(),
                legal: node.child("isLgl").is_some(),
                style: node.setting("pStyle").map(str::to_owned),
            };
        }
        for node in list.each("lvlOverride") {
            if let Some(start) = node.setting("startOverride").and_then(|start| start.parse().ok())
            {
                let level = &mut levels[depth(node)?];
                (level.start, level.restarts) = (start, true);
            }
        }
        Some(Self { definition: definition.get("abstractNumId")?.parse().ok()?, levels })
    }

    fn label(&self, depth: usize, counts: &[Option<u32>]) -> Option<String> {
        let own = &self.levels[depth];
        if own.format == "bullet" {
            return Some("• ".to_owned());
        }
        let mut label = own.pattern.clone();
        for (position, (level, count)) in (1..).zip(self.levels.iter().zip(counts)) {
            let format = if own.legal { "decimal" } else { &level.format };
            let number = written(count.unwrap_or(level.start), format);
            label = label.replace(&format!("%{position}"), &number);
        }
        (!label.trim().is_empty()).then(|| format!("{} ", label.trim()))
    }
}

fn written(number: u32, format: &str) -> String {
    match (format, number) {
        ("none", _) => String::new(),
        ("decimalZero", _) => format!("{number:02}"),
        ("lowerLetter", 1..=780) => letters(number),
        ("upperLetter", 1..=780) => letters(number).to_uppercase(),
        ("lowerRoman", 1..4000) => roman(number),
        ("upperRoman", 1..4000) => roman(number).to_uppercase(),
        _ => number.to_string(),
    }
}

/// After z come aa and bb.
fn letters(number: u32) -> String {
    let letter = char::from(b'a' + ((number - 1) % 26) as u8);
    letter.to_string().repeat(number.div_ceil(26) as usize)
}

fn roman(mut number: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let signs = ["m", "cm", "d", "cd", "c", "xc", "l", "xl", "x", "ix", "v", "iv", "i"];
    let mut written = String::new();
    for (value, sign) in values.into_iter().zip(signs) {
        written += &sign.repeat((number / value) as usize);
        number %= value;
    }
    written
}
