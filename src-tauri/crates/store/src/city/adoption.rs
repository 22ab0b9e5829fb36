//! A city that was made elsewhere: taking it over, and what its owner has yet to see in it.

use city_protocol::{
    adoption::{Finding, FindingKind},
    agent::Runtime,
    backup::BackupReason,
    permission::{Approvals, Grant},
};

use super::CityFiles;
use crate::{
    Seen,
    card::Card,
    flat::{FlatFile, damaged},
    founding, original,
    prelude::*,
    seen::finding,
    settings::{ADOPTED, FORMAT},
    workspace,
};

/// What adoption did to the mounts.
const NOTES: &str = "adoption.json";
/// Where the original tool looks for repositories unless it is told otherwise.
const CODE: &str = "~/codigo";

impl CityFiles {
    pub fn awaits_adoption(&self) -> bool {
        self.settings.good.awaits_adoption()
    }

    /// Backs up a city of the original tool, then adds our keys to its files. From then on a link
    /// in a workspace grants nothing. `code` is where its repositories are.
    pub fn adopt(&mut self, code: Option<&Path>) -> Result<()> {
        self.reload();
        let mut settings = self.settings.current()?.clone();
        settings.check_movable()?;
        let (card, notes) = self.original_card(code).map_err(|fault| damaged(&fault))?;
        self.home.back_up(self.city(), BackupReason::Adoption)?;

        Seen::mark_foreign(&self.private_folder())?;
        // If the card is there already, so are the notes of the attempt that wrote it.
        let mut all = self.notes();
        all.retain(|note| !notes.contains(note));
        all.extend(notes);
        let json = serde_json::to_vec(&all).map_err(Error::internal)?;
        files::write_private(&self.private_folder().join(NOTES), &json)?;
        if fs::read(self.card_path()).ok() != Some(card.0.text().into_bytes()) {
            card.0.save()?;
        }
        let city = settings.city;
        settings.file.set("id", &city.id);
        if settings.file.get("owner").is_none() {
            settings.file.set("owner", &city.owner);
        }
        settings.file.set(ADOPTED, jiff::Timestamp::now().strftime("%Y-%m-%d"));
        settings.file.set("format", FORMAT);
        settings.file.save()?;
        self.reload();
        Ok(())
    }

    /// The card as adoption would leave it.
    pub(super) fn original_card(
        &self,
        code: Option<&Path>,
    ) -> Result<(Card, Vec<Finding>), city_protocol::city::Fault> {
        let (path, city) = (self.card_path(), self.city());
        // The tool writes the card only once its set-up is finished.
        let text = match files::is_taken(&path) {
            true => original::read_card(&path)?,
            false => founding::blank_card(city),
        };
        let mut card = Card(FlatFile::fenced(&path, &text)?);
        let code = code.unwrap_or(Path::new(CODE));
        let notes = original::mounts::take_in(&mut card, &city.path, code, &self.bounds())?;
        Ok((card, notes))
    }

    /// Whether City Hall on this computer did not make the city, so that its card is not trusted.
    pub fn is_foreign(&self) -> bool {
        let (id, private) = (&self.city().id, self.private_folder());
        let is_unknown = || !private.exists() && !self.home.has_founded(id);
        !self.city().demo
            && (self.settings.good.is_inherited()
                || Seen::read(&private).is_foreign()
                || is_unknown())
    }

    /// Says whether the city is foreign, and remembers that before its private folder is made.
    pub fn arrive(&self) -> Result<bool> {
        let foreign = self.is_foreign();
        if foreign {
            Seen::mark_foreign(&self.private_folder())?;
        }
        Ok(foreign)
    }

    /// What the owner has yet to see in a foreign city. What holds an agent comes first.
    pub fn findings(&self) -> Vec<Finding> {
        let mut notes = self.notes();
        notes.retain(|note| {
            let Ok(agent) = self.agent(note.agent.as_str()) else { return false };
            let is_mounted = agent.mounts.iter().any(|mount| mount.target == *note.text);
            is_mounted == (note.kind == FindingKind::Adopted)
        });
        let seen = Seen::read(&self.private_folder());
        let all = self.team.everyone().flat_map(|agent| [claims(agent), self.planted(agent)]);
        let all = all.flatten().chain(notes);
        all.filter(|finding| !seen.has(&finding.id)).collect()
    }

