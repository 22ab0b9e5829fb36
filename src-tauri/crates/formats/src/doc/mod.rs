//! Word 97 to 2003, as [MS-DOC] describes it.

mod file;
mod lists;
mod page;
mod styles;

use std::{collections::HashMap, ops::Range};

use city_documents::{Reading, Unread};

use self::{
    file::{File, Part, Settings, Table, Text, ranges, string, strings},
    styles::{Paragraph, Run, Styles},
};
use crate::{
    bytes::Bytes,
    compound::Compound,
    omitted::Omitted,
    pictures::Pictures,
    prose::{
        Aside, Change, Look, Prose, check_box,
        lists::{Counts, List},
    },
};

pub const STREAM: &str = "WordDocument";
const WORD_97: u16 = 0xc0;
const END_OF_CELL: u16 = 7;
const END_OF_PARAGRAPH: u16 = 13;

struct Story<'a> {
    prose: Prose,
    file: File<'a>,
    text: &'a Text<'a>,
    runs: Settings<'a>,
    paragraphs: Settings<'a>,
    styles: Styles<'a>,
    lists: Vec<List>,
    counts: Counts,
    /// Where the text boxes begin, if a colour may be behind any.
    boxes: Option<usize>,
    editors: Vec<String>,
    /// By the position of their marks.
    notes: HashMap<usize, (Aside, String, Range<usize>)>,
}

pub fn pictures(file: &mut Compound) -> Pictures<Vec<u8>> {
    let [data, main] = ["Data", STREAM].map(|name| file.stream(name).unwrap_or_default());
    Pictures::in_records(&[&data, &main])
}

pub fn read(compound: &mut Compound, reading: &mut Reading) -> Result<(), Unread> {
    let main = compound.stream(STREAM)?;
    let [version, flags] = [2, 10].map(|at| Bytes(&main).at(at).u16().unwrap_or(0));
    if flags & 0x100 != 0 {
        return Err(Unread::Locked);
    } else if version < WORD_97 {
        return Err(Unread::UnknownFormat);
    }
    let tables = compound.stream(if flags & 0x200 == 0 { "0Table" } else { "1Table" })?;
    let data = compound.stream("Data").unwrap_or_default();
    let file = File { main: Bytes(&main), tables: Bytes(&tables), data: Bytes(&data) };
    let (text, styles) = (file.text().ok_or(Unread::Damaged)?, Styles::new(file));
    let mut story = Story {
        prose: Prose::default(),
        file,
        text: &text,
        runs: file.settings(Table::Runs).ok_or(Unread::Damaged)?,
        paragraphs: file.settings(Table::Paragraphs).ok_or(Unread::Damaged)?,
        lists: lists::read(file, &styles).unwrap_or_default(),
        styles,
        counts: Counts::default(),
        boxes: page::has_coloured_shape(file).then(|| file.part(Part::TextBoxes).start),
        editors: strings(file.table(Table::Editors)),
        notes: notes(file),
    };
    story.write(file.part(Part::Body));
    story.write(file.part(Part::TextBoxes));
    // Six separators come first, and then six headers and footers for each section.
    let margins: Vec<_> = stories(file, Table::Headers, Part::Headers).skip(6).collect();
    let used = page::used_margins(file, &Vec::from_iter(margins.iter().map(|it| !it.is_empty())));
    let margins = margins.into_iter().zip(used).enumerate();
    for (index, (range, is_used)) in
        margins.chain([(0, (file.part(Part::TextBoxesOfHeaders), true))])
    {
        let is_header = matches!(index % page::MARGINS, 0 | 1 | 4);
        if is_used {
            story.aside(if is_header { Aside::Header } else { Aside::Footer }, "", "", range);
        } else if text.units.get(range).into_iter().flatten().any(|it| *it > 0x20) {
            story.prose.omissions.add(Omitted::HiddenText);
        }
    }
    pictures(compound).tell(reading, &mut story.prose.omissions);
    story.prose.finish(reading)
}

/// Where in the text each note or header of a part is.
fn stories(file: File<'_>, table: Table, part: Part) -> impl Iterator<Item = Range<usize>> {
    let Range { start, end } = file.part(part);
    ranges(file.table(table), 0).map(move |(it, _)| start + it.start..end.min(start + it.end))
}

fn notes(file: File) -> HashMap<usize, (Aside, String, Range<usize>)> {
    let mut names = file.table(Table::Commenters);
    let names: Vec<_> = std::iter::from_fn(|| string(&mut names)).collect();
    let mut notes = HashMap::new();
    for (kind, marks, size, texts, part) in [
        (Aside::Footnote, Table::FootnoteMarks, 2, Table::Footnotes, Part::Footnotes),
        (Aside::Endnote, Table::EndnoteMarks, 2, Table::Endnotes, Part::Endnotes),
        (Aside::Comment, Table::CommentMarks, 30, Table::Comments, Part::Comments),
    ] {
        for ((mark, about), text) in ranges(file.table(marks), size).zip(stories(file, texts, part))
        {
            let author = about.at(20).short().and_then(|index| names.get(index).cloned());
            notes.insert(mark.start, (kind, author.unwrap_or_default(), text));
        }
    }
    notes
}

