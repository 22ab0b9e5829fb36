//! The committee's rules, with no core around them.

#![expect(clippy::unwrap_used, reason = "a test fails by panicking")]

mod advice;
mod bench;
mod decision;
mod floor;
mod opening;
mod options;
mod positions;
mod property;
mod stored;