    /// What in an agent's workspace its runtime would obey. No caged agent can change these files.
    /// An external agent's count too, or giving it a runtime would pass for having seen them.
    fn planted(&self, agent: &Agent) -> Vec<Finding> {
        let what = "Its AI app may run what this file says. To refuse it, delete the file.";
        let found = workspace::runtime_settings(&self.city().path, &agent.slug).into_iter();
        let shown = found.map(|(file, text)| format!("{}\n{text}", file.display()));
        shown.map(|text| finding(agent, FindingKind::Command, what, text)).collect()
    }

    fn notes(&self) -> Vec<Finding> {
        let stored = fs::read(self.private_folder().join(NOTES)).unwrap_or_default();
        serde_json::from_slice(&stored).unwrap_or_default()
    }

    fn private_folder(&self) -> PathBuf {
        self.home.private_folder(&self.city().id)
    }

    /// Refuses to start an agent with anything that the owner has not seen.
    pub fn check_seen(&self, agent: &Agent) -> Result<()> {
        if !self.findings().iter().any(|it| it.holds && it.agent == agent.slug) {
            return Ok(());
        }
        Err(Error::new(
            Code::Forbidden,
            format!(
                "{} has not been started: it came to {} with a command line or a permission that \
                 you have not seen.",
                agent.name,
                names::quoted(&self.city().name)
            ),
            "Look it over in the city's settings, or with `agents-city adoption`.",
        ))
    }
}

impl Home {
    /// Refuses a command line that waits to be seen in one of the cities, or in `also`.
    pub fn check_runtime_seen(&self, runtime: &Runtime, also: Option<&str>) -> Result<()> {
        let Some(command) = command_of(runtime) else { return Ok(()) };
        let cities = self.cities().0.into_iter().chain(also.and_then(|it| self.find(it).ok()));
        let opened = cities.filter_map(|city| self.open_city(&city).ok());
        for files in opened.filter(CityFiles::is_foreign) {
            for unseen in files.findings().iter().filter(|finding| finding.text == command) {
                files.check_seen(files.agent(unseen.agent.as_str())?)?;
            }
        }
        Ok(())
    }
}

fn command_of(runtime: &Runtime) -> Option<&str> {
    match runtime {
        Runtime::Acp(command) | Runtime::Terminal(command) => Some(command),
        _ => None,
    }
}

/// All on an agent's card that runs something, or that reaches past its mounts.
fn claims(agent: &Agent) -> Vec<Finding> {
    let command = |what: &str, text: &str| finding(agent, FindingKind::Command, what, text.into());
    let permission = |what: &str, text| finding(agent, FindingKind::Permission, what, text);
    let runs = command_of(&agent.runtime).map(|line| command("It runs this command.", line));
    let grants = agent.grants.iter().map(|grant| match grant {
        Grant::Server { command: line, .. } => command("It starts this tool server.", line),
        Grant::Variable { name } => permission("It is given this variable of yours.", name.clone()),
        Grant::Folder { path } => {
            permission("It can change this folder.", path.display().to_string())
        }
        Grant::Socket { path } => permission("It can use this socket.", path.display().to_string()),
        Grant::Host { host } => permission("It can send what it reads to this host.", host.clone()),
        Grant::Local { address } => permission("It can reach this local address.", address.clone()),
        Grant::Registries => permission("It can reach the common package registries.", "".into()),
    });
    let always = (agent.always.iter())
        .map(|it| permission("It does this without asking.", format!("{} {}", it.kind, it.place)));
    let uncaged = (!agent.caged).then(|| {
        permission("It works outside the cage, with your power over this computer.", "".into())
    });
    let free = (agent.approvals == Some(Approvals::Free))
        .then(|| permission("It runs commands and changes files without asking.", "".into()));
    let never = (agent.approvals == Some(Approvals::Never)).then(|| {
        permission("It never asks, even before it sends what it reads to any host.", "".into())
    });
    runs.into_iter().chain(grants).chain(always).chain(uncaged).chain(free).chain(never).collect()
}
