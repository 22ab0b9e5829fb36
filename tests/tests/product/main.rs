//! Every whole-product test, in one binary.

mod bus;
#[cfg(target_os = "linux")]
mod cage;
mod cli;
mod committee;
mod conversations;
mod crash;
mod cue;
mod documents;
mod failures;
#[cfg(unix)]
mod finding;
mod inbox;
mod install;
mod knowledge;
mod leave;
mod map;
mod mcp;
mod mixed;
#[cfg(target_os = "linux")]
mod orphans;
mod room;
mod runtimes;
mod search;
#[cfg(target_os = "linux")]
mod secrets;
mod setup;
mod shortcuts;
mod spending;
#[cfg(unix)]
mod terminal;
mod town;
mod turns;
mod undo;
mod window;
