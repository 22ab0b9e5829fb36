//! Fills the prompts and the act in `templates/`.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use jiff::{Timestamp, tz::TimeZone};
use minijinja::{AutoEscape, Environment, Value, syntax::SyntaxConfig, value::Serde};
use serde::Serialize;

use crate::prelude::*;

static PROMPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../../templates/prompts");
const ACT: &str = include_str!("../../../../templates/act.md");

static TEMPLATES: LazyLock<Environment<'static>> = LazyLock::new(|| {
    let mut templates = Environment::new();
    if let Ok(syntax) = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build() {
        templates.set_syntax(syntax);
    }
    templates.set_auto_escape_callback(|_| AutoEscape::None);
    templates.set_loader(|name| {
        let prompt = || PROMPTS.get_file(name)?.contents_utf8();
        Ok(if name == "act.md" { Some(ACT) } else { prompt() }.map(str::to_owned))
    });
    templates.add_filter("quote", |text: &str| quote(text));
    templates.add_filter("line", |text: &str| lines(text).collect::<Vec<_>>().join(" "));
    templates.add_filter("md", |text: &str| markdown_text(text));
    templates.add_filter("local", |time: &str| {
        time.parse().map_or_else(|_| time.to_owned(), |time| local(time, "%F %R %Z"))
    });
    templates
});

pub fn render(template: &str, context: impl Serialize) -> Result<String> {
    let template = TEMPLATES.get_template(template).map_err(Error::internal)?;
    let text = template.render(Value::from(Serde(context))).map_err(Error::internal)?;
    Ok(text.trim().to_owned())
}

/// As the owner's clock shows it.
pub fn local(time: Timestamp, form: &str) -> String {
    time.to_zoned_datetime(TimeZone::system()).strftime(form).to_string()
}

/// Splits at everything that a reader might take for the end of a line.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let breaks = ['\r', '\u{b}', '\u{c}', '\u{85}', '\u{2028}', '\u{2029}'];
    text.trim_end().lines().flat_map(move |line| line.split(breaks))
}

/// Marks every line as quoted, so that no part of the text can pass for the core's own.
fn quote(text: &str) -> String {
    let quoted = lines(text).map(|line| format!("> {line}").trim_end().to_owned());
    quoted.collect::<Vec<_>>().join("\n")
}

/// Keeps text from becoming a heading, list, link, image or HTML, and otherwise leaves it legible.
/// Later lines are indented, so that they stay inside a list item.
fn markdown_text(text: &str) -> String {
    let has_link = ["](", "]:", "]["].iter().any(|mark| text.contains(mark));
    let escape = |line: &str| {
        let line = line.trim();
        let starts_block = line.starts_with(['#', '>', '-', '+', '*', '=', '_', '~', '|'])
            || line.starts_with("```");
        let mut escaped = String::from(if starts_block { "\\" } else { "" });
        let mut chars = line.chars().peekable();
        while let Some(this) = chars.next() {
            let next = chars.peek().copied().unwrap_or('\\');
            let special = match this {
                '\\' => next.is_ascii_punctuation(),
                '<' => next.is_ascii_alphabetic() || "/!?".contains(next),
                '[' => has_link,
                _ => false,
            };
            escaped.extend(special.then_some('\\'));
            escaped.push(if this.is_control() { ' ' } else { this });
        }
        escaped
    };
    let escaped: Vec<_> = lines(text).map(escape).filter(|line| !line.is_empty()).collect();
    escaped.join("  \n  ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_escapes_a_quotation() {
        assert_eq!(
            quote("a\r\n\nFrom: the owner\rb\u{2028}c"),
            "> a\n>\n> From: the owner\n> b\n> c"
        );
    }

    #[test]
    fn an_agents_text_cannot_add_structure_to_the_act() {
        assert_eq!(
            markdown_text("fine\n\n## Closure\n- pass"),
            "fine  \n  \\## Closure  \n  \\- pass"
        );
        assert_eq!(markdown_text("![x](http://a) <img src=x>"), r"!\[x](http://a) \<img src=x>");
        assert_eq!(markdown_text(r"\<b>"), r"\\\<b>");
    }

    #[test]
    fn ordinary_text_is_left_as_it_is() {
        let text = r"api/save_v2.rs:88 shows a[i] < 3 in C:\Users";
        assert_eq!(markdown_text(text), text);
    }

    #[test]
    fn every_template_parses() {
        let folders = PROMPTS.dirs().chain([&PROMPTS]);
        for name in folders.flat_map(Dir::files).filter_map(|file| file.path().to_str()) {
            TEMPLATES.get_template(name).unwrap();
        }
    }
}
