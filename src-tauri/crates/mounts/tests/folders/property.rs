//! Whatever turns do to a folder, undoing them gives it back.

use std::{
    fs::{self, Permissions},
    os::unix::fs::{PermissionsExt, symlink},
    path::PathBuf,
};

use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::desk::Desk;

#[derive(Debug, Clone)]
enum Step {
    Write(Vec<u8>),
    Folder,
    Link(PathBuf),
    Remove,
    Mode(u32),
    MoveTo(PathBuf),
}

fn path() -> impl Strategy<Value = PathBuf> {
    vec(select(&["a", "b c", "é.txt"][..]), 1..4).prop_map(PathBuf::from_iter)
}

fn steps() -> impl Strategy<Value = Vec<(PathBuf, Step)>> {
    let step = prop_oneof![
        3 => vec(0..3_u8, 0..3).prop_map(Step::Write),
        1 => Just(Step::Folder),
        1 => path().prop_map(Step::Link),
        2 => Just(Step::Remove),
        1 => select(&[0o700, 0o755, 0o771][..]).prop_map(Step::Mode),
        2 => path().prop_map(Step::MoveTo),
    ];
    vec((path(), step), 0..12)
}

/// A step that the folder does not allow, such as moving what is not there, does nothing.
fn play(desk: &Desk, steps: &[(PathBuf, Step)]) {
    for (path, step) in steps {
        let path = desk.at(path);
        let remove = || fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        let is_rewrite = matches!(step, Step::Write(_)) && path.is_file();
        if matches!(step, Step::Write(_) | Step::Folder | Step::Link(_)) && !is_rewrite {
            drop((remove(), fs::create_dir_all(path.parent().unwrap())));
        }
        drop(match step {
            Step::Write(bytes) => fs::write(&path, bytes),
            Step::Folder => fs::create_dir(&path),
            Step::Link(to) => symlink(to, &path),
            Step::Remove => remove(),
            Step::Mode(mode) => fs::set_permissions(&path, Permissions::from_mode(*mode)),
            Step::MoveTo(to) => fs::rename(&path, desk.at(to)),
        });
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 64,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn undoing_turns_from_the_last_to_the_first_retraces_them(
        start in steps(),
        turns in vec(steps(), 1..4),
    ) {
        let desk = Desk::with(&[]);
        play(&desk, &start);
        let take = |steps: &Vec<_>| (desk.picture(), desk.try_turn(|| play(&desk, steps)));
        let taken: Vec<_> = turns.iter().map(take).collect();
        desk.checkpoints.tidy(jiff::Timestamp::now().into()).unwrap();
        for (before, change) in taken.into_iter().rev() {
            if let Some(change) = change {
                prop_assert_eq!(desk.undo(&change).exceptions, []);
            }
            prop_assert_eq!(desk.picture(), before);
        }
    }
}
