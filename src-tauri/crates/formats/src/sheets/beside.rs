//! What lies on a sheet of today's Excel: comments, text boxes, check boxes and charts. Each is
//! read at the cell where it begins.

use std::collections::HashMap;

use city_documents::Unread;
use roxmltree::Node;

use super::{At, EVERYWHERE, Sheet, area, at, styles::unescaped};
use crate::{
    drawing,
    omitted::{Omissions, Omitted},
    package::{Link, Package},
    paint::{scene::Scene, theme::Theme},
    prose::check_box,
    xml::{self, Element},
};

/// The names of those who wrote comments, by id.
type People = HashMap<String, String>;

pub fn people(package: &mut Package, links: &[Link]) -> Result<People, Unread> {
    let mut people = People::new();
    for link in links.iter().filter(|link| link.kind == "person") {
        let person = |it: Node| Some((it.get("id")?.to_owned(), it.get("displayName")?.to_owned()));
        package.with(&link.part, |root| people.extend(root.content().filter_map(person)))?;
    }
    Ok(people)
}

pub fn theme(package: &mut Package, links: &[Link]) -> Theme {
    let mut theme = Theme::default();
    for link in links.iter().filter(|link| link.kind == "theme") {
        // The cells can be read without it.
        let _ = package.with(&link.part, |root| theme.learn(root));
    }
    theme
}

/// The ranges that the style of a table or a pivot table colours, or a picture behind the sheet.
pub fn recoloured(package: &mut Package, sheet: &str) -> Result<Vec<[At; 2]>, Unread> {
    let range = |root: Node| root.child("location").unwrap_or(root).get("ref").map(area);
    let links = package.links(sheet)?;
    let each = links.iter().filter_map(|link| match link.kind.as_str() {
        "image" => Some(EVERYWHERE),
        "table" | "pivotTable" => {
            Some(package.with(&link.part, range).ok().flatten().unwrap_or(EVERYWHERE))
        }
        _ => None,
    });
    Ok(each.collect())
}

pub(super) fn add(
    package: &mut Package,
    part: &str,
    (people, theme): (&People, &Theme),
    sheet: &mut Sheet,
    omissions: &mut Omissions,
) -> Result<(), Unread> {
    for Link { kind, part, .. } in package.links(part)? {
        match kind.as_str() {
            _ if !package.has(&part) => {}
            "comments" if part.ends_with(".xml") => {
                package.with(&part, |it| notes(it, sheet))??
            }
            "threadedComment" => package.with(&part, |root| threads(root, people, sheet))??,
            "drawing" => {
                let charts = charts(package, &part, omissions)?;
                package.with(&part, |root| shapes(root, &charts, theme, sheet))??
            }
            // Excel leaves this one tag open.
            "vmlDrawing" => match xml::parse(&package.text(&part)?.replace("<br>", " ")) {
                Ok(tree) => controls(tree.root_element(), sheet, omissions)?,
                Err(_) => omissions.add(Omitted::Controls),
            },
            "control" => omissions.add(Omitted::Controls),
            _ => {}
        }
    }
    Ok(())
}

