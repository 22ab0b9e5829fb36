//! A zip of files.

use city_documents::{MAX_FILE_BYTES, Reading, Unread};

use crate::{
    members::{self, Names, Nesting},
    package::Package,
};

/// What systems put beside a person's files.
const LITTER: [&str; 4] = ["__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini"];

pub fn read(package: &mut Package, nesting: Nesting, reading: &mut Reading) -> Result<(), Unread> {
    if nesting.in_zip {
        return Err(Unread::Nested);
    }
    let files = files(package);
    let mut is_locked = |index| package.zip.by_index_raw(index).is_ok_and(|it| it.encrypted());
    if !files.is_empty() && files.iter().all(|(index, _)| is_locked(*index)) {
        return Err(Unread::Locked);
    }
    for (index, name) in files {
        let bytes = package.bytes_at(index, MAX_FILE_BYTES);
        members::read(&name, bytes, Nesting { in_zip: true, ..nesting }, reading)?;
    }
    Ok(())
}

pub fn file(package: &mut Package, name: &str) -> Option<Vec<u8>> {
    let (index, _) = files(package).into_iter().find(|(_, own)| own == name)?;
    package.bytes_at(index, MAX_FILE_BYTES).ok()
}

/// Each file's number in the zip, and its path.
fn files(package: &Package) -> Vec<(usize, String)> {
    let mut names = Names::default();
    let is_litter =
        |step: &str| LITTER.contains(&step) || step.starts_with("._") || step.starts_with("~$");
    let paths = paths(package).into_iter().map(|path| path.replace('\\', "/")).enumerate();
    let paths = paths.filter(|(_, path)| !path.ends_with('/') && !path.split('/').any(is_litter));
    paths.map(|(index, path)| (index, names.unique(path.trim_start_matches("./")))).collect()
}

/// Windows writes them in the code page of its console, and does not say which that is. In Western
/// Europe it is the one that zips have by default, where accents stand among plain letters.
fn paths(package: &Package) -> Vec<String> {
    let raw: Vec<_> = package.zip.file_names_raw().collect();
    let all = raw.join(&b'\n');
    let is_other_script = all.windows(4).any(|bytes| bytes.iter().all(|byte| !byte.is_ascii()));
    if is_other_script && raw.iter().all(|name| name.is_ascii() || str::from_utf8(name).is_err()) {
        let paths: Vec<_> = city_documents::decode(&all).split('\n').map(str::to_owned).collect();
        if paths.len() == raw.len() {
            return paths;
        }
    }
    package.zip.file_names().map(|name| name.unwrap_or_default().into_owned()).collect()
}
