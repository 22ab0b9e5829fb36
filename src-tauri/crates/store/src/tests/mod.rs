//! A city's files, in a scratch home.

mod agents;
pub mod any_input;
mod by_hand;
mod cities;
mod mounts;
mod powers;
mod skills;
mod slips;

use std::{
    fs,
    path::{Path, PathBuf},
};

use city_protocol::{
    Code, Error, Result,
    agent::{Agent, Mount},
    city::City,
};
use serde_json::{Value, json};

use crate::{CityFiles, Home};

/// A user's home with one city, Product, owned by `ada`.
struct Scratch {
    _folder: tempfile::TempDir,
    user: PathBuf,
    home: Home,
    files: CityFiles,
}

impl Scratch {
    fn new() -> Self {
        Self::founded(json!({ "name": "Product" }))
    }

    fn founded(city: Value) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let user = dunce::canonicalize(folder.path()).unwrap();
        let home = Home::new(user.join(".agents-city"), "ada".parse().unwrap(), user.clone());
        let city = home.create(&input(city)).unwrap();
        Self { files: home.open(&city.path).unwrap(), _folder: folder, user, home }
    }

    fn with_writer() -> Self {
        let mut scratch = Self::new();
        scratch.add("Writer");
        scratch
    }

    fn create(&self, name: &str) -> Result<City> {
        self.home.create(&input(json!({ "name": name })))
    }

    fn add(&mut self, name: &str) -> Agent {
        self.files.add_agent(&input(json!({ "name": name }))).unwrap()
    }

    fn mount(
        &mut self,
        src: impl AsRef<Path>,
        name: Option<&str>,
        access: Option<&str>,
    ) -> Result<Mount> {
        let src = src.as_ref();
        let mount = json!({ "agent": "writer", "src": src, "name": name, "access": access });
        self.files.mount(&input(mount))
    }

    /// A folder of the user's, with a file in it that must outlive whatever is done to the city.
    fn folder(&self, name: &str) -> PathBuf {
        let folder = self.user.join(name);
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("canary"), "alive").unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.files.city().path.join(name)
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.text(name);
        assert!(text.contains(from), "{from} is not in:\n{text}");
        fs::write(self.path(name), text.replacen(from, to, 1)).unwrap();
    }

    /// Opens the city afresh, as after a restart.
    fn reopened(&self) -> CityFiles {
        self.home.open(&self.files.city().path).unwrap()
    }
}

fn input<T: serde::de::DeserializeOwned>(value: Value) -> T {
    serde_json::from_value(value).unwrap()
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, code: Code) -> Error {
    let error = result.unwrap_err();
    assert_eq!(error.code, code, "{error}");
    error
}

#[track_caller]
fn assert_alive(folder: &Path) {
    assert_eq!(fs::read_to_string(folder.join("canary")).unwrap(), "alive");
}

fn names_in(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names: Vec<_> = entries.map(|name| name.into_string().unwrap()).collect();
    names.sort();
    names
}

fn slugs(files: &CityFiles) -> Vec<&str> {
    files.agents().iter().map(|agent| agent.slug.as_str()).collect()
}

#[cfg(unix)]
#[test]
fn a_write_keeps_the_mode_unless_it_is_private() {
    use std::os::unix::fs::PermissionsExt;

    use crate::files;

    let scratch = tempfile::tempdir().unwrap();
    let mode = |path: &Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    let folder = scratch.path().join("a/b");
    files::create_private_folder(&folder).unwrap();
    assert_eq!((mode(&folder), mode(&scratch.path().join("a"))), (0o700, 0o700));

    let file = folder.join("file");
    files::write(&file, b"one").unwrap();
    fs::set_permissions(&file, PermissionsExt::from_mode(0o664)).unwrap();
    files::write(&file, b"two").unwrap();
    assert_eq!((mode(&file), fs::read(&file).unwrap()), (0o664, b"two".to_vec()));
    files::write_private(&file, b"three").unwrap();
    assert_eq!(mode(&file), 0o600);
    assert_eq!(names_in(&folder), ["file"]);
}
