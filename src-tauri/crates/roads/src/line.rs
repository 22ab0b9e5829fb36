//! JSON as one word that survives a chat or an email.

use base64::{Engine, engine::general_purpose::URL_SAFE_NO_PAD};
use serde::{Serialize, de::DeserializeOwned};

pub const INVITATION: &str = "city-invitation:";
pub const CREDENTIAL: &str = "city-credential:";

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
    text.to_ascii_lowercase().contains(prefix)
}

/// An email may have broken it into lines, or given it a capital.
pub fn read<T: DeserializeOwned>(prefix: &str, text: &str) -> Option<T> {
    let halves = trimmed(text).split_at_checked(prefix.len());
    let (_, rest) = halves.filter(|(start, _)| start.eq_ignore_ascii_case(prefix))?;
    let word: String = rest.split_whitespace().collect();
    serde_json::from_slice(&decode(&word)?).ok()
}
