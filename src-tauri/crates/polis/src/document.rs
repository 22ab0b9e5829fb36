//! Markdown under a block of YAML, of which people and other tools write parts too.

use std::fmt;

use city_rules::text::one_line;

use crate::{
    Flaw,
    yaml::{self, Yaml},
};

const BEGIN: &str = "<!-- City Hall writes what follows. -->";
const END: &str = "<!-- End of what City Hall writes. -->";

#[derive(Debug, Default)]
pub struct Document {
    pub front: Yaml,
    pub body: String,
}

impl Document {
    /// The YAML may be left out.
    pub fn read(text: &str) -> Result<Self, Flaw> {
        let mut lines = text.trim_start().lines();
        let is_fence = |line: &str| line.trim_end() == "---";
        if !lines.next().is_some_and(is_fence) {
            return Ok(Self { front: Yaml::default(), body: text.trim().to_owned() });
        }
        let mut lines: Vec<_> = lines.collect();
        let end = lines.iter().position(|line| is_fence(line));
        let end = end.ok_or_else(|| Flaw::new("Its YAML has no closing `---` line."))?;
        let body = lines.split_off(end + 1).join("\n").trim().to_owned();
        lines[end] = "";
        Ok(Self { front: Yaml::read(&lines.join("\n"), 1)?, body })
    }

    /// What to write over. The scribe never writes over a record that cannot be read.
    pub fn or_empty(text: Option<&str>) -> Self {
        text.and_then(|text| Self::read(text).ok()).unwrap_or_default()
    }

    pub fn title(&self) -> Option<String> {
        self.body.lines().find_map(|line| line.strip_prefix("# ")).map(|it| it.trim().to_owned())
    }

    /// The body without a title on its first line.
    pub fn below_title(&self) -> &str {
        match self.body.starts_with("# ") {
            true => self.body.split_once('\n').map_or("", |(_, rest)| rest.trim()),
            false => &self.body,
        }
    }

    /// The lines of a heading such as `## Intent`, down to the next that is as high.
    fn span(&self, heading: &str) -> Option<(usize, usize)> {
        let depth = |line: &str| line.split_once(' ').map(|(marks, _)| marks.to_owned());
        let ours = depth(heading)?;
        let start = self.body.lines().position(|it| it.trim().eq_ignore_ascii_case(heading))?;
        let mut is_code = false;
        let below = self.body.lines().skip(start + 1).take_while(|line| {
            is_code ^= line.starts_with("```");
            is_code || !depth(line).is_some_and(|it| !it.is_empty() && ours.starts_with(&it))
        });
        Some((start, start + 1 + below.count()))
    }

    pub fn section(&self, heading: &str) -> Option<String> {
        let (start, end) = self.span(heading)?;
        let lines: Vec<_> = self.body.lines().take(end).skip(start + 1).collect();
        Some(lines.join("\n").trim().to_owned())
    }

    /// Replaces a section, or adds it at the end.
    pub fn set_section(&mut self, heading: &str, text: &str) {
        let mut lines: Vec<_> = self.body.lines().collect();
        let new = [heading, "", text.trim(), ""];
        match self.span(heading) {
            Some((start, end)) => drop(lines.splice(start..end, new)),
            None => lines.extend([""].into_iter().chain(new)),
        }
        self.body = lines.join("\n").trim().to_owned();
    }
}

impl fmt::Display for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "---\n{}---\n\n{}", yaml::plain(&self.front), self.body.trim())
    }
}

pub fn has_block(text: &str) -> bool {
    split_block(text).is_some()
}

fn split_block(text: &str) -> Option<(&str, &str)> {
    let (before, rest) = text.rsplit_once(BEGIN)?;
    Some((before, rest.split_once(END)?.1))
}

/// `text` with `ours` in its marked block, or in a new one at its end. No other byte changes.
pub fn with_block(text: &str, ours: &str) -> String {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let block = format!("{BEGIN}\n{}\n{END}", ours.trim().replace("<!--", "<!-\\-"));
    let block = block.replace('\n', newline);
    if let Some((before, after)) = split_block(text) {
        return [before, &block, after].concat();
    }
    let gap = if text.is_empty() { 0 } else { 2 - usize::from(text.ends_with('\n')) };
    [text, &newline.repeat(gap), &block, newline].concat()
}

fn is_structure(line: &str) -> bool {
    let line = line.trim_start_matches('\\');
    ["#", "```", "<<<<<<<", ">>>>>>>"].iter().any(|mark| line.trim_start().starts_with(mark))
}

/// Keeps text from opening a section, or passing for a merge conflict.
pub fn escaped(text: &str) -> String {
    let lines = text.trim().lines().flat_map(|line| line.split('\r'));
    let lines = lines.map(|line| format!("{}{line}", if is_structure(line) { "\\" } else { "" }));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn unescaped(text: &str) -> String {
    let lines = text.trim().lines();
    let lines = lines.map(|it| it.strip_prefix('\\').filter(|it| is_structure(it)).unwrap_or(it));
    lines.collect::<Vec<_>>().join("\n")
}

pub fn bullets(items: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let items = items.into_iter().map(|item| format!("- {}\n", one_line(item.as_ref())));
    Some(items.collect::<String>()).filter(|it| !it.is_empty()).unwrap_or("None.".to_owned())
}
