//! YAML 1.1, as the Polis tool reads and writes it.

mod emit;

use std::{str::FromStr, sync::LazyLock};

use city_protocol::{Time, routing::Tags};
use city_rules::yaml::{self, Mapping, Tag, TaggedValue, Unreadable, Value};
pub use emit::{canonical, plain};
use regex::Regex;

use crate::{Flaw, time};

/// A map whose keys keep their order.
#[derive(Debug, Clone, Default)]
pub struct Yaml(Value);

/// A part of one. What is missing, or of the wrong sort, reads as nothing.
#[derive(Clone, Copy)]
pub struct Node<'a>(&'a Value);

/// Noncharacters, which Unicode keeps for a program's own use.
const WAS_QUOTED: &str = "\u{fdd0}\u{fdef}";

static NULL: Value = Value::Null;
static LIKE_A_DAY: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^([0-9]{1,4}[-/.]){2}[0-9]").expect("the pattern is fixed"));

/// Text that YAML 1.1 takes for a truth value, null, a number or a time, unless it is quoted.
static TYPED: LazyLock<Regex> = LazyLock::new(|| typed("^", "$"));
static QUOTED: LazyLock<Regex> = LazyLock::new(|| typed(r#"(?<text>['"]"#, r#")(?<close>['"])"#));

fn typed(before: &str, after: &str) -> Regex {
    let forms = [
        "[Yy]es|YES|[Nn]o|NO|[Tt]rue|TRUE|[Ff]alse|FALSE|[Oo]n|ON|[Oo]ff|OFF|[Nn]ull|NULL|~|<<|=",
        "[-+]?(0b[01_]+|0[0-7_]*|0x[0-9a-fA-F_]+|[1-9][0-9_]*(:[0-5]?[0-9])*)",
        r"([-+]?[0-9][0-9_]*\.|\.[0-9])[0-9_]*([eE][-+][0-9]+)?",
        r"[-+]?[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*|[-+]?\.(inf|Inf|INF)|\.(nan|NaN|NAN)",
        "[0-9]{4}-[0-9]{2}-[0-9]{2}",
        concat!(
            r"[0-9]{4}(-[0-9]{1,2}){2}([Tt]|[ \t]+)[0-9]{1,2}(:[0-9]{2}){2}(\.[0-9]*)?",
            r"([ \t]*(Z|[-+][0-9]{1,2}(:[0-9]{2})?))?",
        ),
    ];
    Regex::new(&format!("{before}({}){after}", forms.join("|"))).expect("the pattern is fixed")
}

impl Yaml {
    /// `lines_above` is how far down its file the text begins.
    pub fn read(text: &str, lines_above: u32) -> Result<Self, Flaw> {
        let flaw =
            |Unreadable { line, message }| Flaw { line: line.map(|it| it + lines_above), message };
        let marked = QUOTED.replace_all(text, format!("${{text}}{WAS_QUOTED}${{close}}"));
        // A fault is told in the file's own columns and words.
        let read = yaml::parse(&marked).map(tag_bare).or_else(|_| yaml::parse(text));
        let mut value = read.map_err(flaw)?;
        value.apply_merge().map_err(|error| flaw(error.into()))?;
        if !value.is_mapping() && !value.is_null() {
            return Err(Flaw::new("Its YAML must be lines of `key: value`."));
        }
        Ok(Self(value))
    }

    pub fn of(fields: impl serde::Serialize) -> Self {
        Self(yaml::to_value(fields).unwrap_or_default())
    }

    pub fn get(&self, key: &str) -> Node<'_> {
        Node(&self.0).get(key)
    }

    pub fn time_at(&self, key: &str) -> Result<Option<Time>, Flaw> {
        Node(&self.0).time_at(key)
    }

    /// Whether it has the key, be its value null.
    pub fn has(&self, key: &str) -> bool {
        self.0.get(key).is_some()
    }

    /// These fields, and after them those of `was` that they do not name, at every depth.
    pub fn over(self, was: &Self) -> Self {
        Self(overlaid(self.0, &was.0))
    }

    /// Keeps only those entries of a map that `keep` names. With no `key`, the map is the whole.
    pub fn retain(&mut self, key: Option<&str>, keep: impl Fn(&str) -> bool) {
        let map = match key {
            Some(key) => self.0.get_mut(key),
            None => Some(&mut self.0),
        };
        if let Some(Value::Mapping(map)) = map {
            map.retain(|name, _| keep(&Node(name).text().unwrap_or_default()));
        }
    }

    /// Gives a key the value that it has in `was`.
    pub fn keep(&mut self, key: &str, was: &Self) {
        if let (Some(ours), false) = (self.0.get_mut(key), was.get(key).0.is_null()) {
            *ours = was.get(key).0.clone();
        }
    }
}

/// The parser follows YAML 1.2, in which `no` and `2026-01-02` are text however they are written.
/// Such text was marked wherever it was quoted, so what has no mark was bare.
fn tag_bare(value: Value) -> Value {
    let tagged = |tag, value| Value::Tagged(Box::new(TaggedValue { tag, value }));
    match value {
        Value::String(text) if TYPED.is_match(&text) => tagged(Tag::new("bare"), text.into()),
        Value::Sequence(items) => items.into_iter().map(tag_bare).collect(),
        Value::Mapping(map) => Value::Mapping(
            map.into_iter().map(|(key, value)| (unmarked(key), tag_bare(value))).collect(),
        ),
        Value::Tagged(it) => tagged(it.tag, unmarked(it.value)),
        other => unmarked(other),
    }
}

fn unmarked(value: Value) -> Value {
    match value {
        Value::String(text) if text.contains(WAS_QUOTED) => text.replace(WAS_QUOTED, "").into(),
        Value::Sequence(_) | Value::Mapping(_) | Value::Tagged(_) => tag_bare(value),
        other => other,
    }
}

fn overlaid(ours: Value, was: &Value) -> Value {
    let (Value::Mapping(fields), Value::Mapping(earlier)) = (&ours, was) else { return ours };
    let name = |key| Node(key).text().unwrap_or_default().to_lowercase();
    let mut rest: std::collections::HashMap<_, _> =
        earlier.iter().map(|(key, value)| (name(key), value)).collect();
    let mut merged = Mapping::new();
    for (key, value) in fields {
        let was = rest.remove(&name(key)).unwrap_or(&NULL);
        merged.insert(key.clone(), overlaid(value.clone(), was));
    }
    let unknown = earlier.iter().filter(|(key, _)| rest.contains_key(&name(key)));
    merged.extend(unknown.map(|(key, value)| (key.clone(), value.clone())));
    Value::Mapping(merged)
}

impl<'a> Node<'a> {
    pub fn get(self, key: &str) -> Self {
        let mut entries = self.0.as_mapping().into_iter().flatten();
        let found =
            entries.find(|(it, _)| it.as_str().is_some_and(|it| it.eq_ignore_ascii_case(key)));
        Self(found.map_or(&NULL, |(_, value)| value))
    }

    pub fn entries(self) -> impl Iterator<Item = (String, Self)> {
        let entries = self.0.as_mapping().into_iter().flatten();
        entries.filter_map(|(key, value)| Some((Self(key).text()?, Self(value))))
    }

    pub fn items(self) -> impl Iterator<Item = Self> {
        self.0.as_sequence().into_iter().flatten().map(Self)
    }

    /// Trimmed, and never empty.
    pub fn text(self) -> Option<String> {
        let text = match self.0 {
            Value::Bool(truth) => truth.to_string(),
            Value::Number(number) => number.to_string(),
            // A list item with a colon in it, which its writer meant as text.
            Value::Mapping(map) if map.len() == 1 => {
                let (key, value) = self.entries().next()?;
                format!("{key}: {}", value.text().unwrap_or_default())
            }
            other => other.as_str()?.to_owned(),
        };
        Some(text.trim().to_owned()).filter(|text| !text.is_empty())
    }

    pub fn word<T: FromStr>(self) -> Option<T> {
        self.text()?.to_lowercase().parse().ok()
    }

    pub fn is_true(self) -> bool {
        self.word::<String>().is_some_and(|word| ["true", "yes", "on"].contains(&word.as_str()))
    }

    /// Whether it is a time or a number that was written without quotes.
    pub fn is_bare(self) -> bool {
        matches!(self.0, Value::Tagged(_))
    }

    pub fn number(self) -> Option<f64> {
        self.word().filter(|number: &f64| number.is_finite())
    }

    /// From 1 to 5.
    pub fn rating(self) -> Option<u8> {
        self.number().map(|number| number.round().clamp(1.0, 5.0) as u8)
    }

    pub fn time(self) -> Option<Time> {
        time::read(&self.text()?)
    }

    /// The time under a key. Words are none, but figures that cannot be read were meant as one.
    pub fn time_at(self, key: &str) -> Result<Option<Time>, Flaw> {
        let (time, text) = (self.get(key).time(), self.get(key).text().unwrap_or_default());
        if time.is_none() && LIKE_A_DAY.is_match(&text) {
            return Err(Flaw::new(format!(
                "Write its `{key}` as 2027-01-31, or 2027-01-31 17:00."
            )));
        }
        Ok(time)
    }

    /// One text on its own is a list of one.
    pub fn list(self) -> Vec<String> {
        self.items().chain([self]).filter_map(Self::text).collect()
    }

    /// A list, or one text with commas in it.
    pub fn names(self) -> Vec<String> {
        match self.text() {
            Some(text) => text.split(',').map(|name| name.trim().to_owned()).collect(),
            None => self.list(),
        }
    }

    pub fn tags(self) -> Tags {
        self.names().iter().filter_map(|tag| tag.parse().ok()).collect()
    }
}
