//! What a page's styles hide, strike, raise, lower and set apart.

use dom_query::{Document, Matcher, NodeRef};

use crate::prose::{Font, Ink, Look, Remark, Script};

const COLOURS: [&str; 1] = ["color"];
const BACKGROUNDS: [&str; 3] = ["background", "background-color", "background-image"];
const SIZES: [&str; 2] = ["font-size", "font"];
const WHITE: [&str; 4] = ["white", "#fff", "#ffffff", "rgb(255,255,255)"];

type Rule = (Matcher, String);

/// Of two rules for one element, the later wins.
#[derive(Default)]
pub struct Rules {
    looks: Vec<Rule>,
    /// Those for colours and sizes. They are many, so only text that may be unseen is held to them.
    paints: Vec<Rule>,
    /// Whether it also has rules in other files, which may give anything a colour.
    has_others: bool,
}

impl Rules {
    pub fn new(page: &Document) -> Self {
        let has_others = page.select("link[rel=stylesheet]").exists();
        let mut rules = Self { has_others, ..Self::default() };
        for sheet in page.select("style:not([media=print])").nodes() {
            let sheet = without_comments(&sheet.text());
            let mut depth = 0_usize;
            for block in sheet.split('}') {
                // Those inside `@media` hold only on some screens.
                if let (0, Some((selector, declarations))) = (depth, block.split_once('{'))
                    && let Ok(matcher) =
                        Matcher::new(selector.rsplit(';').next().unwrap_or_default())
                {
                    let rule = (matcher, declarations.to_owned());
                    let paints =
                        ["color", "background", "font"].iter().any(|it| rule.1.contains(it));
                    rules.paints.extend(paints.then(|| rule.clone()));
                    rules.looks.extend(changes_look(declarations).then_some(rule));
                }
                depth = (depth + block.matches('{').count()).saturating_sub(1);
            }
        }
        rules
    }

    pub fn look(&self, node: &NodeRef, name: &str, around: Look) -> Look {
        let mut look = around;
        match name {
            "s" | "strike" | "del" => look.struck = true,
            "sup" => look.script = Script::Raised,
            "sub" => look.script = Script::Lowered,
            "font" => {
                for (attribute, property) in [("face", "font-family"), ("color", "color")] {
                    if let Some(value) = node.attr(attribute) {
                        apply(&format!("{property}:{value}"), &mut look, around);
                    }
                }
            }
            _ => {}
        }
        look.hidden |= node.has_attr("hidden");
        let own = node.attr("style").unwrap_or_default();
        for declarations in of(&self.looks, node).chain([&*own]) {
            apply(declarations, &mut look, around);
        }
        if look.has_no_size {
            look.has_no_size = self.has_no_size(node, name, around);
        }
        if look.highlight == Ink::Black || look.remark == Some(Remark::White) {
            self.paint(node, name, &mut look, around);
        }
        // A script shows such a page once it has loaded.
        look.hidden &= !matches!(name, "html" | "body");
        look
    }

    /// Mail is laid out in cells with a size of 0, whose texts each have a size of their own.
    fn has_no_size(&self, node: &NodeRef, name: &str, around: Look) -> bool {
        let size = last(&self.paints, node, &SIZES);
        let is_relative = size.is_empty()
            || (["em", "%", "inherit"].iter().any(|it| size.ends_with(it))
                && !size.ends_with("rem"));
        let has_own = name == "table" || node.has_attr("size");
        is_no_size(&size) || (around.has_no_size && is_relative && !has_own)
    }

