//! PowerPoint 97 to 2003, as [MS-PPT] describes it.

mod grounds;
pub mod records;
mod text;

use std::collections::BTreeMap;

use city_documents::{Reading, Unread};

use self::{
    grounds::Grounds,
    records::{Directory, Record},
};
use crate::{
    arrangement::{self, Bounds, Shape},
    bytes::Bytes,
    compound::Compound,
    omitted::{Omissions, Omitted},
    paint::{Paint, art::SHAPE},
    pictures::Pictures,
    prose::{Font, cell_text},
    slides::{self, Slide},
};

pub const STREAM: &str = "PowerPoint Document";
/// What a file without a password has in its heading.
const UNLOCKED: u32 = 0xe391_c05f;

const SLIDE_ATOM: u16 = 0x03ef;
const LISTED_SLIDE: u16 = 0x03f3;
const SHOW_SETTINGS: u16 = 0x03f9;
const OBJECT: u16 = 0x0bc1;
const PLACEHOLDER: u16 = 0x0bc3;
const OUTLINE_REFERENCE: u16 = 0x0f9e;
const FONT: u16 = 0x0fb7;
const STRING: u16 = 0x0fba;
const LIST_OF_SLIDES: u16 = 0x0ff0;
const COMMENT: u16 = 0x2ee0;
const GROUP: u16 = 0xf003;
const TEXT_BOX: u16 = 0xf00d;
const BOUNDS_IN_GROUP: u16 = 0xf00f;
const BOUNDS: u16 = 0xf010;
const MORE_SETTINGS: u16 = 0xf122;
const IS_TABLE: u16 = 0x039f;
/// The roles of the placeholders for a title.
const TITLES: [u8; 3] = [13, 15, 17];

/// A slide, a master or a page of notes.
struct Page<'a> {
    id: u32,
    record: Record<'a>,
    /// The text of its placeholders, which is kept in the list of slides.
    outline: Vec<Vec<Record<'a>>>,
    fonts: &'a [Font],
    grounds: Grounds<'a>,
}

pub fn pictures(file: &mut Compound) -> Pictures<Vec<u8>> {
    Pictures::in_records(&[&file.stream("Pictures").unwrap_or_default()])
}

pub fn read(file: &mut Compound, reading: &mut Reading) -> Result<(), Unread> {
    let (stream, user) = (file.stream(STREAM)?, file.stream("Current User")?);
    if Bytes(&user).at(12).u32().is_some_and(|token| token != UNLOCKED)
        || file.has("EncryptedSummary")
    {
        return Err(Unread::Locked);
    }
    let last_edit = Bytes(&user).at(16).long();
    let (directory, document) =
        last_edit.and_then(|at| Directory::read(Bytes(&stream), at)).ok_or(Unread::Damaged)?;
    let font = |record: &Record| Font::named(&record.body.utf16());
    let fonts: Vec<_> = document.within(FONT).iter().map(font).collect();
    let pages = |list| pages(document, list, &directory, &fonts).ok_or(Unread::Damaged);
    let (mut pages, masters, notes) = (pages(0)?, pages(1).unwrap_or_default(), pages(2)?);
    for page in &mut pages {
        if let Some(master) = masters.iter().find(|it| Some(it.id) == page.setting(12)) {
            page.grounds = Grounds::of(page.record, master.record);
        }
    }

    let mut omissions = Omissions::default();
    if pages.iter().any(|page| !page.record.within(OBJECT).is_empty()) {
        omissions.add(Omitted::Objects);
    }
    slides::add(pages.iter().map(|page| page.slide(&masters, &notes)).collect(), reading)?;
    pictures(file).tell(reading, &mut omissions);
    omissions.tell(reading);
    Ok(())
}

fn pages<'a>(
    document: Record<'a>,
    list: u16,
    directory: &Directory<'a>,
    fonts: &'a [Font],
) -> Option<Vec<Page<'a>>> {
    let lists = document.children().filter(|it| (it.kind, it.instance) == (LIST_OF_SLIDES, list));
    let records: Vec<_> = lists.flat_map(Record::children).collect();
    let pages = records.chunk_by(|_, next| next.kind != LISTED_SLIDE).map(|records| {
        let texts = records[1..].chunk_by(|_, next| next.kind != text::HEADER);
        Some(Page {
            id: records[0].body.at(12).u32()?,
            record: directory.get(records[0].body.at(0).u32()?)?,
            outline: texts.map(<[_]>::to_vec).collect(),
            fonts,
            grounds: Grounds::default(),
        })
    });
    pages.collect()
}

