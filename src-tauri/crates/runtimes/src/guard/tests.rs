use std::{fs, os::unix::fs::symlink};

use serde_json::json;

use super::{Verdict::*, *};
use crate::Folder;

fn uncaged(root: &Path) -> Launch {
    for folder in ["work", "docs/drafts", "docs-private", "loose"] {
        fs::create_dir_all(root.join(folder)).unwrap();
    }
    fs::write(root.join("loose/one.txt"), "").unwrap();
    for (link, target) in [
        ("work/docs", "docs"),
        ("work/dangling", "docs/new.txt"),
        ("work/loop", "work/loop"),
        ("docs/out", "docs-private"),
    ] {
        symlink(root.join(target), root.join(link)).unwrap();
    }
    let folders =
        [("docs", Access::Read), ("docs/drafts", Access::Write), ("loose/one.txt", Access::Read)];
    Launch {
        folders: folders.map(|(path, access)| Folder { path: root.join(path), access }).into(),
        caged: false,
        ..Launch::new(Runtime::Claude, root.join("work"), root.to_owned())
    }
}

#[test]
fn a_path_is_judged_by_where_it_leads() {
    let root = tempfile::tempdir().unwrap();
    let guard = Guard::new(&uncaged(root.path()));
    for (path, read, edit) in [
        ("notes.txt", Allow, Ask),
        ("../docs/a.txt", Allow, ReadOnly),
        ("docs/new/a.txt", Allow, ReadOnly),
        ("dangling", Allow, ReadOnly),
        ("../docs/drafts/a.txt", Allow, Ask),
        ("../loose/one.txt", Allow, ReadOnly),
        ("../loose/two.txt", Ask, Ask),
        ("../loose", Ask, Ask),
        ("../docs-private/a.txt", Ask, Ask),
        ("docs/out/a.txt", Ask, Ask),
        ("docs/../loose/two.txt", Ask, Ask),
        ("missing/../docs/out/a.txt", Ask, Ask),
        ("loop", Ask, Ask),
        ("~/a.txt", Ask, Ask),
        (" /a.txt", Ask, Ask),
    ] {
        assert_eq!(guard.judge(&Action::read(vec![path.into()])), read, "reading {path}");
        assert_eq!(guard.judge(&Action::edit(vec![path.into()], "")), edit, "editing {path}");
    }
}

#[test]
fn the_strictest_path_decides_and_no_path_asks() {
    let root = tempfile::tempdir().unwrap();
    let guard = Guard::new(&uncaged(root.path()));
    assert_eq!(guard.judge(&Action::read(vec!["a".into(), "../loose".into()])), Ask);
    assert_eq!(guard.judge(&Action::edit(vec!["a".into(), "docs/a".into()], "")), ReadOnly);
    assert_eq!(guard.judge(&Action::read(Vec::new())), Ask);
    assert_eq!(guard.judge(&Action::run("ls")), Ask);
    assert_eq!(guard.judge(&Action::city("ask")), Allow);
}

#[test]
fn each_mode_asks_about_its_own_share() {
    let root = tempfile::tempdir().unwrap();
    let launch = uncaged(root.path());
    let edit = |path: &str| Action::edit(vec![path.into()], "");
    let actions = [
        Action::read(vec!["../docs/a".into()]),
        edit("../docs/a"),
        edit(".claude/settings.json"),
        edit("../docs/drafts/a"),
        Action::run("make"),
        edit("../loose/a"),
        Action::fetch("https://example.org/"),
        Action::other("mail", &json!({})),
    ];
    let (ask, free, never) = (Some(Approvals::Ask), Some(Approvals::Free), Some(Approvals::Never));
    for (approvals, caged, allowed) in [
        (None, false, 0),
        (ask, true, 0),
        (free, false, 1),
        (free, true, 2),
        (None, true, 2),
        (never, false, 5),
    ] {
        let guard = Guard::new(&Launch { approvals, caged, ..launch.clone() });
        let mut expected = [Allow, ReadOnly, ReadOnly, Ask, Ask, Ask, Ask, Ask];
        expected[3..3 + allowed].fill(Allow);
        assert_eq!(actions.each_ref().map(|it| guard.judge(it)), expected, "{approvals:?} {caged}");
    }
}

#[test]
fn what_is_hidden_is_refused_unless_it_is_given_more_deeply() {
    let root = tempfile::tempdir().unwrap();
    let launch = Launch {
        approvals: Some(Approvals::Never),
        hidden: vec![root.path().join("docs/state")],
        skills: vec![root.path().join("docs/state/skills/tides")],
        ..uncaged(root.path())
    };
    let search = Action::search("x", vec!["docs".into()]);
    for (caged, searching) in [(false, Hidden), (true, Allow)] {
        let guard = Guard::new(&Launch { caged, ..launch.clone() });
        assert_eq!(guard.judge(&Action::read(vec!["docs/state/token".into()])), Hidden);
        assert_eq!(guard.judge(&Action::edit(vec!["docs/state/token".into()], "")), Hidden);
        assert_eq!(guard.judge(&Action::read(vec!["docs/state/skills/tides/a".into()])), Allow);
        assert_eq!(guard.judge(&search), searching);
    }
}

#[test]
fn an_allowance_covers_only_what_the_owner_saw() {
    let root = tempfile::tempdir().unwrap();
    let root = root.path().canonicalize().unwrap();
    let guard = Guard::new(&uncaged(&root));
    let folder = |name: &str| Some(root.join(name).to_str().unwrap().to_owned());
    let edit = |paths: &[&str]| Action::edit(paths.iter().map(PathBuf::from).collect(), "");
    for (action, place) in [
        (edit(&["docs/drafts/deep/a"]), folder("docs/drafts")),
        (edit(&["a", "b/c"]), folder("work")),
        (edit(&["../loose/a"]), folder("loose")),
        (edit(&["a", "../loose/a"]), None),
        (edit(&["~/a"]), None),
        (edit(&[]), None),
        (Action::run("make  test"), Some("make  test".to_owned())),
        (Action::run(&"x".repeat(20_000)), None),
        (Action::fetch("https://example.org@Example.com/a"), Some("example.com".to_owned())),
        (Action::fetch("no address"), None),
        (Action::other("mail", &json!({})), Some("mail".to_owned())),
    ] {
        assert_eq!(guard.allowance(&action).map(|it| it.place), place, "{}", action.title);
    }
}
