//! The copies themselves. Small ones are written together in packs, so that a folder's first copy
//! is synced a few times and not once for each file. A large one is a clone, a copy or a hard link.
//!
//! There is no table to look a copy up in: a [`Content`] says where it is. So damage to one file
//! here costs only the copies that it touches.

use std::{
    collections::{BTreeMap, HashMap},
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use cap_std::fs::Dir;
use city_protocol::{Code, Error, Result};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use sha2::{Digest as _, Sha256};

use super::{cloning, fault, nanoseconds};
use crate::spot::Spot;

/// A file up to this size goes in a pack.
pub const SMALL_BYTES: u64 = 1 << 20;
const PACK_BYTES: usize = 16 << 20;
/// A pack begins with the number of bytes that it still holds.
const HEADER: usize = 8;
/// The date of every finished file here, so that one look shows whether it has been written since.
const FINISHED: Duration = Duration::from_secs(1_000_000_000);

pub type Digest = [u8; 32];

pub fn digest(bytes: &[u8]) -> Digest {
    Sha256::digest(bytes).into()
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Content {
    Packed {
        pack: u64,
        at: u32,
        size: u32,
        digest: Digest,
    },
    /// A clone takes no room until the original is changed.
    Copied {
        file: u64,
        size: u64,
        is_clone: bool,
    },
    /// It outlives the file's removal, but not a write to it.
    Linked {
        file: u64,
        size: u64,
        modified: i64,
    },
}

/// Equal for two contents that are known to be the same bytes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Key {
    Digest(Digest),
    File(u64),
}

impl Content {
    pub fn key(self) -> Key {
        match self {
            Self::Packed { digest, .. } => Key::Digest(digest),
            Self::Copied { file, .. } | Self::Linked { file, .. } => Key::File(file),
        }
    }

    pub fn size(self) -> u64 {
        match self {
            Self::Packed { size, .. } => size.into(),
            Self::Copied { size, .. } | Self::Linked { size, .. } => size,
        }
    }

    fn name(self) -> String {
        match self {
            Self::Packed { pack, .. } => format!("{pack:016x}.pack"),
            Self::Copied { file, is_clone: true, .. } => format!("{file:016x}.clone"),
            Self::Copied { file, .. } => format!("{file:016x}.copy"),
            Self::Linked { file, .. } => format!("{file:016x}.link"),
        }
    }

    fn start(self) -> u64 {
        if let Self::Packed { at, .. } = self { at.into() } else { 0 }
    }
}

pub fn damaged() -> Error {
    let hint = "Restore the file from a backup of your own.";
    Error::new(Code::Damaged, "The copy that was kept of it is damaged.", hint)
}

pub struct Contents {
    path: PathBuf,
    folder: Dir,
}

impl Contents {
    pub fn open(path: PathBuf) -> Result<Self> {
        fs::create_dir_all(&path).map_err(fault)?;
        let folder = Dir::open_ambient_dir(&path, cap_std::ambient_authority()).map_err(fault)?;
        Ok(Self { path, folder })
    }

    pub fn adding(&self) -> Adding<'_> {
        Adding {
            contents: self,
            pack: random(),
            buffer: vec![0; HEADER],
            known: HashMap::new(),
            trusted: HashMap::new(),
            is_synced: true,
        }
    }

    pub fn put_value(&self, value: &impl Serialize) -> Result<Content> {
        let mut adding = self.adding();
        let content = adding.put(&postcard::to_stdvec(value).map_err(fault)?)?;
        adding.finish().and(Ok(content))
    }

    pub fn value<T: DeserializeOwned>(&self, content: Content) -> Result<T> {
        postcard::from_bytes(&self.bytes(content)?).map_err(|_| damaged())
    }

    pub fn bytes(&self, content: Content) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(content.size() as usize);
        self.reader(content)?.take(content.size()).read_to_end(&mut bytes).map_err(fault)?;
        match content {
            Content::Packed { digest: sound, .. } if digest(&bytes) != sound => Err(damaged()),
            _ => Ok(bytes),
        }
    }

    fn reader(&self, content: Content) -> Result<File> {
        let file = File::open(self.path.join(content.name()));
        let mut file = file.ok().filter(|_| self.has(content)).ok_or_else(damaged)?;
        file.seek(SeekFrom::Start(content.start())).map_err(fault).and(Ok(file))
    }

    /// Whether it is there, without reading it.
    pub fn has(&self, content: Content) -> bool {
        fs::metadata(self.path.join(content.name())).is_ok_and(|found| match content {
            Content::Linked { size, modified, .. } => {
                (found.len(), found.modified().ok().map(nanoseconds)) == (size, Some(modified))
            }
            _ => found.len() >= content.start() + content.size(),
        })
    }

    /// Whether it could be put back.
    pub fn is_sound(&self, content: Content) -> bool {
        match content {
            Content::Packed { .. } => self.bytes(content).is_ok(),
            _ => self.has(content),
        }
    }

    /// Whether `file` holds these bytes.
    pub fn is_in(&self, content: Content, mut file: &File) -> io::Result<bool> {
        if file.metadata()?.len() != content.size() {
            return Ok(false);
        }
        file.rewind()?;
        if let Content::Packed { digest: wanted, .. } = content {
            let mut bytes = Vec::new();
            file.take(content.size()).read_to_end(&mut bytes)?;
            return Ok(digest(&bytes) == wanted);
        }
        let Ok(copy) = self.reader(content) else { return Ok(false) };
        cloning::are_equal(file, &copy)
    }

    /// Writes it over what `file` holds.
    pub fn write_to(&self, content: Content, mut file: &File) -> io::Result<()> {
        if let Content::Packed { .. } = content {
            let bytes = self.bytes(content).map_err(io::Error::other)?;
            return file.set_len(0).and_then(|()| file.write_all(&bytes));
        }
        let copy = self.reader(content).map_err(io::Error::other)?;
        file.set_len(0).and_then(|()| cloning::copy(&copy, file, &|| false))
    }

    /// Makes a file of it beside `spot`, in the cheapest way. Gives nothing for a hard link, which
    /// is the very file that was there.
    pub fn make(&self, content: Content, spot: &Spot, name: &str) -> io::Result<Option<File>> {
        let made = match content {
            Content::Packed { .. } => None,
            Content::Copied { .. } => {
                let copy = self.reader(content).map_err(io::Error::other)?;
                cloning::clone(&copy, &spot.folder, name).ok()
            }
            Content::Linked { .. } => {
                match self.folder.hard_link(content.name(), &spot.folder, name) {
                    Ok(()) => return Ok(None),
                    Err(_) => None,
                }
            }
        };
        let write = || spot.create(name).and_then(|it| self.write_to(content, &it).and(Ok(it)));
        made.map_or_else(write, Ok).map(Some)
    }

    pub fn free_bytes(&self) -> u64 {
        fs4::available_space(&self.path).unwrap_or(u64::MAX)
    }

    /// What the large copies take, but for clones and links.
    pub fn copied_bytes(&self) -> u64 {
        let entries = self.folder.entries().into_iter().flatten().flatten();
        let copies = entries.filter(|it| it.file_name().as_encoded_bytes().ends_with(b".copy"));
        copies.filter_map(|it| it.metadata().ok()).map(|it| cloning::taken(&it)).sum()
    }

    /// Erases every copy but those that are `needed`. Nothing else may use the store meanwhile.
    pub fn keep_only(&self, needed: Needed) -> Result<()> {
        for entry in fs::read_dir(&self.path).map_err(fault)? {
            let path = entry.map_err(fault)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            match needed.0.get(&*name) {
                None => fs::remove_file(&path).map_err(fault)?,
                Some(parts) if name.ends_with(".pack") => self.thin(&path, parts).map_err(fault)?,
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Leaves holes where a pack's other copies were, so that the needed ones stay where they are.
    fn thin(&self, path: &Path, parts: &BTreeMap<u64, u64>) -> io::Result<()> {
        let header = parts.values().sum::<u64>().to_le_bytes();
        let (mut old, mut held) = (File::open(path)?, [0; HEADER]);
        let is_finished = old.metadata()?.modified()? == SystemTime::UNIX_EPOCH + FINISHED;
        if old.read_exact(&mut held).is_err() || held == header {
            return Ok(());
        }
        let temporary = path.with_extension("thinned");
        let mut new = File::create(&temporary)?;
        new.write_all(&header)?;
        for (&at, &size) in parts {
            old.seek(SeekFrom::Start(at)).and(new.seek(SeekFrom::Start(at)))?;
            io::copy(&mut (&old).take(size), &mut new)?;
            new.set_len(at + size)?;
        }
        if is_finished { finish(&new) } else { city_files::sync(&new) }?;
        drop((old, new));
        fs::rename(temporary, path)
    }
}

/// The copies that are still of use: for each file, where each begins and how long it is.
#[derive(Default)]
pub struct Needed(HashMap<String, BTreeMap<u64, u64>>);

impl Extend<Content> for Needed {
    fn extend<T: IntoIterator<Item = Content>>(&mut self, contents: T) {
        for content in contents {
            let size =
                self.0.entry(content.name()).or_default().entry(content.start()).or_default();
            *size = content.size().max(*size);
        }
    }
}

/// New copies. They are on the disk once it is finished.
pub struct Adding<'a> {
    pub contents: &'a Contents,
    pack: u64,
    buffer: Vec<u8>,
    known: HashMap<Digest, Content>,
    /// The length of each pack that nothing has written since it was finished.
    trusted: HashMap<u64, Option<u64>>,
    is_synced: bool,
}

impl Adding<'_> {
    /// Whether an earlier copy can stand for a file again.
    pub fn trusts(&mut self, content: Content) -> bool {
        let length = || {
            let found = fs::metadata(self.contents.path.join(content.name())).ok()?;
            (found.modified().ok()? == SystemTime::UNIX_EPOCH + FINISHED).then_some(found.len())
        };
        let length = match content {
            Content::Packed { pack, .. } => *self.trusted.entry(pack).or_insert_with(length),
            Content::Copied { .. } => length(),
            Content::Linked { .. } => return self.contents.has(content),
        };
        length >= Some(content.start() + content.size())
    }

    /// Has the same bytes stored only once.
    pub fn reuse(&mut self, earlier: impl Iterator<Item = Content>) {
        for content in earlier {
            if let Content::Packed { digest, .. } = content
                && self.trusts(content)
            {
                self.known.insert(digest, content);
            }
        }
    }

    pub fn put(&mut self, bytes: &[u8]) -> Result<Content> {
        let digest = digest(bytes);
        if let Some(known) = self.known.get(&digest) {
            return Ok(*known);
        }
        if self.buffer.len() >= PACK_BYTES {
            self.write_pack()?;
        }
        let (at, size) = (self.buffer.len() as u32, bytes.len().try_into().map_err(fault)?);
        self.buffer.extend_from_slice(bytes);
        self.is_synced = false;
        let content = Content::Packed { pack: self.pack, at, size, digest };
        Ok(*self.known.entry(digest).or_insert(content))
    }

    /// Nothing where the file system has no clones.
    pub fn clone_of(&mut self, file: &File) -> Option<Content> {
        self.large(true, |folder, name| cloning::clone(file, folder, name)).ok()
    }

    pub fn copy_of(&mut self, file: &File, stopped: &dyn Fn() -> bool) -> io::Result<Content> {
        self.large(false, |folder, name| {
            let copy = folder.create(name)?.into_std();
            cloning::copy(file, &copy, stopped).and(Ok(copy))
        })
    }

    fn large(
        &mut self,
        is_clone: bool,
        make: impl FnOnce(&Dir, &str) -> io::Result<File>,
    ) -> io::Result<Content> {
        let file = random();
        let named = |size| Content::Copied { file, size, is_clone };
        let (folder, name) = (&self.contents.folder, named(0).name());
        let made = make(folder, &name).and_then(|copy| finish(&copy).and(copy.metadata()));
        let size = made.inspect_err(|_| drop(folder.remove_file(&name)))?.len();
        self.is_synced = false;
        Ok(named(size))
    }

    /// Nothing if the file is on another drive.
    pub fn link_to(&mut self, spot: &Spot, size: u64, modified: i64) -> Option<Content> {
        let content = Content::Linked { file: random(), size, modified };
        spot.folder.hard_link(&spot.name, &self.contents.folder, content.name()).ok()?;
        // What was linked may have been swapped for a symbolic link, which must never be followed.
        let linked = self.contents.folder.symlink_metadata(content.name()).ok()?;
        self.is_synced = false;
        (linked.is_file() && self.contents.has(content)).then_some(content)
    }

    fn write_pack(&mut self) -> Result<()> {
        let mut bytes = std::mem::replace(&mut self.buffer, vec![0; HEADER]);
        let held = (bytes.len() - HEADER) as u64;
        bytes[..HEADER].copy_from_slice(&held.to_le_bytes());
        let pack = std::mem::replace(&mut self.pack, random());
        let name = Content::Packed { pack, at: 0, size: 0, digest: Digest::default() }.name();
        let mut file = File::create(self.contents.path.join(name)).map_err(fault)?;
        file.write_all(&bytes).and_then(|()| finish(&file)).map_err(fault)
    }

    pub fn finish(mut self) -> Result<()> {
        let is_open =
            |it: &Content| matches!(it, Content::Packed { pack, .. } if *pack == self.pack);
        if !self.is_synced && self.known.values().any(is_open) {
            self.write_pack()?;
        }
        if self.is_synced {
            Ok(())
        } else {
            city_files::sync_folder(&self.contents.path).map_err(super::unsaved)
        }
    }
}

fn finish(file: &File) -> io::Result<()> {
    file.set_modified(SystemTime::UNIX_EPOCH + FINISHED).and_then(|()| city_files::sync(file))
}

fn random() -> u64 {
    let (one, other) = uuid::Uuid::new_v4().as_u64_pair();
    one ^ other
}
