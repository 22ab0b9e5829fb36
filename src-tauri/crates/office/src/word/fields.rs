//! Fields: text that Word works out from an instruction, such as a cross-reference.

use std::ops::{Range, RangeInclusive};

use city_documents::package::escaped;

use crate::{
    line::Line,
    tree::{Id, Tree},
};

pub struct Field {
    pub instruction: String,
    /// From its first mark to its last.
    pub pieces: RangeInclusive<usize>,
    pub letters: Range<usize>,
}

impl Field {
    /// Whether its text is typed, and so stays when Word updates its fields.
    pub fn is_typed(&self) -> bool {
        ["HYPERLINK", "FORMTEXT"].iter().any(|it| self.instruction.trim_start().starts_with(it))
    }
}

/// Those that begin and end in the paragraph.
pub fn fields(tree: &Tree, line: &Line) -> Vec<Field> {
    let (mut open, mut all) = (Vec::new(), Vec::new());
    for (index, piece) in line.pieces.iter().enumerate() {
        let at = piece.letters.start;
        match (tree.name(piece.node), tree.get(piece.node, "fldCharType").as_deref()) {
            ("fldChar", Some("begin")) => open.push((String::new(), index, at)),
            ("fldChar", Some("end")) => all.extend(open.pop().map(|(instruction, first, from)| {
                Field { instruction, pieces: first..=index, letters: from..at }
            })),
            ("instrText", _) => {
                if let Some((instruction, ..)) = open.last_mut() {
                    *instruction += &tree.text(piece.node);
                }
            }
            _ => {}
        }
    }
    all
}

/// The content of the runs that come before a field's text, and of the one after it.
pub fn marks(instruction: &str) -> ([String; 3], String) {
    let mark = |kind: &str| format!(r#"<w:fldChar w:fldCharType="{kind}"/>"#);
    let said =
        format!(r#"<w:instrText xml:space="preserve">{}</w:instrText>"#, escaped(instruction));
    ([mark("begin"), said, mark("separate")], mark("end"))
}

/// Writes a field of one element in the long form, since only that can be marked as deleted.
pub fn spell_out(tree: &mut Tree, simple: Id) {
    let (before, after) = marks(&tree.get(simple, "instr").unwrap_or_default());
    let before = before.map(|it| tree.make(&format!("<w:r>{it}</w:r>")));
    let after = tree.make(&format!("<w:r>{after}</w:r>"));
    for node in before.into_iter().chain(tree.content(simple)).chain([after]) {
        tree.before(simple, node);
    }
    tree.remove(simple);
}
