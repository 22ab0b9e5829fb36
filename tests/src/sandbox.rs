//! The real `agents-city` in a scratch home, with nothing of the machine's environment.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    collections::BTreeMap,
    env,
    ffi::OsString,
    fs,
    io::Write,
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use city_client::{Client, Hello};
use city_protocol::{
    Error, Program,
    city::Failure,
    frame::{self, Endpoint, variable},
};
use serde_json::Value;
use tempfile::TempDir;

/// The owner of every city in a sandbox.
pub const OWNER: &str = "tester";
/// Far longer than anything takes. It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(90);

/// A program of this workspace, from the target folder that holds the running test.
pub fn program(name: &str) -> PathBuf {
    let test = env::current_exe().unwrap();
    let target = test.parent().and_then(Path::parent).unwrap();
    let program = target.join(name).with_extension(env::consts::EXE_EXTENSION);
    assert!(program.is_file(), "{} is missing: run `cargo build --workspace`", program.display());
    program
}

/// The real models for scans and meanings, which `./dev` installs.
pub fn models() -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/models");
    dunce::canonicalize(folder).expect("the models are missing: run `./dev test`")
}

/// Puts `agents-city` and the programs behind it into a folder, as an installer would.
pub fn install_programs(folder: &Path) {
    for ours in Program::ALL.into_iter().filter(|it| *it != Program::Window) {
        let (built, installed) = (program(ours.name()), folder.join(ours.file_name()));
        // They are large, and a copy cannot be started while another test's child holds it open.
        fs::hard_link(&built, &installed)
            .or_else(|_| fs::copy(built, installed).map(drop))
            .unwrap();
    }
}

/// Asks until there is an answer. `what` completes "Gave up waiting for …".
#[track_caller]
pub fn wait_for<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(Instant::now() < deadline, "Gave up waiting for {what}.");
        thread::sleep(Duration::from_millis(20));
    }
}

/// Dropping it stops its core, and prints the core's log if the test is failing.
pub struct Sandbox {
    user_home: PathBuf,
    environment: BTreeMap<OsString, OsString>,
    _scratch: TempDir,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    pub fn new() -> Self {
        let scratch = TempDir::with_prefix("city-").unwrap();
        let user_home = dunce::canonicalize(scratch.path()).unwrap().join("my hôme");
        let sandbox = Self { user_home, environment: BTreeMap::new(), _scratch: scratch };
        let (runtimes, temporary) = (sandbox.folder("runtimes"), sandbox.folder("tmp"));
        let user_home = sandbox.user_home.clone();
        sandbox
            .with_env("HOME", user_home)
            .with_env("PATH", "/usr/bin:/bin")
            .with_env("TMPDIR", temporary)
            .with_env(variable::USER, OWNER)
            .with_env(variable::RUNTIME_PATH, runtimes)
    }

    /// A sandbox with one city, `Product`, whose chair is the owner.
    pub fn with_city() -> Self {
        let sandbox = Self::new();
        sandbox.json(["cities", "create", "Product"]);
        sandbox
    }

