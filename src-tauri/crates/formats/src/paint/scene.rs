//! What has been drawn so far on a slide or a sheet, and whether a run of text shows on it.

use roxmltree::Node;

use super::{Ground, Paint, are_apart, behind, theme::Theme};
use crate::{arrangement::Bounds, prose::Remark, xml::Element};

/// In hundredths of a point.
const TINY: u32 = 100;

#[derive(Clone, Default)]
pub struct Scene {
    pub theme: Theme,
    pub page: Paint,
    /// Of a slide.
    pub edges: Option<Bounds>,
    pub grounds: Vec<Ground>,
}

/// Where the text of one shape stands.
#[derive(Clone, Copy)]
pub struct Spot<'a> {
    theme: &'a Theme,
    ground: Paint,
    is_outside: bool,
}

impl Scene {
    /// The colours and the background of a master, a layout or a slide.
    pub fn learn(&mut self, root: Node) {
        self.theme.learn(root);
        let Some(own) = root.child("cSld").and_then(|it| it.child("bg")?.first_element_child())
        else {
            return;
        };
        // The theme's first kind of background is its plain one.
        let paint = match own.get("idx") {
            Some("1001") => self.theme.colour(own),
            _ => self.theme.fill(own).unwrap_or_default(),
        };
        self.page = paint.or(|| Paint::WHITE);
    }

    pub fn draw(&mut self, shape: Node, bounds: Option<Bounds>) -> Spot<'_> {
        let paint = self.theme.of_shape(shape);
        // A table's own frame is not behind its cells.
        let own = if shape.name() == "graphicFrame" { Paint::Clear } else { paint };
        let ground = own.or(|| behind(bounds, &self.grounds, self.page));
        let form = shape.child("spPr").and_then(|it| it.child("prstGeom")?.get("prst"));
        if paint != Paint::Clear {
            self.grounds.push(Ground { paint, bounds, is_opaque: form == Some("rect") });
        }
        let is_outside = bounds.zip(self.edges).is_some_and(|(it, edges)| are_apart(it, edges));
        Spot { theme: &self.theme, ground, is_outside }
    }
}

impl Spot<'_> {
    pub fn remark(self, run: Node) -> Option<Remark> {
        let shape = run.ancestors().find(|it| it.name() == "sp");
        let level = run.parent()?.child("pPr").and_then(|it| it.get("lvl")?.parse().ok());
        let level = format!("lvl{}pPr", level.unwrap_or(0_u8).saturating_add(1));
        let listed = shape.and_then(|it| {
            let mut levels = it.child("txBody")?.child("lstStyle")?.content();
            levels.find(|it| it.name() == level)?.child("defRPr")
        });
        let settings = || run.child("rPr").into_iter().chain(listed);
        let size = settings().find_map(|it| it.get("sz")?.parse::<u32>().ok());
        if self.is_outside || size.is_some_and(|it| it <= TINY) {
            return Some(Remark::Invisible);
        }
        let setting = |name| settings().find_map(|it| it.child(name));
        let has_outline =
            setting("ln").and_then(|it| self.theme.fill(it)).is_some_and(|it| it != Paint::Clear);
        let has_effect = setting("effectLst").is_some_and(|it| it.content().next().is_some());
        if has_outline || has_effect || setting("hlinkClick").is_some() {
            return None;
        }
        let styled = || Some(self.theme.colour(shape?.child("style")?.child("fontRef")?));
        let ink = settings().find_map(|it| self.theme.fill(it)).or_else(styled)?;
        let highlight = setting("highlight").map_or(Paint::Clear, |it| self.theme.colour(it));
        ink.remark_on(highlight.or(|| self.of_cell(run)).or(|| self.ground))
    }

    fn of_cell(self, run: Node) -> Paint {
        let around = |name: &str| run.ancestors().find(|it| it.name() == name);
        let own = around("tc").and_then(|it| self.theme.fill(it.child("tcPr")?));
        let table = around("tbl").and_then(|it| it.child("tblPr")?.first_element_child());
        own.unwrap_or(if table.is_some() { Paint::Unknown } else { Paint::Clear })
    }
}