/// Whether a pivot table on the sheet waits to be refreshed when the file is opened.
pub fn has_stale_pivot(package: &mut Package, sheet: &str) -> Result<bool, Unread> {
    for pivot in package.links(sheet)?.iter().filter(|link| link.kind == "pivotTable") {
        for cache in package.links(&pivot.part)? {
            if package.with(&cache.part, |root| xml::is_on(root.get("refreshOnLoad"))) == Ok(true) {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Whether it is the author of a note that only repeats a thread, for older programs.
pub fn is_thread(author: &str) -> bool {
    author.starts_with("tc={")
}

fn notes(root: Node, sheet: &mut Sheet) -> Result<(), Unread> {
    let authors: Vec<_> = root.within("author").map(|author| author.words()).collect();
    for note in root.within("comment") {
        let author = note.get("authorId").and_then(|id| authors.get(id.parse::<usize>().ok()?));
        let author = author.map_or("", String::as_str);
        if let Some(cell) = note.get("ref").and_then(at).filter(|_| !is_thread(author)) {
            let text: String = note.within("t").filter_map(|text| text.text()).collect();
            sheet.comment(cell, author, &unescaped(&text))?;
        }
    }
    Ok(())
}

fn threads(root: Node, people: &People, sheet: &mut Sheet) -> Result<(), Unread> {
    for comment in root.each("threadedComment") {
        let author = comment.get("personId").and_then(|id| people.get(id));
        if let Some((cell, text)) = comment.get("ref").and_then(at).zip(comment.child("text")) {
            sheet.comment(cell, author.map_or("", String::as_str), &text.words())?;
        }
    }
    Ok(())
}

/// What each chart of a drawing says, by its link's id.
fn charts(
    package: &mut Package,
    drawing: &str,
    omissions: &mut Omissions,
) -> Result<HashMap<String, String>, Unread> {
    let mut charts = HashMap::new();
    for Link { id, kind, part } in package.links(drawing)? {
        match kind.as_str() {
            "chart" if package.has(&part) => _ = charts.insert(id, package.with(&part, chart)?),
            "chart" | "chartEx" => omissions.add(Omitted::Charts),
            _ => {}
        }
    }
    Ok(charts)
}

/// Its titles, and the cells that it draws, whose values are read where they are.
fn chart(root: Node) -> String {
    let name = |node: Node| {
        let text = node.child("tx")?;
        let typed = drawing::lines(text, &mut Omissions::default()).join(" ");
        let linked = text.within("v").chain(text.within("f")).next().map(|it| it.words());
        linked.or(Some(typed)).filter(|name| !name.is_empty())
    };
    let series = root.within("ser").map(|series| {
        let cells = |names: [&'static str; 2]| {
            let list = names.into_iter().find_map(|name| series.child(name))?;
            let all =
                list.within("f").chain(list.within("v")).map(|it| it.words().replace('$', ""));
            let count = if list.within("f").next().is_some() { 1 } else { usize::MAX };
            Some(all.take(count).collect::<Vec<_>>().join(", "))
        };
        let by = cells(["cat", "xVal"]).map(|labels| format!("by {labels}"));
        let parts = [name(series).map(|name| name + ":"), cells(["val", "yVal"]), by];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" ")
    });
    root.within("title").filter_map(name).chain(series).collect::<Vec<_>>().join("; ")
}

fn shapes(
    root: Node,
    charts: &HashMap<String, String>,
    theme: &Theme,
    sheet: &mut Sheet,
) -> Result<(), Unread> {
    let mut scene = Scene { theme: theme.clone(), ..Scene::default() };
    for anchor in root.content() {
        let from = anchor.within("from").next();
        let index = |name| from.and_then(|it| it.child(name)?.text()?.parse().ok()).unwrap_or(0);
        let cell = (index("row"), index("col"));
        for chart in anchor.within("chart").filter_map(|chart| charts.get(chart.get("id")?)) {
            sheet.write(cell, &format!("[chart: {chart}]"))?;
        }
        // A control's label is hidden here, and read with the control.
        let bottom = anchor.child("to").and_then(|it| it.child("row")?.text()?.parse().ok());
        scene.page = sheet.ground(cell.0, bottom.unwrap_or(u32::MAX));
        let is_shape = |it: &Node| matches!(it.name(), "sp" | "pic" | "grpSp" | "graphicFrame");
        let spot =
            anchor.descendants().find(is_shape).map(|it| scene.draw(it, drawing::bounds(it)));
        let lines = drawing::lines_at(anchor, spot, &mut Omissions::default());
        if !lines.is_empty() {
            sheet.write(cell, &format!("[text box: {}]", lines.join("\n")))?;
        }
    }
    Ok(())
}

fn controls(root: Node, sheet: &mut Sheet, omissions: &mut Omissions) -> Result<(), Unread> {
    for shape in root.within("shape") {
        let Some(data) = shape.child("ClientData") else { continue };
        match (data.get("ObjectType").unwrap_or_default(), corner(data)) {
            ("Checkbox" | "Radio", Some(cell)) => {
                let is_ticked = data.child("Checked").is_some_and(|it| it.words().trim() == "1");
                let label = shape.child("textbox").map(|label| label.words()).unwrap_or_default();
                let words = [check_box(is_ticked)].into_iter().chain(label.split_whitespace());
                sheet.write(cell, &words.collect::<Vec<_>>().join(" "))?;
            }
            ("Note" | "Pict" | "Button", _) => {}
            _ => omissions.add(Omitted::Controls),
        }
    }
    Ok(())
}

/// An anchor lists the column and the row of each corner, each followed by an offset.
fn corner(data: Node) -> Option<At> {
    let anchor = data.child("Anchor")?.words();
    let mut numbers = anchor.split(',').step_by(2).map(|number| number.trim().parse().ok());
    let column = numbers.next()??;
    Some((numbers.next()??, column))
}
