use city_protocol::agent::{Access, MountKind};

use super::*;

#[test]
fn a_mount_knows_its_kind_and_when_it_is_missing() {
    let mut s = Scratch::with_writer();
    let (repository, worktree) = (s.folder("api"), s.folder("branch"));
    fs::create_dir(repository.join(".git")).unwrap();
    fs::write(worktree.join(".git"), "gitdir: ../api/.git").unwrap();
    let docs = s.folder("docs");
    let kinds = [&repository, &worktree, &docs, &docs.join("canary")]
        .map(|src| s.mount(src, None, None).unwrap().kind);
    assert_eq!(kinds, MountKind::ALL);

    assert!(!s.files.reload());
    fs::remove_dir_all(&worktree).unwrap();
    assert!(s.files.reload());
    assert!(s.files.agents()[0].mounts[1].missing);
    s.files.unmount(&input(json!({ "agent": "writer", "name": "branch" }))).unwrap();
    assert_eq!(s.reopened().agents()[0].mounts.len(), 3);
}

#[test]
fn a_folder_that_moved_is_mounted_again_under_its_name_and_keeps_its_access() {
    let mut s = Scratch::with_writer();
    let (before, after) = (s.folder("docs"), s.user.join("archive"));
    s.mount(&before, None, Some("read")).unwrap();
    fs::rename(&before, &after).unwrap();
    let found = s.mount(&after, Some("docs"), None).unwrap();
    assert_eq!((&found.target, found.access), (&after, Access::Read));
    assert_eq!(s.reopened().agents()[0].mounts, [found]);
}

#[test]
fn mounting_again_changes_only_what_is_given() {
    let mut s = Scratch::with_writer();
    let (one, two) = (s.folder("a/docs"), s.folder("b/docs"));
    assert_eq!(s.mount(&one, None, None).unwrap().access, Access::Write);
    let second = s.mount(&two, None, None).unwrap();
    assert_eq!(second.name.as_str().strip_prefix("docs-").map(str::len), Some(6));
    refused(s.mount(&two, Some("Docs"), None), Code::Conflict);

    s.mount("~/b/../a/docs/", None, Some("read")).unwrap();
    let first = s.mount(&one, Some("手册"), None).unwrap();
    assert_eq!((first.name.as_str(), first.access), ("shou-ce", Access::Read));
    assert_eq!(s.reopened().agents()[0].mounts, [first.clone(), second]);

    let mut unmount = || s.files.unmount(&input(json!({ "agent": "writer", "name": "手册" })));
    assert_eq!(unmount().unwrap(), first);
    assert!(refused(unmount(), Code::NotFound).hint.contains("docs-"));
    assert_alive(&one);
}

#[test]
fn no_agent_may_write_a_card_or_see_the_private_files() {
    let mut s = Scratch::with_writer();
    let other = s.create("Other").unwrap().path;
    for target in [s.path("ada.md"), s.path("roles"), other.join("ada.md")] {
        refused(s.mount(&target, None, None), Code::Forbidden);
        s.mount(&target, None, Some("read")).unwrap();
    }
    for target in [s.folder(".agents-city/.runtime/bus"), s.path(""), s.path("agents"), other] {
        refused(s.mount(&target, None, Some("read")), Code::Forbidden);
    }
    refused(s.mount("docs", None, None), Code::InvalidInput);
    refused(s.mount("~/nowhere", None, None), Code::NotFound);
}

#[test]
fn a_folder_that_holds_the_apps_home_may_be_mounted_and_the_home_is_marked_hidden() {
    let mut s = Scratch::with_writer();
    assert_eq!(s.mount("~", None, None).unwrap().access, Access::Write);
    assert!(s.files.hidden().contains(&s.user.join(".agents-city")));
}

#[test]
fn the_chair_may_have_mounts() {
    let mut s = Scratch::new();
    let mount =
        s.files.mount(&input(json!({ "agent": "chair", "src": s.folder("docs") }))).unwrap();
    let files = s.reopened();
    assert_eq!(files.seat().mounts, [mount]);
    assert_eq!(files.workspace(&files.seat().slug).unwrap(), s.path("agents/seat"));
}

#[cfg(unix)]
mod links {
    use std::os::unix::fs::symlink;

    use super::*;

    fn workspace(s: &Scratch) -> Result<PathBuf> {
        s.files.workspace(&"writer".parse().unwrap())
    }

    #[test]
    fn awkward_paths_survive_a_restart() {
        let mut s = Scratch::with_writer();
        let names =
            ["a, b", "say \"hi\"", "it's", "c: d", "[e]", "f\ng: h", "end ", "研究", r"i\n"];
        let mounts = names.map(|name| s.mount(s.folder(name), None, Some("read")).unwrap());
        assert_eq!(s.reopened().agents()[0].mounts, mounts);
        for mount in mounts {
            assert_alive(&s.path("agents/writer/mounts").join(mount.name.as_str()));
        }
    }

