//! Sums over an agent's sheets. The worker keeps each file's typed tables beside its mount's index.

use std::{
    fs,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use city_documents::{
    Customs, Format, Found, MAX_FILE_BYTES, Query, Scalar, Tabulated, Unanswered, Unread, region,
};
use city_mounts::Problem;
use city_protocol::{
    Code, Error, Result, VERSION,
    table::{Answer, Behind, QueryDocuments, SourceRow},
};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::{Reader, indexer::MAX_ENTRIES, reader::Within, trouble::Trouble};

const ENDINGS: [&str; 8] = ["xlsx", "xlsm", "xlsb", "xls", "ods", "fods", "csv", "tsv"];
const MAX_FILES: usize = 100;
/// It must rise when tables are to be typed again.
const TYPING: u32 = 3;
const KEEP_FOR: Duration = Duration::from_secs(30 * 24 * 3_600);
/// Of the stores of one mount.
const KEEP_BYTES: u64 = 2 << 30;

impl Reader {
    /// Without SQL it describes the tables.
    pub fn query(&self, input: &QueryDocuments) -> Result<Answer> {
        let (Found { columns, rows, more, notes, .. }, paths) = self.ask_tables(input, false)?;
        Ok(Answer {
            columns,
            rows: rows.into_iter().map(values).collect(),
            more,
            notes,
            cite: None,
            paths,
        })
    }

    pub fn rows_behind(&self, input: &QueryDocuments) -> Result<Behind> {
        let (rows, count) = self.ask_tables(input, true)?.0.sources;
        let rows = rows.into_iter().map(|row| SourceRow {
            path: row.path,
            place: row.place.to_string(),
            columns: row.columns,
            cells: values(row.cells),
        });
        Ok(Behind { rows: rows.collect(), count })
    }

    fn ask_tables(&self, input: &QueryDocuments, sources: bool) -> Result<(Found, Vec<String>)> {
        let customs = Customs { day_first: input.day_first, decimal_comma: input.decimal_comma };
        let sheets = self.sheets(input)?;
        let ask = |afresh| {
            let files = sheets.iter().map(|(file, is_main)| {
                let store = self.store(file, customs, afresh)?;
                Ok(Tabulated { path: file.name(), store, is_main: *is_main })
            });
            let sql = input.sql.as_deref().map(str::to_owned);
            let query = Query { files: files.collect::<Result<_>>()?, sql, wants_sources: sources };
            self.library.worker().query(query).or_else(|why| match why {
                Unread::TooLarge => Ok(Err(Unanswered::TooMuch("it needs too much memory".into()))),
                Unread::TooSlow => Ok(Err(Unanswered::TooMuch("it took too long".into()))),
                why => Err(Trouble::from(why).error(&input.path, "queried")),
            })
        };
        let found = match ask(false)? {
            Err(Unanswered::Lost) => ask(true)?,
            found => found,
        };
        let found = found.map_err(|why| refusal("The query was not answered", why))?;
        Ok((found, sheets.iter().map(|(file, _)| file.name()).collect()))
    }

    /// Each file, and whether it is the one that `path` names. A folder stands for its sheets.
    fn sheets(&self, input: &QueryDocuments) -> Result<Vec<(Within<'_>, bool)>> {
        let mut sheets = Vec::<(Within, bool)>::new();
        let further = input.with.iter().flat_map(|list| list.iter());
        for (index, written) in [&input.path].into_iter().chain(further).enumerate() {
            let unread = |why: Trouble| why.error(written, "queried");
            let found = self.find(written).map_err(unread)?;
            let is_folder = found.real().is_dir();
            let files =
                if is_folder { self.sheets_in(&found).map_err(unread)? } else { vec![found] };
            if files.is_empty() {
                let message = format!("The folder `{written}` has no workbook or CSV.");
                return Err(Error::new(Code::NotFound, message, "List the documents to see them.")
                    .owner_hint("Choose a folder that has one."));
            }
            for file in files {
                if sheets.iter().all(|(known, _)| *known != file) {
                    sheets.push((file, index == 0 && !is_folder));
                }
                if sheets.len() > MAX_FILES {
                    let message = format!("A query opens at most {MAX_FILES} files.");
                    return Err(Error::new(Code::TooLarge, message, "Name fewer of them."));
                }
            }
        }
        Ok(sheets)
    }

    fn sheets_in<'m>(&self, folder: &Within<'m>) -> Result<Vec<Within<'m>>, Trouble> {
        let walk = city_mounts::walk(&folder.mount.target, self.library.hidden(), MAX_ENTRIES)?;
        let is_sheet = |path: &PathBuf| {
            let ending = path.extension().unwrap_or_default();
            path.starts_with(&folder.path)
                && ENDINGS.iter().any(|it| ending.eq_ignore_ascii_case(it))
        };
        let mut paths: Vec<_> =
            walk.entries.into_iter().map(|it| it.path).filter(is_sheet).collect();
        paths.sort();
        Ok(paths.into_iter().map(|path| Within { mount: folder.mount, path }).collect())
    }

    /// Where the file's tables are, as it is now. They are made if need be.
    fn store(&self, file: &Within, customs: Customs, afresh: bool) -> Result<PathBuf> {
        let (target, name) = (&file.mount.target, file.name());
        let unread = |why: Trouble| why.error(&name, "queried");
        let unopened = |why: Problem| unread(why.into());
        let folder = self.library.folder_of(target).join("tables");
        let own = short_hash(file.path.as_os_str().as_encoded_bytes());
        let store_of = |version: &[u8]| {
            let how =
                format!("{VERSION} {TYPING} {customs:?} {} {}", region(), short_hash(version));
            folder.join(format!("{own}-{}", short_hash(how.as_bytes())))
        };
        let by_stamp = |stamp| store_of(format!("{stamp:?}").as_bytes());
        let before = city_mounts::stamp(target, &file.path).map_err(unopened)?;
        if !afresh && by_stamp(before).exists() {
            return Ok(by_stamp(before));
        }
        let is_settled = before.is_settled_now();
        let (bytes, stamp) =
            city_mounts::read_bytes(target, &file.path, MAX_FILE_BYTES).map_err(unopened)?;
        // A file that has only just been written could change again and keep its stamp.
        let store = if is_settled && stamp == before { by_stamp(stamp) } else { store_of(&bytes) };
        if afresh || !store.exists() {
            fs::create_dir_all(&folder).map_err(|cause| Error::io("create", &folder, cause))?;
            sweep(&folder, &own);
            let made = self.library.worker().tabulate(Format::of(&name), &bytes, customs, &store);
            let made = made.map_err(|why| unread(why.into()))?;
            made.map_err(|why| refusal(&format!("`{name}` was not queried"), why))?;
        }
        Ok(store)
    }
}

