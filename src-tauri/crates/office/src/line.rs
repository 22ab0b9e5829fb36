//! The letters of a paragraph, as if its tracked changes were accepted, and where each is kept.

use std::ops::Range;

use city_documents::SymbolFont;

use crate::{
    covering::Cover,
    tree::{Id, Tree},
};

pub const STRIKES: [&str; 2] = ["strike", "dstrike"];

#[derive(Default)]
pub struct Line {
    pub letters: Vec<char>,
    pub pieces: Vec<Piece>,
}

/// One element in a run. A picture or a note's mark has no letters.
#[derive(Clone)]
pub struct Piece {
    pub node: Id,
    pub letters: Range<usize>,
}

/// From a letter of one paragraph to a letter of the same or a later one.
#[derive(Clone, PartialEq)]
pub struct Span {
    pub paragraphs: Vec<Id>,
    pub from: usize,
    pub to: usize,
}

impl Line {
    pub fn of(tree: &Tree, paragraph: Id) -> Self {
        let mut line = Self::default();
        line.read(tree, paragraph);
        line
    }

    fn read(&mut self, tree: &Tree, parent: Id) {
        for node in tree.children(parent) {
            match tree.name(node) {
                // Reading leaves it out, and it must go on counting.
                "fld" if tree.get(node, "type").is_some_and(|it| it == "slidenum") => {}
                "r" | "fld" => {
                    let cover = Cover::of_run(tree, node);
                    for piece in tree.content(node) {
                        let text = text(tree, piece);
                        self.add(piece, if cover.hides(&text) { "" } else { &text });
                    }
                }
                "br" => self.add(node, "\n"),
                "" | "pPr" | "sdtPr" | "del" | "moveFrom" => {}
                _ => self.read(tree, node),
            }
        }
    }

    fn add(&mut self, node: Id, text: &str) {
        let start = self.letters.len();
        self.letters.extend(text.chars());
        self.pieces.push(Piece { node, letters: start..self.letters.len() });
    }

    pub fn text(&self, letters: Range<usize>) -> String {
        self.letters.get(letters).unwrap_or_default().iter().collect()
    }

    pub fn whole(&self) -> String {
        self.letters.iter().collect()
    }

    /// The index of the piece that holds a letter.
    pub fn holder(&self, letter: usize) -> Option<usize> {
        self.pieces.iter().position(|piece| piece.letters.contains(&letter))
    }

    /// Whether the letters on the two sides of an offset read as apart, as do a struck 900 and the
    /// 750 after it, or an amount and a raised digit.
    pub fn is_parted_at(&self, tree: &Tree, offset: usize) -> bool {
        let manner = |letter: usize| {
            let look = tree.child(tree.parent(self.pieces[self.holder(letter)?].node), "rPr")?;
            let is_struck =
                STRIKES.iter().filter_map(|it| tree.child(look, it)).any(|it| is_on(tree, it))
                    || tree.get(look, "strike").is_some_and(|it| it != "noStrike");
            let height = tree.setting(look, "vertAlign").or_else(|| tree.get(look, "baseline"));
            Some((is_struck, height.filter(|it| !matches!(it.as_str(), "baseline" | "0"))))
        };
        offset > 0 && manner(offset - 1).unwrap_or_default() != manner(offset).unwrap_or_default()
    }

    /// The same paragraph, after a piece has been made to end at each of these offsets.
    pub fn cut(tree: &mut Tree, paragraph: Id, offsets: [usize; 2]) -> Self {
        let mut line = Self::of(tree, paragraph);
        for at in offsets {
            let piece = line.holder(at).map(|index| line.pieces[index].clone());
            if let Some(Piece { node, letters }) = piece.filter(|it| it.letters.start < at) {
                let (second, text, count) = (tree.shell(node), tree.text(node), at - letters.start);
                tree.set_text(node, &String::from_iter(text.chars().take(count)));
                tree.set_text(second, &String::from_iter(text.chars().skip(count)));
                tree.after(node, second);
                line = Self::of(tree, paragraph);
            }
        }
        line
    }
}

impl Piece {
    pub fn is_within(&self, letters: &Range<usize>) -> bool {
        !self.letters.is_empty() && letters.contains(&self.letters.start)
    }
}

impl Span {
    /// All the text of these paragraphs.
    pub fn over(tree: &Tree, paragraphs: Vec<Id>) -> Self {
        let to = paragraphs.last().map_or(0, |last| Line::of(tree, *last).letters.len());
        Self { paragraphs, from: 0, to }
    }

    pub fn first(&self) -> Id {
        self.paragraphs[0]
    }

    pub fn last(&self) -> Id {
        self.paragraphs[self.paragraphs.len() - 1]
    }

    /// Each paragraph, with those of its letters that are in the span.
    pub fn stretches(&self, tree: &Tree) -> Vec<(Id, Range<usize>)> {
        let stretch = |&it: &Id| {
            let to = if it == self.last() { self.to } else { Line::of(tree, it).letters.len() };
            (it, if it == self.first() { self.from } else { 0 }..to)
        };
        self.paragraphs.iter().map(stretch).collect()
    }
}

fn text(tree: &Tree, piece: Id) -> String {
    match tree.name(piece) {
        "t" => return in_font(font_of(tree, tree.parent(piece)), tree.text(piece)),
        "sym" => {
            let code = tree.get(piece, "char").and_then(|hex| u32::from_str_radix(&hex, 16).ok());
            let font = SymbolFont::named(&tree.get(piece, "font").unwrap_or_default());
            return in_font(font, String::from_iter(code.and_then(char::from_u32)));
        }
        "tab" | "ptab" => "\t",
        "br" if tree.get(piece, "type").is_some_and(|it| it != "textWrapping") => "",
        "br" | "cr" => "\n",
        "noBreakHyphen" => "\u{2011}",
        "softHyphen" => "\u{ad}",
        _ => "",
    }
    .to_owned()
}

pub fn font_of(tree: &Tree, run: Id) -> SymbolFont {
    let name = tree.path(run, &["rPr", "rFonts"]).and_then(|it| tree.get(it, "ascii"));
    name.map(|it| SymbolFont::named(&it)).unwrap_or_default()
}

/// One letter for each, as reading shows it.
fn in_font(font: SymbolFont, text: String) -> String {
    let shown = |letter: char| {
        let mut shown = String::new();
        font.write(letter, &mut shown);
        shown.parse().unwrap_or(letter)
    };
    if font == SymbolFont::Ordinary { text } else { text.chars().map(shown).collect() }
}

/// A switch is on unless it says otherwise.
pub fn is_on(tree: &Tree, switch: Id) -> bool {
    !matches!(tree.get(switch, "val").as_deref(), Some("0" | "false" | "off"))
}
