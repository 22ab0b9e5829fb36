//! A city's daily budget, in `city.yml`. A key that is absent has its default.

use std::str::FromStr;

use city_protocol::usage::{Budget, SetBudget};

use crate::{
    flat::{FlatFile, KeyLine},
    prelude::*,
    slips::{self, letters, resembles, squashed},
    value,
};

const TURNS: &str = "budget_turns";
const TOKENS: &str = "budget_tokens";
const COST: &str = "budget_cost";
const DEPTH: &str = "budget_depth";
const KEYS: [&str; 4] = [TURNS, TOKENS, COST, DEPTH];
const NO_LIMIT: &str = "none";
/// A key made of these alone, such as `max_cost`, is somebody's guess at one of ours.
const GUESSES: [&str; 15] = [
    "turns", "tokens", "cost", "depth", "max", "maximum", "limit", "cap", "daily", "per", "day",
    "spend", "spending", "money", "usd",
];
pub const HELD: &str = "No agent starts until this is mended.";

/// Also gives the lines that were meant to set a limit and do not. While there is one, the owner's
/// limit is unknown.
pub fn read(file: &FlatFile) -> (Budget, Vec<Fault>) {
    let (default, mut faults) = (Budget::default(), Vec::new());
    let whole = "a whole number from 1, or `none` for no limit";
    let money = "US dollars above 0, as in `2.50`, or `none` for no limit";
    let budget = Budget {
        turns: setting(file, TURNS, whole, &mut faults, |text| limit(text, count))
            .unwrap_or(default.turns),
        tokens: setting(file, TOKENS, whole, &mut faults, |text| limit(text, count))
            .unwrap_or(default.tokens),
        cost: setting(file, COST, money, &mut faults, |text| limit(text, dollars))
            .unwrap_or(default.cost),
        depth: setting(file, DEPTH, "a whole number from 1", &mut faults, |text| {
            count(text).filter(|depth| *depth > 0)
        })
        .unwrap_or(default.depth),
    };
    let is_read = |line: &KeyLine| KEYS.iter().any(|key| spells(line, key));
    for line in file.key_lines().filter(|line| !is_read(line) && is_meant_as_limit(line)) {
        let problem = format!(
            "This line sets no limit. A limit is written like `{COST}: 5`, and the others are \
             `{TURNS}`, `{TOKENS}` and `{DEPTH}`. Begin a key of your own with `x-`. {HELD}"
        );
        faults.push(file.fault_at(&line, problem));
    }
    faults.sort_by_key(|fault| fault.line);
    (budget, faults)
}

fn spells(line: &KeyLine, key: &str) -> bool {
    line.entry.as_ref().is_some_and(|(written, _)| letters(written).eq(letters(key)))
}

pub fn is_meant_as_limit(line: &KeyLine) -> bool {
    let Some((key, rest)) = slips::parts(line) else { return false };
    let is_guess = |word: &str| GUESSES.iter().any(|guess| resembles(word, guess));
    let is_about_spending = || {
        let whole = squashed(key);
        whole.contains("budget")
            || slips::words(key).any(|word| resembles(word, "budget"))
            || slips::words(key).next().is_some() && slips::words(key).all(is_guess)
            || GUESSES.iter().any(|first| whole.strip_prefix(first).is_some_and(is_guess))
    };
    KEYS.iter().any(|known| resembles(key, known) || rest.contains(known))
        || (rest.is_empty() || rest.contains(|c: char| c.is_ascii_digit())) && is_about_spending()
}

fn setting<T: PartialEq>(
    file: &FlatFile,
    key: &str,
    wanted: &str,
    faults: &mut Vec<Fault>,
    parse: impl Fn(&str) -> Option<T>,
) -> Option<T> {
    let mut first = None;
    for line in file.key_lines().filter(|line| spells(line, key)) {
        let raw = line.entry.as_ref().and_then(|(_, raw)| raw.split('#').next());
        let problem = match (parse(value::read(raw.unwrap_or_default().trim()).trim()), &first) {
            (None, _) => format!("`{key}` takes {wanted}."),
            (Some(value), Some(earlier)) if value != *earlier => slips::given_twice(key),
            (value, _) => {
                first = value;
                continue;
            }
        };
        faults.push(file.fault_at(&line, format!("{problem} {HELD}")));
    }
    first
}

/// Zero is refused: it means "nothing" to some people, and "no limit" to others.
fn limit<T: Default + PartialEq>(text: &str, parse: fn(&str) -> Option<T>) -> Option<Option<T>> {
    if text.eq_ignore_ascii_case(NO_LIMIT) {
        return Some(None);
    }
    parse(text).filter(|limit| *limit != T::default()).map(Some)
}

const GROUPING: [char; 6] = [',', '_', ' ', '\'', '\u{a0}', '\u{202f}'];

fn count<T: FromStr>(text: &str) -> Option<T> {
    let mut groups = text.split(GROUPING).skip(1);
    groups.all(|group| group.len() == 3).then(|| text.replace(GROUPING, "").parse().ok())?
}

/// `1,500` is refused, since it is one and a half to many people.
fn dollars(text: &str) -> Option<f64> {
    let lower_case = text.to_lowercase();
    let mut text = lower_case.as_str();
    for unit in ["us$", "usd", "$", "dollars", "dollar"] {
        text = text.strip_prefix(unit).or(text.strip_suffix(unit)).unwrap_or(text).trim();
    }
    let plain = match (text.split_once('.'), text.split_once(',')) {
        (Some((whole, cents)), Some(_)) => format!("{}.{cents}", count::<u64>(whole)?),
        (None, Some((whole, cents))) if cents.len() <= 2 => format!("{whole}.{cents}"),
        _ => text.to_owned(),
    };
    plain.parse().ok().filter(is_amount)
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
    let Some(limit) = limit else { return };
    let others = file.keys().filter(|written| written != key && squashed(written) == squashed(key));
    for other in others.map(String::from).collect::<Vec<_>>() {
        file.remove(&other);
    }
    file.settle(key, if limit == T::default() { NO_LIMIT.to_owned() } else { limit.to_string() });
}
