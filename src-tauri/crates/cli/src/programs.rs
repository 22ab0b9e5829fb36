//! Letting another program do this one's work.

use std::{env, path::Path, process::Command};

use city_protocol::{Error, Program, Result};

use crate::report::Report;

/// Gives the whole command line to another of our programs.
pub fn hand_over(program: Program) -> Result<Report> {
    replace_with(Command::new(city_client::find_program(program)?).args(env::args_os().skip(1)))
}

/// This process becomes the other where the system allows, so that whatever stops one stops both.
pub fn replace_with(command: &mut Command) -> Result<Report> {
    #[cfg(unix)]
    let ended = Err(std::os::unix::process::CommandExt::exec(command));
    #[cfg(not(unix))]
    let ended = command.status().map(|status| status.success());
    let well =
        ended.map_err(|cause| Error::io("start", Path::new(command.get_program()), cause))?;
    Ok(Report::silent().passing_if(well))
}
