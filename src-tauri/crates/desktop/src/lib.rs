//! What City Hall asks of the desktop: its keychain.

mod secrets;

pub use secrets::Secrets;
