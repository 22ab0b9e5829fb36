//! Every whole-product test, in one binary.

mod actors;
mod adoption;
mod amendments;
mod backups;
mod bus;
#[cfg(target_os = "linux")]
mod cage;
mod citations;
mod cli;
mod committee;
mod conversations;
mod crash;
#[cfg(target_os = "linux")]
mod cue;
mod documents;
#[cfg(target_os = "linux")]
mod failing_computer;
mod failures;
#[cfg(unix)]
mod finding;
mod handoffs;
#[cfg(target_os = "linux")]
mod homes;
mod inbox;
mod install;
#[cfg(target_os = "linux")]
mod kills;
mod knowledge;
mod ledger;
mod lessons;
mod map;
mod mcp;
mod memory;
mod mixed;
mod motions;
#[cfg(target_os = "linux")]
mod orphans;
#[cfg(target_os = "linux")]
mod oversize;
#[cfg(target_os = "linux")]
mod packages;
#[cfg(unix)]
mod platform;
mod powers;
#[cfg(target_os = "linux")]
mod providers;
mod receipts;
#[cfg(target_os = "linux")]
mod registers;
mod relay;
mod reservations;
mod roads;
mod room;
#[cfg(target_os = "linux")]
mod routines;
mod routing;
mod runtimes;
mod search;
#[cfg(target_os = "linux")]
mod secrets;
mod setup;
mod shortcuts;
#[cfg(target_os = "linux")]
mod sign_ins;
mod spending;
mod tasks;
#[cfg(unix)]
mod terminal;
mod town;
#[cfg(target_os = "linux")]
mod trial;
mod turns;
mod undo;
#[cfg(target_os = "linux")]
mod waking;
mod window;
mod worktrees;
