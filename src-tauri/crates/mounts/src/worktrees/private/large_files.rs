//! The files of Git LFS that an agent has added.

use std::{
    fs,
    io::{self, Read, Write},
    path::Path,
};

use sha2::{Digest, Sha256};

use super::state::{Files, GitFolder};

/// Adds them to the owner's `store`. One whose name is not its own hash could pose as another.
pub fn collect(own: &GitFolder, store: &Path) -> io::Result<()> {
    let mut files = Files::new();
    own.list("lfs/objects".as_ref(), &mut files)?;
    for path in files.keys() {
        let name = path.file_name().and_then(|it| it.to_str()).unwrap_or_default();
        let Some((first, second)) = name.get(..2).zip(name.get(2..4)) else { continue };
        let folder = store.join("objects").join(first).join(second);
        if hex::decode(name).is_err() || folder.join(name).exists() {
            continue;
        }
        fs::create_dir_all(store.join("tmp"))?;
        let draft = store.join("tmp").join(name);
        let (mut from, mut to) = (own.read(path)?, fs::File::create(&draft)?);
        let (mut hash, mut piece) = (Sha256::new(), vec![0; 1 << 16]);
        while let count @ 1.. = from.read(&mut piece)? {
            hash.update(&piece[..count]);
            to.write_all(&piece[..count])?;
        }
        city_files::sync(&to)?;
        drop(to);
        if hex::encode(hash.finalize()) == name {
            fs::create_dir_all(&folder)?;
            fs::rename(&draft, folder.join(name))?;
        } else {
            fs::remove_file(&draft)?;
        }
    }
    Ok(())
}
