//! The first jobs in `templates/jobs.json` that suit what a folder holds.

use city_library::Reader;
use city_protocol::{
    agent::MountKind,
    commands::{Returns, read_input},
    register::Column,
    routine::{JobOffer, OfferedJob},
};
use serde::Deserialize;

use super::folders::Folder;
use crate::city::features::prelude::*;

const JOBS: &str = include_str!("../../../../../../../templates/jobs.json");
/// Of the files whose names say nothing, as a scanner's do, so many are opened.
const SAMPLES: usize = 12;
const SAMPLE_CHARS: usize = 1_500;
const MAX_SAMPLE_BYTES: u64 = 2 << 20;
const MAX_OFFERS: usize = 4;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Templates {
    /// The endings of the files that count.
    documents: String,
    jobs: Vec<Template>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Template {
    title: String,
    about: String,
    /// A document suits it if a word of its path or its beginning starts with one of these.
    #[serde(default)]
    words: Vec<String>,
    /// The folder must hold so many documents outside any folder of their own.
    #[serde(default)]
    loose: usize,
    /// A register's name, or else a question, in which `{folder}` is the folder.
    text: String,
    #[serde(default)]
    columns: Vec<Column>,
}

impl Template {
    fn suits(&self, text: &str) -> bool {
        let text = text.to_lowercase();
        let mut found = self.words.iter().flat_map(|word| text.match_indices(word.as_str()));
        found.any(|(at, _)| text.get(..at).is_some_and(|it| !it.ends_with(char::is_alphabetic)))
    }

    /// The folder that it is offered for: the one that is named for it, if all that suits is there.
    fn folder(&self, mount: &str, documents: &[(String, String)]) -> Option<String> {
        let loose = documents.iter().filter(|(path, _)| path.matches('/').count() == 1);
        if self.words.is_empty() {
            return (!documents.is_empty() && loose.count() >= self.loose)
                .then(|| mount.to_owned());
        }
        let suiting =
            documents.iter().filter(|(path, start)| self.suits(path) || self.suits(start));
        let suiting: Vec<_> = suiting.map(|(path, _)| path).collect();
        let first = suiting.first()?;
        let mut above = first.match_indices('/').filter_map(|(at, _)| first.get(..=at));
        let holds_all = |folder: &&str| suiting.iter().all(|path| path.starts_with(folder));
        let named = above.find(|folder| self.suits(folder) && holds_all(folder));
        Some(named.map_or(mount, |it| it.trim_end_matches('/')).to_owned())
    }
}

/// Each document's path, with its beginning if it is among the samples.
fn documents(reader: &Reader, folder: &Folder, templates: &Templates) -> Vec<(String, String)> {
    let mut files = Vec::from_iter(folder.list().map(|it| it.files).unwrap_or_default());
    files.retain(|(_, file)| {
        let ending = file.path.extension().unwrap_or_default().to_ascii_lowercase();
        templates.documents.split(' ').any(|it| ending == it)
    });
    let step = files.len().div_ceil(SAMPLES).max(1);
    let read = files.into_iter().enumerate().map(|(index, (path, file))| {
        let is_sample = index % step == 0
            && file.stamp.is_ok_and(|it| it.size <= MAX_SAMPLE_BYTES)
            && !templates.jobs.iter().any(|job| job.suits(&path));
        let start = is_sample.then(|| reader.beginning(&path, SAMPLE_CHARS)).flatten();
        (path, start.unwrap_or_default())
    });
    read.collect()
}

pub fn answer(city: &mut Effects, agent: &str, reply: Returns<Vec<JobOffer>>) -> Result<Reply> {
    let agent = city.refresh().agent(agent)?.clone();
    let mounts = agent.mounts.iter().filter(|it| it.kind == MountKind::Folder && !it.missing);
    let folders: Vec<_> = mounts.map(|mount| Folder::whole(mount, city.hidden())).collect();
    let kept: Vec<_> = city.recorded()?.routines.iter().map(|it| it.plan.clone()).collect();
    let reader = city.library().reader(agent.mounts);
    later(move || {
        let templates: Templates = serde_json::from_str(JOBS).map_err(Error::internal)?;
        let held = folders.iter().map(|it| (it.name(), documents(&reader, it, &templates)));
        let (held, mut offers) = (held.collect::<Vec<_>>(), Vec::new());
        for template in &templates.jobs {
            let Template { title, about, text, columns, .. } = template;
            let offered = held.iter().filter_map(|(mount, documents)| {
                let folder = template.folder(mount, documents)?;
                let is_kept = kept
                    .iter()
                    .any(|it| it.folder.as_deref() == Some(&folder) && *it.text == **text);
                let files =
                    documents.iter().filter(|it| it.0.starts_with(&format!("{folder}/"))).count();
                (!is_kept).then(|| (template.suits(&folder), files, folder))
            });
            // A folder that is named for the job comes before a larger one.
            let Some((_, files, folder)) = offered.max() else { continue };
            let job = match columns.is_empty() {
                true => OfferedJob::Question { text: text.replace("{folder}", &folder) },
                false => OfferedJob::Routine {
                    plan: read_input(json!({ "kind": "register", "every": "file", "text": text,
                        "agents": [agent.slug], "folder": folder, "columns": columns }))?,
                },
            };
            let (title, about, files) = (title.clone(), about.clone(), files as u32);
            offers.push(JobOffer { title, about, folder, files, job });
        }
        offers.truncate(MAX_OFFERS);
        reply.with(offers)
    })
}
