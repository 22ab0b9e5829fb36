//! A bad file costs only itself, with the real `agents-city-worker`.

use std::{thread, time::Duration};

use city_documents::{Format, Model, Place, Unread, Worker, docx};
use city_formats::extract;
use city_tests::sandbox::{models, program};

const LEASE: &[u8] =
    include_bytes!("../../../../src-tauri/crates/formats/tests/fixtures/lease.pdf");
const LOCKED: &[u8] =
    include_bytes!("../../../../src-tauri/crates/formats/tests/fixtures/locked.pdf");

fn worker() -> Worker {
    Worker::new(program("agents-city-worker"))
}

fn still_reads(worker: &Worker, words: &str) {
    let document = worker.parse(Format::Docx, &docx(words).unwrap()).unwrap();
    assert_eq!(document.passages[0].text, words);
}

/// One page with these entries, and the streams, which are numbered from 4.
fn pdf(page: &str, streams: impl IntoIterator<Item = (String, String)>) -> Vec<u8> {
    let mut file = format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
         2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj\n\
         3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]{page}>> endobj\n"
    );
    for (number, (entries, content)) in (4..).zip(streams) {
        let length = content.len();
        file += &format!(
            "{number} 0 obj <</Length {length}{entries}>> stream\n{content}\nendstream endobj\n"
        );
    }
    (file + "trailer <</Root 1 0 R>>\n%%EOF").into_bytes()
}

#[test]
fn a_child_gives_what_reading_in_place_gives() {
    let worker = worker();
    assert_eq!(worker.parse(Format::Pdf, LEASE).unwrap(), extract(Format::Pdf, LEASE).unwrap());
    assert_eq!(worker.parse(Format::Pdf, LOCKED), Err(Unread::Locked));
}

#[test]
fn many_callers_each_get_their_own_answer() {
    let worker = &worker();
    thread::scope(|scope| {
        for caller in 0..12 {
            scope.spawn(move || still_reads(worker, &format!("Caller {caller}")));
        }
    });
}

#[test]
fn full_a_file_that_never_ends_is_given_up() {
    // Each drawing repeats the next a hundred times, eight deep.
    let next = |number: u32| format!("/Resources<</XObject<</Next {} 0 R>>>>", number + 1);
    let form = |number| format!("/Subtype/Form/BBox[0 0 9 9]{}", next(number));
    let drawings = (4..12).map(|number| (form(number), "/Next Do ".repeat(100)));
    let endless = pdf(&format!("/Contents 4 0 R{}", next(4)), drawings);

    let worker = worker().with_time_limit(Duration::from_secs(4));
    assert_eq!(worker.parse(Format::Pdf, &endless), Err(Unread::TooSlow));
    still_reads(&worker, "The next file");
}

#[test]
fn a_file_that_fills_the_memory_is_given_up() {
    // The page's content is the same megabyte, four thousand times.
    let page = format!("/Contents[{}]", "4 0 R ".repeat(4000));
    let swelling = pdf(&page, [(String::new(), " ".repeat(1 << 20))]);

    let worker = worker();
    assert_eq!(worker.parse(Format::Pdf, &swelling), Err(Unread::TooLarge));
    still_reads(&worker, "The next file");
}

#[test]
fn a_missing_program_says_nothing_against_the_file() {
    let worker = Worker::new(program("agents-city-worker").with_file_name("missing"));
    assert_eq!(worker.parse(Format::Pdf, LEASE), Err(Unread::Unavailable));
}

#[test]
fn a_model_is_used_only_once_its_folder_is_given() {
    let worker = worker();
    assert!(!worker.has(Model::Meanings));
    assert_eq!(worker.embed_question("rent"), Err(Unread::Unavailable));
    assert_eq!(worker.recognise(LEASE, &Place::Page(1)), Err(Unread::Unavailable));

    worker.use_models(models());
    let vectors = worker.embed(&["rent", "Miete"]).unwrap();
    assert_eq!(vectors[1], worker.embed_question("Miete").unwrap());
    assert_ne!(vectors[0], vectors[1]);
}

#[cfg(target_os = "linux")]
#[test]
fn full_background_work_has_a_child_of_low_priority_which_ends_when_idle() {
    use std::{fs, os::unix::fs::symlink};

    use city_tests::sandbox::wait_for;

    // A name of its own tells its children from those of other tests.
    let folder = tempfile::tempdir().unwrap();
    let ours = folder.path().join("worker");
    symlink(program("agents-city-worker"), &ours).unwrap();
    let niceness = |process: &std::path::Path| -> Option<i32> {
        fs::read_to_string(process.join("stat"))
            .ok()?
            .rsplit_once(") ")?
            .1
            .split(' ')
            .nth(16)?
            .parse()
            .ok()
    };
    let child = || {
        let mut processes = fs::read_dir("/proc").unwrap().flatten().map(|it| it.path());
        processes.find(|it| {
            let line = fs::read(it.join("cmdline")).unwrap_or_default();
            line.starts_with(ours.as_os_str().as_encoded_bytes())
        })
    };

    let worker = Worker::new(ours.clone());
    worker.use_models(models());
    let lowered = wait_for("the child to be seen", || {
        worker.embed(&["rent"]).unwrap();
        niceness(&child()?)
    });
    assert_eq!(lowered, (niceness("/proc/self".as_ref()).unwrap() + 10).min(19));
    wait_for("the child to end", || child().is_none().then_some(()));
}
