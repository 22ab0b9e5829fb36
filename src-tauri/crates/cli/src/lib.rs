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
use tokio::runtime::{Builder, Runtime};

pub use crate::commands::Serving;
use crate::{
    commands::Action,
    context::Context,
    line::Line,
    report::{FORMAT, Format, Report},
};

/// All of `agents-city`. Every agent starts an `mcp` of its own, so it has no worker threads, and
/// none of the code for them.
pub fn run_client() -> ExitCode {
    run(|action, context| {
        let runtime = Builder::new_current_thread().enable_all().build_local(Default::default());
        let runtime = runtime.map_err(Error::internal)?;
        let report = runtime.block_on(Box::pin(action.run(context)));
        if report.is_ok() {
            runtime.block_on(context.finish());
        }
        // A read of standard input cannot be cancelled, and must not hold up the exit.
        runtime.shutdown_background();
        report
    })
}

/// All of `agents-city-core`, to which `agents-city` hands its command line. What only this
/// reaches is left out of the client when that is linked.
pub fn run_core(serve: impl AsyncFnOnce(Serving) -> Result<()>) -> ExitCode {
    run(|action, context| {
        let runtime = Runtime::new().map_err(Error::internal)?;
        let report = runtime.block_on(action.run_in_core(context, serve));
        runtime.shutdown_background();
        report
    })
}

fn run(act: impl FnOnce(Action, &Context) -> Result<Report>) -> ExitCode {
    let words: Vec<_> = env::args_os().collect();
    let line = match Line::read(&words) {
        Ok(line) => line,
        Err(usage) => return Format::asked_for_in(&words).print_usage(&usage),
    };
    let (format, context) = (*FORMAT.get_or_init(|| line.format()), Context::new(&line));
    format.print(context.and_then(|context| act(line.action.unwrap_or_default(), &context)))
}
