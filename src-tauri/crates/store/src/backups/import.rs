//! A city from an exported zip, in which nothing is trusted.

use std::{
    fs::File,
    io::{self, BufReader, Read},
};

use city_protocol::{
    agent::{Access, NewMount},
    backup::{BackupReason, ImportCity, ImportPreview, PlacedCity, WantedMount},
};
use serde_json::Value;
use zip::ZipArchive;

use super::{
    manifest::{self, MAX_BYTES, MAX_ENTRIES, Manifest, Post},
    site::Site,
    tree::{self, MAX_DEPTH},
};
use crate::{
    Seen,
    bounds::Bounds,
    card::{self, Card},
    database,
    flat::{FlatFile, damaged},
    founding,
    prelude::*,
    privacy, settings,
};

impl Home {
    pub fn preview(&self, file: &Path) -> Result<ImportPreview> {
        Ok(self.describe(&Export::open(self, file)?.manifest))
    }

    /// Makes a new city, or puts a backup in the place of its city, which no writer may have open.
    pub fn import(&self, input: &ImportCity, replacing: Option<&City>) -> Result<PlacedCity> {
        let mut export = Export::open(self, &input.file)?;
        let preview = self.describe(&export.manifest);
        check_answers(input, &preview.mounts)?;
        let home = replacing.map_or_else(|| self.clone(), |city| self.of(&city.owner));
        let name = input.name.as_ref().map_or(preview.name, ToString::to_string);
        if replacing.is_none() {
            home.check_name(&name, None)?;
        }
        let is_archived = |id: &CityId| self.archived().iter().any(|city| city.id == *id);
        let is_free = |id: &CityId| preview.clash.is_none() && !is_archived(id);
        let own_id = export.manifest.id.clone().filter(is_free);
        let id = replacing.map(|city| city.id.clone()).or(own_id).unwrap_or_else(founding::new_id);

        let site = Site::new(&home, replacing)?;
        if preview.template {
            let address = (home.owner(), &names::spoken_slug(&name, "city"));
            founding::found_empty(&site.city(), address, &export.manifest.domain, None)?;
        }
        export.unpack(&site)?;
        let mut settings = site.settings(&home)?;
        settings.set("id", &id);
        settings.set("owner", home.owner());
        settings.set("domain", &export.manifest.domain);
        settings.set("format", settings::FORMAT);
        settings.remove(settings::ADOPTED);
        // A copy from before the mark was set holds the same city's past.
        let original = export.manifest.id.as_ref();
        if export.manifest.private || original.is_some_and(|id| self.is_marked_private(id)) {
            privacy::put_in(&mut settings, true);
        }
        settings.save()?;

        let draft = home.read(&site.city())?.city;
        let mut card = export.card(&card::path(&draft))?;
        card.0.set("user", home.owner());
        remount(
            &mut card,
            &export.manifest,
            input,
            &Bounds::new(&home, replacing.unwrap_or(&draft)),
        )?;
        card.0.save()?;
        if export.manifest.id.as_ref() != Some(&id) {
            // A road joins two cities by their ids, so a copy has none.
            founding::write_no_roads(&site.city())?;
        }
        let paused = !preview.template;
        if paused {
            database::arrive(&site.private())?;
        }
        Seen::mark_foreign(&home.private_folder(&id))?;
        match replacing {
            Some(city) => site.replace(&home, city, BackupReason::Import, paused),
            None => site.add(&home, &id, &name, paused),
        }
    }

