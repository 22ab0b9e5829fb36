//! Agora's nine tools, each of which is one of the city's commands.

use city_client::Client;
use city_protocol::{Result, commands::Declaration};
use rmcp::model::Tool;
use serde_json::{Map, Value, json};

use super::{no_tool, schema};

/// A task that is closed with no score has just passed.
const PLAIN_QUALITY: u32 = 3;

struct Verb {
    tool: &'static str,
    command: &'static str,
    about: &'static str,
    /// The fields that are offered. The command's others are taken too.
    fields: &'static [&'static str],
}

const VERBS: [Verb; 9] = [
    Verb {
        tool: "agora_raise_motion",
        command: "motion.raise",
        about: "Put a decision to the team: the question, the roles that deliberate it and how \
                many rounds. A role that is one of the city's agents is woken in its turn.",
        fields: &["question", "roles", "rounds", "context"],
    },
    Verb {
        tool: "agora_speak",
        command: "motion.speak",
        about: "Give one role's speech in the round that the motion is in. A role that is not an \
                agent belongs to the first client that uses it.",
        fields: &["motionId", "role", "stance", "text"],
    },
    Verb {
        tool: "agora_vote",
        command: "motion.vote",
        about: "Give one role's vote, with a reason. Its later vote replaces it.",
        fields: &["motionId", "role", "vote", "reason"],
    },
    Verb {
        tool: "agora_close_motion",
        command: "motion.close",
        about: "Count the votes. More for than against is adopted, and anything else rejected.",
        fields: &["motionId", "rationale"],
    },
    Verb {
        tool: "agora_get_motion",
        command: "motion.get",
        about: "Read a motion's transcript, votes and result.",
        fields: &["motionId"],
    },
    Verb {
        tool: "agora_list_motions",
        command: "motion.list",
        about: "List the motions, newest first.",
        fields: &["status"],
    },
    Verb {
        tool: "agora_create_task",
        command: "task.propose",
        about: "Put up a task. It may cite a motion that is closed and adopted.",
        fields: &["title", "goal", "done", "tags", "motion"],
    },
    Verb {
        tool: "agora_list_tasks",
        command: "task.list",
        about: "List the tasks, newest first.",
        fields: &["state"],
    },
    Verb {
        tool: "agora_close_task",
        command: "task.settle",
        about: "Close a task that you have done. Its quality is 3 unless given, and is marked as \
                your own word.",
        fields: &["taskId", "outcome", "quality"],
    },
];

impl Verb {
    fn tool(&self) -> Option<Tool> {
        let mut schema = schema::compact(Declaration::find(self.command).ok()?.schema());
        schema.shift_remove("description");
        let properties = schema.get_mut("properties")?.as_object_mut()?;
        properties.retain(|field, _| self.fields.contains(&field.as_str()));
        if let Some(Value::Array(required)) = schema.get_mut("required") {
            required.retain(|field| field != "quality");
        }
        Some(Tool::new(self.tool, self.about, schema))
    }

    /// Takes the other usual spellings of an id.
    fn input(&self, given: Value) -> Value {
        let Value::Object(given) = given else { return given };
        let field = |name: String| {
            let meant: &[&str] = match name.as_str() {
                "id" => &["motionId", "taskId"],
                "motion" | "motion_id" | "motionId" => &["motionId", "motion"],
                "task" | "task_id" => &["taskId"],
                _ => &[],
            };
            meant.iter().find(|it| self.fields.contains(it)).map_or(name, |it| (*it).to_owned())
        };
        let mut input: Map<_, _> = given.into_iter().map(|(name, it)| (field(name), it)).collect();
        if self.fields.contains(&"quality") {
            input.entry("quality").or_insert(json!(PLAIN_QUALITY));
        }
        input.into()
    }
}

pub fn tools() -> Vec<Tool> {
    VERBS.iter().filter_map(Verb::tool).collect()
}

pub async fn call(client: &Client, tool: &str, input: Value) -> Result<Value> {
    let verb = VERBS.iter().find(|verb| verb.tool == tool).ok_or_else(|| no_tool(tool, tools()))?;
    client.call_raw(verb.command, verb.input(input)).await
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_field_that_is_offered_is_one_of_its_commands() {
        for verb in &VERBS {
            let schema = verb.tool().unwrap().input_schema;
            let offered = schema["properties"].as_object().unwrap();
            assert_eq!(offered.len(), verb.fields.len(), "{}", verb.tool);
        }
    }
}
