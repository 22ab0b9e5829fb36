//! The JSON object that `--input` names.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use city_protocol::{Code, Error, Result, frame::MAX_FRAME_BYTES};
use serde_json::{Map, Value};

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path) -> Result<Map<String, Value>> {
    if path == Path::new("-") {
        return parse(Path::new("standard input"), io::stdin().lock());
    }
    parse(path, File::open(path).map_err(|cause| Error::io("read", path, cause))?)
}

fn parse(name: &Path, source: impl Read) -> Result<Map<String, Value>> {
    let mut bytes = Vec::new();
    let mut source = source.take(MAX_FRAME_BYTES as u64 + 1);
    source.read_to_end(&mut bytes).map_err(|cause| Error::io("read", name, cause))?;
    let name = name.display();
    if bytes.len() > MAX_FRAME_BYTES {
        return Err(Error::new(
            Code::TooLarge,
            format!("The input in {name} is larger than 1 MiB, the most that the bus carries."),
            "Shorten it, or put the long part in a file that the agent can read.",
        ));
    }
    let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    serde_json::from_slice(json).map_err(|cause| {
        Error::new(
            Code::InvalidInput,
            format!("The input in {name} is not a JSON object: {cause}."),
            "Correct it, save it as UTF-8, and run the command again.",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(source: impl Read) -> Result<Map<String, Value>> {
        parse(Path::new("proposal.json"), source)
    }

    #[test]
    fn a_file_saved_on_windows_reads_like_a_clean_one() {
        let saved = parsed("\u{feff}{\r\n\"question\": \"Ship?\"\r\n}".as_bytes());
        assert_eq!(saved.unwrap()["question"], "Ship?");
    }

    #[test]
    fn bad_json_is_placed_by_file_line_and_column() {
        let message = parsed("{\n  \"a\": 1,\n}".as_bytes()).unwrap_err().message;
        assert!(message.contains("proposal.json") && message.contains("line 3 column 1"));
    }

    #[test]
    fn endless_input_is_refused() {
        assert_eq!(parsed(io::repeat(b' ')).unwrap_err().code, Code::TooLarge);
    }
}
