//! The names that people give, and the slugs made from them.

use crate::prelude::*;

const MAX_NAME_CHARS: usize = 80;
const MAX_SLUG_CHARS: usize = 80;
/// Leaves room for a number within the 64 characters that half of an address may have.
const MAX_NEW_SLUG_CHARS: usize = 56;

/// The owner's folder name for a user name.
pub fn owner_slug(text: &str) -> Slug {
    // The root's other reserved names begin with a dot, which no slug does.
    numbered(&plain_slug(text, "me"), |slug| slug.as_str() == "state")
}

/// The format's own rule, which drops every letter outside ASCII.
pub fn plain_slug(text: &str, fallback: &'static str) -> Slug {
    let lower = text.to_lowercase();
    let words = lower.split(|c| !matches!(c, 'a'..='z' | '0'..='9' | '-'));
    let joined = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    let slug = cut(joined.trim_start_matches('-'), MAX_SLUG_CHARS);
    known(if slug.is_empty() { fallback } else { &slug })
}

/// A slug for a name in any script. For an ordinary ASCII name it agrees with [`plain_slug`].
pub fn spoken_slug(name: &str, fallback: &'static str) -> Slug {
    let slug = plain_slug(&deunicode::deunicode(name), fallback);
    known(&cut(slug.as_str(), MAX_NEW_SLUG_CHARS))
}

/// The first of `base`, `base-2`, `base-3`… that is free.
pub fn numbered(base: &Slug, is_taken: impl Fn(&Slug) -> bool) -> Slug {
    let mut slug = base.clone();
    let mut number = 1;
    while is_taken(&slug) {
        number += 1;
        slug = suffixed(base, &number.to_string());
    }
    slug
}

pub fn suffixed(base: &Slug, suffix: &str) -> Slug {
    known(&format!("{}-{suffix}", cut(base.as_str(), MAX_SLUG_CHARS - suffix.len() - 1)))
}

fn cut(slug: &str, length: usize) -> String {
    slug.get(..length).unwrap_or(slug).trim_end_matches('-').to_owned()
}

/// A slug that this crate spelt itself.
pub fn known(slug: &str) -> Slug {
    slug.parse().expect("it is made of a slug's characters")
}

/// A name's letters, with no regard to their case.
pub fn folded(name: &str) -> impl Iterator<Item = char> {
    name.chars().flat_map(char::to_lowercase)
}

pub fn same(one: &str, other: &str) -> bool {
    folded(one).eq(folded(other))
}

/// Whether a reader would take it for the chair, the owner or City Hall itself.
pub fn passes_for_another(name: &str) -> bool {
    const TAKEN: [&str; 8] =
        ["chair", "chairman", "chairwoman", "chairperson", "seat", "owner", "you", "cityhall"];
    let letters: String = folded(name).filter(|it| it.is_alphanumeric()).collect();
    let without = |word: &str| letters.strip_prefix(word).is_some_and(|rest| TAKEN.contains(&rest));
    ["", "the", "your", "their", "city"].into_iter().any(without)
}

/// For an agent whose name is lost: "Data writer" for `data-writer`.
pub fn from_slug(slug: &Slug) -> String {
    let mut words = slug.as_str().replace('-', " ");
    if let Some(first) = words.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    words
}

/// Refuses a name that would not fit on one short line. `what` begins a sentence.
pub fn check(what: &str, name: &str) -> Result<()> {
    let refuse = |problem: &str, hint| {
        Err(Error::new(Code::InvalidInput, format!("{what} {problem}."), hint))
    };
    match name.chars().count() {
        _ if name.trim().is_empty() => refuse("cannot be empty", "Type a word or two."),
        count if count > MAX_NAME_CHARS => refuse(
            &format!("stops at {MAX_NAME_CHARS} characters, and this has {count}"),
            "Shorten it.",
        ),
        _ if name.contains(|c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}')) => {
            refuse("cannot hold line breaks, tabs or control characters", "Type it on one line.")
        }
        _ => Ok(()),
    }
}

/// What someone asked for, short enough to quote in a refusal.
pub fn quoted(query: &str) -> String {
    format!("“{}”", query.chars().take(200).collect::<String>())
}

pub fn listed<T: ToString>(names: impl IntoIterator<Item = T>) -> String {
    names.into_iter().map(|name| name.to_string()).collect::<Vec<_>>().join(", ")
}
