use city_protocol::Code;

use super::*;

#[test]
fn the_folder_of_this_sessions_bus_cannot_be_mounted() {
    let mut city = TestCity::new();
    let refusals = ["session", "notes"].map(|name| {
        let src = city.folder.path().join(name);
        std::fs::create_dir(&src).unwrap();
        let mut sent =
            city.request(name, None, "agents.mount", json!({ "agent": "ada", "src": src }));
        sent.try_recv().unwrap().err().map(|error| error.code)
    });
    assert_eq!(refusals, [Some(Code::Forbidden), None]);
}

#[test]
fn a_folder_that_is_missing_needs_the_owner_once_until_it_is_back() {
    let mut city = TestCity::new();
    let src = city.folder.path().join("notes");
    std::fs::create_dir(&src).unwrap();
    for agent in ["ada", "bo"] {
        city.call("agents.mount", json!({ "agent": agent, "src": src }));
    }
    let mut needs = || {
        city.call("agents.mounts", json!({ "agent": "ada" }));
        json!(city.status().pending.into_iter().map(|it| it.matter).collect::<Vec<_>>())
    };
    let away = src.with_file_name("away");
    std::fs::rename(&src, &away).unwrap();
    assert_eq!(needs(), json!([{ "type": "mounts", "id": "ada" }]));
    std::fs::rename(&away, &src).unwrap();
    assert_eq!(needs(), json!([]));
}
