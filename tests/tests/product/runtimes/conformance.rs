//! What every runtime must do, on each of the five real ones, judged by what the model was sent.
//!
//! A journey holds several checks, because a runtime takes seconds to start. All run in the cage
//! but one, and after each the user's own settings must be as they were.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

mod accounts;
mod folders;
mod rig;
mod settings;
mod turns;

macro_rules! journeys {
    ($($name:ident: $journey:path,)*) => {$(
        mod $name {
            journeys!($journey => claude, codex, opencode, kimi, gemini);
        }
    )*};
    ($journey:path => $($runtime:ident),*) => {$(
        #[test]
        fn $runtime() {
            use super::*;
            city_tests::isolated_async(async {
                let mut rig = rig::Rig::new(stringify!($runtime).parse().unwrap());
                $journey(&mut rig).await;
                rig.assert_settings_kept();
            });
        }
    )*};
}

journeys! {
    takes_a_turn: turns::takes_a_turn,
    full_resumes_with_changes: turns::resumes_with_changes,
    full_stops_and_leaves_nothing: turns::stops_and_leaves_nothing,
    full_fails_and_recovers: turns::fails_and_recovers,
    full_works_freely_in_its_mounts: folders::works_freely_in_its_mounts,
    full_asks_when_told_to: folders::asks_when_told_to,
    full_asks_whatever_its_settings_allow: settings::asks_whatever_its_settings_allow,
    full_keeps_to_its_folders_uncaged: folders::keeps_to_its_folders_uncaged,
    full_has_its_skills_and_servers: folders::has_its_skills_and_servers,
    full_runs_the_chosen_model: accounts::runs_the_chosen_model,
    full_only_a_given_key_pays: accounts::only_a_given_key_pays,
}
