//! A figure is followed by how it came about, `[= 1,450 + 300]` or `[query 7]`, and is worked out again.

use std::sync::LazyLock;

use city_documents::{Decimal, Point, RoundingStrategy};
use city_protocol::citation::{Citation, CitedAmount, Figure};
use regex::Regex;

use super::{
    EXCERPT_CHARS, Grounds, MAX_CITATIONS, arithmetic,
    numbers::{self, POINTS, Written},
    queries::Results,
    subject::Subject,
};
use crate::{Reader, words::around};

/// How far before its mark a figure is looked for.
const REACH_BYTES: usize = 160;

static MARK: LazyLock<Regex> = LazyLock::new(|| {
    let query = r"[\[(](?i:query) ?(?<query>[0-9]{1,9})[\])]";
    let round = r"\( ?=(?<round>(?:[^()\n]|\([^()\n]*\))+)\)";
    Regex::new(&format!(r"{query}|\[ ?=(?<square>[^\]\n]+)\]|{round}"))
        .expect("the pattern is valid")
});

static FORMULA: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:[A-Z.]+\(|\$?[A-Z]{1,2}\$?[0-9])").expect("the pattern is valid")
});

static QUOTED: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^[^0-9"“]{0,8}["“][^"”\n]*["”]"#).expect("the pattern is valid")
});

pub enum Verdict {
    /// With how it was worked out.
    Checked(String),
    Wrong(String),
    /// Its author has to mend it before it can be judged.
    Unsound(String),
    Unchecked(String),
}

pub fn has_mark(text: &str) -> bool {
    MARK.is_match(text)
}

/// The numbers of the queries that a text cites.
pub fn queries_cited(text: &str) -> impl Iterator<Item = u32> {
    let numbers = MARK.captures_iter(text).filter_map(|it| it.name("query")?.as_str().parse().ok());
    numbers.take(MAX_CITATIONS)
}

/// `held` has the whole text of the places that the author has just cited in its own mounts.
pub fn check(
    reader: &Reader,
    texts: &[&str],
    citations: &[Citation],
    mut held: Vec<(Citation, String)>,
    grounds: &Grounds,
) -> Vec<Citation> {
    if !texts.iter().any(|text| has_mark(text)) {
        return Vec::new();
    }
    let found = citations.iter().filter(|it| it.found).chain(&grounds.known);
    held.extend(found.map(|it| (it.clone(), amounts_in(it))));
    let (mut all, mut results) = (Vec::<Citation>::new(), Results::new(reader, grounds));
    for text in texts {
        let (plain, mut floor) = (without(text, citations), 0);
        for found in MARK.captures_iter(&plain) {
            let Some(mark) = found.get(0) else { continue };
            let from =
                plain.ceil_char_boundary(mark.start().saturating_sub(REACH_BYTES).max(floor));
            let lead = plain.get(from..mark.start()).unwrap_or_default();
            let lead = lead.rsplit('\n').next().unwrap_or_default();
            let written = Written::last_in(lead);
            let start =
                written.as_ref().map_or(mark.start(), |it| mark.start() - lead.len() + it.at.start);
            let own =
                |range: std::ops::Range<usize>| text.get(range).unwrap_or_default().to_owned();
            let reference = own(start..mark.end());
            // `(= 12 months)` is prose, and `[=A1+B2]` a formula.
            let sum = found.name("square").or(found.name("round")).map(|it| it.as_str());
            let is_prose = found.name("round").is_some_and(|it| {
                !it.as_str().contains(['+', '-', '−', '*', '×', '/', '÷'])
                    || arithmetic::work_out(it.as_str(), Point::Dot).is_none()
            });
            let is_code =
                plain.get(..mark.start()).is_some_and(|it| it.matches("```").count() % 2 == 1);
            let is_formula = sum.is_some_and(|it| FORMULA.is_match(it));
            if is_prose || is_formula || (sum.is_some() && (written.is_none() || is_code)) {
                continue;
            }
            let between = |from: usize, to: usize| plain.get(from..to).unwrap_or_default();
            let line = between(0, start).rfind('\n').map_or(0, |it| it + 1);
            let earlier = between(line, floor);
            floor = mark.end();

            let digits =
                written.as_ref().and_then(|it| lead.get(it.at.clone())).unwrap_or_default();
            let mut figure =
                Figure { written: digits.to_owned(), mark: own(mark.range()), ..Figure::default() };
            let (verdict, file) = match (&written, sum, found.name("query")) {
                _ if all.len() >= MAX_CITATIONS => (
                    Verdict::Unchecked("there are more figures than can be checked at once".into()),
                    None,
                ),
                (Some(written), Some(sum), _) => (of_sum(written, sum, &held, &mut figure), None),
                (_, _, number) => {
                    let number = number.and_then(|it| it.as_str().parse().ok()).unwrap_or_default();
                    let (from, to) = written.as_ref().map_or((0, 0), |it| (it.at.start, it.at.end));
                    let reach = plain.ceil_char_boundary(mark.end() + REACH_BYTES);
                    let after = [lead.get(to..).unwrap_or_default(), between(mark.end(), reach)];
                    let before = lead.get(..from).unwrap_or_default();
                    let subject = Subject::of(earlier, before, &after.concat());
                    results.judge(number, written.as_ref(), &subject, &mut figure)
                }
            };
            let blank = Citation { reference, file, figure: Some(figure), ..Citation::default() };
            let citation = match verdict {
                Verdict::Checked(excerpt) => Citation { found: true, excerpt, ..blank },
                Verdict::Wrong(why) => Citation { problem: format!("wrong: {why}"), ..blank },
                Verdict::Unsound(why) => Citation { problem: format!("not found: {why}"), ..blank },
                Verdict::Unchecked(why) => {
                    Citation { unchecked: true, problem: format!("not checked: {why}"), ..blank }
                }
            };
            held.extend(citation.found.then(|| (citation.clone(), amounts_in(&citation))));
            if !all.contains(&citation) {
                all.push(citation);
            }
        }
    }
    all
}