    /// Sets a variable for every command, and so for a core that starts after this.
    #[must_use]
    pub fn with_env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.environment.insert(name.into(), value.into());
        self
    }

    /// What `~` stands for, and the working folder of every command.
    pub fn user_home(&self) -> &Path {
        &self.user_home
    }

    /// `~/.agents-city`, unless it has been moved.
    pub fn home(&self) -> PathBuf {
        let moved = self.environment.get(&OsString::from(variable::HOME));
        moved.map_or_else(|| self.user_home.join(".agents-city"), PathBuf::from)
    }

    /// Makes a folder below `~`.
    pub fn folder(&self, path: impl AsRef<Path>) -> PathBuf {
        let path = self.user_home.join(path);
        fs::create_dir_all(&path).unwrap();
        path
    }

    /// Writes a file below `~`, with the folders that lead to it.
    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.user_home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Any program, in the sandbox's environment.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().envs(&self.environment).current_dir(&self.user_home);
        command
    }

    /// `agents-city` with these arguments, not yet run.
    pub fn cli(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Invocation {
        let mut command = self.command(program("agents-city"));
        command.args(args.into_iter().map(Into::into));
        Invocation { command, stdin: Vec::new() }
    }

    /// A line as a person would type it into a shell, with `agents-city` on the path.
    pub fn shell(&self, line: &str) -> Invocation {
        let mut path = program("agents-city").parent().unwrap().as_os_str().to_owned();
        path.push(":/usr/bin:/bin");
        let mut command = self.command("/bin/sh");
        command.args(["-c", line]).env("PATH", path);
        Invocation { command, stdin: Vec::new() }
    }

    /// Runs a command that must succeed, and gives its JSON.
    #[track_caller]
    pub fn json(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Value {
        self.cli(args).json()
    }

    /// Runs a command that must be refused, and gives the refusal.
    #[track_caller]
    pub fn refusal(&self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Error {
        self.cli(args).refusal()
    }

    /// Adds an `external` agent to the selected city, and gives its token.
    #[track_caller]
    pub fn add_external(&self, name: &str) -> String {
        self.json(["agents", "add", name, "--runtime", "external"]);
        self.json(["agents", "token", "--agent", name])["token"].as_str().unwrap().to_owned()
    }

    /// Saves a script, and gives the runtime that follows it.
    pub fn scripted_runtime(&self, name: &str, script: &Value) -> String {
        let file = self.write(format!("scripts/{name}.json"), script.to_string());
        let program = program("agents-city");
        let words = [program.to_str().unwrap(), "scripted-agent", file.to_str().unwrap()];
        format!("acp:{}", shell_words::join(words))
    }

    /// Adds an agent that follows a script to the selected city. `seat` scripts the chair.
    #[track_caller]
    pub fn add_scripted(&self, name: &str, script: &Value) -> Value {
        let runtime = self.scripted_runtime(name, script);
        match name {
            "seat" => self.json(["seat", "--runtime", &runtime]),
            _ => self.json(["agents", "add", name, "--runtime", &runtime]),
        }
    }

    /// The running core, started if need be.
    #[track_caller]
    pub fn endpoint(&self) -> Endpoint {
        self.json(["cities", "list"]);
        serde_json::from_slice(&fs::read(Endpoint::path(&self.home())).unwrap()).unwrap()
    }

    /// The owner on the bus, watching. It never starts a core, since that core would have the
    /// test's own environment: after a restart, ask for another client.
    pub async fn client(&self) -> Client {
        self.client_with(&self.endpoint().token).await
    }

    /// Whoever holds this token on the bus, watching.
    pub async fn client_with(&self, token: &str) -> Client {
        let hello = Hello { token: token.to_owned(), owner: None, watch: true };
        Client::connect(&self.endpoint().url, hello).await.unwrap()
    }

    /// Sends the running core `kill -9`, waits until it is dead, and gives the pid that it had.
    #[track_caller]
    pub fn kill_core(&self) -> u64 {
        let pid = self.json(["core", "status"])["pid"].as_u64().expect("no core is running");
        self.shell(&format!("kill -9 {pid}")).text();
        wait_for("the core to die", || (self.json(["core", "status"])["pid"] != pid).then_some(pid))
    }

    pub fn log(&self) -> String {
        fs::read_to_string(frame::log_path(&self.home())).unwrap_or_default()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("The core's log:\n{}", self.log());
        }
        if Endpoint::path(&self.home()).exists() {
            self.cli(["core", "stop"]).command.output().ok();
        }
    }
}

/// A command that is ready to run.
#[must_use]
pub struct Invocation {
    command: Command,
    stdin: Vec<u8>,
}

impl Invocation {
    pub fn env(mut self, name: &str, value: impl Into<OsString>) -> Self {
        self.command.env(name, value.into());
        self
    }

    /// Runs it as this token's agent.
    pub fn token(self, token: &str) -> Self {
        self.env(variable::TOKEN, token)
    }

    pub fn stdin(mut self, input: impl Into<Vec<u8>>) -> Self {
        self.stdin = input.into();
        self
    }

    /// Starts it with all three streams piped. The caller ends it and waits for it.
    pub fn spawn(mut self) -> Child {
        let piped = Stdio::piped;
        self.command.stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap()
    }

    pub fn run(mut self) -> Ended {
        let (line, input) = (self.line(), std::mem::take(&mut self.stdin));
        let mut child = self.spawn();
        let mut stdin = child.stdin.take().unwrap();
        // A command may rightly exit without reading all of its input.
        thread::spawn(move || stdin.write_all(&input).ok());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let (stdout, stderr) = (text(output.stdout), text(output.stderr));
        Ended { line, code: output.status.code(), stdout, stderr }
    }

    /// It must succeed. Gives what it printed for people.
    #[track_caller]
    pub fn text(self) -> String {
        self.run().with_code(0).stdout
    }

    /// It must succeed with `--json`.
    #[track_caller]
    pub fn json(mut self) -> Value {
        self.command.arg("--json");
        self.run().with_code(0).json()
    }

    /// It must exit 1 with `--json`.
    #[track_caller]
    pub fn refusal(mut self) -> Error {
        self.command.arg("--json");
        self.run().with_code(1).error()
    }

    fn line(&self) -> String {
        let line = format!("{:?}", self.command.get_args().collect::<Vec<_>>());
        line.chars().take(400).collect()
    }
}

#[derive(Debug)]
pub struct Ended {
    pub line: String,
    /// `None` if a signal ended it.
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ended {
    #[track_caller]
    pub fn with_code(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{self:#?}");
        self
    }

    /// All of stdout, which must be one JSON value.
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|cause| panic!("{cause}: {self:#?}"))
    }

    #[track_caller]
    pub fn error(&self) -> Error {
        let failure = serde_json::from_value::<Failure>(self.json());
        failure.unwrap_or_else(|cause| panic!("{cause}: {self:#?}")).error
    }
}
