//! Resetting, exporting and importing cities.

use std::sync::Arc;

use city_protocol::{Result, Slug, commands::KeepingCall};
use serde_json::Value;

use crate::hub::Hub;

pub async fn answer(_: Arc<Hub>, _: Slug, _: Option<String>, call: KeepingCall) -> Result<Value> {
    match call {}
}
