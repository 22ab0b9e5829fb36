use city_protocol::Result;
use clap::Subcommand;

use crate::{context::Context, report::Report};

#[derive(Debug, Subcommand)]
pub enum Commands {}

impl Commands {
    pub async fn run(self, _: &Context) -> Result<Report> {
        match self {}
    }
}
