//! The owner's view of the guidance: listing it, reading it and changing it.

use std::collections::BTreeSet;

use city_protocol::knowledge::{AddGuide, Guide, GuideTitle, SetGuide, Topic};
use sha2::{Digest, Sha256};

use super::{
    CityFiles,
    prose::{self, GOAL_HEADING, Prose},
};
use crate::{
    catalogue::{DOMAINS, GuideFolder, ROLES, catalogue},
    flat::FlatFile,
    prelude::*,
};

const INSTRUCTIONS: &str = include_str!("../../../../../templates/city/AGENTS.md");

#[derive(Clone)]
enum Subject {
    Instructions,
    Goal,
    Domain(Slug),
    Role(Slug),
}

impl Subject {
    fn shipped(&self) -> Option<String> {
        match self {
            Self::Instructions => Some(INSTRUCTIONS.to_owned()),
            Self::Goal => None,
            Self::Domain(id) => Some(DOMAINS.shipped(id)?.text()),
            Self::Role(id) => Some(ROLES.shipped(id)?.text()),
        }
    }
}

impl CityFiles {
    /// The folders that hold domains and roles, whether they exist or not.
    pub fn guide_folders(&self) -> [PathBuf; 2] {
        [&DOMAINS, &ROLES].map(|guides| self.folder_of(guides))
    }

    /// Those that City Hall ships, in its order, then the city's own.
    pub fn guides(&self) -> Vec<GuideTitle> {
        let domains = catalogue().domains.iter().map(|domain| domain.id.clone());
        let domains = self.ids_in(&DOMAINS, domains.collect()).map(Subject::Domain);
        let roles = self.role_ids().map(Subject::Role);
        let subjects =
            [Subject::Instructions, Subject::Goal].into_iter().chain(domains).chain(roles);
        // One that cannot be read is listed, and says why when it is opened.
        subjects.map(|it| self.title(&it, &self.source(&it).unwrap_or_default())).collect()
    }

    pub fn guide(&self, topic: Topic, id: Option<&Slug>) -> Result<Guide> {
        self.read_guide(&self.subject(topic, id)?)
    }

    pub fn set_guide(&mut self, input: &SetGuide) -> Result<Guide> {
        self.reload();
        let subject = self.subject(input.topic, input.id.as_ref())?;
        let Guide { title, text, version, path, locked, .. } = self.read_guide(&subject)?;
        locked.map_or(Ok(()), Err)?;
        if text == *input.text {
            return self.read_guide(&subject);
        }
        if version != input.version {
            return Err(Error::new(
                Code::Conflict,
                format!("{} was changed elsewhere in the meantime.", names::quoted(&title.name)),
                "Nothing was saved. Compare the two texts, then save again.",
            ));
        }
        if let Subject::Goal = subject {
            let card = self.card.current()?.clone();
            let mut card = card.ok_or_else(|| Error::internal("a writable city has no card"))?;
            prose::set_goal(&mut card.0, &input.text);
            card.0.save()?;
        } else {
            write(&path, &Prose::new(&self.source(&subject)?).with(&input.text))?;
        }
        self.reload();
        self.read_guide(&subject)
    }

    pub fn add_guide(&mut self, input: &AddGuide) -> Result<Guide> {
        let (guides, key, subject): (_, _, fn(Slug) -> Subject) = match input.topic {
            Topic::Domain => (&DOMAINS, "id", Subject::Domain),
            Topic::Role => (&ROLES, "role", Subject::Role),
            topic => {
                let message = format!("The city already has its {topic}.");
                return Err(Error::new(Code::InvalidInput, message, "Add a role or a domain."));
            }
        };
        names::check(&format!("A {}'s name", input.topic), &input.name)?;
        self.reload();
        let mut others = self.guides();
        others.retain(|other| other.topic == input.topic);
        if others.iter().any(|other| names::same(&other.name, &input.name)) {
            let message = format!(
                "There is already a {} called {}.",
                input.topic,
                names::quoted(&input.name)
            );
            return Err(Error::new(Code::Conflict, message, "Edit that one, or use another name."));
        }
        // In city.yml, `product` and `blank` are older names of two shipped domains.
        let id = names::numbered(&names::spoken_slug(&input.name, input.topic.as_str()), |id| {
            ["blank", "product"].contains(&id.as_str())
                || others.iter().any(|other| other.id.as_ref() == Some(id))
        });
        let path = guides.path(&self.city().path, &id);
        self.check_savable(&path)?;

        let mut keys = FlatFile::plain(&path, "");
        keys.set(key, &id);
        keys.set("name", &input.name);
        let summary = input.summary.as_deref().unwrap_or_default();
        keys.set("summary", summary.split_whitespace().collect::<Vec<_>>().join(" "));
        let head = format!("---\n{}---\n", keys.text());
        write(&path, &Prose::new(&head).with(input.text.as_deref().unwrap_or_default()))?;
        self.read_guide(&subject(id))
    }

