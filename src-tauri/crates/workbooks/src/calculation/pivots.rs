//! Only an office program can work a pivot table out again.

use city_documents::Unread;

use crate::{area::Area, book::Book, formula::resolving::Resolver, xml};

/// Has each pivot table whose source has changed refreshed when the file is opened, and gives
/// their cells.
pub fn outdate(
    book: &mut Book,
    resolver: &mut Resolver,
    changed: &[(usize, Area)],
) -> Result<Vec<(usize, Area)>, Unread> {
    let mut outdated = Vec::new();
    for sheet in 0..book.sheets.len() {
        for pivot in book.on_sheet(sheet, "pivotTable")? {
            for cache in book.linked(&pivot, "pivotCacheDefinition")? {
                let source =
                    source(&book.read(&cache)?).map(|it| resolver.resolve(&it, sheet, (1, 1)));
                let has_changed = |(sheet, area): &(usize, Area)| {
                    changed.iter().any(|it| it.0 == *sheet && it.1.meets(area))
                };
                if !source.is_some_and(|it| it.roams || it.reads.iter().any(has_changed)) {
                    continue;
                }
                book.change(&cache, |text| {
                    xml::replace(text, "pivotCacheDefinition", |it| {
                        (!it.is_on("refreshOnLoad"))
                            .then(|| it.with(&[("refreshOnLoad", Some("1"))]))
                    })
                })?;
                let location =
                    xml::first(&book.read(&pivot)?, "location").and_then(|it| it.get("ref"));
                outdated.extend(location.and_then(|it| Area::read(&it)).map(|area| (sheet, area)));
                let name = &book.sheets[sheet].name;
                book.note(format!("The pivot table on “{name}” is stale until Excel opens the file and refreshes it."));
            }
        }
    }
    Ok(outdated)
}

/// As a formula.
fn source(cache: &str) -> Option<String> {
    let source = xml::first(cache, "worksheetSource").filter(|it| it.get("id").is_none())?;
    let range = source.get("sheet").zip(source.get("ref"));
    source
        .get("name")
        .or(range.map(|(sheet, area)| format!("'{}'!{area}", sheet.replace('\'', "''"))))
}
