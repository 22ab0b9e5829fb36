//! What may be handed to another app. An agent may have written it, so it must be unable to run.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use city_documents::{
    Format, Unread,
    shown::{Shown, Wanted},
};
use city_protocol::{Code, Error, Result};

use crate::{
    Reader,
    cache::content_key,
    reader::Within,
    trouble::Trouble,
    view::{bytes, file_name},
};

/// The endings that no system takes for a program.
const HARMLESS: &str = "pdf docx xlsx pptx doc xls xlsb ppt odt ods odp rtf pages numbers key eml \
    msg mbox txt md csv tsv log json yml yaml toml png jpg jpeg gif webp heic heif tif tiff";
/// How long the copy of an attachment is sure to stay.
const KEPT: Duration = Duration::from_secs(24 * 60 * 60);

impl Reader {
    /// Where on this computer the file of a citation or a path is.
    pub fn real_path(&self, reference: &str) -> Result<PathBuf> {
        Ok(self.cited(reference).map_err(|why| why.error(reference, "opened"))?.0.real())
    }

    /// The file, or a copy of what is `within` it, once its name and its content are found harmless.
    pub fn harmless_path(&self, reference: &str, within: &[String]) -> Result<PathBuf> {
        let unopened = |why: Trouble| why.error(reference, "opened");
        let (file, _) = self.cited(reference).map_err(unopened)?;
        let outer = file_name(&file);
        let name = match within.last().and_then(|name| name.rsplit(['/', '\\']).next()) {
            Some(name) if name.starts_with("message ") && !name.contains('.') => {
                format!("{name}.eml")
            }
            name => name.map_or(outer.clone(), str::to_owned),
        };
        let ending = Path::new(&name).extension().unwrap_or_default().to_ascii_lowercase();
        if !HARMLESS.split(' ').any(|known| ending == known) {
            return Err(refusal("this kind of file, because opening it could run it"));
        }
        let (worker, mut bytes) = (self.library.worker(), bytes(&file).map_err(unopened)?);
        if !within.is_empty() {
            bytes = match worker.show((Format::of(&outer), &bytes), within, Wanted::Bytes) {
                Ok(Shown::Bytes(inner)) => inner,
                other => return Err(unopened(other.err().unwrap_or(Unread::Unavailable).into())),
            };
        }
        match worker.show((Format::of(&name), &bytes), &[], Wanted::RunsCode) {
            Ok(Shown::RunsCode(false)) if within.is_empty() => Ok(file.real()),
            Ok(Shown::RunsCode(false)) => self.copy(&file, &name, &bytes),
            Ok(_) => Err(refusal("a file with a macro or a script, because its app could run it")),
            Err(why @ Unread::Unavailable) => Err(unopened(why.into())),
            Err(why) => {
                let why = why.to_string();
                let why = why.split(';').next().unwrap_or_default();
                Err(refusal(&format!("a file that it cannot check for macros and scripts: {why}")))
            }
        }
    }

    /// It is read-only, so that its app asks where to keep any edit.
    fn copy(&self, holder: &Within, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        let all = self.library.folder_of(&holder.mount.target).join("opened");
        for earlier in fs::read_dir(&all).into_iter().flatten().flatten() {
            let age = earlier.metadata().and_then(|it| it.modified()).map(|it| it.elapsed());
            if matches!(age, Ok(Ok(age)) if age > KEPT) {
                fs::remove_dir_all(earlier.path()).ok();
            }
        }
        let folder = all.join(hex::encode(&content_key(bytes)[..16]));
        let path = folder.join(name);
        let write = || {
            fs::create_dir_all(&folder)?;
            fs::write(&path, bytes)?;
            let mut permissions = path.metadata()?.permissions();
            permissions.set_readonly(true);
            fs::set_permissions(&path, permissions)
        };
        if !fs::read(&path).is_ok_and(|there| there == bytes) {
            fs::remove_file(&path).ok();
            write().map_err(|cause| Error::io("write", &path, cause))?;
        }
        Ok(path)
    }
}

fn refusal(what: &str) -> Error {
    let hint = "Show its folder, and open it from there if you trust it.";
    Error::new(Code::Forbidden, format!("City Hall does not open {what}."), hint)
}
