//! Applies a diff by what its lines say. Line numbers are ignored, since models get them wrong.

use crate::prelude::*;

#[derive(Default)]
struct Hunk<'a> {
    old: Vec<&'a str>,
    new: Vec<&'a str>,
}

fn refused(message: String, hint: &str) -> Error {
    Error::new(Code::InvalidInput, format!("`diff` was refused: {message}."), hint)
}

fn hunks(diff: &str) -> Result<Vec<Hunk<'_>>> {
    let mut lines = diff.trim_start_matches('\u{feff}').trim_end().lines().zip(1..).peekable();
    let (mut hunks, mut hunk) = (Vec::new(), Hunk::default());
    let mut has_begun = false;
    while let Some((line, number)) = lines.next() {
        let names_files = line.starts_with("--- ")
            && lines.next_if(|(next, _)| !has_begun && next.starts_with("+++ ")).is_some();
        let is_wrapping = ["```", "diff ", "index ", "\\ "].iter().any(|it| line.starts_with(it));
        if names_files || is_wrapping || (line.is_empty() && !has_begun) {
            continue;
        }
        has_begun = true;
        let mut rest = line.chars();
        match (rest.next(), rest.as_str().trim_end()) {
            (Some('@'), _) => hunks.push(std::mem::take(&mut hunk)),
            (Some('-'), text) => hunk.old.push(text),
            (Some('+'), text) => hunk.new.push(text),
            (Some(' ') | None, text) => {
                hunk.old.push(text);
                hunk.new.push(text);
            }
            _ => {
                let hint = "Begin each line with `-` to remove it, `+` to add it, or a space.";
                return Err(refused(format!("its line {number} has no mark"), hint));
            }
        }
    }
    hunks.push(hunk);
    hunks.retain(|hunk| hunk.old != hunk.new);
    Ok(hunks)
}

pub fn apply(text: &str, diff: &str) -> Result<String> {
    let mut lines: Vec<_> = text.trim_end().lines().map(str::trim_end).collect();
    let before = lines.join("\n");
    for Hunk { old, new } in hunks(diff)? {
        let Some(first) = old.iter().find(|line| !line.is_empty()) else {
            lines.extend(lines.last().is_some_and(|it| !it.starts_with("- ")).then_some(""));
            lines.extend(new);
            continue;
        };
        let first: String = first.chars().take(80).collect();
        let places = lines.windows(old.len()).enumerate().filter(|(_, lines)| *lines == old);
        match places.map(|(at, _)| at).take(2).collect::<Vec<_>>()[..] {
            [at] => _ = lines.splice(at..at + old.len(), new),
            [] => {
                let hint = "Read the constitution, and copy its lines exactly, after your mark.";
                return Err(refused(format!("the lines from `{first}` are not in the text"), hint));
            }
            _ => {
                let hint = "Add the line before or after it, beginning with a space.";
                return Err(refused(format!("`{first}` is in the text more than once"), hint));
            }
        }
    }
    match lines.join("\n").trim_end() {
        after if after == before => {
            Err(refused("it changes nothing".to_owned(), "Add or remove at least one line."))
        }
        after => Ok(after.to_owned()),
    }
}

/// The diff that adds `text` at the end.
pub fn appending(text: &str) -> String {
    text.trim().lines().map(|line| format!("+{line}\n")).collect()
}

/// Takes out of `text` the change that once led from `before` to `after`, if it can be told apart
/// from what has changed since.
pub fn undo(text: &str, before: &str, after: &str) -> Option<String> {
    if text == after {
        return Some(before.to_owned());
    }
    let (after, before) = (format!("{after}\n"), format!("{before}\n"));
    let back = similar::TextDiff::from_lines(&after, &before);
    let with = |context| back.unified_diff().context_radius(context).to_string();
    // An edit since may have closed up the blank lines that came with it.
    let words_alone = with(0).replace("\n-\n", "\n");
    [with(2), with(1), with(0), words_alone].iter().find_map(|diff| apply(text, diff).ok())
}

/// Whether `text` still has any of the lines that came with the change from `before` to `after`.
pub fn has_traces(text: &str, before: &str, after: &str) -> bool {
    let [text, before] = [text, before].map(|it| BTreeSet::from_iter(it.lines().map(str::trim)));
    after
        .lines()
        .map(str::trim)
        .any(|it| !it.is_empty() && !before.contains(it) && text.contains(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "# Rules\n\n- Be brief.\n- Cite.\n\n## More\n\n- Cite.";

    #[test]
    fn a_diff_applies_however_it_was_saved_or_numbered() {
        let clean = "-- Be brief.\n+- Be clear.";
        let git = format!("diff --git a/C b/C\n--- a/C\n+++ b/C\n@@ -90,1 +90,1 @@\n{clean}\n");
        let saved = format!("\u{feff}{}", git.replace('\n', "\r\n"));
        for diff in [clean, &git, &saved, &format!("\n```diff\n{clean}\n```")] {
            assert_eq!(apply(TEXT, diff).unwrap(), TEXT.replace("brief", "clear"), "{diff:?}");
        }
        assert_eq!(apply(TEXT, "+- Ask.").unwrap(), format!("{TEXT}\n- Ask."));
    }

    #[test]
    fn a_diff_that_cannot_be_placed_says_why() {
        for (diff, says) in [
            ("-- Cite.", "more than once"),
            ("-- Be long.", "not in the text"),
            ("+one\ntwo", "line 2 has no mark"),
            (" - Be brief.", "changes nothing"),
            ("+\n+  ", "changes nothing"),
        ] {
            assert!(apply(TEXT, diff).unwrap_err().message.contains(says), "{diff}");
        }
    }

    #[test]
    fn any_diff_is_refused_or_can_be_undone_whatever_its_line_ends() {
        let marks = ["+", "+", "-", " ", "@@", "--- ", "+++ ", "```", "\\ ", "", "語"];
        let words = ["- Be brief.", "- Cite.", "## More", "", "", "- Ask.", "é \t"];
        let mut random = fastrand::Rng::with_seed(9);
        let mut applied = 0;
        for _ in 0..5_000 {
            let count = random.usize(1..5);
            let mut pick = |from: &[&'static str]| from[random.usize(..from.len())];
            let diff: String =
                (0..count).map(|_| [pick(&marks), pick(&words), "\n"].concat()).collect();
            let after = apply(TEXT, &diff);
            assert_eq!(after, apply(TEXT, &format!("\u{feff}{}", diff.replace('\n', "\r\n"))));
            let Ok(after) = after else { continue };
            assert_eq!(undo(&after, TEXT, &after).unwrap(), TEXT);
            if let Some(undone) = undo(&format!("# Mine\n{after}"), TEXT, &after) {
                assert!(undone.starts_with("# Mine") && !has_traces(&undone, TEXT, &after));
            }
            applied += 1;
        }
        assert!(applied > 200, "{applied}");
    }

    #[test]
    fn undoing_keeps_later_changes() {
        let after = apply(TEXT, "+- Ask.").unwrap();
        let later = apply(&after, "+- Wait.").unwrap();
        assert_eq!(undo(&later, TEXT, &after).unwrap(), format!("{TEXT}\n- Wait."));
        let spaced = apply("# Rules", "+- Ask.").unwrap();
        assert_eq!(undo("- Mine.\n- Ask.", "# Rules", &spaced).unwrap(), "- Mine.");
        assert_eq!(undo(&later.replace("Ask", "Ask twice"), TEXT, &after), None);
    }
}
