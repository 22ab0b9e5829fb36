//! The drivers, through `Host`: on the scripted agent, and on the five real runtimes.

mod bench;
#[cfg(target_os = "linux")]
mod conformance;
mod scripted;
