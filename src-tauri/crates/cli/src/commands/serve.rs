//! Running the core in this process.

use std::{env, io, time::Duration};

use city_core::{Asset, Config};
use city_protocol::{Nothing, Result};
use clap::Args;

use crate::{context::Context, owner, paths, report::Report};

#[derive(Debug, Args)]
pub struct Serve {
    /// Exit after this long with no client and no work
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    idle_exit: u32,
}

impl Serve {
    pub async fn run(self, context: &Context) -> Result<Report> {
        context.require_owner("start the core")?;
        tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();
        city_core::serve(Config {
            home: context.home.clone(),
            user_home: city_client::user_home()?,
            owner: owner::name(),
            program: paths::this_program()?,
            environment: env::vars_os().collect(),
            page: |path| city_page::asset(path).map(|(bytes, mime)| Asset { bytes, mime }),
            idle_exit: Duration::from_secs(self.idle_exit.into()),
        })
        .await?;
        Report::new(&Nothing {}, "")
    }
}
