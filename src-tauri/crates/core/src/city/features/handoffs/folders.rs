//! What a handoff takes from folders: copies of its artifacts, and the notes that it links to.
//! All of it is slow, and none of it runs on the writer's thread.

use city_mounts::{Found, Problem, locate};
use city_protocol::{
    agent::MountKind,
    conversation::{MAX_ATTACHMENT_BYTES, StagedAttachment},
    handoff::{WikiLink, WikiLinkKind},
};
use city_rules::handoff::links::{folded, name_of, spellings};
use city_store::Attachments;

use crate::city::features::prelude::*;

/// How much of one mount is looked through for a note that is linked by its name alone.
const MAX_ENTRIES: usize = 50_000;

/// All that one agent can reach.
pub struct AgentFolders {
    pub agent: Slug,
    pub mounts: Vec<Mount>,
    /// Its working folder, where one with no mount to write in keeps its drafts.
    pub workspace: Option<Mount>,
    pub hidden: Vec<PathBuf>,
}

impl AgentFolders {
    fn find(&self, written: &str) -> Result<(&Mount, PathBuf), Problem> {
        let at_home = || {
            let home = self.workspace.as_ref()?;
            let whole = Path::new(written);
            let within = whole.strip_prefix(&home.target).unwrap_or(whole).to_str()?;
            Some(locate::MountPath { mount: home, within })
        };
        let place = locate::locate(&self.mounts, written).or_else(at_home);
        let place = place.ok_or(Problem::NoMount)?;
        Ok((place.mount, city_mounts::resolve(place, &self.hidden)?))
    }

    /// Stages a copy of each artifact, or of none.
    pub fn copy(&self, artifacts: &[Text], to: &Attachments) -> Result<Vec<StagedAttachment>> {
        let mut staged = Vec::new();
        for artifact in artifacts {
            match self.copy_one(artifact, to) {
                Ok(copy) => staged.push(copy),
                Err(error) => {
                    staged.iter().for_each(|copy| _ = to.discard(&copy.id));
                    return Err(error);
                }
            }
        }
        Ok(staged)
    }

    fn copy_one(&self, written: &str, to: &Attachments) -> Result<StagedAttachment> {
        // A path may be followed by a remark, as in `notes.md (the second section)`.
        let bare = written.strip_suffix(')').and_then(|it| it.rsplit_once(" ("));
        let found = self.find(written).or_else(|why| self.find(bare.ok_or(why)?.0));
        let read = found.and_then(|(mount, path)| {
            let (bytes, _) =
                city_mounts::read_bytes(&mount.target, &path, MAX_ATTACHMENT_BYTES.into())?;
            Ok((path, bytes))
        });
        let (path, bytes) = read.map_err(|why| self.refusal(written, &why))?;
        to.write(None, &path.file_name().unwrap_or_default().to_string_lossy(), 0, &bytes)
    }

    fn refusal(&self, written: &str, why: &Problem) -> Error {
        let written: String = written.chars().take(200).collect();
        let names: Vec<_> = self.mounts.iter().map(|mount| mount.name.as_str()).collect();
        let hint = match names.as_slice() {
            [] => "The sender has no folders, so name a file in its working folder.".to_owned(),
            names => format!("Write each as mount/path, with one of: {}.", names.join(", ")),
        };
        let code =
            if matches!(why, Problem::LargerThan(_)) { Code::TooLarge } else { Code::InvalidInput };
        Error::new(code, format!("The artifact `{written}` cannot be handed over: {why}."), hint)
    }

    /// Leads each link that is still broken to the note that it names, if that is here.
    pub fn follow(&self, links: &mut [WikiLink]) {
        let is_broken = |link: &WikiLink| link.kind == WikiLinkKind::Broken;
        for mount in &self.mounts {
            if !links.iter().any(is_broken) {
                return;
            }
            let notes = self.notes_in(mount);
            for link in links.iter_mut().filter(|link| is_broken(link)) {
                let end = format!("/{}", folded(name_of(&link.text)).trim_start_matches('/'));
                let named =
                    notes.iter().filter(|(_, _, names)| names.iter().any(|it| it.ends_with(&end)));
                // Of several with one name, Markdown comes first, and then the least deep.
                let best = named.min_by_key(|(path, ..)| (!path.ends_with(".md"), path.len()));
                if let Some((path, file, _)) = best {
                    (link.kind, link.target) = (WikiLinkKind::Note, path.clone());
                    (link.agent, link.file) = (Some(self.agent.clone()), Some(file.clone()));
                }
            }
        }
    }

    /// Each file as `mount/path`, with its real path and the ways in which a link may spell it.
    fn notes_in(&self, mount: &Mount) -> Vec<(String, PathBuf, [String; 2])> {
        let walk = city_mounts::walk(&mount.target, &self.hidden, MAX_ENTRIES).unwrap_or_default();
        let files = walk.entries.into_iter();
        let files = files.filter(|it| matches!(it.found, Found::File(_) | Found::OnlineOnly));
        let note = |within: PathBuf| {
            let names: Vec<_> = within.iter().map(|name| name.to_str()).collect::<Option<_>>()?;
            let path = format!("{}/{}", mount.name, names.join("/"));
            let is_file = mount.kind == MountKind::File;
            let file = if is_file { mount.target.clone() } else { mount.target.join(&within) };
            let spellings = spellings(&path);
            file.to_str().is_some().then_some((path, file, spellings))
        };
        files.filter_map(|entry| note(entry.path)).collect()
    }
}
