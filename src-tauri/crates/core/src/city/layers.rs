//! Holds the core's source to its shape.

use std::{collections::BTreeMap, collections::BTreeSet, fs};

use regex::Regex;

use crate::prelude::*;

const MOST_FILES_WITH_METHODS: usize = 8;

/// Each file under this folder of the core, by its path from there, without its comments.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
    let (mut paths, mut found) = (vec![root.clone()], Vec::new());
    while let Some(path) = paths.pop() {
        if let Ok(entries) = path.read_dir() {
            paths.extend(entries.map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|it| it == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code: Vec<_> = text.lines().filter(|it| !it.trim().starts_with("//")).collect();
            found.push((path.strip_prefix(&root).unwrap().to_owned(), code.join("\n")));
        }
    }
    assert!(!found.is_empty());
    found
}

type Uses = BTreeMap<String, BTreeSet<String>>;

/// The other features that each one names.
fn uses() -> Uses {
    let feature = |path: &Path| {
        let first = path.iter().next().unwrap().to_str().unwrap();
        first.trim_end_matches(".rs").to_owned()
    };
    let mut sources = sources("city/features");
    sources.retain(|(path, _)| feature(path) != "mod");
    let mut uses: Uses = sources.iter().map(|(path, _)| (feature(path), [].into())).collect();
    let names: BTreeSet<_> = uses.keys().cloned().collect();
    for (path, code) in &sources {
        let is_top = path.iter().count() == 1 || path.ends_with("mod.rs");
        let ways = if is_top { "super|crate" } else { "super::super|crate" };
        let paths =
            Regex::new(&format!(r"\b(?:use (?:{ways})::[^;]+|(?:{ways})(?:::\w+)+)")).unwrap();
        let reaching = paths.find_iter(code).filter_map(|it| {
            it.as_str().split_once("features::").or(it.as_str().split_once("super::"))
        });
        let words = reaching.flat_map(|it| it.1.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let others = words.filter(|word| names.contains(*word) && *word != feature(path));
        let others = others.filter(|word| *word != "prelude").map(str::to_owned);
        uses.get_mut(&feature(path)).unwrap().extend(others);
    }
    uses
}

/// A way that goes on from `way` and comes back to it, if there is one.
fn cycle<'a>(uses: &'a Uses, way: &[&'a str]) -> Option<String> {
    uses[*way.last()?].iter().find_map(|next| {
        let longer = [way, &[next.as_str()]].concat();
        if way.contains(&next.as_str()) { Some(longer.join(" -> ")) } else { cycle(uses, &longer) }
    })
}

#[test]
fn no_feature_leads_back_to_itself() {
    let mut uses = uses();
    assert_eq!(uses.keys().find_map(|feature| cycle(&uses, &[feature])), None);

    uses.get_mut("lessons").unwrap().insert("tasks".to_owned());
    assert!(cycle(&uses, &["lessons"]).is_some(), "the use of lessons by tasks should be found");
}

#[test]
fn features_and_turns_name_nothing_above_them() {
    let above = [
        ("city/features", r"\b(OpenCity|Base|Writer)\b"),
        ("city/effects.rs", r"\bTurns\b"),
        ("city/turns", r"\b(OpenCity|CityView|Effects|FEATURES)\b|features::"),
    ];
    for (folder, names) in above {
        let names = Regex::new(names).unwrap();
        for (path, code) in sources(folder) {
            assert_eq!(names.find(&code).map(|it| it.as_str()), None, "{}", path.display());
        }
    }
}

#[test]
fn no_type_has_methods_in_many_files() {
    let methods = Regex::new(r"(?m)^impl(?:<[^>]*>)? (\w+)(?:<[^>]*>)? \{").unwrap();
    let mut files = BTreeMap::<_, BTreeSet<_>>::new();
    for (path, code) in sources("") {
        for found in methods.captures_iter(&code) {
            files.entry(found[1].to_owned()).or_default().insert(path.clone());
        }
    }
    assert!(files["Turns"].len() > 1);
    files.retain(|_, files| files.len() > MOST_FILES_WITH_METHODS);
    assert_eq!(files, BTreeMap::new());
}
