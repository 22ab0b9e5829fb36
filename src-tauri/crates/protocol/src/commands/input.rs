//! Reading a command's input, and saying what is wrong with it.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Code, Error, Result, text::TOO_LONG};

/// Reads a command's input. A refusal names the field at fault.
pub fn read_input<T: DeserializeOwned>(input: Value) -> Result<T> {
    let input = if input.is_null() { Map::new().into() } else { input };
    serde_path_to_error::deserialize(input).map_err(|error| {
        let cause: String = error.inner().to_string().chars().take(600).collect();
        let path: String = error.path().to_string().chars().take(80).collect();
        let named = if path == "." { "The input".to_owned() } else { format!("`{path}`") };
        let (code, hint, owner_hint) = if cause.starts_with(TOO_LONG) {
            let hint = "Shorten it, or put the long part in a file and name that file.";
            (Code::TooLarge, hint, "Shorten it, or put the long part in a file.")
        } else {
            (
                Code::InvalidInput,
                "Correct that field and send it again.",
                "Correct it and try again.",
            )
        };
        let missing = cause.strip_prefix("missing field `").and_then(|it| it.split('`').next());
        let field = match missing {
            Some(name) if path == "." => name.to_owned(),
            Some(name) => format!("{path}.{name}"),
            None => path,
        };
        let error = Error::new(code, format!("{named} was refused: {cause}."), hint);
        error.at(field, needed(&cause)).owner_hint(owner_hint)
    })
}

/// What the field must be, without the words of serde, which names Rust's types.
fn needed(cause: &str) -> String {
    let expected = cause.rsplit_once(", expected ").map_or("", |(_, it)| it);
    let is_too_large = cause.starts_with("invalid value: integer") && !cause.contains("`-");
    let sentence = match expected {
        _ if cause.starts_with(TOO_LONG) => "It is longer than 64,000 characters.",
        _ if cause.starts_with("missing field") || cause.starts_with("invalid type: null") => {
            "It must be filled in."
        }
        "u8" | "u16" | "u32" | "u64" | "usize" if is_too_large => "That number is too large.",
        "u8" | "u16" | "u32" | "u64" | "usize" => "It must be a whole number, and not below 0.",
        "i32" | "i64" => "It must be a whole number.",
        "f32" | "f64" => "It must be a number.",
        _ if cause.starts_with("unknown variant") => "It must be one of the choices.",
        // The checks of our own types are written as clauses.
        _ if cause.starts_with("it ") => return cause.replacen("it", "It", 1) + ".",
        _ if cause.starts_with("a tag is") => return cause.replace("a tag is", "Each is") + ".",
        _ if cause.starts_with("`` is not") => "It must be filled in.",
        _ => "It was not understood.",
    };
    sentence.to_owned()
}
