//! `city.yml`: which city a folder is.

use city_protocol::usage::Budget;
use sha2::{Digest, Sha256};

use crate::{
    budget, card,
    catalogue::{self, DOMAINS},
    flat::FlatFile,
    original::hub,
    prelude::*,
    privacy, slips,
};

pub const FILE: &str = "city.yml";
/// The version of the city's files that this program writes.
pub const FORMAT: u32 = 1;
/// The day on which a city of the original tool was taken over.
pub const ADOPTED: &str = "adopted";
/// The files that only a city has.
pub const MARKS: [&str; 3] = [FILE, "units.yml", "parcels.yml"];
/// Ours and the original tool's, but for the budget's.
const KEYS: [&str; 14] = [
    "id",
    "name",
    "slug",
    "owner",
    "layout",
    "domain",
    "kind",
    "colour",
    "format",
    ADOPTED,
    privacy::KEY,
    "grow_command",
    "seat_yolo",
    "seat_reach",
];

const PALETTE: [&str; 8] =
    ["#1f7a6d", "#2f6690", "#5a5aa8", "#75509c", "#96468a", "#17758a", "#85661a", "#4a7337"];

#[derive(Debug, Clone, PartialEq)]
pub struct Settings {
    pub file: FlatFile,
    pub city: City,
    pub budget: Budget,
    /// Values that were set aside. The rest of the file stands.
    pub faults: Vec<Fault>,
    /// Lines that were meant to limit spending, and do not.
    pub budget_faults: Vec<Fault>,
    /// Says that the file is empty or gone, and that this is its last good text.
    pub lost: Option<Fault>,
    /// The home folder, where the original tool's hub leaves its mark.
    root: PathBuf,
}

/// Whether a folder is a city. Older ones may have no `city.yml`.
pub fn is_city(folder: &Path) -> bool {
    folder.read_dir().into_iter().flatten().flatten().any(|entry| {
        entry.file_name().to_str().is_some_and(|name| {
            MARKS.contains(&name) || name.ends_with(".md") && !name.starts_with("README")
        })
    })
}

impl Settings {
    /// `folder` is a real path. The home's owner stands in when the file names none.
    pub fn read(folder: &Path, home: &Home) -> Result<Self, Fault> {
        let (owner, root) = (home.owner(), home.root().to_owned());
        let path = folder.join(FILE);
        let text = if files::is_taken(&path) { flat::read_to_edit(&path)? } else { String::new() };
        let (file, lost) = or_last_good(FlatFile::plain(&path, &text), folder, home);
        let id = id(&file, folder, home)?;
        check_format_is_kept(&file, &id, folder, home)?;
        let (budget, budget_faults) = budget::read(&file);
        let others = file.key_lines().filter(|line| !budget::is_meant_as_limit(line));
        let slip = |line| Some(file.fault_at(&line, slips::problem(&file, &line, &KEYS)?));
        let mut faults: Vec<_> = others.filter_map(slip).collect();

        let text = |key| file.word(key).filter(|value| !value.is_empty());
        let name = (file.get("name").filter(|name| !name.is_empty()))
            .unwrap_or_else(|| folder.file_name().unwrap_or_default().to_string_lossy().into());
        let slug = names::plain_slug(text("slug").as_ref().unwrap_or(&name), "city");
        let owner = text("owner").map_or_else(|| owner.clone(), |o| names::plain_slug(&o, "me"));
        if owner != *home.owner() {
            check_owner_is_kept(&file, &id, folder, home)?;
        }
        let private = privacy::is_in(&file) || home.is_marked_private(&id);
        if private && file.has(privacy::KEY) && !privacy::is_in(&file) {
            let problem = "The city stays private until you take that mark off in its settings.";
            faults.push(file.fault(privacy::KEY, problem));
        }
        let city = City {
            private,
            address: format!("{owner}/{slug}"),
            path: folder.to_owned(),
            domain: domain(&file, folder, &mut faults),
            colour: colour(&file, &id, &mut faults),
            demo: home.is_demo(),
            writable: format(&file) == Some(FORMAT)
                && hub::check_stopped(&root, &id, &name).is_ok(),
            id,
            name,
            slug,
            owner,
        };
        Ok(Self { file, city, budget, faults, budget_faults, lost, root })
    }

    pub fn has_our_format(&self) -> bool {
        format(&self.file) == Some(FORMAT)
    }

    /// Whether the original tool made it, however long ago.
    pub fn is_inherited(&self) -> bool {
        self.file.get("format").is_none() || self.file.get(ADOPTED).is_some()
    }

    /// A folder of notes can pass for a city, and a backup is one. Neither is ever written to.
    pub fn awaits_adoption(&self) -> bool {
        let City { path, demo, .. } = &self.city;
        self.file.get("format").is_none()
            && !demo
            && !path.iter().any(|name| name == files::BACKUPS)
            && (MARKS.iter().any(|mark| path.join(mark).is_file())
                || card::path(&self.city).is_file())
    }

    /// Refuses a format that is neither ours nor the original tool's.
    pub fn check_format(&self) -> Result<()> {
        let name = names::quoted(&self.city.name);
        let (message, hint) = match format(&self.file) {
            Some(FORMAT) => return Ok(()),
            None if self.file.get("format").is_none() => return Ok(()),
            Some(later) if later > FORMAT => (
                format!("{name} was saved by a newer City Hall, in format {later}."),
                "Update City Hall to make changes to it.",
            ),
            _ => (
                format!("{name} is read-only, because the `format` in its city.yml is unknown."),
                "Keep using the program that made it, or create a new city to work in.",
            ),
        };
        Err(Error::new(Code::ReadOnly, message, hint))
    }

