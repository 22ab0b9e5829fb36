//! Finds a file by the name that a person would type. macOS puts a narrow space in the name of every
//! screenshot, and office programs curl quotes and lengthen dashes.

use std::path::{Path, PathBuf};

use city_mounts::{locate, names, resolve};
use deunicode::deunicode_char;
use unicode_normalization::UnicodeNormalization;

use crate::{
    Reader,
    indexer::{MAX_ENTRIES, slashed},
    reader::named,
    trouble::Trouble,
    words::{fold, is_silent},
};

const MAX_LOOK_ALIKES: usize = 10;

impl Reader {
    /// The one file or folder whose path looks like this one.
    pub(crate) fn look_alike(&self, place: locate::MountPath) -> Result<Option<PathBuf>, Trouble> {
        let locate::MountPath { mount, within } = place;
        if let Some(name) = locate::file_name(mount) {
            return Ok((looks(name) == looks(within)).then(|| name.into()));
        }
        // Each step is resolved, so that no name is shown from behind a link or a hidden folder.
        let real = |path: PathBuf| {
            resolve(locate::MountPath { mount, within: path.to_str()? }, self.library.hidden()).ok()
        };
        let mut found = vec![PathBuf::new()];
        for step in Path::new(within).iter().filter(|step| *step != ".") {
            let wanted = looks(&step.to_string_lossy());
            let below = found.iter().flat_map(|folder| {
                let names = names(&mount.target, folder, MAX_ENTRIES).unwrap_or_default();
                let alike = names.into_iter().filter(|it| looks(&it.to_string_lossy()) == wanted);
                alike.filter_map(|name| real(folder.join(name)))
            });
            found = below.take(MAX_LOOK_ALIKES).collect();
            found.sort();
            found.dedup();
        }
        if found.len() > 1 {
            let names = found.iter().map(|path| format!("`{}`", named(mount, &slashed(path))));
            return Err(Trouble::LookAlikes(names.collect::<Vec<_>>().join(", ")));
        }
        Ok(found.pop())
    }
}

/// A name without its case and accents, and with plain spaces, quotes and dashes.
fn looks(name: &str) -> String {
    let mut plain = String::new();
    for letter in name.nfc().filter(|letter| !is_silent(*letter)) {
        match letter {
            _ if letter.is_whitespace() => plain.push(' '),
            // `ʼ` counts as a letter.
            'ʼ' | '`' | '´' => plain.push('\''),
            '\u{3040}'..='\u{30ff}' => plain.push(letter),
            _ if letter.is_alphanumeric() => fold(letter, &mut plain),
            '«' | '»' | '„' => plain.push('"'),
            '\u{2010}'..='\u{2015}' | '−' => plain.push('-'),
            '\u{2016}'..='\u{205e}' | '\u{ff01}'..='\u{ff5e}' => {
                plain.push_str(deunicode_char(letter).unwrap_or_default().trim());
            }
            _ => plain.push(letter),
        }
    }
    plain.split_whitespace().collect::<Vec<_>>().join(" ").replace("--", "-")
}
