//! Keeps a context packet under its limit.

/// How many characters of a task, and how many items of each list, fit in `limit` bytes.
///
/// The task is sure of half the room. The lists then take what they can, in order, and the task
/// gets whatever they leave.
pub fn share_out<const N: usize>(
    limit: usize,
    length: usize,
    lists: [usize; N],
    size: impl Fn(usize, [usize; N]) -> usize,
) -> (usize, [usize; N]) {
    if length <= limit && size(length, lists) <= limit {
        return (length, lists);
    }
    let (length, mut counts) = (length.min(limit), [0; N]);
    let sure = most_that_fits(length, |chars| size(chars, counts) <= limit / 2);
    for (list, items) in lists.into_iter().enumerate() {
        counts[list] = most_that_fits(items, |count| {
            let mut more = counts;
            more[list] = count;
            size(sure, more) <= limit
        });
    }
    (sure + most_that_fits(length - sure, |more| size(sure + more, counts) <= limit), counts)
}

/// Zero, or a count up to `most` that was seen to fit.
fn most_that_fits(most: usize, fits: impl Fn(usize) -> bool) -> usize {
    let counts: Vec<_> = (1..=most).collect();
    if fits(most) { most } else { counts.partition_point(|&count| fits(count)) }
}
