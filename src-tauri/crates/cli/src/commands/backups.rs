//! Resetting, restoring, exporting and importing cities.

use std::path::PathBuf;

use city_client::Client;
use city_protocol::{
    Code, Error, Nothing, Result, Text,
    backup::{
        CityReset, ImportCity, ImportPreview, MovedMount, PlacedCity, PreviewImport, ResetCity,
        RestoreBackup, WantedMount,
    },
    commands::{
        AdoptionGet, BackupsList, BackupsRestore, CitiesExport, CitiesImport, CitiesPreview,
        CitiesReset,
    },
};
use clap::{Args, Subcommand};

use crate::{
    context::Context,
    flags::{Flags, Spellings, spelt},
    layout::{counted, indented, joined, local, table},
    paths,
    report::Report,
};

#[derive(Debug, Subcommand)]
#[command(defer = true)]
pub enum Commands {
    /// Empty a city of its agents and history, after a backup. What they had mounted is not touched
    Reset {
        /// The selected city unless given
        #[arg(value_name = "CITY")]
        which: Option<String>,
        /// Say what would happen, and change nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// List the backups that were taken before a reset, a restore, an import or an adoption
    Backups,
    /// Put a city back as a backup has it. What it holds now becomes another backup
    Restore {
        /// A backup's name or path, or a city for its newest. The selected city unless given
        #[arg(value_name = "BACKUP|CITY")]
        which: Option<String>,
    },
    /// Write a city to one zip, as a backup or as a template of its team
    Export(Flags<CitiesExport>),
    /// Make a city from an exported zip
    Import(Import),
}

spelt! {
    CitiesExport(to.path("FILE").default_value(".").help("The file to make, or the folder to make it in")) {
        template.help("Only the team and its guidance, with no history, path or secret"),
        overwrite.help("Replace a file that is there"),
    }
}

#[derive(Debug, Args)]
pub struct Import {
    /// The zip that `export` made
    file: PathBuf,
    /// Say what it holds and which mounts it needs, and change nothing
    #[arg(long)]
    dry_run: bool,
    /// The new city's name
    #[arg(long, conflicts_with = "replace")]
    name: Option<Text>,
    /// Put a backup in the place of the city that it was taken from, and not beside it
    #[arg(long)]
    replace: bool,
    /// Where a mount now is. OLD is its former path, or the last name in that
    #[arg(long, value_name = "OLD=NEW")]
    mount: Vec<String>,
    /// Leave a mount out
    #[arg(long, value_name = "OLD")]
    without: Vec<String>,
    /// Take every other mount from its former path, if this computer has that
    #[arg(long)]
    same_places: bool,
}

impl Commands {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let about = |which: &str| Ok::<_, Error>(client.in_city(paths::city(which)?));
        match self {
            Self::Reset { which, dry_run } => {
                let client = which.as_deref().map_or(Ok(client.clone()), about)?;
                let done =
                    client.call::<CitiesReset>(&ResetCity { dry_run: Some(dry_run) }).await?;
                Report::new(&done, emptied(&done))
            }
            Self::Backups => {
                let backups = client.call::<BackupsList>(&Nothing {}).await?;
                let rows = backups.iter().map(|it| {
                    [
                        it.name.clone(),
                        it.city_name.clone(),
                        it.reason.to_string(),
                        local(it.taken_at),
                    ]
                });
                let headings = ["Backup", "City", "Before", "Taken"];
                Report::new(&backups, table(headings, rows, "There is no backup yet."))
            }
            Self::Restore { which } => {
                let backups = client.call::<BackupsList>(&Nothing {}).await?;
                let path = which.as_ref().and_then(|it| std::fs::canonicalize(it).ok());
                let named = backups.into_iter().find(|backup| {
                    which.as_ref() == Some(&backup.name)
                        || path.is_some() && path == backup.path.canonicalize().ok()
                });
                let city = which.as_deref().filter(|_| named.is_none());
                let client = city.map_or(Ok(client.clone()), about)?;
                let backup = named.and_then(|it| it.path.to_str()?.parse().ok());
                let placed = client.call::<BackupsRestore>(&RestoreBackup { backup }).await?;
                arrived("Restored", &placed, &client).await
            }
            Self::Export(it) => {
                let done = it.send(&client).await?;
                let holds = match done.template {
                    true => "It holds the team and its guidance.",
                    false => "It holds every conversation and decision, so keep it private.",
                };
                let (path, left_out) = (done.path.display(), done.left_out.join("\n"));
                Report::new(&done, format!("Saved {path}.\n{holds}\n{left_out}"))
            }
            Self::Import(import) => import.run(&client).await,
        }
    }
}

