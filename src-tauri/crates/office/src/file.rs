//! A Word or PowerPoint file that is being edited.

use std::{
    cell::RefCell,
    collections::{BTreeMap, HashMap},
    rc::Rc,
};

use city_documents::{
    Format, Refusal, Unread,
    package::{CONTENT_TYPES, content_type, links_of, relationship, relationships, repack},
};
use city_formats::Package;

use crate::{
    covering,
    tree::{Dialect, Id, Numbers, Tree},
};

const WORD: Dialect = Dialect { prefix: "w", family: "wordprocessingml" };
const DRAWING: Dialect = Dialect { prefix: "a", family: "drawingml" };
/// The parts beside a document's body in which text is looked for, in the order of reading.
const STORIES: [&str; 4] = ["footnotes", "endnotes", "header", "footer"];
/// By a piece of a part's name.
const FIXED: [(&str, &str); 4] = [
    ("/charts/", "a chart"),
    ("/diagrams/data", "a diagram"),
    ("/slideLayouts/", "the slides' master"),
    ("/slideMasters/", "the slides' master"),
];

pub struct File<'a> {
    bytes: &'a [u8],
    package: Package<'a>,
    pub format: Format,
    pub parts: Vec<Part>,
    pub notes: Vec<String>,
    main: String,
    numbers: Rc<RefCell<Numbers>>,
}

pub struct Part {
    name: String,
    /// As its link calls it, such as `header`. The body is `document`.
    pub kind: String,
    pub tree: Tree,
    /// The text of each paragraph as it is compared.
    pub folded: HashMap<Id, String>,
}

impl Part {
    pub fn has_text(&self) -> bool {
        let kind = self.kind.as_str();
        STORIES.contains(&kind) || matches!(kind, "document" | "slide" | "notesSlide")
    }
}

impl<'a> File<'a> {
    pub fn open(bytes: &'a [u8], format: Format) -> Result<Self, Refusal> {
        let mut package = Package::open(bytes).map_err(|why| unopened(bytes, format, why))?;
        let main = package.main()?.ok_or_else(misnamed)?;
        let links = package.links(&main)?;
        let (parts, notes, numbers) = Default::default();
        let mut file = Self { bytes, package, format, parts, notes, main: main.clone(), numbers };
        let root = if format == Format::Pptx { "presentation" } else { "document" };
        let tree = &file.load(&main, root)?.tree;
        if tree.local(tree.root()) != root {
            return Err(misnamed());
        }
        if format == Format::Pptx {
            // A slide has two attributes named `id`; the one in a namespace is its link.
            let order: Vec<String> = file.package.with(&main, |root| {
                let slides = root.descendants().filter(|it| it.tag_name().name() == "sldId");
                let ids = slides.flat_map(|slide| slide.attributes());
                ids.filter(|id| id.namespace().is_some()).map(|id| id.value().to_owned()).collect()
            })?;
            for slide in order.iter().filter_map(|id| links.iter().find(|it| it.id == *id)) {
                file.load(&slide.part, "slide")?;
                for link in file.package.links(&slide.part)? {
                    if link.kind == "notesSlide" {
                        file.load(&link.part, &link.kind)?;
                    }
                }
            }
            return Ok(file);
        }
        for kind in STORIES.into_iter().chain(["comments", "styles", "settings"]) {
            for link in links.iter().filter(|link| link.kind == kind) {
                file.load(&link.part, kind)?;
            }
        }
        let covers =
            Rc::new(file.tree("styles").map(|it| covering::of_styles(it)).unwrap_or_default());
        file.parts.iter_mut().for_each(|part| part.tree.covers = Rc::clone(&covers));
        Ok(file)
    }

    fn load(&mut self, name: &str, kind: &str) -> Result<&mut Part, Unread> {
        match self.parts.iter().position(|part| part.name == name) {
            Some(index) => Ok(&mut self.parts[index]),
            None => {
                let xml = self.package.text(name)?;
                self.keep(name, kind, &xml)
            }
        }
    }

    fn keep(&mut self, name: &str, kind: &str, xml: &str) -> Result<&mut Part, Unread> {
        let dialect = if self.format == Format::Pptx { DRAWING } else { WORD };
        let tree = Tree::parse(xml, dialect, self.numbers.clone())?;
        let index = self.parts.len();
        self.parts.push(Part {
            name: name.into(),
            kind: kind.into(),
            tree,
            folded: HashMap::new(),
        });
        Ok(&mut self.parts[index])
    }

