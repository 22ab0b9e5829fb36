//! A real writer in this process, with a clock that moves only when it is told. No runtime is
//! started: the test takes each one's orders, and reports for it.

mod budgets;
mod deadlines;
mod failures;
mod mailboxes;
mod mounts;
mod routines;
mod scheduling;
mod slow_work;

use std::{cell::RefCell, rc::Rc, sync::Arc, time::Duration};

use city_protocol::{
    Json, Result, Slug,
    agent::Presence,
    city::Overview,
    commands::read_input,
    frame::{Request, variable},
};
use city_runtimes::{Progress, TurnEnd};
use city_store::files;
use jiff::{civil::date, tz::TimeZone};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::{
    runtime::{Builder, Runtime},
    sync::{mpsc, oneshot},
};

use super::Writer;
use crate::{
    Config,
    city::{Credential, Message, OpenCity, clock::Clock},
    hub::{CityLocation, Hub},
    secret,
    session::{Awakening, Order, Report, SessionLink},
};

type Sessions = Rc<RefCell<Vec<(Awakening, SessionLink)>>>;

/// The owner chairs it. Its agents are `ada` and `bo`.
struct TestCity {
    writer: Writer,
    clock: Clock,
    sessions: Sessions,
    inbox: mpsc::Receiver<Message>,
    /// It is never driven, so nothing that is spawned on it runs.
    _runtime: Runtime,
    folder: TempDir,
}

impl TestCity {
    /// It is noon.
    fn new() -> Self {
        Self::with_settings(json!({}))
    }

    fn with_settings(settings: Value) -> Self {
        let folder = TempDir::new().unwrap();
        let root = dunce::canonicalize(folder.path()).unwrap();
        let home = root.join("home");
        files::create_private_folder(&home.join(".runtime")).unwrap();
        std::fs::write(home.join(".runtime/settings.json"), settings.to_string()).unwrap();
        let bus = format!("unix:path={}", root.join("session/bus").display());
        let config = Config {
            home,
            owner: "owner-of-tests".to_owned(),
            program: root.join("absent"),
            runner: root.join("absent"),
            worker: root.join("absent"),
            user_home: root,
            environment: vec![
                (variable::SECRETS.into(), "file".into()),
                ("DBUS_SESSION_BUS_ADDRESS".into(), bus.into()),
            ],
            page: |_| None,
            idle_exit: Duration::MAX,
        };
        let runtime = Builder::new_current_thread().enable_all().build().unwrap();
        let hub = Arc::new(Hub::new(config, 0));
        runtime.block_on(hub.machine.agree(true)).unwrap();
        let made = read_input(json!({ "name": "Harbour" })).unwrap();
        let made = hub.home(&hub.owner(None)).create(&made).unwrap();
        let location = CityLocation { id: made.id, owner: made.owner, path: made.path };

        let noon = TimeZone::system().to_timestamp(date(2030, 1, 15).at(12, 0, 0, 0)).unwrap();
        let (clock, sessions) = (Clock::stopped_at(noon), Sessions::default());
        let (started, handle) = (sessions.clone(), runtime.handle().clone());
        let launcher = Box::new(move |session, orders| {
            started.borrow_mut().push((session, orders));
            handle.spawn(async {})
        });
        let (sender, inbox) = mpsc::channel(1024);
        let city =
            OpenCity::open(&hub, &location, runtime.handle(), &sender, clock.clone(), launcher);
        let writer = Writer::start(city.unwrap(), None).unwrap();
        let mut city = Self { writer, clock, sessions, inbox, _runtime: runtime, folder };
        for name in ["Ada", "Bo"] {
            city.call("agents.add", json!({ "name": name, "runtime": "acp:absent" }));
        }
        city
    }

    /// Lets the writer do all that follows, as its loop would.
    fn settle(&mut self) {
        loop {
            self.writer.advance();
            // A runtime that has been sent to sleep ends, which frees its place in the queue.
            self.sessions.borrow_mut().retain(|(_, link)| !link.orders.is_closed());
            let Ok(message) = self.inbox.try_recv() else { return };
            assert!(self.writer.take(message).is_continue());
        }
    }

    fn send(&mut self, message: Message) {
        assert!(self.writer.take(message).is_continue());
        self.settle();
    }

    fn wait(&mut self, seconds: u64) {
        self.clock.advance(Duration::from_secs(seconds));
        self.settle();
    }

    /// Hands the writer a request, and nothing that may be waiting behind it.
    fn request(
        &mut self,
        id: &str,
        acting_as: Option<&str>,
        command: &str,
        input: Value,
    ) -> oneshot::Receiver<Result<Json>> {
        let (id, command, acting_as) =
            (id.to_owned(), command.to_owned(), acting_as.map(str::to_owned));
        let request = Request { id, command, city: None, acting_as, sync: None, input };
        let (reply, replied) = oneshot::channel();
        let message = Message::Request { credential: Credential::Owner, request, reply };
        assert!(self.writer.take(message).is_continue());
        replied
    }

    fn call(&mut self, command: &str, input: Value) -> Value {
        let mut replied = self.request(&secret(), None, command, input);
        self.settle();
        self.reply(&mut replied).unwrap()
    }

    /// Lets the writer go on until it has replied.
    fn reply(&mut self, replied: &mut oneshot::Receiver<Result<Json>>) -> Result<Value> {
        loop {
            if let Ok(reply) = replied.try_recv() {
                return reply.map(|json| json.get().parse().unwrap());
            }
            let message = self.inbox.blocking_recv().unwrap();
            self.send(message);
        }
    }

    fn ask(&mut self, agent: &str, text: &str) {
        self.call("ask", json!({ "agent": agent, "text": text }));
    }

    fn open_committee(&mut self, members: &[&str], deadline_seconds: u32) {
        let brief = json!({
            "question": "Which lease?", "desiredOutcome": "A choice", "definitionOfDone": ["Chosen"],
            "participants": members, "deadlineSeconds": deadline_seconds,
        });
        self.call("committee.open", brief);
    }

    fn status(&mut self) -> Overview {
        serde_json::from_value(self.call("city.status", json!({}))).unwrap()
    }

    fn presence(&mut self, agent: &str) -> Presence {
        let mut agents = self.status().agents.into_iter();
        agents.find(|it| it.agent.slug.as_str() == agent).unwrap().presence
    }

    /// The turn that an agent has been given since this was last asked, if any.
    fn next_turn(&mut self, agent: &str) -> Option<Order> {
        let mut sessions = self.sessions.borrow_mut();
        let mut own = sessions.iter_mut().filter(|(session, _)| session.agent.as_str() == agent);
        own.find_map(|(_, link)| link.orders.try_recv().ok())
    }

    fn awake(&self) -> usize {
        self.sessions.borrow().len()
    }

    fn report(&mut self, agent: &str, report: Report) {
        self.send(Message::Report { agent: agent.parse::<Slug>().unwrap(), report });
    }

    fn progress(&mut self, agent: &str, progress: Progress) {
        self.report(agent, Report::Progress(progress));
    }

    fn end_turn(&mut self, agent: &str, end: Result<TurnEnd>) {
        self.report(agent, Report::Ended { end, bookmark: None });
    }

    /// Takes the turn that an agent must have been given, says nothing, and gives its prompt.
    fn take_turn(&mut self, agent: &str) -> String {
        let order = self.next_turn(agent).expect("a turn should have begun");
        self.end_turn(agent, Ok(TurnEnd::Finished));
        order.plan.prompt
    }
}
