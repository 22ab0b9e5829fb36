//! WebKitGTK's DMA-BUF renderer leaves the window blank with NVIDIA's driver on Wayland.

use std::{env, path::Path};

const SWITCH: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";

/// Call it before any thread starts. A value that the owner has set stands.
pub fn avoid_blank_window() {
    let affected =
        env::var_os("WAYLAND_DISPLAY").is_some() && Path::new("/sys/module/nvidia").exists();
    if affected && env::var_os(SWITCH).is_none() {
        #[expect(unsafe_code, reason = "WebKit takes this setting only from the environment")]
        // SAFETY: the process has one thread, so nothing else is reading the environment.
        unsafe {
            env::set_var(SWITCH, "1");
        }
    }
}
