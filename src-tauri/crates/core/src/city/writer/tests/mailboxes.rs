use super::*;

#[test]
fn an_external_chair_hears_that_an_agent_which_is_awake_could_not_begin() {
    let mut city = TestCity::new();
    city.ask("ada", "apples");
    city.take_turn("ada");
    let scratch = city.writer.city.private_folder.join("agents");
    std::fs::remove_dir_all(&scratch).unwrap();
    std::fs::write(&scratch, "").unwrap();

    let mut news = city.writer.city.hub.news();
    let question = json!({ "agent": "ada", "text": "pears" });
    let mut sent = city.request("pears", Some("seat"), "ask", question);
    city.settle();
    sent.try_recv().unwrap().unwrap();

    let told: Vec<_> = std::iter::from_fn(|| news.try_recv().ok())
        .filter(|it| it.audience.agent() == Some(&Slug::seat()))
        .collect();
    assert_eq!(told.len(), 1);
    assert!(told[0].frame.as_str().contains("could not answer"));
}

#[test]
fn the_chair_is_asked_to_go_on_when_a_member_leaves_by_an_edit_that_no_watcher_saw() {
    let mut city = TestCity::new();
    let card = city.writer.city.files.card_path();
    let without_cy = std::fs::read(&card).unwrap();
    city.call("agents.add", json!({ "name": "Cy", "runtime": "external" }));
    city.open_committee(&["cy"], 60);
    // The card is looked at every second while a program runs.
    city.ask("ada", "apples");
    let for_chair = |city: &TestCity| city.writer.city.turns.mail_for(&Slug::seat()).count();
    assert_eq!(for_chair(&city), 0);

    std::fs::write(&card, without_cy).unwrap();
    city.clock.advance(Duration::from_secs(1));
    assert_eq!(city.writer.advance(), city.clock.instant());
    city.settle();
    assert_eq!(for_chair(&city), 1);
}

#[test]
fn the_first_message_in_a_paused_city_can_be_taken_back() {
    let mut city = TestCity::new();
    city.call("city.pause", json!({}));
    let sent = city.call("ask", json!({ "agent": "ada", "text": "apples" }));
    let listed = city.call("conversation.list", json!({ "agent": "ada" }));
    assert_eq!(listed[0]["queued"][0]["text"], "apples");

    city.call("ask.withdraw", json!({ "envelopeId": sent["envelopeId"] }));
    city.call("city.resume", json!({}));
    assert!(city.next_turn("ada").is_none());
}
