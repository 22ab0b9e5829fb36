//! The text of shapes, tables, charts and diagrams, which all of today's Office writes alike.

use std::collections::BTreeMap;

use city_documents::Unread;
use roxmltree::Node;

use crate::{
    arrangement::{self, Bounds},
    omitted::{Omissions, Omitted},
    package::{Link, Package},
    paint::scene::Spot,
    prose::{Font, Line, Look, Script, cell_text, equation, lists::Numeral},
    sheets::Numbers,
    xml::{Element, is_on},
};

/// A line for each paragraph and each row of a table.
pub fn lines(node: Node, omissions: &mut Omissions) -> Vec<String> {
    lines_at(node, None, omissions)
}

/// The same, with a mark on what cannot be seen at that spot.
pub fn lines_at(node: Node, spot: Option<Spot>, omissions: &mut Omissions) -> Vec<String> {
    if is_hidden(node) {
        if node.within("t").next().is_some() {
            omissions.add(Omitted::HiddenText);
        }
        return Vec::new();
    }
    let mut found = match node.name() {
        "p" => vec![paragraph(node, spot)],
        "tr" => {
            let cells = node.each("tc").map(|cell| cell_text(&lines_at(cell, spot, omissions)));
            vec![cells.collect::<Vec<_>>().join("\t")]
        }
        "ser" => vec![series(node)],
        "oleObj" => {
            omissions.add(Omitted::Objects);
            Vec::new()
        }
        _ => node.content().flat_map(|child| lines_at(child, spot, omissions)).collect(),
    };
    found.retain(|line| !line.trim().is_empty());
    found
}

pub fn is_hidden(shape: Node) -> bool {
    let about = shape.content().next().and_then(|first| first.child("cNvPr"));
    about.is_some_and(|about| is_on(about.get("hidden")))
}

pub fn bounds(shape: Node) -> Option<Bounds> {
    measures(frame(shape)?, ["off", "ext"])
}

fn frame<'a>(shape: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
    shape.child("spPr").or(shape.child("grpSpPr")).unwrap_or(shape).child("xfrm")
}

