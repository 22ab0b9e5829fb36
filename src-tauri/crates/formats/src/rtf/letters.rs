//! RTF's text, which is bytes in the code page of their font, or numbered units of UTF-16.

use std::collections::HashMap;

use encoding_rs::{Encoding, MACINTOSH, WINDOWS_1252};

use super::groups::{Group, Item};
use crate::prose::Font;

#[derive(Clone, Copy)]
pub struct Face {
    pub font: Font,
    pub encoding: &'static Encoding,
}

pub struct Faces {
    known: HashMap<i32, Face>,
    pub usual: Face,
}

/// Text that has been met and not yet written, since a letter may take several items.
#[derive(Default)]
pub struct Letters {
    bytes: Vec<u8>,
    units: Vec<u16>,
    /// How many of the next letters only stand in for the last one, in programs without Unicode.
    stand_ins: usize,
}

impl Faces {
    pub fn new(document: &Group) -> Self {
        let own = document.number("mac").and(Some(MACINTOSH));
        let encoding = document.number("ansicpg").and_then(code_page).or(own);
        let usual = Face { font: Font::Ordinary, encoding: encoding.unwrap_or(WINDOWS_1252) };
        let mut faces = Self { known: HashMap::new(), usual };
        for table in document.within("fonttbl") {
            for entries in table.groups().chain([table]) {
                for entry in entries.0.chunk_by(|_, next| !matches!(next, Item::Word("f", _))) {
                    faces.learn(entry);
                }
            }
        }
        faces.usual.encoding = faces.get(document.number("deff").unwrap_or(-1)).encoding;
        faces
    }

    fn learn(&mut self, entry: &[Item]) {
        let [Item::Word("f", Some(number)), ..] = entry else { return };
        let mut face = self.usual;
        for item in entry {
            match item {
                Item::Word("fcharset", Some(set)) => {
                    face.encoding = character_set(*set).unwrap_or(face.encoding);
                }
                Item::Text(name) if face.font == Font::Ordinary => {
                    face.font = Font::named(String::from_utf8_lossy(name).trim_end_matches(';'));
                }
                _ => {}
            }
        }
        self.known.insert(*number, face);
    }

    pub fn get(&self, number: i32) -> Face {
        self.known.get(&number).copied().unwrap_or(self.usual)
    }

    /// The text of a group that holds a name or the like.
    pub fn text(&self, group: &Group) -> String {
        let mut letters = Letters::default();
        for item in &group.0 {
            letters.add(item, self.usual, 1);
        }
        letters.take(self.usual)
    }
}

impl Letters {
    /// Tells whether the item was text.
    pub fn add(&mut self, item: &Item, face: Face, stand_ins: usize) -> bool {
        let bytes = match item {
            Item::Text(bytes) => bytes,
            Item::Byte(byte) => std::slice::from_ref(byte),
            Item::Word("u", Some(unit)) => {
                self.decode(face);
                self.units.push(*unit as u16);
                self.stand_ins = stand_ins;
                return true;
            }
            _ => return false,
        };
        let skipped = self.stand_ins.min(bytes.len());
        self.stand_ins -= skipped;
        self.bytes.extend(&bytes[skipped..]);
        true
    }

    fn decode(&mut self, face: Face) {
        if face.font == Font::Ordinary {
            self.units
                .extend(face.encoding.decode_without_bom_handling(&self.bytes).0.encode_utf16());
        } else {
            self.units.extend(self.bytes.iter().map(|byte| u16::from(*byte)));
        }
        self.bytes.clear();
    }

    pub fn take(&mut self, face: Face) -> String {
        self.decode(face);
        String::from_utf16_lossy(&std::mem::take(self).units)
    }
}

fn code_page(number: i32) -> Option<&'static Encoding> {
    codepage::to_encoding(number.try_into().ok()?)
}

fn character_set(number: i32) -> Option<&'static Encoding> {
    code_page(match number {
        77 => 10_000,
        128 => 932,
        129 => 949,
        134 => 936,
        136 => 950,
        161 => 1253,
        162 => 1254,
        163 => 1258,
        177 => 1255,
        178 => 1256,
        186 => 1257,
        204 => 1251,
        222 => 874,
        238 => 1250,
        _ => return None,
    })
}

/// The words that stand for a sign.
pub fn sign(word: &str) -> Option<&'static str> {
    Some(match word {
        "line" => "\n",
        "tab" => "\t",
        "~" | "emspace" | "enspace" | "qmspace" => " ",
        "_" => "-",
        "emdash" => "—",
        "endash" => "–",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        _ => return None,
    })
}
