//! What is hidden, tiny or blacked out is not read, so no edit finds it and no refusal quotes it.

use std::collections::HashMap;

use crate::{
    line::is_on,
    tree::{Id, Tree},
};

/// Styles can be based on each other in a circle.
const MAX_ANCESTORS: usize = 20;

/// The settings that can keep a run from being seen, as far as they are given.
#[derive(Clone, Copy, Default)]
pub struct Cover {
    vanishes: Option<bool>,
    is_tiny: Option<bool>,
    /// Whether it is black, unless it is automatic.
    ink: Option<Option<bool>>,
    has_black_highlight: Option<bool>,
    has_black_shade: Option<bool>,
}

/// By the id of each style, with what it inherits.
pub type Covers = HashMap<String, Cover>;

pub fn of_styles(tree: &Tree) -> Covers {
    let styles = tree.children(tree.root());
    let styles: HashMap<_, _> =
        styles.filter_map(|it| Some((tree.get(it, "styleId")?, it))).collect();
    let inherited = |style: &Id| {
        let parent = |it: &Id| styles.get(&tree.setting(*it, "basedOn")?).copied();
        let lineage = std::iter::successors(Some(*style), parent).take(MAX_ANCESTORS);
        lineage.fold(Cover::default(), |all, it| all.or(Cover::own(tree, it)))
    };
    styles.iter().map(|(id, style)| (id.clone(), inherited(style))).collect()
}

impl Cover {
    /// By its own settings, its style and its paragraph's.
    pub fn of_run(tree: &Tree, run: Id) -> Self {
        let style = |holder: Option<Id>, settings, name| {
            tree.covers.get(&tree.setting(tree.child(holder?, settings)?, name)?).copied()
        };
        let styles =
            [style(Some(run), "rPr", "rStyle"), style(tree.around(run, "p"), "pPr", "pStyle")];
        styles.into_iter().flatten().fold(Self::own(tree, run), Self::or)
    }

    fn own(tree: &Tree, holder: Id) -> Self {
        let Some(look) = tree.child(holder, "rPr") else { return Self::default() };
        let shade = tree.child(look, "shd").and_then(|it| tree.get(it, "fill"));
        Self {
            vanishes: tree.child(look, "vanish").map(|it| is_on(tree, it)),
            is_tiny: tree.setting(look, "sz").map(|it| matches!(it.as_str(), "1" | "2")),
            ink: tree.setting(look, "color").map(|it| (it != "auto").then(|| it == "000000")),
            has_black_highlight: tree.setting(look, "highlight").map(|it| it == "black"),
            has_black_shade: shade.map(|it| it == "000000"),
        }
    }

    fn or(self, other: Self) -> Self {
        Self {
            vanishes: self.vanishes.or(other.vanishes),
            is_tiny: self.is_tiny.or(other.is_tiny),
            ink: self.ink.or(other.ink),
            has_black_highlight: self.has_black_highlight.or(other.has_black_highlight),
            has_black_shade: self.has_black_shade.or(other.has_black_shade),
        }
    }

    /// Spaces that are only tiny or black still part words.
    pub fn hides(self, text: &str) -> bool {
        let ink = self.ink.flatten();
        let is_covered = self.is_tiny == Some(true)
            || (ink == Some(true) && self.has_black_shade == Some(true))
            || (ink != Some(false) && self.has_black_highlight == Some(true));
        self.vanishes == Some(true) || (is_covered && !text.trim().is_empty())
    }
}
