//! `agents-city`: City Hall on the command line, its core, and its MCP server.

mod commands;
mod context;
mod form;
mod input;
mod layout;
mod line;
mod mcp;
mod owner;
mod paths;
#[cfg(test)]
mod reference;
mod report;

use std::{env, process::ExitCode};

use city_protocol::{Error, Result};
use tokio::runtime;

use crate::{
    commands::Action,
    context::Context,
    line::Line,
    report::{Format, Report},
};

fn main() -> ExitCode {
    let words: Vec<_> = env::args_os().collect();
    #[cfg(target_os = "linux")]
    if let Some(code) = city_core::keeper::serve(&words).or_else(|| city_core::fence::serve(&words))
    {
        return code;
    }
    match Line::read(&words) {
        Ok(line) => line.format().print(run(line)),
        Err(usage) => Format::asked_for_in(&words).print_usage(&usage),
    }
}

fn run(line: Line) -> Result<Report> {
    // Every agent starts an `mcp` of its own, so only the core pays for worker threads.
    let mut runtime = match line.action {
        // It is started with no environment, so it has no home folder to find.
        Some(Action::ParseDocuments) => return commands::parse_documents(),
        Some(Action::Serve(_)) => runtime::Builder::new_multi_thread(),
        _ => runtime::Builder::new_current_thread(),
    };
    let runtime = runtime.enable_all().build().map_err(Error::internal)?;
    let context = Context::new(&line)?;
    let report = runtime.block_on(line.action.unwrap_or_default().run(&context));
    if report.is_ok() {
        runtime.block_on(context.finish());
    }
    // A read of standard input cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    report
}
