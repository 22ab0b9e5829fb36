//! The gate, as the programs in a cage are told of it.

use std::{collections::BTreeMap, fmt, net::SocketAddr};

use city_gate::Gate;
use city_protocol::{Result, agent::ToolKind};
use url::Url;

use super::settings::Settings;
use crate::{
    Launch, Program,
    action::{Action, WEB_SEARCH},
};

/// Where OpenCode sends a web search. The other runtimes' providers do theirs.
const SEARCH_HOSTS: [&str; 2] = ["mcp.exa.ai", "search.parallel.ai"];
/// These are the cage's own, so that a server which the agent starts is reached directly.
const OWN_HOSTS: &str = "localhost,127.0.0.1,0.0.0.0,::1";

/// For a launch with no cage, it holds at most the address of its key.
#[derive(Clone, Default)]
pub struct Inside {
    pub(super) gate: Option<Gate>,
    pub(super) proxy: Option<SocketAddr>,
    pub(super) key_address: Option<Url>,
}

impl Inside {
    /// With no gate, the runtime itself is kept to the address that its key was given for.
    pub(crate) fn ungated(launch: &Launch, program: &Program) -> Result<Self> {
        let key = Settings::read(launch, program).key(launch, String::new())?;
        Ok(Self { key_address: key.map(|(_, url)| url), ..Self::default() })
    }

    /// What leads a program to the gate.
    pub(crate) fn variables(&self) -> BTreeMap<String, String> {
        let Some(proxy) = self.proxy else { return BTreeMap::new() };
        let (url, mut variables) = (format!("http://{proxy}"), BTreeMap::new());
        for name in city_gate::Proxies::VARIABLES {
            let value = if name == "NO_PROXY" { OWN_HOSTS } else { &url };
            variables.extend([name.to_owned(), name.to_lowercase()].map(|it| (it, value.into())));
        }
        // Node, Yarn and Java heed none of those unless they are told to.
        variables.insert("NODE_USE_ENV_PROXY".into(), "1".into());
        variables
            .extend(["YARN_HTTP_PROXY", "YARN_HTTPS_PROXY"].map(|it| (it.into(), url.clone())));
        let (host, port) = (proxy.ip(), proxy.port());
        let java =
            ["http", "https"].map(|it| format!("-D{it}.proxyHost={host} -D{it}.proxyPort={port}"));
        let java = format!("{} -Daether.connector.http.useSystemProperties=true", java.join(" "));
        variables.extend(["GRADLE_OPTS", "MAVEN_OPTS"].map(|it| (it.into(), java.clone())));
        variables
    }

    /// Where the runtime is to send its requests in place of its provider, for the key to be added.
    pub(crate) fn key_address(&self) -> Option<&str> {
        self.key_address.as_ref().map(|url| url.as_str().trim_end_matches('/'))
    }

    /// What opens the gate to a web tool's call, so that the owner is not asked about it twice.
    pub(crate) fn opener(&self, action: &Action) -> impl FnOnce() + use<> {
        let subject = action.subject.clone().filter(|_| action.kind == ToolKind::Fetch);
        let gate = self.gate.clone();
        move || match (gate, subject.as_deref()) {
            (Some(gate), Some(WEB_SEARCH)) => {
                SEARCH_HOSTS.iter().for_each(|host| gate.open_for_runtime(host));
            }
            (Some(gate), Some(host)) => gate.open_for_runtime(host),
            _ => {}
        }
    }
}

/// It is made at each start, and so never tells two launches apart.
impl PartialEq for Inside {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl fmt::Debug for Inside {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Inside").field(&self.proxy).finish()
    }
}
