//! A plan as bubblewrap enforces it, on Linux and WSL.

use std::{
    ffi::{OsStr, OsString},
    path::Path,
    process::Command,
};

use city_protocol::agent::Access;

use super::{
    Stdio,
    plan::{Plan, Rule},
};

/// Run as root, it would otherwise keep root's powers.
const ALWAYS: &[&str] =
    &["--unshare-pid", "--unshare-ipc", "--unshare-net", "--die-with-parent", "--cap-drop", "ALL"];
const ENV: &str = "/usr/bin/env";

pub fn command(bwrap: &Path, plan: &Plan, program: &Path, stdio: Stdio) -> Command {
    let mut command = Command::new(if stdio == Stdio::Terminal { ENV.as_ref() } else { bwrap });
    // A terminal's Ctrl-C also goes to bubblewrap, which would end the cage.
    if stdio == Stdio::Terminal {
        command.arg("--ignore-signal=INT,QUIT").arg(bwrap);
    }
    command.args(ALWAYS).args(mounts(plan)).arg("--chdir").arg(&plan.workspace);
    command.env_clear().current_dir("/");
    for (name, value) in &plan.variables {
        // bubblewrap itself starts outside the cage, and must not load a library from a mount.
        if steers_the_loader(name) {
            command.arg("--setenv").args([name, value]);
        } else {
            command.env(name, value);
        }
    }
    match stdio {
        // This keeps it from the terminal that started us.
        Stdio::Pipes => command.args(["--new-session", "--"]),
        // Through `sh`, because `env` takes a path with a `=` in it for a variable.
        Stdio::Terminal => command.args(["--", ENV, "--default-signal=INT,QUIT"]).args([
            "/bin/sh",
            "-c",
            r#"exec "$0" "$@""#,
        ]),
    };
    command.arg(program);
    command
}

fn steers_the_loader(name: &OsStr) -> bool {
    name.as_encoded_bytes().starts_with(b"LD_") || name == "GCONV_PATH"
}

fn mounts(plan: &Plan) -> Vec<OsString> {
    let bind = |access| if access == Access::Write { "--bind" } else { "--ro-bind" };
    let mut arguments = Vec::new();
    let mut add = |option: &str, paths: &[&Path]| {
        arguments.push(option.into());
        arguments.extend(paths.iter().map(OsString::from));
    };
    add("--dev", &["/dev".as_ref()]);
    add("--proc", &["/proc".as_ref()]);
    for (path, rule) in &plan.rules.0 {
        match rule {
            Rule::Shown(access) => add(bind(*access), &[path, path]),
            Rule::Swapped(source, access) => add(bind(*access), &[source, path]),
            Rule::Socket => add("--ro-bind", &[path, path]),
            Rule::Link(target) => add("--symlink", &[target, path]),
            Rule::Blank | Rule::Hidden => add("--tmpfs", &[path]),
            Rule::Masked => add("--ro-bind", &["/dev/null".as_ref(), path]),
        }
    }
    // Last, since the mount points inside them had to be made.
    let hidden = plan.rules.0.iter().filter(|(_, rule)| **rule == Rule::Hidden);
    for path in hidden.map(|(path, _)| path.as_path()).chain(["/".as_ref()]) {
        add("--remount-ro", &[path]);
    }
    arguments
}
