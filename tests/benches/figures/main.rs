//! Prints each speed figure beside its baseline from the same run. `./dev bench [NAME]` runs it.

#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod corpus;
mod documents;
mod timing;

const BENCHMARKS: &[(&str, fn())] = &[("documents", documents::run)];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for (name, run) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            println!("\n{name}");
            run();
        }
    }
}
