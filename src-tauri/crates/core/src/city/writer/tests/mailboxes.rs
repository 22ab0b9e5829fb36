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
