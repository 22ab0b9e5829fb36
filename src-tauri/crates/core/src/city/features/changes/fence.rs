//! What a runtime must be kept from in its write mounts, since it could not be brought back.

use std::path::{Path, PathBuf};

use city_mounts::{checkpoints::Unkept, identity};
use city_protocol::{Code, Error, Result, agent::Access};
use city_runtimes::Launch;

/// How many places an agent is told of by name.
const NAMED: usize = 10;

#[derive(Clone, Default)]
pub struct Fence {
    unkept: Vec<Unkept>,
    repositories: Vec<PathBuf>,
    /// Why there is no checkpoint at all of a mount that the owner has left open all the same.
    uncopied: Option<String>,
}

impl Fence {
    pub fn new(mut unkept: Vec<Unkept>, agreed: &[PathBuf], repositories: Vec<PathBuf>) -> Self {
        let open: Vec<_> = unkept.extract_if(.., |it| agreed.contains(&it.target)).collect();
        let uncopied = open.iter().find(|it| it.is_whole()).map(|it| {
            format!(
                "Nothing that it changes in “{}” can be undone. {}",
                it.mount,
                it.notes.join(" ")
            )
        });
        Self { unkept, repositories, uncopied }
    }

    fn places(&self) -> impl Iterator<Item = &PathBuf> {
        self.unkept.iter().flat_map(|it| &it.places)
    }

    pub fn around(&self, launch: &Launch) -> Launch {
        let (unkept, repositories) = (self.places().cloned().collect(), self.repositories.clone());
        let mut launch = Launch { unkept, repositories, ..launch.clone() };
        for folder in launch.folders.iter_mut().filter(|it| launch.unkept.contains(&it.path)) {
            folder.access = Access::Read;
        }
        let shown = launch.folders.iter().map(|it| &it.path).chain(&launch.unkept);
        launch.identities = shown.map(|it| identity(it)).collect();
        launch
    }

    fn reasons(&self) -> String {
        let reasons =
            self.unkept.iter().map(|it| format!("Folder “{}”. {}", it.mount, it.notes.join(" ")));
        reasons.collect::<Vec<_>>().join(" ")
    }

    /// Only a cage can keep a command from a file.
    pub fn refuse_uncaged(&self) -> Result<()> {
        let Some(_) = self.unkept.first() else { return Ok(()) };
        let message =
            format!("It has no cage to keep it from what Undo cannot cover. {}", self.reasons());
        let hint = "Agree to that for the folder, on the agent's page or with `agents-city changes \
                    agree`, or let the agent only read the folder.";
        Err(Error::new(Code::Forbidden, message, hint).owner_hint(
            "Agree to that for the folder on the agent's page, or let the agent only read it.",
        ))
    }

    pub fn refuse(&self, path: &Path) -> Result<()> {
        if !self.places().any(|place| path.starts_with(place) || place.starts_with(path)) {
            return Ok(());
        }
        let message = "No copy can be kept of what is there, so you can only read it.";
        Err(Error::new(
            Code::Forbidden,
            message,
            "Save it elsewhere, or put the result in your reply.",
        ))
    }

    pub fn word_to_owner(&self) -> Option<String> {
        let fenced = self.unkept.first().map(|_| {
            let reasons = self.reasons();
            format!(
                "It can only read what Undo cannot cover, unless you agree on its page. {reasons}"
            )
        });
        let words: Vec<_> = self.uncopied.clone().into_iter().chain(fenced).collect();
        (!words.is_empty()).then(|| words.join(" "))
    }

    pub fn word_to_agent(&self) -> Option<String> {
        let named: Vec<_> = self.places().take(NAMED).map(|it| it.to_string_lossy()).collect();
        named.first()?;
        let more = if self.places().nth(NAMED).is_some() { ", and more like them" } else { "" };
        Some(format!(
            "\n\nNo copy can be kept of these paths, so you can read them but not change, move or \
             remove them: {}{more}. If your work needs that, tell the owner, who can allow it.",
            serde_json::json!(named)
        ))
    }
}
