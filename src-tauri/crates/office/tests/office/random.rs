use fastrand::Rng;
use serde_json::json;

use super::{edited, marked, paragraphs};

/// A word, and a space or the end of a paragraph.
fn word(random: &mut Rng, word: String) -> String {
    word + [" ", " ", " ", ", ", ".\n"][random.usize(..5)]
}

fn without(text: &str, [open, close]: [&str; 2], [kept_open, kept_close]: [&str; 2]) -> String {
    let pieces = text.split(open).map(|piece| piece.split_once(close).map_or(piece, |it| it.1));
    pieces.collect::<String>().replace(kept_open, "").replace(kept_close, "")
}

#[test]
fn accepting_gives_the_new_text_and_rejecting_the_old_however_the_runs_are_cut() {
    let (deleted, inserted) = (["[-", "-]"], ["{+", "+}"]);
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let words: Vec<_> = (0..14).map(|n| word(random, format!("wörd{n}x"))).collect();
        let (from, to) = (random.usize(1..6), random.usize(6..14));
        let mut new = String::new();
        for old in &words[from..to] {
            match random.u8(..5) {
                0 => {}
                1 => new += &word(random, "new".into()),
                2 => new += &(word(random, "more".into()) + old),
                _ => new += old,
            }
        }
        let (old, new) = (words[from..to].concat(), new + "last");
        let [before, after] = [&words[..from], &words[to..]].map(<[String]>::concat);
        let whole = |middle: &str| format!("{before}{middle} {after}end\n");
        let original = whole(&format!("{old}last"));
        let cut = original.chars().flat_map(|it| [Some(it), (random.u8(..4) == 0).then_some('|')]);
        let cut: String = cut.flatten().collect();
        let file = paragraphs(&cut.trim_end_matches('|').lines().collect::<Vec<_>>());
        let edit = json!({ "find": format!("{old}last"), "replace": new });
        let body = |is_tracked| {
            marked(&edited(&file, &edit, is_tracked).unwrap().bytes, "document").replace('¶', "\n")
        };
        assert_eq!(body(false), whole(&new), "seed {seed}");
        assert_eq!(without(&body(true), deleted, inserted), whole(&new), "seed {seed}");
        assert_eq!(without(&body(true), inserted, deleted), original, "seed {seed}");
    }
}
