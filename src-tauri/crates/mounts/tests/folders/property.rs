//! Whatever agents, undos and redos do to a folder, the owner can have every file again.

use std::{
    cell::Cell,
    collections::BTreeSet,
    fs::{self, File, Permissions},
    io::Write,
    os::unix::fs::{PermissionsExt, symlink},
    path::PathBuf,
};

use city_mounts::checkpoints::Choice;
use city_protocol::change::{Change, UndoState};
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};

use crate::site::{Site, runs};

#[derive(Debug, Clone)]
enum Step {
    Write,
    WriteLarge,
    /// Has git ignore everything.
    Ignore,
    Folder,
    Link(PathBuf),
    HardLink(PathBuf),
    Remove,
    Mode(u32),
    MoveTo(PathBuf),
}

type Steps = Vec<(PathBuf, Step)>;

#[derive(Debug, Clone)]
enum Event {
    /// Each stretch is the agent's if it is marked so, and otherwise the owner's.
    Turn(Vec<(bool, Steps)>),
    Owner(Steps),
    /// Of which change, and of which of its rows if not all.
    Undo(usize, Option<usize>),
    Redo(usize),
    Tidy,
}

const PLAIN: &[&str] = &["a", "b c", "é.txt"];
const ANY: &[&str] = &["a", "a", "b c", "é.txt", ".env", ".git"];

fn steps(names: &'static [&str], most: usize) -> impl Strategy<Value = Steps> {
    let path = || vec(select(names), 1..4).prop_map(PathBuf::from_iter);
    let step = prop_oneof![
        8 => Just(Step::Write),
        1 => Just(Step::WriteLarge),
        1 => Just(Step::Ignore),
        2 => Just(Step::Folder),
        2 => path().prop_map(Step::Link),
        1 => path().prop_map(Step::HardLink),
        5 => Just(Step::Remove),
        2 => select(&[0o700, 0o755, 0o771][..]).prop_map(Step::Mode),
        6 => path().prop_map(Step::MoveTo),
    ];
    vec((path(), step), 0..most)
}

fn events() -> impl Strategy<Value = Vec<Event>> {
    let event = prop_oneof![
        4 => vec((any::<bool>(), steps(ANY, 6)), 1..5).prop_map(Event::Turn),
        2 => steps(ANY, 4).prop_map(Event::Owner),
        3 => (0..4_usize, proptest::option::of(0..4_usize)).prop_map(|(a, b)| Event::Undo(a, b)),
        2 => (0..4_usize).prop_map(Event::Redo),
        1 => Just(Event::Tidy),
    ];
    vec(event, 1..9)
}

/// A step that the folder does not allow, such as moving what is not there, does nothing. Each
/// write is of a content that no other has.
fn play(site: &Site, steps: &[(PathBuf, Step)], writes: &Cell<u32>) {
    for (path, step) in steps {
        let path = site.at(path);
        let remove = || fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        let is_write = matches!(step, Step::Write | Step::WriteLarge);
        if (is_write && !path.is_file()) || matches!(step, Step::Folder | Step::Link(_)) {
            drop((remove(), fs::create_dir_all(path.parent().unwrap())));
        }
        let write = || {
            let mut file = File::create(&path)?;
            write!(file, "content {:04}", writes.replace(writes.get() + 1)).and(Ok(file))
        };
        drop(match step {
            Step::Write => write().map(drop),
            Step::WriteLarge => write().and_then(|file| file.set_len((1 << 20) + 1)),
            Step::Ignore => fs::write(site.at(".gitignore"), "*"),
            Step::Folder => fs::create_dir(&path),
            Step::Link(to) => symlink(to, &path),
            Step::HardLink(to) => fs::hard_link(&path, site.at(to)),
            Step::Remove => remove(),
            Step::Mode(mode) => fs::set_permissions(&path, Permissions::from_mode(*mode)),
            Step::MoveTo(to) => fs::rename(&path, site.at(to)),
        });
    }
}

/// Each is known by how it begins.
fn contents(site: &Site) -> BTreeSet<Vec<u8>> {
    let files = site.picture().into_values().filter(|(_, bytes)| bytes.starts_with(b"content"));
    files.map(|(_, bytes)| bytes[..12].to_vec()).collect()
}

