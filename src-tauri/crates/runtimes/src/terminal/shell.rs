//! Telling a shell, which would run a prompt, from a program that would read it.

use std::{path::Path, time::Duration};

use tokio::process::Command;

use crate::process;

const SHELLS: &[&str] = &[
    "ash",
    "bash",
    "cmd",
    "csh",
    "dash",
    "elvish",
    "fish",
    "ksh",
    "mksh",
    "nu",
    "powershell",
    "pwsh",
    "sh",
    "tcsh",
    "xonsh",
    "zsh",
];
/// The options after which the next word is not a script.
const WITH_VALUE: &[&str] = &["-o", "-O", "-C", "--rcfile", "--init-file", "--init-command"];
const LIST_LIMIT: Duration = Duration::from_secs(10);

/// Whether a shell takes commands from this terminal, now or when the program in front has ended.
pub async fn waits_on(device: Option<&Path>) -> bool {
    let Some(device) = device else { return false };
    let mut list = Command::new("ps");
    list.env_clear().env("PATH", process::SYSTEM_PATH).args(["-ww", "-o", "args=", "-t"]);
    list.arg(device);
    process::run(list, LIST_LIMIT).await.is_ok_and(|ran| ran.stdout.lines().any(is_prompt))
}

/// Whether this command line is a shell that has been given no script.
pub fn is_prompt(line: &str) -> bool {
    let Some(words) = city_files::command::split(line) else { return false };
    let Some((program, options)) = words.split_first() else { return false };
    // A login shell has a dash before its name.
    let name = Path::new(program.trim_start_matches('-')).file_stem().unwrap_or_default();
    let mut options = options.iter().map(String::as_str);
    while let Some(option) = options.next() {
        if WITH_VALUE.contains(&option) {
            options.next();
        } else if !option.starts_with(['-', '+']) {
            return false;
        }
    }
    SHELLS.iter().any(|shell| name.eq_ignore_ascii_case(shell))
}

#[cfg(test)]
mod tests {
    use super::is_prompt;

    #[test]
    fn a_shell_with_a_script_is_not_at_its_prompt() {
        for line in ["sh", "-zsh", "/bin/bash --rcfile rc -i", "'/my tools/fish' -l", "pwsh.exe"] {
            assert!(is_prompt(line), "{line}");
        }
        for line in ["", "aider", "sh agent.sh", "bash -lc aider", "ssh"] {
            assert!(!is_prompt(line), "{line}");
        }
    }
}
