//! `skills/<agent>/<name>/`: the copies of an agent's skills, where it cannot change them.

mod parcel;
mod sources;

use cap_std::fs::Dir;
use city_protocol::skill::Skill;
use city_rules::skill::{self, Manifest};

use self::parcel::{Parcel, Unfit};
use crate::prelude::*;

const FOLDER: &str = "skills";

/// A name that every runtime accepts for a skill.
pub fn name(given: &str) -> Slug {
    names::spoken_slug(&given.replace('-', " "), "skill")
}

/// One agent's skills.
pub struct SkillFolder<'a> {
    pub city: &'a Path,
    pub agent: &'a Slug,
}

impl SkillFolder<'_> {
    pub fn path(&self) -> PathBuf {
        self.city.join(FOLDER).join(self.agent.as_str())
    }

    pub fn skills(&self) -> Vec<Skill> {
        let entries = self.path().read_dir().into_iter().flatten().flatten();
        let mut skills: Vec<_> = entries.filter_map(|entry| self.read(entry.path())).collect();
        skills.sort_by(|one, other| one.name.cmp(&other.name));
        skills
    }

    fn read(&self, path: PathBuf) -> Option<Skill> {
        let name = path.file_name()?.to_str().filter(|_| targets::is_real(&path))?.to_owned();
        let manifest = Manifest::read(&flat::read_text(&path.join(skill::FILE)).ok()?);
        let description = manifest.description().unwrap_or_default();
        Some(Skill { agent: self.agent.clone(), name, description, path, mount: None })
    }

    /// Unpacks a folder or zip out of sight and renames it into place, so it is whole or absent.
    pub fn add(&self, source: &Path) -> Result<Skill> {
        let site = tempfile::Builder::new().prefix(".unpacking-").tempdir_in(self.city);
        let site = site.map_err(|cause| Error::io("create a folder in", self.city, cause))?;
        let (folder, name) =
            unpack(source, &site.path().join("skill")).map_err(|unfit| unfit.refusal(source))?;

        let all = self.path();
        files::create_real_folder(files::folder_of(&all))?;
        files::create_real_folder(&all)?;
        let path = all.join(name.as_str());
        if files::is_taken(&path) {
            self.retire(name.as_str())?;
        }
        files::relocate(&folder, &path)?;
        self.read(path).ok_or_else(|| {
            let message = format!("The copy of the skill `{name}` cannot be read back.");
            Error::new(Code::Io, message, "Check that the disk has room, then add it again.")
        })
    }

    pub fn retire(&self, name: &str) -> Result<()> {
        let backup = files::backup_path(self.city, &format!("skill-{}-{name}", self.agent))?;
        files::relocate(&self.path().join(name), &backup)
    }

    pub fn move_away(&self, to: &Path) -> Result<()> {
        let folder = self.path();
        if !targets::is_real(files::folder_of(&folder)) || !files::is_taken(&folder) {
            return Ok(());
        }
        files::relocate(&folder, to)
    }
}

/// Unpacks it, and throws the copy away.
pub fn check(source: &Path) -> Result<()> {
    let site = tempfile::tempdir().map_err(|cause| Error::io("unpack", source, cause))?;
    unpack(source, &site.path().join("skill")).map(drop).map_err(|unfit| unfit.refusal(source))
}

/// Copies an installed skill into a folder, for a system that lets us make no link.
pub fn copy(skill: &Path, into: Dir) -> Result<()> {
    sources::folder(skill, &mut Parcel::new(into)).map_err(|unfit| unfit.refusal(skill))
}

/// Copies a skill below `site`. Gives the folder that holds its `SKILL.md`, and its name.
fn unpack(source: &Path, site: &Path) -> Result<(PathBuf, Slug), Unfit> {
    fs::create_dir(site)?;
    let mut parcel = Parcel::new(Dir::open_ambient_dir(site, cap_std::ambient_authority())?);
    if source.is_dir() {
        sources::folder(source, &mut parcel)?;
    } else {
        sources::zip(source, &mut parcel)?;
    }
    let within = parcel.finish()?;
    let (manifest, folder) = (site.join(&within), site.join(files::folder_of(&within)));
    let text = flat::read_text(&manifest).map_err(|fault| Unfit::Manifest(fault.message))?;
    let said = Manifest::read(&text);

    let top = within.parent().and_then(Path::file_name);
    let outer = if source.is_dir() { source.file_name() } else { source.file_stem() };
    let fallback = || top.or(outer).unwrap_or_default().to_string_lossy().into_owned();
    let name = name(&said.name().unwrap_or_else(fallback));
    let standard = said.standard(name.as_str()).ok_or(Unfit::Undescribed)?;
    if standard.len() as u64 > skill::MAX_BYTES {
        return Err(Unfit::Manifest("It is larger than 1 MiB.".to_owned()));
    }
    fs::remove_file(manifest)?;
    fs::write(folder.join(skill::FILE), standard)?;
    Ok((folder.components().collect(), name))
}