    /// Refuses a city that cannot be moved or replaced as a whole.
    pub fn check_movable(&self) -> Result<()> {
        self.check_format()?;
        hub::check_stopped(&self.root, &self.city.id, &self.city.name)
    }

    pub fn check_writable(&self) -> Result<()> {
        self.check_movable()?;
        if self.has_our_format() {
            return Ok(());
        }
        Err(Error::new(
            Code::ReadOnly,
            format!(
                "{} is read-only: City Hall has not adopted it.",
                names::quoted(&self.city.name)
            ),
            "If it is a city of the original tool, `agents-city adoption` says why not.",
        )
        .owner_hint("The health check in Settings says why."))
    }
}

fn format(file: &FlatFile) -> Option<u32> {
    file.word("format")?.parse().ok()
}

/// A file that says nothing gives way to the last good one of the city that was in its folder.
fn or_last_good(file: FlatFile, folder: &Path, home: &Home) -> (FlatFile, Option<Fault>) {
    let is_blank = file.key_lines().next().is_none();
    let kept = is_blank.then(|| home.last_good(&home.last_seen_in(folder)?)).flatten();
    let Some(text) = kept else { return (file, None) };
    let path = folder.join(FILE);
    let what = if files::is_taken(&path) { "has been emptied" } else { "is no longer there" };
    let fault =
        file.fault("id", format!("The city's settings file {what}. Its last good text is in use."));
    (FlatFile::plain(&path, &text), Some(fault))
}

/// The oldest cities of the original tool have no id, and are known by their path.
fn id(file: &FlatFile, folder: &Path, home: &Home) -> Result<CityId, Fault> {
    let written = file.word("id");
    let id = written.clone().unwrap_or_else(|| {
        format!(
            "legacy_{}",
            hex::encode(&Sha256::digest(folder.as_os_str().as_encoded_bytes())[..8])
        )
    });
    let id = id.parse::<CityId>();
    let is_known = |id: &CityId| home.private_folder(id).exists() || home.has_founded(id);
    if !id.as_ref().is_ok_and(is_known)
        && let Some(former) = home.last_seen_in(folder)
    {
        let problem = format!(
            "It must keep the line `id: {former}`, under which this city's conversations are kept. \
             If this is another city, give its folder another name."
        );
        return Err(file.fault("id", problem));
    }
    let is_emptied = || folder.join(FILE).exists() && file.key_lines().next().is_none();
    let is_ours = || file.has("format") || folder.join("journal.jsonl").exists();
    if written.is_none() && (is_emptied() || is_ours()) {
        return Err(file.fault("id", "Its `id` is missing. Put back a copy of the file."));
    }
    id.map_err(|problem| file.fault("id", format!("{problem}.")))
}

/// Without that line, a city of ours would be adopted, and links in its workspaces would be mounted.
fn check_format_is_kept(
    file: &FlatFile,
    id: &CityId,
    folder: &Path,
    home: &Home,
) -> Result<(), Fault> {
    let was_ours = |text: String| !FlatFile::plain(Path::new(FILE), &text).has(ADOPTED);
    if file.get("format").is_none()
        && (home.has_founded(id) || home.last_good(id).is_some_and(was_ours))
        && home.whereabouts().iter().any(|it| it.id == *id && it.path == folder)
    {
        return Err(file.fault("format", format!("It must keep the line `format: {FORMAT}`.")));
    }
    Ok(())
}

/// A city that names another owner is not listed, so a slip in that line would make it vanish.
fn check_owner_is_kept(
    file: &FlatFile,
    id: &CityId,
    folder: &Path,
    home: &Home,
) -> Result<(), Fault> {
    let owner = home.owner();
    if home.whereabouts().iter().any(|it| it.id == *id && it.path == folder && it.owner == *owner) {
        return Err(file.fault("owner", format!("It must keep the line `owner: {owner}`.")));
    }
    Ok(())
}

fn domain(file: &FlatFile, folder: &Path, faults: &mut Vec<Fault>) -> Slug {
    let key = if file.get("domain").is_some() { "domain" } else { "kind" };
    let written = file.word(key);
    let id = match written.as_deref() {
        None | Some("product") => return catalogue::default_domain(),
        Some("blank") => "custom",
        Some(id) => id,
    };
    let exists = |id: &Slug| catalogue::domain(id).is_ok() || DOMAINS.path(folder, id).is_file();
    id.to_lowercase().parse().ok().filter(exists).unwrap_or_else(|| {
        let problem = format!("There is no domain {}, so `software` is used.", names::quoted(id));
        faults.push(file.fault(key, problem));
        catalogue::default_domain()
    })
}

fn colour(file: &FlatFile, id: &CityId, faults: &mut Vec<Fault>) -> String {
    if let Some(chosen) = file.word("colour") {
        match hex::decode(chosen.trim_start_matches('#')) {
            Ok(rgb) if rgb.len() == 3 => return format!("#{}", hex::encode(rgb)),
            _ => faults.push(file.fault("colour", "A colour is written like `#1f7a6d`.")),
        }
    }
    PALETTE[usize::from(Sha256::digest(id.as_str())[0]) % PALETTE.len()].to_owned()
}

#[cfg(test)]
mod tests {
    #[test]
    fn white_text_has_aa_contrast_on_every_accent() {
        for colour in super::PALETTE {
            let rgb = hex::decode(colour.trim_start_matches('#')).unwrap();
            let linear = rgb.iter().map(|c| ((f64::from(*c) / 255.0 + 0.055) / 1.055).powf(2.4));
            let luminance: f64 = linear.zip([0.2126, 0.7152, 0.0722]).map(|(c, w)| c * w).sum();
            assert!(1.05 / (luminance + 0.05) >= 4.5, "{colour}");
        }
    }
}
