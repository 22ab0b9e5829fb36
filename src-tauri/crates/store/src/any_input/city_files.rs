use std::{fs, path::Path};

use city_protocol::{Result, city::Fault};
use proptest::test_runner::TestRunner;
use serde_json::Value;

use super::*;
use crate::flat::{BOM, FlatFile};

const FILES: [&str; 5] = ["city.yml", "ada.md", "units.yml", "parcels.yml", "roads.json"];

fn furnished() -> Scratch {
    let scratch = Scratch::new();
    let units = "units:\n  - id: front ; name: \"The front\" ; color: 3fb8a0 ; order: 1\n";
    let parcels = "repos:\n  Writer:\n    - ruta: \"\" ; unidad: front\nlab: []\n";
    let roads = json!({ "roads": [{ "id": "city_far", "address": "other/far" }], "version": 1 });
    let card = fs::read_to_string(scratch.path("ada.md")).unwrap();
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
    let mut faults = files.faults().to_vec();
    let map = json!([files.districts(&mut faults), files.gates(&mut faults), files.goal_title()]);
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
            let open = || scratch.home.open(&scratch.files.city().path).unwrap();
            match open().add_agent(&read_input(json!({ "name": "Zed" })).unwrap()) {
                Ok(added) => prop_assert_eq!(open().agent("Zed").cloned(), Ok(added)),
                Err(_) => prop_assert!(is_untouched()),
            }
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
            text.replace(": read ", ": Read ").replace("codex", "Codex").replace("never", "NEVER")
        },
        capital_keys,
    ];
    let texts = FILES.map(|name| fs::read_to_string(scratch.path(name)).unwrap());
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
        let mut file = FlatFile::fenced(path, &file.text()).unwrap();
        prop_assert_eq!(file.get("name"), Some(value.clone()));
        prop_assert_eq!(file.list("agents"), Ok(vec![value]));
        for key in ["name", "agents"] {
            file.remove(key);
            rest.remove(key);
        }
        prop_assert_eq!(file.text(), rest.text());
    }
}
