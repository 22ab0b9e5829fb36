//! Opening the Hall.

use std::{
    path::PathBuf,
    process::{Command, Stdio},
};

use city_client::Client;
use city_protocol::{
    CityId, Code, Error, Program, Result, city::OpenBrowser, commands::CoreBrowser, frame::variable,
};
use clap::Args;
use serde::Serialize;

use crate::{
    context::{Context, setting},
    paths,
    report::{Format, Report},
};

#[derive(Debug, Default, Args)]
pub struct Visit {
    #[command(flatten)]
    hall: Hall,
    /// Open it on the map, rather than at the chair's conversation
    #[arg(long)]
    map: bool,
    /// Stands for AGENTS_CITY_HOME, which a shortcut cannot set
    #[arg(long, value_name = "DIR")]
    home: Option<PathBuf>,
    /// Stands for AGENTS_CITY_USER, which a shortcut cannot set
    #[arg(long, value_name = "NAME")]
    owner: Option<String>,
}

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

impl Visit {
    pub async fn run(self, context: &Context) -> Result<Report> {
        context.require_owner("open the Hall")?;
        if self.home.is_some() || self.owner.is_some() {
            return self.run_with_variables(context);
        }
        let client = context.client().await?;
        let by_id = context.city.as_ref().filter(|city| city.starts_with("city_"));
        let city = match (context.city_if_any(&client).await, by_id.and_then(|id| id.parse().ok()))
        {
            // A shortcut outlives its city, and has no terminal in which to say so. The Hall does.
            (Err(error), Some(id)) if error.code == Code::NotFound => Some(id),
            (city, _) => city?.map(|city| city.id),
        };
        let (opened, text) = self.hall.open_at(context, &client, city, self.map).await?;
        Report::new(&opened, text)
    }

    /// The core and the window take both from the environment, so the command runs again in one
    /// that has them.
    fn run_with_variables(self, context: &Context) -> Result<Report> {
        let program = city_client::find_program(Program::Client)?;
        let flags = [
            ("--map", self.map),
            ("--browser", self.hall.browser),
            ("--no-browser", self.hall.no_browser),
            ("--json", context.format == Format::Json),
        ];
        let home = self.home.as_deref().map(paths::absolute).transpose()?;
        let status = Command::new(&program)
            .arg("hall")
            .args(context.city.iter().map(|city| format!("--city={city}")))
            .args(flags.into_iter().filter_map(|(flag, given)| given.then_some(flag)))
            .envs(home.map(|home| (variable::HOME, home)))
            .envs(self.owner.map(|owner| (variable::USER, owner)))
            .status()
            .map_err(|cause| Error::io("start", &program, cause))?;
        Ok(Report::silent().passing_if(status.success()))
    }
}

impl Hall {
    /// Gives what it opened, and what to say of it.
    pub async fn open(
        &self,
        context: &Context,
        client: &Client,
        city: Option<CityId>,
    ) -> Result<(Opened, String)> {
        self.open_at(context, client, city, false).await
    }

    async fn open_at(
        &self,
        context: &Context,
        client: &Client,
        city: Option<CityId>,
        map: bool,
    ) -> Result<(Opened, String)> {
        let map = map && city.is_some();
        let wants_window = !self.browser && !self.no_browser && has_display();
        if wants_window && let Ok(window) = city_client::find_program(Program::Window) {
            let mut command = Command::new(&window);
            command.args(city.iter().flat_map(|city| ["--city", city.as_str()]));
            command.args(map.then_some("--hall"));
            command.env(variable::HOME, &context.home).stdout(Stdio::null()).stderr(Stdio::null());
            city_client::spawn_detached(&mut command)
                .map_err(|cause| Error::io("start", &window, cause))?;
            return Ok((Opened::Window(window), "City Hall is opening.".to_owned()));
        }

        let mut url = client.call::<CoreBrowser>(&OpenBrowser { city }).await?.url;
        url.extend(map.then_some("&focus=map"));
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
