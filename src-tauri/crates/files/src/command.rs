//! A command line that the owner typed, as a program and its arguments.

/// `None` if a quote is never closed. On Windows a backslash is part of a path.
pub fn split(line: &str) -> Option<Vec<String>> {
    let line = if cfg!(windows) { keeping_backslashes(line) } else { line.to_owned() };
    shell_words::split(&line).ok()
}

/// Doubles each that a POSIX shell would eat. `\'` stays, since that is how an apostrophe is quoted.
fn keeping_backslashes(line: &str) -> String {
    let (mut kept, mut quote, mut letters) = (String::new(), None, line.chars().peekable());
    while let Some(letter) = letters.next() {
        kept.push(letter);
        match (letter, quote) {
            ('\\', None) => kept.push(letters.next_if_eq(&'\'').unwrap_or('\\')),
            ('\\', Some('"')) => kept.push('\\'),
            ('\'' | '"', None) => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            _ => {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_of_windows_keeps_its_backslashes_however_it_is_quoted() {
        let words = [r"C:\Users\O'Neil\my tools\a.exe", r"\\server\share\", r"D:\b"];
        let typed = r#""C:\Users\O'Neil\my tools\a.exe" "\\server\share\" D:\b"#;
        for line in [typed.to_owned(), shell_words::join(words)] {
            assert_eq!(shell_words::split(&keeping_backslashes(&line)).unwrap(), words);
        }
    }
}
