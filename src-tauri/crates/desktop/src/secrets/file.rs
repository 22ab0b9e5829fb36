//! Secrets in a file that only the owner can read, for a computer with no keychain.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use city_protocol::{Code, Error, Result, Secret, frame};
use tempfile::NamedTempFile;

use super::Vault;

type Items = BTreeMap<String, Secret>;

pub struct PrivateFile {
    folder: PathBuf,
    writing: Mutex<()>,
}

impl PrivateFile {
    pub fn new(home: &Path) -> Self {
        Self { folder: frame::runtime_folder(home), writing: Mutex::default() }
    }

    fn path(&self) -> PathBuf {
        self.folder.join("secrets.json")
    }

    fn read(&self) -> Result<Items> {
        let path = self.path();
        let text = match fs::read_to_string(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Items::new()),
            text => text.map_err(|cause| Error::io("read", &path, cause))?,
        };
        // The parser's own message may quote a secret.
        serde_json::from_str(text.trim_start_matches('\u{feff}')).map_err(|cause| {
            Error::new(
                Code::Damaged,
                format!("{} is damaged at line {}.", path.display(), cause.line()),
                "Mend it, or delete it and give your keys again.",
            )
        })
    }

    fn change(&self, change: impl FnOnce(&mut Items)) -> Result<()> {
        let _one_at_a_time = self.writing.lock().unwrap_or_else(PoisonError::into_inner);
        let mut items = self.read()?;
        change(&mut items);
        self.write(&items).map_err(|cause| Error::io("write", &self.path(), cause))
    }

    fn write(&self, items: &Items) -> io::Result<()> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(&self.folder)?;

        // A temporary file has mode 0600 from the moment that it exists.
        let mut file = NamedTempFile::new_in(&self.folder)?;
        serde_json::to_writer_pretty(&mut file, items)?;
        file.as_file().sync_all()?;
        file.persist(self.path())?;
        Ok(())
    }
}

impl Vault for PrivateFile {
    fn get(&self, name: &str) -> Result<Option<Secret>> {
        Ok(self.read()?.remove(name))
    }

    fn set(&self, name: &str, secret: &Secret) -> Result<()> {
        self.change(|items| _ = items.insert(name.to_owned(), secret.clone()))
    }

    fn remove(&self, name: &str) -> Result<()> {
        self.change(|items| _ = items.remove(name))
    }
}