    /// The paragraphs and labels that are read and cannot be changed, each with what holds it.
    pub fn fixed_texts(&mut self) -> Vec<(&'static str, String)> {
        let names: Vec<_> = self.package.zip.file_names().flatten().map(String::from).collect();
        let mut all = Vec::new();
        for name in names.iter().filter(|it| it.ends_with(".xml")) {
            let Some((_, holder)) = FIXED.into_iter().find(|it| name.contains(it.0)) else {
                continue;
            };
            let texts = self.package.with(name, |root| {
                let lines =
                    root.descendants().filter(|it| matches!(it.tag_name().name(), "p" | "v"));
                let texts = lines.map(|line| {
                    line.descendants()
                        .filter(|it| it.is_text())
                        .filter_map(|it| it.text())
                        .collect()
                });
                texts.collect::<Vec<String>>()
            });
            all.extend(texts.into_iter().flatten().map(|text| (holder, text)));
        }
        all
    }

    pub fn has(&self, part: &str) -> bool {
        self.package.has(part)
    }

    pub fn tree(&mut self, kind: &str) -> Option<&mut Tree> {
        self.parts.iter_mut().find(|part| part.kind == kind).map(|part| &mut part.tree)
    }

    /// Gives a document a part such as `comments`, unless it has one.
    pub fn provide(&mut self, kind: &str) -> Result<&mut Tree, Unread> {
        if self.tree(kind).is_none() {
            let folder = self.main.rsplit_once('/').map_or("", |it| it.0).to_owned();
            let path = |name: &str| format!("{folder}/{name}").trim_start_matches('/').to_owned();
            let mut names = (0..).map(|n| format!("{kind}{}.xml", "_".repeat(n)));
            let name = names.find(|name| !self.has(&path(name))).unwrap_or_default();
            let space = self.parts[0].tree.namespace().to_owned();
            self.keep(&path(&name), kind, &format!(r#"<w:{kind} xmlns:w="{space}"/>"#))?;
            let links = links_of(&self.main);
            if !self.has(&links) {
                self.keep(&links, "links", &relationships(""))?;
            }
            self.list(&links, &relationship(&format!("added-{kind}"), kind, &name))?;
            let kind = format!("wordprocessingml.{kind}+xml");
            self.list(CONTENT_TYPES, &content_type(&path(&name), &kind))?;
        }
        self.tree(kind).ok_or(Unread::Damaged)
    }

    /// Adds an entry to a list of links or of types, with the prefix that the list has.
    fn list(&mut self, name: &str, entry: &str) -> Result<(), Unread> {
        let tree = &mut self.load(name, "list")?.tree;
        let entry = entry.replacen('<', &format!("<{}", tree.prefix(tree.root())), 1);
        let entry = tree.make(&entry);
        tree.append(tree.root(), entry);
        Ok(())
    }

    /// Office refuses a document that calls itself a template.
    pub fn leave_template(&mut self) -> Result<(), Unread> {
        let plain =
            if self.format == Format::Pptx { ".presentation.main" } else { ".document.main" };
        let tree = &mut self.load(CONTENT_TYPES, "list")?.tree;
        for entry in tree.content(tree.root()) {
            let kind = tree.get(entry, "ContentType").unwrap_or_default();
            if kind.contains(".template.main") {
                tree.set(entry, "ContentType", &kind.replace(".template.main", plain));
            }
        }
        Ok(())
    }

    pub fn note(&mut self, note: &str) {
        if self.notes.iter().all(|it| it != note) {
            self.notes.push(note.to_owned());
        }
    }

    pub fn save(&self) -> Result<Vec<u8>, Refusal> {
        let changed = self.parts.iter().filter(|part| part.tree.is_changed);
        let changes: BTreeMap<_, _> =
            changed.map(|part| (part.name.clone(), Some(part.tree.xml().into_bytes()))).collect();
        Ok(repack(self.bytes, &changes)?)
    }
}

/// The reader tells a file with a password from an older one that was renamed.
fn unopened(bytes: &[u8], format: Format, why: Unread) -> Refusal {
    match why {
        Unread::Damaged => {
            city_formats::extract(format, bytes).map_or_else(Refusal::from, |_| misnamed())
        }
        why => why.into(),
    }
}

fn misnamed() -> Refusal {
    Refusal::new(
        "it is another kind of file than its name says",
        "Ask the owner to open it and save a copy as DOCX, XLSX or PPTX, then edit that.",
    )
}
