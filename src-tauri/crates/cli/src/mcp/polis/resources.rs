//! What a client can read whole.

use city_protocol::{
    Code, Error, Nothing, Result,
    commands::{ConstitutionGet, LedgerReplay, LedgerState},
    ledger::MakeReport,
};
use rmcp::model::{Resource, ResourceContents};

use super::Polis;

const STATE: &str = "polis://state";
const REPLAY: &str = "polis://replay";
const REDACTED: &str = "polis://replay/redacted";
const CONSTITUTION: &str = "polis://constitution";

fn mime_type(uri: &str) -> &'static str {
    if uri == STATE { "application/json" } else { "text/markdown" }
}

pub fn resources() -> Vec<Resource> {
    let named = [
        (STATE, "All that the ledger holds"),
        (REPLAY, "What the team did and learnt"),
        (REDACTED, "The same, with no name or text"),
        (CONSTITUTION, "The constitution"),
    ];
    named.map(|(uri, name)| Resource::new(uri, name).with_mime_type(mime_type(uri))).into()
}

impl Polis {
    pub async fn read(&self, uri: &str) -> Result<ResourceContents> {
        self.level().await;
        let text = match uri {
            STATE => format!("{:#}", self.client.call::<LedgerState>(&Nothing {}).await?),
            REPLAY | REDACTED => {
                let input = MakeReport { redact: Some(uri == REDACTED), ..Default::default() };
                self.client.call::<LedgerReplay>(&input).await?.text
            }
            CONSTITUTION => self.client.call::<ConstitutionGet>(&Nothing {}).await?.text,
            _ => {
                return Err(Error::new(Code::NotFound, "There is no such resource.", "List them."));
            }
        };
        Ok(ResourceContents::text(text, uri).with_mime_type(mime_type(uri)))
    }
}