    fn describe(&self, manifest: &Manifest) -> ImportPreview {
        let mut mounts: Vec<WantedMount> = Vec::new();
        for member in &manifest.team {
            for held in &member.mounts {
                let writer = (held.access == Access::Write).then(|| member.name.clone());
                if let Some(known) = mounts.iter_mut().find(|known| known.was == held.was) {
                    known.agents.push(member.name.clone());
                    if let Some(writer) = writer {
                        known.writers.push(writer);
                        known.access = Access::Write;
                    }
                    continue;
                }
                mounts.push(WantedMount {
                    was: held.was.clone(),
                    name: held.was.rsplit(['/', '\\']).next().unwrap_or_default().to_owned(),
                    agents: vec![member.name.clone()],
                    writers: Vec::from_iter(writer),
                    access: held.access,
                    is_file: held.is_file,
                    found: targets::resolve(self, Path::new(&held.was)).ok(),
                });
            }
        }
        let agents = manifest.team.iter().filter(|member| !member.slug.is_seat());
        ImportPreview {
            name: self.free_name(&manifest.name),
            template: manifest.id.is_none(),
            exported_at: manifest.exported_at,
            agents: agents.map(|member| member.name.clone()).collect(),
            mounts,
            clash: self.cities().0.into_iter().find(|city| manifest.id.as_ref() == Some(&city.id)),
        }
    }
}

fn check_answers(input: &ImportCity, wanted: &[WantedMount]) -> Result<()> {
    let all = || names::listed(wanted.iter().map(|mount| names::quoted(&mount.was)));
    let stray = input.mounts.iter().find(|it| wanted.iter().all(|mount| mount.was != it.was));
    let open = wanted.iter().find(|mount| input.mounts.iter().all(|it| it.was != mount.was));
    let message = match (stray, open) {
        (Some(stray), _) => format!("This city had no mount {}.", names::quoted(&stray.was)),
        (_, Some(open)) => format!("Nothing says where {} is now.", names::quoted(&open.was)),
        (None, None) => return Ok(()),
    };
    let hint = format!("Give each of its mounts a place, or leave it out. It had: {}.", all());
    Err(Error::new(Code::InvalidInput, message, hint))
}

/// Writes a template's team on a new card.
fn staff(card: &mut Card, manifest: &Manifest) -> Result<()> {
    let mut roster = Vec::new();
    for member in &manifest.team {
        let (slug, Some(post)) = (&member.slug, &member.post) else { continue };
        let Post { kind, role, runtime, provider, model, effort, tags } = post;
        if !slug.is_seat() {
            names::check("An agent's name", &member.name)?;
            roster.push(member.name.clone());
            card.0.set_list("agents", &roster);
            card.0.set(&format!("name.{slug}"), &member.name);
            card.set_kind(slug, *kind);
        }
        card.set_role(slug, role);
        card.set_provider(slug, provider.as_deref())?;
        card.set_runs(slug, Some(runtime), model.as_deref(), effort.as_deref())?;
        card.set_tags(slug, tags)?;
    }
    Ok(())
}

/// Whatever the card says, its agents get only what the owner was asked about.
fn remount(
    card: &mut Card,
    manifest: &Manifest,
    input: &ImportCity,
    bounds: &Bounds,
) -> Result<()> {
    for key in [card.0.keys_under("mounts."), card.0.keys_under("mount.")].concat() {
        card.0.remove(&key);
    }
    for member in &manifest.team {
        for held in &member.mounts {
            let answer = input.mounts.iter().find(|answer| answer.was == held.was);
            let Some(src) = answer.and_then(|answer| answer.now.clone()) else { continue };
            let name = held.name.as_str().parse().ok();
            card.mount(&member.slug, &NewMount { src, name, access: Some(held.access) }, bounds)?;
        }
    }
    let team = card.team(bounds).map_err(|fault| damaged(&fault))?;
    card.sum_up(&team);
    Ok(())
}

struct Export {
    path: PathBuf,
    zip: ZipArchive<BufReader<File>>,
    manifest: Manifest,
}

impl Export {
    fn open(home: &Home, file: &Path) -> Result<Self> {
        let path = targets::resolve(home, file)?;
        let opened = File::open(&path).map_err(|cause| Error::io("open", &path, cause))?;
        let mut zip = ZipArchive::new(BufReader::new(opened)).map_err(|it| unfit(&path, it))?;
        // A zip may lie about this, so what is really unpacked is counted too.
        if zip.len() > MAX_ENTRIES || zip.decompressed_size().is_none_or(|it| it > MAX_BYTES.into())
        {
            return Err(too_large(&path));
        }
        let text = small_text(&mut zip, manifest::FILE).map_err(|cause| unfit(&path, cause))?;
        let json: Value = serde_json::from_str(&text).map_err(|cause| unfit(&path, cause))?;
        if json["format"].as_u64().is_some_and(|format| format > manifest::FORMAT.into()) {
            let message = format!("{} was exported by a newer City Hall.", path.display());
            return Err(Error::new(Code::ReadOnly, message, "Update City Hall to import it."));
        }
        let manifest = serde_json::from_value(json).map_err(|cause| unfit(&path, cause))?;
        Ok(Self { path, zip, manifest })
    }

