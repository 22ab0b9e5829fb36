//! One sheet's XML, cut into its rows.

use std::collections::{BTreeMap, HashMap};

use city_documents::{Place, Unread, package::escaped, row_and_column};

use crate::{
    area::{Area, At, address},
    formula,
    xml::{self, Element},
};

#[derive(Default)]
pub struct Sheet {
    pub name: String,
    /// Empty for a sheet that has no cells, such as a chart's.
    pub part: String,
    /// What stands before its rows, and after them.
    pub head: String,
    pub tail: String,
    pub rows: BTreeMap<u32, String>,
    pub is_changed: bool,
    prefix: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Blank,
    Number(f64),
    Truth(bool),
    Text(String),
    /// The number of a shared string.
    Shared(usize),
    Error(String),
}

#[derive(Clone)]
pub struct Cell {
    pub at: At,
    pub style: u32,
    pub value: Value,
    /// All of its `f`, or nothing.
    pub formula: String,
    xml: String,
}

pub struct Formula {
    pub cell: Cell,
    /// As it applies to this cell, though it may be shared with others.
    pub text: String,
    pub shared: Option<u32>,
    /// The cells that it fills, if it is an array's or a data table's.
    pub fills: Option<Area>,
}

impl Cell {
    fn read(element: &Element, at: At) -> Self {
        let child = |name| xml::first(element.inner, name);
        let value = match (element.get("t").as_deref(), child("v").map(|it| it.text())) {
            (Some("inlineStr"), _) => Value::Text(words(element.inner)),
            (Some("str"), Some(text)) => Value::Text(text),
            (_, None) => Value::Blank,
            (Some("s"), Some(text)) => text.trim().parse().map_or(Value::Blank, Value::Shared),
            (Some("b"), Some(text)) => Value::Truth(matches!(text.trim(), "1" | "true")),
            (Some("e"), Some(text)) => Value::Error(text),
            (Some("d"), Some(text)) => {
                let serial = city_documents::Day::certain(&text).and_then(|it| it.serial(false));
                serial.map_or(Value::Text(text), Value::Number)
            }
            (_, Some(text)) => text.trim().parse().map_or(Value::Blank, Value::Number),
        };
        let formula = child("f").map(|it| it.whole.to_owned()).unwrap_or_default();
        let xml = match element.get("r") {
            Some(_) => element.whole.to_owned(),
            None => element.with(&[("r", Some(&address(at)))]),
        };
        Self { at, style: element.number("s").unwrap_or(0), value, formula, xml }
    }

    /// Whether somebody has entered a value in it.
    pub fn is_constant(&self) -> bool {
        self.formula.is_empty() && self.value != Value::Blank
    }

    /// Whether it is the first cell of a formula that spills as far as its result needs.
    pub fn spills(&self) -> bool {
        xml::first(&self.xml, "c").is_some_and(|it| it.get("cm").is_some())
    }
}

/// The text of a string, without the reading aids above Japanese words.
pub fn words(string: &str) -> String {
    let plain = xml::replace(string, "rPh", |_| Some(String::new()));
    xml::each(&plain, "t").map(|it| it.text()).collect()
}

impl Sheet {
    pub fn read(name: String, part: String, text: &str) -> Result<Self, Unread> {
        let Some(data) = xml::first(text, "sheetData") else {
            return Ok(Self { name, ..Self::default() });
        };
        let around = text.get(..data.at.start).zip(text.get(data.at.end..));
        let (head, tail) = around.ok_or(Unread::Damaged)?;
        let (mut rows, mut number) = (BTreeMap::new(), 0_u32);
        for row in xml::each(data.inner, "row") {
            number = row.number("r").unwrap_or(number.saturating_add(1));
            let xml = match row.get("r") {
                Some(_) => row.whole.to_owned(),
                None => row.with(&[("r", Some(&number.to_string()))]),
            };
            // One of two rows with the same number would be lost.
            if rows.insert(number, xml).is_some() || number > city_documents::MAX_ROWS {
                return Err(Unread::Damaged);
            }
        }
        let (head, tail, prefix) = (head.to_owned(), tail.to_owned(), data.prefix().to_owned());
        Ok(Self { name, part, head, tail, rows, is_changed: false, prefix })
    }

