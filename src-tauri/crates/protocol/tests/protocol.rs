use city_protocol::{
    Actor, Code, DeliberationId, Error, Time,
    commands::{ALL, CityCall, read_input},
    committee::Open,
};
use serde_json::{Value, json};

fn brief(change: Value) -> Result<Open, Error> {
    let mut input = json!({
        "question": " Ship? ", "desiredOutcome": "Shipped",
        "definitionOfDone": "Saves load", "participants": ["a", "b", " a"],
    });
    for (key, value) in change.as_object().into_iter().flatten() {
        input[key] = value.clone();
    }
    read_input(input)
}

#[test]
fn text_is_trimmed_and_lists_take_one_text_and_drop_repeats() {
    let open = serde_json::to_value(brief(json!({ "maxRebuttals": "3" })).unwrap()).unwrap();
    assert_eq!(open["question"], "Ship?");
    assert_eq!(open["definitionOfDone"], json!(["Saves load"]));
    assert_eq!(open["participants"], json!(["a", "b"]));
    assert_eq!(open["maxRebuttals"], 3);
}

#[test]
fn a_refusal_names_the_field_at_fault() {
    for (change, field) in [
        (json!({ "question": "  " }), "`question`"),
        (json!({ "participants": [] }), "`participants`"),
        (json!({ "constraints": ["a", ""] }), "`constraints[1]`"),
        (json!({ "authority": "rule" }), "`authority`"),
        (json!({ "maxRebuttals": 1.5 }), "`maxRebuttals`"),
        (json!({ "contex": "typo" }), "`contex`"),
    ] {
        let error = brief(change).unwrap_err();
        assert_eq!(error.code, Code::InvalidInput);
        assert!(error.message.starts_with(field), "{error}");
    }
}

#[test]
fn the_text_limit_counts_characters_not_bytes() {
    assert!(brief(json!({ "context": "語".repeat(64_000) })).is_ok());
    let error = brief(json!({ "context": "a".repeat(64_001) })).unwrap_err();
    assert_eq!(error.code, Code::TooLarge);
    assert!(error.message.contains("`context`") && error.message.contains("64,000"), "{error}");
}

#[test]
fn an_id_cannot_name_another_folder() {
    assert!("delib_20260101000000_0123abcd".parse::<DeliberationId>().is_ok());
    assert!("delib_../../x".parse::<DeliberationId>().is_err());
}

#[test]
fn times_have_milliseconds_and_actors_are_words() {
    let time: Time = serde_json::from_value(json!("2026-01-02T03:04:05Z")).unwrap();
    assert_eq!(json!(time), "2026-01-02T03:04:05.000Z");
    assert_eq!(json!([Actor::Owner, Actor::seat()]), json!(["owner", "seat"]));
}

#[test]
fn every_command_is_described_and_has_a_whole_schema() {
    for command in ALL.iter() {
        assert!(!command.about().is_empty(), "{}", command.name);
        let schema = Value::from(command.schema());
        assert_eq!(schema["type"], "object", "{}", command.name);
        assert!(!schema.to_string().contains("$ref"), "{}", command.name);
    }
    assert_eq!(CityCall::read("nope", json!({})).unwrap_err().code, Code::UnknownCommand);
}
