//! Seeded property tests of all that this crate parses: nothing panics, and nothing is lost.

mod archives;
mod city_files;
mod records;

use std::path::PathBuf;

use city_protocol::commands::read_input;
use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::json;

use crate::{CityFiles, Home};

pub fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(6);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// Where to cut, how many bytes, and what to put there.
type Slip = (Index, usize, Vec<u8>);

fn slips() -> impl Strategy<Value = Vec<Slip>> {
    const MARKS: &[&str] = &[
        "",
        "\n",
        "\r\n",
        "\r",
        "\n---\n",
        "\n## ",
        "\n- ",
        "\n  - ",
        ": ",
        " ; ",
        "[",
        "]",
        ",",
        "\"",
        "'",
        "\\",
        "#",
        ".",
        "~",
        "=",
        "**",
        "研",
        "\u{feff}",
        "\0",
        "99999999999999999999",
    ];
    let put = prop_oneof![9 => select(MARKS).prop_map(Vec::from), 1 => vec(any::<u8>(), 1..4)];
    vec((any::<Index>(), 0..6_usize, put), 1..5)
}

fn mangled(mut bytes: Vec<u8>, slips: &[Slip]) -> Vec<u8> {
    for (place, cut, put) in slips {
        let start = place.index(bytes.len() + 1);
        bytes.splice(start..bytes.len().min(start + cut), put.clone());
    }
    bytes
}

/// A home with one city, whose agent `writer` can read `~/docs`.
struct Scratch {
    _folder: tempfile::TempDir,
    user: PathBuf,
    home: Home,
    files: CityFiles,
}

impl Scratch {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let user = dunce::canonicalize(folder.path()).unwrap();
        let home = Home::new(user.join(".agents-city"), "ada".parse().unwrap(), user.clone());
        let city = home.create(&read_input(json!({ "name": "Product", "goal": "Ship" })).unwrap());
        let mut files = home.open(&city.unwrap().path).unwrap();
        let writer = json!({ "name": "Writer", "runtime": "codex", "model": "gpt-5",
            "tags": { "prose": 4 } });
        files.add_agent(&read_input(writer).unwrap()).unwrap();
        std::fs::create_dir(user.join("docs")).unwrap();
        let docs = json!({ "agent": "writer", "src": user.join("docs"), "access": "read" });
        files.mount(&read_input(docs).unwrap()).unwrap();
        Self { _folder: folder, user, home, files }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.files.city().path.join(name)
    }
}
