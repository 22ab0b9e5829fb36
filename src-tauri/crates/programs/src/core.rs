//! `agents-city-core`: the core, the router's simulation, and the commands of whoever runs a relay.

use std::{env, io, process::ExitCode};

use city_cli::Serving;
use city_client::find_program;
use city_core::{Asset, Config};
use city_protocol::{Program, Result};

fn main() -> ExitCode {
    city_cli::run_core(serve)
}

async fn serve(Serving { home, owner, idle_exit }: Serving) -> Result<()> {
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();
    city_core::serve(Config {
        home,
        user_home: city_client::user_home()?,
        owner,
        program: find_program(Program::Client)?,
        runner: find_program(Program::Runner)?,
        worker: find_program(Program::Worker)?,
        environment: env::vars_os().collect(),
        page: |path| city_page::asset(path).map(|(bytes, mime)| Asset { bytes, mime }),
        idle_exit,
    })
    .await
}