impl Page<'_> {
    fn setting(&self, at: usize) -> Option<u32> {
        self.record.child(SLIDE_ATOM)?.body.at(at).u32()
    }

    fn slide(&self, masters: &[Page], notes: &[Page]) -> Slide {
        let setting = |at| self.setting(at);
        let notes = notes.iter().find(|page| Some(page.id) == setting(16));
        let shows_master = setting(20).is_some_and(|flags| flags & 1 != 0);
        let master = masters.iter().find(|page| Some(page.id) == setting(12) && shows_master);
        let flags = self.record.child(SHOW_SETTINGS).and_then(|it| it.body.at(10).u16());
        let comments = self.record.within(COMMENT).into_iter().map(|comment| {
            let string = |instance| {
                let found =
                    comment.children().find(|it| (it.kind, it.instance) == (STRING, instance));
                found.map(|it| it.body.utf16()).unwrap_or_default()
            };
            (string(0), string(1))
        });
        Slide {
            lines: [self.lines(self.record), master.map(Page::fixed_text).unwrap_or_default()]
                .concat(),
            notes: notes.map(|page| page.lines(page.record)).unwrap_or_default(),
            comments: comments.collect(),
            hidden: flags.is_some_and(|flags| flags & 4 != 0),
        }
    }

    fn fixed_text(&self) -> Vec<String> {
        let shapes = self.record.within(SHAPE).into_iter();
        shapes.filter(|it| role(*it).is_none()).flat_map(|it| self.lines(it)).collect()
    }

    fn lines(&self, record: Record) -> Vec<String> {
        match record.kind {
            SHAPE => {
                let ground = self.grounds.behind(record);
                record.within(TEXT_BOX).into_iter().flat_map(|it| self.text(it, ground)).collect()
            }
            GROUP if is_table(record) => self.rows(record),
            GROUP => arrangement::lines(record.children().map(|it| self.shape(it)).collect()),
            _ => record.children().flat_map(|child| self.lines(child)).collect(),
        }
    }

    fn text(&self, text_box: Record, ground: Paint) -> Vec<String> {
        let records = match text_box.child(OUTLINE_REFERENCE).and_then(|it| it.body.at(0).long()) {
            Some(index) => self.outline.get(index).cloned().unwrap_or_default(),
            None => text_box.children().collect(),
        };
        text::lines(&records, self.fonts, (self.grounds.scheme, ground))
    }

    fn shape(&self, record: Record) -> Shape {
        // A group's first shape stands for the group.
        let own = record.child(SHAPE).unwrap_or(record);
        let is_title = role(own).is_some_and(|role| TITLES.contains(&role));
        Shape { bounds: bounds(own), is_title, lines: self.lines(record) }
    }

    /// A table is a group of shapes, whose places alone make it one.
    fn rows(&self, table: Record) -> Vec<String> {
        let mut rows = BTreeMap::<i32, BTreeMap<i32, String>>::new();
        for cell in table.children() {
            let [[left, right], [top, bottom]] =
                bounds(cell).unwrap_or_default().map(|span| span.map(|at| at as i32));
            // The others are its borders.
            if left != right && top != bottom {
                rows.entry(top).or_default().insert(left, cell_text(&self.lines(cell)));
            }
        }
        let rows = rows.into_values().map(|row| row.into_values().collect::<Vec<_>>().join("\t"));
        rows.filter(|row| !row.trim().is_empty()).collect()
    }
}

fn role(shape: Record) -> Option<u8> {
    shape.within(PLACEHOLDER).first()?.body.at(4).u8()
}

fn bounds(shape: Record) -> Option<Bounds> {
    let anchor = shape.child(BOUNDS_IN_GROUP).or(shape.child(BOUNDS))?;
    let number = |index: usize| match anchor.body.0.len() {
        8 => anchor.body.at(2 * index).u16().map(|it| f64::from(it.cast_signed())),
        _ => anchor.body.at(4 * index).u32().map(|it| f64::from(it.cast_signed())),
    };
    let (left, top) = if anchor.kind == BOUNDS { (1, 0) } else { (0, 1) };
    Some([[number(left)?, number(2)?], [number(top)?, number(3)?]])
}

fn is_table(group: Record) -> bool {
    group.child(SHAPE).and_then(|own| own.child(MORE_SETTINGS)).is_some_and(|settings| {
        let ids =
            (0..usize::from(settings.instance)).map(|index| settings.body.at(6 * index).u16());
        ids.flatten().any(|id| id & 0x3fff == IS_TABLE)
    })
}
