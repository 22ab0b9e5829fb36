//! Shell lines that only read, for the runtimes that have no other way to open a file.
//!
//! Only one plain command with known options counts. Any other line is a command like the rest.

use std::path::PathBuf;

use crate::action::Action;

/// Each program, its one-letter switches, and its options that take a value. None of them writes,
/// runs a program, names a second file or follows links.
const READERS: &[(&str, &str, &[&str])] = &[
    ("cat", "n", &[]),
    ("head", "0123456789", &["-n", "-c"]),
    ("tail", "0123456789", &["-n", "-c"]),
    ("wc", "clmw", &[]),
    ("ls", "1AFahlt", &[]),
    ("sed", "n", &[]),
    ("grep", "EFHcilnrvw", &["-A", "-B", "-C", "-m"]),
    ("rg", "FHScilnvw", &["-A", "-B", "-C", "-m", "-g", "--glob", "-t"]),
];

pub fn recognise(command: &str) -> Option<Action> {
    let (folder, line) = match command.split_once('\n') {
        None => (PathBuf::new(), command),
        Some((first, line)) => match &plain_words(first)?[..] {
            [cd, folder] if cd == "cd" && folder.starts_with('/') => (folder.into(), line),
            _ => return None,
        },
    };
    let mut words = plain_words(line)?.into_iter();
    let program = words.next()?;
    let &(_, switches, options) = READERS.iter().find(|(name, ..)| *name == program)?;
    let (mut operands, mut lists_files) = (Vec::new(), false);
    while let Some(word) = words.next() {
        match word.strip_prefix('-') {
            None => operands.push(word),
            // Some programs take what follows the first operand for a file, even after a dash.
            Some(_) if options.contains(&word.as_str()) => {
                words.next().filter(|value| operands.is_empty() || !value.contains('/'))?;
            }
            Some("-files") if program == "rg" => lists_files = true,
            Some(letters) if letters.chars().all(|letter| switches.contains(letter)) => {}
            Some(_) => return None,
        }
    }
    let leads = matches!(&*program, "sed" | "grep" | "rg") && !lists_files;
    let mut operands = operands.into_iter();
    let lead = if leads { operands.next()? } else { String::new() };
    let mut paths: Vec<_> = operands.map(|path| folder.join(path)).collect();
    if paths.is_empty() {
        paths.push(folder.join("."));
    }
    match &*program {
        "sed" => {
            let lines = lead.strip_suffix('p')?;
            lines.chars().all(|it| it.is_ascii_digit() || it == ',').then(|| Action::read(paths))
        }
        "grep" | "rg" => Some(Action::search(&lead, paths)),
        _ => Some(Action::read(paths)),
    }
}

/// The words of a line in which a shell would expand, redirect and chain nothing.
fn plain_words(line: &str) -> Option<Vec<String>> {
    let mut quote = None;
    for letter in line.chars() {
        match (quote, letter) {
            // Shells differ over a backslash, even between single quotes.
            (_, '\\') | (Some('"'), '$' | '`' | '!') => return None,
            (None, '\'' | '"') => quote = Some(letter),
            (Some(open), _) if letter == open => quote = None,
            (Some(_), _) => {}
            (None, _) if letter.is_alphanumeric() || " -_./,:+@".contains(letter) => {}
            (None, _) => return None,
        }
    }
    shell_words::split(line).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plain_read_names_its_files() {
        for (line, paths) in [
            ("cat 'a b' 市", vec!["a b", "市"]),
            ("sed -n '1,200p' a", vec!["a"]),
            ("head -n 5 a", vec!["a"]),
            ("rg -n 'a|b$' docs -g '*.md'", vec!["docs"]),
            ("rg --files docs", vec!["docs"]),
            ("cd '/my docs'\ngrep -rn tide", vec!["/my docs/."]),
        ] {
            let paths: Vec<_> = paths.into_iter().map(PathBuf::from).collect();
            assert_eq!(recognise(line).map(|it| it.paths), Some(paths), "{line}");
        }
    }

    #[test]
    fn anything_else_is_a_command() {
        for line in [
            "cat a > b",
            "cat a; rm b",
            "cat a\nrm b",
            "cat \"$(rm b)\"",
            "cat ~/a",
            "cat *",
            "./cat a",
            "cat 'a",
            "sed -i 1p a",
            "sed -n 'w b' a",
            "sed -n '1e rm p' a",
            "rg --pre rm a",
            "rg -L a",
            "grep -R a",
            "grep -f list a",
            "",
        ] {
            assert_eq!(recognise(line), None, "{line}");
        }
    }
}
