//! The core's log.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
    time::Duration,
};

use city_protocol::{Error, Result, frame};
use clap::Args;
use serde_json::json;

use crate::{
    context::Context,
    report::{Report, say},
};

const POLL: Duration = Duration::from_millis(200);

#[derive(Debug, Args)]
pub struct Logs {
    /// Go on printing lines as they are written
    #[arg(short, long)]
    pub follow: bool,
    /// How many lines to print from the end
    #[arg(short = 'n', long, value_name = "N", default_value_t = 200)]
    lines: usize,
}

impl Logs {
    pub async fn run(self, context: &Context) -> Result<Report> {
        context.require_owner("read the core's log")?;
        let path = frame::log_path(&context.home);
        let (mut lines, mut offset) = city_client::log_tail(&context.home, self.lines)?;
        if !self.follow {
            return Report::new(&json!({ "path": path, "lines": lines }), lines.join("\n"));
        }
        while lines.iter().all(|line| say(line).is_ok()) {
            tokio::time::sleep(POLL).await;
            lines = match whole_lines_after(&path, &mut offset) {
                Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
                lines => lines.map_err(|cause| Error::io("read", &path, cause))?,
            };
        }
        Ok(Report::silent())
    }
}

/// Moves `offset` past the lines that it gives. A log that has shrunk is read from its start.
fn whole_lines_after(path: &Path, offset: &mut u64) -> io::Result<Vec<String>> {
    let mut log = File::open(path)?;
    if log.metadata()?.len() < *offset {
        *offset = 0;
    }
    log.seek(SeekFrom::Start(*offset))?;
    let mut bytes = Vec::new();
    log.read_to_end(&mut bytes)?;
    bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |last| last + 1));
    *offset += bytes.len() as u64;
    Ok(String::from_utf8_lossy(&bytes).lines().map(str::to_owned).collect())
}
