//! The owner's place on a relay.

use std::sync::Arc;

use city_protocol::{Result, Slug, commands::RelayCall};
use serde_json::Value;

use crate::hub::Hub;

pub async fn answer(_: Arc<Hub>, _: Slug, _: Option<String>, call: RelayCall) -> Result<Value> {
    match call {}
}
