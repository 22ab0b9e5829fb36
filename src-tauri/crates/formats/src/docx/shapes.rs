//! Which paragraphs are headings, and which runs stand out.

use roxmltree::Node;

use super::styles::Styles;
use crate::xml::{Element, is_off};

impl<'a> Styles<'a> {
    /// A style has its English name in the file, whatever the language of Word.
    pub fn heading_level(&self, settings: Node<'a, 'a>) -> Option<u8> {
        let outline =
            |it: Node<'a, 'a>| it.setting("outlineLvl")?.parse::<u8>().ok()?.checked_add(1);
        let of_style = |style: Node<'a, 'a>| {
            style.child("pPr").and_then(outline).or_else(|| {
                match style.setting("name")?.to_lowercase().as_str() {
                    "title" => Some(1),
                    name => name.strip_prefix("heading ")?.parse().ok(),
                }
            })
        };
        outline(settings).or_else(|| self.lineage(settings.setting("pStyle")).find_map(of_style))
    }

    /// Whether a run is bold, and whether it is in italics.
    pub fn emphasis(&self, run: Node<'a, 'a>) -> (bool, bool) {
        let own = run.child("rPr");
        let paragraph = run.ancestors().find(|it| it.name() == "p").and_then(|it| it.child("pPr"));
        let ids = [
            own.and_then(|it| it.setting("rStyle")),
            paragraph.and_then(|it| it.setting("pStyle")),
        ];
        let inherited = ids.into_iter().flat_map(|id| self.lineage(id));
        let all: Vec<_> =
            own.into_iter().chain(inherited.filter_map(|it| it.child("rPr"))).collect();
        let is_on = |name| {
            all.iter().find_map(|it| it.child(name)).is_some_and(|it| !is_off(it.get("val")))
        };
        (is_on("b"), is_on("i"))
    }
}
