//! Where runtimes are found, and what they may learn of our environment.

use std::{
    collections::BTreeMap,
    env,
    ffi::{OsStr, OsString},
    path::{Path, PathBuf},
    time::Duration,
};

use city_protocol::{
    Code, Error, Result,
    agent::{Runtime, RuntimeStatus},
};
use tokio::process::Command;

use crate::{Launch, Started, ToolServer, acp, claude, failure};

const START_LIMIT: Duration = Duration::from_secs(120);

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

/// This computer, as a place to run agents.
#[derive(Debug, Clone)]
pub struct Host {
    search_path: Vec<PathBuf>,
    inherited: BTreeMap<OsString, OsString>,
}

impl Host {
    pub fn new(environment: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        let mut inherited: BTreeMap<_, _> = environment.into_iter().collect();
        let search_path = search_path(&inherited);
        inherited.retain(|name, _| is_inherited(name));
        Self { search_path, inherited }
    }

    /// Which of the runtimes that we can start are installed. It starts no process.
    pub fn survey(&self) -> Vec<RuntimeStatus> {
        let status = |runtime: Runtime| RuntimeStatus {
            name: failure::name(&runtime).to_owned(),
            path: self.find(&runtime.to_string()),
            runtime,
        };
        [Runtime::Claude, Runtime::OpenCode].map(status).into()
    }

    /// Starts a runtime, in the conversation `resume` if that still exists and otherwise in a new
    /// one. Dropping the future kills whatever it has started.
    pub async fn start(
        &self,
        launch: &Launch,
        tools: &ToolServer,
        resume: Option<&str>,
    ) -> Result<Started> {
        let command = |program| self.command(launch, program);
        let start = async {
            match &launch.runtime {
                Runtime::Claude => claude::start(|| command("claude"), launch, tools, resume).await,
                Runtime::OpenCode => {
                    let command = acp::opencode::configure(command("opencode")?, launch).await?;
                    acp::start(command, launch, tools, resume, None).await
                }
                Runtime::Acp(line) => {
                    let (program, args) = split(line)?;
                    let mut command = self.command(launch, &program)?;
                    command.args(args);
                    acp::start(command, launch, tools, resume, Some(&launch.instructions)).await
                }
                other => Err(failure::not_supported(other)),
            }
        };
        let started = tokio::time::timeout(START_LIMIT, start).await;
        started.map_err(|_| failure::too_slow(&launch.runtime))?
    }

    fn find(&self, program: &str) -> Option<PathBuf> {
        // Never relative to the workspace, which the agent can write.
        which::which_in(program, env::join_paths(&self.search_path).ok(), "/").ok()
    }

    fn command(&self, launch: &Launch, program: &str) -> Result<Command> {
        let path = self.find(program);
        let path = path.ok_or_else(|| failure::not_installed(&launch.runtime, program))?;
        let mut command = Command::new(path);
        command.current_dir(&launch.workspace).env_clear().envs(&self.inherited);
        Ok(command)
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

    fn host(variables: &[(&str, &Path)]) -> Host {
        Host::new(variables.iter().map(|&(name, value)| (name.into(), value.into())))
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
        let found = |variables: &[(&str, &Path)]| -> Vec<_> {
            host(variables).survey().into_iter().map(|status| status.path).collect()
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
