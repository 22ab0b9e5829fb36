//! Secrets in a file that only the owner can read, for a computer with no keychain.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use city_protocol::{Code, Error, Result, Secret, frame};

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
        let text = match city_files::text::read(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(Items::new()),
            text => text.map_err(|cause| Error::io("read", &path, cause))?,
        };
        // The parser's own message may quote a secret.
        serde_json::from_str(&text).map_err(|cause| {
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
        let json = serde_json::to_vec_pretty(&items).map_err(Error::internal)?;
        city_files::create_private_folder(&self.folder)?;
        city_files::write_private(&self.path(), &json)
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
