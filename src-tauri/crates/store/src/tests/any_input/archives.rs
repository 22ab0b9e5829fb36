use std::{
    fs,
    io::{Cursor, Write},
    path::{Component, PathBuf},
};

use proptest::test_runner::TestRunner;
use zip::{ZipWriter, write::SimpleFileOptions};

use super::*;
use crate::{files::enclosed, tests::names_in};

/// A zip finds its parts by their offsets, so a change of length would be refused at once.
fn overwritten(zip: &[u8], slips: &[Slip]) -> Vec<u8> {
    let same_length = slips.iter().map(|(place, _, put)| (*place, put.len(), put.clone()));
    mangled(zip.to_vec(), &same_length.collect::<Vec<_>>())
}

#[test]
fn a_mangled_export_is_imported_with_its_team_or_leaves_nothing() {
    for template in [false, true] {
        let Scratch { _folder, user, home, files } = staffed();
        let export = input(json!({ "to": user, "template": template }));
        let file = home.export(files.city(), &export).unwrap().path;
        let (sound, was) = (fs::read(&file).unwrap(), &home.preview(&file).unwrap().mounts[0].was);
        let answers = json!({ "file": file, "mounts": [{ "was": was, "now": user.join("docs") }] });
        let import = || home.import(&input(answers.clone()), None);
        let team = |path: PathBuf| home.open(&path).unwrap().agents().to_vec();
        assert_eq!(team(import().unwrap().city.path), files.agents());

        let run = TestRunner::new(seeded(32)).run(&slips(), |slips| {
            fs::write(&file, overwritten(&sound, &slips))?;
            let before = names_in(&home.folder());
            match import() {
                Ok(placed) => prop_assert_eq!(team(placed.city.path), files.agents()),
                Err(_) => prop_assert_eq!(names_in(&home.folder()), before),
            }
            Ok(())
        });
        run.unwrap();
    }
}

#[test]
fn a_mangled_skill_is_added_whole_or_not_at_all() {
    let (scratch, text) = (staffed(), "---\nname: tone\ndescription: Warm\n---\nBe kind.\n");
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file("tone/SKILL.md", SimpleFileOptions::default()).unwrap();
    zip.write_all(text.as_bytes()).unwrap();
    let (sound, file) = (zip.finish().unwrap().into_inner(), scratch.user.join("tone.zip"));
    let run = TestRunner::new(seeded(128)).run(&slips(), |slips| {
        fs::write(&file, overwritten(&sound, &slips))?;
        fs::remove_dir_all(scratch.path("skills")).ok();
        let mut files = scratch.reopened();
        let added = files.add_skill(&input(json!({ "agent": "writer", "src": file })));
        let stored = fs::read_to_string(scratch.path("skills/writer/tone/SKILL.md")).ok();
        prop_assert_eq!(stored.as_deref(), added.ok().and(Some(text)));
        Ok(())
    });
    run.unwrap();
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn no_entry_leads_out_of_its_folder(name in r"(C:)?[a./\\ é]{0,10}") {
        let path = enclosed(&name).unwrap_or_default();
        prop_assert!(path.components().all(|part| matches!(part, Component::Normal(_))));
    }
}
