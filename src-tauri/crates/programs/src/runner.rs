//! `agents-city-runner`: each runtime's keeper, its cage's fence and seal, and the scripted agent.
//!
//! These run once for each awake agent, so they carry neither the core nor the command line.

use std::{env, error::Error, path::Path, process::ExitCode};

fn main() -> ExitCode {
    let words: Vec<_> = env::args_os().collect();
    #[cfg(target_os = "linux")]
    {
        use city_runtimes::{fence, keeper, seal};
        let served = keeper::serve(&words).or_else(|| fence::serve(&words));
        if let Some(code) = served.or_else(|| seal::serve(&words)) {
            return code;
        }
    }
    if let Some(code) = city_runtimes::needs::serve(&words) {
        return code;
    }
    let script = match &words[..] {
        [_, word, script] if word == "scripted-agent" => Path::new(script),
        _ => {
            eprintln!("City Hall starts this program by itself. See `agents-city --help`.");
            return ExitCode::from(2);
        }
    };
    match play(script) {
        Ok(()) => ExitCode::SUCCESS,
        Err(cause) => {
            eprintln!("{} could not be played: {cause}.", script.display());
            eprintln!("Check the script, then start the agent again.");
            ExitCode::FAILURE
        }
    }
}

fn play(script: &Path) -> Result<(), Box<dyn Error>> {
    let script = city_files::text::read(script)?.parse()?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let played = runtime.block_on(city_scripted::serve(script));
    // A read of standard input cannot be cancelled, and must not hold up the exit.
    runtime.shutdown_background();
    Ok(played?)
}
