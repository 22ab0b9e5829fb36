//! Setting up: choosing folders, and installing and signing in to runtimes.

use std::sync::Arc;

use city_protocol::{Result, Slug, commands::SetupCall};
use serde_json::Value;

use crate::hub::Hub;

pub async fn answer(_: Arc<Hub>, _: Slug, _: Option<String>, call: SetupCall) -> Result<Value> {
    match call {}
}
