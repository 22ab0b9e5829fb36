//! Holds a script to a tool's schema, as a model that follows it to the letter is held.

use serde_json::Value;

use crate::tools::items;

/// Why the schema forbids this input, if it does. A field that it does not name is forbidden.
pub fn forbidden(schema: &Value, input: &Value) -> Option<String> {
    fault(schema, input, "input")
}

fn fault(schema: &Value, value: &Value, at: &str) -> Option<String> {
    let choices: Vec<_> = items(&schema["anyOf"]).chain(items(&schema["oneOf"])).collect();
    if choices.iter().all(|choice| fault(choice, value, at).is_some()) && !choices.is_empty() {
        return fault(choices[0], value, at);
    }
    let kinds: Vec<_> =
        items(&schema["type"]).chain([&schema["type"]]).filter_map(Value::as_str).collect();
    if !kinds.is_empty() && !kinds.iter().any(|kind| is_a(kind, value)) {
        return Some(format!("`{at}` must be of type {}, and is {value}", kinds[0]));
    }
    let size = value.as_f64().or(value.as_array().map(|list| list.len() as f64));
    let [least, most] =
        if value.is_array() { ["minItems", "maxItems"] } else { ["minimum", "maximum"] };
    let is_below = |low: Option<f64>, high: Option<f64>| low.zip(high).is_some_and(|(a, b)| a < b);
    if is_below(size, schema[least].as_f64())
        || is_below(schema[most].as_f64(), size)
        || schema["enum"].as_array().is_some_and(|words| !words.contains(value))
        || schema.get("const").is_some_and(|only| only != value)
    {
        return Some(format!("`{at}` cannot be {value}"));
    }
    let Some(fields) = value.as_object() else {
        let mut all = items(value).enumerate();
        return all
            .find_map(|(index, item)| fault(&schema["items"], item, &format!("{at}[{index}]")));
    };
    let mut required = items(&schema["required"]).filter_map(Value::as_str);
    let missing = required.find(|name| !fields.contains_key(*name));
    missing.map(|name| format!("`{at}.{name}` is required")).or_else(|| {
        fields.iter().find_map(|(name, field)| match schema["properties"].get(name) {
            None if schema["properties"].is_object() => Some(format!("there is no `{at}.{name}`")),
            own => fault(
                own.unwrap_or(&schema["additionalProperties"]),
                field,
                &format!("{at}.{name}"),
            ),
        })
    })
}

/// No tool offers `null`: a field is left out instead.
fn is_a(kind: &str, value: &Value) -> bool {
    match kind {
        "string" => value.is_string(),
        "integer" => value.is_i64() || value.is_u64(),
        "number" => value.is_number(),
        "boolean" => value.is_boolean(),
        "array" => value.is_array(),
        "object" => value.is_object(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::forbidden;

    #[test]
    fn the_field_at_fault_is_named() {
        let rows = json!({ "type": "array", "minItems": 1, "items": { "type": "string" } });
        let fields = json!({ "rows": rows, "word": { "enum": ["a"] } });
        let schema = json!({ "type": "object", "required": ["rows"], "properties": fields });
        for (input, expected) in [
            (json!({ "rows": ["1"], "word": "a" }), None),
            (json!({ "rows": ["1", 2] }), Some("`input.rows[1]` must be of type string, and is 2")),
            (json!({ "rows": [] }), Some("`input.rows` cannot be []")),
            (json!({ "rows": ["1"], "word": "b" }), Some("`input.word` cannot be \"b\"")),
            (json!({ "rows": ["1"], "agent": "ana" }), Some("there is no `input.agent`")),
            (json!({}), Some("`input.rows` is required")),
        ] {
            assert_eq!(forbidden(&schema, &input).as_deref(), expected);
        }
    }
}
