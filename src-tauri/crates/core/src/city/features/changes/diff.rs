//! How two versions of a file differ, in a size that a screen can show.

use city_documents::{Content, Difference, Document, Format, Worker, differences};
use city_mounts::checkpoints::Version;
use city_protocol::change::{DiffPassage, FileDiff};

const MAX_DIFFERENCES: usize = 300;
const MAX_CHARS: usize = 1500;
/// How much of a long passage is shown before the first letter that differs.
const LEAD_CHARS: usize = 200;

/// A change to a web page may be in its markup or its scripts.
fn format(name: &str, bytes: &[u8]) -> Format {
    let format = Format::of(name);
    if Content::of(format, bytes) == Content::Html { Format::Source } else { format }
}

/// `what` made the difference: a `turn` or a `task`.
pub fn diff(worker: &Worker, what: &str, name: &str, versions: &[Version; 2]) -> FileDiff {
    let mut notes = Vec::new();
    let mut read = |version: &Version, when: &str| {
        let (document, note) = match version {
            Version::Absent => return Some(Document::default()),
            Version::File { bytes, .. } => match worker.parse(format(name, bytes), bytes) {
                Ok(document) => return Some(document),
                Err(unread) => (None, format!("its text cannot be shown: {unread}.")),
            },
            Version::Link(to) => {
                (Some(Document::default()), format!("it was a link to {}.", to.display()))
            }
            Version::Folder { .. } => (Some(Document::default()), "it was a folder.".to_owned()),
            Version::Unshown(why) => (None, format!("{why}.")),
        };
        notes.push(format!("{when} the {what}, {note}"));
        document
    };
    let documents = read(&versions[0], "Before").zip(read(&versions[1], "After"));
    let mut found = Vec::new();
    if let Some((before, mut after)) = documents {
        found = differences(&before, &after);
        notes.append(&mut after.gaps);
    }
    match versions {
        [Version::Folder { mode: was }, Version::Folder { mode: is }] => {
            let what =
                if was == is { "This folder’s name or tags" } else { "Who may use this folder" };
            notes = vec![format!("{what} changed.")];
        }
        [Version::File { bytes: old, mode: was }, Version::File { bytes: new, mode: is }] => {
            if old != new && found.is_empty() && notes.is_empty() {
                let note = "The text is the same. Only its layout, spacing or pictures changed.";
                notes.push(note.to_owned());
            }
            if (old, was) == (new, is) {
                notes.push("It holds the same. Only its name, date or tags changed.".to_owned());
            }
            notes.extend((was != is).then(|| "Who may use this file was changed.".to_owned()));
        }
        _ if found.is_empty() && notes.is_empty() => notes.push("It holds no text.".to_owned()),
        _ => {}
    }
    let more = found.len().saturating_sub(MAX_DIFFERENCES).try_into().unwrap_or(u32::MAX);
    let differences = found.into_iter().take(MAX_DIFFERENCES).map(shortened).collect();
    FileDiff { differences, more, notes }
}

fn shortened(Difference { place, before, after }: Difference) -> DiffPassage {
    let [old, new] = [&before, &after].map(|text| text.as_deref().unwrap_or_default());
    let start = if old.chars().count().max(new.chars().count()) > MAX_CHARS {
        let same = old.chars().zip(new.chars()).take_while(|(old, new)| old == new);
        same.count().saturating_sub(LEAD_CHARS)
    } else {
        0
    };
    let cut = |text: String| {
        let mut rest = text.chars().skip(start);
        let shown: String = rest.by_ref().take(MAX_CHARS).collect();
        let [head, tail] = [start > 0, rest.next().is_some()].map(|cut| if cut { "…" } else { "" });
        format!("{head}{shown}{tail}")
    };
    DiffPassage { place: place.to_string(), before: before.map(cut), after: after.map(cut) }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(before: &str, after: &str) -> FileDiff {
        let file = |text: &str| Version::File { bytes: text.into(), mode: 0o644 };
        diff(&Worker::new("unused".into()), "turn", "notes.txt", &[file(before), file(after)])
    }

    #[test]
    fn a_long_line_is_shown_where_it_differs() {
        let line = |word| format!("{}{word}{}", "é".repeat(9000), "ü".repeat(9000));
        let shown = of(&line("old"), &line("new")).differences.remove(0).after.unwrap();
        assert_eq!(shown, format!("…{}new{}…", "é".repeat(200), "ü".repeat(1297)));
    }

    #[test]
    fn differences_past_the_limit_are_counted() {
        let diff = of("", &"a line\n".repeat(1000));
        assert_eq!((diff.differences.len(), diff.more), (300, 700));
    }

    #[test]
    fn a_change_with_nothing_to_show_says_why() {
        assert!(of("a\nb", "a\r\n\r\nb").notes[0].starts_with("The text is the same."));
        let binary = of("a", "\0\u{1}\0\0\u{2}\0\0\0");
        assert!(binary.differences.is_empty());
        assert!(binary.notes[0].starts_with("After the turn, its text cannot be shown"));
    }
}
