//! Paths as they are typed, made fit for a core that has another working folder.

use std::path::{self, Path, PathBuf};

use city_protocol::{Error, Result, Text};

/// A shell leaves `~` alone in quotes, after `=` and in the wizard's answers.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    match path.strip_prefix("~") {
        Ok(below) => Ok(city_client::user_home()?.join(below)),
        Err(_) => path::absolute(path).map_err(|cause| Error::io("find", path, cause)),
    }
}

/// `mount/path` as it is, or what is spelt as a path on this computer as the core knows that.
pub fn folder(written: Text) -> Result<Text> {
    let path = Path::new(&*written);
    if !path.is_absolute() && ![".", "..", "~"].iter().any(|start| path.starts_with(start)) {
        return Ok(written);
    }
    let real =
        dunce::canonicalize(absolute(path)?).map_err(|cause| Error::io("find", path, cause))?;
    real.to_string_lossy().parse().map_err(Error::internal)
}

/// A city's name as it is, or its path made absolute. A name may hold a slash, and may be that of
/// some folder nearby, so a bare one is a path only if a city is there.
pub fn city(name_or_path: &str) -> Result<String> {
    let path = Path::new(name_or_path);
    let spelt_as_path = [".", "..", "~"].iter().any(|start| path.starts_with(start));
    if spelt_as_path || (!name_or_path.is_empty() && path.join("city.yml").is_file()) {
        return Ok(absolute(path)?.to_string_lossy().into_owned());
    }
    Ok(name_or_path.to_owned())
}
