//! A plan as a Seatbelt profile, on macOS.
//!
//! A profile only allows and denies, and cannot put one folder in the place of another. So the
//! agent's HOME is a stand-in: a folder of its own, made afresh, with links to what the plan shows.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs, io,
    path::{Path, PathBuf},
    process::Command,
};

use city_protocol::{
    Result,
    agent::{Access, Runtime},
};
use uuid::Uuid;

use super::{
    Stdio,
    plan::{Plan, Rule},
    refusal, state,
    trail::real,
};
use crate::Launch;

const BASE: &str = include_str!("seatbelt.sb");
const FOLDER_VARIABLES: &[&str] =
    &["HOME", "XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"];

/// A terminal has its name only once the command has been given to it.
const NAME_THE_TERMINAL: &str = r#"exec "$0" -D "TTY=$(/usr/bin/tty)" "$@""#;
const OWN_TERMINAL: &str = "(allow file-read* file-write-data (literal (param \"TTY\")))\n";
/// zsh's here-documents and Claude Code would otherwise use /tmp, whatever TMPDIR says.
const TEMPORARY: [(&str, &str); 3] =
    [("TMPDIR", ""), ("CLAUDE_CODE_TMPDIR", ""), ("TMPPREFIX", "/zsh")];

pub fn command(sandbox_exec: &Path, plan: &Plan, program: &Path, stdio: Stdio) -> Command {
    let (mut profile, paths) = profile(plan);
    for port in &plan.ports {
        profile += &format!("(allow network-outbound (remote tcp \"localhost:{port}\"))\n");
    }
    let mut command = Command::new(sandbox_exec);
    if stdio == Stdio::Terminal {
        profile += OWN_TERMINAL;
        command = Command::new("/bin/sh");
        command.args(["-c", NAME_THE_TERMINAL]).arg(sandbox_exec);
    }
    for (number, path) in paths.iter().enumerate() {
        let mut definition = OsString::from(format!("P{number}="));
        definition.push(path);
        command.arg("-D").arg(definition);
    }
    command.args(["-p", &profile, "--"]).arg(program);
    command.env_clear().envs(&plan.variables).current_dir(&plan.workspace);
    command
}

/// The profile, and the paths that it knows only as `P0`, `P1` and so on. The last rule that
/// matches decides.
fn profile(Plan { rules, listed, mounts, .. }: &Plan) -> (String, Vec<&Path>) {
    let mut lines = Vec::new();
    for (path, rule) in &rules.0 {
        let text = match rule {
            Rule::Shown(Access::Read) => "(allow file-read* @)\n(deny file-write* @)",
            Rule::Shown(Access::Write) if mounts.iter().any(|it| path.starts_with(it)) => {
                "(allow file-read* file-write* network-bind @)\n(deny file-write-unlink =)"
            }
            Rule::Shown(Access::Write) => {
                "(allow file-read* file-write* network-bind network-outbound @)\n\
                 (deny file-write-unlink =)"
            }
            Rule::Socket => "(allow file-read* network-outbound =)",
            Rule::Link(_) => "(allow file-read* =)\n(deny file-write* =)",
            Rule::Blank | Rule::Hidden | Rule::Masked | Rule::Swapped(..) => {
                "(deny file-read* file-write* network-bind network-outbound @)"
            }
        };
        lines.push((text, path.as_path()));
    }
    // A path cannot be resolved unless the folders above it can be looked at, which lists nothing.
    let above: BTreeSet<_> = rules.0.keys().flat_map(|path| path.ancestors().skip(1)).collect();
    lines.extend(above.into_iter().map(|folder| ("(allow file-read-metadata =)", folder)));
    lines.extend(listed.iter().map(|folder| ("(allow file-read-data =)", folder.as_path())));

    let mut profile = BASE.to_owned();
    for (number, (text, _)) in lines.iter().enumerate() {
        let filter = |kind| format!("({kind} (param \"P{number}\"))");
        profile += &text.replace('@', &filter("subpath")).replace('=', &filter("literal"));
        profile.push('\n');
    }
    (profile, lines.into_iter().map(|(_, path)| path).collect())
}

/// Makes the stand-in in `own`, and gives the plan that uses it.
pub fn stand_in(mut plan: Plan, launch: &Launch, own: &Path) -> Result<Plan> {
    // These are Bun programs, which open each folder above the one that they start in.
    if matches!(launch.runtime, Runtime::Claude | Runtime::OpenCode) {
        plan.listed = plan.workspace.ancestors().skip(1).map(Path::to_owned).collect();
    }
    let root = own.join("stand-in");
    furnish(plan, &root, &own.join("used")).map_err(|cause| refusal::unprepared(&root, cause))
}

fn furnish(plan: Plan, root: &Path, used: &Path) -> io::Result<Plan> {
    // Moved aside first, since the agent may have left something that cannot be removed.
    fs::create_dir_all(used)?;
    if root.exists() {
        fs::rename(root, used.join(Uuid::new_v4().to_string()))?;
    }
    fs::remove_dir_all(used).ok();
    fs::create_dir(root)?;

    let twin = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    let mut rules = plan.rules.clone();
    rules.set(root, Rule::Shown(Access::Write));
    for (path, rule) in &plan.rules.0 {
        if path.ancestors().skip(1).any(|above| plan.rules.access(above).is_some()) {
            continue;
        }
        let target: PathBuf = match rule {
            Rule::Blank | Rule::Hidden => {
                fs::create_dir_all(twin(path))?;
                continue;
            }
            Rule::Masked => continue,
            Rule::Shown(_) | Rule::Socket => path.clone(),
            Rule::Link(_) => twin(&real(path).unwrap_or_default()),
            Rule::Swapped(source, access) => {
                rules.set(source, Rule::Shown(*access));
                // Were the link replaced by a file, that would be a copy of the sign-in.
                rules.set(twin(path), Rule::Shown(Access::Read));
                source.clone()
            }
        };
        let place = twin(path);
        place.parent().map_or(Ok(()), fs::create_dir_all)?;
        link(&target, &place)?;
    }

    let mut variables = plan.variables;
    // Claude Code names its item in the Keychain after this folder.
    if let Some(folder) = variables.get(&OsString::from("CLAUDE_CONFIG_DIR")).cloned() {
        variables.entry("CLAUDE_SECURESTORAGE_CONFIG_DIR".into()).or_insert(folder);
    }
    for name in FOLDER_VARIABLES.iter().chain(state::VARIABLES) {
        if let Some(value) = variables.get_mut(&OsString::from(name))
            && let Some(folder) = real(value.as_ref())
        {
            *value = twin(&folder).into();
        }
    }
    let temporary = temporary(&root.with_file_name("temporary"))?;
    for (name, rest) in TEMPORARY {
        variables.insert(name.into(), format!("{}{rest}", temporary.display()).into());
    }
    rules.set(temporary, Rule::Shown(Access::Write));
    Ok(Plan { rules: rules.settle(), variables, ..plan })
}

/// A new folder with a path short enough for a socket in it. `note` leads to the last one.
fn temporary(note: &Path) -> io::Result<PathBuf> {
    if let Ok(last) = fs::read_link(note) {
        fs::remove_dir_all(last).ok();
        fs::remove_file(note)?;
    }
    let folder =
        fs::canonicalize("/tmp")?.join(format!("city-{:08x}", Uuid::new_v4().as_fields().0));
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.create(&folder)?;
    link(&folder, note).and(Ok(folder))
}

#[cfg(unix)]
pub fn link(target: &Path, place: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, place)
}

#[cfg(not(unix))]
pub fn link(_: &Path, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
