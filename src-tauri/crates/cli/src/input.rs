//! What does not come on the command line: the JSON object that `--input` names, and secrets.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    path::Path,
};

use city_protocol::{Code, Error, Result, Secret, frame::MAX_FRAME_BYTES};
use serde_json::{Map, Value};

/// Reads a file, or standard input for `-`.
pub fn read(path: &Path) -> Result<Map<String, Value>> {
    if path == Path::new("-") {
        return parse(Path::new("standard input"), io::stdin().lock());
    }
    parse(path, File::open(path).map_err(|cause| Error::io("read", path, cause))?)
}

/// Reads a secret from standard input, since a command line is seen by every process. In a
/// terminal it asks, and does not show what is typed.
pub fn secret(what: &str) -> Result<Secret> {
    let name = Path::new("standard input");
    if io::stdin().is_terminal() {
        let typed = rpassword::prompt_password(format!("{what} (it is not shown): "));
        return secret_in(name, typed.map_err(|it| Error::io("read", name, it))?.as_bytes());
    }
    secret_in(name, io::stdin().lock())
}

fn secret_in(name: &Path, source: impl Read) -> Result<Secret> {
    let text = String::from_utf8(bounded(name, source)?).unwrap_or_default();
    match text.trim_end_matches(['\r', '\n']) {
        "" => Err(Error::new(
            Code::InvalidInput,
            "No secret came on standard input, as UTF-8 text.",
            "Pipe it in, or run the command in a terminal and paste it.",
        )),
        secret => Ok(secret.to_owned().into()),
    }
}

/// All of a source, without its byte order mark.
fn bounded(name: &Path, source: impl Read) -> Result<Vec<u8>> {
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
    Ok(city_files::text::decode(&bytes).map_or(bytes, String::into_bytes))
}

fn parse(name: &Path, source: impl Read) -> Result<Map<String, Value>> {
    serde_json::from_slice(&bounded(name, source)?).map_err(|cause| {
        let name = name.display();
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
    fn a_secret_loses_only_what_a_file_or_a_pipe_adds() {
        let read = |text: &str| secret_in(Path::new("-"), text.as_bytes());
        assert_eq!(read("\u{feff} two\nlines \r\n").unwrap().expose(), " two\nlines ");
        assert_eq!(read("\n").unwrap_err().code, Code::InvalidInput);
    }

    #[test]
    fn endless_input_is_refused() {
        assert_eq!(parsed(io::repeat(b' ')).unwrap_err().code, Code::TooLarge);
    }
}
