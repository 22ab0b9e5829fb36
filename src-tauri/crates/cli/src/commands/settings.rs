//! What holds for all the cities in a home folder.

use city_protocol::{
    Nothing, Result,
    commands::{SettingsGet, SettingsSet},
};

use crate::{
    context::Context,
    flags::{Flags, spelt},
    layout::{counted, labelled},
    report::Report,
};

spelt! {
    SettingsSet() {
        max_awake.help("How many runtimes work at once. The rest queue"),
        stalled_after_seconds.help("The silence after which a turn shows as stalled"),
    }
}

impl Flags<SettingsSet> {
    pub async fn run(self, context: &Context) -> Result<Report> {
        let client = context.client().await?;
        let settings = match self.is_empty() {
            true => client.call::<SettingsGet>(&Nothing {}).await?,
            false => self.send(&client).await?,
        };
        let text = labelled([
            ("Awake at once", Some(counted(settings.max_awake as usize, "runtime"))),
            ("Stalled after", Some(counted(settings.stalled_after_seconds as usize, "second"))),
        ]);
        Report::new(&settings, text)
    }
}
