//! What Claude Code says of its account and its models when it starts.

use city_protocol::machine::{Account, Billing, Model};
use serde_json::Value;

use crate::{inquiry::account, items};

/// `None` when it is signed out.
pub fn payer(hello: &Value) -> Option<Account> {
    let text = |key: &str| hello["account"][key].as_str().filter(|&text| text != "none");
    if let Some(provider) = text("apiProvider").filter(|&name| name != "firstParty") {
        return Some(account(Billing::ApiKey, format!("Your account with {provider}")));
    }
    if let Some(source) = text("apiKeySource") {
        return Some(account(Billing::ApiKey, format!("Claude Code's own API key ({source})")));
    }
    let label = [text("subscriptionType"), text("email")].into_iter().flatten();
    match (label.collect::<Vec<_>>().join(", "), text("tokenSource")) {
        (label, _) if text("subscriptionType").is_some() => {
            Some(account(Billing::Subscription, label))
        }
        (label, _) if !label.is_empty() => Some(account(Billing::Unknown, label)),
        (_, source) => Some(account(Billing::Unknown, format!("A token from {}", source?))),
    }
}

/// `chosen` may be a listed model's full name, and then stands for it.
pub fn models(hello: &Value, chosen: Option<&str>) -> Vec<Model> {
    let model = |listed: &Value| {
        let id = listed["value"].as_str()?;
        let efforts = serde_json::from_value(listed["supportedEffortLevels"].clone());
        Some(Model {
            id: chosen.filter(|&it| listed["resolvedModel"] == it).unwrap_or(id).to_owned(),
            name: listed["displayName"].as_str().unwrap_or(id).to_owned(),
            default: id == "default",
            efforts: efforts.unwrap_or_default(),
        })
    };
    items(&hello["models"]).filter_map(model).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_key_outranks_a_subscription() {
        let billing = |account| payer(&json!({ "account": account })).map(|it| it.billing);
        let both = json!({ "subscriptionType": "Claude Max", "apiKeySource": "apiKeyHelper" });
        assert_eq!(billing(both), Some(Billing::ApiKey));
        assert_eq!(
            billing(json!({ "subscriptionType": "Claude Max" })),
            Some(Billing::Subscription)
        );
        assert_eq!(billing(json!({ "tokenSource": "none", "apiProvider": "firstParty" })), None);
    }
}
