//! Recognises a folder before it is mounted. An agent may have written it, so no program runs in it.

use city_documents::Format;
use city_mounts::{Found, Problem, Walk};
use city_protocol::{
    agent::MountKind,
    setup::{FolderContents, InspectFolder, Inspection},
};
use city_store::CityFiles;

use super::computer::Computer;
use crate::{city::protection, prelude::*};

const MAX_COUNTED: usize = 200_000;
const MAX_POINTER_BYTES: u64 = 4096;
/// The endings of text that is written for people.
const PROSE: [&str; 7] = ["md", "markdown", "txt", "rst", "adoc", "org", "tex"];
/// What a scanner or a camera saves. A PNG or a WebP is more often part of a program or a site.
const PHOTOS: [&str; 5] = ["jpg", "jpeg", "tif", "tiff", "heic"];

pub fn inspect(
    computer: &Computer,
    city: &CityFiles,
    private_folder: &Path,
    input: &InspectFolder,
) -> Result<Inspection> {
    let offer = city.consider(&computer.understand(&input.path))?;
    let (path, kind) = (offer.mount.target.clone(), offer.mount.kind);
    let hidden = city.hidden();
    let whole = computer.breadth(&path);
    // Looking into all of a home folder would have macOS ask about photos, contacts and mail.
    let counted = whole.is_none() && input.quick != Some(true);
    // Even a quick look opens it, so that a folder that is denied is refused at once.
    let walk = city_mounts::walk(&path, &hidden, if counted { MAX_COUNTED } else { 0 });
    let walk = walk.map_err(|problem| unreadable(&path, &problem))?;
    Ok(Inspection {
        shown: computer.shown(&path),
        branch: branch(&path, kind),
        contents: counted.then(|| count(&walk)),
        protection: (input.access == Some(Access::Write))
            .then(|| protection(private_folder, &offer.mount, &hidden)),
        kind,
        read_only: offer.read_only,
        whole,
        path,
    })
}

pub fn unreadable(path: &Path, problem: &Problem) -> Error {
    let message = format!("{} cannot be opened: {problem}.", path.display());
    Error::new(Code::Io, message, "Try again, or choose another folder.")
}

fn count(walk: &Walk) -> FolderContents {
    let mut contents = FolderContents { complete: walk.complete, ..Default::default() };
    for entry in &walk.entries {
        match entry.found {
            Found::File(_) => contents.files += 1,
            Found::OnlineOnly => contents.online_only += 1,
            Found::Denied(_) => contents.denied += 1,
            Found::Link(_) | Found::Folder => {}
        }
        if matches!(entry.found, Found::File(_)) && is_document(&entry.path) {
            contents.documents += 1;
        }
    }
    contents
}

fn is_document(path: &Path) -> bool {
    let ending = path.extension().unwrap_or_default();
    PROSE.iter().chain(&PHOTOS).any(|known| ending.eq_ignore_ascii_case(known))
        || !matches!(Format::of(&path.to_string_lossy()), Format::Text | Format::Html)
}

fn branch(folder: &Path, kind: MountKind) -> Option<String> {
    let pointer = |folder: &Path, name: &str, prefix: &str| {
        let (bytes, _) = city_mounts::read_bytes(folder, name.as_ref(), MAX_POINTER_BYTES).ok()?;
        Some(str::from_utf8(&bytes).ok()?.lines().next()?.strip_prefix(prefix)?.to_owned())
    };
    let git = match kind {
        MountKind::Repository => folder.join(".git"),
        MountKind::Worktree => {
            dunce::canonicalize(folder.join(pointer(folder, ".git", "gitdir: ")?)).ok()?
        }
        MountKind::Folder | MountKind::File => return None,
    };
    // A repository that keeps its references in a reftable has this in HEAD's place.
    pointer(&git, "HEAD", "ref: refs/heads/").filter(|branch| branch != ".invalid")
}
