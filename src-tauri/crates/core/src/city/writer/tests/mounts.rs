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
