//! Where a task's work happens, and what the owner does with it.

#![cfg(target_os = "linux")]

mod commands;
mod deciding;
mod documents;
mod moving;
mod runtimes;
mod safeguards;
mod saving;
mod settings;
pub mod shop;
mod working;
