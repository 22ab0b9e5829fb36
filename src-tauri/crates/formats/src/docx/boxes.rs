//! What lies behind the text of a text box.

use roxmltree::Node;

use crate::{
    paint::{Paint, theme::Theme},
    xml::Element,
};

/// Pages are not known, so a drawing counts as near within so many paragraphs.
const NEAR: usize = 30;
/// The shapes of Word 2003.
const OLDER: [&str; 5] = ["shape", "rect", "roundrect", "oval", "image"];

/// `content` holds the box's paragraphs.
pub fn may_be_on_colour(content: Node) -> bool {
    let Some(own) = content.ancestors().find_map(fill) else { return true };
    if own != Paint::Clear {
        return own.shows_on_white();
    }
    let block = content.ancestors().filter(|it| matches!(it.name(), "p" | "tbl")).last();
    let near = block
        .into_iter()
        .flat_map(|it| it.prev_siblings().take(NEAR).chain(it.next_siblings().skip(1).take(NEAR)));
    near.flat_map(|it| it.descendants()).filter_map(fill).any(Paint::shows_on_white)
}

/// Nothing if it is no shape.
fn fill(node: Node) -> Option<Paint> {
    if matches!(node.name(), "wsp" | "pic") {
        return Some(Theme::default().of_shape(node));
    } else if !OLDER.contains(&node.name()) {
        return None;
    }
    let more = node.child("fill");
    let is_off = |switch: Option<&str>| matches!(switch, Some("f" | "false"));
    let colour = node.get("fillcolor").or(more.and_then(|it| it.get("color")));
    Some(match colour.and_then(|it| it.split(' ').next()) {
        _ if node.child("imagedata").is_some() => Paint::Unknown,
        _ if is_off(node.get("filled")) || is_off(more.and_then(|it| it.get("on"))) => Paint::Clear,
        _ if more.and_then(|it| it.get("type")).is_some_and(|it| it != "solid") => Paint::Unknown,
        None | Some("white" | "#fff") => Paint::WHITE,
        Some(digits) => Paint::hex(digits),
    })
}
