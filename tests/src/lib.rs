//! Whole-product tests and the scripted model.

#[cfg(target_os = "linux")]
pub mod internet;
#[cfg(target_os = "linux")]
mod isolation;
pub mod model;
pub mod office;
pub mod sandbox;
#[cfg(target_os = "linux")]
pub mod vendors;
#[cfg(target_os = "linux")]
pub mod window;

#[cfg(target_os = "linux")]
pub use isolation::{isolated, isolated_async, isolated_benchmark, with_internet};
