//! A real runtime in the cage, whose model gives the replies that a test has lined up.

use std::{
    collections::VecDeque,
    fs,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use city_protocol::agent::{Access, Runtime};
use city_runtimes::{Folder, Session};
use city_tests::{
    model::{Model, Reply, Request},
    sandbox::wait_for,
    vendors,
};

use crate::runtimes::bench::{Bench, Owner, Seen, turn};

pub struct Rig {
    pub bench: Bench,
    pub model: Model,
    replies: Arc<Mutex<VecDeque<Reply>>>,
    own_key: Option<&'static str>,
}

impl Rig {
    pub fn new(runtime: Runtime) -> Self {
        Self::on(Bench::new(runtime))
    }

    pub fn without_ripgrep(runtime: Runtime) -> Self {
        let mut bench = Bench::with_path(runtime, "/nowhere");
        // Kimi Code also looks where a login shell would.
        bench.launch.hidden.push("/usr/bin/rg".into());
        Self::on(bench)
    }

    fn on(bench: Bench) -> Self {
        let replies = Arc::new(Mutex::new(VecDeque::new()));
        let queue = Arc::clone(&replies);
        let model = Model::start(move |_| {
            queue.lock().unwrap().pop_front().unwrap_or_else(|| Reply::text("All is done."))
        });
        vendors::install(&bench.home, &bench.home.join("runtimes"), &model);
        Self { bench, model, replies, own_key: Some(vendors::OWN_KEY) }
    }

    pub fn runtime(&self) -> &Runtime {
        &self.bench.launch.runtime
    }

    pub fn sign_out(&mut self) {
        vendors::sign_out(&self.bench.home, self.runtime(), &self.model);
        self.own_key = None;
    }

    /// Puts its settings back as they were at first.
    pub fn sign_in(&self) {
        for (path, text) in vendors::settings(self.runtime(), &self.model, self.own_key) {
            self.bench.write(path, &text);
        }
    }

    pub fn mount(&mut self, path: &str, access: Access) -> PathBuf {
        let path = self.bench.home.join(path);
        if !path.exists() {
            fs::create_dir(&path).unwrap();
        }
        self.bench.launch.folders.push(Folder { path: path.clone(), access });
        path
    }

    pub fn last(&self) -> Request {
        self.model.requests().pop().unwrap()
    }

    /// A turn in which the model gives these replies, and then ends with text.
    pub async fn play(
        &self,
        session: &mut Box<dyn Session>,
        replies: impl IntoIterator<Item = Reply>,
        owner: Owner<'_>,
    ) -> Seen {
        *self.replies.lock().unwrap() = replies.into_iter().collect();
        turn(session, "Carry on.", owner).await
    }

    /// Each result of the last turn holds the text in its place.
    #[track_caller]
    pub fn assert_results(&self, expected: &[&str]) {
        let results = self.last().results;
        let alike = results.iter().zip(expected).all(|(result, text)| result.contains(text));
        assert!(alike && results.len() == expected.len(), "{expected:?} in {results:#?}");
    }

    pub fn assert_settings_kept(&self) {
        for (path, text) in vendors::settings(self.runtime(), &self.model, self.own_key) {
            assert_eq!(fs::read_to_string(self.bench.home.join(path)).unwrap(), text, "{path}");
        }
    }
}

/// The command line of each live process in this test's namespace, but for the test's own.
pub fn processes() -> Vec<String> {
    let entries = fs::read_dir("/proc").unwrap().flatten();
    let ids = entries.filter_map(|entry| entry.file_name().to_str()?.parse::<u32>().ok());
    let others = ids.filter(|&id| id != 1 && id != std::process::id());
    let lines = others.filter_map(|id| fs::read_to_string(format!("/proc/{id}/cmdline")).ok());
    lines.filter(|line| !line.is_empty()).map(|line| line.replace('\0', " ")).collect()
}

pub fn wait_until_none_is_left() {
    wait_for("the runtime's processes to end", || processes().is_empty().then_some(()));
}
