//! A city's daily budget, in `city.yml`. A key that is absent has its default.

use std::str::FromStr;

use city_protocol::{
    Code, Error, Result,
    city::Fault,
    usage::{Budget, SetBudget},
};

use crate::flat::FlatFile;

const TURNS: &str = "budget_turns";
const TOKENS: &str = "budget_tokens";
const COST: &str = "budget_cost";
const DEPTH: &str = "budget_depth";
const NO_LIMIT: &str = "none";

pub fn read(file: &FlatFile, faults: &mut Vec<Fault>) -> Budget {
    let default = Budget::default();
    let whole = "a whole number, or `none` for no limit";
    Budget {
        turns: value(file, TURNS, whole, faults, |text| limit(text, count))
            .unwrap_or(default.turns),
        tokens: value(file, TOKENS, whole, faults, |text| limit(text, count))
            .unwrap_or(default.tokens),
        cost: value(file, COST, "dollars, as in `2.50`, or `none`", faults, |t| limit(t, dollars))
            .unwrap_or(default.cost),
        depth: value(file, DEPTH, "a whole number from 1", faults, |text| {
            count(text).filter(|depth| *depth > 0)
        })
        .unwrap_or(default.depth),
    }
}

fn value<T>(
    file: &FlatFile,
    key: &str,
    wanted: &str,
    faults: &mut Vec<Fault>,
    parse: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    let text = file.get(key)?;
    parse(text.split('#').next().unwrap_or_default().trim()).or_else(|| {
        faults.push(file.fault(key, format!("`{key}` takes {wanted}. The default is in force.")));
        None
    })
}

fn limit<T: Default + PartialEq>(text: &str, parse: fn(&str) -> Option<T>) -> Option<Option<T>> {
    if text.eq_ignore_ascii_case(NO_LIMIT) {
        return Some(None);
    }
    parse(text).map(|limit| Some(limit).filter(|limit| *limit != T::default()))
}

fn count<T: FromStr>(text: &str) -> Option<T> {
    let mut groups = text.split([',', '_', ' ']).skip(1);
    groups.all(|group| group.len() == 3).then(|| text.replace([',', '_', ' '], "").parse().ok())?
}

fn dollars(text: &str) -> Option<f64> {
    text.trim_start_matches('$').parse().ok().filter(is_amount)
}

fn is_amount(dollars: &f64) -> bool {
    dollars.is_finite() && *dollars >= 0.0
}

pub fn write(file: &mut FlatFile, change: &SetBudget) -> Result<()> {
    let refuse = |message, hint| Err(Error::new(Code::InvalidInput, message, hint));
    if change.depth == Some(0) {
        return refuse("A chain of turns always has a limit.", "Give a depth of 1 or more.");
    }
    if change.cost.is_some_and(|cost| !is_amount(&cost)) {
        return refuse("That is not an amount of money.", "Give dollars, or 0 for no limit.");
    }
    put(file, TURNS, change.turns);
    put(file, TOKENS, change.tokens);
    put(file, COST, change.cost);
    put(file, DEPTH, change.depth);
    Ok(())
}

fn put<T: Default + PartialEq + ToString>(file: &mut FlatFile, key: &str, limit: Option<T>) {
    match limit {
        Some(limit) if limit == T::default() => file.set(key, NO_LIMIT),
        Some(limit) => file.set(key, limit),
        None => {}
    }
}
