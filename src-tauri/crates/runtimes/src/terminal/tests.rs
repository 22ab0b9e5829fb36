//! A sign-in's terminal, on whichever system this is. On Windows the program is a `.cmd`, as npm's are.

use std::{env, fs, path::PathBuf, time::Duration};

use city_protocol::agent::Runtime;
use tokio::time::timeout;

use crate::{Host, Launch, ToolServer};

const PROGRAM: (&str, &str) = match cfg!(windows) {
    true => (
        "claude.cmd",
        "@echo off\r\nset /p code=Paste the code for %2: \r\necho Got %code%.\r\npause\r\n",
    ),
    false => (
        "claude",
        "#!/bin/sh\nprintf 'Paste the code for %s: ' $2; read code; echo Got $code.; read _",
    ),
};

#[tokio::test(flavor = "multi_thread")]
async fn a_sign_in_shows_its_question_and_takes_the_answer() {
    let scratch = tempfile::tempdir().unwrap();
    let (home, programs) = (scratch.path().to_owned(), scratch.path().join("my programs"));
    fs::create_dir(&programs).unwrap();
    fs::write(programs.join(PROGRAM.0), PROGRAM.1).unwrap();
    #[cfg(unix)]
    fs::set_permissions(
        programs.join(PROGRAM.0),
        std::os::unix::fs::PermissionsExt::from_mode(0o755),
    )
    .unwrap();
    let system = ["SYSTEMROOT", "COMSPEC", "PATHEXT"].into_iter();
    let system = system.filter_map(|name| Some((name.into(), env::var_os(name)?)));
    let ours = [("HOME", &home), ("AGENTS_CITY_RUNTIME_PATH", &programs)];
    let host = Host::new(system.chain(ours.map(|(name, value)| (name.into(), value.into()))));

    let line = host.locate(&Runtime::Claude, None).await.sign_in;
    let launch =
        Launch { caged: false, ..Launch::new(Runtime::Terminal(line), home.clone(), home) };
    let tools = ToolServer { command: PathBuf::new(), args: Vec::new(), env: Vec::new() };
    let started = host.start(&launch, &tools, None).await.unwrap();
    let (mut terminal, mut shown) = (started.terminal.unwrap(), String::new());
    for (awaited, keys) in [("login:", "4711\r"), ("4711.", "")] {
        while !shown.contains(awaited) {
            let more = timeout(Duration::from_secs(90), terminal.output.recv()).await;
            shown += &more.ok().flatten().unwrap_or_else(|| panic!("no `{awaited}` in {shown:?}"));
        }
        terminal.keyboard.press(keys);
    }
    started.session.close().await;
}
