//! What holds for all the cities in a home folder.

use city_protocol::{
    Nothing, Result,
    commands::{SettingsGet, SettingsSet},
    machine::ChangeSettings,
};
use clap::Args;

use crate::{
    context::Context,
    layout::{counted, labelled},
    report::Report,
};

#[derive(Debug, Args)]
pub struct Settings {
    /// How many runtimes work at once. The rest queue
    #[arg(long, value_name = "N")]
    max_awake: Option<u32>,
    /// The silence after which a turn shows as stalled
    #[arg(long, value_name = "N")]
    stalled_after_seconds: Option<u32>,
}

impl Settings {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let Self { max_awake, stalled_after_seconds } = self;
        let change = ChangeSettings { max_awake, stalled_after_seconds };
        let client = context.client().await?;
        let settings = match change == ChangeSettings::default() {
            true => client.call::<SettingsGet>(&Nothing {}).await?,
            false => client.call::<SettingsSet>(&change).await?,
        };
        let text = labelled([
            ("Awake at once", Some(counted(settings.max_awake as usize, "runtime"))),
            ("Stalled after", Some(counted(settings.stalled_after_seconds as usize, "second"))),
        ]);
        Report::new(&settings, text)
    }
}
