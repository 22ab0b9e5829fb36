//! Where runtimes are found, and what they may learn of our environment.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

use city_protocol::{Code, Error, Result, agent::Runtime};

use crate::{Launch, failure};

/// Where the makers' installers put their programs. An app that is opened from the desktop often
/// has none of these on its PATH.
const HOME_FOLDERS: &[&str] = &[
    ".local/bin",
    ".claude/local",
    ".opencode/bin",
    ".bun/bin",
    ".npm-global/bin",
    ".volta/bin",
    "AppData/Roaming/npm",
];
const SYSTEM_FOLDERS: &[&str] = &["/opt/homebrew/bin", "/usr/local/bin"];

/// All that a runtime inherits. A stray API key would move a subscription onto paid use.
const INHERITED: &[&str] = &[
    // The user and the locale.
    "HOME",
    "USER",
    "LOGNAME",
    "SHELL",
    "PATH",
    "TMPDIR",
    "TZ",
    "LANG",
    "LANGUAGE",
    // The way to the network.
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "NO_PROXY",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NODE_EXTRA_CA_CERTS",
    // Where the runtimes keep their own settings and sign-in.
    "CLAUDE_CONFIG_DIR",
    "OPENCODE_CONFIG",
    "OPENCODE_CONFIG_DIR",
    // Windows.
    "USERPROFILE",
    "USERNAME",
    "HOMEDRIVE",
    "HOMEPATH",
    "APPDATA",
    "LOCALAPPDATA",
    "PROGRAMDATA",
    "PROGRAMFILES",
    "SYSTEMROOT",
    "SYSTEMDRIVE",
    "WINDIR",
    "COMSPEC",
    "PATHEXT",
    "TEMP",
    "TMP",
];
const INHERITED_PREFIXES: &[&str] = &["LC_", "XDG_"];

/// A runtime's program as it would be started with no cage.
#[derive(Clone)]
pub struct Program {
    pub path: PathBuf,
    /// The rest of an `acp:` or `terminal:` command line.
    pub args: Vec<String>,
    /// Its whole environment.
    pub variables: BTreeMap<OsString, OsString>,
}

#[derive(Clone)]
pub struct Environment {
    search_path: Vec<PathBuf>,
    inherited: BTreeMap<OsString, OsString>,
}

impl Environment {
    pub fn new(variables: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let mut inherited: BTreeMap<_, _> = variables.into_iter().collect();
        let search_path = search_path(&inherited);
        inherited.retain(|name, _| is_inherited(name));
        Self { search_path, inherited }
    }

    pub async fn program(&self, launch: &Launch) -> Result<Program> {
        let (name, args) = match &launch.runtime {
            Runtime::Acp(line) | Runtime::Terminal(line) => split(line)?,
            named => (named.to_string(), Vec::new()),
        };
        let path =
            self.find(&name).ok_or_else(|| failure::not_installed(&launch.runtime, &name))?;
        Ok(Program { path, args, variables: self.inherited.clone() })
    }

    pub fn find(&self, program: &str) -> Option<PathBuf> {
        // Never relative to the workspace, which the agent can write.
        which::which_in(program, env::join_paths(&self.search_path).ok(), "/").ok()
    }
}

fn search_path(environment: &BTreeMap<OsString, OsString>) -> Vec<PathBuf> {
    let variable = |wanted: &str| {
        let mut variables = environment.iter();
        variables.find_map(|(name, value)| name.eq_ignore_ascii_case(wanted).then_some(value))
    };
    if let Some(only) = variable("AGENTS_CITY_RUNTIME_PATH") {
        return env::split_paths(only).filter_map(|path| std::path::absolute(path).ok()).collect();
    }
    let home = variable("HOME").or_else(|| variable("USERPROFILE")).map(Path::new);
    let path = variable("PATH").into_iter().flat_map(env::split_paths);
    path.chain(HOME_FOLDERS.iter().filter_map(|folder| Some(home?.join(folder))))
        .chain(SYSTEM_FOLDERS.iter().map(PathBuf::from))
        .filter(|folder| folder.is_absolute())
        .collect()
}

fn is_inherited(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_uppercase();
    INHERITED.contains(&name.as_str())
        || INHERITED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

fn split(line: &str) -> Result<(String, Vec<String>)> {
    let mut words = shell_words::split(line).unwrap_or_default().into_iter();
    let program = words.next().ok_or_else(|| {
        Error::new(
            Code::RuntimeFailed,
            format!("The command `{line}` names no program, or has a quote that is never closed."),
            "Correct it in the agent's settings.",
        )
    })?;
    Ok((program, words.collect()))
}

#[cfg(test)]
#[cfg(unix)]
mod tests {
    use std::{fs, os::unix::fs::PermissionsExt};

    use super::*;

    fn host(variables: &[(&str, &Path)]) -> Environment {
        Environment::new(variables.iter().map(|&(name, value)| (name.into(), value.into())))
    }

    fn install(path: PathBuf) -> PathBuf {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, "").unwrap();
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    #[test]
    fn the_runtime_path_replaces_the_path_and_the_usual_folders() {
        let home = tempfile::tempdir().unwrap();
        let home = home.path();
        let on_path = install(home.join("tools/claude"));
        let usual = install(home.join(".opencode/bin/opencode"));
        let pinned = install(home.join("pinned/claude"));
        let (path, only) = (home.join("tools"), home.join("pinned"));
        let found = |variables: &[(&str, &Path)]| {
            ["claude", "opencode"].map(|program| host(variables).find(program))
        };

        assert_eq!(found(&[("HOME", home), ("PATH", &path)]), [Some(on_path), Some(usual)]);
        assert_eq!(
            found(&[("HOME", home), ("PATH", &path), ("AGENTS_CITY_RUNTIME_PATH", &only)]),
            [Some(pinned), None]
        );
    }

    #[test]
    fn keys_and_our_own_variables_are_not_inherited() {
        let names = [
            "AGENTS_CITY_TOKEN",
            "ANTHROPIC_API_KEY",
            "HOME",
            "LC_ALL",
            "LD_LIBRARY_PATH",
            "OPENAI_API_KEY",
            "https_proxy",
        ];
        let host = host(&names.map(|name| (name, Path::new("/x"))));
        assert_eq!(Vec::from_iter(host.inherited.into_keys()), ["HOME", "LC_ALL", "https_proxy"]);
    }
}
