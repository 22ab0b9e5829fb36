//! How a sign-in command is started: in an empty folder, unable to open a browser or to update itself.

use std::{env, ffi::OsStr};

use city_protocol::{agent::Runtime, frame};
use city_runtimes::{Launch, Session, Started, Terminal, ToolServer};
use city_store::files;

use crate::{
    hub::{Hub, blocking},
    prelude::*,
};

const VARIABLES: &[(&str, &str)] = &[
    ("BROWSER", "true"),
    ("NO_BROWSER", "true"),
    ("DISABLE_AUTOUPDATER", "1"),
    ("KIMI_CODE_NO_AUTO_UPDATE", "1"),
    ("OPENCODE_DISABLE_AUTOUPDATE", "1"),
    // It would put a key in the system's keychain, which no cage reaches.
    ("GEMINI_FORCE_FILE_STORAGE", "true"),
    ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
];

/// Gemini CLI would otherwise update itself with the owner's npm.
const GEMINI_SETTINGS: &str =
    r#"{"general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false}}"#;

pub async fn start(hub: &Hub, runtime: &Runtime) -> Result<(Box<dyn Session>, Terminal)> {
    if !runtime.is_named() {
        let hint = "Choose one of: claude, codex, opencode, kimi, gemini.";
        return Err(Error::new(Code::InvalidInput, "That runtime has no known sign-in.", hint));
    }
    let picked = hub.machine.preferences.program(runtime);
    let found = hub.machine.host.locate(runtime, picked.as_deref()).await;
    if let Some(problem) = found.problem {
        return Err(problem);
    }
    let folder = frame::runtime_folder(&hub.config.home).join("sign-in");
    let (workspace, openers) = (folder.join("workspace"), folder.join("bin"));
    let launch = Launch::new(Runtime::Terminal(found.sign_in), workspace.clone(), folder);
    let launch = Launch { caged: false, ..launch };

    let variables = hub.machine.host.environment().program(&launch).await?.variables;
    let path = variables.get(OsStr::new("PATH")).into_iter().flat_map(env::split_paths);
    let path = env::join_paths([openers.clone()].into_iter().chain(path));
    let path = path.map(|path| ("PATH".to_owned(), path.to_string_lossy().into_owned()));
    let env = VARIABLES.iter().map(|&(name, value)| (name.to_owned(), value.to_owned()));
    // A terminal's program is given its tool server's variables. This one has no tools.
    let env = env.chain(path).collect();
    let tools = ToolServer { command: PathBuf::new(), args: Vec::new(), env };

    blocking(move || furnish(&workspace, &openers)).await?;
    let Started { session, terminal, .. } = hub.machine.host.start(&launch, &tools, None).await?;
    Ok((session, terminal.ok_or_else(|| Error::internal("a sign-in has no terminal"))?))
}

fn furnish(workspace: &Path, openers: &Path) -> Result<()> {
    files::create_private_folder(&workspace.join(".gemini"))?;
    files::write_private(&workspace.join(".gemini/settings.json"), GEMINI_SETTINGS.as_bytes())?;
    files::create_private_folder(openers)?;
    // Kimi Code and OpenCode call these whatever `BROWSER` says.
    #[cfg(unix)]
    for opener in ["open", "xdg-open"].map(|name| openers.join(name)) {
        use std::{fs, os::unix::fs::PermissionsExt};
        files::write_private(&opener, b"#!/bin/sh\n")?;
        fs::set_permissions(&opener, PermissionsExt::from_mode(0o700))
            .map_err(|cause| Error::io("write", &opener, cause))?;
    }
    Ok(())
}
