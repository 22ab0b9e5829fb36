//! Puts a sound database in the place of one that has met a mishap, and leaves word for the owner.

use jiff::{Timestamp, tz::TimeZone};

use super::{
    Brake, Database, backups, json,
    layout::{self, DAMAGED, FILE, FOREIGN, NOTICES, RESCUED},
    pages::Pages,
    salvage::{Draft, Salvage},
    soundness::{self, Mishap},
    witness::Witness,
};
use crate::prelude::*;

/// It is kept until the owner has seen it. `file` is in the same folder, which may be moved.
#[derive(Serialize, Deserialize)]
struct Notice {
    file: String,
    message: String,
}

impl Database {
    /// The rebuildings that the owner has not been told of.
    pub fn notices(&self) -> Vec<Fault> {
        let fault = |Notice { file, message }| Fault {
            path: self.folder().join(file),
            line: None,
            message,
        };
        notices(self.folder()).into_iter().map(fault).collect()
    }

    pub fn dismiss_notices(&self) -> Result<()> {
        files::remove_file(&self.folder().join(NOTICES))
    }
}

fn notices(folder: &Path) -> Vec<Notice> {
    serde_json::from_slice(&fs::read(folder.join(NOTICES)).unwrap_or_default()).unwrap_or_default()
}

/// All that a database can be rebuilt from.
struct Sources {
    mishap: Mishap,
    /// Copies from an earlier time, oldest first.
    earlier: Vec<Salvage>,
    /// What is left of the database as it last was.
    latest: Vec<Salvage>,
    backed_up_at: Option<Timestamp>,
}

impl Sources {
    fn gather(folder: &Path, mut mishap: Mishap, witness: Option<&Witness>) -> Self {
        let is_foreign =
            |source: &Salvage| witness.zip(source.salt()).is_some_and(|(it, salt)| it.salt != salt);
        let path = folder.join(FILE);
        let mut pages = Pages::of(&path);
        if mishap == Mishap::Foreign || is_foreign(&Salvage::from_pages(&pages)) {
            // The log may still be ours.
            (mishap, pages) = (Mishap::Foreign, Pages::default());
        }
        let own = Salvage::from_pages(&pages.with_log(&layout::log_of(&path)));

        let (mut earlier, mut backed_up_at, mut sound_age) = (Vec::new(), None, None);
        for path in layout::generations(folder) {
            let backup = Salvage::of(&path);
            if is_foreign(&backup) || backup.salt().is_none() && backup.messages() == 0 {
                continue;
            }
            let age = backup.age();
            earlier.insert(0, backup);
            if matches!(soundness::open_if_sound(&path), Ok(Ok(_))) {
                (backed_up_at, sound_age) = (backups::written_at(&path), Some(age));
                break;
            }
        }
        let mut latest = Vec::new();
        match mishap {
            _ if is_foreign(&own) => {}
            // All that it could add to a later backup is what has been erased since.
            Mishap::Older if sound_age.is_some_and(|age| own.age() < age) => {}
            Mishap::Older => earlier.push(own),
            _ => latest.push(own),
        }
        // The file under the log may be another than the log was written for, so the log wins.
        if !latest.is_empty() {
            latest.push(Salvage::from_pages(&Pages::default().with_log(&layout::log_of(&path))));
        }
        latest.push(Salvage::of(&folder.join(RESCUED)));
        Self { mishap, earlier, latest, backed_up_at }
    }
}

pub fn rebuild(folder: &Path, mishap: Mishap, witness: Option<&Witness>) -> Result<()> {
    let sources = Sources::gather(folder, mishap, witness);
    let draft = Draft::begin(folder)?;
    let database = &draft.database;
    sources.earlier.iter().try_for_each(|source| draft.add(source))?;
    database.forget_unanswered()?;
    sources.latest.iter().try_for_each(|source| draft.add(source))?;
    match witness {
        Some(Witness { salt, age, brake, .. }) => {
            database.execute("UPDATE salt SET salt = ?", [salt])?;
            database.execute("UPDATE age SET age = max(age, ?)", [age])?;
            database.set_brake(brake)?;
        }
        None => database.set_brake(&Brake { paused: true, excused: None })?,
    }
    // It has a name of its own first, so that a crash in what follows loses none of it.
    let (path, rescued) = (folder.join(FILE), folder.join(RESCUED));
    draft.finish(&rescued)?;

    let aside = place_aside(&path, sources.mishap);
    let file = aside.as_ref().and_then(|it| it.file_name()?.to_str()).unwrap_or(FILE).to_owned();
    let mut all = notices(folder);
    all.push(Notice { file, message: message(&sources, witness.is_none()) });
    files::write_private(&folder.join(NOTICES), json(&all)?.as_bytes())?;
    if sources.mishap == Mishap::Foreign || aside.is_none() {
        layout::remove_side_files(&path)?;
    }
    if let Some(aside) = aside {
        layout::set_aside(&path, &aside)?;
    }
    files::relocate(&rescued, &path)
}

/// Where the old file goes, if anything is left of it.
fn place_aside(path: &Path, mishap: Mishap) -> Option<PathBuf> {
    let has_bytes = |path: &Path| fs::metadata(path).is_ok_and(|file| file.len() > 0);
    let prefix = if mishap == Mishap::Foreign { FOREIGN } else { DAMAGED };
    let name = format!("{prefix}{}.sqlite3", uuid::Uuid::new_v4().simple());
    (has_bytes(path) || has_bytes(&layout::log_of(path))).then(|| path.with_file_name(name))
}

fn message(sources: &Sources, is_paused: bool) -> String {
    let what = match sources.mishap {
        Mishap::Missing => "was missing",
        Mishap::Emptied => "had been emptied",
        Mishap::Damaged => "was damaged",
        Mishap::Older => "had been replaced by an older copy",
        Mishap::Foreign => "had been replaced by one that is not this city's",
    };
    let saved_any = sources.earlier.iter().chain(&sources.latest).any(|it| it.messages() > 0);
    let outcome = match sources.backed_up_at {
        Some(time) => format!(
            "It was rebuilt from all that could be read, and from its backup of {}. Later \
             messages may be missing.",
            time.to_zoned_datetime(TimeZone::system()).strftime("%-d %B %Y at %H:%M")
        ),
        None if saved_any => "It had no sound backup, and was rebuilt from all that could be \
            read. Some messages may be missing."
            .to_owned(),
        None => "It had no sound backup, so conversations start afresh.".to_owned(),
    };
    let pause = match is_paused {
        true => "Its pause and today's spending were lost with it, so the city was paused.",
        false => "Today's spending, and any pause, still hold.",
    };
    format!(
        "The database of this city's conversations {what}. {outcome} Decisions and tasks are \
         not affected. {pause}"
    )
}
