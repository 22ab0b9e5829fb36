//! What a page's styles hide, strike, raise, lower and set apart.

use dom_query::{Document, Matcher, NodeRef};

use crate::prose::{Font, Look, Script};

/// The rules that bear on a look. Of two for one element, the later wins.
pub struct Rules(Vec<(Matcher, String)>);

impl Rules {
    pub fn new(page: &Document) -> Self {
        let mut rules = Vec::new();
        for sheet in page.select("style:not([media=print])").nodes() {
            let sheet = without_comments(&sheet.text());
            let mut depth = 0_usize;
            for block in sheet.split('}') {
                // Those inside `@media` hold only on some screens.
                if let (0, Some((selector, declarations))) = (depth, block.split_once('{'))
                    && changes_look(declarations)
                    && let Ok(matcher) =
                        Matcher::new(selector.rsplit(';').next().unwrap_or_default())
                {
                    rules.push((matcher, declarations.to_owned()));
                }
                depth = (depth + block.matches('{').count()).saturating_sub(1);
            }
        }
        Self(rules)
    }

    pub fn look(&self, node: &NodeRef, name: &str, around: Look) -> Look {
        let mut look = around;
        match name {
            "s" | "strike" | "del" => look.struck = true,
            "sup" => look.script = Script::Raised,
            "sub" => look.script = Script::Lowered,
            "font" => look.font = node.attr("face").map_or(look.font, |face| Font::named(&face)),
            _ => {}
        }
        look.hidden |= node.has_attr("hidden");
        let own = node.attr("style").unwrap_or_default();
        for declarations in self.of(node).into_iter().chain([&*own]) {
            apply(declarations, &mut look, around);
        }
        // A script shows such a page once it has loaded.
        look.hidden &= !matches!(name, "html" | "body");
        look
    }

    /// What an element's styles say last of any of these properties, in small letters.
    pub fn value(&self, node: &NodeRef, properties: &[&str]) -> String {
        let own = node.attr("style").unwrap_or_default();
        let mut last = String::new();
        for declarations in self.of(node).into_iter().chain([&*own]) {
            for (property, value) in declarations.split(';').filter_map(|it| it.split_once(':')) {
                if properties.iter().any(|it| property.trim().eq_ignore_ascii_case(it)) {
                    last = value.split('!').next().unwrap_or_default().trim().to_ascii_lowercase();
                }
            }
        }
        last
    }

    fn of(&self, node: &NodeRef) -> Vec<&str> {
        let rules = self.0.iter().filter(|(matcher, _)| node.is_match(matcher));
        rules.map(|(_, declarations)| declarations.as_str()).collect()
    }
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
            "font-family" => look.font = Font::named(value.split(',').next().unwrap_or_default()),
            _ => {}
        }
    }
}

fn without_comments(sheet: &str) -> String {
    let sheet = format!("*/{}", sheet.replace("<!--", "").replace("-->", ""));
    sheet.split("/*").filter_map(|piece| Some(piece.split_once("*/")?.1)).collect()
}
