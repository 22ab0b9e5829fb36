//! Windows: a link to the program itself, or to `wsl.exe`, which starts it in its distribution.

use std::path::{Path, PathBuf};

use city_protocol::{Code, Error, Result};

use super::{Desktop, Launcher, Wsl, files, link::Link, signature, spelt};

/// Gives the icon's path.
pub fn write_native(desk: &Desktop, launcher: &Launcher, path: &Path) -> Result<PathBuf> {
    let icon = files::write_icon(&desk.icons, &launcher.mark, &launcher.icon.ico()?, "ico")?;
    let words = launcher.arguments.iter().map(String::as_str);
    write_link(launcher, &launcher.program, &command_line(words), &spelt(&icon)?, path)?;
    Ok(icon)
}

/// Gives the icon's path. A batch file has no icon.
pub fn write_for_wsl(
    desk: &Desktop,
    wsl: &Wsl,
    launcher: &Launcher,
    path: &Path,
) -> Result<Option<PathBuf>> {
    let distribution = wsl.distribution.iter().flat_map(|name| ["--distribution", name]);
    let user = wsl.user.iter().flat_map(|name| ["--user", name]);
    // `--exec` starts no shell, so only Windows' own quoting applies.
    let words = distribution.chain(user).chain(["--exec", &launcher.program]);
    let arguments = command_line(words.chain(launcher.arguments.iter().map(String::as_str)));
    let Some(windows) = &wsl.windows else {
        return files::write(path, batch(launcher, &arguments)?.as_bytes(), files::PLAIN)
            .map(|()| None);
    };
    let icon = files::write_icon(&desk.icons, &launcher.mark, &launcher.icon.ico()?, "ico")?;
    let seen = format!(r"{}\{}", windows.icons, icon.file_name().unwrap_or_default().display());
    write_link(launcher, &format!(r"{}\wsl.exe", windows.system), &arguments, &seen, path)?;
    Ok(Some(icon))
}

fn write_link(
    launcher: &Launcher,
    target: &str,
    arguments: &str,
    icon: &str,
    path: &Path,
) -> Result<()> {
    let description = &signature(&launcher.mark);
    let link = Link { target, arguments, description, icon, has_console: true };
    files::write(path, &link.bytes()?, files::PLAIN)
}

fn batch(launcher: &Launcher, arguments: &str) -> Result<String> {
    if arguments.contains(char::is_control) {
        return Err(Error::new(
            Code::InvalidInput,
            "A .cmd file cannot hold a path that has a line break or a tab in it.",
            "Rename that folder, or turn on WSL's interop, then try again.",
        ));
    }
    // With the quotes escaped too, cmd.exe sees no quoted part, and so honours every caret.
    let escape = |line: String, c| line.replace(c, &format!("^{c}"));
    let arguments = r#"^"&|<>()"#.chars().fold(arguments.replace('%', "%%"), escape);
    let lines = [
        "@echo off",
        &format!("rem {}", signature(&launcher.mark)),
        "setlocal DisableDelayedExpansion",
        "chcp 65001 >nul",
        &format!(r#""%SystemRoot%\System32\wsl.exe" {arguments}"#),
        "if errorlevel 1 pause",
    ];
    Ok(lines.join("\r\n") + "\r\n")
}

/// Words as `CommandLineToArgvW` reads them back.
pub fn command_line<'a>(words: impl Iterator<Item = &'a str>) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || r"-_./\:=".contains(c);
    let word = |word: &str| {
        if word.chars().all(is_plain) {
            return word.to_owned();
        }
        // Explorer expands `%NAME%` in a link, and has no escape for it. It leaves `%"NAME"%` alone.
        word.split('%').map(quoted).collect::<Vec<_>>().join("%")
    };
    words.map(word).collect::<Vec<_>>().join(" ")
}

/// Backslashes count double only before a quote.
fn quoted(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let doubled = |part: &str| {
        format!("{part}{}", r"\".repeat(part.len() - part.trim_end_matches('\\').len()))
    };
    format!("\"{}\"", text.split('"').map(doubled).collect::<Vec<_>>().join(r#"\""#))
}