    pub fn xml(&self) -> String {
        let Self { head, tail, prefix, .. } = self;
        let rows: String = self.rows.values().map(String::as_str).collect();
        format!("{head}<{prefix}sheetData>{rows}</{prefix}sheetData>{tail}")
    }

    pub fn place(&self, (row, column): At) -> Place {
        Place::Cell { sheet: self.name.clone(), row, column }
    }

    pub fn cells(&self, row: u32) -> Vec<Cell> {
        let mut column = 0;
        let cells = xml::each(self.rows.get(&row).map_or("", String::as_str), "c").map(|cell| {
            column = cell.get("r").and_then(|it| row_and_column(&it)).map_or(column + 1, |it| it.1);
            Cell::read(&cell, (row, column))
        });
        cells.collect()
    }

    pub fn cell(&self, at: At) -> Option<Cell> {
        self.cells(at.0).into_iter().find(|cell| cell.at == at)
    }

    /// Its own, or else that of its row or its column.
    pub fn style(&self, at: At) -> u32 {
        let row = || {
            xml::first(self.rows.get(&at.0)?, "row")
                .filter(|it| it.is_on("customFormat"))?
                .number("s")
        };
        let holds = |it: &Element| it.number("min") <= Some(at.1) && Some(at.1) <= it.number("max");
        let column = || xml::each(&self.head, "col").find(holds)?.number("style");
        self.cell(at).map(|cell| cell.style).or_else(row).or_else(column).unwrap_or(0)
    }

    pub fn merged(&self) -> Vec<Area> {
        xml::each(&self.tail, "mergeCell").filter_map(|it| Area::read(&it.get("ref")?)).collect()
    }

    pub fn formulas(&self) -> Vec<Formula> {
        let rows = self.rows.iter().filter(|(_, xml)| xml.contains("f>") || xml.contains("f "));
        let mut firsts = HashMap::new();
        let formulas = rows.flat_map(|(row, _)| self.cells(*row)).filter_map(|cell| {
            let element = xml::first(&cell.formula, "f")?;
            let (kind, mut text) = (element.get("t"), element.text());
            let shared = element.number("si").filter(|_| kind.as_deref() == Some("shared"));
            if let Some(id) = shared {
                let (first, from) = firsts.entry(id).or_insert_with(|| (text.clone(), cell.at));
                text = if text.is_empty() { formula::copied(first, *from, cell.at) } else { text };
            }
            let fills = matches!(kind.as_deref(), Some("array" | "dataTable")).then(|| {
                element.get("ref").and_then(|it| Area::read(&it)).unwrap_or(Area::cell(cell.at))
            });
            Some(Formula { cell, text, shared, fills })
        });
        formulas.collect()
    }

    /// A cell with nothing of what it held. `formula` is without its `=`.
    pub fn enter(&mut self, at: At, style: u32, formula: Option<&str>, value: &Value) {
        let formula = formula.map(|text| format!("<f>{}</f>", escaped(text))).unwrap_or_default();
        let style = if style == 0 { String::new() } else { format!(" s=\"{style}\"") };
        let blank = xml::prefixed(&format!("<c r=\"{}\"{style}/>", address(at)), &self.prefix);
        let formula =
            if formula.is_empty() { formula } else { xml::prefixed(&formula, &self.prefix) };
        self.put(&Cell { at, style: 0, value: Value::Blank, formula, xml: blank }, value);
    }

    /// Writes the cell with its `formula` and this value, and all else as it was.
    pub fn put(&mut self, cell: &Cell, value: &Value) {
        let (kind, content) = match value {
            Value::Blank => (None, String::new()),
            Value::Number(number) => (None, format!("<v>{number}</v>")),
            Value::Truth(truth) => (Some("b"), format!("<v>{}</v>", u8::from(*truth))),
            Value::Shared(number) => (Some("s"), format!("<v>{number}</v>")),
            Value::Error(error) => (Some("e"), format!("<v>{}</v>", escaped(error))),
            Value::Text(text) if cell.formula.is_empty() => (
                Some("inlineStr"),
                format!("<is><t xml:space=\"preserve\">{}</t></is>", literal(text)),
            ),
            Value::Text(text) => (Some("str"), format!("<v>{}</v>", escaped(text))),
        };
        let inner = [cell.formula.clone(), xml::prefixed(&content, &self.prefix)].concat();
        let xml = xml::replace(&cell.xml, "c", |it| {
            Some(it.rebuilt(&[("t", kind), ("vm", None)], &inner))
        });
        let mut cells: BTreeMap<_, _> =
            self.cells(cell.at.0).into_iter().map(|it| (it.at, it.xml)).collect();
        cells.insert(cell.at, xml);
        let blank = || xml::prefixed(&format!("<row r=\"{}\"/>", cell.at.0), &self.prefix);
        let row = self.rows.entry(cell.at.0).or_insert_with(blank);
        let inner: String = cells.into_values().collect();
        *row = xml::replace(row, "row", |it| Some(it.rebuilt(&[("spans", None)], &inner)));
        self.is_changed = true;
    }

