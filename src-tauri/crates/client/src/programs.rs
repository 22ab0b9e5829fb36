//! Finding our other programs, which are beside this one.

use std::{env, path::PathBuf};

use city_protocol::{Code, Error, Program, Result};

/// The path is made by name, since Linux calls a program "(deleted)" once an upgrade has replaced it.
pub fn find_program(program: Program) -> Result<PathBuf> {
    let this = env::current_exe().map_err(|it| Error::io("find", program.name().as_ref(), it))?;
    // macOS gives the link by which this program was started.
    let this = if this.is_symlink() { this.canonicalize().unwrap_or(this) } else { this };
    let path = this.with_file_name(program.file_name());
    if path.is_file() {
        return Ok(path);
    }
    Err(Error::new(
        Code::Unavailable,
        format!("A part of City Hall is missing: {}.", path.display()),
        "Install City Hall again. Its programs must stay together in one folder.",
    ))
}
