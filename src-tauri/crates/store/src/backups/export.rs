//! A city as one zip: whole, as a backup, or only its team and guidance, as a template.

use std::{
    collections::BTreeMap,
    ffi::OsStr,
    fs::File,
    io::{self, Read},
};

use city_files::{Draft, Durability, Mode};
use city_protocol::{
    agent::{Mount, MountKind, Runtime},
    backup::{ExportCity, ExportedCity},
};
use zip::{ZipWriter, write::SimpleFileOptions};

use super::{
    LEDGER,
    manifest::{self, Held, MAX_BYTES, MAX_ENTRIES, Manifest, Member, Post},
    tree::{Entry, Tree},
};
use crate::{CityFiles, card, database, founding, prelude::*, privacy, settings};

impl Home {
    /// The city may be at work meanwhile.
    pub fn export(&self, city: &City, input: &ExportCity) -> Result<ExportedCity> {
        let (files, template) = (self.open_city(city)?, input.template == Some(true));
        let mut settings = self.of(&city.owner).read(&city.path)?;
        privacy::put_in(&mut settings.file, settings.city.private);
        settings.check_format()?;
        database::check_format(&self.private_folder(&city.id))?;
        let card = files.card_text()?;
        let path = self.destination(city, input)?;
        let failed = |cause| Error::io("write", &path, cause);
        let draft = Draft::of(&path, Mode::Private).map_err(failed)?;
        let mut parcel = Parcel::new(draft.file().try_clone().map_err(failed)?, template);

        let manifest = serde_json::to_vec_pretty(&self.manifest(&files, template));
        parcel.file(manifest::FILE, false, &*manifest.map_err(Error::internal)?).map_err(failed)?;
        let mut left_out = Vec::new();
        if template {
            let commanded = files.everyone().filter(|agent| portable(agent) != agent.runtime);
            left_out.extend(commanded.map(|Agent { name, .. }| {
                format!("The command line that {name} runs on is left out: it could hold a key.")
            }));
            parcel.tree("city", &Tree::of(&city.path, manifest::GUIDANCE))?;
        } else {
            // Each goes before what it follows from, so that it holds nothing which that lacks.
            parcel.tree("city", &Tree::of(&city.path, [LEDGER]))?;
            self.pack_private(city, &mut parcel)?;
            parcel.file(manifest::CARD, false, card.as_bytes()).map_err(failed)?;
            parcel.file("city/city.yml", false, settings.file.text().as_bytes()).map_err(failed)?;
            let mut names = self.contents(city)?;
            names.retain(|name| {
                name != settings::FILE && name != LEDGER && !card::path(city).ends_with(name)
            });
            parcel.tree("city", &Tree::of(&city.path, names))?;
        }
        left_out.extend(parcel.left_out());

        parcel.zip.finish().map_err(|cause| failed(cause.into()))?;
        draft.commit(Durability::Synced).map_err(failed)?;
        Ok(ExportedCity { path, template, left_out })
    }

    fn destination(&self, city: &City, input: &ExportCity) -> Result<PathBuf> {
        let refuse = |code, path: &Path, problem, hint| {
            Err(Error::new(code, format!("{} {problem}.", path.display()), hint))
        };
        let to = self.expand(&input.to);
        if !to.is_absolute() {
            return refuse(Code::InvalidInput, &to, "is not a full path", "Give the whole path.");
        }
        let to = targets::real(&to);
        if to.starts_with(targets::real(self.root())) || to.starts_with(&city.path) {
            let hint = "Choose another place, such as Documents.";
            return refuse(Code::InvalidInput, &to, "is among City Hall's own files", hint);
        }
        if to.is_dir() {
            let today = jiff::tz::TimeZone::system().to_datetime(jiff::Timestamp::now()).date();
            let sort = if input.template == Some(true) { "team" } else { "backup" };
            let name = format!("{}-{sort}-{today}", city.slug);
            let mut path = to.join(format!("{name}.zip"));
            for number in 2.. {
                if !files::is_taken(&path) {
                    break;
                }
                path = to.join(format!("{name}-{number}.zip"));
            }
            return Ok(path);
        }
        if input.to.to_string_lossy().ends_with(std::path::is_separator) {
            let hint = "Choose a folder that exists, or make this one first.";
            return refuse(Code::NotFound, &to, "is not a folder on this computer", hint);
        }
        if files::is_taken(&to) && input.overwrite != Some(true) {
            let hint = "Choose another name, or allow it to be overwritten.";
            return refuse(Code::Conflict, &to, "is already there", hint);
        }
        Ok(to)
    }

