//! Settings that WebKit and the core take only from the environment.

use std::{env, ffi::OsStr};

/// Call it before any thread starts.
pub fn set(name: &str, value: impl AsRef<OsStr>) {
    #[expect(unsafe_code, reason = "there is no other way to reach them")]
    // SAFETY: the process has one thread, so nothing else is reading the environment.
    unsafe {
        env::set_var(name, value);
    }
}
