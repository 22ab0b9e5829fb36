//! Keeps a context packet under its limit.

/// At most `chars` characters, ending in `…` if any were cut.
pub fn cut(text: &str, chars: usize) -> String {
    if text.chars().nth(chars).is_none() {
        return text.to_owned();
    }
    text.chars().take(chars.saturating_sub(1)).chain(['…']).collect()
}

/// The largest count, up to `most`, that `fits`. More never fits where fewer did not.
pub fn most_that_fits(most: usize, mut fits: impl FnMut(usize) -> bool) -> usize {
    let counts: Vec<_> = (1..=most).collect();
    counts.partition_point(|&count| fits(count))
}
