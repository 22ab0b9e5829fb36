//! An answer that its agent gave in parts, between its tools.

use city_protocol::{
    citation::Citation,
    conversation::{Entry, EntryBody},
};

#[derive(Debug, PartialEq)]
pub struct Answer {
    pub text: String,
    /// None until those of every part have been checked.
    pub citations: Option<Vec<Citation>>,
}

/// The words of the entry `id`, or else the last, after all that was said on the way to them.
pub fn ending_at(entries: &[Entry], id: Option<u32>) -> Option<Answer> {
    let is_end =
        |it: &Entry| matches!(it.body, EntryBody::Said { .. }) && id.is_none_or(|id| id == it.id);
    let (mut parts, mut goes_on) = (Vec::new(), true);
    for entry in entries.iter().rev().skip_while(|it| !is_end(it)) {
        match &entry.body {
            EntryBody::Said { text, citations } if goes_on => {
                parts.insert(0, (text.as_str(), citations.as_deref()));
                goes_on = false;
            }
            EntryBody::Said { .. } | EntryBody::Received { .. } | EntryBody::Failed { .. } => break,
            EntryBody::Receipt(_) => {}
            body => goes_on = matches!(body, EntryBody::Tool { .. }),
        }
    }
    let (texts, cited): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let cited: Option<Vec<&[Citation]>> = cited.into_iter().collect();
    let citations = cited.map(|all| each_once(all.concat()));
    (!texts.is_empty()).then(|| Answer { text: texts.join("\n\n"), citations })
}

fn each_once(all: Vec<Citation>) -> Vec<Citation> {
    let mut kept = Vec::new();
    for citation in all {
        if !kept.contains(&citation) {
            kept.push(citation);
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn entries(words: &str) -> Vec<Entry> {
        let entry = |(id, word): (u32, &str)| {
            let body = match word {
                "asked" => {
                    json!({ "type": "received", "from": "owner", "kind": "question", "text": "?" })
                }
                "tool" => json!({ "type": "tool", "kind": "read", "title": "", "status": "done" }),
                "notice" => json!({ "type": "notice", "text": "Not all that it cited held." }),
                text => json!({ "type": "said", "text": text }),
            };
            let at = "2027-01-31T09:00:00Z";
            serde_json::from_value(json!({ "id": id, "revision": 0, "at": at, "body": body }))
        };
        (1..).zip(words.split(' ')).map(entry).collect::<Result<_, _>>().unwrap()
    }

    #[test]
    fn an_answer_has_all_its_parts_and_nothing_of_an_earlier_one() {
        for (words, id, text) in [
            ("asked A tool tool B tool C", None, Some("A\n\nB\n\nC")),
            ("asked A tool B asked C", Some(4), Some("A\n\nB")),
            ("asked A tool asked tool B tool", None, Some("B")),
            ("asked A tool wrong notice tool right", None, Some("right")),
            ("asked A tool", Some(3), None),
        ] {
            let answer = ending_at(&entries(words), id);
            assert_eq!(answer.map(|it| it.text).as_deref(), text, "{words}");
        }
    }
}
