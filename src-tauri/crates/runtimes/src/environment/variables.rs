//! The owner's variables, and the few of them that a runtime is given.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
};

use city_protocol::permission::Grant;

use crate::Launch;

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
    "CLAUDE_SECURESTORAGE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "KIMI_CODE_HOME",
    "OPENCODE_CONFIG",
    "OPENCODE_CONFIG_DIR",
    // Without one, Gemini CLI refuses an account of an organisation.
    "GOOGLE_CLOUD_PROJECT",
    "GOOGLE_CLOUD_PROJECT_ID",
    // Where a version manager's shim finds the real program.
    "ASDF_DATA_DIR",
    "ASDF_DIR",
    "MISE_DATA_DIR",
    "VOLTA_HOME",
    // Windows.
    "CLAUDE_CODE_GIT_BASH_PATH",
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
const OUR_PREFIX: &str = "AGENTS_CITY_";

#[derive(Clone, Default)]
pub struct Variables(BTreeMap<OsString, OsString>);

impl Variables {
    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.0.get(OsStr::new(name)).map(OsString::as_os_str)
    }

    /// The folder that a variable names, if it is a full path.
    pub fn folder(&self, name: &str) -> Option<&Path> {
        self.get(name).map(Path::new).filter(|folder| folder.is_absolute())
    }

    pub fn home(&self) -> Option<&Path> {
        self.folder("HOME").or_else(|| self.folder("USERPROFILE"))
    }

    pub fn path(&self) -> Vec<PathBuf> {
        self.get("PATH").into_iter().flat_map(env::split_paths).collect()
    }

    pub fn set_path(&mut self, folders: Vec<PathBuf>) {
        match join(folders) {
            // An empty PATH stands for the working folder.
            path if path.is_empty() => self.0.remove(OsStr::new("PATH")),
            path => self.0.insert("PATH".into(), path),
        };
    }

    /// Leaves out our own variables, and what an AppImage has added to lead into itself.
    pub fn without_ours(mut self) -> Self {
        self.0.retain(|name, _| !is_ours(name));
        let image = self.folder("APPDIR").filter(|it| it.parent().is_some()).map(Path::to_owned);
        let Some(image) = image else { return self };
        self.0.retain(|_, value| {
            let (inside, outside): (Vec<_>, Vec<_>) =
                env::split_paths(value).partition(|entry| entry.starts_with(&image));
            if !inside.is_empty() {
                *value = join(outside);
            }
            inside.is_empty() || !value.is_empty()
        });
        self
    }

    /// Our own values stand, but the shell's PATH goes first: it has the order that the owner chose.
    pub fn completed_by(&self, shell: Self) -> Self {
        let mut all = shell.without_ours();
        let path = [all.path(), self.path()].concat();
        all.0.extend(self.0.clone());
        all.set_path(path);
        all
    }

    /// The inherited variables, and those that the owner has granted.
    pub fn passed_on(&self, launch: &Launch) -> Self {
        let mut passed = self.clone();
        passed.0.retain(|name, _| is_inherited(name));
        passed.0.extend(launch.grants.iter().filter_map(|grant| {
            let Grant::Variable { name } = grant else { return None };
            let given = launch.values.iter().find(|(given, _)| given == name);
            let value = given.map(|(_, value)| value.expose().as_ref()).or(self.get(name))?;
            (!is_ours(name.as_ref())).then(|| (name.into(), value.to_owned()))
        }));
        passed
    }
}

impl FromIterator<(OsString, OsString)> for Variables {
    fn from_iter<T: IntoIterator<Item = (OsString, OsString)>>(variables: T) -> Self {
        // Windows takes `Path` and `PATH` for one name.
        let spelt = |name: OsString| if cfg!(windows) { name.to_ascii_uppercase() } else { name };
        Self(variables.into_iter().map(|(name, value)| (spelt(name), value)).collect())
    }
}

impl From<Variables> for BTreeMap<OsString, OsString> {
    fn from(variables: Variables) -> Self {
        variables.0
    }
}

/// Folders as a PATH, each once. A relative one would be looked for in the agent's workspace, and
/// one with the separator in its name would be read as two.
pub fn join(mut folders: Vec<PathBuf>) -> OsString {
    let mut seen = BTreeSet::new();
    folders
        .retain(|it| it.is_absolute() && env::join_paths([it]).is_ok() && seen.insert(it.clone()));
    env::join_paths(folders).unwrap_or_default()
}

fn is_ours(name: &OsStr) -> bool {
    name.to_string_lossy().to_ascii_uppercase().starts_with(OUR_PREFIX)
}

fn is_inherited(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_ascii_uppercase();
    INHERITED.contains(&name.as_str())
        || INHERITED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}
