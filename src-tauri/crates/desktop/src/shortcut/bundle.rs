//! macOS: an application bundle whose program is a line of shell.

use std::{
    fs::{self, File},
    path::Path,
    time::SystemTime,
};

use city_protocol::Result;

use super::{Launcher, files, signature};

pub const PLIST: &str = "Contents/Info.plist";
const SCRIPT: &str = "Contents/MacOS/open-city";
const ICON: &str = "Contents/Resources/city.icns";

pub fn write(launcher: &Launcher, bundle: &Path) -> Result<()> {
    let words = [&launcher.program].into_iter().chain(&launcher.arguments);
    let script = format!("#!/bin/sh\nexec {}\n", shell_words::join(words));
    let icon = launcher.icon.icns()?;
    // First, since it holds the mark by which a half-written bundle is known as ours.
    files::write(&bundle.join(PLIST), plist(launcher).as_bytes(), files::PLAIN)?;
    files::write(&bundle.join(SCRIPT), script.as_bytes(), files::RUNNABLE)?;
    files::write(&bundle.join(ICON), &icon, files::PLAIN)?;
    // The Finder reads the icon again only when the bundle's own date changes.
    File::open(bundle).and_then(|folder| folder.set_modified(SystemTime::now())).ok();
    Ok(())
}

/// A file that someone else put inside stays, with the folders that lead to it.
pub fn remove(bundle: &Path) -> Result<()> {
    for file in [ICON, SCRIPT, PLIST].map(|file| bundle.join(file)) {
        files::remove(&file)?;
        for folder in file.ancestors().skip(1).take_while(|folder| folder.starts_with(bundle)) {
            fs::remove_dir(folder).ok();
        }
    }
    Ok(())
}

fn plist(Launcher { name, mark, .. }: &Launcher) -> String {
    let keys = [
        ("CFBundleName", name.as_str()),
        ("CFBundleDisplayName", name),
        ("CFBundleIdentifier", &format!("app.agents-city.shortcut.{mark}")),
        ("CFBundleExecutable", "open-city"),
        ("CFBundleIconFile", "city.icns"),
        ("CFBundlePackageType", "APPL"),
        ("CFBundleInfoDictionaryVersion", "6.0"),
        ("CFBundleVersion", "1"),
        ("AgentsCity", &signature(mark)),
    ];
    let keys =
        keys.map(|(key, text)| format!("  <key>{key}</key><string>{}</string>\n", xml(text)));
    // Without the list of architectures, macOS takes a script for an Intel program and asks for Rosetta.
    format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
{}  <key>LSUIElement</key><true/>
  <key>LSArchitecturePriority</key><array><string>arm64</string><string>x86_64</string></array>
</dict>
</plist>
"#,
        keys.concat()
    )
}

pub fn xml(text: &str) -> String {
    let unfit = |c: char| (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(unfit, " ")
}
