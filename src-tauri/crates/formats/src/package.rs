//! The zip of parts that an office file is.

use std::io::{BufRead, BufReader, Cursor, Read};

use city_documents::{MAX_FILE_BYTES, Unread};
use roxmltree::Node;
use zip::ZipArchive;

use crate::{pictures::Pictures, xml};

const MAX_PARTS: usize = 20_000;
/// Of all parts together, unpacked. A sheet of four million cells is most of it.
pub const MAX_UNPACKED_BYTES: u64 = 1 << 30;
/// Of a part that is held in memory as a tree, which a sheet never is.
const MAX_TREE_BYTES: u64 = 64 << 20;
const FOLDERS_OF_PICTURES: [&str; 2] = ["media/", "Pictures/"];

pub struct Package<'a> {
    pub zip: ZipArchive<Cursor<&'a [u8]>>,
    /// The sum of the sizes that the parts state, to which each is held.
    pub unpacked: u64,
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
            unpacked = unpacked.saturating_add(part.size());
        }
        if unpacked > MAX_UNPACKED_BYTES {
            return Err(Unread::TooLarge);
        }
        Ok(Self { zip, unpacked })
    }

    /// The name of the part from which all others are reached, in a file of Microsoft's.
    pub fn main(&mut self) -> Result<Option<String>, Unread> {
        let main = self.links("")?.into_iter().find(|link| link.kind == "officeDocument");
        Ok(main.map(|link| link.part))
    }

    pub fn has(&self, part: &str) -> bool {
        self.index(part).is_some()
    }

    /// Office overlooks case, and the backslashes that some programs write.
    fn index(&self, part: &str) -> Option<usize> {
        let is_it = |name: &[u8]| {
            let name =
                name.iter().map(|it| if *it == b'\\' { b'/' } else { it.to_ascii_lowercase() });
            name.eq(part.bytes().map(|it| it.to_ascii_lowercase()))
        };
        self.zip.index_for_name(part).or_else(|| self.zip.file_names_raw().position(is_it))
    }

    pub fn stream(&mut self, part: &str) -> Result<impl BufRead + use<'_, 'a>, Unread> {
        let index = self.index(part).ok_or(Unread::Damaged)?;
        Ok(BufReader::with_capacity(64 << 10, self.unpack(index, MAX_UNPACKED_BYTES)?))
    }

    pub fn bytes(&mut self, part: &str) -> Result<Vec<u8>, Unread> {
        self.bytes_at(self.index(part).ok_or(Unread::Damaged)?, MAX_FILE_BYTES)
    }

    /// For a binary sheet, which may be larger than any file.
    pub fn large(&mut self, part: &str) -> Result<Vec<u8>, Unread> {
        self.bytes_at(self.index(part).ok_or(Unread::Damaged)?, 4 * MAX_FILE_BYTES)
    }

    pub fn bytes_at(&mut self, index: usize, most: u64) -> Result<Vec<u8>, Unread> {
        let mut bytes = Vec::new();
        self.unpack(index, most)?.read_to_end(&mut bytes).or(Err(Unread::Damaged))?;
        Ok(bytes)
    }

    fn unpack(&mut self, index: usize, most: u64) -> Result<impl Read + use<'_, 'a>, Unread> {
        let stated = self.zip.by_index_raw(index).map(|part| (part.encrypted(), part.size()));
        match stated.or(Err(Unread::Damaged))? {
            (true, _) => Err(Unread::Locked),
            (_, size) if size > most => Err(Unread::TooLarge),
            // The size may be false. One byte more reaches the end, where the checksum is checked.
            (_, size) => {
                Ok(self.zip.by_index(index).or(Err(Unread::UnknownFormat))?.take(size + 1))
            }
        }
    }

    pub fn text(&mut self, part: &str) -> Result<String, Unread> {
        let bytes = self.bytes_at(self.index(part).ok_or(Unread::Damaged)?, MAX_TREE_BYTES)?;
        Ok(xml::decode(&bytes).into_owned())
    }

    /// Gives `read` the part's outermost element.
    pub fn with<T>(&mut self, part: &str, read: impl FnOnce(Node) -> T) -> Result<T, Unread> {
        Ok(read(xml::parse(&self.text(part)?)?.root_element()))
    }

    /// The names of the parts that are pictures.
    pub fn pictures(&mut self) -> Pictures<String> {
        let names = self.zip.file_names().flatten().map(String::from);
        let is_picture = |name: &String| FOLDERS_OF_PICTURES.iter().any(|it| name.contains(it));
        let mut names: Vec<_> = names.filter(|it| is_picture(it) && !it.ends_with('/')).collect();
        // LibreOffice draws each table of a slide for other programs.
        names.retain(|name| !name.starts_with("Pictures/TablePreview"));
        // `image2` comes before `image10`.
        names.sort_by_key(|name| (name.rfind('.'), name.clone()));
        let mut pictures = Pictures::default();
        for name in names {
            if self
                .stream(&name)
                .is_ok_and(|mut it| it.fill_buf().is_ok_and(city_pages::is_picture))
            {
                pictures.found.push(name);
            } else {
                pictures.drawings = true;
            }
        }
        pictures
    }

    /// Those that stay inside the file.
    pub fn links(&mut self, part: &str) -> Result<Vec<Link>, Unread> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let list = resolve(folder, &format!("_rels/{name}.rels"));
        if !self.has(&list) {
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
        self.with(&list, |root| root.children().filter(inside).filter_map(link).collect())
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
