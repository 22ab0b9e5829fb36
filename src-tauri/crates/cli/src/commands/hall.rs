//! Opening the Hall.

use std::{
    env,
    path::PathBuf,
    process::{Command, Stdio},
};

use city_client::Client;
use city_protocol::{
    CityId, Error, Result, city::OpenBrowser, commands::CoreBrowser, frame::variable,
};
use clap::Args;
use serde::Serialize;

use crate::{
    context::{Context, setting},
    paths,
    report::Report,
};

#[derive(Debug, Default, Args)]
pub struct Hall {
    /// Open it in a browser, even where the window could open
    #[arg(long)]
    browser: bool,
    /// Open nothing, and print an address that works once
    #[arg(long, conflicts_with = "browser")]
    no_browser: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Opened {
    Window(PathBuf),
    Url(String),
}

impl Hall {
    pub async fn run(self, context: &Context) -> Result<Report> {
        context.require_owner("open the Hall")?;
        let client = context.client().await?;
        let city = context.city_if_any(&client).await?;
        let (opened, text) = self.open(context, &client, city.map(|city| city.id)).await?;
        Report::new(&opened, text)
    }

    /// Gives what it opened, and what to say of it.
    pub async fn open(
        &self,
        context: &Context,
        client: &Client,
        city: Option<CityId>,
    ) -> Result<(Opened, String)> {
        let name = format!("city-hall{}", env::consts::EXE_SUFFIX);
        let window = paths::this_program()?.with_file_name(name);
        if !self.browser && !self.no_browser && window.is_file() && has_display() {
            let mut command = Command::new(&window);
            command.args(city.iter().flat_map(|city| ["--city", city.as_str()]));
            command.env(variable::HOME, &context.home).stdout(Stdio::null()).stderr(Stdio::null());
            city_client::spawn_detached(&mut command)
                .map_err(|cause| Error::io("start", &window, cause))?;
            return Ok((Opened::Window(window), "City Hall is opening.".to_owned()));
        }

        let url = client.call::<CoreBrowser>(&OpenBrowser { city }).await?.url;
        let text = if self.no_browser {
            url.clone()
        } else if open::that_detached(&url).is_ok() {
            format!("The Hall is opening in your browser. If it does not, go to:\n{url}")
        } else {
            format!("No browser could be started. Open this address, which works once:\n{url}")
        };
        Ok((Opened::Url(url), text))
    }
}

fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(|name| setting(name).is_some())
}
