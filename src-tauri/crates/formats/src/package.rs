//! The zip of XML parts that an Office file is.

use std::io::{Cursor, Read};

use encoding_rs::UTF_8;
use roxmltree::Node;
use zip::ZipArchive;

use city_documents::Unread;

const MAX_PARTS: usize = 20_000;
/// Of all XML parts together, unpacked. Pictures and films are never unpacked.
const MAX_XML_BYTES: u64 = 512 << 20;
/// Of a part that is held in memory as a tree, which a sheet never is.
const MAX_TREE_BYTES: u64 = 64 << 20;

pub struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
}

/// One part's reference to another.
pub struct Link {
    pub id: String,
    /// Such as `footnotes` or `slide`.
    pub kind: String,
    pub part: String,
}

impl<'a> Package<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Unread> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).or(Err(Unread::Damaged))?;
        if zip.len() > MAX_PARTS {
            return Err(Unread::TooLarge);
        }
        let mut unpacked = 0_u64;
        for index in 0..zip.len() {
            let part = zip.by_index_raw(index).or(Err(Unread::Damaged))?;
            if part.encrypted() {
                return Err(Unread::Locked);
            }
            if part.name_raw().ends_with(b".xml") {
                unpacked = unpacked.saturating_add(part.size());
            }
        }
        if unpacked > MAX_XML_BYTES {
            return Err(Unread::TooLarge);
        }
        Ok(Self { zip })
    }

    /// The name of the part from which all others are reached.
    pub fn main(&mut self) -> Result<String, Unread> {
        let main = self.links("")?.into_iter().find(|link| link.kind == "officeDocument");
        main.map(|link| link.part).ok_or(Unread::UnknownFormat)
    }

    /// Gives `read` the part's outermost element.
    pub fn with<T>(
        &mut self,
        part: &str,
        read: impl FnOnce(Node) -> Result<T, Unread>,
    ) -> Result<T, Unread> {
        let file = self.zip.by_name(part).or(Err(Unread::Damaged))?;
        if file.size() > MAX_TREE_BYTES {
            return Err(Unread::TooLarge);
        }
        let mut bytes = Vec::new();
        // The size that a zip states may be false.
        file.take(MAX_TREE_BYTES + 1).read_to_end(&mut bytes).or(Err(Unread::Damaged))?;
        if bytes.len() as u64 > MAX_TREE_BYTES {
            return Err(Unread::TooLarge);
        }
        let (xml, ..) = UTF_8.decode(&bytes);
        read(roxmltree::Document::parse(&xml).or(Err(Unread::Damaged))?.root_element())
    }

    /// Those that stay inside the file.
    pub fn links(&mut self, part: &str) -> Result<Vec<Link>, Unread> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = resolve(folder, &format!("_rels/{name}.rels"));
        if self.zip.index_for_name(&list).is_none() {
            return Ok(Vec::new());
        }
        let link = |node: Node| {
            Some(Link {
                id: node.attribute("Id")?.to_owned(),
                kind: node.attribute("Type")?.rsplit('/').next()?.to_owned(),
                part: resolve(folder, node.attribute("Target")?),
            })
        };
        let inside = |node: &Node| node.attribute("TargetMode") != Some("External");
        self.with(&list, |root| Ok(root.children().filter(inside).filter_map(link).collect()))
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let folder = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in folder.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            name => path.push(name),
        }
    }
    path.join("/")
}
