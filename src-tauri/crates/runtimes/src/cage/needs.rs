//! What runtimes need from a cage, each tried by itself, so that a missing rule can be named.

use std::{
    env,
    error::Error,
    ffi::OsString,
    fs,
    net::{Ipv4Addr, TcpListener},
    path::Path,
    process::{Command, ExitCode},
    sync::mpsc,
    time::Duration,
};

use city_protocol::health::CageNeed;
use notify::{RecursiveMode, Watcher};
use portable_pty::{PtySize, native_pty_system};

use super::{
    Cage, Enclosure, Stdio,
    trial::{self, Setback},
};
use crate::Program;

/// The first argument of a program that is to try one need, which no system's own program can.
const WORD: &str = "--try-need";
const WATCH_LIMIT: Duration = Duration::from_secs(10);

struct Need {
    what: &'static str,
    /// `$0` is a program that passes its command line to [`serve`].
    script: &'static str,
    bubblewrap: Option<&'static str>,
    seatbelt: &'static str,
}

const NEEDS: &[Need] = &[
    Need {
        what: "write in its workspace and its home folder",
        script: r#"a=$(mktemp ./need.XXXXXX) && b=$(mktemp "$HOME/.need.XXXXXX") && rm "$a" "$b""#,
        bubblewrap: Some("--bind of the workspace, and --tmpfs of the home folder"),
        seatbelt: "file-write* of the workspace and the stand-in home",
    },
    Need {
        what: "find its working folder, and list those above it",
        script: r#"d=$(/bin/pwd -P) && until [ "$d" = / ]; do d=$(dirname "$d"); ls -f "$d" >/dev/null || exit; done"#,
        bubblewrap: Some("the mount points above the workspace"),
        seatbelt: "file-read-data of the folders above the workspace",
    },
    Need {
        what: "write a here-document",
        script: "for s in sh zsh; do ! command -v $s || $s -fc 'cat <<E\na\nE' || exit; done",
        bubblewrap: Some("--tmpfs /tmp"),
        seatbelt: "file-write* of the temporary folder, with TMPPREFIX in it",
    },
    Need {
        what: "open a socket in its temporary folder",
        script: r#""$0" --try-need socket"#,
        bubblewrap: Some("--tmpfs /tmp"),
        seatbelt: "network-bind of a temporary folder with a short path",
    },
    Need {
        what: "listen on loopback",
        script: r#""$0" --try-need listen"#,
        bubblewrap: Some("--unshare-net, with loopback up"),
        seatbelt: r#"network-bind (local tcp "localhost:*")"#,
    },
    Need {
        what: "use the devices for output and chance",
        script: "echo > /dev/null && echo > /dev/stderr && head -c 1 /dev/urandom > /dev/null",
        bubblewrap: Some("--dev /dev"),
        seatbelt: "file-read-metadata of /dev, and file-write-data of /dev/stderr",
    },
    Need {
        what: "open a terminal for a command",
        script: r#""$0" --try-need terminal"#,
        bubblewrap: Some("--dev /dev"),
        seatbelt: "pseudo-tty, and file-ioctl of /dev/ptmx",
    },
    Need {
        what: "watch a folder",
        script: r#""$0" --try-need watch"#,
        bubblewrap: Some("inotify, within fs.inotify.max_user_instances"),
        seatbelt: "mach-lookup of com.apple.FSEvents",
    },
    Need {
        what: "look up its user",
        script: "id -un",
        bubblewrap: Some("--ro-bind of /etc and /var/lib/sss"),
        seatbelt: "mach-lookup of com.apple.system.opendirectoryd.libinfo",
    },
    Need {
        what: "read managed settings, as Codex does when it starts",
        script: "defaults read -g AppleLocale",
        bubblewrap: None,
        seatbelt: "mach-lookup of com.apple.cfprefsd.agent, and user-preference-read",
    },
    Need {
        what: "open the Keychain, where Claude Code keeps its sign-in",
        script: "security default-keychain && security show-keychain-info",
        bubblewrap: None,
        seatbelt: "mach-lookup of com.apple.secd and com.apple.SecurityServer, and \
                   file-read-metadata of /private/var/folders and /Library/Keychains",
    },
    Need {
        what: "check a certificate",
        script: "security verify-cert -L -l -c /etc/ssl/cert.pem",
        bubblewrap: None,
        seatbelt: "mach-lookup of com.apple.trustd.agent",
    },
];

/// Leaves out what fails with no cage too, since that is no fault of a rule.
pub(crate) async fn try_each(
    enclosure: &Enclosure,
    shell: &Program,
    runner: &Path,
    keeper: Option<&Path>,
) -> Vec<CageNeed> {
    let mut found = Vec::new();
    for need in NEEDS {
        let rule = match enclosure.cage {
            Cage::Bubblewrap(_) => need.bubblewrap,
            Cage::Seatbelt(_) => Some(need.seatbelt),
        };
        let Some(rule) = rule else { continue };
        let run = |mut command: Command| {
            command.args(["-c", need.script]).arg(runner);
            trial::run(command, keeper)
        };
        let failure = match run(enclosure.command(&shell.path, Stdio::Pipes)).await {
            Ok(_) => None,
            Err(Setback::Failed(said) | Setback::Busy(said)) => Some(said),
        };
        if failure.is_some() {
            let mut outside = shell.command().into_std();
            outside.current_dir(&enclosure.plan.workspace);
            if run(outside).await.is_err() {
                continue;
            }
        }
        found.push(CageNeed { need: need.what.to_owned(), rule: rule.to_owned(), failure });
    }
    found
}

/// Tries a need, if that is what this process's command line asks for.
pub fn serve(words: &[OsString]) -> Option<ExitCode> {
    let [_, word, need] = words else { return None };
    (word == WORD).then(|| {
        let folder = env::temp_dir().join(format!("need-{}", std::process::id()));
        let tried = attempt(&need.to_string_lossy(), &folder);
        fs::remove_dir_all(folder).ok();
        tried
            .inspect_err(|cause| eprintln!("{cause}"))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
    })
}

fn attempt(need: &str, folder: &Path) -> Result<(), Box<dyn Error>> {
    fs::create_dir(folder)?;
    match need {
        #[cfg(unix)]
        "socket" => drop(std::os::unix::net::UnixListener::bind(folder.join("a".repeat(40)))?),
        "listen" => drop(TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?),
        "terminal" => drop(native_pty_system().openpty(PtySize::default())?),
        "watch" => {
            let (tell, told) = mpsc::channel();
            let mut watcher =
                notify::recommended_watcher(move |_: notify::Result<notify::Event>| {
                    tell.send(()).ok();
                })?;
            watcher.watch(folder, RecursiveMode::NonRecursive)?;
            fs::write(folder.join("file"), "a")?;
            told.recv_timeout(WATCH_LIMIT)?;
        }
        _ => return Err("There is no such need.".into()),
    }
    Ok(())
}
