//! What is at one path now, and putting a kept item in its place.

use std::{fs::File, io, path::Path};

use cap_fs_ext::{DirExt, SystemTimeSpec};

use super::{
    attributes::{self, Attributes},
    contents::{Contents, damaged},
    item::{Body, Facts, Item},
};
use crate::{
    confined::Problem,
    spot::{Spot, unwritable},
    walk::Found,
};

/// Why one file could not be put back, in sentences.
pub struct Failure(pub String);

impl From<Problem> for Failure {
    fn from(problem: Problem) -> Self {
        Self(format!("It was left as it is: {problem}."))
    }
}

pub struct Present<'a> {
    pub spot: Spot,
    /// Nothing if nothing is there.
    pub facts: Option<Facts>,
    found: Option<Found>,
    contents: &'a Contents,
}

impl<'a> Present<'a> {
    pub fn at(spot: Spot, contents: &'a Contents) -> Result<Self, Problem> {
        let found = spot.look()?;
        let facts = match &found {
            None => None,
            Some(Found::OnlineOnly) => return Err(Problem::OnlineOnly),
            Some(Found::Denied(kind)) => return Err((*kind).into()),
            Some(_) => Some(Facts::of(&spot.folder.symlink_metadata(&spot.name)?)),
        };
        Ok(Self { spot, facts, found, contents })
    }

    pub fn is_folder(&self) -> bool {
        self.found == Some(Found::Folder)
    }

    /// It goes by content, since a sync client may have written the same bytes again.
    pub fn is(&self, item: &Item) -> Result<bool, Problem> {
        Ok(match (&self.found, &item.body) {
            (Some(Found::File(_)), Body::File(content)) => {
                match self.spot.open(false).and_then(|file| self.contents.is_in(*content, &file)) {
                    Err(error) if error.kind() == io::ErrorKind::PermissionDenied => false,
                    compared => compared?,
                }
            }
            (Some(Found::File(_)), Body::Uncopied(_)) => {
                self.facts.is_some_and(|facts| facts.is_unwritten(&item.facts))
            }
            (Some(Found::Link(to)), Body::Link(wanted)) => to == Path::new(wanted),
            (Some(Found::Folder), _) => item.is_folder(),
            _ => false,
        })
    }

    /// Whether it is just this item, and could be brought back if it were removed.
    pub fn is_kept_as(&self, item: &Item) -> Result<bool, Problem> {
        let is_kept = match item.body {
            Body::File(content) => self.contents.is_sound(content),
            Body::Link(_) => true,
            _ => false,
        };
        Ok(is_kept && self.is(item)?)
    }

    pub fn remove(&self) -> Result<(), Problem> {
        self.spot.refuse_disturbed(&self.found)?;
        self.spot.folder.remove_file(&self.spot.name).map_err(unwritable)
    }

    /// A mode or an owner that was set after the turn is a later edit too, and stands.
    pub fn with_later_facts(&self, wanted: &Item, expected: Option<&Item>) -> Item {
        let mut item = wanted.clone();
        let left = expected.filter(|it| it.is_file() && wanted.is_file()).map(|it| it.facts);
        if let Some((now, left)) = self.facts.zip(left) {
            item.facts.mode = if now.mode == left.mode { item.facts.mode } else { now.mode };
            if left.owner.is_some() && now.owner != left.owner {
                item.facts.owner = now.owner;
            }
        }
        item
    }

    fn attributes_of(&self, item: &Item) -> Option<Attributes> {
        item.attributes.map_or(Some(Vec::new()), |stored| self.contents.value(stored).ok())
    }

    /// Gives what is here the mode, dates and attributes of `wanted`. Later attributes stand.
    pub fn dress(&self, wanted: &Item, expected: Option<&Item>) {
        match self.spot.open(false) {
            Ok(file) => {
                let is_later = |it: &Item| {
                    it.lack().is_none() && self.attributes_of(it) != Some(attributes::read(&file))
                };
                let attributes =
                    self.attributes_of(wanted).filter(|_| !expected.is_some_and(is_later));
                attributes::apply(&file, &wanted.facts, attributes.as_ref());
            }
            Err(_) => drop(self.spot.change_mode(|_| wanted.facts.mode)),
        }
    }

    /// Puts an item here in one step. `twin` is where another name of the same file was.
    pub fn place(&self, item: &Item, twin: Option<Self>) -> Result<(), Failure> {
        let (spot, undisturbed) = (&self.spot, || self.spot.refuse_disturbed(&self.found));
        undisturbed()?;
        let content = match &item.body {
            Body::File(content) if self.contents.is_sound(*content) => *content,
            Body::File(_) => return Err(Failure(damaged().to_string())),
            Body::Link(to) => {
                return Ok(
                    spot.replace_with(|name| self.link(to.as_ref(), item, name), undisturbed)?
                );
            }
            Body::Uncopied(lack) | Body::Unlisted(lack) => {
                return Err(Failure(format!("There is no copy of it: {}.", lack.cause())));
            }
            Body::Folder => return Err(Problem::NotRegular.into()),
        };
        let finish = |file: File| {
            attributes::apply(&file, &item.facts, self.attributes_of(item).as_ref());
            city_files::sync(&file)
        };
        let write_into = || {
            spot.change_mode(|mode| mode | 0o600)?;
            let file = spot.open(true).map_err(unwritable)?;
            self.contents.write_to(content, &file).and_then(|()| finish(file)).map_err(unwritable)
        };
        let same_file = self.facts.filter(|facts| facts.identity() == item.facts.identity());
        if item.facts.is_shared && same_file.is_some_and(|facts| facts.is_shared) {
            // Its other names, wherever they are, were changed with it and must change back.
            return Ok(write_into()?);
        }
        let twin = twin.filter(|twin| twin.is(item).unwrap_or(false));
        let make = |name: &str| {
            let link = |twin: Self| twin.spot.folder.hard_link(&twin.spot.name, &spot.folder, name);
            if twin.map(link).is_some_and(|linked| linked.is_ok()) {
                return Ok(());
            }
            self.contents.make(content, spot, name)?.map_or(Ok(()), finish)?;
            let owner = Facts::of(&spot.folder.symlink_metadata(name)?).owner;
            match same_file.is_some_and(|it| it.owner == item.facts.owner && it.owner != owner) {
                true => Err(io::ErrorKind::PermissionDenied.into()),
                false => Ok(()),
            }
        };
        match spot.replace_with(make, undisturbed) {
            // Its folder takes no new file, or it is another user's. The agent too wrote into it.
            Err(Problem::Denied) if same_file.is_some() => {
                Ok(undisturbed().and_then(|()| write_into())?)
            }
            replaced => Ok(replaced?),
        }
    }

    fn link(&self, to: &Path, item: &Item, name: &str) -> io::Result<()> {
        let folder = &self.spot.folder;
        #[cfg(unix)]
        folder.symlink_contents(to, name)?;
        #[cfg(not(unix))]
        DirExt::symlink(folder, to, name)?;
        let modified =
            item.facts.modified.map(attributes::time).map(cap_std::time::SystemTime::from_std);
        // Some drives date no link.
        let _ = folder.set_symlink_times(name, None, modified.map(SystemTimeSpec::Absolute));
        Ok(())
    }
}
