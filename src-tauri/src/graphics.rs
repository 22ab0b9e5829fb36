//! When to do without WebKitGTK's DMA-BUF renderer.

use std::{env, path::Path};

use crate::environment;

const NO_DMA_BUF: &str = "WEBKIT_DISABLE_DMABUF_RENDERER";
const NO_COMPOSITING: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";

/// Call it before any thread starts. Unless `safe` is asked for, a value that the owner has set
/// stands.
pub fn choose_renderer(safe: bool) {
    let stays_blank =
        env::var_os("WAYLAND_DISPLAY").is_some() && Path::new("/sys/module/nvidia").exists();
    // It would emulate a graphics card, which takes time and a fifth of the app's memory.
    let has_no_card = !Path::new("/dev/dri").exists();
    let unfit = (stays_blank || has_no_card) && env::var_os(NO_DMA_BUF).is_none();
    let switches: &[&str] = match (safe, unfit) {
        (true, _) => &[NO_DMA_BUF, NO_COMPOSITING],
        (false, true) => &[NO_DMA_BUF],
        (false, false) => &[],
    };
    for switch in switches {
        environment::set(switch, "1");
    }
}
