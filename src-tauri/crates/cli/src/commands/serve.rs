//! Running the core in this process.

use std::{path::PathBuf, time::Duration};

use city_protocol::{Nothing, Result};
use clap::Args;

use crate::{context::Context, owner, report::Report};

#[derive(Debug, Args)]
pub struct Serve {
    /// Exit after this long with no client and no work
    #[arg(long, value_name = "SECONDS", default_value_t = 120)]
    idle_exit: u32,
}

/// What the core takes from its command line.
pub struct Serving {
    pub home: PathBuf,
    pub owner: String,
    pub idle_exit: Duration,
}

impl Serve {
    pub async fn run(
        self,
        context: &Context,
        serve: impl AsyncFnOnce(Serving) -> Result<()>,
    ) -> Result<Report> {
        context.require_owner("start the core")?;
        let idle_exit = Duration::from_secs(self.idle_exit.into());
        serve(Serving { home: context.home.clone(), owner: owner::name(), idle_exit }).await?;
        Report::new(&Nothing {}, "")
    }
}
