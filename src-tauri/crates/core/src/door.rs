//! Cities' icons and shortcuts.

use std::sync::Arc;

use city_protocol::{Result, Slug, commands::DoorCall};
use serde_json::Value;

use crate::hub::Hub;

pub async fn answer(_: Arc<Hub>, _: Slug, _: Option<String>, call: DoorCall) -> Result<Value> {
    Err(city_protocol::Error::internal(format!("{call:?} has no handler")))
}
