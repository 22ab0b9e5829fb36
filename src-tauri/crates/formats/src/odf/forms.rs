//! What the controls of an OpenDocument form show.

use roxmltree::Node;

use crate::{
    prose::check_box,
    xml::{Element, is_on},
};

pub fn control(node: Node) -> Option<String> {
    let label = node.get("label").unwrap_or_default();
    let ticked = |is_ticked| format!("{} {label}", check_box(is_ticked));
    Some(match node.name() {
        "checkbox" => ticked(node.get("current-state") == Some("checked")),
        "radio" => ticked(is_on(node.get("current-selected"))),
        "listbox" => {
            let chosen = node.each("option").filter(|it| is_on(it.get("current-selected")));
            chosen.filter_map(|option| option.get("label")).collect::<Vec<_>>().join(", ")
        }
        "button" | "fixed-text" | "frame" => label.to_owned(),
        "text" | "textarea" | "combobox" | "formatted-text" | "number" | "date" | "time" => {
            node.get("current-value").map_or_else(|| node.words().trim().to_owned(), str::to_owned)
        }
        _ => return None,
    })
}

/// A check box or a drop-down that came from Word.
pub fn field<'a>(mark: Node<'a, 'a>) -> Option<&'a str> {
    let values = |name| {
        let found = mark.each("param").filter(move |it| it.get("name") == Some(name));
        found.filter_map(|it| it.get("value"))
    };
    match mark.get("type")?.rsplit('.').next()? {
        "FORMCHECKBOX" => Some(check_box(is_on(values("Checkbox_Checked").next()))),
        "FORMDROPDOWN" if mark.name() == "fieldmark" => {
            values("Dropdown_ListEntry").nth(values("Dropdown_Selected").next()?.parse().ok()?)
        }
        _ => None,
    }
}
