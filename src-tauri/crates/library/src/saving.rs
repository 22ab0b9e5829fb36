//! Saves an agent's result as an office file.

use std::path::{Path, PathBuf};

use city_documents::{Format, MAX_FILE_BYTES, Refusal, Written, overlong_row};
use city_mounts::{Problem, Stamp, locate, resolve};
use city_protocol::{
    Code, Error, Result,
    agent::Access,
    document::{SaveDocument, Saved},
};

use crate::{Reader, cache::content_key, indexer::slashed, reader::Within, trouble::Trouble};

/// A change to files that has been worked out and checked, and that is not yet made.
pub struct Prepared<T> {
    /// The real paths of all that it changes.
    pub paths: Vec<PathBuf>,
    /// A line for the owner, and the whole of it.
    pub title: String,
    pub detail: String,
    pub write: Box<dyn Fn() -> Result<T> + Send + Sync>,
}

impl Reader {
    fn writable(&self, written: &str) -> Result<Within<'_>> {
        let place = locate::locate(&self.mounts, written);
        let place = place.ok_or_else(|| Trouble::from(Problem::NoMount).error(written, "saved"))?;
        let path = locate::file_name(place.mount).filter(|_| place.within.is_empty());
        let mut file = Within { mount: place.mount, path: path.unwrap_or(place.within).into() };
        self.check_writable(&file)?;
        let unsaved = |why: Trouble| why.error(written, "saved");
        let is_new = |place| resolve(place, self.library.hidden()) == Err(Problem::NoFile);
        if is_new(place)
            && let Some(path) = self.look_alike(place).map_err(unsaved)?
        {
            let message = format!("`{}` exists.", Within { path, ..file }.name());
            let hint =
                "Choose another name. To write over it, copy its name exactly and set `replace`.";
            return Err(Error::new(Code::Conflict, message, hint));
        }
        self.use_alike_folders(&mut file).map_err(unsaved)?;
        self.check_writable(&file).and(Ok(file))
    }

    /// A folder that looks like the one written is meant, and not a second one beside it.
    pub(crate) fn use_alike_folders(&self, file: &mut Within) -> Result<(), Trouble> {
        let path = file.path.clone();
        for above in path.ancestors().skip(1) {
            let within = slashed(above);
            let folder = locate::MountPath { mount: file.mount, within: &within };
            if resolve(folder, self.library.hidden()) != Err(Problem::NoFile) {
                break;
            }
            if let Some(found) = self.look_alike(folder)? {
                file.path = found.join(path.strip_prefix(above).unwrap_or(&path));
                break;
            }
        }
        Ok(())
    }

    /// A name that no file has yet.
    pub(crate) fn unused(&self, written: &str) -> Result<Within<'_>> {
        let file = self.writable(written)?;
        if city_mounts::stamp(&file.mount.target, &file.path).is_err() {
            return Ok(file);
        }
        Err(Error::new(
            Code::Conflict,
            format!("`{}` exists.", file.name()),
            "Choose another name.",
        ))
    }

    /// `by` differs for each agent and conversation.
    pub fn save(&self, by: &str, input: &SaveDocument) -> Result<Prepared<Saved>> {
        let file = self.writable(&input.path)?;
        let Written { bytes, notes } = self.content(input, &file)?;
        let before = match city_mounts::read_bytes(&file.mount.target, &file.path, MAX_FILE_BYTES) {
            Ok((old, stamp)) => {
                let replace = input.replace == Some(true);
                if replace {
                    self.refuse_unseen(by, &file, &old)?;
                }
                self.refuse_loss(by, &file, &old, replace).and(Ok(Some(stamp)))?
            }
            Err(Problem::NoFile) => None,
            Err(why) => return Err(Trouble::from(why).error(&input.path, "saved")),
        };
        let reply = Saved { path: file.name(), bytes: bytes.len() as u32, notes };
        let (weighed, content) = (self.version_weighed(by, &file), content_key(&bytes));
        let detail = input.markdown.as_deref().unwrap_or_default();
        let Prepared { paths, title, detail, write } =
            self.prepare(by, &file, before, bytes, detail, reply)?;
        // Whoever wrote all of a file knows what is in it.
        let write = Box::new(move || write().inspect(|_| weighed.set(content)));
        Ok(Prepared { paths, title, detail, write })
    }

    /// A file that holds more than a new one can is written over only by one who has been told so.
    fn refuse_loss(&self, by: &str, file: &Within, old: &[u8], replace: bool) -> Result<()> {
        let weighed = self.version_weighed(by, file);
        if replace && weighed.is(old) {
            return Ok(());
        }
        // What could not be looked into may hold anything.
        let losses = self.library.worker().losses(old);
        if replace && (old.is_empty() || losses.as_ref().is_ok_and(Vec::is_empty)) {
            return Ok(());
        }
        weighed.set(content_key(old));
        let with = match losses.unwrap_or_default().as_slice() {
            [] => String::new(),
            some => format!(", with its {}", some.join(", ")),
        };
        let message = format!(
            "`{}` exists. Writing over it would lose all that it holds now{with}.",
            file.name()
        );
        let part = match Format::of(&file.real().to_string_lossy()) {
            Format::Pdf => "",
            _ => "To change a part and keep the rest, use `documents_edit`. ",
        };
        let hint = format!(
            "{part}Choose another name or, if all that may go, save it again with `replace`."
        );
        Err(Error::new(Code::Conflict, message, hint))
    }

    /// Puts `bytes` in the place of what was there `before`, once it is carried out.
    pub(crate) fn prepare<T: Clone + Send + Sync + 'static>(
        &self,
        by: &str,
        file: &Within,
        before: Option<Stamp>,
        bytes: Vec<u8>,
        detail: &str,
        reply: T,
    ) -> Result<Prepared<T>> {
        let (name, target, path) = (file.name(), file.mount.target.clone(), file.path.clone());
        let (hidden, seen) = (self.library.hidden().to_vec(), self.version_seen(by, file));
        let unsaved = move |why: Problem| Trouble::from(why).error(&name, "saved");
        city_mounts::refuse_unsavable(&target, &path, &hidden).map_err(&unsaved)?;
        let verb = if before.is_some() { "Change" } else { "Save" };
        Ok(Prepared {
            paths: vec![file.real()],
            title: format!("{verb} {}", path.file_name().unwrap_or_default().display()),
            detail: format!("{}\n\n{detail}", file.real().display()).trim_end().to_owned(),
            write: Box::new(move || {
                city_mounts::save_over(&target, &path, &hidden, before, &bytes)
                    .map_err(&unsaved)?;
                seen.set(content_key(&bytes));
                Ok(reply.clone())
            }),
        })
    }

    /// Of nested mounts the innermost decides, as it does in the cage.
    pub(crate) fn check_writable(&self, file: &Within) -> Result<()> {
        // Case is ignored for a mount that can only be read, since the disk may ignore it too.
        let small = |path: &Path| PathBuf::from(path.to_string_lossy().to_lowercase());
        let real = file.real();
        let around = self.mounts.iter().filter(|mount| match mount.access {
            Access::Read => small(&real).starts_with(small(&mount.target)),
            Access::Write => real.starts_with(&mount.target),
        });
        let innermost = around.max_by_key(|mount| mount.target.iter().count());
        if innermost.is_some_and(|mount| mount.access == Access::Write) {
            return Ok(());
        }
        let writable = self.mounts.iter().filter(|mount| mount.access == Access::Write);
        let names: Vec<_> = writable.map(|mount| mount.name.as_str()).collect();
        let hint = match names.as_slice() {
            [] => "You can change no folder, so put the result in your reply.".to_owned(),
            names => format!("Save it in one that you can change: {}.", names.join(", ")),
        };
        let message = format!("`{}` is in a folder that you can only read.", file.name());
        Err(Error::new(Code::Forbidden, message, hint))
    }

    fn content(&self, input: &SaveDocument, file: &Within) -> Result<Written> {
        if let Some(row) = input.markdown.as_deref().and_then(overlong_row) {
            let cause = format!("the row `{row}` has more cells than its table has headings");
            let hint = "Give each column a heading, and write a | inside a cell as \\|.";
            return Err(refused(&file.name(), "saved", Refusal::new(cause, hint)));
        }
        let plain = |bytes| Written { bytes, notes: Vec::new() };
        let worker = self.library.worker();
        let has_rows = input.rows.is_some() || input.sheets.is_some();
        let written = match (ending(&file.real()).as_str(), &input.markdown, has_rows) {
            ("docx", Some(markdown), false) => {
                city_documents::docx(markdown).map(plain).map_err(Refusal::from)
            }
            ("pdf", Some(markdown), false) => worker.compose(Format::Pdf, markdown),
            ("pptx", Some(markdown), false) => worker.compose(Format::Pptx, markdown),
            ("xlsx", None, true) => self.workbook(input),
            _ => {
                return Err(Error::new(
                    Code::InvalidInput,
                    "The file's name does not go with its content.",
                    "Give `markdown` with a path that ends in .docx, .pdf or .pptx, or `rows` or \
                     `sheets` with one in .xlsx.",
                ));
            }
        };
        written.map_err(|why| refused(&file.name(), "saved", why))
    }
}

/// In small letters.
pub fn ending(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// `done` completes "… was not".
pub fn refused(name: &str, done: &str, Refusal { cause, hint }: Refusal) -> Error {
    Error::new(Code::InvalidInput, format!("`{name}` was not {done}: {cause}."), hint)
}
