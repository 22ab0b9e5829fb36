//! Markdown as a Word document.

mod body;
mod numbering;
mod table;

use std::io::{Cursor, Write};

use quick_xml::escape::escape;
use url::Url;
use zip::{ZipWriter, result::ZipResult, write::SimpleFileOptions};

use self::body::Body;
use super::fits_xml;
use crate::Unwritten;

const MAX_MARKDOWN_BYTES: usize = 16 << 20;
const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
const SCHEMAS: &str = "http://schemas.openxmlformats.org";
/// A4, with margins of an inch.
const PAGE: &str = r#"<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>"#;
/// Without it, Word opens the document in compatibility mode.
const SETTINGS: &str = r#"<w:compat><w:compatSetting w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word" w:val="15"/></w:compat>"#;

/// HTML and images stay text, so opening the document fetches nothing.
pub fn docx(markdown: &str) -> Result<Vec<u8>, Unwritten> {
    if markdown.len() > MAX_MARKDOWN_BYTES {
        return Err(Unwritten::TooLong);
    }
    let body = Body::of(markdown.trim_start_matches('\u{feff}'))?;
    package(&body).map_err(Unwritten::failed)
}

fn package(body: &Body) -> ZipResult<Vec<u8>> {
    let parts = [
        ("document", format!("<w:body>{}{PAGE}</w:body>", body.xml)),
        ("styles", include_str!("styles.xml").to_owned()),
        ("numbering", body.numbering.xml()),
        ("settings", SETTINGS.to_owned()),
    ];
    let names = parts.each_ref().map(|(name, _)| *name);
    let main = relationship("main", "officeDocument", "word/document.xml", "Internal");
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, xml: String| -> ZipResult<()> {
        zip.start_file(path, SimpleFileOptions::default())?;
        Ok(write!(zip, "{DECLARATION}{xml}")?)
    };
    add("[Content_Types].xml", content_types(&names))?;
    add("_rels/.rels", relationships(&main))?;
    add("word/_rels/document.xml.rels", relationships(&references(&names[1..], &body.links)))?;
    for (name, content) in parts {
        let spaces = format!(
            r#"xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{SCHEMAS}/officeDocument/2006/relationships""#
        );
        add(&format!("word/{name}.xml"), format!("<w:{name} {spaces}>{content}</w:{name}>"))?;
    }
    Ok(zip.finish()?.into_inner())
}

fn content_types(parts: &[&str]) -> String {
    let kind = "application/vnd.openxmlformats";
    let mut xml = format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="{kind}-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>"#
    );
    for part in parts {
        let main = if *part == "document" { ".main" } else { "" };
        xml += &format!(
            r#"<Override PartName="/word/{part}.xml" ContentType="{kind}-officedocument.wordprocessingml.{part}{main}+xml"/>"#
        );
    }
    xml + "</Types>"
}

fn references(parts: &[&str], links: &[Url]) -> String {
    let parts =
        parts.iter().map(|part| relationship(part, part, &format!("{part}.xml"), "Internal"));
    let links = links.iter().enumerate().map(|(index, link)| {
        relationship(&format!("link{index}"), "hyperlink", link.as_str(), "External")
    });
    parts.chain(links).collect()
}

fn relationships(list: &str) -> String {
    format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{list}</Relationships>"#)
}

fn relationship(id: &str, kind: &str, target: &str, mode: &str) -> String {
    format!(
        r#"<Relationship Id="{id}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{}" TargetMode="{mode}"/>"#,
        escaped(target)
    )
}

fn escaped(text: &str) -> String {
    escape(text.replace(|letter| !fits_xml(letter), "\u{fffd}")).into_owned()
}
