//! What spans all cities: the inbox, the news and the search.

use std::sync::Arc;

use city_protocol::{Result, Slug, commands::OverviewCall};
use serde_json::Value;

use crate::hub::Hub;

pub async fn answer(_: Arc<Hub>, _: Slug, _: Option<String>, call: OverviewCall) -> Result<Value> {
    match call {}
}
