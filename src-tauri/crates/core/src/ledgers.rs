//! Making or finding the city that keeps a repository's ledger.

use std::sync::Arc;

use city_protocol::{Result, Slug, commands::LedgersCall};
use serde_json::Value;

use crate::hub::Hub;

pub async fn answer(_: Arc<Hub>, _: Slug, _: Option<String>, call: LedgersCall) -> Result<Value> {
    match call {}
}
