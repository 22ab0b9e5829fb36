//! The folders in which the runtimes keep their sign-in, settings and conversations.
//!
//! An agent gets an empty folder in place of its runtime's, with only the entries below in it.
//! So whatever a later version of a runtime adds there is private without our knowing of it.

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_protocol::{
    Result,
    agent::{Access, Runtime},
};

use self::Entry::{Conversations, Database, Required, Setting, SignIn, Variables};
use super::{draft::Draft, plan::Rule, private_folder, refusal, trail::real};
use crate::Launch;

#[derive(Clone, Copy)]
enum Entry {
    /// The owner's own, writable. A file can only be written in place, so see `renewal`.
    SignIn(&'static str),
    /// The owner's own, read-only.
    Setting(&'static str),
    /// The owner's own, which is not shown, since the runtime is started with what it holds.
    Variables(&'static str),
    /// An empty file, without which the runtime does not start in a read-only folder.
    Required(&'static str),
    /// A folder of the agent's own, which it keeps.
    Conversations(&'static str),
    /// A variable, and the file or folder that it is to name in one of the agent's own.
    Database(&'static str, &'static str),
}

const CLAUDE: &[Entry] = &[
    SignIn(".credentials.json"),
    Setting("settings.json"),
    Setting(".claude.json"),
    Conversations("projects"),
];
/// Not its `installation_id`, which it must open for writing.
const CODEX: &[Entry] = &[
    SignIn("auth.json"),
    Setting("config.toml"),
    Setting("managed_config.toml"),
    Variables(".env"),
    Conversations("sessions"),
    Database("CODEX_SQLITE_HOME", ""),
];
const OPENCODE_DATA: &[Entry] =
    &[SignIn("auth.json"), Conversations("storage"), Database("OPENCODE_DB", "opencode.db")];
const OPENCODE_CONFIG: &[Entry] = &[
    Setting("opencode.json"),
    Setting("opencode.jsonc"),
    Setting("config.json"),
    Setting("plugin"),
    Setting("plugins"),
    Setting("package.json"),
    Setting("node_modules"),
    Required(".gitignore"),
];
const OPENCODE_CACHE: &[Entry] = &[Setting("models.json"), Setting("bin/rg")];
const KIMI: &[Entry] = &[
    SignIn("credentials"),
    SignIn("oauth"),
    Setting("config.toml"),
    Setting("device_id"),
    Setting("region"),
    Setting("bin/rg"),
    Conversations("sessions"),
];
const GEMINI: &[Entry] = &[
    SignIn("oauth_creds.json"),
    SignIn("gemini-credentials.json"),
    SignIn("google_accounts.json"),
    Setting("settings.json"),
    Setting(".env"),
    Setting("installation_id"),
    Conversations("tmp"),
];

/// The variables that move a runtime's folders.
pub const VARIABLES: &[&str] = &[
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "KIMI_CODE_HOME",
    "OPENCODE_CONFIG_DIR",
];

struct StateFolder {
    folder: PathBuf,
    cover: Rule,
    entries: &'static [Entry],
}

fn places(draft: &Draft, runtime: &Runtime) -> Vec<StateFolder> {
    let blank = |folder, entries| StateFolder { folder, cover: Rule::Blank, entries };
    match runtime {
        Runtime::Claude => {
            let own = draft.folder("CLAUDE_CONFIG_DIR", ".claude");
            let apart = draft.variable("CLAUDE_SECURESTORAGE_CONFIG_DIR").filter(|it| *it != own);
            let apart = apart.map(|folder| blank(folder, &[SignIn(".credentials.json")]));
            apart.into_iter().chain([blank(own, CLAUDE)]).collect()
        }
        Runtime::Codex => vec![blank(draft.folder("CODEX_HOME", ".codex"), CODEX)],
        Runtime::Kimi => vec![blank(draft.folder("KIMI_CODE_HOME", ".kimi-code"), KIMI)],
        Runtime::Gemini => vec![blank(draft.folder("GEMINI_CLI_HOME", "").join(".gemini"), GEMINI)],
        Runtime::OpenCode => {
            let ours = |variable, usual| draft.folder(variable, usual).join("opencode");
            let mut places = vec![
                blank(ours("XDG_DATA_HOME", ".local/share"), OPENCODE_DATA),
                blank(ours("XDG_CACHE_HOME", ".cache"), OPENCODE_CACHE),
                blank(ours("XDG_STATE_HOME", ".local/state"), &[Setting("model.json")]),
            ];
            // In a settings folder that it can write, it installs packages at every start.
            let settings = [ours("XDG_CONFIG_HOME", ".config"), draft.home.join(".opencode")];
            let settings = settings.into_iter().chain(draft.variable("OPENCODE_CONFIG_DIR"));
            let sealed =
                |folder| StateFolder { folder, cover: Rule::Hidden, entries: OPENCODE_CONFIG };
            places.extend(settings.map(sealed));
            places
        }
        Runtime::Acp(_) | Runtime::Terminal(_) | Runtime::External => Vec::new(),
    }
}

/// Hides every runtime's folders, wherever a mount would show them.
pub fn hide_all(draft: &mut Draft) -> Result<()> {
    for place in Runtime::NAMED.iter().flat_map(|it| places(draft, it)).collect::<Vec<_>>() {
        draft.reserve(&place.folder)?;
        draft.hide(&place.folder);
        // These may be links into a folder that is mounted, such as a repository of dotfiles.
        for entry in place.entries {
            match entry {
                SignIn(name) => draft.hide(&place.folder.join(name)),
                Setting(name) | Variables(name) => draft.protect(&place.folder.join(name)),
                Required(_) | Conversations(_) | Database(..) => {}
            }
        }
    }
    draft.hide(&draft.home.join(".claude.json"));
    if let Some(settings) = draft.variable("OPENCODE_CONFIG") {
        draft.protect(&settings);
    }
    Ok(())
}

/// Gives a runtime what it needs of its own folders. `own` holds what the agent keeps.
pub fn show(draft: &mut Draft, launch: &Launch, own: &Path) -> Result<()> {
    // Other cities' agents read a sign-in, so what is written in it could leave a private city.
    let (runtime, signs_in) = (&launch.runtime, launch.provider.is_none());
    for place in places(draft, runtime) {
        let folder = draft.follow(&place.folder)?;
        if draft.home.starts_with(&folder) {
            return Err(refusal::unprepared(&folder, "a runtime needs a folder to itself"));
        }
        if draft.rules.access(&folder).is_some() {
            private_folder(&folder)?;
        }
        // Kimi makes the folder of its lock when it first renews, and must share it from then on.
        if *runtime == Runtime::Kimi && folder.join("credentials").is_dir() {
            private_folder(&folder.join("oauth"))?;
        }
        draft.rules.set(&folder, place.cover);
        for entry in place.entries.iter().filter(|it| signs_in || !matches!(it, SignIn(_))) {
            add(draft, &folder, *entry, own)?;
        }
    }
    let home = draft.home.clone();
    match runtime {
        Runtime::Claude => {
            add(draft, &home, Setting(".claude.json"), own)?;
            // On macOS its sign-in is in the Keychain, which guards each item by itself.
            if signs_in {
                add(draft, &home, SignIn("Library/Keychains"), own)?;
            }
            add(draft, &home, Setting("Library/Preferences/com.apple.security.plist"), own)?;
        }
        Runtime::OpenCode => _ = draft.variable("OPENCODE_CONFIG").map(|file| draft.offer(&file)),
        _ => {}
    }
    Ok(())
}

fn add(draft: &mut Draft, folder: &Path, entry: Entry, own: &Path) -> Result<()> {
    let (name, source, access) = match entry {
        SignIn(name) | Setting(name) => {
            let path = folder.join(name);
            if !real(&path).is_some_and(|end| end.exists()) {
                return Ok(());
            }
            let access = if matches!(entry, SignIn(_)) { Access::Write } else { Access::Read };
            (name, draft.follow(&path)?, access)
        }
        Variables(_) => return Ok(()),
        Required(name) => {
            let empty = own.join("empty");
            fs::write(&empty, "").map_err(|cause| refusal::unprepared(&empty, cause))?;
            (name, empty, Access::Read)
        }
        Conversations(name) => (name, private_folder(&own.join(name))?, Access::Write),
        Database(variable, file) => {
            let database = private_folder(&own.join("database"))?;
            draft.variables.insert(variable.into(), database.join(file).into());
            draft.rules.set(database, Rule::Shown(Access::Write));
            return Ok(());
        }
    };
    draft.rules.set(folder.join(name), Rule::Swapped(source, access));
    Ok(())
}
