//! One agent's folders, and a way to watch its turns.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]
#![cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "real runtimes run only there"))]

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
    time::Duration,
};

use city_gate::Permits;
use city_protocol::{
    Error, Result,
    agent::{Runtime, ToolKind},
    city::Answer,
    conversation::ToolStatus,
    machine::RuntimeStatus,
    network::{Passage, Visit},
};
use city_runtimes::{Host, Launch, Progress, Session, Started, Tokens, ToolServer, TurnEnd};
use tempfile::TempDir;
use tokio::{
    sync::{mpsc, watch},
    time::timeout,
};
use tokio_util::sync::CancellationToken;

pub const STAND_IN: &str = env!("CARGO_BIN_EXE_stand-in");
pub const TOKEN: &str = "the-agents-token";
pub const STRAY_KEY: &str = "a-stray-key";
pub const ROLE: &str = "You keep the harbour's accounts.";
/// It only turns a hang into a failure.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Bench {
    pub home: PathBuf,
    pub launch: Launch,
    host: Host,
    visits: Arc<Mutex<Vec<Visit>>>,
    _scratch: TempDir,
}

impl Bench {
    pub fn new(runtime: Runtime) -> Self {
        Self::with_path(runtime, "/usr/bin:/bin")
    }

    pub fn with_path(runtime: Runtime, path: &str) -> Self {
        let scratch = TempDir::with_prefix("city-").unwrap();
        // Gemini's file tools refuse any path with a double quote.
        let quote = if runtime == Runtime::Gemini { "" } else { "\"" };
        let name = format!("Zoë's {quote}home{quote}, 市 [1]");
        let home = dunce::canonicalize(scratch.path()).unwrap().join(name);
        let folder = |name| {
            fs::create_dir_all(home.join(name)).unwrap();
            home.join(name)
        };
        let environment = [
            ("HOME", home.clone()),
            ("TMPDIR", folder("tmp")),
            ("PATH", path.into()),
            ("AGENTS_CITY_RUNTIME_PATH", folder("runtimes")),
            ("ANTHROPIC_API_KEY", STRAY_KEY.into()),
            ("OPENAI_API_KEY", STRAY_KEY.into()),
            ("GEMINI_API_KEY", STRAY_KEY.into()),
            ("KIMI_MODEL_API_KEY", STRAY_KEY.into()),
        ];
        let host = Host::new(environment.map(|(name, value)| (name.into(), value.into())));
        let host = host.with_keeper(STAND_IN.into());
        let launch = Launch {
            instructions: ROLE.to_owned(),
            ..Launch::new(runtime, folder("workspace"), folder("private"))
        };
        Self { home, launch, host, visits: Arc::default(), _scratch: scratch }
    }

    pub fn write(&self, path: impl AsRef<Path>, text: &str) -> PathBuf {
        let path = self.home.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, text).unwrap();
        path
    }

    pub async fn try_start(&self, resume: Option<&str>) -> Result<Started> {
        let tools = ToolServer {
            command: STAND_IN.into(),
            args: vec!["tools".to_owned()],
            env: vec![("TOKEN".to_owned(), TOKEN.to_owned())],
        };
        let (grants, visits) = (self.launch.grants.clone(), Arc::clone(&self.visits));
        let permits = watch::channel(Permits { grants, ..Permits::default() }).1;
        let tell = move |more| visits.lock().unwrap().extend(more);
        let owner = Some(city_gate::Owner::new(permits, |_| async { Answer::Deny }, tell));
        self.host.start(&Launch { owner, ..self.launch.clone() }, &tools, resume).await
    }

    /// The hosts that the gate has dealt with in this way, and the bytes sent to each. It denies
    /// all that it would ask about.
    pub fn hosts(&self, passage: Passage) -> BTreeMap<String, u64> {
        let mut hosts = BTreeMap::new();
        for visit in self.visits.lock().unwrap().iter().filter(|it| it.passage == passage) {
            *hosts.entry(visit.host.clone()).or_default() += visit.sent;
        }
        hosts
    }

    pub async fn check(&self) -> RuntimeStatus {
        self.host.check(&self.launch).await
    }

    pub async fn start(&self) -> Box<dyn Session> {
        let started = self.try_start(None).await.unwrap();
        assert!(!started.resumed);
        started.session
    }
}

/// What the owner does during a turn.
#[derive(Clone, Copy)]
pub enum Owner<'a> {
    Answers(Answer),
    WalksAway,
    StopsWhenAsked,
    /// Allows everything, and stops the turn once this holds.
    StopsWhen(&'a dyn Fn() -> bool),
}

pub const ALLOWS: Owner = Owner::Answers(Answer::Allow);
pub const DENIES: Owner = Owner::Answers(Answer::Deny);

#[derive(Debug)]
pub struct Seen {
    pub end: Result<TurnEnd>,
    pub pieces: Vec<String>,
    /// Each call as it was last reported, in the order that they began.
    pub tools: Vec<(ToolKind, String, ToolStatus)>,
    /// The kind, title and detail of each permission request.
    pub asked: Vec<(ToolKind, String, String)>,
    pub tokens: Option<Tokens>,
    pub cost: Option<f64>,
}

impl Seen {
    #[track_caller]
    pub fn finished(self) -> Self {
        assert_eq!(self.end, Ok(TurnEnd::Finished), "{self:#?}");
        self
    }

    #[track_caller]
    pub fn failed(self) -> Error {
        self.end.unwrap_err()
    }

    pub fn kinds_asked(&self) -> Vec<ToolKind> {
        self.asked.iter().map(|&(kind, ..)| kind).collect()
    }
}

pub async fn turn(session: &mut Box<dyn Session>, prompt: &str, owner: Owner<'_>) -> Seen {
    let (progress, mut reports) = mpsc::channel(16);
    let stop = CancellationToken::new();
    let (mut pieces, mut tools, mut asked) = (Vec::new(), Vec::new(), Vec::new());
    let (mut places, mut unanswered) = (BTreeMap::new(), Vec::new());
    let (mut tokens, mut cost) = (None::<Tokens>, None);
    let watch = async {
        loop {
            if matches!(owner, Owner::StopsWhen(ready) if ready()) {
                stop.cancel();
            }
            match timeout(Duration::from_millis(20), reports.recv()).await {
                Err(_) | Ok(Some(Progress::Alive | Progress::Doing(_) | Progress::Refused(_))) => {}
                Ok(Some(Progress::Tokens(more))) => tokens.get_or_insert_default().add(more),
                Ok(Some(Progress::Cost(total))) => cost = Some(total),
                Ok(None) => break,
                Ok(Some(Progress::Text(text))) => pieces.push(text),
                Ok(Some(Progress::Tool { id, kind, title, status })) => {
                    let place = *places.entry(id).or_insert(tools.len());
                    tools.splice(place..tools.len().min(place + 1), [(kind, title, status)]);
                }
                Ok(Some(Progress::Permission { kind, title, detail, answer, .. })) => {
                    asked.push((kind, title, detail));
                    match owner {
                        Owner::Answers(with) => answer.send(with).unwrap(),
                        Owner::StopsWhen(_) => answer.send(Answer::Allow).unwrap(),
                        Owner::WalksAway => drop(answer),
                        Owner::StopsWhenAsked => {
                            unanswered.push(answer);
                            stop.cancel();
                        }
                    }
                }
            }
        }
    };
    let both = async { tokio::join!(session.turn(prompt, progress, stop.clone()), watch) };
    let (end, ()) = timeout(PATIENCE, both).await.expect("the turn never ended");
    Seen { end, pieces, tools, asked, tokens, cost }
}
