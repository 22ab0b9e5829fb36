use std::{fs, path::Path};

use city_protocol::{Result, city::Fault};
use city_rules::road::Neighbour;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use super::*;
use crate::flat::{BOM, FlatFile};

const FILES: [&str; 5] = ["city.yml", "ada.md", "units.yml", "parcels.yml", "roads.json"];

fn furnished() -> Scratch {
    let scratch = staffed();
    let units = "units:\n  - id: front ; name: \"The front\" ; color: 3fb8a0 ; order: 1\n";
    let parcels = "repos:\n  Writer:\n    - ruta: \"\" ; unidad: front\nlab: []\n";
    let roads = json!({ "version": 1, "roads": [
        { "id": "city_far", "address": "other/far", "trusted": true,
            "remote": { "relay": "relay-1", "mailbox": "other", "keys": "a-b_c" } },
        { "id": "city_shop", "address": "ada/shop", "name": "研究", "local": true } ] });
    let card = scratch.text("ada.md");
    let leave = "grants.writer: [variable TOKEN, server db db -v]\nalways.writer: [run make]\n\
        approvals.writer: never\nagents:";
    let texts = [&card.replacen("agents:", leave, 1), units, parcels, &format!("{roads:#}")];
    for (name, text) in FILES[1..].iter().zip(texts) {
        fs::write(scratch.path(name), text).unwrap();
    }
    scratch
}

/// All that the files say.
fn reading(scratch: &Scratch) -> Result<(Value, Vec<Fault>)> {
    let files = scratch.home.open(&scratch.files.city().path)?;
    let mut faults = files.faults();
    let map = json!([files.districts(&mut faults), files.roads(&mut faults), files.goal_title()]);
    Ok((json!([files.city(), files.budget(), files.seat(), files.agents(), map]), faults))
}

#[test]
fn a_mangled_file_is_only_read_and_an_edit_to_it_holds_or_is_refused() {
    let scratch = furnished();
    let clean = FILES.map(|name| fs::read(scratch.path(name)).unwrap());
    let case = (select(&[0, 1, 1, 1, 2, 3, 4][..]), slips());
    let run = TestRunner::new(seeded(256)).run(&case, |(which, slips)| {
        let mut texts = clean.clone();
        texts[which] = mangled(clean[which].clone(), &slips);
        FILES.iter().zip(&texts).try_for_each(|(it, text)| fs::write(scratch.path(it), text))?;
        let is_untouched = || FILES.map(|name| fs::read(scratch.path(name)).unwrap()) == texts;
        let readable = reading(&scratch).is_ok();
        prop_assert!(is_untouched());
        if readable && which == 1 {
            match scratch.reopened().add_agent(&input(json!({ "name": "Zed" }))) {
                Ok(added) => prop_assert_eq!(scratch.reopened().agent("Zed").cloned(), Ok(added)),
                Err(_) => prop_assert!(is_untouched()),
            }
        }
        Ok(())
    });
    run.unwrap();
}

#[test]
fn a_road_is_added_to_a_mangled_list_without_losing_another_or_is_refused() {
    let scratch = furnished();
    let (path, sound) = (scratch.path("roads.json"), scratch.text("roads.json").into_bytes());
    let new: Neighbour = input(json!({ "id": "city_zed", "address": "zed/new", "name": "Zed" }));
    let files = std::cell::RefCell::new(scratch.files);
    let roads = |faults: &mut Vec<Fault>| {
        let mut roads = files.borrow().roads(faults);
        roads.sort_by_key(|road| road.address.clone());
        roads
    };
    assert_eq!(roads(&mut Vec::new()).len(), 2);
    let run = TestRunner::new(seeded(512)).run(&slips(), |slips| {
        let (text, mut faults) = (mangled(sound.clone(), &slips), Vec::new());
        fs::write(&path, &text)?;
        let before = roads(&mut faults);
        prop_assert!(before.len() == 2 || !faults.is_empty(), "a road went in silence");
        prop_assert!(faults.iter().all(|fault| fault.path == path && fault.line.is_some()));
        if files.borrow_mut().set_road(&new).is_ok() {
            let mut after = roads(&mut Vec::new());
            prop_assert!(after.contains(&new));
            after.retain(|road| *road != new);
            prop_assert_eq!(after, before);
        } else {
            prop_assert_eq!(fs::read(&path)?, text);
        }
        Ok(())
    });
    run.unwrap();
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let scratch = furnished();
    let clean = reading(&scratch).unwrap();
    assert_eq!(clean.1, []);
    let capital_keys = |text: &str| {
        let line = |line: &str| match line.split_once(": ") {
            Some((key, value)) if !key.contains([' ', '"']) => {
                format!("{}: {value}", key.to_uppercase())
            }
            _ => line.to_owned(),
        };
        text.split_inclusive('\n').map(line).collect()
    };
    let habits: [fn(&str) -> String; 5] = [
        |text| format!("{BOM}{}", text.replace('\n', "\r\n")),
        |text| format!("\n{}", text.replace('\n', "\n\n")),
        |text| text.replace('\n', " \t\n").trim_end().to_owned(),
        |text| {
            text.replace(": read ", ": Read ")
                .replace("codex", "Codex")
                .replace("never", "NEVER")
                .replace("other/far", "Other/FAR")
        },
        capital_keys,
    ];
    let texts = FILES.map(|name| scratch.text(name));
    for (number, habit) in habits.iter().enumerate() {
        for (name, text) in FILES.iter().zip(&texts) {
            fs::write(scratch.path(name), habit(text)).unwrap();
        }
        assert_eq!(reading(&scratch).unwrap(), clean, "habit {number}");
    }
}

#[test]
fn a_file_past_the_limit_is_refused_by_its_size() {
    for name in FILES.into_iter().chain(["AGENTS.md"]) {
        let scratch = furnished();
        let file = fs::OpenOptions::new().write(true).open(scratch.path(name)).unwrap();
        file.set_len(1 << 30).unwrap();
        let said = format!("{:?}", reading(&scratch).map(|(_, faults)| faults));
        assert!(said.contains(name) && said.contains("1 MiB"), "{said}");
    }
}

proptest! {
    #![proptest_config(seeded(1024))]

    #[test]
    fn the_editor_changes_only_the_lines_of_its_key(slips in slips(), value in "[a:#\"\n ]{1,6}") {
        let clean = "---\r\nname: A\n# Mine\nagents:\n  - B\n  - C\nmine: [x] # y\n---\n## Goals\nGo";
        let text = String::from_utf8_lossy(&mangled(clean.into(), &slips)).into_owned();
        let path = Path::new("card.md");
        let Ok(mut file) = FlatFile::fenced(path, &text) else { return Ok(()) };
        prop_assert_eq!(file.text(), text);

        let mut rest = file.clone();
        file.set("name", &value);
        file.set_list("agents", std::slice::from_ref(&value));
        prop_assert_eq!(&FlatFile::fenced(path, &file.text()).unwrap(), &file);
        prop_assert_eq!(file.get("name"), Some(value.clone()));
        prop_assert_eq!(file.list("agents"), Ok(vec![value]));
        for key in ["name", "agents"] {
            file.remove(key);
            rest.remove(key);
        }
        prop_assert_eq!(file.text(), rest.text());
        prop_assert_eq!(FlatFile::fenced(path, &file.text()).unwrap(), file);
    }
}