    /// Settles whether text that may have the colour of what is behind it really has.
    fn paint(&self, node: &NodeRef, name: &str, look: &mut Look, around: Look) {
        let nearest = |properties: &[&str], attributes: [&str; 2]| {
            let all =
                [*node].into_iter().chain(node.ancestors_it(None)).filter(NodeRef::is_element);
            let values = all.map(|it| match last(&self.paints, &it, properties) {
                value if value.is_empty() => attributes
                    .iter()
                    .find_map(|name| it.attr(name))
                    .unwrap_or_default()
                    .to_lowercase(),
                value => value,
            });
            let is_said = |it: &String| !["", "inherit", "transparent", "none"].contains(&&**it);
            values.filter(is_said).map(|it| it.replace(' ', "")).next()
        };
        let (ink, paper) = (
            nearest(&COLOURS, ["color", "text"]),
            nearest(&BACKGROUNDS, ["bgcolor", "background"]),
        );
        let unsaid = if self.has_others { Ink::Other } else { Ink::Automatic };
        look.ink = ink.as_deref().map_or(unsaid, Ink::named);
        // A black block is a page's design, and what lies on it may get its colour in many ways.
        let is_covered = paper.as_deref().is_some_and(|it| Ink::named(it) == Ink::Black)
            && (around.highlight == Ink::Black || matches!(name, "span" | "mark" | "font"));
        look.highlight = if is_covered { Ink::Black } else { Ink::Automatic };
        let is_white = |colour: String| WHITE.contains(&colour.as_str());
        let is_unseen = ink.is_some_and(is_white) && paper.is_none_or(is_white) && !self.has_others;
        look.remark = is_unseen.then_some(Remark::White);
    }

    /// What an element's styles say last of any of these properties, in small letters.
    pub fn value(&self, node: &NodeRef, properties: &[&str]) -> String {
        last(&self.looks, node, properties)
    }
}

fn last(rules: &[Rule], node: &NodeRef, properties: &[&str]) -> String {
    let own = node.attr("style").unwrap_or_default();
    let mut last = String::new();
    for declarations in of(rules, node).chain([&*own]) {
        for (property, value) in declarations.split(';').filter_map(|it| it.split_once(':')) {
            if properties.iter().any(|it| property.trim().eq_ignore_ascii_case(it)) {
                last = value.split('!').next().unwrap_or_default().trim().to_ascii_lowercase();
            }
        }
    }
    last
}

fn of<'r>(rules: &'r [Rule], node: &NodeRef) -> impl Iterator<Item = &'r str> {
    let rules = rules.iter().filter(|(matcher, _)| node.is_match(matcher));
    rules.map(|(_, declarations)| declarations.as_str())
}

/// A pixel is as little as none.
fn is_no_size(size: &str) -> bool {
    let number = size.trim_end_matches(|it: char| it.is_alphabetic() || it == '%').parse::<f32>();
    number
        .is_ok_and(|it| it == 0.0 || (it <= 1.0 && (size.ends_with("px") || size.ends_with("pt"))))
}

fn changes_look(declarations: &str) -> bool {
    let mut look = Look::default();
    apply(declarations, &mut look, Look::default());
    look != Look::default() || ["display", "list-style"].iter().any(|it| declarations.contains(*it))
}

fn apply(declarations: &str, look: &mut Look, around: Look) {
    for (property, value) in declarations.split(';').filter_map(|it| it.split_once(':')) {
        let value = value.to_ascii_lowercase();
        let value = value.split('!').next().unwrap_or_default().trim();
        match property.trim().to_ascii_lowercase().as_str() {
            "display" => look.hidden = around.hidden || value == "none",
            "visibility" => look.hidden |= value == "hidden",
            "text-decoration" | "text-decoration-line" => {
                look.struck = around.struck || value.contains("line-through");
            }
            "vertical-align" if value.starts_with("su") => look.script = Script::at(value),
            "font-size" => look.has_no_size |= is_no_size(value),
            "background" | "background-color" if Ink::named(value) == Ink::Black => {
                look.highlight = Ink::Black;
            }
            "color" if WHITE.contains(&value.replace(' ', "").as_str()) => {
                look.remark = Some(Remark::White);
            }
            "font-family" => look.font = Font::named(value.split(',').next().unwrap_or_default()),
            _ => {}
        }
    }
}

fn without_comments(sheet: &str) -> String {
    let sheet = format!("*/{}", sheet.replace("<!--", "").replace("-->", ""));
    sheet.split("/*").filter_map(|piece| Some(piece.split_once("*/")?.1)).collect()
}
