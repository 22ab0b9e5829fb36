//! How WebKitGTK draws: what it paints with, and when it does without its DMA-BUF renderer.

use std::{env, ffi::OsString, path::Path};

use crate::environment;

const NO_DMA_BUF: (&str, &str) = ("WEBKIT_DISABLE_DMABUF_RENDERER", "1");
const NO_COMPOSITING: (&str, &str) = ("WEBKIT_DISABLE_COMPOSITING_MODE", "1");
/// Without the DMA-BUF renderer, scrollbars that float over the page float over its dialogs too.
const FIXED_SCROLLBARS: (&str, &str) = ("GTK_OVERLAY_SCROLLING", "0");
/// Text and small shapes gain little from the card, and a second context on it takes memory and a
/// slow first frame. The card still puts the painted layers together, and scrolls them.
const PAINT_ON_PROCESSOR: &str = "WEBKIT_SKIA_ENABLE_CPU_RENDERING";

/// Call it before any thread starts. Unless `safe` is asked for, a renderer that the owner has
/// chosen stands.
pub fn choose_renderer(safe: bool) {
    let stays_blank =
        env::var_os("WAYLAND_DISPLAY").is_some() && Path::new("/sys/module/nvidia").exists();
    // It would emulate a graphics card, which takes time and a quarter of the app's memory.
    let has_no_card = !Path::new("/dev/dri").exists();
    for (name, value) in settings(safe, stays_blank || has_no_card, env::var_os(NO_DMA_BUF.0)) {
        environment::set(name, value);
    }
    if env::var_os(PAINT_ON_PROCESSOR).is_none() {
        environment::set(PAINT_ON_PROCESSOR, "1");
    }
}

fn settings(
    safe: bool,
    unfit: bool,
    chosen: Option<OsString>,
) -> &'static [(&'static str, &'static str)] {
    match (safe, chosen.map_or(unfit, |off| off != "0")) {
        (true, _) => &[NO_DMA_BUF, NO_COMPOSITING, FIXED_SCROLLBARS],
        (false, true) => &[NO_DMA_BUF, FIXED_SCROLLBARS],
        (false, false) => &[],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_owners_renderer_stands_and_scrollbars_float_only_with_dma_buf() {
        let plain = [NO_DMA_BUF, FIXED_SCROLLBARS];
        assert_eq!(settings(false, false, None), []);
        assert_eq!(settings(false, true, None), plain);
        assert_eq!(settings(false, true, Some("0".into())), []);
        assert_eq!(settings(false, false, Some("1".into())), plain);
        let safe = [NO_DMA_BUF, NO_COMPOSITING, FIXED_SCROLLBARS];
        assert_eq!(settings(true, false, Some("0".into())), safe);
    }
}
