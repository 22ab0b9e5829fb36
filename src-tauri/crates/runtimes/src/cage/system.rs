//! The operating system, and the owner's home folder.

use std::{fs, path::Path};

use city_protocol::{Result, agent::Access, permission::Grant};

use super::{draft::Draft, plan::Rule, refusal, trail::real};

/// All that is shown of the system. Whatever is not here, a drive or a service's socket, is not.
const SYSTEM: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/libx32",
    "/etc",
    "/opt",
    "/sys",
    "/nix/store",
    "/gnu/store",
    "/run/current-system",
    "/home/linuxbrew/.linuxbrew",
    // These are often links into /run, /var or /mnt/wsl.
    "/etc/resolv.conf",
    "/etc/hosts",
    "/etc/localtime",
    "/etc/ssl/certs",
    "/var/lib/ca-certificates",
    // Where some systems look up the names of users. Not nscd, which would also look up hosts.
    "/var/lib/sss/mc",
    "/var/lib/sss/pipes/nss",
    // macOS. /System as a whole would take in /System/Volumes, and so every home folder.
    "/System/Library",
    "/System/Cryptexes",
    "/System/Volumes/Preboot/Cryptexes",
    "/Library/Apple",
    "/Library/Developer",
    "/Library/Frameworks",
    "/Library/Java",
    "/Library/Managed Preferences",
    "/Library/Preferences",
    "/Library/Application Support/ClaudeCode",
    "/Applications/Xcode.app",
    "/var/db/timezone",
    "/var/db/xcode_select_link",
    "/var/select",
];

/// Hidden even in a mount: passwords, and the sockets that run a program outside the cage.
const SYSTEM_SECRETS: &[&str] = &[
    "/etc/shadow",
    "/etc/shadow-",
    "/etc/gshadow",
    "/etc/gshadow-",
    "/etc/ssl/private",
    "/run/user",
    "/run/dbus",
    "/run/nscd",
    "/run/avahi-daemon",
    "/run/systemd/resolve",
    "/run/WSL",
    "/mnt/wsl",
    "/mnt/wslg",
    "/tmp/.X11-unix",
];

/// What runs when the owner logs in or opens a shell.
const START_UP: &[&str] = &[
    ".profile",
    ".bash_profile",
    ".bash_login",
    ".bashrc",
    ".bash_aliases",
    ".zshenv",
    ".zprofile",
    ".zshrc",
    ".zlogin",
    ".gitconfig",
    ".cargo/config.toml",
    ".cargo/env",
    "Library/LaunchAgents",
];
const START_UP_IN_CONFIG: &[&str] = &["autostart", "environment.d", "fish", "git", "systemd"];

/// The addresses of the desktop's services. Some of those listen where no folder can hide them.
const DESKTOP_VARIABLES: &[&str] = &[
    "DBUS_SESSION_BUS_ADDRESS",
    "DISPLAY",
    "WAYLAND_DISPLAY",
    "WSL_INTEROP",
    "XAUTHORITY",
    "XDG_RUNTIME_DIR",
];

pub fn show_system(draft: &mut Draft) {
    for path in SYSTEM {
        // Not `offer`: a home folder may lie in one of these, and has its own rule.
        if Path::new(path).exists()
            && let Ok(end) = draft.follow(path.as_ref())
        {
            draft.rules.set(end, Rule::Shown(Access::Read));
        }
    }
    if let Ok(temporary) = draft.follow("/tmp".as_ref()) {
        draft.rules.set(temporary, Rule::Blank);
    }
}

/// Empties the home folder. One that is mounted shows its ordinary files and folders, and none of
/// the settings and keys beside them. Nothing can be added at its top, where a new file could be
/// one that the owner's shell runs.
pub fn cover_home(draft: &mut Draft, mounted: Option<Access>) -> Result<()> {
    let home = draft.home.clone();
    let Some(access) = mounted else {
        draft.rules.set(home, Rule::Blank);
        return Ok(());
    };
    draft.rules.set(&home, Rule::Hidden);
    for name in [".cache", ".cargo", ".config", ".local", ".npm"] {
        if !home.join(name).is_symlink() {
            draft.rules.0.entry(home.join(name)).or_insert(Rule::Blank);
        }
    }
    for entry in fs::read_dir(&home).map_err(|_| refusal::gone(&home))?.flatten() {
        let (name, path) = (entry.file_name(), entry.path());
        let rule = match fs::read_link(&path) {
            _ if name.as_encoded_bytes().starts_with(b".") => continue,
            _ if name == "Library" || name == "snap" => continue,
            Ok(target) => Rule::Link(target),
            Err(_) if path.is_dir() || path.is_file() => Rule::Shown(access),
            Err(_) => continue,
        };
        draft.rules.0.entry(path).or_insert(rule);
    }
    Ok(())
}

/// The folders for caches and the like must be writable, wherever the owner has moved them.
pub fn cover_moved_folders(draft: &mut Draft) {
    for name in ["XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"] {
        if let Some(folder) = draft.variable(name).and_then(|path| draft.follow(&path).ok())
            && matches!(draft.rules.over(&folder), None | Some((_, Rule::Hidden)))
        {
            draft.rules.0.entry(folder).or_insert(Rule::Blank);
        }
    }
}

pub fn guard_owner(draft: &mut Draft) -> Result<()> {
    let config = draft.folder("XDG_CONFIG_HOME", ".config");
    for name in START_UP_IN_CONFIG {
        if real(&config).is_some_and(|config| draft.can_write(&config)) {
            draft.reserve(&config.join(name))?;
        }
        draft.protect(&config.join(name));
    }
    for name in START_UP {
        draft.protect(&draft.home.join(name));
    }

    let data = draft.folder("XDG_DATA_HOME", ".local/share");
    let cargo = draft.folder("CARGO_HOME", ".cargo");
    let secrets = [
        data.join("keyrings"),
        data.join("kwalletd"),
        draft.home.join("Library/Keychains"),
        cargo.join("credentials"),
        cargo.join("credentials.toml"),
    ];
    for path in secrets.iter().map(AsRef::as_ref).chain(SYSTEM_SECRETS.iter().map(Path::new)) {
        draft.hide(path);
    }
    Ok(())
}

pub fn set_variables(draft: &mut Draft, grants: &[Grant]) {
    for name in DESKTOP_VARIABLES {
        if !grants.contains(&Grant::Variable { name: (*name).to_owned() }) {
            draft.variables.remove(std::ffi::OsStr::new(name));
        }
    }
    draft.variables.insert("TMPDIR".into(), "/tmp".into());
}
