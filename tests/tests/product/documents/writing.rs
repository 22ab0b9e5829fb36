use std::fs;

use city_documents::Format;
use city_formats::extract;
use city_protocol::Code;
use serde_json::json;

use crate::town::{Town, always, assert_has, assert_refused, text};

fn words_of(bytes: &[u8]) -> String {
    extract(Format::Docx, bytes).unwrap().passages.into_iter().map(|it| it.text + "\n").collect()
}

#[test]
fn an_agent_saves_word_and_excel_files_and_a_formula_only_when_it_asks() {
    let town = Town::with(&[]);
    let rows = json!([["Item", "Cost"], ["Roof", "12400"], ["=1+1", "=SUM(B2:B2)"]]);
    let save = |input| json!({ "call": "documents_save", "input": input });
    let steps = json!([
        save(json!({ "path": "out/2026/Report.docx", "markdown": "# Roof\n\nIt **leaks**." })),
        save(json!({ "path": "out/plain.xlsx", "rows": rows })),
        save(json!({ "path": "out/live.xlsx", "rows": rows, "formulas": true })),
    ]);
    town.script("ana", always(steps));
    town.mount("ana", "out/readme.txt", "");
    assert_eq!(town.outcome(&town.ask("ana", "Write it up"))["state"], "done");

    let read = |path| {
        let part = town.must("documents.read", json!({ "agent": "ana", "path": path }));
        text(&part["text"]).to_owned()
    };
    assert_eq!(read("out/2026/Report.docx"), "[paragraph 1] Roof\n[paragraph 2] It leaks.");
    assert_has(&read("out/plain.xlsx"), "[Sheet1!A3] =1+1\t[Sheet1!B3] =SUM(B2:B2)");
    assert_has(&read("out/live.xlsx"), "[Sheet1!A3] 2\t[Sheet1!B3] 12400");
}

#[test]
fn the_owner_exports_an_answer_and_an_act_and_nothing_is_written_over() {
    let town = Town::with(&["ana", "bo"]);
    town.script("seat", always(json!([{ "say": "Sign **on Monday**." }])));
    town.outcome(&town.ask("seat", "When?"));
    let to = town.sandbox.user_home().join("answer.docx");
    let export = ["documents", "export", to.to_str().unwrap()];
    town.sandbox.json(export);
    assert_eq!(words_of(&fs::read(&to).unwrap()), "Sign on Monday.\n");

    let id = town.open(json!({}));
    let act = [&export[..], &["--act", &id]].concat();
    assert_eq!(town.sandbox.refusal(&act).code, Code::Conflict);
    town.sandbox.json([&act[..], &["--replace"]].concat());
    assert_has(&words_of(&fs::read(&to).unwrap()), "Ship on Monday?\n");

    let source =
        json!({ "type": "answer", "agent": "ana", "conversation": format!("committee:{id}") });
    let sealed = town.call("owner", "documents.export", json!({ "source": source }));
    assert_refused(sealed, Code::Sealed, "sealed");
}

#[cfg(target_os = "linux")]
#[test]
fn a_document_opens_in_its_own_app_and_a_program_never_does() {
    use city_tests::sandbox::{Sandbox, wait_for};

    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let opener = sandbox.write("bin/xdg-open", "#!/bin/sh\necho \"$1\" >> \"$HOME/opened\"\n");
    fs::set_permissions(&opener, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:/usr/bin:/bin", sandbox.folder("bin").display());
    let town = Town::in_sandbox(sandbox.with_env("PATH", path));
    let folder = town.mount("seat", "papers/a note.md", "One\n");
    town.sandbox.write("papers/run.desktop", "[Desktop Entry]\n");

    let open = |reference, folder| {
        let input = json!({ "agent": "seat", "reference": reference, "folder": folder });
        town.call("owner", "documents.open", input)
    };
    let opened = |expected: String| {
        let log = town.sandbox.user_home().join("opened");
        wait_for("the opener", || fs::read_to_string(&log).ok().filter(|it| *it == expected));
    };
    assert_refused(open("papers/run.desktop", false), Code::Forbidden, "could run it");
    town.sandbox.write("papers/run.txt", "#!/bin/sh\n");
    assert_refused(open("papers/run.txt", false), Code::Forbidden, "could run it");
    std::os::unix::fs::symlink("run.desktop", folder.join("link.pdf")).unwrap();
    assert_refused(open("papers/link.pdf", false), Code::Forbidden, "could run it");
    open("papers/a note.md:1", false).unwrap();
    opened(format!("{}/a note.md\n", folder.display()));
    open("papers/run.desktop", true).unwrap();
    opened(format!("{0}/a note.md\n{0}\n", folder.display()));

    let part = |name, text| {
        format!("--b\nContent-Disposition: attachment; filename=\"{name}\"\n\n{text}\n")
    };
    let parts = part("../terms.txt", "Agreed") + &part("run.txt", "#!/bin/sh");
    let heading = "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b";
    town.sandbox.write("papers/a.eml", format!("{heading}\n\n{parts}--b--\n"));
    let attached = |name| {
        let input = json!({ "reference": "papers/a.eml", "within": [name] });
        town.call("owner", "documents.open", input)
    };
    assert_refused(attached("run.txt"), Code::Forbidden, "could run it");
    attached(".._terms.txt").unwrap();
    let copy = wait_for("the opener", || {
        let log = fs::read_to_string(town.sandbox.user_home().join("opened")).ok()?;
        log.strip_suffix('\n')?.lines().nth(2).map(std::path::PathBuf::from)
    });
    assert!(copy.starts_with(&town.private), "{copy:?}");
    assert_eq!(fs::read_to_string(copy).unwrap(), "Agreed");
}
