//! Where the records are: a file for each turn, and one for each mount that names its latest tree.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    time::SystemTime,
};

use city_protocol::{Code, Error, Result, change::ChangeId};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    contents::{Content, Digest, digest},
    fault,
    record::Record,
    unsaved,
};

pub struct Records {
    turns: PathBuf,
    latest: PathBuf,
}

impl Records {
    pub fn open(folder: &Path) -> Result<Self> {
        let [turns, latest] = ["turns", "latest"].map(|name| folder.join(name));
        fs::create_dir_all(&turns).and_then(|()| fs::create_dir_all(&latest)).map_err(fault)?;
        Ok(Self { turns, latest })
    }

    pub fn put(&self, record: &Record) -> Result<()> {
        write(&self.turns, record.head.id.as_str(), record)
    }

    pub fn get(&self, id: &ChangeId) -> Result<Option<Record>> {
        let is_name = id.as_str().bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
        if !is_name || id.as_str().is_empty() {
            return Ok(None);
        }
        match fs::read(self.turns.join(id.as_str())) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            read => decode(&read.map_err(fault)?).map(Some).ok_or_else(|| {
                let hint = "Restore its files from a backup of your own.";
                Error::new(Code::Damaged, "The record of this change is damaged.", hint)
            }),
        }
    }

    pub fn forget(&self, id: &ChangeId) -> Result<()> {
        fs::remove_file(self.turns.join(id.as_str())).map_err(fault)
    }

    pub fn ids(&self) -> Result<Vec<ChangeId>> {
        Ok(names(&self.turns)?.into_iter().map(ChangeId::from).collect())
    }

    /// The tree that a mount had when it was last looked at.
    pub fn latest(&self, target: &Path) -> Option<Content> {
        decode(&fs::read(self.latest.join(name_of(target))).ok()?)
    }

    pub fn set_latest(&self, target: &Path, tree: Content) -> Result<()> {
        let path = self.latest.join(name_of(target));
        if self.latest(target) == Some(tree) {
            let file = File::options().append(true).open(path);
            return file.and_then(|file| file.set_modified(SystemTime::now())).map_err(fault);
        }
        write(&self.latest, &name_of(target), &tree)
    }

    /// Forgets the latest trees that nothing has used `since`, and gives the others.
    pub fn keep_latest(&self, since: SystemTime) -> Result<Vec<Content>> {
        let mut trees = Vec::new();
        for path in names(&self.latest)?.into_iter().map(|name| self.latest.join(name)) {
            let used = fs::metadata(&path).and_then(|it| it.modified()).map_err(fault)?;
            match decode(&fs::read(&path).map_err(fault)?).filter(|_| used >= since) {
                Some(tree) => trees.push(tree),
                None => fs::remove_file(path).map_err(fault)?,
            }
        }
        Ok(trees)
    }
}

pub fn names(folder: &Path) -> Result<Vec<String>> {
    let entries = fs::read_dir(folder).map_err(fault)?;
    let names = entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()));
    names.collect::<io::Result<_>>().map_err(fault)
}

fn name_of(target: &Path) -> String {
    hex::encode(digest(target.as_os_str().as_encoded_bytes()))
}

/// With a digest at its end, so that damage is never taken for another value.
pub fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_stdvec(value).map_err(fault)?;
    bytes.extend(digest(&bytes));
    Ok(bytes)
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let (value, sum): (_, &Digest) = bytes.split_last_chunk()?;
    postcard::from_bytes(value).ok().filter(|_| digest(value) == *sum)
}

fn write(folder: &Path, name: &str, value: &impl Serialize) -> Result<()> {
    city_files::write_private(&folder.join(name), &encode(value)?).map_err(unsaved)
}
