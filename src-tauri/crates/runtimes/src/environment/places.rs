//! Where installers and version managers put programs. An app that is opened from the desktop
//! often has none of these on its PATH.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
};

use super::Variables;
use crate::version::Version;

pub const SYSTEM: &[&str] = &[
    "/opt/homebrew/bin",
    "/usr/local/bin",
    "/home/linuxbrew/.linuxbrew/bin",
    "/opt/local/bin",
    "/run/current-system/sw/bin",
    "/snap/bin",
];

const PLAIN: &[&str] = &[
    ".local/bin",
    "bin",
    ".claude/local",
    ".opencode/bin",
    ".kimi-code/bin",
    ".npm-global/bin",
    ".yarn/bin",
    ".linuxbrew/bin",
    ".nix-profile/bin",
    "AppData/Roaming/npm",
];

struct Manager {
    /// The variable that moves its folder.
    variable: &'static str,
    /// Its folder otherwise, below the home folder.
    usual: &'static [&'static str],
    /// Where its programs are, in its folder. `*` stands for each version of Node.
    programs: &'static [&'static str],
}

const MANAGERS: &[Manager] = &[
    Manager { variable: "BUN_INSTALL", usual: &[".bun"], programs: &["bin"] },
    Manager { variable: "VOLTA_HOME", usual: &[".volta"], programs: &["bin"] },
    Manager {
        variable: "PNPM_HOME",
        usual: &[".local/share/pnpm", "Library/pnpm", "AppData/Local/pnpm"],
        programs: &["", "bin"],
    },
    Manager {
        variable: "NVM_DIR",
        usual: &[".nvm", ".config/nvm"],
        programs: &["versions/node/*/bin"],
    },
    Manager { variable: "nvm_data", usual: &[".local/share/nvm"], programs: &["*/bin"] },
    Manager {
        variable: "FNM_DIR",
        usual: &[".local/share/fnm", ".fnm", "Library/Application Support/fnm"],
        programs: &["aliases/default/bin", "node-versions/*/installation/bin"],
    },
    Manager {
        variable: "MISE_DATA_DIR",
        usual: &[".local/share/mise"],
        programs: &["installs/node/*/bin", "shims"],
    },
    Manager {
        variable: "ASDF_DATA_DIR",
        usual: &[".asdf"],
        programs: &["installs/nodejs/*/bin", "shims"],
    },
];

pub fn in_home(variables: &Variables) -> Vec<PathBuf> {
    let Some(home) = variables.home() else { return Vec::new() };
    let mut folders: Vec<_> = PLAIN.iter().map(|folder| home.join(folder)).collect();
    for manager in MANAGERS {
        let moved = variables.folder(manager.variable).map(Path::to_owned);
        for root in moved.into_iter().chain(manager.usual.iter().map(|usual| home.join(usual))) {
            folders.extend(manager.programs.iter().flat_map(|pattern| expand(&root, pattern)));
        }
    }
    folders
}

/// The folder of the Node that a program was installed with: the program's own, or that of the
/// installation whose `lib/node_modules` it leads into, or the one that our installer put beside it.
pub fn of_its_node(program: &Path) -> Option<PathBuf> {
    let real = fs::canonicalize(program).ok()?;
    let modules = real.ancestors().find(|folder| folder.ends_with("lib/node_modules"));
    let installation = modules.and_then(|modules| Some(modules.parent()?.with_file_name("bin")));
    let node = format!("node{}", std::env::consts::EXE_SUFFIX);
    let own = program.parent().map(Path::to_owned);
    let mut folders = own.into_iter().chain(installation).chain(our_node(&real));
    folders.find(|folder| folder.join(&node).is_file())
}

pub fn our_node(program: &Path) -> Option<PathBuf> {
    let packages = program.ancestors().filter(|folder| folder.ends_with("node_modules")).last()?;
    Some(packages.with_file_name("node.js").join("bin")).filter(|folder| folder.is_dir())
}

/// The newest version comes first.
fn expand(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let Some((above, below)) = pattern.split_once("*/") else { return vec![root.join(pattern)] };
    let mut versions: Vec<_> =
        fs::read_dir(root.join(above)).into_iter().flatten().flatten().collect();
    versions.sort_by_cached_key(|it| Reverse(Version::find(&it.file_name().to_string_lossy())));
    versions.iter().map(|version| version.path().join(below)).collect()
}
