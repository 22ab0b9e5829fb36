//! Hands a file to the owner: in its own app, or as a Word file to keep.

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::document::{Export, Exported};

use crate::prelude::*;

const MAX_NAME_CHARS: usize = 60;

/// Shows a folder, or the one that holds a file.
pub fn show_folder(path: &Path) -> Result<()> {
    // To macOS and Windows a folder with an ending may be a program.
    let is_plain = |it: &&Path| {
        it.symlink_metadata().is_ok_and(|it| it.is_dir())
            && (cfg!(target_os = "linux") || it.extension().is_none())
    };
    open(path.ancestors().find(is_plain).unwrap_or(Path::new("/")))
}

/// Only for what is known to be harmless.
pub fn open(shown: &Path) -> Result<()> {
    open::that_detached(shown).map_err(|cause| {
        let message = format!("No app opened {}: {cause}.", shown.display());
        Error::new(Code::Io, message, "Open it from your file manager.")
            .owner_message("No app on this computer opened that file.")
    })
}

pub fn export(title: &str, markdown: &str, input: &Export) -> Result<Exported> {
    let bytes = city_documents::docx(markdown).map_err(|why| {
        let message = format!("It could not be made a Word file: {why}.");
        Error::new(Code::TooLarge, message, "Copy the part that you need instead.")
    })?;
    hand_over(file_name(title, "Act", "docx"), &bytes, input.to.as_deref(), input.replace)
}

pub fn file_name(title: &str, otherwise: &str, ending: &str) -> String {
    let words = title.split(|letter: char| !letter.is_alphanumeric()).filter(|it| !it.is_empty());
    let name: String = words.collect::<Vec<_>>().join(" ").chars().take(MAX_NAME_CHARS).collect();
    format!("{}.{ending}", Some(name.trim()).filter(|it| !it.is_empty()).unwrap_or(otherwise))
}

/// Writes the file `to` a path, or else puts it in the reply.
pub fn hand_over(
    name: String,
    bytes: &[u8],
    to: Option<&Path>,
    replace: Option<bool>,
) -> Result<Exported> {
    match to {
        Some(to) => write(to, bytes, replace == Some(true))?,
        None => return Ok(Exported { name, base64: Some(BASE64_STANDARD.encode(bytes)) }),
    }
    Ok(Exported { name, base64: None })
}

fn write(to: &Path, bytes: &[u8], replace: bool) -> Result<()> {
    let (Some(folder), Some(name), true) = (to.parent(), to.file_name(), to.is_absolute()) else {
        let message = "`to` was refused: it is not the whole path of a file.";
        return Err(Error::new(Code::InvalidInput, message, "Give an absolute path.")
            .at("to", "It is not the whole path of a file.")
            .owner_hint("Choose a folder, and a name for the file."));
    };
    if !replace && to.symlink_metadata().is_ok() {
        let hint = "Choose another name, or ask to replace it.";
        return Err(Error::new(Code::Conflict, format!("{} exists.", to.display()), hint));
    }
    let folder = dunce::canonicalize(folder).map_err(|cause| Error::io("open", folder, cause))?;
    city_mounts::save(&folder, name.as_ref(), &[], bytes).map_err(|why| Error::io("save", to, why))
}
