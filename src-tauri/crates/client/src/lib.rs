//! Finds or starts the core, and speaks the bus.

mod client;
mod connection;
mod events;
mod home;
mod programs;
mod start;

pub use client::Client;
pub use connection::Hello;
pub use events::{Events, News};
pub use home::{home_folder, log_tail, user_home};
pub use programs::find_program;
pub use start::{find, find_or_start, spawn_detached, stop};
