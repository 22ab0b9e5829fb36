//! What shows on the page: which headers and footers, and the colours of shapes.

use super::groups::{Group, Item};
use crate::{paint::Paint, prose::margins::shows_on_a_first_page};

#[derive(Default)]
struct Section<'g, 'a> {
    has_first_page: bool,
    margins: Vec<&'g Group<'a>>,
}

/// The headers and footers that are switched off.
pub fn unused_margins<'g, 'a>(document: &'g Group<'a>) -> Vec<&'g Group<'a>> {
    let (mut sections, mut has_even_pages) = (vec![Section::default()], false);
    learn(document, &mut sections, &mut has_even_pages);
    let mut unused = Vec::new();
    for (at, section) in sections.iter().enumerate() {
        unused.extend(section.margins.iter().copied().filter(|margin| {
            let has_own = |it: &Section| it.margins.iter().any(|it| it.name() == margin.name());
            let later = sections[at..].iter().map(|it| (it.has_first_page, has_own(it)));
            if margin.name().ends_with('f') {
                !shows_on_a_first_page(later)
            } else {
                !has_even_pages
            }
        }));
    }
    unused
}

fn learn<'g, 'a>(group: &'g Group<'a>, all: &mut Vec<Section<'g, 'a>>, has_even_pages: &mut bool) {
    for item in &group.0 {
        let Some(section) = all.last_mut() else { return };
        match item {
            Item::Word("facingp", number) => *has_even_pages = *number != Some(0),
            Item::Word("titlepg", number) => section.has_first_page = *number != Some(0),
            Item::Word("sectd", _) => section.has_first_page = false,
            Item::Word("sect", _) => {
                let has_first_page = section.has_first_page;
                all.push(Section { has_first_page, margins: Vec::new() });
            }
            Item::Group(it)
                if matches!(it.name(), "headerf" | "footerf" | "headerl" | "footerl") =>
            {
                section.margins.push(it);
            }
            Item::Group(it) if !it.is_optional() => learn(it, all, has_even_pages),
            _ => {}
        }
    }
}

/// Whether any shape or picture could lie behind a box that has no fill.
pub fn has_coloured_shape(document: &Group) -> bool {
    !document.within("pict").is_empty()
        || !document.within("shpgrp").is_empty()
        || document.within("shpinst").into_iter().any(|it| fill(it).shows_on_white())
}

pub fn fill(shape: &Group) -> Paint {
    let text = |setting: &Group, part: &str| {
        let items = &setting.groups().find(|it| it.name() == part)?.0;
        items.iter().find_map(|it| match it {
            Item::Text(text) => Some(String::from_utf8_lossy(text).trim().to_owned()),
            _ => None,
        })
    };
    let setting = |name: &str| {
        let found = shape.groups().find(|it| text(it, "sn").is_some_and(|it| it == name))?;
        text(found, "sv")?.parse::<u32>().ok()
    };
    match setting("fillColor").map(u32::to_le_bytes) {
        _ if setting("fFilled") == Some(0) || setting("fillOpacity") == Some(0) => Paint::Clear,
        _ if setting("fillType").is_some_and(|it| it != 0) => Paint::Unknown,
        None => Paint::WHITE,
        Some([colour @ .., 0]) => Paint::Solid(colour),
        Some(_) => Paint::Unknown,
    }
}
