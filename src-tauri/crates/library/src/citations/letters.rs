//! A letter is cited by its id, and quoted like a document.

use std::sync::LazyLock;

use city_protocol::{LetterId, committee::Citation};
use regex::Regex;

use super::{
    EXCERPT_CHARS, MAX_CITATIONS,
    quotations::{self, Anchor, Haystack},
};
use crate::words::around;

static LETTER: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("letter_[0-9a-f]{32}").expect("the pattern is valid"));

/// Checks each letter that the texts cite, once. `find` gives a letter's heading and its text.
pub fn check_letters<'t, 'l>(
    texts: impl IntoIterator<Item = &'t str>,
    find: impl Fn(&LetterId) -> Option<(String, &'l str)>,
) -> Vec<Citation> {
    let mut cited = Vec::<(&str, Vec<&str>)>::new();
    for text in texts {
        let ids: Vec<_> = LETTER.find_iter(text).take(MAX_CITATIONS).collect();
        let anchors: Vec<_> =
            ids.iter().map(|id| Anchor { at: id.range(), loosely: true }).collect();
        for (id, quotations) in ids.iter().zip(quotations::attach(text, &anchors)) {
            match cited.iter().position(|(known, _)| *known == id.as_str()) {
                Some(index) => cited[index].1.extend(quotations),
                None if cited.len() < MAX_CITATIONS => cited.push((id.as_str(), quotations)),
                None => {}
            }
        }
    }
    let check = |(reference, quotations): (&str, Vec<&str>)| {
        let letter = reference.parse().ok().and_then(|id| find(&id));
        let letter = letter.ok_or_else(|| "the city has no such letter to show".to_owned());
        let checked = letter.and_then(|(heading, text)| excerpt(&heading, text, &quotations));
        Citation {
            reference: reference.to_owned(),
            found: checked.is_ok(),
            problem: checked
                .as_ref()
                .err()
                .map_or(String::new(), |why| format!("not found: {why}")),
            excerpt: checked.unwrap_or_default(),
            ..Citation::default()
        }
    };
    cited.into_iter().map(check).collect()
}

fn excerpt(heading: &str, text: &str, quotations: &[&str]) -> Result<String, String> {
    let there = Haystack::of([text]);
    if let Some(absent) = quotations.iter().find(|quotation| !there.holds(quotation)) {
        return Err(format!("the letter does not say \"{}\"", around(absent, 0, 120)));
    }
    let at = quotations.first().and_then(|quotation| quotations::start_in(text, quotation));
    Ok(format!("{heading}\n{}", around(text, at.unwrap_or(0), EXCERPT_CHARS)))
}
