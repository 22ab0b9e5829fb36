//! The programs that an agent runs, which it may read and never change.

use std::{
    env,
    ffi::OsStr,
    path::{Path, PathBuf},
};

use city_protocol::Program;

use super::{
    draft::Draft,
    trail::{real, small_text},
};

/// In the home folder. None of them holds a registry's password.
const TOOLCHAINS: &[&str] = &[
    ".cargo/bin",
    ".rustup",
    ".nvm",
    ".volta",
    ".fnm",
    ".local/share/fnm",
    ".npm-global/bin",
    ".npm-global/lib",
    ".bun/bin",
    ".bun/install/global",
    ".deno/bin",
    ".local/bin",
    ".local/lib",
    ".pyenv",
    ".local/share/uv/python",
    ".local/share/uv/tools",
    ".local/share/pipx/venvs",
    ".local/pipx/venvs",
    "anaconda3",
    "miniconda3",
    "miniforge3",
    ".rbenv",
    ".rvm",
    ".asdf",
    ".tool-versions",
    ".local/share/mise",
    ".sdkman/candidates",
    ".ghcup",
    ".nix-profile",
    "go/bin",
];

/// Variables that name a toolchain, a shell or certificates.
const NAMED_BY: &[&str] = &[
    "JAVA_HOME",
    "NODE_EXTRA_CA_CERTS",
    "NVM_DIR",
    "PYENV_ROOT",
    "RUSTUP_HOME",
    "SHELL",
    "SSL_CERT_DIR",
    "SSL_CERT_FILE",
    "VOLTA_HOME",
];

/// WSL puts Windows's folders on the PATH.
const DRIVES: &[&str] = &["/mnt", "/media", "/run/media", "/Volumes"];

/// A file that marks the folder of an installed package.
const MANIFESTS: &[&str] = &["package.json", "codex-package.json", "pyvenv.cfg"];

/// How many launchers and interpreters deep a program is followed.
const DEPTH: usize = 4;

pub fn show_toolchains(draft: &mut Draft) {
    let is_on_a_drive = |folder: &PathBuf| {
        real(folder).is_some_and(|end| {
            !end.starts_with(&draft.home) && DRIVES.iter().any(|drive| end.starts_with(drive))
        })
    };
    let mut found = search_path(draft);
    found.retain(|folder| !is_on_a_drive(folder));
    found.extend(TOOLCHAINS.iter().map(|name| draft.home.join(name)));
    found.extend(NAMED_BY.iter().filter_map(|name| draft.variable(name)));
    for path in found {
        draft.offer(&path);
    }
}

/// Shows a program with all that it needs to start.
pub fn show(draft: &mut Draft, program: &Path) {
    show_within(draft, program, DEPTH);
}

/// Shows the program of a command line, and the files that the line names by their full paths.
pub fn show_line(draft: &mut Draft, line: &str) {
    let words = shell_words::split(line).unwrap_or_default();
    if let Some(program) = words.first().and_then(|name| find(draft, name)) {
        show(draft, &program);
    }
    show_arguments(draft, words.get(1..).unwrap_or_default());
}

pub fn show_arguments(draft: &mut Draft, words: &[String]) {
    for word in words {
        let option = word.split_once('=').filter(|_| word.starts_with('-'));
        let path = Path::new(option.map_or(word.as_str(), |(_, value)| value));
        if is_program(path) {
            show(draft, path);
        } else if path.is_file() {
            draft.offer(path);
        }
    }
}

/// Keeps the agent from changing a program that the owner or the core runs outside the cage.
pub fn protect(draft: &mut Draft, program: &Path) {
    let install = real(program).map(|file| install(draft, &file)).unwrap_or_default();
    let folder = program.parent().map(Path::to_owned);
    for path in install.into_iter().chain(folder).chain([program.to_owned()]) {
        draft.protect(&path);
    }
}

fn show_within(draft: &mut Draft, program: &Path, depth: usize) {
    // What the agent may have written must not choose what else is shown.
    let is_the_agents = real(program).is_some_and(|file| draft.can_write(&file));
    let Some(file) = draft.offer(program) else { return };
    for path in install(draft, &file) {
        draft.offer(&path);
    }
    if !is_the_agents && let Some(depth) = depth.checked_sub(1) {
        for next in started_by(draft, &file) {
            show_within(draft, &next, depth);
        }
    }
}

/// What was installed with a file.
fn install(draft: &Draft, file: &Path) -> Vec<PathBuf> {
    [folders_of(draft, file), ours_beside(file)].concat()
}

/// Our programs start each other, in a cage and outside it, so they are shown and guarded as one.
fn ours_beside(file: &Path) -> Vec<PathBuf> {
    let ours = Program::ALL.map(|program| file.with_file_name(program.file_name()));
    let is_ours = ours.iter().any(|path| path == file);
    ours.into_iter().filter(|path| is_ours && path.is_file()).collect()
}

fn folders_of(draft: &Draft, file: &Path) -> Vec<PathBuf> {
    let above = || file.ancestors().skip(1).take_while(|folder| !draft.home.starts_with(folder));
    // The outermost, since npm puts a package's dependencies beside it.
    let packages = above().filter(|folder| folder.ends_with("node_modules")).last();
    let is_package = |folder: &&Path| MANIFESTS.iter().any(|name| folder.join(name).is_file());
    let prefix = above().nth(1).filter(|prefix| file.starts_with(prefix.join("bin")));
    match packages.or_else(|| above().take(2).find(is_package)) {
        Some(root) => vec![root.to_owned()],
        None => {
            prefix.iter().flat_map(|it| ["lib", "libexec", "ssl"].map(|x| it.join(x))).collect()
        }
    }
}

/// A script's interpreter and, if it is a shell launcher, the programs that it names.
fn started_by(draft: &Draft, script: &Path) -> Vec<PathBuf> {
    let Some(line) = shebang(script) else { return Vec::new() };
    let is_name = |word: &&str| !word.ends_with("/env") && !word.starts_with('-');
    let Some(interpreter) = line.split_whitespace().find(is_name) else { return Vec::new() };
    let mut found = Vec::from_iter(find(draft, interpreter));
    if interpreter.ends_with("sh") {
        let text = small_text(script).unwrap_or_default();
        let words = text.lines().flat_map(|line| shell_words::split(line).unwrap_or_default());
        found.extend(words.map(PathBuf::from).filter(|path| is_program(path)));
    }
    found
}

fn shebang(script: &Path) -> Option<String> {
    use std::io::Read;
    let mut start = Vec::new();
    let file = script.is_file().then(|| std::fs::File::open(script).ok())??;
    file.take(512).read_to_end(&mut start).ok()?;
    Some(String::from_utf8_lossy(start.strip_prefix(b"#!")?).lines().next()?.to_owned())
}

fn is_program(path: &Path) -> bool {
    let is_script = |ending: &OsStr| ["js", "mjs", "cjs"].iter().any(|known| ending == *known);
    path.is_absolute()
        && path.is_file()
        && (path.extension().is_some_and(is_script) || which::which(path).is_ok())
}

fn find(draft: &Draft, name: &str) -> Option<PathBuf> {
    which::which_in(name, env::join_paths(search_path(draft)).ok(), "/").ok()
}

fn search_path(draft: &Draft) -> Vec<PathBuf> {
    let path = draft.variables.get(OsStr::new("PATH"));
    path.into_iter().flat_map(env::split_paths).filter(|folder| folder.is_absolute()).collect()
}
