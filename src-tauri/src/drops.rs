//! Tells the page of files that are dragged over it, since only the shell learns their paths.
//!
//! It raises a plain DOM event: Tauri's own events would need a capability.

use serde_json::json;
use tauri::{DragDropEvent, Manager, Window, WindowEvent};

pub fn tell_page(window: &Window, event: &WindowEvent) {
    let WindowEvent::DragDrop(drag) = event else { return };
    // Only Windows counts in the screen's pixels rather than the page's.
    let scale = if cfg!(windows) { window.scale_factor().unwrap_or(1.0) } else { 1.0 };
    let page = window.get_webview_window(window.label());
    if let Some(Err(cause)) = page.map(|page| page.eval(script(drag, scale))) {
        eprintln!("City Hall could not pass on what was dropped: {cause}");
    }
}

fn script(drag: &DragDropEvent, scale: f64) -> String {
    let (at, dropped) = match drag {
        DragDropEvent::Enter { position, .. } | DragDropEvent::Over { position } => {
            (Some(position), [].as_slice())
        }
        DragDropEvent::Drop { position, paths } => (Some(position), paths.as_slice()),
        _ => (None, [].as_slice()),
    };
    let dropped: Vec<_> = dropped.iter().map(|path| path.to_string_lossy()).collect();
    let detail = json!({ "at": at.map(|at| at.to_logical::<f64>(scale)), "dropped": dropped });
    format!("dispatchEvent(new CustomEvent('hostdrag', {{ detail: {detail} }}))")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dropped_name_stays_text() {
        let paths = vec!["/a \"b\"})\n\\".into()];
        let script = script(&DragDropEvent::Drop { paths, position: (20.0, 10.0).into() }, 2.0);
        let detail = r#"{"at":{"x":10.0,"y":5.0},"dropped":["/a \"b\"})\n\\"]}"#;
        assert!(script.contains(detail), "{script}");
    }
}
