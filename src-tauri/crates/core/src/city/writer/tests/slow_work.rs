use super::*;

#[test]
fn status_does_not_wait_for_citations_and_a_step_sent_twice_is_taken_once() {
    let mut city = TestCity::new();
    city.call("agents.add", json!({ "name": "Cy", "runtime": "external" }));
    city.open_committee(&["ada", "cy"], 60);
    let position = json!({
        "deliberationId": city.status().committees[0].id, "stance": "support",
        "recommendation": "The short one", "evidence": ["leases/all.csv:2 says so"],
    });
    let mut sent =
        [(); 2].map(|()| city.request("same", Some("cy"), "committee.respond", position.clone()));

    let mut status = city.request("other", None, "city.status", json!({}));
    assert!(status.try_recv().unwrap().is_ok());
    assert!(sent.iter_mut().all(|replied| replied.try_recv().is_err()));

    let [first, second] = sent.map(|mut replied| city.reply(&mut replied).unwrap());
    assert_eq!(first, second);
    assert_eq!(city.status().committees[0].waiting.len(), 1);
}

#[test]
fn a_city_works_while_it_is_verified_and_only_what_it_did_not_write_is_a_fault() {
    let mut city = TestCity::new();
    let note = json!({ "to": "ada", "text": "The lease has come." });
    city.call("note.send", note.clone());
    let mut verified = city.request("first", None, "city.verify", json!({}));
    let mut sent = city.request("note", None, "note.send", note);
    assert!(sent.try_recv().unwrap().is_ok() && verified.try_recv().is_err());
    let audit = city.reply(&mut verified).unwrap();
    assert_eq!(audit["ok"], true);
    assert_eq!(audit["events"], city.writer.city.journals.last_seq());

    let journal = city.writer.city.location.path.join("journal.jsonl");
    let text = std::fs::read_to_string(&journal).unwrap();
    std::fs::write(&journal, text.replace("The lease", "One lease")).unwrap();
    assert_eq!(city.call("city.verify", json!({}))["ok"], false);
}

#[test]
fn a_reply_that_is_ready_does_not_wait_in_the_writers_queue() {
    let mut city = TestCity::new();
    let listed = city.request("list", None, "documents.list", json!({ "agent": "ada" }));
    assert!(listed.blocking_recv().unwrap().is_ok());
}

#[test]
fn work_that_ends_after_its_city_has_closed_still_replies() {
    let mut city = TestCity::new();
    let mut listed = city.request("list", None, "documents.list", json!({ "agent": "ada" }));
    let expected = city.reply(&mut listed);
    let listed = city.request("again", None, "documents.list", json!({ "agent": "ada" }));
    city.inbox.close();
    while city.inbox.blocking_recv().is_some() {}
    let reply = listed.blocking_recv().unwrap();
    assert_eq!(reply.map(|json| json.get().parse().unwrap()), expected);
}
