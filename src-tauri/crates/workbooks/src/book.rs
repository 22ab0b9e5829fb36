//! A workbook that is being changed.

use std::collections::BTreeMap;

use city_documents::{
    Format, Refusal, Unread, Written,
    package::{CONTENT_TYPES, links_of, repack},
};
use city_formats::Package;

use crate::{
    area::Area,
    sheet::{self, Sheet},
    xml,
};

pub struct Book<'a> {
    bytes: &'a [u8],
    package: Package<'a>,
    /// The parts that are replaced, added or removed, other than sheets.
    changes: BTreeMap<String, Option<String>>,
    pub main: String,
    pub sheets: Vec<Sheet>,
    pub strings: Vec<String>,
    pub from_1904: bool,
    /// Excel's "precision as displayed".
    pub rounds_as_shown: bool,
    /// Whether a library saved it, with a zero or nothing in place of each result.
    pub has_stand_ins: bool,
    /// The cells that edits have written, each with the number of its sheet.
    pub touched: Vec<(usize, Area)>,
    notes: Vec<String>,
}

pub struct Table {
    pub sheet: usize,
    pub part: String,
    pub name: String,
    /// With its header and its totals.
    pub area: Area,
    /// Without them.
    pub data: Area,
    pub columns: Vec<String>,
}

pub struct Name {
    pub name: String,
    /// The sheet in which alone it holds.
    pub sheet: Option<usize>,
    pub formula: String,
}

