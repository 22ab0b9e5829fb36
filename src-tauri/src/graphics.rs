//! WebKitGTK's DMA-BUF renderer leaves the window blank with NVIDIA's driver on Wayland.

use std::{env, path::Path};

use crate::environment;

const NO_DMA_BUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
const NO_COMPOSITING: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

/// Call it before any thread starts. Unless `safe` is asked for, a value that the owner has set
/// stands.
pub fn avoid_blank_window(safe: bool) {
    let affected =
        env::var_os("WAYLAND_DISPLAY").is_some() && Path::new("/sys/module/nvidia").exists();
    let switches: &[&str] = match (safe, affected && env::var_os(NO_DMA_BUF).is_none()) {
        (true, _) => &[NO_DMA_BUF, NO_COMPOSITING],
        (false, true) => &[NO_DMA_BUF],
        (false, false) => &[],
    };
    for switch in switches {
        environment::set(switch, "1");
    }
}
