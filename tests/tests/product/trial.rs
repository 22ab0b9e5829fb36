//! `doctor --live`, on a real runtime with a scripted model.

use city_protocol::commands::Declaration;
use city_tests::{
    isolated,
    model::{Model, Reply},
    sandbox::Sandbox,
    vendors,
};
use serde_json::json;

use crate::{
    cue::step,
    town::{assert_has, fields, items},
};

#[test]
fn full_a_live_check_asks_first_closes_a_committee_and_leaves_the_cities_as_they_were() {
    isolated(|| {
        let sandbox = Sandbox::with_city();
        let model = Model::start(|request| {
            let verb = match (step(request), request.results.is_empty()) {
                (Some("consider"), true) => "floor.pass",
                (Some(step), true) => step,
                _ => return Reply::text("Done."),
            };
            let mut input = fields(verb, json!({}));
            for value in input.as_object_mut().unwrap().iter_mut() {
                match value {
                    (name, it) if name == "executor" => *it = json!("claude-code-1"),
                    (name, it) if name == "verifier" => *it = json!("claude-code-2"),
                    (name, it) if name == "decisiveContributors" => *it = json!(["claude-code-1"]),
                    _ => {}
                }
            }
            Reply::city(
                Declaration::find(&format!("committee.{verb}")).unwrap().tool.unwrap(),
                input,
            )
        });
        let all = sandbox.folder("all");
        vendors::install(sandbox.user_home(), &all, &model);
        std::fs::rename(all.join("claude"), sandbox.folder("runtimes").join("claude")).unwrap();

        assert_has(&sandbox.refusal(["doctor", "--live"]).message, "quota");
        assert!(model.requests().is_empty());
        let found = sandbox.json(["doctor", "--live", "--yes"]);
        assert_eq!(found["committee"]["status"], "closed");
        assert_eq!(items(&sandbox.json(["cities", "list"])).len(), 1);
        assert_eq!(sandbox.json(["cities", "current"])["name"], "Product");
    });
}
