//! How often a search finds what answers a question, beside plain BM25.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use city_protocol::frame::variable;
use city_tests::sandbox::{Sandbox, models};
use serde::Deserialize;
use serde_json::json;

use crate::{
    bm25::Bm25,
    owner::Owner,
    timing::{program, report, timed},
};

const PARAPHRASES: [(&str, &str); 3] = [
    ("English", include_str!("../paraphrases/en.txt")),
    ("German", include_str!("../paraphrases/de.txt")),
    ("Spanish", include_str!("../paraphrases/es.txt")),
];

/// A question, and each `file:place` that answers it.
type Case = (String, Vec<String>);

#[derive(Deserialize)]
struct Labelled {
    question: String,
    file: String,
    pages: Vec<u32>,
}

/// Takes a folder of PDFs with a `questions.jsonl`, whose lines have `question`, `file` and `pages`.
pub fn filings() {
    let mut folders = env::args().map(PathBuf::from);
    let Some(from) = folders.find(|folder| folder.join("questions.jsonl").exists()) else {
        return println!("  It needs a folder: ./dev bench filings /PATH/TO/FOLDER");
    };
    let labels = fs::read_to_string(from.join("questions.jsonl")).unwrap();
    let case = |line| {
        let Labelled { question, file, pages } = serde_json::from_str(line).unwrap();
        (question, pages.iter().map(|page| format!("{file}:page {page}")).collect())
    };
    let cases: Vec<Case> = labels.lines().map(case).collect();

    // The questions themselves must not be searched.
    let plain = Sandbox::with_city();
    let folder = plain.folder("papers");
    let names =
        fs::read_dir(&from).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let files: Vec<_> = names.filter(|name| name.ends_with(".pdf")).collect();
    for file in &files {
        fs::copy(from.join(file), folder.join(file)).unwrap();
    }
    let extract = |file| program(Command::new("pdftotext").arg(folder.join(file)).arg("-"));
    let extracting = files.iter().map(|file| extract(file).as_secs_f64()).sum();
    let indexing = timed(|| index(&plain, &folder)).0.as_secs_f64();
    report("reading and indexing the words", "s", indexing, ("pdftotext", extracting), 1.0);

    let baseline = Bm25::of(&folder, &files);
    compare("words alone", &Owner::of(&plain), &baseline, &cases);
    let full = with_models();
    let time = timed(|| index(&full, &folder)).0;
    println!("  with scans and meanings, the index took {:.0} s", time.as_secs_f64());
    compare("with meanings", &Owner::of(&full), &baseline, &cases);
}

pub fn paraphrases() {
    let sandbox = with_models();
    let folder = sandbox.folder("papers");
    let (mut files, mut unanswered, mut languages) = (Vec::new(), Vec::new(), Vec::new());
    for (language, text) in PARAPHRASES {
        let mut cases = Vec::new();
        for document in text.split("# ").skip(1) {
            let (name, lines) = document.split_once('\n').unwrap();
            let (file, mut paragraphs) = (format!("{name}.docx"), Vec::new());
            for line in lines.lines() {
                let answer = vec![format!("{file}:paragraph {}", paragraphs.len())];
                match line.split_once(' ').unwrap() {
                    ("?", question) => cases.push((question.to_owned(), answer)),
                    ("!", question) => unanswered.push(question),
                    _ => paragraphs.push(line),
                }
            }
            let bytes = city_documents::docx(&paragraphs.join("\n\n")).unwrap();
            sandbox.write(folder.join(&file), bytes);
            files.push(file);
        }
        languages.push((language, cases));
    }
    index(&sandbox, &folder);
    let (owner, baseline) = (Owner::of(&sandbox), Bm25::of(&folder, &files));
    for (language, cases) in &languages {
        compare(language, &owner, &baseline, cases);
    }
    let all: Vec<_> = languages.into_iter().flat_map(|(_, cases)| cases).collect();
    compare("all three", &owner, &baseline, &all);
    let count = |search: &dyn Fn(&str) -> Vec<String>| {
        unanswered.iter().filter(|question| !search(question).is_empty()).count()
    };
    let [ours, theirs] = [count(&|it| first_ten(&owner, it)), count(&|it| baseline.first_ten(it))];
    println!("  of {} that nothing answers, {ours} have hits   BM25 {theirs}", unanswered.len());
}

pub fn with_models() -> Sandbox {
    let sandbox = Sandbox::new().with_env(variable::MODELS, models());
    Owner::of(&sandbox).call("cities.create", json!({ "name": "Home", "runtime": "claude" }));
    sandbox
}

/// Mounts a folder, and waits until all of its index is made.
pub fn index(sandbox: &Sandbox, folder: &Path) {
    let owner = Owner::of(sandbox);
    owner.call("agents.mount", json!({ "agent": "seat", "src": folder }));
    let search = json!({ "text": "0", "wait": true });
    while owner.call("documents.search", search.clone())["complete"] == false {}
}

fn first_ten(owner: &Owner, question: &str) -> Vec<String> {
    let found = owner.call("documents.search", json!({ "text": question, "limit": 10 }));
    let hits = found["hits"].as_array().unwrap().iter();
    let at = hits.map(|hit| format!("{}:{}", hit["path"], hit["place"]).replace('"', ""));
    at.map(|at| at.trim_start_matches("papers/").to_owned()).collect()
}

fn compare(what: &str, owner: &Owner, baseline: &Bm25, cases: &[Case]) {
    let count = |search: &dyn Fn(&str) -> Vec<String>| {
        let rank = |(question, answers): &Case| {
            search(question).iter().position(|it| answers.contains(it))
        };
        let ranks: Vec<_> = cases.iter().filter_map(rank).collect();
        (ranks.len(), ranks.iter().filter(|rank| **rank == 0).count())
    };
    let [ours, theirs] = [count(&|it| first_ten(owner, it)), count(&|it| baseline.first_ten(it))];
    let ratio = ours.0 as f64 / theirs.0 as f64;
    println!(
        "  {what:<14} of {}, in the first ten {} (first {})   BM25 {} (first {})   \
         {ratio:.2} times, target 2: {}",
        cases.len(),
        ours.0,
        ours.1,
        theirs.0,
        theirs.1,
        if ratio >= 2.0 { "met" } else { "MISSED" },
    );
}
