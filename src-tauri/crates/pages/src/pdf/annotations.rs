//! What is added to a page: comments, reviewers' marks, attached files and a form's fields.

use encoding_rs::Encoding;
use hayro::{
    hayro_interpret::RectExt,
    hayro_syntax::{
        object::{self, Array, Dict, Name, Object},
        page::Page as Source,
    },
    kurbo::{Affine, Point, Rect},
};

use crate::layout::{self, Letter};

const HIDDEN: u32 = 1 << 1;
const NOT_ON_SCREEN: u32 = 1 << 5;
/// The format's own encoding, from 0x80 on. Past these it is Latin-1.
const HIGH_LETTERS: &str = "•†‡…—–ƒ⁄‹›−‰„“”‘’‚™ﬁﬂŁŒŠŸŽıłœšž\u{fffd}€";
/// Of the tree of attached files, whose nodes may name each other.
const MOST_NODES: usize = 1000;

pub struct Annotation<'a> {
    pub kind: String,
    pub area: Rect,
    pub entries: Dict<'a>,
    transform: Affine,
}

/// Those that are shown.
pub fn on<'a>(source: &Source<'a>, transform: Affine) -> Vec<Annotation<'a>> {
    let all = source.raw().get::<Array>(b"Annots").unwrap_or_default();
    let shown = all.iter::<Object>().filter_map(Object::into_dict).filter_map(|entries| {
        let kind = entries.get::<Name>(b"Subtype")?.as_str().to_owned();
        let area = transform.transform_rect_bbox(entries.get::<object::Rect>(b"Rect")?.to_kurbo());
        let is_shown = entries.get::<u32>(b"F").unwrap_or(0) & (HIDDEN | NOT_ON_SCREEN) == 0;
        (is_shown && kind != "Link" && kind != "Popup").then_some(Annotation {
            kind,
            area,
            entries,
            transform,
        })
    });
    shown.collect()
}

impl Annotation<'_> {
    pub fn is_see_through(&self) -> bool {
        matches!(self.kind.as_str(), "Highlight" | "Text" | "FileAttachment" | "Ink" | "Caret")
            || self.entries.get::<f32>(b"CA").is_some_and(|opacity| opacity < 1.0)
    }

    /// The stretches of text that it marks.
    pub fn spans(&self) -> Vec<Rect> {
        let numbers = self.entries.get::<Vec<f64>>(b"QuadPoints").unwrap_or_default();
        let spans = numbers.as_chunks::<8>().0.iter().filter_map(|quad| {
            let corners =
                quad.as_chunks::<2>().0.iter().map(|[x, y]| self.transform * Point::new(*x, *y));
            corners.map(|corner| Rect::from_points(corner, corner)).reduce(|all, it| all.union(it))
        });
        if numbers.len() < 8 { vec![self.area] } else { spans.collect() }
    }

    pub fn comment(&self, letters: &[Letter]) -> Option<String> {
        let under = |spans: &[Rect]| {
            let inside =
                letters.iter().filter(|it| spans.iter().any(|span| span.contains(it.middle())));
            let text = layout::text(&inside.cloned().collect::<Vec<_>>(), &[]);
            text.trim_start_matches(city_documents::RECOGNISED)
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" ")
        };
        let said = text_in(&self.entries, "Contents").filter(|said| !said.trim().is_empty());
        let is_drawn = self.entries.contains_key(b"AP");
        let (what, words) = match self.kind.as_str() {
            "Widget" => return None,
            "FreeText" if is_drawn => return None,
            "Stamp" if !is_drawn => {
                let name = self.entries.get::<Name>(b"Name").map(|name| name.as_str().to_owned());
                return Some(format!("[Stamp: {}]", said.or(name)?));
            }
            "Highlight" | "Underline" | "Squiggly" if said.is_none() => {
                let words = Some(under(&self.spans())).filter(|words| !words.is_empty())?;
                return Some(format!("[Highlighted: {words}]"));
            }
            "Highlight" | "Underline" | "Squiggly" | "StrikeOut" => {
                ("Comment", under(&self.spans()))
            }
            "Caret" => ("Insertion", under(&[self.area.inflate(40.0, 3.0)])),
            _ => ("Comment", String::new()),
        };
        let by =
            text_in(&self.entries, "T").filter(|by| !by.is_empty()).map(|by| format!(" by {by}"));
        let on =
            Some(words).filter(|words| !words.is_empty()).map(|words| format!(" on \"{words}\""));
        Some(format!(
            "[{what}{}{}: {}]",
            by.unwrap_or_default(),
            on.unwrap_or_default(),
            said?.trim()
        ))
    }

    pub fn file(&self) -> Option<String> {
        file_name(&self.entries.get(b"FS")?)
    }
}

fn file_name(file: &Dict) -> Option<String> {
    text_in(file, "UF").or_else(|| text_in(file, "F"))
}

pub fn embedded_files(catalog: &Dict) -> Vec<String> {
    let root = catalog.get::<Dict>(b"Names").and_then(|names| names.get::<Dict>(b"EmbeddedFiles"));
    let mut nodes = Vec::from_iter(root);
    let mut names = Vec::new();
    for at in 0..MOST_NODES {
        let Some(node) = nodes.get(at).cloned() else { break };
        let dicts = |key| {
            node.get::<Array>(key)
                .unwrap_or_default()
                .iter::<Object>()
                .filter_map(Object::into_dict)
                .collect::<Vec<_>>()
        };
        names.extend(dicts("Names").iter().filter_map(file_name));
        nodes.extend(dicts("Kids"));
    }
    names
}

/// On one line.
pub fn text_in(entries: &Dict, key: &str) -> Option<String> {
    text_of(&entries.get(key)?)
}

pub fn text_of(object: &Object) -> Option<String> {
    let bytes = match object {
        Object::String(text) => text.as_bytes().to_vec(),
        Object::Stream(stream) => stream.decoded().ok()?.into_owned(),
        _ => return None,
    };
    let text: String = match Encoding::for_bom(&bytes) {
        Some((marked, _)) => marked.decode(&bytes).0.into_owned(),
        None => {
            let high = |byte: u8| HIGH_LETTERS.chars().nth(byte.checked_sub(0x80)?.into());
            bytes.iter().map(|byte| high(*byte).unwrap_or(char::from(*byte))).collect()
        }
    };
    Some(text.split(char::is_control).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "))
}
