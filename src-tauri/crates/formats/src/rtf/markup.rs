//! Other markup that RTF carries in its groups: Word's equations, and the HTML of a message.

use quick_xml::escape::escape;

use super::{
    groups::{Group, Item},
    letters::{Faces, Letters, sign},
};

/// As the XML that Word saves it as elsewhere, in which `{\mf …}` is `<f>…</f>`.
pub fn equation(group: &Group, faces: &Faces) -> String {
    let text = faces.text(group);
    let text = escape(text.as_str());
    let inner: String = group.groups().map(|group| equation(group, faces)).collect();
    match group.name().strip_prefix('m') {
        Some("mathPict") => String::new(),
        Some(name) if !name.is_empty() && name != "r" => {
            format!("<{name} val=\"{}\">{inner}</{name}>", text.trim())
        }
        _ if group.is_optional() => String::new(),
        _ if text.is_empty() => inner,
        _ => format!("<t>{text}</t>{inner}"),
    }
}

/// Outlook keeps the tags in groups of their own, and fences what only RTF needs with `\htmlrtf`.
pub fn html(group: &Group, faces: &Faces, mut fenced: bool) -> String {
    let (mut page, mut letters, mut face) = (String::new(), Letters::default(), faces.usual);
    for item in &group.0 {
        if !fenced && letters.add(item, face, 1) {
            continue;
        }
        let text = letters.take(face);
        page += &if group.name() == "htmltag" { text.into() } else { escape(text) };
        match item {
            Item::Word("htmlrtf", switch) => fenced = *switch != Some(0),
            Item::Word("f", Some(number)) => face = faces.get(*number),
            Item::Word("par", _) if !fenced => page.push('\n'),
            Item::Word(word, _) if !fenced => page += sign(word).unwrap_or_default(),
            Item::Group(tag) if tag.name() == "htmltag" => page += &html(tag, faces, false),
            Item::Group(it) if !it.is_optional() && !super::UNSEEN.contains(&it.name()) => {
                page += &html(it, faces, fenced);
            }
            _ => {}
        }
    }
    page + &letters.take(face)
}
