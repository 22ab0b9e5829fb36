//! Hands a file to the owner: in its own app, or as a Word file to keep.

use base64::{Engine, prelude::BASE64_STANDARD};
use city_protocol::{
    agent::MountKind,
    citation::Citation,
    document::{Export, Exported},
};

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

/// The text with each cited folder, attachment and letter as the owner knows it, not by its id.
pub fn with_names(text: &str, citations: &[Citation], mounts: &[Mount]) -> String {
    let mut ids = BTreeMap::new();
    for citation in citations.iter().filter(|it| it.figure.is_none()) {
        if let Some((rest, name)) = named(&citation.reference, mounts) {
            let length = citation.reference.len() - rest.len();
            ids.extend(citation.places_in(text).iter().map(|it| (it.start, (length, name))));
        }
    }
    let (mut written, mut from) = (String::new(), 0);
    for (start, (length, name)) in ids {
        if let Some(before) = text.get(from..start) {
            written.extend([before, name]);
            from = start + length;
        }
    }
    written + text.get(from..).unwrap_or_default()
}

/// What follows the id with which a reference begins, and the name to put in that id's place.
fn named<'a>(reference: &'a str, mounts: &'a [Mount]) -> Option<(&'a str, &'a str)> {
    let is_id = |it: &str| it.len() >= 8 && it.bytes().all(|byte| byte.is_ascii_hexdigit());
    if reference.strip_prefix("letter_").is_some_and(is_id) {
        return Some(("", "a letter"));
    }
    let path = reference.strip_prefix("mounts/").unwrap_or(reference);
    let (first, rest) = path.split_at_checked(path.find(['/', ':', '`'])?)?;
    if let Some((id, file)) = rest.strip_prefix('/').and_then(|it| it.split_once('/'))
        && first.trim_end_matches(|it: char| it.is_ascii_digit() || it == '-') == "attached"
        && is_id(id)
    {
        return Some((file, ""));
    }
    let mut known = mounts.iter().filter(|it| it.name.as_str() == first);
    let mount = known.next()?;
    let own = mount.target.file_name()?.to_str()?;
    let twice = rest.strip_prefix('/').and_then(|it| it.strip_prefix(own));
    let rest = twice.filter(|_| mount.kind == MountKind::File).unwrap_or(rest);
    // Two agents may know two folders by one name.
    known.all(|it| it.target == mount.target).then_some((rest, own))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_is_cited_gets_its_name() {
        let mount = |name: &str, target: &str, kind| Mount {
            name: name.parse().unwrap(),
            target: target.into(),
            access: Access::Read,
            kind,
            missing: false,
        };
        let mounts = [
            mount("out-new", "/Out [new]", MountKind::Folder),
            mount("lease-pdf", "/Lease.pdf", MountKind::File),
            mount("notes", "/Work/Notes", MountKind::Folder),
            mount("notes", "/Home/NOTES", MountKind::Folder),
        ];
        for (reference, shown) in [
            ("out-new/a.md:1", "Out [new]/a.md:1"),
            ("mounts/out-new/a.md:1", "Out [new]/a.md:1"),
            ("lease-pdf:page 2", "Lease.pdf:page 2"),
            ("lease-pdf/Lease.pdf:page 2", "Lease.pdf:page 2"),
            ("attached-2/0123abcd/bill.pdf:page 1", "bill.pdf:page 1"),
            ("letter_0123456789abcdef0123456789abcdef", "a letter"),
            ("notes/a.md:1", "notes/a.md:1"),
        ] {
            let cited = [Citation { reference: reference.into(), ..Citation::default() }];
            let text = |it: &str| format!("See {it}, not out-new/old. Again: {it}");
            assert_eq!(with_names(&text(reference), &cited, &mounts), text(shown));
        }
    }
}
