//! Text and lists that are checked as they are read, so that no rule has to check them again.

use std::{borrow::Cow, collections::HashSet, fmt, ops::Deref};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, de, de::IntoDeserializer};
use ts_rs::TS;

pub const MAX_TEXT_CHARS: usize = 64_000;

/// Trimmed text of at most [`MAX_TEXT_CHARS`] characters. It may be empty.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(try_from = "String")]
#[schemars(description = "")]
pub struct Note(String);

/// A [`Note`] that is not empty.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema, TS)]
#[serde(try_from = "String")]
#[schemars(description = "")]
pub struct Text(String);

impl TryFrom<String> for Note {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let text = text.trim();
        match text.chars().count() {
            ..=MAX_TEXT_CHARS => Ok(Self(text.to_owned())),
            count => Err(format!("{TOO_LONG}, and this has {count}")),
        }
    }
}

/// How the refusal of a long text begins.
pub(crate) const TOO_LONG: &str = "text stops at 64,000 characters";

impl TryFrom<String> for Text {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match Note::try_from(text)? {
            note if note.is_empty() => Err("it must not be empty".to_owned()),
            Note(text) => Ok(Self(text)),
        }
    }
}

impl From<Text> for Note {
    fn from(text: Text) -> Self {
        Self(text.0)
    }
}

macro_rules! reads_as_str {
    ($($name:ident),*) => {$(
        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl std::str::FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                text.to_owned().try_into()
            }
        }
    )*};
}
reads_as_str!(Note, Text);

/// A list of texts with no repeats. One text on its own is read as a list of one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, TS)]
pub struct List(Vec<Text>);

/// A [`List`] with at least one item.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(try_from = "List")]
pub struct NonEmpty(List);

impl FromIterator<Text> for List {
    fn from_iter<I: IntoIterator<Item = Text>>(items: I) -> Self {
        let mut seen = HashSet::new();
        Self(items.into_iter().filter(|item| seen.insert(item.clone())).collect())
    }
}

impl TryFrom<List> for NonEmpty {
    type Error = &'static str;

    fn try_from(list: List) -> Result<Self, Self::Error> {
        if list.is_empty() { Err("it needs at least one item") } else { Ok(Self(list)) }
    }
}

impl Deref for List {
    type Target = [Text];

    fn deref(&self) -> &[Text] {
        &self.0
    }
}

impl Deref for NonEmpty {
    type Target = List;

    fn deref(&self) -> &List {
        &self.0
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;

        impl<'de> de::Visitor<'de> for OneOrMany {
            type Value = List;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of texts")
            }

            fn visit_str<E: de::Error>(self, one: &str) -> Result<List, E> {
                Text::deserialize(one.into_deserializer()).map(|text| List(vec![text]))
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, mut items: A) -> Result<List, A::Error> {
                std::iter::from_fn(|| items.next_element::<Text>().transpose()).collect()
            }
        }

        deserializer.deserialize_any(OneOrMany)
    }
}

impl JsonSchema for List {
    fn schema_name() -> Cow<'static, str> {
        "List".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "string" } })
    }
}

impl JsonSchema for NonEmpty {
    fn schema_name() -> Cow<'static, str> {
        "NonEmpty".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "array", "items": { "type": "string" }, "minItems": 1 })
    }
}
