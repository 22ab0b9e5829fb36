//! A page as a picture: for the owner in a file, and for an agent's model on each real runtime.

use std::fs;

use city_protocol::Code;
use serde_json::json;

use super::mount_samples;
use crate::town::{Town, assert_has, assert_refused};

fn save(town: &Town, place: &str, to: &str) -> Vec<u8> {
    let words =
        ["documents", "picture", "--agent", "ana", "papers/lease.pdf", to, "--place", place];
    town.sandbox.json(words);
    fs::read(town.sandbox.user_home().join(to)).unwrap()
}

#[test]
fn a_page_is_saved_as_a_picture_with_no_model() {
    let town = Town::with(&["ana"]);
    mount_samples(&town, "ana", &["lease.pdf"]);
    let second = save(&town, "page 2", "second.jpg");
    let picture = image::load_from_memory(&second).unwrap().into_luma8();
    assert_eq!(picture.height(), 1568);
    assert!(picture.pixels().filter(|it| it[0] < 100).count() > 1000, "the page is blank");
    assert_eq!(save(&town, "2", "again.jpg"), second);
    assert_ne!(save(&town, "page 1", "first.jpg"), second);

    let again = ["documents", "picture", "--agent", "ana", "papers/lease.pdf", "second.jpg"];
    assert_has(&town.sandbox.refusal(again).hint, "--replace");
}

#[test]
fn an_agent_sees_only_the_pages_that_its_own_folders_have() {
    let town = Town::with(&["ana", "bo"]);
    let folder = mount_samples(&town, "ana", &["lease.pdf", "costs.xlsx"]);
    let see = |who, path, place| {
        town.call(who, "documents.read", json!({ "path": path, "place": place, "picture": true }))
    };
    assert_refused(see("bo", "papers/lease.pdf", "page 1"), Code::NotFound, "no mount");
    fs::copy(folder.join("lease.pdf"), folder.with_file_name("private.pdf")).unwrap();
    assert!(see("ana", "papers/../private.pdf", "page 1").is_err());
    for (path, place) in [("papers/lease.pdf", "page 9"), ("papers/costs.xlsx", "page 1")] {
        assert_refused(see("ana", path, place), Code::NotFound, "no page or photo at that place");
    }
    assert_refused(see("ana", "papers/lease.pdf", "the end"), Code::InvalidInput, "`place`");
}

#[cfg(target_os = "linux")]
mod reaches_the_model {
    use std::sync::{Arc, Mutex};

    use base64::{Engine, prelude::BASE64_STANDARD};
    use city_tests::{
        isolated,
        model::{Model, Reply},
        vendors,
    };
    use serde_json::Value;

    use super::*;

    /// The base64 of each image, in the ways in which the makers' interfaces carry one.
    fn images(value: &Value) -> Vec<&str> {
        let url =
            [&value["image_url"], &value["image_url"]["url"]].into_iter().find_map(Value::as_str);
        let data =
            [&value["source"], &value["inlineData"]].into_iter().find_map(|it| it["data"].as_str());
        match (value, data.or(url.and_then(|url| Some(url.split_once(";base64,")?.1)))) {
            (_, Some(image)) => vec![image],
            (Value::Array(items), _) => items.iter().flat_map(images).collect(),
            (Value::Object(fields), _) => fields.values().flat_map(images).collect(),
            _ => Vec::new(),
        }
    }

    fn on(runtime: &str) {
        isolated(|| {
            let town = Town::with(&[]);
            let last = Arc::new(Mutex::new(Value::Null));
            let sent = last.clone();
            let model = Model::start(move |request| {
                if !request.mentions("is the picture") {
                    let input =
                        json!({ "path": "papers/lease.pdf", "place": "page 2", "picture": true });
                    return Reply::city("documents_read", input);
                }
                *sent.lock().unwrap() = request.body.clone();
                Reply::text("It is signed.")
            });
            vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
            town.must("agents.add", json!({ "name": "ana", "runtime": runtime }));
            mount_samples(&town, "ana", &["lease.pdf"]);
            town.sandbox.json(["ask", "--agent", "ana", "--wait", "Is the lease signed?"]);

            let body = last.lock().unwrap().clone();
            let [sent] = images(&body)[..] else { panic!("no image was sent: {body}") };
            // A runtime may encode it anew, so the two are compared small.
            let small = |bytes: &[u8]| {
                image::load_from_memory(bytes).unwrap().thumbnail_exact(60, 80).into_luma8()
            };
            let (sent, page) = (
                small(&BASE64_STANDARD.decode(sent).unwrap()),
                small(&save(&town, "2", "page.jpg")),
            );
            assert!(sent.iter().zip(page.iter()).all(|(one, other)| one.abs_diff(*other) < 12));

            let receipts = town.must("agents.receipts", json!({ "agent": "ana" }));
            assert_eq!(receipts["documents"][0]["path"], "papers/lease.pdf");
            let transcript = town.sandbox.json(["conversation", "--agent", "ana"]).to_string();
            assert!(transcript.len() < 5000, "the transcript holds the picture");
        });
    }

    #[test]
    fn on_claude() {
        on("claude");
    }

    #[test]
    fn full_on_codex() {
        on("codex");
    }

    #[test]
    fn full_on_opencode() {
        on("opencode");
    }

    #[test]
    fn full_on_kimi() {
        on("kimi");
    }

    #[test]
    fn full_on_gemini() {
        on("gemini");
    }
}