impl Import {
    async fn run(self, client: &Client) -> Result<Report> {
        let file = paths::absolute(&self.file)?;
        let preview = client.call::<CitiesPreview>(&PreviewImport { file: file.clone() }).await?;
        if self.dry_run {
            return Report::new(&preview, previewed(&preview));
        }
        let mounts = self.answers(&preview.mounts)?;
        let input = ImportCity { file, name: self.name, replace: Some(self.replace), mounts };
        arrived("Imported", &client.call::<CitiesImport>(&input).await?, client).await
    }

    fn answers(&self, wanted: &[WantedMount]) -> Result<Vec<MovedMount>> {
        let refuse = |message: String| {
            let hint = format!(
                "Give --mount OLD=NEW or --without OLD for each mount, or --same-places. It had:\n{}",
                indented(&listed(wanted))
            );
            Error::new(Code::InvalidInput, message, hint.trim_end())
        };
        let called = |old: &str| {
            let named: Vec<_> = wanted.iter().filter(|it| it.name == old).collect();
            let only = named.first().copied().filter(|_| named.len() == 1);
            wanted.iter().find(|it| it.was == old).or(only).map(|it| it.was.clone())
        };
        let unknown = |given| refuse(format!("`{given}` does not name one of its mounts."));
        let mut answers = Vec::new();
        for given in &self.mount {
            // Either path may hold a `=` of its own.
            let mut cuts = given.match_indices('=').map(|(at, _)| given.split_at(at));
            let cut = cuts.find_map(|(old, new)| Some((called(old)?, new.strip_prefix('=')?)));
            let (was, now) = cut.ok_or_else(|| unknown(given))?;
            answers.push(MovedMount { was, now: Some(paths::absolute(now.as_ref())?) });
        }
        for given in &self.without {
            answers
                .push(MovedMount { was: called(given).ok_or_else(|| unknown(given))?, now: None });
        }
        for WantedMount { was, found, .. } in wanted {
            if answers.iter().all(|answer| answer.was != *was) {
                let now = found.clone().filter(|_| self.same_places);
                let now = now.ok_or_else(|| refuse(format!("Where is {was} now?")))?;
                answers.push(MovedMount { was: was.clone(), now: Some(now) });
            }
        }
        Ok(answers)
    }
}

fn listed(mounts: &[WantedMount]) -> String {
    let rows = mounts.iter().map(|mount| {
        let here = if mount.found.is_some() { "yes" } else { "no" };
        [mount.was.clone(), mount.access.to_string(), joined(&mount.agents), here.to_owned()]
    });
    table(["Mount", "Access", "Agents", "Found here"], rows, "It has no mounts.")
}

fn previewed(preview: &ImportPreview) -> String {
    let ImportPreview { name, template, exported_at, agents, mounts, clash } = preview;
    let sort = if *template { "A team template" } else { "A backup" };
    let clash = clash.as_ref().map(|city| format!(" With --replace it replaces {}.", city.name));
    format!(
        "{sort} of {}, with {}. It would become {name}.{}\n{}",
        local(*exported_at),
        counted(agents.len(), "agent"),
        clash.unwrap_or_default(),
        listed(mounts),
    )
}

fn emptied(reset: &CityReset) -> String {
    let CityReset { city, dry_run, agents, committees, untouched, backup } = reset;
    let what = format!(
        "{}, {} and all conversations and tasks of {} to a backup in {}",
        counted(agents.len(), "agent"),
        counted(*committees as usize, "committee"),
        city.name,
        backup.display(),
    );
    let mut text = match dry_run {
        true => format!("A reset would move {what}. Nothing was changed.\n"),
        false => format!("Moved {what}.\n`agents-city restore {}` brings them back.\n", city.slug),
    };
    if !untouched.is_empty() {
        let paths: Vec<_> = untouched.iter().map(|path| path.display().to_string()).collect();
        text += &format!("Not touched:\n{}", indented(&paths.join("\n")));
    }
    text
}

async fn arrived(how: &str, placed: &PlacedCity, client: &Client) -> Result<Report> {
    let PlacedCity { city, backup, paused } = placed;
    let run = |command| format!("`agents-city {command} --city {}`", city.slug);
    let mut lines = vec![format!("{how} {} in {}.", city.name, city.path.display())];
    lines.extend(backup.as_ref().map(|it| format!("What it held is in {}.", it.display())));
    let adoption = client.in_city(city.id.as_str()).call::<AdoptionGet>(&Nothing {}).await;
    if adoption.is_ok_and(|adoption| adoption.findings.iter().any(|finding| finding.holds)) {
        lines.push(format!("Some agents wait until you have seen {}.", run("adoption")));
    }
    lines.extend(paused.then(|| format!("It is paused until {}.", run("resume"))));
    Report::new(placed, lines.join("\n"))
}