impl<'a> Book<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, Refusal> {
        let misnamed = || {
            let hint = "Ask the owner to open it and save a copy as XLSX, then edit that.";
            Refusal::new("it is another kind of file than its name says", hint)
        };
        // The reader tells a file with a password from an older one that was renamed.
        let unopened = |_| {
            city_formats::extract(Format::Xlsx, bytes).map_or_else(Refusal::from, |_| misnamed())
        };
        let mut package = Package::open(bytes).map_err(unopened)?;
        let is_workbook = |main: &String| main.starts_with("xl/") && !main.ends_with(".bin");
        let main = package.main()?.filter(is_workbook).ok_or_else(misnamed)?;
        let links = package.links(&main)?;
        let (changes, sheets, strings, touched, notes) = Default::default();
        let (from_1904, rounds_as_shown, has_stand_ins) = (false, false, false);
        let mut book = Self {
            bytes,
            package,
            changes,
            main,
            sheets,
            strings,
            from_1904,
            rounds_as_shown,
            has_stand_ins,
            touched,
            notes,
        };
        let workbook = book.workbook()?;
        book.from_1904 = xml::first(&workbook, "workbookPr").is_some_and(|it| it.is_on("date1904"));
        let precision = xml::first(&workbook, "calcPr").and_then(|it| it.get("fullPrecision"));
        book.rounds_as_shown = matches!(precision.as_deref(), Some("0" | "false"));
        book.has_stand_ins = xml::first(&workbook, "calcPr").is_some_and(|it| {
            it.is_on("fullCalcOnLoad") && it.get("calcCompleted").as_deref() != Some("0")
        });
        for entry in xml::each(&workbook, "sheet") {
            let name = entry.get("name").unwrap_or_default();
            let sheet = match links.iter().find(|link| Some(&link.id) == entry.get("id").as_ref()) {
                Some(link) => Sheet::read(name, link.part.clone(), &book.read(&link.part)?)?,
                None => Sheet::read(name, String::new(), "")?,
            };
            book.sheets.push(sheet);
        }
        for part in book.linked(&book.main.clone(), "sharedStrings")? {
            book.strings =
                xml::each(&book.read(&part)?, "si").map(|it| sheet::words(it.inner)).collect();
        }
        Ok(book)
    }

    pub fn read(&mut self, part: &str) -> Result<String, Unread> {
        if let Some(changed) = self.changes.get(part) {
            return changed.clone().ok_or(Unread::Damaged);
        }
        let text = String::from_utf8(self.package.large(part)?).or(Err(Unread::Damaged))?;
        let text = text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text);
        // Excel leaves tags open in its old drawings.
        if part.ends_with(".vml") { Ok(text) } else { xml::check(&text).and(Ok(text)) }
    }

    pub fn workbook(&mut self) -> Result<String, Unread> {
        self.read(&self.main.clone())
    }

    /// A part that `change` leaves as it is keeps its bytes.
    pub fn change(
        &mut self,
        part: &str,
        change: impl FnOnce(&str) -> String,
    ) -> Result<(), Unread> {
        let old = self.read(part)?;
        let new = Some(change(&old)).filter(|new| *new != old);
        self.changes.extend(new.map(|new| (part.to_owned(), Some(new))));
        Ok(())
    }

    pub fn has(&self, part: &str) -> bool {
        self.changes.get(part).map_or_else(|| self.package.has(part), Option::is_some)
    }

    /// The parts of that kind to which a part leads.
    pub fn linked(&mut self, part: &str, kind: &str) -> Result<Vec<String>, Unread> {
        let links = if part.is_empty() { Vec::new() } else { self.package.links(part)? };
        Ok(links
            .into_iter()
            .filter(|it| it.kind == kind && self.has(&it.part))
            .map(|it| it.part)
            .collect())
    }

    pub fn on_sheet(&mut self, sheet: usize, kind: &str) -> Result<Vec<String>, Unread> {
        self.linked(&self.sheets[sheet].part.clone(), kind)
    }

    /// The parts with such a path, as `/charts/chart` gives those of every chart.
    pub fn parts_like(&self, path: &str) -> Vec<String> {
        let names = self.package.zip.file_names().flatten().map(String::from);
        names.filter(|name| name.contains(path) && name.ends_with(".xml")).collect()
    }

    pub fn sheet_named(&self, name: &str) -> Option<usize> {
        self.sheets.iter().position(|sheet| same(&sheet.name, name))
    }

    pub fn tables(&mut self) -> Result<Vec<Table>, Unread> {
        let mut tables = Vec::new();
        for sheet in 0..self.sheets.len() {
            for part in self.on_sheet(sheet, "table")? {
                let text = self.read(&part)?;
                let table = xml::first(&text, "table").ok_or(Unread::Damaged)?;
                let area =
                    table.get("ref").and_then(|it| Area::read(&it)).ok_or(Unread::Damaged)?;
                let top = area.top + table.number("headerRowCount").unwrap_or(1).min(1);
                let bottom = area.bottom - table.number("totalsRowCount").unwrap_or(0).min(1);
                let name = table.get("displayName").or(table.get("name")).unwrap_or_default();
                let columns = xml::each(&text, "tableColumn").filter_map(|it| it.get("name"));
                let columns = columns.map(|name| name.replace("_x000a_", "\n")).collect();
                tables.push(Table {
                    sheet,
                    part,
                    name,
                    area,
                    data: Area { top, bottom, ..area },
                    columns,
                });
            }
        }
        Ok(tables)
    }

    pub fn names(&mut self) -> Result<Vec<Name>, Unread> {
        let name = |it: xml::Element| {
            let sheet = it.number("localSheetId").map(|it| it as usize);
            Some(Name { name: it.get("name")?, sheet, formula: it.text() })
        };
        Ok(xml::each(&self.workbook()?, "definedName").filter_map(name).collect())
    }

    /// Excel calls a file damaged whose list of formulas names a cell without one, and makes the list
    /// again when there is none.
    pub fn drop_calculation_chain(&mut self) -> Result<(), Unread> {
        for part in self.linked(&self.main.clone(), "calcChain")? {
            self.changes.insert(part, None);
            let without = |text: &str, entry| {
                xml::replace(text, entry, |it| it.whole.contains("calcChain").then(String::new))
            };
            self.change(CONTENT_TYPES, |text| without(text, "Override"))?;
            self.change(&links_of(&self.main), |text| without(text, "Relationship"))?;
        }
        Ok(())
    }

    /// Excel refuses a workbook that calls itself a template.
    pub fn leave_template(&mut self) -> Result<(), Unread> {
        self.change(CONTENT_TYPES, |text| text.replace(".template.main", ".sheet.main"))
    }

    pub fn note(&mut self, note: String) {
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    pub fn save(mut self) -> Result<Written, Refusal> {
        if self.has("_xmlsignatures/origin.sigs") {
            self.note("It was signed digitally, and must be signed again.".to_owned());
        }
        let sheets = self
            .sheets
            .iter()
            .filter(|it| it.is_changed)
            .map(|it| (it.part.clone(), Some(it.xml())));
        let changes = self.changes.into_iter().chain(sheets);
        let changes = changes.map(|(part, text)| (part, text.map(String::into_bytes))).collect();
        Ok(Written { bytes: repack(self.bytes, &changes)?, notes: self.notes })
    }
}

/// Excel overlooks case in every name.
pub fn same(one: &str, other: &str) -> bool {
    one == other || one.to_lowercase() == other.to_lowercase()
}
