//! The first page of a long file, and a folder of 50,000 files.

use std::{fs, thread, time::Duration};

use city_tests::sandbox::Sandbox;
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::{
    corpus::{self, Words},
    owner::Owner,
    timing::{percentile, report, timed},
};

const FILES: usize = 50_000;
const RUNS: usize = 7;
/// Longer than the worker stays, so that each first page pays for starting it.
const REST: Duration = Duration::from_millis(3500);
/// How long the window waits between two looks at a folder, in milliseconds.
const BETWEEN_LOOKS: f64 = 700.0;

pub fn run() {
    let sandbox = Sandbox::with_city();
    let (papers, many) = (sandbox.folder("papers"), sandbox.folder("many"));
    let mut words = Words::default();
    let lines: Vec<_> = (0..40 * 1000).map(|_| words.line(12)).collect();
    fs::write(papers.join("long.pdf"), corpus::pdf(&lines)).unwrap();
    let prose = city_documents::docx(&lines[..10_000].join("\n\n")).unwrap();
    fs::write(papers.join("long.docx"), prose).unwrap();
    let photo = RgbImage::from_fn(4000, 3000, |x, y| Rgb([(x / 16) as u8, (y / 12) as u8, 128]));
    photo.save(papers.join("photo.jpg")).unwrap();
    for number in 0..FILES {
        fs::write(many.join(format!("Invoice {number}.txt")), words.line(12)).unwrap();
    }
    for folder in [&papers, &many] {
        sandbox.json(["agents", "mount", "--agent", "seat", "--src", folder.to_str().unwrap()]);
    }
    sandbox.json(["documents", "search", "anything"]);

    let owner = Owner::of(&sandbox);
    let median = |command, input: Value, rest| {
        let once = |_| {
            thread::sleep(rest);
            timed(|| owner.call(command, input.clone())).0
        };
        percentile((0..RUNS).map(once).collect(), 0.5)
    };
    for (what, reference) in [
        ("first page, of 1,000", "papers/long.pdf"),
        ("cited page 900, of 1,000", "papers/long.pdf:page 900"),
        ("first page, 10,000 paragraphs in Word", "papers/long.docx"),
        ("first page, a photo of 12 megapixels", "papers/photo.jpg"),
    ] {
        let time = median("files.view", json!({ "reference": reference }), REST);
        report(what, "ms", time, ("the target", 300.0), 1.0);
    }
    for order in ["name", "newest"] {
        let input = json!({ "path": "many", "order": order, "skip": FILES / 2, "limit": 600 });
        assert_eq!(owner.call("files.list", input.clone())["total"], FILES);
        let time = median("files.list", input, Duration::ZERO);
        report(&format!("list 50,000 files, by {order}"), "ms", time, ("the target", 300.0), 1.0);
        // A change may come just after one look has begun.
        let longest = 2.0 * time + BETWEEN_LOOKS;
        report("  until a change shows, at worst", "ms", longest, ("the target", 2000.0), 1.0);
    }
    let search = json!({ "text": "invoice 4471", "quick": true });
    println!(
        "  finding one by its name took {:.0} ms",
        median("files.search", search, Duration::ZERO)
    );
}
