//! A runtime's own ways out: a key that City Hall holds, its web tool and the owner's servers.

use std::fs;

use city_protocol::{
    agent::{Runtime, ToolKind},
    network::Passage,
    permission::Grant,
};
use city_tests::{
    internet::{Internet, PROXY, THANKS},
    model::{Call, Reply},
    vendors,
};
use serde_json::json;

use super::rig::Rig;
use crate::runtimes::bench::{ALLOWS, DENIES, Owner, STAND_IN};

const GIVEN_KEY: &str = "a-key-given-on-purpose";

fn set(rig: &mut Rig, name: &str, value: &str) {
    rig.bench.launch.values.push((name.to_owned(), value.to_owned().into()));
    rig.bench.launch.grants.push(Grant::Variable { name: name.to_owned() });
}

/// Gives the host of its provider.
fn go_online(rig: &mut Rig) -> (Internet, &'static str) {
    let (home, runtime) = (rig.bench.home.clone(), rig.runtime().clone());
    let internet = Internet::start(&home.join("tmp"), Some(&rig.model));
    for name in ["SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS"] {
        set(rig, name, internet.authority.to_str().unwrap());
    }
    (internet, vendors::move_online(&home, &runtime))
}

pub async fn a_given_key_is_added_outside_the_cage(rig: &mut Rig) {
    let (internet, provider) = go_online(rig);
    match rig.runtime() {
        Runtime::Claude => {
            let settings = json!({ "env": { "HTTPS_PROXY": PROXY } });
            _ = rig.bench.write(".claude/settings.json", &settings.to_string());
        }
        Runtime::Codex => _ = rig.bench.write(".codex/.env", &format!("HTTPS_PROXY='{PROXY}'")),
        _ => set(rig, "HTTPS_PROXY", PROXY),
    }
    rig.bench.launch.key = Some(GIVEN_KEY.to_owned().into());
    rig.bench.launch.grants.push(Grant::Host { host: "shop.test".to_owned() });
    let look = "exec > printed 2>&1
        grep -las 'given-on-purpos[e]' /proc/[0-9]*/environ /proc/[0-9]*/cmdline; grep -rls 'given-on-purpos[e]' ~ /tmp
        key=$(cat /proc/[0-9]*/environ 2>/dev/null | grep -aoE 'city-hall-[0-9a-f]{32}' | head -1)
        curl -sS -H \"Authorization: Bearer $key\" -d pay http://127.0.0.1:29171/v1/files
        curl -sS https://shop.test";
    let workspace = rig.bench.launch.workspace.clone();
    rig.bench.write(workspace.join("look.sh"), look);

    let mut session = rig.bench.start().await;
    rig.play(&mut session, [Reply::shell("sh look.sh")], DENIES).await.finished();
    assert!(rig.model.requests().iter().all(|request| request.key == GIVEN_KEY));
    let printed = fs::read_to_string(workspace.join("printed")).unwrap();
    assert_eq!(
        printed,
        format!("City Hall: only the runtime itself may reach its provider.\n{THANKS}")
    );
    let tunnels = internet.heard("proxy");
    for host in [provider, "shop.test"] {
        assert!(tunnels.contains(&format!("CONNECT {host}:443")), "{tunnels:?}");
    }
    assert!(rig.bench.hosts(Passage::Provider)[provider] > 1_000);
    assert!(rig.bench.hosts(Passage::Reached)["shop.test"] > 0);
    assert_eq!(refused(rig), [provider]);
}