fn measures(frame: Node, [corner, size]: [&'static str; 2]) -> Option<Bounds> {
    let number = |name, attribute| frame.child(name)?.get(attribute)?.parse().ok();
    let all =
        [number(corner, "x")?, number(corner, "y")?, number(size, "cx")?, number(size, "cy")?];
    Some(arrangement::bounds(all))
}

/// Where some bounds of a shape are on the slide, outside its groups. Nothing if it is turned.
pub fn on_slide(shape: Node, mut bounds: Bounds) -> Option<Bounds> {
    let groups = shape.ancestors().skip(1).filter(|it| it.name() == "grpSp").filter_map(frame);
    if groups.clone().chain(frame(shape)).any(|it| it.get("rot").is_some_and(|it| it != "0")) {
        return None;
    }
    for group in groups {
        let (outer, inner) =
            (measures(group, ["off", "ext"])?, measures(group, ["chOff", "chExt"])?);
        bounds = [0, 1].map(|axis| {
            let ([start, end], [from, to]) = (outer[axis], inner[axis]);
            bounds[axis].map(|it| start + (it - from) * (end - start) / (to - from).max(1.0))
        });
    }
    Some(bounds)
}

/// The lines of the charts and diagrams among `links`, which are parts of their own. Each
/// comes with its link's id.
pub fn figures(
    package: &mut Package,
    links: &[Link],
    omissions: &mut Omissions,
) -> Result<Vec<(String, Vec<String>)>, Unread> {
    let mut found = Vec::new();
    for link in links {
        match link.kind.as_str() {
            "chart" | "diagramData" => {
                let lines = package.with(&link.part, |root| lines(root, omissions))?;
                found.push((link.id.clone(), lines));
            }
            "chartEx" => omissions.add(Omitted::Charts),
            "control" => omissions.add(Omitted::Controls),
            _ => {}
        }
    }
    Ok(found)
}

fn paragraph(node: Node, spot: Option<Spot>) -> String {
    let mut line = Line::default();
    write(node, spot, &mut line);
    let text = line.take();
    if text.trim().is_empty() { text } else { number(node).unwrap_or_default() + &text }
}

fn write(parent: Node, spot: Option<Spot>, line: &mut Line) {
    for node in parent.content() {
        match node.name() {
            "t" => {
                let text = node.text().unwrap_or_default();
                let look = parent.child("rPr").map(|it| look(it, text)).unwrap_or_default();
                line.push(text, Look { remark: spot.and_then(|it| it.remark(parent)), ..look });
            }
            "br" => line.push("\n", Look::default()),
            "oMath" | "oMathPara" => line.push(&format!(" {}", equation(node)), Look::default()),
            _ => write(node, spot, line),
        }
    }
}

fn look(settings: Node, text: &str) -> Look {
    let is_sign = text.contains(|letter| matches!(letter, '\u{f020}'..='\u{f0ff}'));
    let font = settings.child("sym").filter(|_| is_sign).or(settings.child("latin"));
    Look {
        struck: matches!(settings.get("strike"), Some("sngStrike" | "dblStrike")),
        script: Script::at(settings.get("baseline").unwrap_or_default()),
        font: Font::named(font.and_then(|font| font.get("typeface")).unwrap_or_default()),
        ..Look::default()
    }
}

/// What stands before a paragraph of a numbered list.
fn number(paragraph: Node) -> Option<String> {
    fn numbering<'a>(paragraph: Node<'a, 'a>) -> Option<Node<'a, 'a>> {
        paragraph.child("pPr")?.child("buAutoNum")
    }
    let depth = |it: &Node| it.child("pPr").and_then(|it| it.get("lvl")?.parse().ok()).unwrap_or(0);
    let own = numbering(paragraph)?;
    let (kind, start) = (own.get("type")?, own.get("startAt"));
    let earlier = paragraph.prev_siblings().skip(1).filter(|it| it.within("t").next().is_some());
    let earlier = earlier.filter(|it| depth(it) <= depth(&paragraph)).take_while(|it| {
        let its = numbering(*it).map(|it| (it.get("type"), it.get("startAt")));
        depth(it) == depth(&paragraph) && its == Some((Some(kind), start))
    });
    let number = start.and_then(|it| it.parse().ok()).unwrap_or(1_u32);
    let ones = [("alphaLc", "a"), ("alphaUc", "A"), ("romanLc", "i"), ("romanUc", "I")];
    let one = ones.into_iter().find(|(name, _)| kind.starts_with(name)).map_or("1", |it| it.1);
    let number = Numeral::like(one).write(number.saturating_add(earlier.count() as u32));
    Some(match kind {
        _ if kind.ends_with("ParenBoth") => format!("({number}) "),
        _ if kind.ends_with("ParenR") => format!("{number}) "),
        _ => format!("{number}. "),
    })
}

/// As in "Visitors: Summer 900; Winter 350".
fn series(node: Node) -> String {
    let points = |names: [&'static str; 2]| -> BTreeMap<u32, String> {
        let list = names.into_iter().find_map(|name| node.child(name));
        let code = list.and_then(|list| list.within("formatCode").next()?.text());
        let numbers = Numbers::new(0, code, false);
        let point = |point: Node| {
            let value = point.child("v")?.text()?;
            let date =
                value.parse().ok().filter(|_| numbers.is_date()).map(|it| numbers.number(it));
            Some((point.get("idx")?.parse().ok()?, date.unwrap_or_else(|| value.to_owned())))
        };
        list.into_iter().flat_map(|list| list.within("pt")).filter_map(point).collect()
    };
    let labels = points(["cat", "xVal"]);
    let values = points(["val", "yVal"]).into_iter().map(|(index, value)| {
        labels.get(&index).map_or_else(|| value.clone(), |label| format!("{label} {value}"))
    });
    let values = values.collect::<Vec<_>>().join("; ");
    match node.child("tx").and_then(|name| name.within("v").next()?.text()) {
        Some(name) => format!("{name}: {values}"),
        None => values,
    }
}
