//! `agents-city-worker`: the child in which the core parses documents, so that a bad one costs
//! only itself.

use std::{env, process::ExitCode};

fn main() -> ExitCode {
    if env::args_os().nth(1).is_none_or(|job| job != "parse-documents") {
        eprintln!("City Hall starts this program by itself. See `agents-city documents --help`.");
        return ExitCode::from(2);
    }
    city_documents::adopt_region(&env::args_os().nth(2).unwrap_or_default().to_string_lossy());
    match city_documents::serve(city_formats::extract) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("A request to parse a document could not be read: {cause}.");
            ExitCode::FAILURE
        }
    }
}
