//! A city's indexers, one for each folder that any of its agents has.

use std::{
    collections::{HashMap, HashSet},
    fs,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, Weak},
};

use city_documents::{Model, Worker};
use city_protocol::{Result, agent::Mount};
use sha2::{Digest, Sha256};

use crate::{
    Reader,
    indexer::{Indexer, is_unfinished},
    locked,
};

/// It holds no thread, watch or open file until it is used.
pub struct Library {
    folder: PathBuf,
    hidden: Vec<PathBuf>,
    parser: Arc<Worker>,
    indexers: Mutex<HashMap<String, Weak<Indexer>>>,
    /// Every folder that is mounted, whether its indexer is open or not.
    targets: Mutex<HashSet<PathBuf>>,
    itself: Weak<Self>,
    pub(crate) recognised: crate::view::Recognised,
}

impl Library {
    /// The indexes go in `folder`, whose parent must be private. Nothing is read from a `hidden`
    /// path that lies inside a mount.
    pub fn new(folder: PathBuf, hidden: Vec<PathBuf>, parser: Arc<Worker>) -> Arc<Self> {
        let (indexers, targets, recognised) = Default::default();
        Arc::new_cyclic(|it| Self {
            folder,
            hidden,
            parser,
            indexers,
            targets,
            recognised,
            itself: it.clone(),
        })
    }

    pub fn reader(self: &Arc<Self>, mounts: Vec<Mount>) -> Reader {
        Reader { library: self.clone(), mounts }
    }

    /// Indexes a mount in the background.
    pub fn take_in(&self, target: &Path) -> Result<()> {
        locked(&self.targets).insert(target.to_owned());
        self.indexer(target)?.index_once()
    }

    /// Carries on with the scans and meanings that are left in these mounts. It is called when the
    /// city opens and when a model arrives, and opens no index that has nothing to do.
    pub fn resume<'a>(&self, targets: impl Iterator<Item = &'a Path>) {
        let targets: Vec<_> = targets.collect();
        locked(&self.targets).extend(targets.iter().map(PathBuf::from));
        if Model::ALL.into_iter().any(|model| self.parser.has(model)) {
            for target in
                targets.into_iter().filter(|target| is_unfinished(&self.folder.join(key(target))))
            {
                if let Err(error) = self.take_in(target) {
                    tracing::warn!("{error}");
                }
            }
        }
    }

    /// Erases the index, and so the text, of every folder but these.
    pub fn keep_only<'a>(&self, targets: impl Iterator<Item = &'a Path>) {
        let kept: HashSet<_> = targets.map(key).collect();
        locked(&self.targets).retain(|target| kept.contains(&key(target)));
        let mut indexers = locked(&self.indexers);
        let gone = indexers.extract_if(|key, _| !kept.contains(key));
        gone.filter_map(|(_, indexer)| indexer.upgrade()).for_each(|indexer| indexer.close());
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if !entry.file_name().to_str().is_some_and(|name| kept.contains(name)) {
                fs::remove_dir_all(entry.path()).ok();
            }
        }
    }

    /// Stops all indexing, and answers those who wait for it. The next library carries on.
    pub fn close(&self) {
        locked(&self.targets).clear();
        locked(&self.indexers)
            .values()
            .filter_map(Weak::upgrade)
            .for_each(|indexer| indexer.close());
    }

    pub(crate) fn worker(&self) -> &Worker {
        &self.parser
    }

    /// Where all that is kept of a mount lies, and is erased with it.
    pub(crate) fn folder_of(&self, target: &Path) -> PathBuf {
        self.folder.join(key(target))
    }

    pub(crate) fn hidden(&self) -> &[PathBuf] {
        &self.hidden
    }

    pub(crate) fn all_indexers(&self) -> Vec<Arc<Indexer>> {
        locked(&self.targets).iter().filter_map(|target| self.indexer(target).ok()).collect()
    }

    pub(crate) fn indexer(&self, target: &Path) -> Result<Arc<Indexer>> {
        let (mut indexers, key) = (locked(&self.indexers), key(target));
        if let Some(open) = indexers.get(&key).and_then(Weak::upgrade) {
            return Ok(open);
        }
        let (folder, library) = (self.folder.join(&key), self.itself.clone());
        let indexer = Indexer::open(folder, target, &self.hidden, &self.parser, library)?;
        indexers.insert(key, Arc::downgrade(&indexer));
        Ok(indexer)
    }
}

fn key(target: &Path) -> String {
    hex::encode(&Sha256::digest(target.as_os_str().as_encoded_bytes())[..16])
}
