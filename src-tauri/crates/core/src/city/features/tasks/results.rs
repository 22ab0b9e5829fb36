//! The mounts that hold a task's result.

use crate::city::features::{prelude::*, worktrees};

/// The write mounts that hold `files`. With no file named, the result could be in any of them.
pub fn result_mounts(city: &CityView, executor: &Slug, files: &[Text]) -> Result<Vec<Slug>> {
    let mut writable = city.reach(executor, None);
    writable.retain(|mount| mount.access == Access::Write);
    let mut places = writable.clone();
    let recorded = city.recorded()?;
    for task in recorded.worktrees.open() {
        let mut moved = writable.clone();
        worktrees::move_to_worktrees(city, recorded, task, &mut moved);
        places.extend(moved);
    }
    let mut names = Vec::new();
    for file in files {
        let mount = city_mounts::mount_of(&places, file).ok_or_else(|| outside(file, &writable))?;
        names.push(mount.name.clone());
    }
    writable.retain(|mount| files.is_empty() || names.contains(&mount.name));
    Ok(writable.into_iter().map(|mount| mount.name).collect())
}

fn outside(file: &str, writable: &[Mount]) -> Error {
    let file: String = file.chars().take(200).collect();
    let names: Vec<_> = writable.iter().map(|mount| mount.name.as_str()).collect();
    let hint = match names.as_slice() {
        [] => {
            "You have none: leave `files` out, and put the result itself in `summary`.".to_owned()
        }
        names => format!("Write each as mount/path, with one of: {}.", names.join(", ")),
    };
    let message = format!("`files` was refused: `{file}` is not in a mount that you can change.");
    Error::new(Code::InvalidInput, message, hint)
}