    fn subject(&self, topic: Topic, id: Option<&Slug>) -> Result<Subject> {
        let id = id.or((topic == Topic::Domain).then_some(&self.city().domain));
        let is_own =
            |guides: &GuideFolder, id| files::is_taken(&guides.path(&self.city().path, id));
        match (topic, id) {
            (Topic::Instructions, None) => Ok(Subject::Instructions),
            (Topic::Goal, None) => Ok(Subject::Goal),
            (Topic::Domain, Some(id)) if DOMAINS.shipped(id).is_some() || is_own(&DOMAINS, id) => {
                Ok(Subject::Domain(id.clone()))
            }
            (Topic::Role, Some(id)) if self.role_ids().any(|known| known == *id) => {
                Ok(Subject::Role(id.clone()))
            }
            (_, Some(id)) => Err(Error::new(
                Code::NotFound,
                format!("This city has no {topic} called `{id}`."),
                "Choose one from the list of what the city knows.",
            )),
            (_, None) => Err(Error::new(Code::InvalidInput, "No role was named.", "Give its id.")),
        }
    }

    fn folder_of(&self, guides: &GuideFolder) -> PathBuf {
        files::folder_of(&guides.path(&self.city().path, &Slug::blank())).to_owned()
    }

    /// A role that an agent has may have no file yet.
    fn role_ids(&self) -> impl Iterator<Item = Slug> {
        let shipped = catalogue().roles.iter().map(|role| &role.id);
        let known = shipped.chain(self.team.everyone().map(|agent| &agent.role));
        self.ids_in(&ROLES, known.cloned().collect()).filter(|id| *id != Slug::blank())
    }

    fn ids_in(&self, guides: &GuideFolder, known: Vec<Slug>) -> impl Iterator<Item = Slug> + use<> {
        let entries = self.folder_of(guides).read_dir().into_iter().flatten().flatten();
        let own: BTreeSet<Slug> = entries
            .filter_map(|entry| entry.file_name().to_str()?.strip_suffix(".md")?.parse().ok())
            .collect();
        let mut seen = BTreeSet::new();
        known.into_iter().chain(own).filter(move |id| seen.insert(id.clone()))
    }

    fn path_of(&self, subject: &Subject) -> PathBuf {
        let city = &self.city().path;
        match subject {
            Subject::Instructions => city.join("AGENTS.md"),
            Subject::Goal => self.card_path(),
            Subject::Domain(id) => DOMAINS.path(city, id),
            Subject::Role(id) => ROLES.path(city, id),
        }
    }

    fn readers(&self, subject: &Subject) -> Vec<Slug> {
        let readers = self.team.everyone().filter(|agent| match subject {
            Subject::Instructions | Subject::Goal => true,
            Subject::Domain(id) => *id == self.city().domain,
            Subject::Role(id) => *id == agent.role,
        });
        readers.map(|agent| agent.slug.clone()).collect()
    }

    /// The city's file, or the shipped one that it will be given when it first needs it.
    fn source(&self, subject: &Subject) -> Result<String> {
        let path = self.path_of(subject);
        if files::is_taken(&path) {
            return flat::read_to_edit(&path).map_err(|fault| flat::damaged(&fault));
        }
        let shipped = subject.shipped().unwrap_or_default();
        // The owner removed a file that is in use, so its readers are told nothing.
        Ok(if self.readers(subject).is_empty() { shipped } else { Prose::new(&shipped).with("") })
    }

    fn title(&self, subject: &Subject, source: &str) -> GuideTitle {
        let prose = Prose::new(source);
        let shelved = |topic, id: &Slug| {
            let name = prose.key("name").unwrap_or_else(|| id.to_string());
            (topic, Some(id.clone()), name, prose.key("summary").unwrap_or_default())
        };
        let single = |topic, name: &str, summary: &str| (topic, None, name.into(), summary.into());
        let (topic, id, name, summary) = match subject {
            Subject::Instructions => single(
                Topic::Instructions,
                "Standing instructions",
                "How you want everyone to work, whatever the task.",
            ),
            Subject::Goal => single(Topic::Goal, "Goal", "What the city works towards."),
            Subject::Domain(id) => shelved(Topic::Domain, id),
            Subject::Role(id) => shelved(Topic::Role, id),
        };
        GuideTitle { topic, id, name, summary, readers: self.readers(subject) }
    }

    fn read_guide(&self, subject: &Subject) -> Result<Guide> {
        let (path, source) = (self.path_of(subject), self.source(subject)?);
        let text = if let Subject::Goal = subject {
            self.card.current()?;
            self.team.goal.strip_prefix(GOAL_HEADING).unwrap_or(&self.team.goal).to_owned()
        } else {
            Prose::new(&source).text()
        };
        Ok(Guide {
            title: self.title(subject, &source),
            version: hex::encode(&Sha256::digest(&text)[..12]),
            original: subject.shipped().map(|file| Prose::new(&file).text()),
            locked: self.check_savable(&path).err(),
            text,
            path,
        })
    }

    fn check_savable(&self, path: &Path) -> Result<()> {
        self.check_writable()?;
        let mut within = path.ancestors().take_while(|part| *part != self.city().path);
        within.find(|part| part.is_symlink()).map_or(Ok(()), |link| {
            Err(Error::new(
                Code::ReadOnly,
                format!(
                    "{} is a link to somewhere else, so it is not changed here.",
                    link.display()
                ),
                "Edit it where it really is, or put a copy in the link's place.",
            ))
        })
    }
}

fn write(path: &Path, text: &str) -> Result<()> {
    files::create_real_folder(files::folder_of(path))?;
    files::write(path, text.as_bytes())
}
