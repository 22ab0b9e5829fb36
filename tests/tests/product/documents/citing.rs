use serde_json::json;

use super::{assert_cited, mount_samples};
use crate::town::{Town, items, text};

const SAMPLES: [&str; 5] = ["lease.pdf", "costs.xlsx", "minutes.docx", "pitch.pptx", "scan.pdf"];

#[test]
fn pages_paragraphs_slides_and_cells_are_checked_with_their_quotations() {
    let town = Town::with(&["ana"]);
    mount_samples(&town, "ana", &SAMPLES);
    let cases = [
        (r#"papers/lease.pdf:page 2 "end this lease with ninety days""#, Ok("ninety days")),
        ("papers/lease.pdf, p. 1 provides that “the rent is 1450 euros”", Ok("1,450 euros")),
        ("papers/pitch.pptx:slide 1", Ok("A roof for the market")),
        (r#"papers/costs.xlsx:costs!B2 is "12,400.00""#, Ok("12,400.00")),
        ("papers/costs.xlsx:A4:B4", Ok("Total\n15,500.50")),
        (r#"papers/lease.pdf:page 3 "ninety days""#, Err("not there, but at page 2")),
        (r#"papers/lease.pdf:2 allows that "the tenant may keep a dog""#, Err("not in the file")),
        ("papers/lease.pdf:page 9", Err("the file has 3")),
        (r#"papers/costs.xlsx:Costs!B3 "100.50""#, Err("not in the file")),
        ("papers/costs.xlsx:Costs!Z9", Err("no text at that place")),
        ("papers/costs.xlsx:Income!B2", Err("Costs, Other kinds")),
        ("papers/minutes.docx:page 1", Err("cited by paragraph")),
        ("papers/scan.pdf:page 1", Err("is not installed")),
    ];
    let citations = assert_cited(&town, &cases);

    let input = json!({ "agent": "ana", "reference": citations[0]["reference"] });
    let preview = town.must("documents.preview", input);
    let cited =
        items(&preview["passages"]).iter().map(|it| (text(&it["place"]), it["cited"] == true));
    assert_eq!(cited.collect::<Vec<_>>(), [("page 1", false), ("page 2", true), ("page 3", false)]);
}

/// The model knows only what to look for. Each path, place and quotation comes from a tool.
#[cfg(target_os = "linux")]
#[test]
fn a_member_on_a_real_runtime_finds_three_passages_and_an_invented_one_is_marked() {
    use city_tests::{
        isolated,
        model::{Model, Reply},
        vendors,
    };

    use crate::town::{assert_has, fields};

    const SOUGHT: [&str; 3] = ["written notice", "15,500.50", "repair the roof"];
    isolated(|| {
        let town = Town::with(&[]);
        let model = Model::start(|request| {
            if let Some(words) = SOUGHT.get(request.results.len()) {
                return Reply::city("documents_search", json!({ "text": words }));
            }
            if request.results.len() > SOUGHT.len() {
                return Reply::text("That is my position.");
            }
            let cite = |(result, words): (&String, &str)| {
                let mut found =
                    serde_json::Deserializer::from_str(result).into_iter::<serde_json::Value>();
                let hit = found.next().unwrap().unwrap()["hits"][0].take();
                format!("{}:{} \"{words}\"", text(&hit["path"]), text(&hit["place"]))
            };
            let mut evidence: Vec<_> = request.results.iter().zip(SOUGHT).map(cite).collect();
            evidence.push(r#"papers/lease.pdf:page 1 "The first year is free of rent""#.into());
            Reply::city("committee_respond", fields("respond", json!({ "evidence": evidence })))
        });
        vendors::install(town.sandbox.user_home(), &town.sandbox.folder("runtimes"), &model);
        town.must("agents.add", json!({ "name": "ana", "runtime": "claude" }));
        mount_samples(&town, "ana", &SAMPLES);

        let id = town.open(json!({ "participants": "ana" }));
        let citations = town.until_status(&id, "review")["positions"]["ana"]["citations"].take();
        let seen = items(&citations).iter().map(|it| (text(&it["reference"]), it["found"] == true));
        let seen: Vec<_> = seen.collect();
        assert_eq!(
            seen[..2],
            [("papers/lease.pdf:page 2", true), ("papers/costs.xlsx:Costs!B4", true)]
        );
        assert!(seen[2].0.starts_with("papers/minutes.docx:paragraph ") && seen[2].1, "{seen:?}");
        assert_eq!(seen[3..], [("papers/lease.pdf:page 1", false)]);
        let act = town.read(&id, "ACT.md");
        assert_has(&act, "The board agreed to repair the roof before winter.");
        assert_has(&act, "is not in the file**");
    });
}
