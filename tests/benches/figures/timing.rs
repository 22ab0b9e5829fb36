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

/// The time that this share of the samples stay within, in milliseconds.
pub fn percentile(mut times: Vec<Duration>, share: f64) -> f64 {
    times.sort();
    times[((times.len() - 1) as f64 * share).round() as usize].as_secs_f64() * 1e3
}

/// Takes turns between the two, so that a busy moment costs both, and prints their medians.
pub fn compare(
    what: &str,
    mut ours: impl FnMut() -> Duration,
    (baseline, mut theirs): (&str, impl FnMut() -> Duration),
    at_most: f64,
) {
    let (ours, theirs) = (0..RUNS).map(|_| (ours(), theirs())).unzip();
    report(what, "ms", percentile(ours, 0.5), (baseline, percentile(theirs, 0.5)), at_most);
}

pub fn report(what: &str, unit: &str, ours: f64, (baseline, theirs): (&str, f64), at_most: f64) {
    let ratio = ours / theirs;
    let verdict = if ratio <= at_most { "met" } else { "MISSED" };
    println!(
        "  {what:<42} {ours:>8.2} {unit}   {baseline} {theirs:>7.2} {unit}   \
         {ratio:.4} times, target {at_most:.4}: {verdict}"
    );
}

/// Ten times the size may cost ten times as much, and no more.
pub fn scales(what: &str, unit: &str, [small, large]: [f64; 2]) {
    report(&format!("{what}, ten times the size"), unit, large, ("itself", small), 10.0);
}
