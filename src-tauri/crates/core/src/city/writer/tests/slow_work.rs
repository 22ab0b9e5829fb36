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

    let [first, second] = sent.map(|mut replied| {
        loop {
            if let Ok(reply) = replied.try_recv() {
                return reply.unwrap();
            }
            let message = city.inbox.blocking_recv().unwrap();
            city.send(message);
        }
    });
    assert_eq!(first, second);
    assert_eq!(city.status().committees[0].waiting.len(), 1);
}
