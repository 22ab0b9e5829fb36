//! Builds the UI, so that one `cargo build` works in a fresh checkout.

use std::{env, error::Error, path::Path, process::Command};

const SOURCES: [&str; 6] = [
    "ui/src",
    "docs/guide",
    "ui/index.html",
    "ui/vite.config.ts",
    "icons/icon.svg",
    "package-lock.json",
];

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../..");
    println!("cargo::rerun-if-changed=build.rs");

    // A debug build reads `ui/dist` from disk as it runs, so an edit to the UI recompiles nothing.
    if env::var("PROFILE")? == "release" {
        for source in SOURCES {
            println!("cargo::rerun-if-changed={}", root.join(source).display());
        }
    } else if root.join("ui/dist/index.html").exists() {
        return Ok(());
    }

    if !root.join("node_modules").exists() {
        npm(&root, &["ci"])?;
    }
    npm(&root, &["run", "build"])
}

fn npm(root: &Path, arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    let status =
        Command::new(program).args(arguments).current_dir(root).status().map_err(|cause| {
            format!("npm did not start ({cause}). Install Node 20.19 or later.")
        })?;
    if !status.success() {
        return Err(format!("`npm {}` failed. Its output is above.", arguments.join(" ")).into());
    }
    Ok(())
}
