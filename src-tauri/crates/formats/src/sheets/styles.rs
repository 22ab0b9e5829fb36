//! The styles and the strings that the sheets of an XLSX share.

use std::collections::HashMap;

use roxmltree::Node;

use super::{Runs, Style, events::Step, number::Numbers};
use crate::{
    prose::{Font, Look, Script},
    xml::{Element, is_off},
};

pub(super) fn read(root: Node, from_1904: bool) -> Vec<Style> {
    let all = |list, name| root.each(list).flat_map(move |list| list.within(name));
    let number = |node: Node, name| node.get(name).and_then(|it| it.parse().ok()).unwrap_or(0_u32);
    let codes = all("numFmts", "numFmt");
    let codes: HashMap<_, _> =
        codes.filter_map(|it| Some((number(it, "numFmtId"), it.get("formatCode")?))).collect();
    let fonts = root.each("fonts").flat_map(|list| list.content()).map(|font| {
        let mut look = Look::default();
        font.descendants().for_each(|it| apply(it.name(), it.get("val"), &mut look));
        look
    });
    let fonts: Vec<_> = fonts.collect();
    let styles = all("cellXfs", "xf").map(|style| {
        let id = number(style, "numFmtId");
        Style {
            numbers: Numbers::new(id, codes.get(&id).copied(), from_1904),
            look: fonts.get(number(style, "fontId") as usize).copied().unwrap_or_default(),
        }
    });
    styles.collect()
}

/// For each style that a condition can give a cell, whether it changes what the cell says.
pub fn conditional(root: Node) -> Vec<bool> {
    let matters =
        |it: Node| it.name() == "numFmt" || (it.name() == "strike" && !is_off(it.get("val")));
    let styles = root.each("dxfs").flat_map(|list| list.content());
    styles.map(|style| style.descendants().any(matters)).collect()
}

/// One setting of a font.
fn apply(name: &str, value: Option<&str>, look: &mut Look) {
    match name {
        "strike" => look.struck = !is_off(value),
        "vertAlign" => look.script = Script::at(value.unwrap_or_default()),
        "name" | "rFont" => look.font = Font::named(value.unwrap_or_default()),
        _ => {}
    }
}

/// A string being read.
#[derive(Default)]
pub struct RichText {
    text: String,
    runs: Runs,
    in_text: bool,
    /// The reading aids above Japanese words.
    in_aid: bool,
}

impl RichText {
    pub fn step(&mut self, step: &Step) {
        match step {
            Step::Open("rPh", _) => self.in_aid = true,
            Step::Close("rPh") => self.in_aid = false,
            Step::Open("t", _) => self.in_text = !self.in_aid,
            Step::Close("t") => self.in_text = false,
            Step::Text(text) if self.in_text => self.text += text,
            // Only a first run without settings has the look of its cell.
            Step::Open(name @ ("r" | "rPr"), _) if *name == "rPr" || !self.runs.is_empty() => {
                self.runs.push((unescaped(&self.text).encode_utf16().count(), Look::default()));
            }
            Step::Open(name, tag) => {
                if let Some((_, look)) = self.runs.last_mut() {
                    apply(name, tag.get("val").as_deref(), look);
                }
            }
            _ => {}
        }
    }

    pub fn take(&mut self) -> (String, Runs) {
        let Self { text, runs, .. } = std::mem::take(self);
        (if text.contains("_x") { unescaped(&text) } else { text }, runs)
    }
}

/// Excel writes a carriage return as `_x000D_`.
pub fn unescaped(text: &str) -> String {
    let mut pieces = text.split("_x");
    let mut plain = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let escape = piece.split_at_checked(4).and_then(|(code, rest)| {
            Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, rest.strip_prefix('_')?))
        });
        match escape {
            Some(('\r', rest)) => plain += rest,
            Some((letter, rest)) => plain.extend([letter].into_iter().chain(rest.chars())),
            None => plain.extend(["_x", piece]),
        }
    }
    plain
}
