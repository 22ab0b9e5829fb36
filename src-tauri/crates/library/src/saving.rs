//! Saves an agent's result as an office file.

use std::path::{Path, PathBuf};

use city_mounts::{Problem, locate, resolve};
use city_protocol::{
    Code, Error, Result,
    agent::Access,
    document::{SaveDocument, Saved},
};

use crate::{Reader, reader::Within, trouble::Trouble};

impl Reader {
    /// The real path that saving would write.
    pub fn place_to_save(&self, path: &str) -> Result<PathBuf> {
        self.writable(path).map(|file| file.real())
    }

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
        // A folder that looks like the one written is meant, and not a second one beside it.
        let mut folders = Path::new(place.within).ancestors().skip(1).filter_map(Path::to_str);
        while let Some(within) = folders.next()
            && let folder = (locate::MountPath { within, ..place })
            && is_new(folder)
        {
            if let Some(found) = self.look_alike(folder).map_err(unsaved)? {
                file.path = found.join(file.path.strip_prefix(within).map_err(Error::internal)?);
                break;
            }
        }
        self.check_writable(&file).and(Ok(file))
    }

    pub fn save(&self, input: &SaveDocument) -> Result<Saved> {
        let unsaved = |why: Problem| Trouble::from(why).error(&input.path, "saved");
        let file = self.writable(&input.path)?;
        let bytes = content(input, &file.path)?;
        let target = &file.mount.target;
        if input.replace != Some(true) && city_mounts::stamp(target, &file.path).is_ok() {
            let hint = "Choose another name, or set `replace` to write over it.";
            return Err(Error::new(Code::Conflict, format!("`{}` exists.", file.name()), hint));
        }
        city_mounts::save(target, &file.path, self.library.hidden(), &bytes).map_err(unsaved)?;
        Ok(Saved { path: file.name(), bytes: bytes.len() as u32 })
    }

    /// Of nested mounts the innermost decides, as it does in the cage.
    fn check_writable(&self, file: &Within) -> Result<()> {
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
}

fn content(input: &SaveDocument, path: &Path) -> Result<Vec<u8>> {
    let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let written = match (ending.as_str(), &input.markdown, &input.rows) {
        ("docx", Some(markdown), None) => city_documents::docx(markdown),
        ("xlsx", None, Some(rows)) => {
            city_documents::xlsx("Sheet1", rows, input.formulas == Some(true))
        }
        _ => {
            return Err(Error::new(
                Code::InvalidInput,
                "The file's name does not go with its content.",
                "Give `markdown` with a path that ends in .docx, or `rows` with one in .xlsx.",
            ));
        }
    };
    written.map_err(|why| {
        let message = format!("`{}` was not saved: {why}.", path.display());
        Error::new(Code::InvalidInput, message, "Correct that, and save it again.")
    })
}
