//! Linux: a desktop entry, by freedesktop.org's specification.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use city_protocol::Result;
use sha2::{Digest, Sha256};

use super::{Desktop, Launcher, files, signature, spelt};

const ICON_SIZE: u32 = 256;
const RESERVED: &str = " \t\n\r\"'\\><~|&;$*?#()`";

/// Gives the icon's path.
pub fn write(desk: &Desktop, launcher: &Launcher, path: &Path) -> Result<PathBuf> {
    let icon = launcher.icon.png(ICON_SIZE)?;
    let icon = files::write_icon(&desk.icons, &launcher.mark, &icon, "png")?;
    let text = text(&[
        ("Type", "Application"),
        ("Name", &launcher.name),
        ("Comment", "Open this city in City Hall"),
        ("Exec", &command_line(&launcher.program, &launcher.arguments)),
        ("Icon", &spelt(&icon)?),
        ("Terminal", "false"),
        ("Categories", "Office;"),
        ("X-Agents-City", &signature(&launcher.mark)),
    ]);
    files::write(path, text.as_bytes(), files::RUNNABLE)?;
    if path.parent() != desk.menu.as_deref() {
        trust(path, &text);
    }
    Ok(icon)
}

pub fn text(keys: &[(&str, &str)]) -> String {
    let lines = keys.iter().map(|(key, value)| format!("{key}={}\n", escaped(value)));
    format!("[Desktop Entry]\n{}", lines.collect::<String>())
}

/// KDE asks only that the file be executable. GNOME and Xfce each want a note of their own, and a
/// desktop that keeps no such notes asks for none.
fn trust(path: &Path, text: &str) {
    let checksum = hex::encode(Sha256::digest(text));
    for note in [["metadata::trusted", "true"], ["metadata::xfce-exe-checksum", &checksum]] {
        Command::new("gio").arg("set").arg(path).args(note).output().ok();
    }
}

pub fn command_line(program: &str, arguments: &[String]) -> String {
    // The specification forbids `=` in the program's path, and GLib looks for it with `%` doubled.
    let relay: &[&str] =
        if program.contains(['=', '%']) { &["/bin/sh", "-c", r#"exec "$0" "$@""#] } else { &[] };
    let words = [program].into_iter().chain(arguments.iter().map(String::as_str));
    relay.iter().copied().chain(words).map(quoted).collect::<Vec<_>>().join(" ")
}

/// Quotes only where it must, since `xdg-open` stumbles over quotes on some desktops.
fn quoted(word: &str) -> String {
    let word = word.replace('%', "%%");
    if !word.is_empty() && !word.contains(|c| RESERVED.contains(c)) {
        return word;
    }
    let escape = |word: String, c| word.replace(c, &format!("\\{c}"));
    format!("\"{}\"", ['\\', '"', '`', '$'].into_iter().fold(word, escape))
}

fn escaped(value: &str) -> String {
    let value = value.replace('\\', r"\\").replace('\n', r"\n");
    value.replace('\t', r"\t").replace('\r', r"\r").replace(char::is_control, " ")
}
