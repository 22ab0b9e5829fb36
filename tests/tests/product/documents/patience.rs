use crate::town::Town;
use city_tests::{
    isolated,
    model::{Model, Reply},
    vendors,
};
use serde_json::json;
fn on(runtime: &str) {
    let town = Town::with(&[]);
    town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
    town.must("agents.update", json!({ "agent": "ana", "approvals": "ask" }));
    let papers = super::mount_samples(&town, "ana", &[]);
    let model = Model::start(move |request| match request.results.first() {
        None => Reply::city("documents_tidy", json!({ "folders": ["papers/x"] })),
        Some(it) => Reply::text(it.clone()),
    });
    vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
    let asked = town.ask("ana", "Go");
    let first = town.until_permission();
    std::thread::sleep(std::time::Duration::from_secs(135));
    town.must("permission.answer", json!({ "id": first["id"], "answer": "allow" }));
    let out = town.outcome(&asked).to_string();
    assert!(out.contains("papers/x") && papers.join("x").is_dir(), "{out}");
}
#[test]
fn full_claude() {
    isolated(|| on("claude"))
}
#[test]
fn full_codex() {
    isolated(|| on("codex"))
}
#[test]
fn full_kimi() {
    isolated(|| on("kimi"))
}