/// Removes the stores that are old or too many, and those of this file's earlier versions.
fn sweep(folder: &Path, own: &str) {
    let stores = fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| {
        let facts = entry.metadata().ok()?;
        let age = SystemTime::now().duration_since(facts.modified().ok()?).unwrap_or_default();
        Some((age, facts.len(), entry))
    });
    let mut stores: Vec<_> = stores.collect();
    stores.sort_by_key(|(age, ..)| *age);
    let mut total = 0;
    for (age, bytes, entry) in stores {
        total += bytes;
        // A query that is under way may be about to open a new one.
        let is_outdated =
            entry.file_name().to_string_lossy().starts_with(own) && age.as_secs() > 90;
        if is_outdated || age > KEEP_FOR || total > KEEP_BYTES {
            fs::remove_file(entry.path()).ok();
        }
    }
}

fn short_hash(bytes: &[u8]) -> String {
    hex::encode(&Sha256::digest(bytes)[..12])
}

fn refusal(what: &str, why: Unanswered) -> Error {
    match why {
        Unanswered::Refused(why, hint) => {
            Error::new(Code::InvalidInput, format!("{what}: {why}."), hint)
        }
        Unanswered::TooMuch(why) => {
            let hint = "Ask for less at once, and give each join its condition.";
            Error::new(Code::TooLarge, format!("{what}: {why}."), hint)
        }
        Unanswered::Lost => {
            let message = format!("{what}: its tables could not be kept on the disk.");
            Error::new(Code::Io, message, "Make room on the disk, and try again.")
        }
    }
}

fn values(row: Vec<Scalar>) -> Vec<Value> {
    let value = |scalar| match scalar {
        Scalar::Null => Value::Null,
        Scalar::Whole(number) => number.into(),
        Scalar::Number(number) => number.into(),
        Scalar::Text(text) => text.into(),
    };
    row.into_iter().map(value).collect()
}
