//! What City Hall asks of the desktop: its keychain, icons and shortcuts.

pub mod icon;
mod secrets;
pub mod shortcut;

pub use secrets::Secrets;
