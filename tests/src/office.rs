//! What other programs make of the office files that we write.

#![expect(clippy::unwrap_used, reason = "a harness fails its test by panicking")]

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::Read,
    path::Path,
    process::Command,
};

use serde_json::Value;
use zip::ZipArchive;

pub const PYTHON: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../.tools/checkers/bin/python");

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|why| panic!("{command:?} did not start: {why}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Runs Python that has `docx`, `openpyxl`, `pptx` and the file's `path`, and gives its `result`.
pub fn python(file: &Path, code: &str) -> Value {
    let program = format!(
        "import json, sys, docx, openpyxl, pptx\npath = sys.argv[1]\n{code}\n\
         print(json.dumps(result, default=str))"
    );
    serde_json::from_str(&printed(Command::new(PYTHON).args(["-c", &program]).arg(file))).unwrap()
}

/// The file as LibreOffice saves it in another format, such as `pdf`, `xlsx` or `csv`.
pub fn converted(file: &Path, format: &str) -> Vec<u8> {
    let scratch = tempfile::tempdir().unwrap();
    let (home, out) = (scratch.path(), scratch.path().join("out"));
    let mut office = Command::new("soffice");
    office.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", home);
    office.env("LANG", "C.UTF-8").arg(format!("-env:UserInstallation=file://{}", home.display()));
    printed(office.args(["--headless", "--convert-to", format, "--outdir"]).arg(&out).arg(file));
    let made = fs::read_dir(&out).ok().and_then(|mut all| all.next());
    fs::read(made.expect("LibreOffice could not open it").unwrap().path()).unwrap()
}

/// The text of each page as LibreOffice lays the file out, or of a PDF as it is. Spaces are single.
pub fn pages(file: &Path) -> Vec<String> {
    let is_pdf = file.extension().is_some_and(|it| it == "pdf");
    let pdf = tempfile::NamedTempFile::new().unwrap();
    fs::write(&pdf, if is_pdf { fs::read(file).unwrap() } else { converted(file, "pdf") }).unwrap();
    let text = printed(Command::new("pdftotext").arg("-layout").arg(pdf.path()).arg("-"));
    let page = |page: &str| page.split_whitespace().collect::<Vec<_>>().join(" ");
    text.split_terminator('\x0c').map(page).collect()
}

/// The parts of an office file, by name.
pub fn parts(file: &Path) -> BTreeMap<String, Vec<u8>> {
    let mut zip = ZipArchive::new(File::open(file).unwrap()).unwrap();
    let count = zip.len();
    let part = |index| {
        let (mut part, mut bytes) = (zip.by_index(index).unwrap(), Vec::new());
        part.read_to_end(&mut bytes).unwrap();
        (part.name().unwrap().into_owned(), bytes)
    };
    (0..count).map(part).collect()
}

/// The names of the parts that are not, byte for byte, as they were `before`.
pub fn changed_parts(before: &BTreeMap<String, Vec<u8>>, file: &Path) -> Vec<String> {
    let after = parts(file);
    let gone = before.keys().filter(|name| !after.contains_key(*name));
    let other = after.iter().filter(|(name, bytes)| before.get(*name) != Some(bytes));
    other.map(|it| it.0).chain(gone).cloned().collect()
}
