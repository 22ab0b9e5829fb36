//! Holds the checkpoints to their limits of age and size.

use std::{
    collections::{HashMap, HashSet},
    fs,
};

use city_protocol::{Result, Time};
use jiff::Timestamp;

use super::{
    Checkpoints,
    edits::Edit,
    store::{Digest, fault},
    tree::Tree,
};

/// The contents that nothing has laid claim to yet, with their sizes.
struct Unclaimed(HashMap<Digest, u32>);

impl Unclaimed {
    /// Claims all of `contents` if that fits `room`, and otherwise none.
    fn claim(&mut self, contents: HashSet<Digest>, room: &mut u64) -> bool {
        let size = contents.iter().filter_map(|it| self.0.get(it)).map(|size| u64::from(*size));
        let Some(left) = room.checked_sub(size.sum()) else { return false };
        *room = left;
        contents.iter().for_each(|content| _ = self.0.remove(content));
        true
    }
}

impl Checkpoints {
    /// Forgets the oldest changes and copies, and frees what only they needed. A turn that is
    /// running keeps its checkpoint, and the newest change is never dropped for its size.
    pub fn tidy(&self, now: Time) -> Result<()> {
        let store = &self.store;
        let of_tree = |digest: Digest| -> Result<HashSet<Digest>> {
            Ok(store.value_if_whole::<Tree>(&digest)?.contents().chain([digest]).collect())
        };
        store.writing(|| {
            store.forget_before((Timestamp::from(now) - self.limits.age).into())?;
            let mut unclaimed = Unclaimed(store.sizes()?.into_iter().collect());

            let mut room = self.limits.copies_bytes;
            for tree in store.latest_trees()? {
                if !unclaimed.claim(of_tree(tree)?, &mut room) {
                    store.forget_latest(&tree)?;
                }
            }

            let (mut room, mut is_full) = (self.limits.history_bytes, false);
            for (age, record) in store.finished()?.into_iter().enumerate() {
                let Some(ending) = record.ending else { continue };
                let edits: Vec<Edit> = store.value_if_whole(&ending.edits)?;
                let contents: HashSet<_> =
                    edits.iter().flat_map(Edit::contents).chain([ending.edits]).collect();
                is_full = is_full || !unclaimed.claim(contents.clone(), &mut room);
                if age == 0 {
                    unclaimed.claim(contents, &mut { u64::MAX });
                } else if is_full {
                    store.forget_record(&record.id)?;
                }
            }

            let unfinished = store.unfinished()?;
            for tree in unfinished.iter().flat_map(|it| &it.mounts).filter_map(|it| it.before) {
                unclaimed.claim(of_tree(tree)?, &mut { u64::MAX });
            }
            for marker in fs::read_dir(&self.markers).map_err(fault)?.flatten() {
                if unfinished.iter().all(|record| marker.file_name() != record.id.as_str()) {
                    fs::remove_file(marker.path()).map_err(fault)?;
                }
            }
            unclaimed.0.keys().try_for_each(|content| store.remove(content))
        })
    }
}
