//! JSON as one word that survives a chat or an email.

use std::iter;

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Serialize, de::DeserializeOwned};

pub const INVITATION: &str = "city-invitation:";
pub const CREDENTIAL: &str = "city-credential:";
/// A multiple of four, with room for any authority's certificates.
const MAX_CHARS: usize = 1 << 20;

pub fn encode(bytes: impl AsRef<[u8]>) -> String {
    URL_SAFE_NO_PAD.encode(bytes)
}

pub fn decode(text: &str) -> Option<Vec<u8>> {
    URL_SAFE_NO_PAD.decode(text).ok()
}

pub fn write(prefix: &str, value: &impl Serialize) -> String {
    format!("{prefix}{}", encode(serde_json::json!(value).to_string()))
}

/// Without what an editor or a shell puts around it.
pub fn trimmed(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || ['\u{feff}', '"', '\'', '`'].contains(&c))
}

/// Whether a line with this prefix is anywhere in a text.
pub fn is_in(prefix: &str, text: &str) -> bool {
    squeezed(text).to_ascii_lowercase().contains(prefix)
}

/// Each whole line with this prefix. An email may have put words around it, quoted it, broken it
/// anywhere or given it a capital. Only its JSON says where it ends.
pub fn read<T: DeserializeOwned>(prefix: &str, text: &str) -> Vec<T> {
    let text = squeezed(text);
    let read = |(start, _)| {
        let word = text.get(start + prefix.len()..)?.split(':').next()?;
        // Whole groups of four decode, wherever in the last one the line ended.
        let filled = word.chars().chain(iter::repeat('A')).take(word.len().next_multiple_of(4));
        first_value(&decode(&filled.take(MAX_CHARS).collect::<String>())?).ok()
    };
    text.to_ascii_lowercase().match_indices(prefix).filter_map(read).collect()
}

/// The JSON with which these bytes begin.
pub fn first_value<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    T::deserialize(&mut serde_json::Deserializer::from_slice(bytes))
}

/// Only the characters of which a line is made.
fn squeezed(text: &str) -> String {
    text.chars().filter(|c| c.is_ascii_alphanumeric() || "-_:".contains(*c)).collect()
}