    #[test]
    fn a_link_in_the_workspace_grants_nothing() {
        let mut s = Scratch::with_writer();
        let (docs, private) = (s.folder("docs"), s.folder("private"));
        s.mount(&docs, None, None).unwrap();
        let links = s.path("agents/writer/mounts");
        fs::remove_file(links.join("docs")).unwrap();
        symlink(&private, links.join("docs")).unwrap();
        symlink(&private, links.join("extra")).unwrap();
        fs::write(links.join("canary"), "alive").unwrap();

        assert!(!s.files.reload());
        workspace(&s).unwrap();
        assert_eq!(names_in(&links), ["canary", "docs"]);
        assert_eq!(fs::read_link(links.join("docs")).unwrap(), docs);
        assert_alive(&private);
    }

    #[test]
    fn nothing_is_removed_or_made_through_a_link() {
        for swapped in ["agents/writer/mounts", "agents/writer", "agents"] {
            let mut s = Scratch::with_writer();
            s.mount(s.folder("docs"), None, None).unwrap();
            let private = s.folder("private");
            for folder in ["", "mounts", "writer"] {
                symlink("/nowhere", s.folder(&format!("private/{folder}")).join("link")).unwrap();
            }
            fs::remove_dir_all(s.path(swapped)).unwrap();
            symlink(&private, s.path(swapped)).unwrap();

            assert_eq!(workspace(&s).is_ok(), swapped.ends_with("mounts"));
            s.files.remove_agent("writer").unwrap();
            assert_eq!(names_in(&private), ["canary", "link", "mounts", "writer"]);
            for folder in ["mounts", "writer"] {
                assert_eq!(names_in(&private.join(folder)), ["canary", "link"]);
            }
        }
    }

    #[test]
    fn an_archive_holds_no_link_to_a_mount_and_gets_them_back() {
        let mut s = Scratch::with_writer();
        let docs = s.mount(s.folder("docs"), None, None).unwrap().target;
        let archived = s.home.archive(s.files.city()).unwrap().path;
        assert_eq!(names_in(&archived.join("agents/writer/mounts")), [""; 0]);
        assert_alive(&docs);

        s.home.restore("product").unwrap();
        assert_alive(&workspace(&s).unwrap().join("mounts/docs"));
    }

    #[test]
    fn a_target_is_resolved_once_and_never_again() {
        let mut s = Scratch::with_writer();
        let (docs, private) = (s.folder("docs"), s.folder("private"));
        symlink(&docs, s.user.join("shortcut")).unwrap();
        assert_eq!(s.mount("~/shortcut", None, None).unwrap().target, docs);

        fs::remove_dir_all(&docs).unwrap();
        symlink(&private, &docs).unwrap();
        assert!(s.files.reload());
        let mount = &s.files.agents()[0].mounts[0];
        assert_eq!((&mount.target, mount.missing), (&docs, true));
        assert_eq!(names_in(&workspace(&s).unwrap().join("mounts")), [""; 0]);
    }

    #[test]
    fn a_card_kept_elsewhere_is_edited_and_guarded_there() {
        let mut s = Scratch::with_writer();
        let dotfiles = s.folder("dotfiles");
        fs::rename(s.path("ada.md"), dotfiles.join("card.md")).unwrap();
        symlink(dotfiles.join("card.md"), s.path("ada.md")).unwrap();
        s.add("Critic");
        assert!(fs::read_to_string(dotfiles.join("card.md")).unwrap().contains("Critic"));
        refused(s.mount(&dotfiles, None, None), Code::Forbidden);
    }
}

#[cfg(unix)]
#[test]
fn the_folder_of_the_session_bus_cannot_be_mounted() {
    let mut s = Scratch::with_writer();
    let session = s.folder("session");
    let address = format!("unix:path={},guid=1", session.join("socket").display());
    s.home = s.home.clone().with_session_bus(&address);
    s.files = s.reopened();
    refused(s.mount(&session, None, Some("read")), Code::Forbidden);
    s.mount(s.folder("docs"), None, Some("read")).unwrap();
}

#[test]
fn an_export_needs_its_folder_and_says_who_could_change_each_mount() {
    let mut s = Scratch::new();
    let docs = s.folder("docs");
    for (name, access) in [("Reader", "read"), ("Writer", "write")] {
        let agent = json!({ "name": name, "mounts": [{ "src": docs, "access": access }] });
        s.files.add_agent(&input(agent)).unwrap();
    }
    let export = |folder: &Path| {
        s.home.export(s.files.city(), &input(json!({ "to": format!("{}/", folder.display()) })))
    };
    let absent = docs.join("absent");
    refused(export(&absent), Code::NotFound);
    assert!(!absent.exists());

    let wanted = s.home.preview(&export(&docs).unwrap().path).unwrap().mounts;
    assert_eq!(wanted[0].agents, ["Reader", "Writer"]);
    assert_eq!(wanted[0].writers, ["Writer"]);
}
