//! Seeded property tests of all that this crate parses: nothing panics, and nothing is lost.

mod archives;
mod city_files;
mod records;

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::json;

use super::{Scratch, input};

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

/// A city with a goal, whose agent `writer` can read `~/docs`.
fn staffed() -> Scratch {
    let mut scratch = Scratch::founded(json!({ "name": "Product", "goal": "Ship" }));
    let writer = json!({ "name": "Writer", "runtime": "codex", "model": "gpt-5",
        "tags": { "prose": 4 } });
    scratch.files.add_agent(&input(writer)).unwrap();
    scratch.mount(scratch.folder("docs"), None, Some("read")).unwrap();
    scratch
}
