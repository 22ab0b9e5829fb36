#![cfg(test)]

mod citations;
mod figures;
mod names;
mod quotations;
mod ranking;
mod reading;
mod searching;
mod spelling;

use std::{fs, path::PathBuf, sync::Arc};

use city_documents::Worker;
use city_library::{Library, Reader};
use city_protocol::{
    Result,
    agent::{Access, Mount, MountKind},
    commands::read_input,
    committee::Citation,
    document::{SaveDocument, Saved},
};
use serde::de::DeserializeOwned;

/// The folder `docs`, the single file `budget`, and a secret beside them. It has no parser for
/// office files, which the whole-product tests cover.
struct Desk {
    _scratch: tempfile::TempDir,
    root: PathBuf,
    mounts: Vec<Mount>,
    library: Arc<Library>,
}

fn input<T: DeserializeOwned>(fields: serde_json::Value) -> T {
    read_input(fields).unwrap()
}

impl Desk {
    fn new() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = dunce::canonicalize(scratch.path()).unwrap();
        let library = Self::library_in(&root);
        let mut desk = Self { _scratch: scratch, root, mounts: Vec::new(), library };
        desk.put("a.md", (1..=20).map(|n| format!("line {n}\n")).collect::<String>());
        fs::write(desk.root.join("secret.txt"), "SECRET").unwrap();
        fs::write(desk.root.join("Q3 plan.csv"), "item,cost\nrent,900").unwrap();
        desk.mount("docs", desk.docs(), MountKind::Folder);
        desk.mount("budget", desk.root.join("Q3 plan.csv"), MountKind::File);
        desk
    }

    fn library_in(root: &std::path::Path) -> Arc<Library> {
        let parser = Arc::new(Worker::new(root.join("no-parser")));
        Library::new(root.join("library"), vec![root.join("work/My, docs/private")], parser)
    }

    fn mount(&mut self, name: &str, target: PathBuf, kind: MountKind) {
        let name = name.parse().unwrap();
        self.mounts.push(Mount { name, target, access: Access::Read, kind, missing: false });
    }

    fn docs(&self) -> PathBuf {
        self.root.join("work/My, docs")
    }

    fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.docs().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    fn reader(&self) -> Reader {
        self.library.reader(self.mounts.clone())
    }

    fn save(&self, document: SaveDocument) -> Result<Saved> {
        (self.reader().save("clerk", &document)?.write)()
    }

    fn check(&self, text: &str) -> Vec<Citation> {
        self.reader().check(&[text], &Default::default())
    }

    #[track_caller]
    fn finds(&self, text: &str, reference: &str, excerpt: &str) {
        let (reference, excerpt) = (reference.to_owned(), excerpt.to_owned());
        let expected = Citation { reference, found: true, excerpt, ..Citation::default() };
        assert_eq!(self.check(text), [expected], "{text}");
    }

    #[track_caller]
    fn misses(&self, reference: &str, why: &str) {
        let citations = self.check(&format!("As shown in {reference}, it holds."));
        let [citation] = citations.as_slice() else { panic!("{reference}: {citations:?}") };
        assert_eq!(citation.reference, reference);
        assert!(!citation.found && citation.excerpt.is_empty(), "{citation:?}");
        assert!(citation.problem.starts_with("not found: "), "{citation:?}");
        assert!(citation.problem.contains(why), "{citation:?}");
    }
}

impl Drop for Desk {
    fn drop(&mut self) {
        self.library.close();
    }
}
