//! Which turns are running, and which of them have met in a folder.

use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    time::SystemTime,
};

use city_protocol::{ConversationId, Result, Slug, change::ChangeId};

use super::{fault, index::remove, nanoseconds, record::Head, records::names};

/// A file for each unfinished turn. It is locked while the turn runs, and dated with its last sign
/// of life.
pub struct Presence {
    markers: PathBuf,
    meetings: PathBuf,
}

#[derive(Debug)]
pub struct Marker(File);

impl Marker {
    pub fn beat(&self) {
        // A beat that is lost only makes undo more careful.
        let _ = self.0.set_modified(SystemTime::now());
    }

    pub fn last_alive(&self) -> Option<i64> {
        self.0.metadata().and_then(|it| it.modified()).ok().map(nanoseconds)
    }
}

impl Presence {
    pub fn open(folder: &Path) -> Result<Self> {
        let [markers, meetings] = ["running", "met"].map(|name| folder.join(name));
        fs::create_dir_all(&markers).and_then(|()| fs::create_dir_all(&meetings)).map_err(fault)?;
        Ok(Self { markers, meetings })
    }

    pub fn mark(&self, id: &ChangeId) -> Result<Marker> {
        let marker = File::create(self.markers.join(id.as_str())).map_err(fault)?;
        marker.lock().map_err(fault).and(Ok(Marker(marker)))
    }

    pub fn unfinished(&self) -> Result<Vec<ChangeId>> {
        Ok(names(&self.markers)?.into_iter().map(ChangeId::from).collect())
    }

    pub fn is_running(&self, id: &ChangeId) -> bool {
        File::open(self.markers.join(id.as_str())).is_ok_and(|it| it.try_lock_shared().is_err())
    }

    /// The marker of a turn that was cut short. Nothing while it runs, or someone else has that.
    pub fn take_over(&self, id: &ChangeId) -> Option<Marker> {
        let marker = File::open(self.markers.join(id.as_str())).ok()?;
        marker.try_lock().ok().map(|()| Marker(marker))
    }

    pub fn meet(&self, one: &Head, other: &Head) -> Result<()> {
        for (own, Head { id, agent, conversation, .. }) in [(one, other), (other, one)] {
            let path = self.meetings.join(own.id.as_str());
            let line = format!("{id} {agent} {conversation}\n");
            let file = File::options().create(true).append(true).open(path);
            file.and_then(|mut file| file.write_all(line.as_bytes())).map_err(fault)?;
        }
        Ok(())
    }

    pub fn met(&self, id: &ChangeId) -> Vec<(ChangeId, Slug, ConversationId)> {
        let text = fs::read_to_string(self.meetings.join(id.as_str())).unwrap_or_default();
        let meeting = |line: &str| {
            let mut words = line.split(' ');
            let id = words.next()?.to_owned().into();
            Some((id, words.next()?.parse().ok()?, words.next()?.parse().ok()?))
        };
        text.lines().filter_map(meeting).collect()
    }

    pub fn clear(&self, id: &ChangeId) -> Result<()> {
        remove(&self.meetings.join(id.as_str())).and(remove(&self.markers.join(id.as_str())))
    }

    /// Forgets the meetings that were noted just as their turn ended.
    pub fn tidy(&self) -> Result<()> {
        let over = names(&self.meetings)?.into_iter().filter(|id| !self.markers.join(id).exists());
        over.map(|id| self.meetings.join(id)).try_for_each(|path| remove(&path))
    }
}
