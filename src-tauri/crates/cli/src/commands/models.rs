//! The models that read scans and find passages by their meaning.

use std::{
    io::{self, IsTerminal},
    path::PathBuf,
    time::Duration,
};

use city_client::Client;
use city_protocol::{
    Code, Error, Nothing, Result,
    commands::{ModelsCancel, ModelsChoose, ModelsFetch, ModelsRemove, ModelsStatus},
    models::{self, ChooseModels, ModelsDownload, ModelsSource},
};
use clap::Subcommand;

use crate::{
    context::Context,
    layout::labelled,
    paths,
    report::{Format, Report, tell},
};

const BETWEEN_LOOKS: Duration = Duration::from_millis(200);

#[derive(Debug, Default, Subcommand)]
#[command(defer = true)]
pub enum Models {
    /// Show which models are there
    #[default]
    Status,
    /// Download those that are missing, after a question that gives their size
    Download {
        /// Do not ask
        #[arg(long)]
        yes: bool,
    },
    /// Take the models from a folder, with no download
    Use {
        /// It holds `scans` and `meanings`. Without one, City Hall's own folder is used again
        folder: Option<PathBuf>,
    },
    /// Delete the models that were downloaded
    Remove,
}

impl Models {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let models = match self {
            Self::Status => client.call::<ModelsStatus>(&Nothing {}).await?,
            Self::Download { yes } => download(&client, yes, context.format).await?,
            Self::Use { folder } => {
                let folder = folder.as_deref().map(paths::absolute).transpose()?;
                client.call::<ModelsChoose>(&ChooseModels { folder }).await?
            }
            Self::Remove => client.call::<ModelsRemove>(&Nothing {}).await?,
        };
        let state = |is_there| Some(if is_there { "ready" } else { "missing" }.to_owned());
        let facts = labelled([
            ("Scans", state(models.scans)),
            ("Meanings", state(models.meanings)),
            ("Folder", Some(models.folder.display().to_string())),
        ]);
        let next = match (&models.download, models.lack()) {
            (Some(download), _) => step(download),
            (None, Some(lack)) => format!("{lack} {}", remedy(&models)),
            (None, None) => String::new(),
        };
        Report::new(&models, facts + &next)
    }
}

/// A line for `doctor`.
pub fn summary(models: &models::Models) -> String {
    match models.lack() {
        Some(lack) => format!("{lack} See `agents-city models`."),
        None => "scans are read, and searches heed meaning".to_owned(),
    }
}

fn remedy(models: &models::Models) -> String {
    match models.source {
        ModelsSource::Own => {
            format!("`agents-city models download` fetches {} MB.", megabytes(models.missing_bytes))
        }
        _ => "Put what is missing in that folder.".to_owned(),
    }
}

async fn download(client: &Client, yes: bool, format: Format) -> Result<models::Models> {
    let before = client.call::<ModelsStatus>(&Nothing {}).await?;
    let would_begin = before.source == ModelsSource::Own && before.download.is_none();
    if would_begin && before.missing_bytes > 0 && !yes {
        ask(&before)?;
    }
    let cancel_on_interrupt = async {
        tokio::signal::ctrl_c().await.ok();
        client.call::<ModelsCancel>(&Nothing {}).await
    };
    tokio::select! {
        models = client.call::<ModelsFetch>(&Nothing {}) => models,
        Err(error) = show_progress(client), if format == Format::People => Err(error),
        Err(error) = cancel_on_interrupt => Err(error),
    }
}

fn ask(models: &models::Models) -> Result<()> {
    let size = megabytes(models.missing_bytes);
    let offer = format!("This downloads about {size} MB from {}.", models.host);
    if !io::stdin().is_terminal() {
        return Err(Error::new(Code::InvalidInput, offer, "Add --yes to agree."));
    }
    tell(&format!("{offer} Your files stay on this computer. Go on? [y/N]"));
    let answer = io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    if answer.trim_start().starts_with(['y', 'Y']) {
        return Ok(());
    }
    let hint = "`agents-city models use FOLDER` takes the models from a folder instead.";
    Err(Error::new(Code::WrongState, "Nothing was downloaded.", hint))
}

async fn show_progress(client: &Client) -> Result<()> {
    let mut told = None;
    loop {
        tokio::time::sleep(BETWEEN_LOOKS).await;
        let line = client.call::<ModelsStatus>(&Nothing {}).await?.download.as_ref().map(step);
        if let Some(line) = line.filter(|line| told.as_ref() != Some(line)) {
            tell(told.insert(line));
        }
    }
}

/// It changes with each tenth of the download.
fn step(download: &ModelsDownload) -> String {
    let all = megabytes(download.expected_bytes).max(1);
    format!("Downloading {all} MB: {}%", megabytes(download.received_bytes) * 10 / all * 10)
}

fn megabytes(bytes: u32) -> u32 {
    bytes.div_ceil(1_000_000)
}
