//! Prints each speed figure beside its baseline from the same run. `./dev bench [NAME]` runs it.

#![expect(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod bm25;
mod bus;
#[cfg(target_os = "linux")]
mod client;
mod corpus;
mod documents;
mod editing;
mod files;
mod finding;
#[cfg(target_os = "linux")]
mod gate;
#[cfg(target_os = "linux")]
mod idle;
mod ledger;
mod meanings;
mod owner;
mod scans;
mod searching;
mod sums;
mod timing;
#[cfg(target_os = "linux")]
mod waking;
#[cfg(target_os = "linux")]
mod window;
mod workbooks;
#[cfg(target_os = "linux")]
mod year;

const BENCHMARKS: &[(&str, fn())] = &[
    ("bus", bus::run),
    #[cfg(target_os = "linux")]
    ("client", client::run),
    ("documents", documents::run),
    ("editing", editing::run),
    ("files", files::run),
    ("filings", finding::filings),
    #[cfg(target_os = "linux")]
    ("gate", gate::run),
    #[cfg(target_os = "linux")]
    ("idle", idle::run),
    ("ledger", ledger::run),
    ("meanings", meanings::run),
    ("paraphrases", finding::paraphrases),
    ("scans", scans::run),
    ("searching", searching::run),
    ("sums", sums::run),
    ("tenfold", searching::tenfold),
    #[cfg(target_os = "linux")]
    ("waking", waking::run),
    #[cfg(target_os = "linux")]
    ("window", window::run),
    ("workbooks", workbooks::run),
    #[cfg(target_os = "linux")]
    ("year", year::run),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    for (name, run) in BENCHMARKS {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            if !std::env::args().any(|it| it == "--untitled") {
                println!("\n{name}");
            }
            run();
        }
    }
}
