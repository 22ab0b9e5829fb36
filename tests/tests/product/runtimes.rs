//! The drivers, through `Host`: on the scripted agent, and on the real Claude Code and OpenCode.

mod bench;
mod scripted;
#[cfg(target_os = "linux")]
mod vendors;
