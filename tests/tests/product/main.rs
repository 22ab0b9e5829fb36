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
mod inbox;
mod install;
mod knowledge;
mod map;
mod search;
mod setup;
mod shortcuts;
mod undo;
#[cfg(unix)]
mod finding;
mod mcp;
mod mixed;
#[cfg(target_os = "linux")]
mod orphans;
mod runtimes;
mod failures;
mod leave;
mod room;
mod spending;
#[cfg(target_os = "linux")]
mod secrets;
#[cfg(unix)]
mod terminal;
mod town;
mod turns;
mod window;
