//! How a value is spelt after `key:`. The plain form has no escapes, so what it cannot hold is JSON.

const QUOTES: [char; 2] = ['"', '\''];

pub fn read(raw: &str) -> String {
    match quoted(raw) {
        Some((value, "")) => value,
        _ => raw.to_owned(),
    }
}

pub fn spell(value: &str) -> String {
    if is_plain(value) { value.to_owned() } else { json(value) }
}

/// The items of `[a, b]`, each plain or quoted, and the comment after it. `None` if it is not closed.
pub fn read_list(raw: &str) -> Option<(Vec<String>, &str)> {
    let (mut rest, comment) = match raw.strip_prefix('[') {
        Some(open) => open
            .rsplit_once(']')
            .filter(|(_, after)| after.is_empty() || after.trim_start().starts_with('#'))?,
        None => (raw, ""),
    };
    let mut items = Vec::new();
    while !rest.is_empty() {
        rest = rest.trim_start();
        let (item, after) = match quoted(rest) {
            Some((item, after)) if after.is_empty() || after.starts_with(',') => {
                (item, after.strip_prefix(',').unwrap_or(after))
            }
            _ => {
                let (item, after) = rest.split_once(',').unwrap_or((rest, ""));
                (item.trim_end().to_owned(), after)
            }
        };
        if !item.is_empty() {
            items.push(item);
        }
        rest = after;
    }
    Some((items, comment))
}

pub fn spell_list(items: &[String]) -> String {
    if items.iter().all(|item| is_plain(item) && !item.contains([',', '[', ']', '"'])) {
        return format!("[{}]", items.join(", "));
    }
    format!("[{}]", items.iter().map(|item| json(item)).collect::<Vec<_>>().join(", "))
}

/// The quoted value that `text` begins with, and what follows it.
fn quoted(text: &str) -> Option<(String, &str)> {
    let quote = text.chars().next().filter(|first| QUOTES.contains(first))?;
    let mut stream = serde_json::Deserializer::from_str(text).into_iter::<String>();
    if let Some(Ok(value)) = stream.next() {
        return Some((value, text.get(stream.byte_offset()..)?.trim_start()));
    }
    let (value, after) = text.strip_prefix(quote)?.split_once(quote)?;
    Some((value.to_owned(), after.trim_start()))
}

fn is_plain(value: &str) -> bool {
    !value.is_empty()
        && value.trim() == value
        && !value.starts_with(['"', '\'', '['])
        && !value.ends_with(QUOTES)
        && !value.contains(char::is_control)
}

fn json(value: &str) -> String {
    serde_json::Value::from(value).to_string()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const AWKWARD: &str = "[a/,\"'\\[\\]#: \\\\\n\r\té研]{1,8}";

    proptest! {
        #![proptest_config(crate::tests::any_input::seeded(256))]

        #[test]
        fn any_value_reads_back(value in AWKWARD) {
            let spelt = spell(&value);
            prop_assert!(!spelt.contains(['\n', '\r']));
            prop_assert_eq!(read(spelt.trim()), value);
        }

        #[test]
        fn any_list_reads_back(items in prop::collection::vec(AWKWARD, 0..4)) {
            let spelt = spell_list(&items);
            prop_assert!(!spelt.contains(['\n', '\r']));
            prop_assert_eq!(read_list(&spelt), Some((items, "")));
        }
    }

    #[test]
    fn ordinary_values_stay_plain() {
        assert_eq!(spell("R&D: Smith, Jones #1"), "R&D: Smith, Jones #1");
        assert_eq!(spell_list(&["O'Brien".into(), "/a b/c:d".into()]), "[O'Brien, /a b/c:d]");
    }

    #[test]
    fn a_list_may_mix_its_forms() {
        let (items, comment) = read_list(r#"["a, b" , c,'d', "C:\Users", ] # mine"#).unwrap();
        assert_eq!(items, ["a, b", "c", "d", r"C:\Users"]);
        assert_eq!(comment, " # mine");
        assert_eq!(read_list("[a, b"), None);
    }
}
