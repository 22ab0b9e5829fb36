//! `seat --agents`: one agent at a time, a line for each answer.
//!
//! Questions go to standard error, so that `--json` still prints one value. An agent is added by
//! one command after its last answer, and then given its skills, so input that ends early leaves
//! no part of an agent behind.

mod folders;

use std::{
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    str::FromStr,
};

use city_client::Client;
use city_protocol::{
    Error, Nothing, Result, Slug, Text,
    agent::{Access, AddAgent, Agent, Kind, NewMount, Runtime},
    city::{City, CreateCity, Role},
    commands::{
        AgentsAdd, CageGet, Catalogue, CitiesCreate, FoldersInspect, RuntimesList, SkillsAdd,
        SkillsList,
    },
    machine::{CageStatus, RuntimeStatus},
    setup::{InspectFolder, Inspection},
    skill::{AddSkill, ListSkills},
};
use tokio::io::{AsyncBufReadExt, BufReader, Lines, Stdin};

use super::{agents, cage, skills};
use crate::{
    context::Context,
    layout::{columns, excerpt, harmless, indented},
    paths,
    report::{Report, tell, tell_error},
};

const KINDS: [(Kind, &str); 3] = [
    (Kind::Code, "works in repositories"),
    (Kind::Knowledge, "works with documents"),
    (Kind::Coordinator, "keeps others' work in step, with no more authority"),
];
const ACCESSES: [(Access, &str); 2] =
    [(Access::Read, "can only read it"), (Access::Write, "can read and change it")];

pub async fn ensure_city(context: &Context, client: &Client) -> Result<()> {
    if context.city_if_any(client).await?.is_none() {
        let name = "home".parse().map_err(Error::internal)?;
        let input = CreateCity { name, domain: None, role: None, runtime: None, goal: None };
        let city = client.call::<CitiesCreate>(&input).await?;
        tell(&format!("You had no city, so `home` was created in {}.", city.path.display()));
    }
    Ok(())
}

pub async fn run(client: &Client, city: &City) -> Result<Report> {
    let catalogue = client.call::<Catalogue>(&Nothing {}).await?;
    let of_domain = catalogue.domains.iter().filter(|domain| domain.id == city.domain);
    // A domain's first role is its chair's.
    let roles = of_domain.flat_map(|domain| domain.roles.iter().skip(1));
    let roles = roles.filter_map(|id| catalogue.roles.iter().find(|role| role.id == *id));
    let mut wizard = Wizard {
        client: client.in_city(city.id.as_str()),
        roles: roles.cloned().collect(),
        runtimes: client.call::<RuntimesList>(&Nothing {}).await?,
        answers: BufReader::new(tokio::io::stdin()).lines(),
        cage: client.call::<CageGet>(&Nothing {}).await?,
        added: Vec::new(),
    };

    tell(&format!(
        "Add agents to {}, one at a time. A city may also have only its chair.",
        city.name
    ));
    match wizard.add_agents().await {
        Ok(()) => {}
        Err(Halt::EndOfInput) => tell("The input ended, so that agent was not added."),
        Err(Halt::Failed(error)) => return Err(error),
    }
    Report::new(&wizard.added, agents::listed(&wizard.added, "No agent was added."))
}

enum Halt {
    EndOfInput,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

struct Wizard {
    client: Client,
    roles: Vec<Role>,
    runtimes: Vec<RuntimeStatus>,
    answers: Lines<BufReader<Stdin>>,
    cage: CageStatus,
    added: Vec<Agent>,
}

impl Wizard {
    async fn add_agents(&mut self) -> Result<(), Halt> {
        loop {
            let name = match self.name("\n1. Name of the next agent (empty to finish)").await {
                Ok(None) | Err(Halt::EndOfInput) => return Ok(()),
                Ok(Some(name)) => name,
                Err(halt) => return Err(halt),
            };
            let agent = AddAgent {
                name,
                kind: Some(self.choose("2. Kind of work", &KINDS).await?),
                role: Some(self.role().await?),
                mounts: self.mounts().await?,
                runtime: Some(self.runtime().await?),
                provider: None,
                model: None,
                effort: None,
                approvals: None,
                tags: Default::default(),
            };
            let skills = self.skills(&agent).await?;
            tell(&format!("\n{}", folders::abilities(&agent.name, &agent.mounts)));
            if let Some(absence) = cage::absence(&self.cage) {
                tell(&format!("Only a cage holds it to that, and there is {absence}."));
            }
            if self.confirm(&format!("Add {}?", agent.name)).await?
                && let Some(added) = self.add(agent).await?
            {
                self.teach(&added, skills).await?;
                self.added.push(added);
            }
        }
    }

