//! `polis.yml`.

use city_rules::routing::Formula;
use serde_json::json;

use crate::{
    Flaw,
    yaml::{self, Yaml},
};

const SCHEMA: u8 = 2;
/// A score goes in the journal, and JSON cannot hold one that has overflowed.
const MAX_WEIGHT: f64 = 1000.0;

pub fn read(text: &str) -> Result<Formula, Flaw> {
    let (yaml, usual) = (Yaml::read(text, 0)?, Formula::default());
    if let Some(schema) = yaml.get("schema_version").number().filter(|it| *it > SCHEMA.into()) {
        return Err(Flaw::new(format!("Its schema is {schema}, and this version knows {SCHEMA}.")));
    }
    let routing = yaml.get("routing");
    let weight = |key, usual| match routing.get("weights").get(key).number().unwrap_or(usual) {
        weight if weight.abs() <= MAX_WEIGHT => Ok(weight),
        _ => Err(Flaw::new(format!("Its weight `{key}` is beyond {MAX_WEIGHT}."))),
    };
    let rate = routing.get("explore_rate").number().unwrap_or(usual.explore_rate);
    Ok(Formula {
        explore_rate: rate.clamp(0.0, 1.0),
        history: weight("history", usual.history)?,
        self_rating: weight("self", usual.self_rating)?,
        cost: weight("cost", usual.cost)?,
        availability: weight("avail", usual.availability)?,
    })
}

pub fn is_current(text: &str) -> bool {
    let schema = Yaml::read(text, 0).map(|yaml| yaml.get("schema_version").number());
    schema.is_ok_and(|schema| schema.is_some_and(|schema| schema >= SCHEMA.into()))
}

pub fn over(formula: &Formula, was: Option<&str>) -> String {
    let Formula { explore_rate, history, self_rating, cost, availability } = formula;
    let weights =
        json!({ "history": history, "self": self_rating, "cost": cost, "avail": availability });
    let ours = Yaml::of(json!({
        "schema_version": SCHEMA,
        "policy_version": 1,
        "routing": { "explore_rate": explore_rate, "weights": weights },
    }));
    yaml::plain(&ours.over(&was.and_then(|was| Yaml::read(was, 0).ok()).unwrap_or_default()))
}
