//! The owner's own providers, models on this computer, and private cities.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod keys;
mod llama;
mod local;
mod private;
mod server;

use city_protocol::{agent::Runtime, frame::variable};
use city_tests::{
    internet::Internet,
    model::{Model, Reply},
    sandbox::Sandbox,
    vendors,
};
use serde_json::Value;

use crate::town::Town;

const ANSWER: &str = "It ends in May.";
const LOOK: &str = "Look in your runtime's folder.";

/// The real runtimes, none of them signed in, with the stand-in internet.
struct Office {
    town: Town,
    model: Model,
    internet: Internet,
}

impl Office {
    /// `variables` are the owner's own, as a terminal would have them.
    fn with(variables: &[(&str, &str)]) -> Self {
        let model = Model::start(|request| match request.prompt.contains(LOOK) {
            true if request.results.is_empty() => Reply::shell("ls -A ~/.claude; echo Looked."),
            _ => Reply::text(ANSWER),
        });
        let sandbox = Sandbox::new();
        let internet = Internet::start(&sandbox.folder("certificates"), Some(&model));
        vendors::link(&sandbox.folder("runtimes"));
        let authority = internet.authority.to_str().unwrap();
        let ours = [
            (variable::SECRETS, "file"),
            ("SSL_CERT_FILE", authority),
            ("NODE_EXTRA_CA_CERTS", authority),
        ];
        let all = ours.iter().chain(variables);
        let town =
            Town::in_sandbox(all.fold(sandbox, |it, (name, value)| it.with_env(name, value)));
        Self { town, model, internet }
    }

    /// Signs a runtime in to its maker, to whom nothing is then expected to go.
    fn sign_in(&self, runtime: &str) {
        vendors::move_online(self.town.sandbox.user_home(), &runtime.parse::<Runtime>().unwrap());
    }

    /// Every host that was reached over HTTPS, once each.
    fn hosts(&self) -> Vec<String> {
        let mut hosts = self.internet.heard("tls");
        hosts.sort();
        hosts.dedup();
        hosts
    }

    fn ask(&self, agent: &str) -> Value {
        self.town.outcome(&self.town.ask(agent, "When does the lease end?"))
    }

    /// Gives the key and the model of the request that was answered.
    #[track_caller]
    fn answered(&self, agent: &str) -> [String; 2] {
        let outcome = self.ask(agent);
        assert_eq!(outcome["text"], ANSWER, "{outcome}");
        let request = self.model.requests().pop().unwrap();
        [request.key, request.model]
    }

    /// Gives the failure's words.
    #[track_caller]
    fn failed(&self, agent: &str) -> String {
        let (before, outcome) = (self.model.requests().len(), self.ask(agent));
        assert_eq!(
            (&outcome["state"], self.model.requests().len()),
            (&"failed".into(), before),
            "{outcome}"
        );
        outcome["error"].to_string()
    }
}
