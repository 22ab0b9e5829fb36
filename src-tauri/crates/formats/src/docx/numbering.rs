//! Word's lists, and which of them a paragraph is in.

use std::collections::HashMap;

use roxmltree::Node;

use super::styles::Styles;
use crate::{
    prose::{
        Font,
        lists::{Counts, LEVELS, Level, List, Numeral},
    },
    xml::Element,
};

#[derive(Default)]
pub struct Numbering<'a> {
    /// Each with the style that is tied to each of its levels.
    lists: HashMap<&'a str, (List, [Option<&'a str>; LEVELS])>,
    counts: Counts,
}

impl<'a> Numbering<'a> {
    pub fn new(root: Node<'a, 'a>) -> Self {
        let definitions: HashMap<_, _> =
            root.each("abstractNum").map(|found| (found.get("abstractNumId"), found)).collect();
        let named: HashMap<_, _> = root
            .each("abstractNum")
            .filter_map(|found| Some((found.setting("styleLink")?, found)))
            .collect();
        let list = |node: Node<'a, 'a>| {
            let found = definitions.get(&node.setting("abstractNumId"))?;
            let found =
                found.setting("numStyleLink").and_then(|name| named.get(name)).unwrap_or(found);
            Some((node.get("numId")?, list(*found, node)?))
        };
        Self { lists: root.each("num").filter_map(list).collect(), counts: Counts::default() }
    }

    /// Counts the paragraph, and gives what stands before its text.
    pub fn next_label(&mut self, own: Node<'a, 'a>, styles: &Styles<'a>) -> Option<String> {
        let style = own.setting("pStyle");
        let inherited = styles.lineage(style).filter_map(|style| style.child("pPr"));
        let numbered: Vec<_> =
            [own].into_iter().chain(inherited).filter_map(|it| it.child("numPr")).collect();
        let depth = |numbered: &Node| numbered.setting("ilvl")?.parse().ok();
        let id = numbered.iter().find_map(|numbered| numbered.setting("numId"))?;
        let (list, tied) = self.lists.get_mut(id)?;
        let depth = (own.child("numPr").as_ref().and_then(depth))
            .or_else(|| tied.iter().position(|tied| tied.is_some() && *tied == style))
            .or_else(|| numbered.iter().find_map(depth));
        self.counts.next(list, depth.unwrap_or(0))
    }
}

fn list<'a>(
    definition: Node<'a, 'a>,
    own: Node<'a, 'a>,
) -> Option<(List, [Option<&'a str>; LEVELS])> {
    let (mut levels, mut styles) = (<[Level; LEVELS]>::default(), [None; LEVELS]);
    let depth = |node: Node| node.get("ilvl")?.parse::<usize>().ok().filter(|at| *at < LEVELS);
    for node in definition.each("lvl").chain(own.within("lvl")) {
        styles[depth(node)?] = node.setting("pStyle");
        levels[depth(node)?] = Level {
            start: node.setting("start").and_then(|start| start.parse().ok()).unwrap_or(0),
            restarts: false,
            numeral: numeral(node),
            pattern: node.setting("lvlText").unwrap_or_default().to_owned(),
            legal: node.child("isLgl").is_some(),
        };
    }
    for node in own.each("lvlOverride") {
        if let Some(start) = node.setting("startOverride").and_then(|start| start.parse().ok()) {
            let level = &mut levels[depth(node)?];
            (level.start, level.restarts) = (start, true);
        }
    }
    Some((List { definition: definition.get("abstractNumId")?.parse().ok()?, levels }, styles))
}

fn numeral(level: Node) -> Numeral {
    match level.setting("numFmt").unwrap_or_default() {
        "none" => Numeral::None,
        "decimalZero" => Numeral::TwoDigits,
        "lowerLetter" => Numeral::SmallLetters,
        "upperLetter" => Numeral::Capitals,
        "lowerRoman" => Numeral::SmallRoman,
        "upperRoman" => Numeral::Roman,
        "bullet" => {
            let font = level.within("rFonts").find_map(|fonts| fonts.get("ascii"));
            Numeral::Bullet(Font::named(font.unwrap_or_default()))
        }
        _ => Numeral::Digits,
    }
}