    /// A backup's own card, or a template's team on the new card at `path`.
    fn card(&mut self, path: &Path) -> Result<Card> {
        let text = match self.manifest.id {
            Some(_) => {
                small_text(&mut self.zip, manifest::CARD).map_err(|it| unfit(&self.path, it))?
            }
            None => flat::read_to_edit(path).map_err(|fault| damaged(&fault))?,
        };
        let file = FlatFile::fenced(path, &text);
        let mut card = Card(file.map_err(|_| unfit(&self.path, "its card cannot be read"))?);
        staff(&mut card, &self.manifest).and(Ok(card))
    }

    fn unpack(&mut self, site: &Site) -> Result<()> {
        files::create_private_folder(&site.city())?;
        let (template, mut room) = (self.manifest.id.is_none(), MAX_BYTES);
        for index in 0..self.zip.len() {
            let entry = self.zip.by_index(index).map_err(|cause| unfit(&self.path, cause))?;
            let name = entry.name().map_err(|cause| unfit(&self.path, cause))?.into_owned();
            let path = files::enclosed(&name).filter(|path| path.iter().count() <= MAX_DEPTH + 1);
            let Some(path) = path.filter(|_| !entry.is_symlink()) else {
                let name = names::quoted(&name);
                return Err(unfit(&self.path, format!("{name} is a link or leads out of it")));
            };
            let Some(path) = place(&path, site, template) else { continue };
            let failed = |cause| Error::io("unpack", Path::new(&name), cause);
            if name.ends_with('/') {
                fs::create_dir_all(&path).map_err(failed)?;
                continue;
            }
            fs::create_dir_all(files::folder_of(&path)).map_err(failed)?;
            let runs = entry.unix_mode().is_some_and(|mode| mode & 0o111 != 0);
            room -= tree::put_file(&path, runs, entry.take(room)).map_err(failed)?;
            if room == 0 {
                return Err(too_large(&self.path));
            }
        }
        Ok(())
    }
}

/// Where an entry goes, if it is one that such an export holds.
fn place(entry: &Path, site: &Site, template: bool) -> Option<PathBuf> {
    let mut names = entry.iter().map(|name| name.to_str());
    let (part, top) = (names.next()??, names.next()??);
    let (folder, wanted) = match part {
        "city" if template => (site.city(), manifest::GUIDANCE.contains(&top)),
        "city" => (site.city(), !top.starts_with('.')),
        "private" if !template => {
            (site.private(), top == manifest::DATABASE || manifest::WITH_DATABASE.contains(&top))
        }
        _ => return None,
    };
    Some(folder.join(entry.strip_prefix(part).ok()?)).filter(|_| wanted)
}

fn small_text(zip: &mut ZipArchive<BufReader<File>>, name: &str) -> io::Result<String> {
    let entry = zip.by_name(name).map_err(|_| io::Error::other(format!("it has no {name}")))?;
    let mut bytes = Vec::new();
    if entry.take(flat::MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > flat::MAX_BYTES {
        return Err(io::Error::other(format!("its {name} is larger than 1 MiB")));
    }
    city_files::text::decode(&bytes)
}

fn unfit(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(
        Code::InvalidInput,
        format!("{} is not a city that City Hall exported ({cause}).", path.display()),
        "Choose the zip that Export made. If this is it, copy it again or export it again.",
    )
    .owner_message(format!("{} is not a city that City Hall exported.", path.display()))
}

fn too_large(path: &Path) -> Error {
    Error::new(
        Code::TooLarge,
        format!("{} holds more than 100,000 files or 4 GiB.", path.display()),
        "Clear out its agents' workspaces, and export it again.",
    )
}
