//! Markdown as a Word document.

mod body;
mod numbering;
mod table;

use self::body::Body;
use super::package::{
    CONTENT_TYPES, DECLARATION, SCHEMAS, content_type, content_types, pack, relationship,
    relationships,
};
use crate::{Paper, Unwritten};

const MAX_MARKDOWN_BYTES: usize = 16 << 20;
/// An inch, in twentieths of a point.
const MARGIN: usize = 1440;
/// Without it, Word opens the document in compatibility mode.
const SETTINGS: &str = r#"<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>"#;

/// HTML and images stay text, so opening the document fetches nothing.
pub fn docx(markdown: &str) -> Result<Vec<u8>, Unwritten> {
    if markdown.len() > MAX_MARKDOWN_BYTES {
        return Err(Unwritten::TooLong);
    }
    let body = Body::of(markdown)?;
    let Paper { width, height } = Paper::of_region();
    let page = format!(
        r#"<w:sectPr><w:pgSz w:w="{width}" w:h="{height}"/><w:pgMar w:top="{MARGIN}" w:right="{MARGIN}" w:bottom="{MARGIN}" w:left="{MARGIN}" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>"#
    );
    let parts = [
        ("document", format!("<w:body>{}{page}</w:body>", body.xml)),
        ("styles", include_str!("styles.xml").to_owned()),
        ("numbering", body.numbering.xml()),
        ("settings", SETTINGS.to_owned()),
    ];
    let types = parts.iter().map(|(name, _)| {
        let main = if *name == "document" { ".main" } else { "" };
        content_type(&format!("word/{name}.xml"), &format!("wordprocessingml.{name}{main}+xml"))
    });
    let inner = parts[1..].iter().map(|(name, _)| relationship(name, name, &format!("{name}.xml")));
    let outer = (body.links.iter().enumerate())
        .map(|(index, link)| relationship(&format!("link{index}"), "hyperlink", link.as_str()));
    let main = relationship("main", "officeDocument", "word/document.xml");
    let lists = [
        (CONTENT_TYPES, content_types(&types.collect::<String>())),
        ("_rels/.rels", relationships(&main)),
        ("word/_rels/document.xml.rels", relationships(&inner.chain(outer).collect::<String>())),
    ];
    let spaces = format!(
        r#"xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#
    );
    let parts = parts.map(|(name, content)| {
        (format!("word/{name}.xml"), format!("<w:{name} {spaces}>{content}</w:{name}>"))
    });
    let all = lists.map(|(name, xml)| (name.to_owned(), xml)).into_iter().chain(parts);
    pack(all.map(|(name, xml)| (name, format!("{DECLARATION}{xml}"))))
}
