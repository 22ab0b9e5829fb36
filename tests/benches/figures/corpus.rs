//! Made-up documents in every format, the same on every run.

use std::{
    fs,
    io::{Cursor, Read, Write},
    path::Path,
};

use city_documents::{Format, docx, xlsx};
use city_formats::extract;
use serde_json::Value;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

const ENDINGS: [&str; 7] = ["pdf", "docx", "xlsx", "pptx", "csv", "md", "txt"];
const VOCABULARY: f64 = 50_000.0;
pub const LINES: usize = 120;
const WORDS_IN_A_LINE: usize = 12;
const DECK: &[u8] = include_bytes!("../../../src-tauri/crates/formats/tests/fixtures/pitch.pptx");
const DECK_PHRASE: &str = "Steel is cheap.";

/// The word of this rank. Rank 1 is the commonest.
pub fn word(rank: usize) -> String {
    let syllable = |n: usize| [b"bcdfghklmnprstvz"[n % 16], b"aeiou"[n / 16 % 5]].map(char::from);
    let rest = std::iter::successors(Some(rank + 80), |n| Some(n / 80).filter(|n| *n > 0));
    rest.flat_map(syllable).collect()
}

/// As in real prose, a word's frequency is inverse to its rank.
#[derive(Default)]
pub struct Words {
    seed: u64,
}

impl Words {
    pub fn line(&mut self, words: usize) -> String {
        let next = |_| {
            self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            word(VOCABULARY.powf((self.seed >> 11) as f64 / (1_u64 << 53) as f64) as usize)
        };
        (0..words).map(next).collect::<Vec<_>>().join(" ")
    }

    /// Those of one document.
    pub fn lines(&mut self) -> Vec<String> {
        self.so_many_lines(LINES)
    }

    pub fn so_many_lines(&mut self, count: usize) -> Vec<String> {
        (0..count).map(|_| self.line(WORDS_IN_A_LINE)).collect()
    }
}

/// Writes `count` documents below `documents`, and the text of each below `texts`. Gives the
/// bytes of text.
pub fn write(count: usize, documents: &Path, texts: &Path) -> usize {
    let mut words = Words::default();
    let sizes = (0..count).map(|number| {
        let lines = words.lines();
        let name = format!("{}/{number}.{}", number / 50, ENDINGS[number % ENDINGS.len()]);
        let bytes = in_format(Format::of(&name), &lines);
        let passages = extract(Format::of(&name), &bytes).unwrap().passages;
        let text: String = passages.into_iter().map(|passage| passage.text + "\n").collect();
        assert!(text.contains(&lines[LINES - 1]), "{name} lost its text");
        for (path, bytes) in [(documents.join(&name), &*bytes), (texts.join(name), text.as_bytes())]
        {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
        text.len()
    });
    sizes.sum()
}

fn in_format(format: Format, lines: &[String]) -> Vec<u8> {
    match format {
        Format::Pdf => pdf(lines),
        Format::Docx => docx(&lines.join("\n\n")).unwrap(),
        Format::Xlsx => {
            let cells = |row: &[String]| row.iter().cloned().map(Value::from).collect();
            xlsx("Sheet1", &lines.chunks(4).map(cells).collect::<Vec<_>>(), false).unwrap()
        }
        Format::Pptx => pptx(&lines.join(" ")),
        _ => lines.join("\n").into_bytes(),
    }
}

pub fn pdf(lines: &[String]) -> Vec<u8> {
    let (mut pages, mut objects) = (String::new(), String::new());
    for (number, lines) in (4..).step_by(2).zip(lines.chunks(40)) {
        let shown: String = lines.iter().map(|line| format!("({line}) '")).collect();
        let content = format!("BT /F 9 Tf 16 TL 40 800 Td {shown} ET");
        let (stream, length) = (number + 1, content.len());
        pages += &format!("{number} 0 R ");
        objects += &format!(
            "{number} 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]\
             /Resources<</Font<</F 3 0 R>>>>/Contents {stream} 0 R>> endobj\n\
             {stream} 0 obj <</Length {length}>> stream\n{content}\nendstream endobj\n"
        );
    }
    let count = lines.len().div_ceil(40);
    format!(
        "%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n\
         2 0 obj <</Type/Pages/Kids[{pages}]/Count {count}>> endobj\n\
         3 0 obj <</Type/Font/Subtype/Type1/BaseFont/Helvetica>> endobj\n\
         {objects}trailer <</Root 1 0 R>>\n%%EOF"
    )
    .into_bytes()
}

/// The sample deck, with this text on one of its slides.
fn pptx(text: &str) -> Vec<u8> {
    let mut deck = ZipArchive::new(Cursor::new(DECK)).unwrap();
    let mut copy = ZipWriter::new(Cursor::new(Vec::new()));
    for index in 0..deck.len() {
        let mut part = deck.by_index(index).unwrap();
        let name = part.name().unwrap().to_string();
        if !name.starts_with("ppt/slides/slide") {
            copy.raw_copy_file(part).unwrap();
            continue;
        }
        let mut xml = String::new();
        part.read_to_string(&mut xml).unwrap();
        copy.start_file(name, SimpleFileOptions::default()).unwrap();
        copy.write_all(xml.replace(DECK_PHRASE, text).as_bytes()).unwrap();
    }
    copy.finish().unwrap().into_inner()
}
