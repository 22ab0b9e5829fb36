//! Replaces the prose in a Markdown file, and keeps all that stands around it.

use crate::{
    flat::{BOM, FlatFile},
    prelude::*,
};

const GOAL_SECTIONS: [&str; 2] = ["Current goals", "Current goal"];
pub const GOAL_HEADING: &str = "### O1 — ";

/// A file's text, cut where its front matter ends.
pub struct Prose<'a> {
    head: &'a str,
    body: &'a str,
    keys: Option<FlatFile>,
}

impl<'a> Prose<'a> {
    pub fn new(file: &'a str) -> Self {
        let keys = FlatFile::fenced(Path::new(""), file).ok();
        let body: usize = match &keys {
            Some(keys) => {
                file.split_inclusive('\n').rev().take(keys.body().count()).map(str::len).sum()
            }
            None => file.strip_prefix(BOM).unwrap_or(file).len(),
        };
        let (head, body) = file.split_at(file.len() - body);
        Self { head, body, keys }
    }

    pub fn key(&self, key: &str) -> Option<String> {
        self.keys.as_ref()?.get(key)
    }

    pub fn text(&self) -> String {
        self.body.trim().lines().collect::<Vec<_>>().join("\n")
    }

    /// The whole file, with `text` for its prose.
    pub fn with(&self, text: &str) -> String {
        let mut lines = self.head.split_inclusive('\n').chain(self.body.split_inclusive('\n'));
        let first_line = lines.find(|line| line.ends_with('\n'));
        let ending = if first_line.is_some_and(|it| it.ends_with("\r\n")) { "\r\n" } else { "\n" };
        let mut file = self.head.to_owned();
        match self.keys {
            Some(_) if !file.ends_with('\n') => file.push_str(ending),
            // Text between two rules would otherwise be taken for front matter, and never told.
            None if Prose::new(text).keys.is_some() => file.extend(["---", ending].repeat(2)),
            _ => {}
        }
        file.extend(text.lines().flat_map(|line| [line, ending]));
        file
    }
}

/// Makes `text` the card's goal. Its first line becomes the heading that the format asks for.
pub fn set_goal(card: &mut FlatFile, text: &str) {
    // A larger heading would end the section, and could pass for another of the card's own.
    let lines = text.lines().enumerate().map(|(index, line)| {
        match line.strip_prefix("# ").or(line.strip_prefix("## ")) {
            Some(heading) => format!("### {heading}"),
            None if index == 0 && !line.starts_with("### ") => format!("{GOAL_HEADING}{line}"),
            None => line.to_owned(),
        }
    });
    let mut lines: Vec<_> = [String::new()].into_iter().chain(lines).collect();
    lines.extend((!text.is_empty()).then(String::new));
    let section = card.section(&GOAL_SECTIONS).unwrap_or_else(|| {
        let end = card.body().count();
        lines.splice(..0, [String::new(), format!("## {}", GOAL_SECTIONS[0])]);
        end..end
    });
    card.splice_body(section, lines);
    card.set("goals_defined", !text.is_empty());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_prose_changes_however_the_file_was_saved() {
        for (before, after) in [
            ("", "One  \nTwo\n"),
            ("\u{feff}Old\r\n", "\u{feff}One  \r\nTwo\r\n"),
            ("---\nodd: é # key\n---", "---\nodd: é # key\n---\nOne  \nTwo\n"),
            ("\u{feff}---\r\na: b\r\n---\r\nOld", "\u{feff}---\r\na: b\r\n---\r\nOne  \r\nTwo\r\n"),
        ] {
            assert_eq!(Prose::new(before).with("One  \nTwo"), after);
            assert_eq!(Prose::new(after).text(), "One  \nTwo");
        }
    }

    #[test]
    fn text_that_looks_like_front_matter_stays_text() {
        let text = "---\nname: Rule\n---\nMore";
        assert_eq!(Prose::new(&Prose::new("Old\n").with(text)).text(), text);
    }

    #[test]
    fn a_card_with_no_place_for_a_goal_gains_one() {
        let mut card = FlatFile::fenced(Path::new(""), "---\n---\n# Me").unwrap();
        set_goal(&mut card, "Ship\n## Agents");
        let body = "# Me\n\n## Current goals\n\n### O1 — Ship\n### Agents\n\n";
        assert_eq!(card.text(), format!("---\ngoals_defined: true\n---\n{body}"));
    }
}