    /// A refusal keeps the answers, and offers to change the two that can cause one.
    async fn add(&mut self, mut agent: AddAgent) -> Result<Option<Agent>, Halt> {
        loop {
            match self.client.call::<AgentsAdd>(&agent).await {
                Ok(added) => {
                    tell(&format!("Added {} as `{}`.", added.name, added.slug));
                    return Ok(Some(added));
                }
                Err(refusal) => tell_error(&refusal),
            }
            if !self.confirm("Try again, with another name or other folders?").await? {
                return Ok(None);
            }
            let name = self.name(&format!("Name [{}]", agent.name)).await?;
            agent.name = name.unwrap_or(agent.name);
            if !agent.mounts.is_empty() && !self.confirm("Keep its folders?").await? {
                agent.mounts = self.mounts().await?;
            }
        }
    }

    /// Another path may be given for a skill that is refused. The agent stays either way.
    async fn teach(&mut self, agent: &Agent, sources: Vec<PathBuf>) -> Result<(), Halt> {
        let agent: Text = agent.slug.as_str().parse().map_err(Error::internal)?;
        for src in sources {
            let mut input = AddSkill { agent: agent.clone(), src };
            while let Err(refusal) = self.client.call::<SkillsAdd>(&input).await {
                tell_error(&refusal);
                input.src = match self.ask("Another path (empty to go on)", existing_path).await {
                    Ok(Some(src)) => src,
                    Ok(None) | Err(Halt::EndOfInput) => break,
                    Err(halt) => return Err(halt),
                };
            }
        }
        let skills = self.client.call::<SkillsList>(&ListSkills { agent: Some(agent) }).await?;
        tell(indented(&skills::listed(&skills, "It has no skills.")).trim_end());
        Ok(())
    }

    async fn name(&mut self, question: &str) -> Result<Option<Text>, Halt> {
        self.ask(question, |name| (!name.is_empty()).then(|| name.parse()).transpose()).await
    }

    async fn role(&mut self) -> Result<Slug, Halt> {
        let blank = (Slug::blank(), "no guidance".to_owned());
        let roles = self.roles.iter().map(|role| (role.id.clone(), excerpt(&role.summary)));
        let roles: Vec<_> = [blank].into_iter().chain(roles).collect();
        self.choose("3. Role, from this domain or by the id of any other", &roles).await
    }

    async fn mounts(&mut self) -> Result<Vec<NewMount>, Halt> {
        tell("\n4. Folders: any repositories, worktrees, document folders and files that it uses");
        let mut mounts: Vec<NewMount> = Vec::new();
        while let Some(path) = self.ask("Path (empty to go on)", any_path).await? {
            let Some(found) = self.inspect(path, Access::Read).await else { continue };
            folders::recognised(&found).iter().for_each(|line| tell(&format!("  {line}")));
            if found.whole.is_some()
                && !self.ask("Give it all the same? [y/N]", yes_or(false)).await?
            {
                continue;
            }
            let access = Some(self.access(&found).await?);
            mounts.retain(|mount| mount.src != found.path);
            mounts.push(NewMount { src: found.path, name: None, access });
        }
        Ok(mounts)
    }

    async fn access(&mut self, found: &Inspection) -> Result<Access, Halt> {
        if let Some(refusal) = &found.read_only {
            tell(&format!("  It can only be read: {}", refusal.message));
            return Ok(Access::Read);
        }
        let access = self.choose("Access", &ACCESSES).await?;
        if access == Access::Write
            && let Some(found) = self.inspect(found.path.clone(), access).await
            && let Some(cover) = found.protection.filter(|cover| !cover.notes.is_empty())
        {
            tell(&format!(
                "  It can only read what Undo cannot cover, until you agree. {}",
                cover.notes.join(" ")
            ));
        }
        Ok(access)
    }

    /// Tells of a refusal, so that another path can be given.
    async fn inspect(&self, path: PathBuf, access: Access) -> Option<Inspection> {
        let quick = Some(access == Access::Write);
        let input = InspectFolder { path, quick, access: Some(access) };
        self.client.call::<FoldersInspect>(&input).await.inspect_err(tell_error).ok()
    }

