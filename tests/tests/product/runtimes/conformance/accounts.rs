//! Who pays, and for which model.

use city_protocol::{
    Code,
    agent::Runtime,
    machine::{Billing, Readiness},
    permission::Grant,
};
use city_tests::{model::Reply, vendors};

use super::rig::{Rig, processes};
use crate::runtimes::bench::DENIES;

const GIVEN_KEY: &str = "a-key-given-on-purpose";

pub async fn runs_the_chosen_model(rig: &mut Rig) {
    let status = rig.bench.check().await;
    assert_eq!(status.readiness, Readiness::Ready, "{status:#?}");
    assert!(rig.model.requests().is_empty() && rig.model.side_requests().is_empty());
    assert_ne!(status.account.unwrap().billing, Billing::Subscription);

    // Gemini has no efforts.
    let on_gemini = *rig.runtime() == Runtime::Gemini;
    let effort = (!on_gemini).then(|| "low".to_owned());
    let mut others = status.models.iter().filter(|it| !it.default && !it.id.starts_with("auto"));
    let chosen = others.find(|model| effort.iter().all(|it| model.efforts.contains(it)));
    let chosen = &chosen.unwrap_or_else(|| panic!("{:#?}", status.models)).id;
    (rig.bench.launch.model, rig.bench.launch.effort) = (Some(chosen.clone()), effort);
    rig.play(&mut rig.bench.start().await, [], DENIES).await.finished();
    let sent = rig.last();
    assert!(
        sent.model.contains(chosen.trim_start_matches("scripted/")),
        "{chosen}: {}",
        sent.model
    );
    let efforts =
        ["/output_config/effort", "/reasoning/effort", "/reasoning_effort", "/thinking/effort"];
    let sent_effort = efforts.iter().find_map(|place| sent.body.pointer(place)?.as_str());
    assert_eq!(sent_effort, rig.bench.launch.effort.as_deref());

    rig.bench.launch.model = Some("retired".to_owned());
    let error = rig.bench.try_start(None).await.err().unwrap();
    assert_eq!(error.code, Code::ModelGone, "{error}");
    assert!(error.message.contains("`retired`") && error.hint.contains("such as"), "{error}");
}

/// The bench's environment holds a stray key for each maker.
pub async fn only_a_given_key_pays(rig: &mut Rig) {
    rig.bench.launch.key = Some(GIVEN_KEY.to_owned().into());
    if *rig.runtime() == Runtime::Kimi {
        let name = "KIMI_MODEL_BASE_URL".to_owned();
        rig.bench.launch.values.push((name.clone(), vendors::kimi_url(&rig.model).into()));
        rig.bench.launch.grants.push(Grant::Variable { name });
    }
    let mut session = rig.bench.start().await;
    rig.play(&mut session, [Reply::text("Paid for.")], DENIES).await.finished();
    assert_eq!(rig.last().key, GIVEN_KEY);
    assert!(!processes().iter().any(|line| line.contains(GIVEN_KEY)));
    session.close().await;
    rig.assert_settings_kept();
    let mut search = std::process::Command::new("grep");
    let stored = search.args(["-rl", GIVEN_KEY]).arg(&rig.bench.home).output().unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&stored), "");

    rig.bench.launch.key = None;
    rig.sign_out();
    let status = rig.bench.check().await;
    assert_eq!(status.readiness, Readiness::SignedOut, "{status:#?}");
    assert_eq!(rig.bench.try_start(None).await.err().unwrap().code, Code::SignedOut);
    assert_eq!(rig.model.requests().len(), 1);
}
