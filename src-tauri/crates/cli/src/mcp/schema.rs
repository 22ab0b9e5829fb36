//! Schemas cut down to what a model needs, since it pays for them on every turn.

use serde_json::{Map, Value};

/// Drops annotations, and the `null` of an optional field, which `required` already tells.
pub fn compact(mut schema: Map<String, Value>) -> Map<String, Value> {
    if let Some(Value::Array(choices)) = schema.get_mut("anyOf") {
        choices.retain(|choice| choice["type"] != "null");
        if let [Value::Object(only)] = choices.as_mut_slice() {
            let mut only = std::mem::take(only);
            schema.shift_remove("anyOf");
            only.extend(schema);
            schema = only;
        }
    }
    schema
        .into_iter()
        .filter_map(|(key, value)| kept(&key, value).map(|kept| (key, kept)))
        .collect()
}

/// For a tool. The core names a field that it does not know, and supplies one that is `implied`.
pub fn shorten(schema: &mut Map<String, Value>, implied: Option<&str>) {
    if schema.get("additionalProperties") == Some(&Value::Bool(false)) {
        schema.shift_remove("additionalProperties");
    }
    schema.shift_remove("uniqueItems");
    let required = schema.get("required").map(texts).unwrap_or_default();
    if let Some(Value::Object(items)) = schema.get_mut("items") {
        shorten(items, None);
    }
    if let Some(Value::Object(fields)) = schema.get_mut("properties") {
        fields.retain(|name, _| Some(name.as_str()) != implied || required.contains(name));
        fields.values_mut().filter_map(Value::as_object_mut).for_each(|it| shorten(it, None));
    }
}

/// The words of a `required` or an `enum`.
pub fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str).map(str::to_owned).collect()
}

fn kept(keyword: &str, value: Value) -> Option<Value> {
    match (keyword, value) {
        ("$schema" | "title" | "default" | "format", _) => None,
        ("description", text) if text == "" => None,
        ("minimum", least) if least == 0 => None,
        ("type" | "enum", Value::Array(mut choices)) => {
            choices.retain(|choice| !choice.is_null() && (keyword == "enum" || choice != "null"));
            match choices.as_slice() {
                [only] if keyword == "type" => Some(only.clone()),
                _ => Some(choices.into()),
            }
        }
        ("items", items) => Some(nested(items)),
        // These keys are the names of fields, and a field may be called `title`.
        ("properties", Value::Object(fields)) => {
            Some(fields.into_iter().map(|(name, field)| (name, nested(field))).collect())
        }
        (_, value) => Some(value),
    }
}

fn nested(schema: Value) -> Value {
    match schema {
        Value::Object(schema) => compact(schema).into(),
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::nested;

    #[test]
    fn only_what_guides_a_model_is_kept() {
        let full = json!({
            "$schema": "draft", "title": "Open", "type": "object", "required": ["title"],
            "properties": {
                "title": { "type": "string", "description": "", "default": "" },
                "count": { "type": ["integer", "null"], "format": "uint32", "minimum": 0 },
                "word": { "type": ["string", "null"], "enum": ["a", null] },
                "id": { "description": "Which.", "anyOf": [{ "type": "string" }, { "type": "null" }] },
            },
        });
        let small = json!({
            "type": "object", "required": ["title"],
            "properties": {
                "title": { "type": "string" },
                "count": { "type": "integer" },
                "word": { "type": "string", "enum": ["a"] },
                "id": { "type": "string", "description": "Which." },
            },
        });
        assert_eq!(nested(full), small);
    }
}
