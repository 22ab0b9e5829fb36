//! Committees on the real core.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod chairing;
mod cost;
mod deadlines;
mod endings;
mod evidence;
mod records;
mod sealing;
mod verifying;