    /// Gives a cell this formula for its own, and keeps its result.
    pub fn rewrite(&mut self, formula: &Formula, text: &str) {
        let own = [("t", None), ("si", None), ("ref", None)];
        let changes = if formula.shared.is_some() { &own[..] } else { &[] };
        let new = xml::replace(&formula.cell.formula, "f", |it| {
            Some(it.rebuilt(changes, &escaped(text)))
        });
        self.put(&Cell { formula: new, ..formula.cell.clone() }, &formula.cell.value);
    }

    /// Makes the cell's formula an array formula of that one cell.
    pub fn brace(&mut self, at: At) {
        let Some(cell) = self.cell(at) else { return };
        let formula = xml::replace(&cell.formula, "f", |it| {
            Some(it.with(&[("t", Some("array")), ("ref", Some(&address(at)))]))
        });
        self.put(&Cell { formula, ..cell.clone() }, &cell.value);
    }

    /// To at least so many letters, since a date that does not fit is shown as `###`.
    pub fn widen(&mut self, column: u32, letters: u32) {
        let (own, wide) = (column.to_string(), letters.to_string());
        let mut columns = Vec::new();
        let mut is_listed = false;
        for old in xml::each(&self.head, "col") {
            let [first, last] = ["min", "max"].map(|it| old.number(it).unwrap_or(0));
            if !(first..=last).contains(&column) {
                columns.push((first, old.whole.to_owned()));
                continue;
            } else if old.get("width").and_then(|it| it.parse().ok()) >= Some(f64::from(letters)) {
                return;
            }
            let [before, after] = [column - 1, column + 1].map(|it| it.to_string());
            columns.extend((first < column).then(|| (first, old.with(&[("max", Some(&before))]))));
            columns
                .extend((column < last).then(|| (column + 1, old.with(&[("min", Some(&after))]))));
            let changes = [("min", &*own), ("max", &own), ("width", &wide), ("customWidth", "1")];
            columns.push((column, old.with(&changes.map(|(name, it)| (name, Some(it))))));
            is_listed = true;
        }
        let new = format!("<col min=\"{own}\" max=\"{own}\" width=\"{wide}\" customWidth=\"1\"/>");
        columns.extend((!is_listed).then(|| (column, xml::prefixed(&new, &self.prefix))));
        columns.sort();
        let (columns, prefix) =
            (String::from_iter(columns.into_iter().map(|it| it.1)), &self.prefix);
        let head = xml::replace(&self.head, "cols", |_| Some(String::new()));
        self.head = format!("{head}<{prefix}cols>{columns}</{prefix}cols>");
    }

    /// Some readers look no further than a sheet says that it reaches.
    pub fn reach(&mut self, at: At) {
        self.head = xml::replace(&self.head, "dimension", |it| {
            let old = Area::read(&it.get("ref")?).filter(|old| !old.holds(at))?;
            let corners = [
                (old.top.min(at.0), old.left.min(at.1)),
                (old.bottom.max(at.0), old.right.max(at.1)),
            ];
            Some(it.with(&[("ref", Some(&Area::between(corners[0], corners[1]).to_string()))]))
        });
    }
}

/// Excel would read `_x0041_` as a letter.
fn literal(text: &str) -> String {
    let is_escape = |rest: &str| {
        rest.as_bytes().get(4) == Some(&b'_')
            && rest.bytes().take(4).all(|it| it.is_ascii_hexdigit())
    };
    let pieces = text.split("_x").enumerate().map(|(at, piece)| match at {
        0 => piece.to_owned(),
        _ if is_escape(piece) => format!("_x005F_x{piece}"),
        _ => format!("_x{piece}"),
    });
    escaped(&pieces.collect::<String>())
}
