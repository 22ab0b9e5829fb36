use std::ffi::OsString;

use city_protocol::{Error, Result, agent::RuntimeStatus};

use crate::{Launch, Started, ToolServer};

#[derive(Debug, Clone)]
pub struct Host {}

impl Host {
    pub fn new(_environment: impl IntoIterator<Item = (OsString, OsString)>) -> Self {
        Self {}
    }

    pub fn survey(&self) -> Vec<RuntimeStatus> {
        Vec::new()
    }

    pub async fn start(&self, launch: &Launch, _: &ToolServer, _: Option<&str>) -> Result<Started> {
        Err(Error::internal(format!("there is no driver for {}", launch.runtime)))
    }
}
