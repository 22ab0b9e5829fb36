//! Whole-product tests and the scripted model.

#[cfg(target_os = "linux")]
pub mod internet;
#[cfg(target_os = "linux")]
mod isolation;
#[cfg(target_os = "linux")]
pub mod maker;
pub mod model;
pub mod office;
pub mod sandbox;
#[cfg(unix)]
pub mod vendors;
#[cfg(target_os = "linux")]
pub mod window;

#[cfg(target_os = "linux")]
pub use isolation::{isolated, isolated_async, isolated_benchmark, with_internet};
