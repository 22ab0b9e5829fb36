//! What a `SKILL.md` says of its skill.

use crate::{
    text::one_line,
    yaml::{self, Mapping, Value},
};

pub const FILE: &str = "SKILL.md";
pub const MAX_BYTES: u64 = 1 << 20;

const MAX_FRONT_BYTES: usize = 16 << 10;
/// The most that every runtime accepts.
const MAX_DESCRIPTION_CHARS: usize = 1024;

/// A `SKILL.md`, however it was saved.
#[derive(Debug)]
pub struct Manifest {
    keys: Mapping,
    body: String,
}

impl Manifest {
    pub fn read(text: &str) -> Self {
        let text = text.replace("\r\n", "\n");
        let lines: Vec<_> = text.trim_start().split_inclusive('\n').collect();
        let mut parts = lines.splitn(3, |line| line.trim_end() == "---");
        let (Some([]), Some(front), Some(body)) = (parts.next(), parts.next(), parts.next()) else {
            return Self { keys: Mapping::new(), body: text };
        };
        let front = front.concat();
        let yaml = (front.len() <= MAX_FRONT_BYTES).then(|| yaml::parse(&front).ok());
        Self { keys: yaml.flatten().unwrap_or_else(|| loosely(&front)), body: body.concat() }
    }

    pub fn name(&self) -> Option<String> {
        self.line("name")
    }

    /// Its own description, or else its first line of prose.
    pub fn description(&self) -> Option<String> {
        let prose = || {
            let mut lines = self.body.lines().filter_map(words);
            lines.find(|line| !line.starts_with('#'))
        };
        let description = self.line("description").or_else(prose)?;
        Some(description.chars().take(MAX_DESCRIPTION_CHARS).collect())
    }

    /// The same skill in the strict form that every runtime loads, under the name of its folder.
    pub fn standard(mut self, name: &str) -> Option<String> {
        let description = self.description()?;
        self.keys.insert("name".into(), name.into());
        self.keys.insert("description".into(), description.into());
        Some(format!("---\n{}---\n{}", yaml::to_string(&self.keys).ok()?, self.body))
    }

    fn line(&self, key: &str) -> Option<String> {
        match self.keys.get(key)? {
            Value::String(text) => words(text),
            Value::Number(number) => Some(number.to_string()),
            _ => None,
        }
    }
}

fn words(text: &str) -> Option<String> {
    Some(one_line(text)).filter(|line| !line.is_empty())
}

/// Front matter that is not quite YAML, most often for a colon in an unquoted description. Each
/// entry is read on its own, and as plain text where that fails.
fn loosely(front: &str) -> Mapping {
    let mut entries: Vec<String> = Vec::new();
    for line in front.split_inclusive('\n') {
        match entries.last_mut() {
            Some(entry) if !line.starts_with(char::is_alphabetic) => entry.push_str(line),
            _ => entries.push(line.to_owned()),
        }
    }
    let read = |entry: &String| {
        let yaml = (entry.len() <= MAX_FRONT_BYTES).then(|| yaml::parse(entry).ok());
        yaml.flatten().or_else(|| {
            let (key, text) = entry.split_once(':')?;
            Some(Mapping::from_iter([(key.trim().into(), words(text)?.into())]))
        })
    };
    entries.iter().filter_map(read).flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn front_matter_reads_the_same_however_it_is_written() {
        for text in [
            "---\nname: tone\ndescription: \"Use when: writing\"\n---\nBody\n",
            "---\r\nname: 'tone'\r\ndescription: >\r\n  Use when:\r\n  writing\r\n---\r\nBody\r\n",
            "\n--- \nname: tone # ours\ndescription: |-\n  Use when:\n  writing\n---\nBody\n",
            "---\nname: \"tone\"\ndescription: Use when: writing\n---\nBody\n",
            "---\n# A note\nname: tone\ndescription: Use when:\n\twriting\n---\nBody\n",
        ] {
            let manifest = Manifest::read(text);
            assert_eq!(manifest.name().as_deref(), Some("tone"), "{text}");
            let expected = "---\nname: tone\ndescription: 'Use when: writing'\n---\nBody\n";
            assert_eq!(manifest.standard("tone").as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn other_keys_and_later_rules_are_kept() {
        let text = "---\nname: a\ndescription: b\nallowed-tools:\n- Read\n---\nOne\n---\nTwo";
        assert_eq!(Manifest::read(text).standard("a").as_deref(), Some(text));
    }

    #[test]
    fn the_first_line_of_prose_stands_in_for_a_description() {
        let manifest = Manifest::read("# Tone\n\nWrite warmly.\nAlways.");
        assert_eq!((manifest.name(), manifest.description()), (None, Some("Write warmly.".into())));
        assert_eq!(Manifest::read("---\nname: a\n---\n# A").standard("a"), None);
    }
}
