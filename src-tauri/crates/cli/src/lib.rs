//! The command line of `agents-city`, and its MCP server.

mod commands;
mod context;
mod flags;
mod form;
mod help;
mod input;
mod layout;
mod line;
mod mcp;
mod owner;
mod paths;
mod programs;
#[cfg(test)]
mod reference;
mod report;

use std::{env, process::ExitCode};

use city_protocol::{Error, Result};
use tokio::runtime::Builder;

pub use crate::commands::Serving;
use crate::{
    commands::Action,
    context::Context,
    line::Line,
    report::{Format, Report},
};

/// All of `agents-city`. Every agent starts an `mcp` of its own, so it has no worker threads.
pub fn run_client() -> ExitCode {
    run(Builder::new_current_thread(), Action::run)
}

/// All of `agents-city-core`, to which `agents-city` hands its command line. What only this
/// reaches is left out of the client when that is linked.
pub fn run_core(serve: impl AsyncFnOnce(Serving) -> Result<()>) -> ExitCode {
    run(Builder::new_multi_thread(), async |action, context| {
        action.run_in_core(context, serve).await
    })
}

fn run(
    mut runtime: Builder,
    act: impl AsyncFnOnce(Action, &Context) -> Result<Report>,
) -> ExitCode {
    let words: Vec<_> = env::args_os().collect();
    let line = match Line::read(&words) {
        Ok(line) => line,
        Err(usage) => return Format::asked_for_in(&words).print_usage(&usage),
    };
    let format = line.format();
    format.print(Context::new(&line).and_then(|context| {
        let runtime = runtime.enable_all().build().map_err(Error::internal)?;
        let report = runtime.block_on(act(line.action.unwrap_or_default(), &context));
        if report.is_ok() {
            runtime.block_on(context.finish());
        }
        // A read of standard input cannot be cancelled, and must not hold up the exit.
        runtime.shutdown_background();
        report
    }))
}