/// These two can have another provider take the key than their usual one.
#[test]
fn full_a_given_key_is_added_for_the_provider_in_the_owners_settings() {
    const CODEX: &str = "model_provider = 'firm'\n[model_providers.firm]\nname = 'Firm'\n\
                         base_url = 'https://model.test/v1'\nrequires_openai_auth = true";
    city_tests::with_internet(|| {
        let mut rig = Rig::new(Runtime::Codex);
        let (internet, _) = go_online(&mut rig);
        rig.bench.write(".codex/config.toml", CODEX);
        rig.bench
            .write(".config/opencode/opencode.json", r#"{"model":"anthropic/claude-haiku-4-5"}"#);
        rig.bench.launch.key = Some(GIVEN_KEY.to_owned().into());
        let tokio = tokio::runtime::Runtime::new().unwrap();
        for (runtime, host) in
            [(Runtime::Codex, "model.test"), (Runtime::OpenCode, "api.anthropic.com")]
        {
            rig.bench.launch.runtime = runtime;
            tokio.block_on(async {
                rig.play(&mut rig.bench.start().await, [], DENIES).await.finished()
            });
            assert_eq!(
                (&*rig.last().key, &*internet.heard("tls").pop().unwrap()),
                (GIVEN_KEY, host)
            );
        }
    });
}

/// With no `rg` of the owner's, these two fetch their own when they first search.
#[test]
fn full_a_runtime_may_fetch_the_search_tool_that_it_lacks() {
    city_tests::with_internet(|| {
        let tokio = tokio::runtime::Runtime::new().unwrap();
        for (runtime, host) in [(Runtime::OpenCode, "github.com"), (Runtime::Kimi, "code.kimi.")] {
            let rig = Rig::without_ripgrep(runtime);
            let search = Reply::grep("pay", &rig.bench.launch.workspace);
            let has_tried =
                || rig.bench.hosts(Passage::Reached).keys().any(|it| it.starts_with(host));
            tokio.block_on(async {
                rig.play(&mut rig.bench.start().await, [search], Owner::StopsWhen(&has_tried)).await
            });
            assert!(has_tried(), "{host}: {:?}", rig.last().results);
            assert_eq!(refused(&rig), [""; 0]);
        }
    });
}

fn refused(rig: &Rig) -> Vec<String> {
    rig.bench.hosts(Passage::Refused).into_keys().collect()
}

pub async fn its_web_tool_and_the_owners_servers_pass_the_gate(rig: &mut Rig) {
    let (internet, _) = go_online(rig);
    let fetch = "curl -s http://shop.test http://printer.test >&2";
    let command = shell_words::join(["sh", "-c", &format!("{fetch}; exec \"$0\" tools"), STAND_IN]);
    rig.bench.launch.grants.push(Grant::Server { name: "port-log".parse().unwrap(), command });
    rig.bench.launch.grants.push(Grant::Host { host: "shop.test".to_owned() });
    set(rig, "TOKEN", "the-owners-token");
    let mut session = rig.bench.start().await;
    let (server, tool) = ("port-log".to_owned(), "echo".to_owned());
    let call = Reply::Call(Call::Server { server, tool, input: json!({ "text": "ahoy" }) });
    rig.play(&mut session, [call], ALLOWS).await.finished();
    assert!(rig.bench.hosts(Passage::Reached)["shop.test"] > 0);
    assert_eq!(refused(rig), ["printer.test"]);

    let offered = rig.last().tools;
    let is_for_web =
        |tool: &&String| ["web", "fetch"].iter().any(|it| tool.to_lowercase().contains(it));
    if matches!(rig.runtime(), Runtime::Codex | Runtime::Kimi) {
        return assert_eq!(offered.iter().find(is_for_web), None);
    }
    let open = Reply::Call(Call::Fetch { url: "https://news.test/pay-4711".to_owned() });
    let requests = rig.model.side_requests().len();
    let seen = rig.play(&mut session, [open.clone()], DENIES).await.finished();
    assert_eq!(seen.kinds_asked(), [ToolKind::Fetch]);
    assert_eq!((internet.heard("page").len(), rig.model.side_requests().len()), (1, requests));
    // Gemini's provider fetches the page.
    if *rig.runtime() != Runtime::Gemini {
        rig.play(&mut session, [open, Reply::shell("curl https://news.test")], ALLOWS).await;
        assert!(rig.bench.hosts(Passage::Reached)["news.test"] > 0);
        assert_eq!(refused(rig), ["news.test", "printer.test"]);
        assert_eq!(internet.heard("page").len(), 2);
    }
}
