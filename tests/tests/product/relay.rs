//! Remote roads: separate homes, a real `nats-server`, and a real keyring.

#![cfg(target_os = "linux")]

mod faults;
mod hosting;
mod journey;
mod refusals;
mod rig;
mod running;
