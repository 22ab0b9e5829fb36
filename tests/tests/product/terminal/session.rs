//! A terminal's session, with no core.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    fs,
    sync::{Arc, Mutex},
    time::Duration,
};

use city_protocol::{Code, Result, agent::Runtime, frame::variable};
use city_runtimes::{Host, Keyboard, Launch, Progress, Session, Terminal, ToolServer, TurnEnd};
use city_tests::sandbox::{Sandbox, program};
use tokio::{
    sync::mpsc,
    time::{sleep, timeout},
};
use tokio_util::sync::CancellationToken;

use crate::town::assert_has;

/// It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(90);
const HOSTILE: &str =
    "touch a\n'; touch b; '\n$(touch c) `touch d`\x1b[201~\x15touch e\r\\\ntouch f";
/// It does not wait in `read`, where a shell overlooks a signal that came just before.
const UNTIL_INTERRUPTED: &str = r#"trap 'echo interrupted; heard=1' INT; echo ready
    until [ "$heard" ]; do sleep 0.05; done"#;

struct Desk {
    session: Box<dyn Session>,
    keyboard: Keyboard,
    screen: Arc<Mutex<String>>,
    sandbox: Sandbox,
}

impl Desk {
    async fn running(line: &str) -> Self {
        let sandbox = Sandbox::new();
        sandbox.write(".zshrc", "");
        let variables = [
            ("HOME", sandbox.user_home().to_owned()),
            ("LANG", "C.UTF-8".into()),
            ("PATH", "/usr/bin:/bin".into()),
            (variable::RUNTIME_PATH, sandbox.folder("runtimes")),
        ];
        let host = Host::new(variables.map(|(name, value)| (name.into(), value.into())));
        let runtime = Runtime::Terminal(line.to_owned());
        let launch = Launch {
            instructions: "Your role.".to_owned(),
            ..Launch::new(runtime, sandbox.folder("workspace"), sandbox.folder("private"))
        };
        let env = vec![(variable::TOKEN.to_owned(), "the-token".to_owned())];
        let tools = ToolServer { command: program("agents-city"), args: Vec::new(), env };
        let started = host.start(&launch, &tools, None).await.unwrap();
        assert_eq!(started.session.conversation(), None);

        let Terminal { mut output, keyboard } = started.terminal.unwrap();
        let screen = Arc::new(Mutex::new(String::new()));
        let shown = screen.clone();
        tokio::spawn(async move {
            while let Some(text) = output.recv().await {
                shown.lock().unwrap().push_str(&text);
            }
        });
        Self { session: started.session, keyboard, screen, sandbox }
    }

    async fn script(script: &str) -> Self {
        Self::running(&shell_words::join(["/bin/sh", "-c", script])).await
    }

    async fn turn(&mut self, prompt: &str, stop: CancellationToken) -> Result<TurnEnd> {
        let turn = self.session.turn(prompt, mpsc::channel(1).0, stop);
        timeout(PATIENCE, turn).await.expect("the turn never ended")
    }

    /// Drops the turn once the screen shows these words, as the core does when a call is made.
    async fn turn_until(&mut self, prompt: &str, words: &str) {
        let shown = self.shows(words);
        tokio::select! {
            end = self.turn(prompt, CancellationToken::new()) => panic!("the turn ended: {end:?}"),
            () = shown => {}
        }
    }

    fn shows(&self, words: &str) -> impl Future<Output = ()> + use<> {
        let (screen, words) = (self.screen.clone(), words.to_owned());
        async move {
            let look = async {
                while !screen.lock().unwrap().contains(&words) {
                    sleep(Duration::from_millis(20)).await;
                }
            };
            let _ = timeout(PATIENCE, look).await;
            assert_has(&screen.lock().unwrap(), &words);
        }
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.sandbox.folder("workspace").join(file)).unwrap()
    }

    async fn assert_ran_nothing(&self) {
        self.keyboard.press("\rprintf 'still %s' here\r");
        self.shows("still here").await;
        let made = |name: &&str| self.sandbox.folder("workspace").join(name).exists();
        assert_eq!(["a", "b", "c", "d", "e", "f"].into_iter().find(made), None);
    }
}

