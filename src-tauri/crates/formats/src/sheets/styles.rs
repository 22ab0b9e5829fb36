//! The styles and the strings that the sheets of an XLSX share.

use std::collections::HashMap;

use roxmltree::Node;

use super::{Runs, Style, colours::Colours, events::Step, number::Numbers};
use crate::{
    paint::Paint,
    prose::{Font, Look, Script},
    xml::{Element, is_off},
};

pub(super) fn read(root: Node, from_1904: bool, colours: &mut Colours) -> Vec<Style> {
    let listed = root.each("colors").flat_map(|it| it.within("rgbColor"));
    colours.listed = listed.map(|it| Paint::hex(it.get("rgb").unwrap_or_default())).collect();
    let all = |list, name| root.each(list).flat_map(move |list| list.within(name));
    let number = |node: Node, name| node.get(name).and_then(|it| it.parse().ok()).unwrap_or(0_u32);
    let codes = all("numFmts", "numFmt");
    let codes: HashMap<_, _> =
        codes.filter_map(|it| Some((number(it, "numFmtId"), it.get("formatCode")?))).collect();
    let fonts = root.each("fonts").flat_map(|list| list.content()).map(|font| {
        let mut look = Look::default();
        font.descendants().for_each(|it| apply(it.name(), it.get("val"), &mut look));
        let colour = font.within("color").next();
        (look, colour.map_or(Paint::Unknown, |it| colours.of(|name| it.get(name))))
    });
    let fills: Vec<_> = all("fills", "fill").map(|it| colours.of_fill(it)).collect();
    let fonts: Vec<_> = fonts.collect();
    let styles = all("cellXfs", "xf").map(|style| {
        let id = number(style, "numFmtId");
        let code = codes.get(&id).copied();
        let (look, ink) = fonts.get(number(style, "fontId") as usize).copied().unwrap_or_default();
        // A format such as `[Red]0` has its own colours.
        let ink = if code.is_some_and(has_colour) { Paint::Unknown } else { ink };
        let fill = fills.get(number(style, "fillId") as usize).copied().unwrap_or(Paint::Clear);
        Style::new(Numbers::new(id, code, from_1904), (look, ink), fill)
    });
    styles.collect()
}

fn has_colour(code: &str) -> bool {
    let code = code.to_ascii_lowercase();
    let names = ["[black", "[blue", "[cyan", "[green", "[magenta", "[red", "[yellow", "[color"];
    names.iter().any(|it| code.contains(it))
}

/// Whether a condition can give a cell another colour.
pub fn may_recolour(root: Node) -> bool {
    let mut all = root.each("dxfs").flat_map(|list| list.descendants());
    all.any(|it| matches!(it.name(), "color" | "fill"))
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
    pub fn step(&mut self, step: &Step, colours: &Colours) {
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
                    if *name == "color" {
                        look.ink = colours.of(|name| tag.get(name)).ink();
                    }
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
