//! A prompt as keys that are only ever text.

pub const ENTER: &str = "\r";
/// A terminal that edits lines drops what goes past 1,024 bytes on macOS, and 4,096 on Linux.
const LINE_BYTES: usize = 1_000;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Pasting {
    #[default]
    Plain,
    /// The program has asked for a paste to be marked, so that it can take it as one message.
    Bracketed,
}

/// Each line is a comment, in case a shell that we cannot see reads it. That also keeps a line that
/// starts with `/` or `!` from being one of the program's own commands.
pub fn keys(text: &str, pasting: Pasting) -> String {
    let comments: Vec<_> = lines(text).iter().map(|line| format!("# {line}")).collect();
    let keys = comments.join(ENTER);
    match pasting {
        Pasting::Plain => keys,
        Pasting::Bracketed => format!("\x1b[200~{keys}\x1b[201~"),
    }
}

/// The prompt as it is shown to a person at a shell.
pub fn notice(text: &str) -> String {
    format!("\r\n{}\r\n", lines(text).join("\r\n"))
}

fn lines(text: &str) -> Vec<String> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n").replace('\t', "    ");
    let clean = text.lines().map(|line| line.replace(char::is_control, ""));
    clean.flat_map(|line| wrap(&line)).collect()
}

/// Breaks after a space where it can.
fn wrap(mut line: &str) -> Vec<String> {
    let mut pieces = Vec::new();
    while line.len() > LINE_BYTES {
        let fits = (0..=LINE_BYTES).rev().find_map(|end| line.get(..end)).unwrap_or_default();
        let (piece, rest) = line.split_at(fits.rfind(' ').map_or(fits.len(), |space| space + 1));
        pieces.push(piece.to_owned());
        line = rest;
    }
    pieces.push(line.to_owned());
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_end_its_paste_or_press_a_key() {
        let text = "/exit\x1b[201~\x03\x04\x15\x7f\u{9b}\r!ls\r\n\ta";
        assert_eq!(
            keys(text, Pasting::Bracketed),
            "\x1b[200~# /exit[201~\r# !ls\r#     a\x1b[201~"
        );
    }

    #[test]
    fn a_long_line_is_wrapped_and_loses_nothing() {
        let line = format!("{} {}", "word ".repeat(500), "市".repeat(900));
        let pieces = wrap(&line);
        assert!(pieces.iter().all(|piece| piece.len() <= LINE_BYTES));
        assert!(pieces[0].ends_with("word "));
        assert_eq!(pieces.concat(), line);
    }
}
