//! The format of a script.

use std::{path::PathBuf, str::FromStr, sync::LazyLock};

use agent_client_protocol::v1::schema::ToolKind;
use regex::Regex;
use serde::{Deserialize, Deserializer, de::IntoDeserializer};
use serde_json::{Map, Value};

use crate::Error;

/// What the agent does with each prompt, as JSON:
///
/// ```json
/// {"pace": 30, "log": "/tmp/agent.jsonl", "rules": [
///   {"when": ["Your position"], "unless": ["Reminder"], "steps": [{"say": "Let me look."}]}
/// ]}
/// ```
///
/// The first rule whose `when` texts are all in the prompt, and whose `unless` texts are not, is
/// played. With no such rule the turn ends in silence. `pace` is the milliseconds between streamed
/// words. `log` gains a line `{session, resumed, prompt}` for each prompt, role included, and
/// `{tool, result, isError}` for each call. With `"forgets": true`, no conversation can be resumed.
///
/// | Step | Does |
/// |---|---|
/// | `{"say": TEXT}` | streams the text |
/// | `{"call": TOOL, "input": {…}, "mayFail": false}` | calls a tool; a refusal fails the turn unless it may fail. With `"unlisted": true` it need not have been offered, or fit its schema |
/// | `{"read": PATH}`, `{"write": PATH, "text": TEXT}` | reads or writes a file, without asking |
/// | `{"tool": TITLE, "during": […]}` | shows a tool as running while it plays the list |
/// | `{"permission": TITLE, "allowed": […], "denied": […], "kind": KIND}` | asks, then plays one of the lists |
/// | `{"spend": {"input": N, "output": N, "cost": TOTAL}}` | reports tokens, and the conversation's cost so far |
/// | `{"limit": SECONDS}` | ends the turn at a rate limit; with `null` it names no reset |
/// | `{"sleep": MS}`, `{"waitFor": PATH}`, `{"hang": true}` | waits for a time, a file or a cancellation |
/// | `{"exit": CODE}`, `{"fail": MESSAGE}` | ends the process, or fails the turn |
///
/// A permission's `kind` is one of ACP's, `execute` unless given, or `run`. Its title is also the
/// command, address or path that it asks about.
///
/// In the strings of an `input`, `$committee`, `$floor` and `$task` stand for the last id of that
/// kind in the prompt.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Script {
    #[serde(default)]
    pub(crate) pace: u64,
    pub(crate) log: Option<PathBuf>,
    #[serde(default)]
    pub(crate) forgets: bool,
    #[serde(default)]
    rules: Vec<Rule>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    #[serde(default)]
    when: Vec<String>,
    #[serde(default)]
    unless: Vec<String>,
    steps: Vec<Step>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(untagged, deny_unknown_fields, rename_all_fields = "camelCase")]
#[serde(expecting = "a step must be one of say, call, read, write, tool, permission, sleep, \
                     waitFor, hang, spend, limit, exit and fail, with only that step's keys")]
pub enum Step {
    Say {
        say: String,
    },
    Call {
        call: String,
        #[serde(default)]
        input: Map<String, Value>,
        #[serde(default)]
        may_fail: bool,
        #[serde(default)]
        unlisted: bool,
    },
    Read {
        read: PathBuf,
    },
    Write {
        write: PathBuf,
        text: String,
    },
    Tool {
        tool: String,
        during: Vec<Step>,
    },
    Permission {
        permission: String,
        #[serde(default = "execute", deserialize_with = "kind")]
        kind: ToolKind,
        #[serde(default)]
        allowed: Vec<Step>,
        #[serde(default)]
        denied: Vec<Step>,
    },
    Sleep {
        sleep: u64,
    },
    WaitFor {
        wait_for: PathBuf,
    },
    Hang {
        hang: bool,
    },
    Spend {
        spend: Spend,
    },
    Limit {
        // Required, or an empty step would be a limit.
        #[serde(deserialize_with = "Option::deserialize")]
        limit: Option<f64>,
    },
    Exit {
        exit: i32,
    },
    Fail {
        fail: String,
    },
}

#[derive(Debug, Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Spend {
    pub input: u64,
    pub cached: u64,
    pub output: u64,
    pub cost: Option<f64>,
}

fn execute() -> ToolKind {
    ToolKind::Execute
}

fn kind<'de, D: Deserializer<'de>>(from: D) -> Result<ToolKind, D::Error> {
    match String::deserialize(from)? {
        word if word == "run" => Ok(ToolKind::Execute),
        word => ToolKind::deserialize(word.into_deserializer()),
    }
}

impl FromStr for Script {
    type Err = Error;

    fn from_str(json: &str) -> Result<Self, Error> {
        Ok(serde_json::from_str(json)?)
    }
}

impl Script {
    pub(crate) fn steps_for(&self, prompt: &str) -> &[Step] {
        let found = |text: &String| prompt.contains(text);
        let mut rules = self.rules.iter();
        let rule = rules.find(|rule| rule.when.iter().all(found) && !rule.unless.iter().any(found));
        rule.map_or(&[], |rule| &rule.steps)
    }
}

static IDS: LazyLock<[(&str, Regex); 3]> = LazyLock::new(|| {
    [
        ("$committee", "delib_[a-z0-9_]+"),
        ("$floor", "floor_[0-9a-f]{32}"),
        ("$task", "task_[0-9a-f]{32}"),
    ]
    .map(|(name, id)| (name, Regex::new(id).expect("the patterns are valid")))
});

/// A placeholder whose id is not in the prompt stays, and the tool's refusal then names it.
pub fn fill_in_ids(input: &mut Value, prompt: &str) {
    match input {
        Value::String(text) => {
            for (placeholder, pattern) in &*IDS {
                if let Some(id) = pattern.find_iter(prompt).last() {
                    *text = text.replace(placeholder, id.as_str());
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in_ids(item, prompt)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fill_in_ids(field, prompt)),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn the_first_rule_that_matches_is_played() {
        let script: Script = r#"{"rules": [
            {"when": ["a", "b"], "unless": ["c"], "steps": [{"exit": 1}]},
            {"when": ["a"], "steps": [{"exit": 2}]}
        ]}"#
        .parse()
        .unwrap();
        assert!(matches!(script.steps_for("a b"), [Step::Exit { exit: 1 }]));
        assert!(matches!(script.steps_for("a b c"), [Step::Exit { exit: 2 }]));
        assert!(script.steps_for("b").is_empty());
    }

    #[test]
    fn a_misspelt_key_is_refused() {
        let error = r#"{"rules": [{"steps": [{"call": "x", "mayfail": true}]}]}"#.parse::<Script>();
        assert!(error.unwrap_err().to_string().contains("a step must be one of"));
    }

    #[test]
    fn placeholders_become_the_last_id_of_their_kind() {
        let task = format!("task_{}", "a".repeat(32));
        let mut input = json!({ "id": "$committee", "refs": [{ "to": "see $task" }, "$floor", 1] });
        fill_in_ids(&mut input, &format!("delib_1_old, then delib_2_new. {task}"));
        let refs = json!([{ "to": format!("see {task}") }, "$floor", 1]);
        assert_eq!(input, json!({ "id": "delib_2_new", "refs": refs }));
    }
}
