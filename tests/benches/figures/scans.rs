//! Words missed on tilted, blurred scans: `./dev bench scans FOLDER`.
//!
//! The first page of each PDF in the folder is made a poor scan, and its own text is the truth.
//! Needs `pdftoppm`, `pdftotext`, ImageMagick and `tesseract`.

use std::{collections::HashMap, env, fs, path::Path, process::Command, time::Duration};

use city_pages::Recogniser;
use regex::Regex;

use crate::timing::timed;

const TILTS: [&str; 6] = ["-2.2", "2.1", "1.6", "-1.5", "0.7", "-3"];
/// A page with fewer has no text to be the truth.
const FEWEST_WORDS: usize = 50;

pub fn run() {
    let Some(folder) = env::args().skip(1).find(|it| Path::new(it).is_absolute()) else {
        return println!("  give the full path of a folder of PDFs: ./dev bench scans FOLDER");
    };
    let models = Path::new(env!("CARGO_MANIFEST_DIR")).join("../.tools/models");
    let recogniser = Recogniser::load(&models).unwrap();
    let scratch = tempfile::tempdir().unwrap();
    let output = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(program);
        let done =
            command.args(arguments).current_dir(&scratch).env("OMP_THREAD_LIMIT", "1").output();
        String::from_utf8(done.expect(program).stdout).unwrap()
    };
    let mut files: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|ending| ending == "pdf"));
    files.sort();
    let (mut all, mut ours, mut theirs, mut times) = (0, 0, 0, Vec::new());
    for (file, tilt) in files.iter().zip(TILTS.iter().cycle()) {
        let file = file.to_str().unwrap();
        let truth = words(&output("pdftotext", &["-l", "1", file, "-"]));
        if truth.len() < FEWEST_WORDS {
            continue;
        }
        output("pdftoppm", &["-r", "150", "-gray", "-singlefile", file, "page"]);
        output(
            "convert",
            &["page.pgm", "-rotate", tilt, "-blur", "0x1.1", "-quality", "55", "scan.jpg"],
        );
        let scan = fs::read(scratch.path().join("scan.jpg")).unwrap();
        let (time, read) = timed(|| recogniser.read(&scan, 1).unwrap());
        let missed = |text: &str| {
            let found = words(text);
            let lacking = truth
                .iter()
                .map(|(word, count)| count.saturating_sub(*found.get(word).unwrap_or(&0)));
            lacking.sum::<usize>()
        };
        all += missed("");
        ours += missed(read.passages.first().map_or("", |passage| &passage.text));
        theirs += missed(&output("tesseract", &["scan.jpg", "-"]));
        times.push(time);
    }
    let ratio = ours as f64 / theirs as f64;
    println!(
        "  of {all} words on {} pages we missed {ours}, and Tesseract {theirs}: {ratio:.2}, target 0.25",
        times.len()
    );
    let mean = times.iter().sum::<Duration>().as_secs_f64() / times.len() as f64;
    println!(
        "  a page took {mean:.1} s on one core, and at most {:.1?}; target 3 s",
        times.iter().max().unwrap()
    );
}

/// A number counts only with its separators in their places.
fn words(text: &str) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for word in Regex::new(r"\w+([.,]\d+)*").unwrap().find_iter(text) {
        *counts.entry(word.as_str().to_owned()).or_default() += 1;
    }
    counts
}
