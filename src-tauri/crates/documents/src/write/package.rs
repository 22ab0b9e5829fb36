//! The zip of parts that an office file is: making one, and copying one with some parts replaced.

use std::{
    collections::BTreeMap,
    io::{Cursor, Write},
};

use quick_xml::escape::escape;
use zip::{ZipArchive, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use super::fits_xml;
use crate::Unwritten;

pub const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
pub const SCHEMAS: &str = "http://schemas.openxmlformats.org";
pub const CONTENT_TYPES: &str = "[Content_Types].xml";

/// A new file of these parts, in this order.
pub fn pack<N: ToString, B: AsRef<[u8]>>(
    parts: impl IntoIterator<Item = (N, B)>,
) -> Result<Vec<u8>, Unwritten> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let added = parts.into_iter().try_for_each(|(name, it)| add(&mut zip, name, it.as_ref()));
    added.and_then(|()| zip.finish()).map(Cursor::into_inner).map_err(Unwritten::failed)
}

/// A copy of `file` in which these parts are replaced, added or, with `None`, left out. Every other
/// part keeps its place and its bytes, and is not even unpacked.
pub fn repack(
    file: &[u8],
    changes: &BTreeMap<String, Option<Vec<u8>>>,
) -> Result<Vec<u8>, Unwritten> {
    // Office overlooks case, and the backslashes that some programs write.
    let key = |name: &str| name.replace('\\', "/").to_ascii_lowercase();
    let mut left: BTreeMap<_, _> = changes.iter().map(|it| (key(it.0), it)).collect();
    let copy = move || -> ZipResult<_> {
        let mut old = ZipArchive::new(Cursor::new(file))?;
        let mut new = ZipWriter::new(Cursor::new(Vec::with_capacity(file.len())));
        for index in 0..old.len() {
            let part = old.by_index_raw(index)?;
            let name = part.name()?.into_owned();
            match left.remove(&key(&name)) {
                Some((_, Some(bytes))) => add(&mut new, name, bytes)?,
                Some((_, None)) => {}
                None => new.raw_copy_file(part)?,
            }
        }
        for (name, bytes) in left.into_values() {
            if let Some(bytes) = bytes {
                add(&mut new, name, bytes)?;
            }
        }
        new.finish()
    };
    copy().map(Cursor::into_inner).map_err(Unwritten::failed)
}

fn add(zip: &mut ZipWriter<Cursor<Vec<u8>>>, name: impl ToString, bytes: &[u8]) -> ZipResult<()> {
    zip.start_file(name, SimpleFileOptions::default())?;
    Ok(zip.write_all(bytes)?)
}

/// The part that lists the links of `part`.
pub fn links_of(part: &str) -> String {
    match part.rsplit_once('/') {
        Some((folder, name)) => format!("{folder}/_rels/{name}.rels"),
        None => format!("_rels/{part}.rels"),
    }
}

pub fn relationships(list: &str) -> String {
    format!(r#"<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{list}</Relationships>"#)
}

/// `kind` is such as `styles`. A `hyperlink` leads out of the file.
pub fn relationship(id: &str, kind: &str, target: &str) -> String {
    let mode = if kind == "hyperlink" { r#" TargetMode="External""# } else { "" };
    format!(
        r#"<Relationship Id="{id}" Type="{SCHEMAS}/officeDocument/2006/relationships/{kind}" Target="{}"{mode}/>"#,
        escaped(target)
    )
}

pub fn content_types(list: &str) -> String {
    format!(
        r#"<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>{list}</Types>"#
    )
}

/// `kind` is such as `wordprocessingml.styles+xml`.
pub fn content_type(part: &str, kind: &str) -> String {
    format!(
        r#"<Override PartName="/{}" ContentType="application/vnd.openxmlformats-officedocument.{kind}"/>"#,
        escaped(part)
    )
}

pub fn escaped(text: &str) -> String {
    escape(text.replace(|letter| !fits_xml(letter), "\u{fffd}")).into_owned()
}