    fn manifest(&self, files: &CityFiles, template: bool) -> Manifest {
        let mut bare_names = BTreeMap::new();
        let mut held = |mount: &Mount| Held {
            name: mount.name.clone(),
            was: match template {
                true => bare_name(&mount.target, &mut bare_names),
                false => self.contract(&mount.target),
            },
            access: mount.access,
            is_file: mount.kind == MountKind::File,
        };
        let member = |agent: &Agent| Member {
            slug: agent.slug.clone(),
            name: agent.name.clone(),
            mounts: agent.mounts.iter().map(&mut held).collect(),
            post: template.then(|| Post {
                kind: agent.kind,
                role: agent.role.clone(),
                runtime: portable(agent),
                provider: agent.provider.clone().filter(|_| agent.runtime.is_named()),
                model: agent.model.clone().filter(|_| agent.runtime.is_named()),
                effort: agent.effort.clone().filter(|_| agent.runtime.is_named()),
                tags: agent.tags.clone(),
            }),
        };
        let city = files.city();
        Manifest {
            format: manifest::FORMAT,
            exported_at: jiff::Timestamp::now().into(),
            // The demo's id is in use for as long as the demo is open.
            id: (!template).then(|| if city.demo { founding::new_id() } else { city.id.clone() }),
            name: city.name.clone(),
            domain: city.domain.clone(),
            private: city.private,
            team: files.everyone().map(member).collect(),
        }
    }

    fn pack_private(&self, city: &City, parcel: &mut Parcel) -> Result<()> {
        let private = self.private_folder(&city.id);
        if !private.join(manifest::DATABASE).is_file() {
            return Ok(());
        }
        let scratch = tempfile::tempdir_in(&private);
        let scratch = scratch.map_err(|cause| Error::io("create a folder in", &private, cause))?;
        database::copy_to_travel(&private, scratch.path())?;
        parcel.tree("private", &Tree::of(scratch.path(), [manifest::DATABASE]))?;
        parcel.tree("private", &Tree::of(&private, manifest::WITH_DATABASE))
    }
}

fn portable(agent: &Agent) -> Runtime {
    if agent.runtime.is_named() { agent.runtime.clone() } else { Runtime::External }
}

/// The last name in a path, numbered if another path has it.
fn bare_name(target: &Path, given: &mut BTreeMap<PathBuf, String>) -> String {
    let base = target.file_name().unwrap_or_default().to_string_lossy();
    let alike = given.keys().filter(|other| other.file_name() == target.file_name()).count();
    let name = if alike == 0 { base.into_owned() } else { format!("{base} ({})", alike + 1) };
    given.entry(target.to_owned()).or_insert(name).clone()
}

fn sentence(what: &str, paths: &[PathBuf]) -> Option<String> {
    let first = paths.first()?.display();
    Some(match paths.len() {
        1 => format!("The {what} {first} is left out."),
        count => format!("{count} {what}s are left out, such as {first}."),
    })
}

/// It keeps to the limits of an import, so that no backup is made that could not be read again.
struct Parcel {
    zip: ZipWriter<File>,
    template: bool,
    entries: usize,
    bytes: u64,
    links: Vec<PathBuf>,
    unfit: Vec<PathBuf>,
}

impl Parcel {
    fn new(draft: File, template: bool) -> Self {
        let zip = ZipWriter::new(draft);
        Self { zip, template, entries: 0, bytes: 0, links: Vec::new(), unfit: Vec::new() }
    }

    fn left_out(&self) -> impl Iterator<Item = String> + use<> {
        let unfit = if self.template { "hidden file" } else { "oddly named file" };
        [sentence("link", &self.links), sentence(unfit, &self.unfit)].into_iter().flatten()
    }

    /// A backslash parts names in a zip. Keys are kept in hidden files, such as a skill's `.env`.
    fn fit<'n>(&self, name: &'n OsStr) -> Option<&'n str> {
        let is_secret = |name: &str| self.template && name.starts_with('.');
        name.to_str().filter(|name| !name.contains('\\') && !is_secret(name))
    }

    fn tree(&mut self, below: &str, tree: &Tree) -> Result<()> {
        let links = tree.walk(&mut |path, entry| {
            let names: Option<Vec<_>> = path.iter().map(|name| self.fit(name)).collect();
            match (names.map(|names| format!("{below}/{}", names.join("/"))), entry) {
                (Some(name), Entry::File { content, runs }) => self.file(&name, runs, content)?,
                (Some(name), Entry::Folder) => {
                    self.entries += 1;
                    self.zip.add_directory(name, SimpleFileOptions::default())?;
                }
                (None, Entry::File { .. }) => self.unfit.push(path.to_owned()),
                (None, Entry::Folder) => {}
            }
            Ok(())
        })?;
        // Those that lead to mounts and skills are made again, so they are no loss.
        let is_ours = |link: &Path| {
            ["mounts", "skills"].iter().any(|it| files::folder_of(link).ends_with(it))
        };
        self.links.extend(links.into_keys().filter(|link| !is_ours(link)));
        Ok(())
    }

    fn file(&mut self, name: &str, runs: bool, content: impl Read) -> io::Result<()> {
        let mode = if runs { 0o700 } else { 0o600 };
        self.zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        self.entries += 1;
        self.bytes += io::copy(&mut content.take(MAX_BYTES - self.bytes), &mut self.zip)?;
        if self.entries >= MAX_ENTRIES || self.bytes >= MAX_BYTES {
            return Err(io::Error::other("an export stops at 100,000 files and 4 GiB"));
        }
        Ok(())
    }
}