/// All that undo and redo can bring into an empty folder, row by row.
fn within_reach(site: &Site, changes: &[Change]) -> BTreeSet<Vec<u8>> {
    let mut found = contents(site);
    let mut bring = |act: &dyn Fn()| {
        site.remove("");
        fs::create_dir(site.docs()).unwrap();
        act();
        found.extend(contents(site));
    };
    for change in changes {
        for row in site.rows(change) {
            let choice = Choice { rows: Some(vec![row.row]), ..Choice::default() };
            if row.undo == UndoState::Undone {
                bring(&|| drop(site.redo_some(change, &choice)));
            }
            bring(&|| drop(site.undo_some(change, &choice).unwrap()));
        }
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: ProptestConfig::default().cases / 4,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn undoing_turns_retraces_them_and_redoing_them_follows_them_again(
        start in steps(PLAIN, 12),
        turns in vec(vec(steps(PLAIN, 6), 1..3), 1..4),
    ) {
        let (site, writes) = (Site::with(&[]), Cell::new(0));
        play(&site, &start, &writes);
        let take = |commands: &Vec<Steps>| {
            let (before, mut turn) = (site.picture(), site.begin("ana"));
            commands.iter().for_each(|steps| runs(&mut turn, || play(&site, steps, &writes)));
            (before, turn.end().unwrap(), site.picture())
        };
        let taken: Vec<_> = turns.iter().map(take).collect();
        site.checkpoints.tidy(jiff::Timestamp::now().into()).unwrap();
        for (before, change, _) in taken.iter().rev() {
            prop_assert_eq!(change.as_ref().map_or(vec![], |it| site.undo(it).exceptions), []);
            prop_assert!(site.picture() == *before, "undone: {:?}", site.names());
        }
        for (_, change, after) in &taken {
            prop_assert_eq!(change.as_ref().map_or(vec![], |it| site.redo(it).exceptions), []);
            prop_assert!(site.picture() == *after, "redone: {:?}", site.names());
        }
    }

    #[test]
    fn every_content_that_the_owner_had_can_be_had_again(start in steps(ANY, 12), events in events()) {
        let (site, writes) = (Site::with(&[]), Cell::new(0));
        let (mut owed, mut changes) = (BTreeSet::new(), Vec::<Change>::new());
        // What the owner removes or writes over themselves is not owed.
        let owner = |steps: &Steps, owed: &mut BTreeSet<_>| {
            let before = contents(&site);
            play(&site, steps, &writes);
            let after = contents(&site);
            owed.retain(|it| after.contains(it) || !before.contains(it));
            owed.extend(after.difference(&before).cloned());
        };
        owner(&start, &mut owed);
        for event in &events {
            let nth = |nth: &usize| changes.get(nth % changes.len().max(1));
            match event {
                Event::Turn(stretches) => {
                    let mut turn = site.begin("ana");
                    for (is_agent_s, steps) in stretches {
                        match is_agent_s {
                            true => runs(&mut turn, || play(&site, steps, &writes)),
                            false => owner(steps, &mut owed),
                        }
                    }
                    changes.extend(turn.end().unwrap());
                }
                Event::Owner(steps) => owner(steps, &mut owed),
                Event::Undo(which, row) => if let Some(change) = nth(which) {
                    let rows = site.rows(change);
                    let rows = row.map(|row| vec![rows[row % rows.len()].row]);
                    site.undo_some(change, &Choice { rows, ..Choice::default() }).unwrap();
                },
                Event::Redo(which) => drop(nth(which).map(|change| site.redo(change))),
                Event::Tidy => site.checkpoints.tidy(jiff::Timestamp::now().into()).unwrap(),
            }
            // What a turn leaves in the folder is the owner's from then on.
            owed.extend(contents(&site));
        }
        let lost: Vec<_> = owed.difference(&within_reach(&site, &changes)).map(|it| String::from_utf8_lossy(it).into_owned()).collect();
        prop_assert_eq!(lost, [""; 0]);
    }
}
