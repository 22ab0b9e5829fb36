//! The text of shapes, tables, charts and diagrams, which slides and Word documents write alike.

use roxmltree::Node;

use super::{
    package::{Link, Package},
    xml::Element,
};
use city_documents::Unread;

/// A line for each paragraph and each row of a table.
pub fn lines(node: Node) -> Vec<String> {
    let mut found = match node.name() {
        "p" => vec![paragraph(node)],
        "tr" => {
            vec![node.each("tc").map(|cell| lines(cell).join(" ")).collect::<Vec<_>>().join("\t")]
        }
        "ser" => vec![series(node)],
        _ => node.content().flat_map(lines).collect(),
    };
    found.retain(|line| !line.trim().is_empty());
    found
}

/// The lines of the charts and diagrams among `links`, which are parts of their own.
pub fn figures(package: &mut Package, links: &[Link]) -> Result<Vec<String>, Unread> {
    let mut found = Vec::new();
    for link in links.iter().filter(|link| matches!(link.kind.as_str(), "chart" | "diagramData")) {
        found.extend(package.with(&link.part, |root| Ok(lines(root)))?);
    }
    Ok(found)
}

fn paragraph(node: Node) -> String {
    let texts = node.descendants().filter_map(|found| match found.name() {
        "t" => found.text(),
        "br" => Some("\n"),
        _ => None,
    });
    texts.collect()
}

/// As in "Visitors: Summer 900; Winter 350".
fn series(node: Node) -> String {
    let points = |names: [&'static str; 2]| -> std::collections::BTreeMap<u32, &str> {
        let lists = names.into_iter().filter_map(|name| node.child(name));
        let points = lists.flat_map(|list| list.within("pt"));
        points
            .filter_map(|at| Some((at.get("idx")?.parse().ok()?, at.child("v")?.text()?)))
            .collect()
    };
    let labels = points(["cat", "xVal"]);
    let values = points(["val", "yVal"]).into_iter().map(|(index, value)| {
        labels.get(&index).map_or_else(|| value.to_owned(), |label| format!("{label} {value}"))
    });
    let values = values.collect::<Vec<_>>().join("; ");
    match node.child("tx").and_then(|name| name.within("v").next()?.text()) {
        Some(name) => format!("{name}: {values}"),
        None => values,
    }
}
