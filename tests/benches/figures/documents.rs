//! Searching 10,000 documents, and taking a checkpoint of them.

use std::{path::Path, process::Command};

use city_mounts::checkpoints::{Checkpoints, Limits, Turn};
use city_protocol::ConversationId;
use city_tests::sandbox::Sandbox;
use serde_json::json;
use tokio::runtime::Runtime;

use crate::{
    corpus::{self, word},
    timing::{compare, program, timed},
};

const DOCUMENTS: usize = 10_000;

pub fn run() {
    let sandbox = Sandbox::with_city();
    let (documents, texts) = (sandbox.folder("documents"), sandbox.folder("texts"));
    let bytes = corpus::write(DOCUMENTS, &documents, &texts);
    println!("  {DOCUMENTS} documents in seven formats, with {} MB of text", bytes / 1_000_000);

    let mount = ["agents", "mount", "--agent", "seat", "--src", documents.to_str().unwrap()];
    let (indexing, mount) = timed(|| {
        let mount = sandbox.json(mount);
        sandbox.json(["documents", "search", "anything"]);
        mount
    });
    assert_eq!(sandbox.json(["documents", "status"])[0]["unread"], 0);
    println!("  the first index took {:.1} s", indexing.as_secs_f64());
    search(&sandbox, &texts);

    let turn = Turn {
        agent: "seat".parse().unwrap(),
        conversation: ConversationId::main(),
        mounts: vec![serde_json::from_value(mount).unwrap()],
        hidden: Vec::new(),
        is_git_guarded: true,
        is_reported: true,
        after_turn: false,
    };
    checkpoint(&sandbox.folder("checkpoints"), &turn, &documents);
}

fn search(sandbox: &Sandbox, texts: &Path) {
    let runtime = Runtime::new().unwrap();
    let client = runtime.block_on(sandbox.client());
    for (what, words, has_hits) in [
        ("search, a rare word", word(40_000), true),
        ("search, a common word", word(20), true),
        ("search, two words", format!("{} {}", word(300), word(2_000)), true),
        ("search, a word that is nowhere", "xylophone".to_owned(), false),
    ] {
        let ours = || {
            let search = client.call_raw("documents.search", json!({ "text": words }));
            let (time, found) = timed(|| runtime.block_on(search).unwrap());
            assert_eq!(found["hits"][0].is_object(), has_hits);
            time
        };
        let grep = || program(Command::new("grep").env_clear().args(["-r", &words]).arg(texts));
        compare(what, ours, ("grep -r", grep), 0.1);
    }
}

fn checkpoint(store: &Path, turn: &Turn, documents: &Path) {
    let ours = || {
        let open = || Checkpoints::open(store, Limits::default()).unwrap();
        let (time, running) = timed(|| open().begin(turn, &|| false).unwrap());
        assert!(running.unkept.is_empty() && running.end().unwrap().is_none());
        time
    };
    println!("  the first checkpoint took {:.1} s", ours().as_secs_f64());
    let find = || program(Command::new("find").arg(documents).args(["-printf", "%p %s %T@\n"]));
    compare("checkpoint, nothing changed", ours, ("find -printf", find), 2.0);
}
