//! PowerPoint: a passage for each slide.

use roxmltree::Node;

use super::{
    drawing,
    package::Package,
    xml::{Element, is_off},
};
use city_documents::{Document, Place, Reading, Unread};

pub fn read(package: &mut Package, main: &str) -> Result<Document, Unread> {
    let links = package.links(main)?;
    let order: Vec<String> = package.with(main, |root| {
        let slides = root.each("sldIdLst").flat_map(|list| list.each("sldId"));
        let ids = slides.flat_map(|slide| slide.attributes());
        // A slide has two attributes named `id`; the one in a namespace is its link.
        let ids = ids.filter(|id| id.name() == "id" && id.namespace().is_some());
        Ok(ids.map(|id| id.value().to_owned()).collect())
    })?;
    let mut reading = Reading::default();
    let (mut hidden, mut pictures) = (Vec::new(), Vec::new());
    for (number, id) in (1..).zip(order) {
        let slide = &links.iter().find(|link| link.id == id).ok_or(Unread::Damaged)?.part;
        let links = package.links(slide)?;
        let mut lines = package.with(slide, |root| {
            hidden.extend(is_off(root.get("show")).then_some(number));
            Ok(shapes(root))
        })?;
        lines.extend(drawing::figures(package, &links)?);
        if lines.is_empty() && links.iter().any(|link| link.kind == "image") {
            pictures.push(number);
        }
        for link in links.iter().filter(|link| link.kind == "notesSlide") {
            let notes = package.with(&link.part, |root| Ok(shapes(root)))?;
            if !notes.is_empty() {
                lines.push(format!("Notes: {}", notes.join("\n")));
            }
        }
        reading.add(Place::Slide(number), &lines.join("\n"))?;
    }
    if reading.is_empty() && !pictures.is_empty() {
        return Err(Unread::Scan);
    }
    reading.gap_at("Slide", &pictures, ["holds", "hold"], "only pictures, which are not read");
    reading.gap_at("Slide", &hidden, ["is", "are"], "hidden in the show");
    Ok(reading.finish())
}

/// The title first, and without the slide's number, which changes when slides move.
fn shapes(slide: Node) -> Vec<String> {
    let mut shapes: Vec<_> = slide
        .within("spTree")
        .flat_map(|tree| tree.content())
        .map(|shape| (shape.within("ph").next().and_then(|holder| holder.get("type")), shape))
        .filter(|(role, _)| *role != Some("sldNum"))
        .collect();
    shapes.sort_by_key(|(role, _)| !matches!(role, Some("title" | "ctrTitle")));
    shapes.into_iter().flat_map(|(_, shape)| drawing::lines(shape)).collect()
}
