//! Timing things side by side.

use std::{
    process::{Command, Stdio},
    time::{Duration, Instant},
};

const RUNS: usize = 21;

pub fn timed<T>(work: impl FnOnce() -> T) -> (Duration, T) {
    let start = Instant::now();
    let result = work();
    (start.elapsed(), result)
}

/// Runs a program and reads all that it prints, since `grep` cuts its work short for `/dev/null`.
pub fn program(command: &mut Command) -> Duration {
    timed(|| command.stdin(Stdio::null()).output().unwrap()).0
}

/// Takes turns between the two, so that a busy moment costs both, and prints their medians.
pub fn compare(
    what: &str,
    mut ours: impl FnMut() -> Duration,
    (baseline, mut theirs): (&str, impl FnMut() -> Duration),
    at_most: f64,
) {
    let (ours, theirs): (Vec<_>, Vec<_>) = (0..RUNS).map(|_| (ours(), theirs())).unzip();
    let [ours, theirs] = [ours, theirs].map(|mut times| {
        times.sort();
        times[RUNS / 2].as_secs_f64() * 1e3
    });
    let ratio = ours / theirs;
    let verdict = if ratio <= at_most { "met" } else { "MISSED" };
    println!(
        "  {what:<42} {ours:>8.2} ms   {baseline} {theirs:>7.1} ms   \
         {ratio:.3} times, target {at_most}: {verdict}"
    );
}
