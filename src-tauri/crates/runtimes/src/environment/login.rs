//! The variables that the owner has in a terminal.

use std::{collections::BTreeMap, time::Duration};

use tokio::process::Command;

use super::Variables;
use crate::process;

const MARK: &str = "__CITY_HALL__";

/// None, if the shell fails or outlasts the limit.
pub async fn variables(own: &Variables, limit: Duration) -> Variables {
    let (Some(shell), Some(home)) = (own.folder("SHELL"), own.home()) else {
        return Variables::default();
    };
    let mut command = Command::new(shell);
    // The C shells take `-l` only on its own.
    if !shell.ends_with("csh") && !shell.ends_with("tcsh") {
        command.arg("-l");
    }
    // Every shell reads this line alike. It is interactive because nvm sets itself up only then.
    let print = format!("/bin/sh -c 'printf {MARK}; /usr/bin/env -0; printf {MARK}'");
    command.args(["-i", "-c", &print]);
    command.env_clear().envs(BTreeMap::from(own.clone())).current_dir(home);
    // An app that is opened from an icon may have no locale, and then fish garbles accented paths.
    if ["LANG", "LC_ALL", "LC_CTYPE"].iter().all(|name| own.get(name).is_none()) {
        command.env("LC_CTYPE", if cfg!(target_os = "macos") { "UTF-8" } else { "C.UTF-8" });
    }

    let printed = process::run(command, limit).await.map(|ran| ran.stdout).unwrap_or_default();
    between_marks(&printed).unwrap_or_else(|| {
        tracing::warn!(shell = %shell.display(), "the login shell failed or took too long");
        Variables::default()
    })
}

/// Start-up files print what they like before and after, and may echo the command itself.
fn between_marks(printed: &str) -> Option<Variables> {
    let list = printed.split(MARK).skip(1).find(|part| part.ends_with('\0'))?;
    let pairs = list.split('\0').filter_map(|entry| entry.split_once('='));
    Some(pairs.map(|(name, value)| (name.into(), value.into())).collect())
}
