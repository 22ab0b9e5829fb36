//! Moves files and makes folders, over nothing, and all or none.

use std::{
    io::{self, ErrorKind},
    path::{Path, PathBuf},
};

use cap_fs_ext::DirExt;
use cap_std::fs::Dir;

use crate::{
    LEDGER,
    confined::Problem,
    files::{is_lock, open_in, refuse_private},
    spot::{Missing, Spot, TEMPORARY, set_mode, unwritable},
    walk::{Found, MAX_DEPTH},
};

/// A path with no link in it, in the mount at `target`.
#[derive(Debug, Clone, PartialEq)]
pub struct At {
    pub target: PathBuf,
    pub path: PathBuf,
}

#[derive(Debug, Clone)]
pub enum Step {
    Folder(At),
    Move { from: At, to: At },
}

impl At {
    pub fn real(&self) -> PathBuf {
        self.target.join(&self.path)
    }

    /// What is there, if anything.
    pub fn look(&self) -> Result<Option<Found>, Problem> {
        match self.spot() {
            Err(Problem::NoFile) => Ok(None),
            spot => spot?.look(),
        }
    }

    fn spot(&self) -> Result<Spot, Problem> {
        Spot::reach(&self.target, &self.path, Missing::Refuse)
    }
}

/// Takes the steps in order. If one fails, it takes back those before, and gives its index.
pub fn rearrange(steps: &[Step], hidden: &[PathBuf]) -> Result<(), (usize, Problem)> {
    let mut done = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        if let Err(why) = take(step, hidden, &mut done) {
            let left = done.iter().rev().filter(|step| take_back(step).is_err()).count();
            return Err((index, if left == 0 { why } else { Problem::HalfDone(why.to_string()) }));
        }
    }
    Ok(())
}

fn take(step: &Step, hidden: &[PathBuf], done: &mut Vec<Step>) -> Result<(), Problem> {
    match step {
        Step::Folder(at) => {
            refuse_private(&at.target, &at.path, hidden)?;
            make_folders(&at.target, &at.path, done)
        }
        Step::Move { from, to } => {
            refuse_private(&to.target, &to.path, hidden)?;
            refuse_unmovable(from, hidden)?;
            make_folders(&to.target, to.path.parent().unwrap_or(Path::new("")), done)?;
            let small = |at: &At| at.real().to_string_lossy().to_lowercase();
            let mut stops = vec![from.clone(), to.clone()];
            // To a disk that ignores case, the new name is taken by the file itself.
            if small(from) == small(to) {
                let name = format!("{TEMPORARY}{}", uuid::Uuid::new_v4().simple());
                stops.insert(1, At { path: from.path.with_file_name(name), ..from.clone() });
            }
            for leg in stops.windows(2) {
                shift(&leg[0], &leg[1])?;
                done.push(Step::Move { from: leg[0].clone(), to: leg[1].clone() });
            }
            Ok(())
        }
    }
}

fn take_back(step: &Step) -> Result<(), Problem> {
    match step {
        Step::Folder(at) => at.spot()?.remove_folder(),
        Step::Move { from, to } => shift(to, from),
    }
}

fn make_folders(target: &Path, path: &Path, done: &mut Vec<Step>) -> Result<(), Problem> {
    let mut at = At { target: target.into(), path: PathBuf::new() };
    for name in path {
        at.path.push(name);
        let spot = at.spot()?;
        match spot.look()? {
            Some(Found::Folder) => {}
            Some(Found::Link(_)) => return Err(Problem::ThroughLink),
            Some(Found::OnlineOnly) => return Err(Problem::OnlineOnly),
            Some(_) => return Err(Problem::NotFolder),
            None => {
                spot.folder.create_dir(&spot.name).map_err(unwritable)?;
                done.push(Step::Folder(at.clone()));
            }
        }
    }
    Ok(())
}

/// Refuses what is open or private, and a folder that holds such a thing.
pub fn refuse_unmovable(at: &At, hidden: &[PathBuf]) -> Result<(), Problem> {
    refuse_private(&at.target, &at.path, hidden)?;
    if hidden.iter().any(|hidden| hidden.starts_with(at.real())) {
        return Err(Problem::Private);
    }
    let spot = at.spot()?;
    match spot.look()?.ok_or(Problem::NoFile)? {
        Found::Folder => refuse_within(&spot.folder.open_dir_nofollow(&spot.name)?, 0),
        Found::OnlineOnly => Err(Problem::OnlineOnly),
        _ => spot.refuse_busy(),
    }
}

fn refuse_within(folder: &Dir, depth: usize) -> Result<(), Problem> {
    if depth > MAX_DEPTH {
        return Err(Problem::Endless);
    }
    for entry in folder.entries()? {
        let entry = entry?;
        match entry.file_name() {
            name if name == ".git" => return Err(Problem::HoldsRepository),
            name if name == LEDGER => return Err(Problem::Private),
            name if is_lock(&name) => {
                return Err(Problem::HoldsOpen(name.to_string_lossy().into_owned()));
            }
            name if entry.file_type()?.is_dir() => {
                refuse_within(&folder.open_dir_nofollow(name)?, depth + 1)?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn shift(from: &At, to: &At) -> Result<(), Problem> {
    let (from, to) = (from.spot()?, to.spot()?);
    if to.look()?.is_some() {
        return Err(Problem::Exists);
    }
    match rename(&from, &to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => carry(&from, &to),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Err(Problem::Exists),
        renamed => renamed.map_err(unwritable),
    }
}

/// Where the disk can, it refuses a name that was taken since the look.
fn rename(from: &Spot, to: &Spot) -> io::Result<()> {
    #[cfg(any(target_os = "linux", target_os = "macos"))]
    {
        use rustix::{fs::RenameFlags, io::Errno};
        let flags = RenameFlags::NOREPLACE;
        match rustix::fs::renameat_with(&from.folder, &from.name, &to.folder, &to.name, flags) {
            Err(Errno::INVAL | Errno::NOTSUP) => {}
            renamed => return Ok(renamed?),
        }
    }
    from.folder.rename(&from.name, &to.folder, &to.name)
}

/// To another disk. The old file goes only when the new one is whole.
fn carry(from: &Spot, to: &Spot) -> Result<(), Problem> {
    if from.look()? == Some(Found::Folder) {
        return Err(Problem::OtherDisk);
    }
    let (source, stamp) = open_in(&from.folder, &from.above, &from.name)?;
    let source = source.into_std();
    let copy = |name: &str| {
        let mut file = to.create(name)?;
        io::copy(&mut &source, &mut file)?;
        file.set_modified(source.metadata()?.modified()?)?;
        // Some drives have no modes, and the content matters more.
        let _ = set_mode(&file, stamp.mode);
        city_files::sync(&file)
    };
    let check = || {
        from.refuse_disturbed(&Some(Found::File(stamp)))?;
        to.look()?.map_or(Ok(()), |_| Err(Problem::Exists))
    };
    to.replace_with(copy, check)?;
    drop(source);
    let removed = from.folder.remove_file(&from.name).map_err(unwritable);
    removed.inspect_err(|_| drop(to.folder.remove_file(&to.name)))
}
