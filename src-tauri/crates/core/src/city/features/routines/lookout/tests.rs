use std::fs;

use city_protocol::agent::MountKind;
use tempfile::TempDir;

use super::*;

/// A folder, and a routine's knowledge of it, with a clock that moves only when it is told.
struct Inbox {
    folder: Folder,
    lookout: Lookout,
    known: Files,
    open: BTreeSet<PathBuf>,
    now: Timestamp,
    _scratch: TempDir,
}

impl Inbox {
    fn with(files: &[(&str, &str)]) -> Self {
        let scratch = TempDir::new().unwrap();
        let target = dunce::canonicalize(scratch.path()).unwrap();
        files.iter().for_each(|(name, text)| fs::write(target.join(name), text).unwrap());
        let (name, access, kind) = ("in".parse().unwrap(), Access::Read, MountKind::Folder);
        let folder =
            Folder::whole(&Mount { name, target, access, kind, missing: false }, Vec::new());
        let (mut known, (lookout, open)) = (Files::default(), Default::default());
        known.see(&already_there(&folder, true).unwrap(), &[]);
        Self { folder, lookout, known, open, now: Timestamp::now(), _scratch: scratch }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.real().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    /// The files that a look finds to have arrived, after so many seconds.
    fn after(&mut self, seconds: i64) -> Vec<String> {
        self.now += SignedDuration::from_secs(seconds);
        let (now, known, open) = (self.now.into(), &self.known, &self.open);
        let occasion = Occasion { now, known, open, is_suspect: false };
        let News { files, gone, .. } = self.lookout.look(&self.folder, &occasion).unwrap();
        self.known.see(&files, &gone);
        let arrived = files.into_iter().filter(|it| it.state == Some(FileState::Waiting));
        arrived.map(|it| it.path.replacen("in/", "", 1)).collect()
    }

    fn once_still(&mut self) -> Vec<String> {
        assert_eq!(self.after(1), NONE);
        self.after(2)
    }
}

const NONE: [&str; 0] = [];

#[test]
fn a_batch_arrives_together_once_its_last_file_stands_still() {
    let mut inbox = Inbox::with(&[("old.txt", "Old")]);
    inbox.write("a.txt", "A");
    inbox.write("2027/b.txt", "B");
    assert_eq!(inbox.after(0), NONE);
    inbox.write("2027/b.txt", "B, and more");
    assert_eq!(inbox.after(3), NONE);
    assert_eq!(inbox.after(3), ["2027/b.txt", "a.txt"]);
    assert_eq!(inbox.once_still(), NONE);
}

#[test]
fn a_name_that_begins_with_a_tilde_to_sort_last_is_a_document() {
    let mut inbox = Inbox::with(&[]);
    inbox.write("~Paid/a.txt", "A");
    inbox.write("~b.txt", "B");
    assert_eq!(inbox.once_still(), ["~Paid/a.txt", "~b.txt"]);
}

#[test]
fn what_a_tool_installs_or_caches_never_arrives() {
    let mut inbox = Inbox::with(&[]);
    let names = "__pycache__/a.pyc node_modules/b/c.js venv/pyvenv.cfg venv/d.py target/sales.txt";
    names.split(' ').for_each(|name| inbox.write(name, name));
    assert_eq!(inbox.once_still(), ["target/sales.txt"]);
}

#[test]
fn a_file_that_never_stands_still_holds_the_others_for_only_a_minute() {
    let mut inbox = Inbox::with(&[]);
    inbox.write("a.txt", "A");
    let looks = (1..=4).map(|round| {
        inbox.write("log.txt", &"line\n".repeat(round));
        inbox.after(25).len()
    });
    assert_eq!(looks.collect::<Vec<_>>(), [0, 0, 0, 1]);
}

#[test]
fn partial_downloads_lock_files_and_unfinished_files_wait() {
    let mut inbox = Inbox::with(&[]);
    let scraps = "a.pdf.crdownload b.txt.part ~$c.docx .~lock.d.odt# ~WRD0001.tmp e.pdf.download/e.pdf \
        Thumbs.db .syncthing.f.pdf.tmp b.txt";
    scraps.split(' ').for_each(|name| inbox.write(name, "Some"));
    inbox.write("cut.pdf", "%PDF-1.7 and no more");
    inbox.write("cut.docx", "PK\x03\x04 and no more");
    inbox.write("empty.txt", "");
    inbox.write("held.csv", "a,b");
    inbox.open.insert(inbox.path("held.csv"));
    assert_eq!(inbox.once_still(), NONE);

    inbox.rename("a.pdf.crdownload", "a.pdf");
    inbox.rename("b.txt.part", "b.txt");
    inbox.write("cut.pdf", "%PDF-1.7 and the rest\n%%EOF\n");
    inbox.open.clear();
    assert_eq!(inbox.once_still(), ["a.pdf", "b.txt", "cut.pdf", "held.csv"]);
    assert_eq!(inbox.after(3600), ["cut.docx", "empty.txt"]);
}

#[test]
fn a_file_is_the_same_under_another_name_and_after_a_restart_but_not_with_other_content() {
    let mut inbox = Inbox::with(&[("old.txt", "Old")]);
    inbox.write("a.txt", "A");
    inbox.write("b.txt", "Bb");
    assert_eq!(inbox.once_still(), ["a.txt", "b.txt"]);

    inbox.lookout = Lookout::default();
    for (from, to) in [("a.txt", "x"), ("b.txt", "a.txt"), ("x", "b.txt"), ("old.txt", "older.txt")]
    {
        inbox.rename(from, to);
    }
    assert_eq!(inbox.once_still(), NONE);
    inbox.rename("a.txt", ".away");
    inbox.write("b.txt", "A");
    assert_eq!(inbox.once_still(), NONE);
    assert_eq!(Vec::from_iter(inbox.known.present().map(|it| it.0)), ["in/b.txt", "in/older.txt"]);

    inbox.rename(".away", "back.txt");
    inbox.write("older.txt", "This month's");
    assert_eq!(inbox.once_still(), ["older.txt"]);
}

#[test]
fn what_git_ignores_arrives_like_any_other_file() {
    let mut inbox = Inbox::with(&[(".gitignore", "*.csv\nscans/\nnode_modules/")]);
    for name in [".git/HEAD", "a.csv", "scans/b.txt", "node_modules/c/index.js"] {
        inbox.write(name, name);
    }
    assert_eq!(inbox.once_still(), ["a.csv", "scans/b.txt"]);
}
