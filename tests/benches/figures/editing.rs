//! One changed clause in a short contract and in a very long one, with its checkpoint.

use std::{fs, process::Command};

use city_tests::{office::PYTHON, sandbox::Sandbox};
use serde_json::json;

use crate::{
    corpus::word,
    owner::Owner,
    timing::{compare, program, timed},
};

const WORDS_IN_A_CLAUSE: usize = 50;
/// It neither tracks the change nor keeps a copy.
const IN_PYTHON: &str = "import sys, docx
d = docx.Document(sys.argv[1])
next(it for it in d.paragraphs if 'The rent is' in it.text).text = 'The rent is 950.'
d.save(sys.argv[2])";

pub fn run() {
    for (what, clauses) in [("a clause in 10 pages", 100), ("a clause in 2,000 pages", 20_000)] {
        let sandbox = Sandbox::with_city();
        let clause = |number: usize| {
            let words = (0..WORDS_IN_A_CLAUSE).map(|it| word((number * 7_919 + it * 31) % 5_000));
            format!("**Clause {number}.** {}.\n\n", words.collect::<Vec<_>>().join(" "))
        };
        let markdown = (0..clauses).map(clause).collect::<String>() + "The rent is 900.";
        let (folder, owner) = (sandbox.folder("papers"), Owner::of(&sandbox));
        let file = folder.join("contract.docx");
        fs::write(&file, city_documents::docx(&markdown).unwrap()).unwrap();
        owner.call("agents.mount", json!({ "agent": "seat", "src": folder }));
        sandbox.json(["documents", "search", "anything"]);
        let mut rent = 900;
        let ours = || {
            let [old, new] = [rent, rent + 1].map(|it| format!("The rent is {it}."));
            rent += 1;
            let edits = [json!({ "find": old, "replace": new })];
            let input = json!({ "path": "papers/contract.docx", "edits": edits });
            timed(|| owner.call("documents.edit", input)).0
        };
        let copy = sandbox.user_home().join("copy.docx");
        let theirs = || program(Command::new(PYTHON).args(["-c", IN_PYTHON]).args([&file, &copy]));
        compare(what, ours, ("python-docx", theirs), 1.0);
    }
}