impl Story<'_> {
    fn aside(&mut self, kind: Aside, author: &str, after: &str, text: Range<usize>) {
        let outer = self.prose.open();
        self.write(text);
        let paragraphs = self.prose.close(outer);
        self.prose.asides.add(kind, author, after, paragraphs);
    }

    fn write(&mut self, range: Range<usize>) {
        let (text, mut position) = (self.text, range.start);
        let units =
            text.units.get(range.start..range.end.min(text.units.len())).unwrap_or_default();
        for (units, paragraph) in self.paragraphs_of(units, position) {
            let may_be_on_colour =
                paragraph.is_shaded || self.boxes.is_some_and(|it| position >= it);
            let mut known: Option<([*const [u8]; 2], Run)> = None;
            for letter in char::decode_utf16(units.iter().copied()) {
                let letter = letter.unwrap_or(char::REPLACEMENT_CHARACTER);
                let settings = text.settings_at(position, &self.runs);
                let key = settings.map(|bytes| std::ptr::from_ref(bytes.0));
                known.take_if(|(known, _)| *known != key);
                let run =
                    known.get_or_insert_with(|| (key, self.styles.run(&paragraph, settings))).1;
                if let Some((kind, author, note)) = self.notes.remove(&position) {
                    self.aside(kind, &author, &self.prose.anchor(), note);
                }
                let look = run.look.on_page(|| may_be_on_colour);
                self.letter(letter, Run { look, ..run }, &paragraph);
                position += letter.len_utf16();
            }
        }
    }

    /// A row's colours come at its end, and are given to the paragraphs in it.
    fn paragraphs_of<'u>(&self, units: &'u [u16], mut end: usize) -> Vec<(&'u [u16], Paragraph)> {
        let mut all = Vec::new();
        for units in units.split_inclusive(|unit| matches!(*unit, END_OF_CELL | END_OF_PARAGRAPH)) {
            end += units.len();
            let settings = self.text.settings_at(end - 1, &self.paragraphs);
            all.push((units, self.styles.paragraph(settings)));
        }
        let mut is_row_shaded = false;
        for (_, it) in all.iter_mut().rev().filter(|(_, it)| it.in_table) {
            if it.ends_row {
                is_row_shaded = it.is_shaded;
            }
            it.is_shaded |= is_row_shaded;
        }
        all
    }

    fn letter(&mut self, letter: char, run: Run, paragraph: &Paragraph) {
        self.prose.change = (run.deleted || run.inserted).then(|| Change {
            deletes: run.deleted,
            author: self.editors.get(run.editor).cloned().unwrap_or_default(),
        });
        let Run { look, .. } = run;
        match letter {
            '\u{7}' if paragraph.ends_row => self.prose.end_row(),
            '\r' if run.deleted => {}
            '\u{7}' | '\r' => {
                let list = paragraph.list.checked_sub(1).and_then(|it| self.lists.get_mut(it));
                let label = list.and_then(|list| self.counts.next(list, paragraph.depth));
                let label = label.unwrap_or_default();
                // The nine styles after Normal are always the headings.
                crate::shapes::heading(|| u8::try_from(paragraph.style).ok());
                match letter {
                    '\u{7}' => self.prose.end_cell(&label),
                    _ if paragraph.in_table => self.prose.end_paragraph_of_cell(&label),
                    _ => self.prose.end_paragraph(&label),
                }
            }
            '\u{13}' => self.prose.begin_field(look),
            '\u{15}' => self.prose.end_field(),
            '\u{1}' | '\u{14}' => self.in_field(letter == '\u{14}', run),
            '\u{c}' => self.prose.end_paragraph(""),
            '\u{b}' | '\u{e}' => self.prose.write("\n", look),
            '\u{1e}' => self.prose.write_sign("-", look),
            _ if letter < ' ' && letter != '\t' => {}
            _ => match run.symbol {
                Some((font, sign)) => {
                    self.prose.write(&String::from_utf16_lossy(&[sign]), Look { font, ..look });
                }
                None => self.prose.write(letter.encode_utf8(&mut [0; 4]), look),
            },
        }
    }

    /// The mark before a field's result, or the one that stands for its data.
    fn in_field(&mut self, begins_result: bool, run: Run) {
        let Some(field) = self.prose.field() else { return };
        field.in_result |= begins_result;
        let instruction = field.instruction.trim().to_owned();
        if matches!(instruction.as_str(), "FORMCHECKBOX" | "FORMDROPDOWN") && !begins_result {
            field.control = run.data.and_then(|at| form_field(self.file.data.at(at)));
        } else if begins_result && (run.is_object || instruction.starts_with("EMBED")) {
            self.prose.write_object(&instruction, run.look);
        }
    }
}

/// What a check box or a drop-down shows.
fn form_field(data: Bytes) -> Option<String> {
    const AS_BY_DEFAULT: usize = 25;
    let mut rest = data.at(data.at(4).short()? + 4);
    let flags = rest.short()?;
    rest.take(4)?;
    let skip_string = |rest: &mut Bytes| string(rest).and(rest.u16());
    skip_string(&mut rest)?;
    let default = rest.short()?;
    let state = Some(flags >> 2 & 0x1f).filter(|it| *it != AS_BY_DEFAULT).unwrap_or(default);
    if flags & 3 == 1 {
        return Some(check_box(state == 1).to_owned());
    }
    for _ in 0..5 {
        skip_string(&mut rest)?;
    }
    strings(rest).into_iter().nth(state)
}
