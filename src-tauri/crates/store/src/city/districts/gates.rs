//! The cities that `roads.json` names.

use std::collections::BTreeSet;

use city_protocol::map::Gate;
use serde_json::Value;

use super::Source;

#[derive(serde::Deserialize)]
struct Roads {
    roads: Vec<Value>,
}

pub fn read(text: &str, source: &mut Source) -> Vec<Gate> {
    if text.trim().is_empty() {
        return Vec::new();
    }
    let roads = serde_json::from_str::<Roads>(text).map_err(|error| {
        source.fault(error.line(), format!("It is not a list of roads in JSON: {error}."));
    });
    let mut seen = BTreeSet::new();
    let mut gates = Vec::new();
    for (index, road) in roads.map(|file| file.roads).unwrap_or_default().iter().enumerate() {
        match gate(road) {
            Some(gate) if seen.insert(gate.address.clone()) => gates.push(gate),
            Some(_) => {}
            None => source.fault(
                line_of(road, text),
                format!("Road {} needs an `address` such as `owner/city`.", index + 1),
            ),
        }
    }
    gates
}

fn gate(road: &Value) -> Option<Gate> {
    let address = road.get("address")?.as_str()?;
    let is_half = |half: &str| {
        let is_plain = |c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-');
        (1..=64).contains(&half.len()) && half.chars().all(is_plain)
    };
    let (_, city) = address.split_once('/').filter(|(a, b)| is_half(a) && is_half(b))?;
    let name = road.get("name").and_then(Value::as_str).unwrap_or_default();
    let name: String =
        name.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(80).collect();
    Some(Gate {
        name: if name.is_empty() { city.to_owned() } else { name },
        address: address.to_owned(),
    })
}

/// Parsed JSON has no lines, so this finds the one that spells the road's address or id.
fn line_of(road: &Value, text: &str) -> usize {
    let mark = road.get("address").or(road.get("id")).unwrap_or(road).to_string();
    text.lines().position(|line| line.contains(&mark)).unwrap_or(0) + 1
}
