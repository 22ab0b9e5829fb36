//! Each runtime's real sign-in command, as far as it goes with no network.

use std::{fs, net::TcpStream, time::Duration};

use city_client::Client;
use city_protocol::{
    Code,
    agent::Runtime,
    commands::{SignInAnswer, SignInCancel, SignInRead, SignInStart},
    machine::{ReadSignIn, Readiness, SignIn, SignInStage, TellSignIn, WhichRuntime},
};
use city_tests::{
    isolated_async,
    sandbox::{Sandbox, wait_for},
};

use super::provide;

const PATIENCE: Duration = Duration::from_secs(180);
/// Where Codex waits for the browser to come back.
const CODEX_LISTENS: &str = "127.0.0.1:1455";

struct Signing {
    client: Client,
    which: WhichRuntime,
    sandbox: Sandbox,
}

impl Signing {
    async fn start(runtime: Runtime) -> Self {
        let sandbox = Sandbox::new();
        provide(&sandbox, "node");
        provide(&sandbox, &runtime.to_string());
        let (client, which) = (sandbox.client().await, WhichRuntime { runtime });
        client.call::<SignInStart>(&which).await.unwrap();
        Self { client, which, sandbox }
    }

    async fn until(&self, holds: impl Fn(&SignIn) -> bool) -> SignIn {
        let (mut after, mut shown) = (None, String::new());
        loop {
            let input = ReadSignIn { runtime: self.which.runtime.clone(), after };
            let read = tokio::time::timeout(PATIENCE, self.client.call::<SignInRead>(&input)).await;
            let read = read.unwrap_or_else(|_| panic!("It went silent after {shown:?}")).unwrap();
            if holds(&read) {
                return read;
            }
            assert_ne!(read.stage, SignInStage::Ended, "{read:?}");
            after = Some(read.revision);
            shown = format!("{:?}\n{}", read.asks, read.text);
        }
    }

    async fn asked(&self, question: &str) -> SignIn {
        self.until(|it| it.asks.question.as_ref().is_some_and(|it| it.contains(question))).await
    }

    async fn answer(&self, text: &str) {
        let input =
            TellSignIn { runtime: self.which.runtime.clone(), text: text.to_owned().into() };
        self.client.call::<SignInAnswer>(&input).await.unwrap();
    }

    async fn ended(&self, readiness: Readiness) -> String {
        let ended = self.until(|it| it.stage == SignInStage::Ended).await;
        assert_eq!(ended.status.as_ref().map(|it| it.readiness), Some(readiness), "{ended:?}");
        ended.last_words.unwrap()
    }
}

#[test]
fn full_claude_code_gives_a_link_and_takes_a_code() {
    isolated_async(async {
        let signing = Signing::start(Runtime::Claude).await;
        let link = signing.asked("Paste code").await.asks.link.unwrap();
        assert!(link.starts_with("https://claude.ai/oauth/authorize?"), "{link}");
        signing.answer(" dummy#code\n").await;
        assert!(signing.ended(Readiness::SignedOut).await.contains("internet connection"));
    });
}

#[test]
fn codex_gives_a_link_and_ends_with_cancel_or_with_the_core() {
    isolated_async(async {
        let signing = Signing::start(Runtime::Codex).await;
        let link = async || signing.until(|it| it.asks.link.is_some()).await.asks.link.unwrap();
        let first = link().await;
        assert!(first.starts_with("https://auth.openai.com/") && first.ends_with("codex_cli_rs"));
        let joined = signing.client.call::<SignInStart>(&signing.which).await.unwrap();
        assert_eq!(joined.asks.link, Some(first.clone()));

        signing.client.call::<SignInCancel>(&signing.which).await.unwrap();
        signing.until(|it| it.stage == SignInStage::Cancelled).await;
        wait_for("Codex to go", || TcpStream::connect(CODEX_LISTENS).err());

        signing.client.call::<SignInStart>(&signing.which).await.unwrap();
        assert_ne!(link().await, first);
        TcpStream::connect(CODEX_LISTENS).unwrap();
        signing.sandbox.kill_core();
        wait_for("Codex to go", || TcpStream::connect(CODEX_LISTENS).err());
    });
}

#[test]
fn full_opencode_keeps_a_key_in_its_own_store_and_we_keep_none() {
    isolated_async(async {
        let signing = Signing::start(Runtime::OpenCode).await;
        signing.asked("Select provider").await;
        signing.answer("OpenRouter").await;
        signing.asked("API key").await;
        signing.answer("dummy-key").await;
        signing.ended(Readiness::Ready).await;

        let store = signing.sandbox.user_home().join(".local/share/opencode/auth.json");
        let store = fs::read_to_string(store).unwrap();
        assert!(store.contains("openrouter") && store.contains("dummy-key"), "{store}");
        let ours = "grep -r --include=*.json --include=*.log dummy-key .agents-city/.runtime";
        signing.sandbox.shell(ours).run().with_code(1);
    });
}

#[test]
fn full_kimi_code_says_why_it_cannot_begin() {
    isolated_async(async {
        let signing = Signing::start(Runtime::Kimi).await;
        assert!(signing.ended(Readiness::SignedOut).await.starts_with("Login failed"));
    });
}

#[test]
fn full_gemini_cli_offers_its_ways_in_and_gives_a_link() {
    isolated_async(async {
        let signing = Signing::start(Runtime::Gemini).await;
        let menu = signing.asked("How would you like to authenticate").await.asks;
        assert_eq!(menu.choices, ["Sign in with Google", "Use Gemini API Key", "Vertex AI"]);
        signing.answer("Sign in with Google").await;
        let link = signing.asked("authorization code").await.asks.link.unwrap();
        assert!(link.starts_with("https://accounts.google.com/"), "{link}");
        assert!(link.ends_with(".apps.googleusercontent.com"), "{link}");
    });
}

#[test]
fn full_gemini_cli_is_ended_once_it_has_a_key() {
    isolated_async(async {
        let signing = Signing::start(Runtime::Gemini).await;
        signing.asked("How would you like to authenticate").await;
        signing.answer("Use Gemini API Key").await;
        signing.asked("Enter Gemini API Key").await;
        signing.answer("dummy-key").await;
        signing.ended(Readiness::Ready).await;
    });
}

#[test]
fn only_an_installed_runtime_is_signed_in_to() {
    isolated_async(async {
        let sandbox = Sandbox::new();
        let client = sandbox.client().await;
        for (runtime, code) in
            [("codex", Code::RuntimeMissing), ("terminal:sh", Code::InvalidInput)]
        {
            let which = WhichRuntime { runtime: runtime.parse().unwrap() };
            assert_eq!(client.call::<SignInStart>(&which).await.unwrap_err().code, code);
        }
    });
}