fn amounts_in(found: &Citation) -> String {
    match &found.figure {
        Some(Figure { written, value, .. }) => format!("{written}\n{value}"),
        None => found.excerpt.clone(),
    }
}

/// The text with spaces in place of each citation and of the quotation that follows it, whose
/// numbers are no figures.
fn without(text: &str, citations: &[Citation]) -> String {
    let mut references: Vec<_> = citations.iter().map(|it| it.reference.as_str()).collect();
    references.sort_by_key(|it| std::cmp::Reverse(it.len()));
    let mut plain = text.to_owned();
    for reference in references.into_iter().take(MAX_CITATIONS) {
        for (start, _) in text.match_indices(reference) {
            let end = start + reference.len();
            let quoted =
                text.get(end..).and_then(|it| QUOTED.find(it)).filter(|it| !has_mark(it.as_str()));
            let range = start..end + quoted.map_or(0, |it| it.len());
            // Brackets stay, since they may be a sum's.
            let blank = |it: char| {
                if "()[]".contains(it) { it.to_string() } else { " ".repeat(it.len_utf8()) }
            };
            let blanks: String =
                text.get(range.clone()).unwrap_or_default().chars().map(blank).collect();
            if plain.get(range.clone()).is_some() {
                plain.replace_range(range, &blanks);
            }
        }
    }
    plain
}

fn of_sum(
    written: &Written,
    sum: &str,
    held: &[(Citation, String)],
    figure: &mut Figure,
) -> Verdict {
    let source = |(amount, values): &(&str, [Decimal; 2])| {
        let holder = held.iter().find_map(|(citation, text)| {
            Some((citation, text, values.iter().find_map(|it| numbers::find(text, *it))?))
        });
        let excerpt = holder.map(|(citation, text, at)| match citation.figure {
            Some(_) => citation.excerpt.clone(),
            None => around(text, at, EXCERPT_CHARS / 3),
        });
        CitedAmount {
            written: (*amount).to_owned(),
            reference: holder.map(|it| it.0.reference.clone()).unwrap_or_default(),
            excerpt: excerpt.unwrap_or_default(),
            file: holder.and_then(|it| it.0.file.clone().filter(|_| it.0.figure.is_none())),
        }
    };
    // `1.200` can be read in two ways, but the same way throughout.
    let readings = POINTS.into_iter().filter_map(|point| {
        let sum = arithmetic::work_out(sum, point)?;
        let amounts: Vec<_> = sum.amounts.iter().map(source).collect();
        Some((point, sum.value, amounts, written.as_share(sum.is_share)))
    });
    let best = readings.min_by_key(|(point, value, amounts, written)| {
        let unheld = amounts.iter().filter(|it| it.reference.is_empty()).count();
        // Few amounts have three decimals, so one such as `1.200` is more likely to have none.
        let decimals = numbers::value(written.digits, *point).map_or(0, |it| it.scale());
        (written.shows(*value, *point).is_none(), unheld, decimals == 3, value.scale() == 3)
    });
    let Some((point, value, amounts, written)) = best else {
        return Verdict::Unsound(
            "its sum cannot be worked out; use only amounts, + − × ÷ and brackets".into(),
        );
    };
    let unheld = amounts.iter().filter(|it| it.reference.is_empty()).map(|it| it.written.as_str());
    let unheld = unheld.collect::<Vec<_>>().join(" or ");
    let is_bare = amounts.is_empty();
    figure.amounts = amounts;
    match compare(&written, value, point, figure) {
        Some(verdict) => verdict,
        None if is_bare => Verdict::Unchecked("its sum has no amount from a citation".into()),
        None if unheld.is_empty() => {
            let sum = sum.split_whitespace().collect::<Vec<_>>().join(" ");
            Verdict::Checked(format!("{} = {}", sum.replace(" ( )", ""), figure.value))
        }
        None => Verdict::Unchecked(format!(
            "the sum is right, but no citation that was found holds {unheld}"
        )),
    }
}

/// Notes the right value, and says what is amiss if the figure does not show it.
pub fn compare(
    written: &Written,
    exact: Decimal,
    point: Point,
    figure: &mut Figure,
) -> Option<Verdict> {
    let shown = written.shows(exact, point);
    let is_fraction = written.is_percent && exact.abs() <= Decimal::ONE;
    let value = shown.unwrap_or(if is_fraction { exact * Decimal::ONE_HUNDRED } else { exact });
    let decimals = numbers::value(written.digits, point).map_or(0, |it| it.scale());
    let value =
        value.round_dp_with_strategy(decimals.max(2) + 2, RoundingStrategy::MidpointAwayFromZero);
    let mut value = value.normalize();
    if value.scale() < decimals && written.power == 0 {
        value.rescale(decimals);
    }
    figure.value = format!("{value}{}", if written.is_percent { "%" } else { "" });
    match shown {
        Some(_) => None,
        // "A loss of 300" is right, and "a balance of 300" is not.
        None if exact.is_sign_negative() && written.shows(-exact, point).is_some() => {
            Some(Verdict::Unchecked(format!(
                "it comes to {}, and the figure has no minus sign",
                figure.value
            )))
        }
        None => {
            Some(Verdict::Wrong(format!("it comes to {}, not {}", figure.value, figure.written)))
        }
    }
}
