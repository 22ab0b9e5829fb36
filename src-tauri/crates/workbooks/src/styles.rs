//! What a cell's style says, and further styles that differ from one in a single way.

use city_documents::{Unread, package::escaped};

use crate::{book::Book, xml};

const TEXT: u32 = 49;
/// Lower numbers are Excel's own formats.
const FIRST_OWN: u32 = 164;

pub struct Styles {
    /// A workbook need not have any.
    part: Option<String>,
    text: String,
}

impl Styles {
    pub fn of(book: &mut Book) -> Result<Self, Unread> {
        let part = book.linked(&book.main.clone(), "styles")?.pop();
        let text = part.as_ref().map(|part| book.read(part)).transpose()?.unwrap_or_default();
        Ok(Self { part, text })
    }

    pub fn keep(self, book: &mut Book) -> Result<(), Unread> {
        self.part.map_or(Ok(()), |part| book.change(&part, |_| self.text))
    }

    fn list(&self, list: &str, name: &'static str) -> Vec<xml::Element<'_>> {
        xml::each(xml::first(&self.text, list).map_or("", |it| it.inner), name).collect()
    }

    fn format(&self, style: u32) -> u32 {
        self.list("cellXfs", "xf")
            .get(style as usize)
            .and_then(|it| it.number("numFmtId"))
            .unwrap_or(0)
    }

    /// In small letters, without what it only quotes.
    fn code(&self, style: u32) -> Option<String> {
        let id = Some(self.format(style));
        let code = self
            .list("numFmts", "numFmt")
            .iter()
            .find(|it| it.number("numFmtId") == id)?
            .get("formatCode")?;
        Some(code.split(['"', '[', ']']).step_by(2).collect::<String>().to_lowercase())
    }

    pub fn is_general(&self, style: u32) -> bool {
        self.format(style) == 0 || self.code(style).is_some_and(|code| code == "general")
    }

    pub fn is_text(&self, style: u32) -> bool {
        self.format(style) == TEXT || self.code(style).is_some_and(|code| code == "@")
    }

    pub fn is_date(&self, style: u32) -> bool {
        matches!(self.format(style), 14..=17 | 22 | 27..=31 | 36 | 50..=58)
            || self.code(style).is_some_and(|code| code.contains(['d', 'y']) && !code.contains('0'))
    }

    pub fn is_locked(&self, style: u32) -> bool {
        let styles = self.list("cellXfs", "xf");
        let protection =
            styles.get(style as usize).and_then(|it| xml::first(it.inner, "protection"));
        protection.is_none_or(|it| it.get("locked").is_none() || it.is_on("locked"))
    }

    pub fn with_format(&mut self, style: u32, code: &str) -> u32 {
        let all = self.list("numFmts", "numFmt");
        let known = all.iter().find(|it| it.get("formatCode").as_deref() == Some(code));
        let id = known.and_then(|it| it.number("numFmtId")).unwrap_or_else(|| {
            let taken = xml::each(&self.text, "numFmt").filter_map(|it| it.number("numFmtId"));
            taken.map(|id| id.saturating_add(1)).fold(FIRST_OWN, u32::max)
        });
        if known.is_none() {
            if xml::first(&self.text, "numFmts").is_none() {
                self.text = xml::replace(&self.text, "styleSheet", |it| {
                    Some(it.rebuilt(
                        &[],
                        &(xml::prefixed("<numFmts count=\"0\"/>", it.prefix()) + it.inner),
                    ))
                });
            }
            let format = format!("<numFmt numFmtId=\"{id}\" formatCode=\"{}\"/>", escaped(code));
            self.text = xml::add_to(&self.text, "numFmts", &format);
        }
        self.with(style, &[("numFmtId", Some(&id.to_string())), ("applyNumberFormat", Some("1"))])
    }

    /// What begins with `=` then stays text even after someone edits the cell.
    pub fn with_quote(&mut self, style: u32) -> u32 {
        self.with(style, &[("quotePrefix", Some("1"))])
    }

    pub fn bold(&mut self) -> u32 {
        let bold = self.list("fonts", "font").first().map(|usual| {
            let inner = xml::replace(usual.inner, "b", |_| Some(String::new()));
            usual.rebuilt(&[], &(xml::prefixed("<b/>", usual.prefix()) + &inner))
        });
        let font = bold.map_or(0, |bold| self.number_of("fonts", "font", &bold));
        self.with(0, &[("fontId", Some(&font.to_string())), ("applyFont", Some("1"))])
    }

    fn with(&mut self, style: u32, changes: &[(&str, Option<&str>)]) -> u32 {
        let new = self.list("cellXfs", "xf").get(style as usize).map(|it| it.with(changes));
        new.map_or(style, |new| self.number_of("cellXfs", "xf", &new))
    }

    /// It is added at the end if it is new, so that no other's number changes.
    fn number_of(&mut self, list: &str, name: &'static str, entry: &str) -> u32 {
        let all = self.list(list, name);
        let (known, count) = (all.iter().position(|it| it.whole == entry), all.len());
        if known.is_none() {
            self.text = xml::add_to(&self.text, list, entry);
        }
        known.unwrap_or(count) as u32
    }
}
