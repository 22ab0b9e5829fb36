//! How long a search takes among 1,000, 10,000 and 100,000 documents.

use city_tests::sandbox::Sandbox;
use serde_json::json;

use crate::{
    corpus::{self, Words},
    finding::{index, with_models},
    owner::Owner,
    timing::{percentile, report, scales, timed},
};

const SEARCHES: usize = 200;
/// Embedding 10,000 different texts takes hours. A text is embedded only once, whatever numbers stand
/// in it, but each file has its own entries to search through.
const TEXTS_WITH_MEANINGS: usize = 25;
const LINES_ON_A_PAGE: usize = 30;

pub fn run() {
    for (what, measure) in ["words", "with meanings"].into_iter().zip([words, meanings]) {
        let [small, large] = [1_000, 10_000].map(measure);
        let what = format!("{what}, p95");
        report(&what, "ms", large, ("the limit", 100.0), 1.0);
        scales(&what, "ms", [small, large]);
    }
}

/// Of one page each and in plain text, so that writing and indexing them takes minutes.
pub fn tenfold() {
    for (what, texts) in [("words", None), ("with meanings", Some(TEXTS_WITH_MEANINGS))] {
        let times = [10_000, 100_000].map(|documents| {
            let sandbox = texts.map_or_else(Sandbox::with_city, |_| with_models());
            write_texts(&sandbox, documents, texts.unwrap_or(documents), LINES_ON_A_PAGE);
            slowest(&sandbox)
        });
        scales(&format!("{what}, p95"), "ms", times);
    }
}

fn words(documents: usize) -> f64 {
    let sandbox = Sandbox::with_city();
    corpus::write(documents, &sandbox.folder("papers"), &sandbox.folder("texts"));
    slowest(&sandbox)
}

fn meanings(documents: usize) -> f64 {
    let sandbox = with_models();
    write_texts(&sandbox, documents, TEXTS_WITH_MEANINGS, corpus::LINES);
    slowest(&sandbox)
}

fn write_texts(sandbox: &Sandbox, documents: usize, different: usize, lines: usize) {
    let mut words = Words::default();
    let texts: Vec<_> = (0..different).map(|_| words.so_many_lines(lines).join("\n")).collect();
    for (number, text) in (0..documents).zip(texts.iter().cycle()) {
        sandbox.write(format!("papers/{}/{number}.txt", number / 50), format!("{number} {text}"));
    }
}

/// The p95 of searches for one to twelve words, each as likely as it is in the documents.
fn slowest(sandbox: &Sandbox) -> f64 {
    index(sandbox, &sandbox.folder("papers"));
    let (owner, mut words) = (Owner::of(sandbox), Words::default());
    let search = |number: usize| {
        let input = json!({ "text": words.line(1 + number % 12) });
        let (time, found) = timed(|| owner.call("documents.search", input));
        assert!(found["hits"][0].is_object() && found["complete"] == true);
        time
    };
    percentile((0..SEARCHES).map(search).collect(), 0.95)
}