#[tokio::test]
async fn long_prompts_arrive_whole_and_only_the_first_has_the_role() {
    let mut desk = Desk::script(
        r#"stty -echo; echo ready
        while IFS= read -r line; do
            printf '%s\n' "$line" >> heard; case $line in *over*) echo "$line"; esac
        done"#,
    )
    .await;
    let long = "市".repeat(20_000);
    desk.turn_until(&format!("{long}\nover 1"), "over 1").await;
    desk.turn_until("over 2", "over 2").await;
    assert_eq!(desk.read("heard").replace("\n# ", ""), format!("# Your role.{long}over 1over 2\n"));
}

#[tokio::test]
async fn a_program_that_starts_slowly_and_asks_for_it_gets_one_marked_paste() {
    let mut desk = Desk::script(
        r"sleep 1; stty raw -echo; printf '\033[?2004h'; head -c 37 > heard; echo done; sleep 600",
    )
    .await;
    desk.turn_until("a\x1b\x03\nb\x04c", "done").await;
    assert_eq!(desk.read("heard"), "\x1b[200~# Your role.\r# \r# a\r# bc\x1b[201~\r");
}

#[tokio::test]
async fn a_shell_is_shown_a_prompt_and_never_runs_it() {
    let shells = ["/bin/sh", "/bin/bash", "/usr/bin/env fish", "/bin/sh -c 'exec zsh -f'"];
    let at_each = shells.map(async |shell| {
        let mut desk = Desk::running(shell).await;
        desk.turn_until(HOSTILE, "\r\ntouch f\r\n").await;
        desk.assert_ran_nothing().await;
    });
    futures_util::future::join_all(at_each).await;
}

#[tokio::test]
async fn a_shell_that_comes_later_reads_only_comments() {
    let mut desk = Desk::script("echo ready; read first; exec bash --norc").await;
    desk.turn_until(HOSTILE, "# touch f").await;
    desk.assert_ran_nothing().await;
}

#[tokio::test]
async fn the_owner_has_job_control_a_size_and_the_command_line() {
    let desk = Desk::running("/bin/bash --norc").await;
    desk.keyboard.resize(91, 27);
    desk.keyboard.press("echo $(stty size) $AGENTS_CITY_TOKEN $(agents-city --version)\r");
    desk.shows("27 91 the-token agents-city").await;

    for (key, then) in [("\x1a", "Stopped"), ("\x03", "ended 130")] {
        let number = key.as_bytes()[0];
        desk.keyboard.press(&format!("sh -c 'echo job $0; exec sleep 600' {number}\r"));
        desk.shows(&format!("job {number}")).await;
        desk.keyboard.press(key);
        desk.keyboard.press("echo ended $?\r");
        desk.shows(then).await;
    }
}

#[tokio::test]
async fn full_output_is_a_sign_of_life_and_a_stop_interrupts_and_then_kills() {
    let mut desk = Desk::script(&format!("{UNTIL_INTERRUPTED}; sleep 600")).await;
    let (stop, (progress, mut reports)) = (CancellationToken::new(), mpsc::channel(1));
    let stop_when_alive = async {
        assert!(matches!(reports.recv().await, Some(Progress::Alive)));
        stop.cancel();
    };
    let (end, ()) = tokio::join!(desk.session.turn("Go", progress, stop.clone()), stop_when_alive);
    assert_eq!(end, Ok(TurnEnd::Stopped));
    desk.shows("interrupted").await;
    let error = desk.turn("Again", CancellationToken::new()).await.unwrap_err();
    assert_eq!(error.code, Code::Unavailable);
}

#[tokio::test]
async fn a_program_that_exits_ends_its_turn() {
    let mut desk = Desk::script("echo ready; read line").await;
    assert_eq!(desk.turn("Go", CancellationToken::new()).await, Ok(TurnEnd::Finished));
    let mut desk = Desk::script(r"printf '\033[1;31mNo model\033[0m\n'; exit 7").await;
    let error = desk.turn("Go", CancellationToken::new()).await.unwrap_err();
    assert!(error.message.ends_with("code 7). Its screen last showed: No model"), "{error}");
}

#[tokio::test]
async fn ctrl_c_reaches_the_program_and_spares_its_cage() {
    let script = format!(r#"{UNTIL_INTERRUPTED}; read it; echo "[$it]"; sleep 600"#);
    let desk = Desk::script(&script).await;
    desk.shows("ready").await;
    desk.keyboard.press("\x03");
    desk.shows("interrupted").await;
    desk.keyboard.press("still here\r");
    desk.shows("[still here]").await;
}
