//! The models and efforts that an ACP conversation offers.

use city_protocol::machine::Model;
use serde_json::Value;

use crate::items;

/// A conversation's settings, as the agent last listed them.
#[derive(Default)]
pub struct Choices {
    pub model: Option<Choice>,
    pub effort: Option<Choice>,
}

pub struct Choice {
    /// The config option that sets it. An older agent lists its models apart, and has none.
    pub option: Option<String>,
    pub current: String,
    /// Ids and names.
    pub offered: Vec<(String, String)>,
}

impl Choices {
    pub fn of(reply: &Value) -> Self {
        let option = |category: &str| {
            let mut options = items(&reply["configOptions"]);
            let option = options.find(|it| it["category"] == category || it["id"] == category)?;
            // Values may come in groups.
            let values = items(&option["options"]).flat_map(|it| items(&it["options"]).chain([it]));
            Some(Choice {
                option: text(&option["id"]),
                current: text(&option["currentValue"])?,
                offered: values.filter_map(|it| named(it, "value")).collect(),
            })
        };
        let apart = || {
            let models = items(&reply["models"]["availableModels"]);
            let offered = models.filter_map(|it| named(it, "modelId")).collect();
            Some(Choice {
                option: None,
                current: text(&reply["models"]["currentModelId"])?,
                offered,
            })
        };
        Self { model: option("model").or_else(apart), effort: option("thought_level") }
    }

    /// Only the current model's efforts are known.
    pub fn models(&self) -> Vec<Model> {
        let Some(Choice { current, offered, .. }) = &self.model else { return Vec::new() };
        let model = |(id, name): &(String, String)| Model {
            id: id.clone(),
            name: name.clone(),
            default: id == current,
            efforts: if id == current { self.efforts() } else { Vec::new() },
        };
        offered.iter().map(model).collect()
    }

    pub fn efforts(&self) -> Vec<String> {
        self.effort.iter().flat_map(|it| &it.offered).map(|(id, _)| id.clone()).collect()
    }
}

fn named(entry: &Value, key: &str) -> Option<(String, String)> {
    Some((text(&entry[key])?, text(&entry["name"])?))
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}
