//! What every runtime must do, on each of the five real ones, judged by what the model was sent.
//!
//! A journey holds several checks, because a runtime takes seconds to start. All run in the cage
//! but one, and after each the user's own settings must be as they were.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod accounts;
mod failures;
mod folders;
mod network;
mod rig;
mod settings;
mod turns;

macro_rules! journeys {
    ($run:ident; $($name:ident: $journey:path,)*) => {$(
        mod $name {
            journeys!($run, $journey => claude, codex, opencode, kimi, gemini);
        }
    )*};
    ($run:ident, $journey:path => $($runtime:ident),*) => {$(
        #[test]
        fn $runtime() {
            use super::*;
            $run(stringify!($runtime), $journey);
        }
    )*};
}

fn offline(runtime: &str, journey: impl AsyncFnOnce(&mut rig::Rig)) {
    city_tests::isolated_async(async {
        let mut rig = rig::Rig::new(runtime.parse().unwrap());
        journey(&mut rig).await;
        rig.assert_settings_kept();
    });
}

fn online(runtime: &str, journey: impl AsyncFnOnce(&mut rig::Rig)) {
    city_tests::with_internet(|| {
        let mut rig = rig::Rig::new(runtime.parse().unwrap());
        tokio::runtime::Runtime::new().unwrap().block_on(journey(&mut rig));
    });
}

journeys! {
    online;
    full_has_its_key_added_outside: network::a_given_key_is_added_outside_the_cage,
    full_uses_the_web_through_the_gate: network::its_web_tool_and_the_owners_servers_pass_the_gate,
}

journeys! {
    offline;
    takes_a_turn: turns::takes_a_turn,
    full_resumes_with_changes: turns::resumes_with_changes,
    full_stops_and_leaves_nothing: turns::stops_and_leaves_nothing,
    full_fails_and_recovers: turns::fails_and_recovers,
    full_names_each_refusal: failures::names_each_refusal,
    full_names_an_outage: failures::names_an_outage,
    full_works_freely_in_its_mounts: folders::works_freely_in_its_mounts,
    full_asks_when_told_to: folders::asks_when_told_to,
    full_asks_whatever_its_settings_allow: settings::asks_whatever_its_settings_allow,
    full_keeps_to_its_folders_uncaged: folders::keeps_to_its_folders_uncaged,
    full_has_its_skills_and_servers: folders::has_its_skills_and_servers,
    full_runs_the_chosen_model: accounts::runs_the_chosen_model,
    full_only_a_given_key_pays: accounts::only_a_given_key_pays,
}