    async fn runtime(&mut self) -> Result<Runtime, Halt> {
        let choices = |installed: bool, note: &'static str| {
            let found = self.runtimes.iter().filter(move |it| it.path.is_some() == installed);
            found.map(move |it| (it.runtime.clone(), format!("{}, {note}", it.name)))
        };
        let external = (Runtime::External, "joins by itself, through the CLI or MCP".to_owned());
        let runtimes = choices(true, "installed").chain([external]);
        let runtimes: Vec<_> = runtimes.chain(choices(false, "not installed")).collect();
        self.choose("5. Runtime, or acp:COMMAND or terminal:COMMAND for any other", &runtimes).await
    }

    async fn skills(&mut self, agent: &AddAgent) -> Result<Vec<PathBuf>, Halt> {
        if !agent.runtime.as_ref().is_some_and(Runtime::is_named) {
            tell("\n6. Skills: none is installed, since that runtime is not known to read them");
            return Ok(Vec::new());
        }
        tell("\n6. Skills: any folders or zips with a SKILL.md. Only those are installed");
        let mut sources = Vec::new();
        while let Some(src) = self.ask("Path (empty to go on)", existing_path).await? {
            sources.push(src);
        }
        Ok(sources)
    }

    /// Takes a choice's number, any value by its word, or an empty answer for the first choice.
    async fn choose<T>(&mut self, title: &str, choices: &[(T, impl ToString)]) -> Result<T, Halt>
    where
        T: FromStr<Err = String> + ToString + Clone,
    {
        let rows = choices.iter().zip(1..).map(|((value, about), number)| {
            [format!("{number})"), value.to_string(), about.to_string()]
        });
        tell(&format!("\n{title}\n{}", indented(&columns(rows)).trim_end()));
        self.ask("Choose [1]", |answer| {
            let Ok(number) = if answer.is_empty() { "1" } else { answer }.parse::<usize>() else {
                return answer.parse();
            };
            let choice = number.checked_sub(1).and_then(|index| choices.get(index));
            choice.map(|(value, _)| value.clone()).ok_or(format!("there is no choice {number}"))
        })
        .await
    }

    async fn confirm(&mut self, question: &str) -> Result<bool, Halt> {
        self.ask(&format!("{question} [Y/n]"), yes_or(true)).await
    }

    /// Asks until an answer can be read.
    async fn ask<T>(
        &mut self,
        question: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, Halt> {
        loop {
            write!(io::stderr(), "{}: ", harmless(question)).ok();
            let answer = self
                .answers
                .next_line()
                .await
                .map_err(|cause| Error::io("read", Path::new("standard input"), cause))?;
            // A terminal has echoed the end of the line, and nothing else does.
            if answer.is_none() || !io::stdin().is_terminal() {
                tell("");
            }
            match read(answer.ok_or(Halt::EndOfInput)?.trim_start_matches('\u{feff}').trim()) {
                Ok(value) => return Ok(value),
                Err(why) => tell(&format!("That will not do: {why}.")),
            }
        }
    }
}

fn yes_or(unanswered: bool) -> impl Fn(&str) -> Result<bool, String> {
    move |answer| match answer.to_lowercase().as_str() {
        "" => Ok(unanswered),
        "y" | "yes" => Ok(true),
        "n" | "no" => Ok(false),
        _ => Err("answer yes or no".to_owned()),
    }
}

/// Also one with backslashes, which under WSL the core may know.
fn any_path(answer: &str) -> Result<Option<PathBuf>, String> {
    existing_path(answer)
        .or_else(|why| answer.contains('\\').then(|| Some(answer.into())).ok_or(why))
}

/// A path as it is typed, or as a terminal quotes one that is dropped on it.
fn existing_path(answer: &str) -> Result<Option<PathBuf>, String> {
    if answer.is_empty() {
        return Ok(None);
    }
    let unquoted = shell_words::split(answer).ok().filter(|words| words.len() == 1);
    let spellings = [answer.to_owned()].into_iter().chain(unquoted.into_iter().flatten());
    let mut paths = spellings.filter_map(|path| paths::absolute(Path::new(&path)).ok());
    paths.find(|path| path.exists()).map(Some).ok_or(format!("there is nothing at {answer}"))
}
