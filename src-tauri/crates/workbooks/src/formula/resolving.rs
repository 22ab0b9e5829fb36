//! What a formula reads. Its names and tables are written out as plain references.

use city_documents::Unread;
use ironcalc_base::expressions::{
    parser::{Node, Parser, new_parser_english, stringify::to_excel_array_formula_string},
    types::CellReferenceRC,
};

use super::{Piece, mending::mend, pieces, sheet_name};
use crate::{
    area::{Area, At},
    book::{Book, Name, Table, same},
};

/// They may read any cell.
const ROAMING: [&str; 3] = ["INDIRECT", "OFFSET", "ROW"];
/// They ask for what only Excel knows.
const FOREIGN: [&str; 6] =
    ["CELL", "INFO", "GETPIVOTDATA", "ANCHORARRAY", "FORMULATEXT", "ISFORMULA"];
/// Parts of the names of those that count days from 1900.
const CALENDAR: [&str; 8] = ["DATE", "DAY", "WEEK", "MONTH", "YEAR", "NOW", "TEXT", "VALUE"];
/// IronCalc writes the first without the prefix that Excel needs, and the second with one.
const NEWER: [&str; 6] = ["DAYS", "FORECAST.LINEAR", "GAMMA.DIST", "GAUSS", "IMSECH", "PERCENTOF"];
const OLDER: [&str; 2] = ["CEILING", "GAMMALN"];
const MAX_NAMES: usize = 200;

pub struct Resolver {
    sheets: Vec<String>,
    pub tables: Vec<Table>,
    names: Vec<Name>,
    from_1904: bool,
    parser: Parser<'static>,
}

#[derive(Default)]
pub struct Resolved {
    pub text: String,
    /// Each with the number of its sheet.
    pub reads: Vec<(usize, Area)>,
    pub roams: bool,
    pub has_subtotal: bool,
    /// Why it cannot be calculated here, as a clause.
    pub obstacle: Option<String>,
    names: usize,
}

impl Resolver {
    pub fn of(book: &mut Book) -> Result<Self, Unread> {
        let sheets: Vec<_> = book.sheets.iter().map(|sheet| sheet.name.clone()).collect();
        let parser = new_parser_english(sheets.clone(), Vec::new(), Default::default());
        Ok(Self {
            sheets,
            tables: book.tables()?,
            names: book.names()?,
            from_1904: book.from_1904,
            parser,
        })
    }

    fn context(&self, sheet: usize, at: At) -> CellReferenceRC {
        CellReferenceRC { sheet: self.sheets[sheet].clone(), row: at.0 as i32, column: at.1 as i32 }
    }

    pub fn parse(&mut self, text: &str, sheet: usize, at: At) -> Node {
        let context = self.context(sheet, at);
        self.parser.parse(text, &context)
    }

    /// A function's name as a file has it, such as `_xlfn.XLOOKUP`, if it is known.
    pub fn stored_name(&mut self, name: &str) -> Option<String> {
        let name = bare(name);
        if ["LAMBDA", "SINGLE", "LET"].iter().chain(&NEWER).any(|it| *it == name) {
            return Some(format!("_xlfn.{name}"));
        } else if OLDER.contains(&name.as_str()) {
            return Some(name);
        }
        let call = self.parse(&format!("{name}()"), 0, (1, 1));
        let stored = to_excel_array_formula_string(&call, &self.context(0, (1, 1)));
        matches!(call, Node::FunctionKind { .. } | Node::BooleanKind(_))
            .then(|| stored.replace("()", ""))
    }

    /// One of this sheet's comes before one of the whole workbook's.
    pub fn name(&self, name: &str, sheet: usize) -> Option<&Name> {
        let all = self
            .names
            .iter()
            .filter(|it| same(&it.name, name) && it.sheet.is_none_or(|it| it == sheet));
        all.max_by_key(|it| it.sheet)
    }

    /// Without a name, the one that holds the cell.
    pub fn table(&self, name: &str, sheet: usize, at: At) -> Option<&Table> {
        let holds = |it: &Table| name.is_empty() && it.sheet == sheet && it.area.holds(at);
        self.tables.iter().find(|it| same(&it.name, name) || holds(it))
    }

    /// Those that a prefix such as `Jan:Dec!` means.
    pub fn sheets(&self, prefix: &str, own: usize) -> Option<std::ops::RangeInclusive<usize>> {
        let Some(name) = sheet_name(prefix) else { return Some(own..=own) };
        let (first, last) = name.split_once(':').unwrap_or((&name, &name));
        let number = |name| self.sheets.iter().position(|it| same(it, name));
        Some(number(first)?..=number(last)?)
    }

    pub fn resolve(&mut self, formula: &str, sheet: usize, at: At) -> Resolved {
        let mut resolved = Resolved::default();
        self.write(formula, sheet, at, &mut resolved);
        for (prefix, area) in mend(&mut resolved) {
            resolved.reads.extend(self.sheets(&prefix, sheet).map(|it| (*it.start(), area)));
        }
        resolved.obstacle =
            resolved.obstacle.or(formula.is_empty().then(|| "it is a data table".into()));
        resolved
    }

    fn write(&mut self, formula: &str, sheet: usize, at: At, into: &mut Resolved) {
        for piece in pieces(formula) {
            if let Err(obstacle) = self.piece(&piece, sheet, at, into) {
                into.obstacle.get_or_insert(obstacle);
                // What it reads is unknown, so any change may reach it. Another workbook's cells stay.
                into.roams |= matches!(piece, Piece::Name(..) | Piece::Plain(_));
                into.text += if matches!(piece, Piece::Function(_)) { "SUM" } else { "0" };
            }
        }
    }

    fn piece(
        &mut self,
        piece: &Piece,
        sheet: usize,
        at: At,
        into: &mut Resolved,
    ) -> Result<(), String> {
        let unknown = || format!("`{piece}` is not in this workbook");
        match piece {
            Piece::Plain("#") => return Err("it reads a range that spills".into()),
            Piece::Plain(text) => {
                into.roams |= *text == ":";
                into.text += text;
            }
            Piece::Function(name) => {
                let bare = bare(name);
                into.roams |= ROAMING.contains(&&*bare) || bare == "ANCHORARRAY";
                into.has_subtotal |= matches!(&*bare, "SUBTOTAL" | "AGGREGATE");
                let stored = self.stored_name(name).filter(|_| !FOREIGN.contains(&&*bare));
                let stored =
                    stored.ok_or_else(|| format!("the function {bare} is not known here"))?;
                if self.from_1904 && CALENDAR.iter().any(|it| bare.contains(it)) {
                    return Err("the workbook counts its dates from 1904".into());
                }
                into.text += &stored;
            }
            Piece::Reference(reference) => {
                let sheets = self.sheets(reference.sheet, sheet).ok_or_else(unknown)?;
                // Each sheet of `Jan:Dec!B2` becomes an argument of its own.
                let local = piece.to_string().split_off(reference.sheet.len());
                let each: Vec<_> = sheets.clone().map(|it| self.on_sheet(it, &local)).collect();
                into.reads.extend(sheets.map(|it| (it, reference.area())));
                into.text += &each.join(",");
            }
            Piece::Name("", name) if name.starts_with("_xlpm.") => into.text += name,
            Piece::Name("", name) if self.table(name, sheet, at).is_some() => {
                return self.piece(&Piece::Table(name, ""), sheet, at, into);
            }
            Piece::Name(prefix, name) => {
                let scope = *self.sheets(prefix, sheet).ok_or_else(unknown)?.start();
                let formula = self.name(name, scope).ok_or_else(unknown)?.formula.clone();
                into.names += 1;
                if into.names > MAX_NAMES {
                    return Err(format!("the name {name} refers to itself"));
                }
                // What a name does not fix with `$` is written as seen from A1.
                let formula = super::copied(&formula, (1, 1), at);
                let is_alone = pieces(&formula).len() == 1;
                into.text += if is_alone { "" } else { "(" };
                self.write(&formula, sheet, at, into);
                into.text += if is_alone { "" } else { ")" };
            }
            Piece::Table(name, inner) => {
                let table = self.table(name, sheet, at).ok_or_else(unknown)?;
                let area = part_of(table, inner, at.0).ok_or_else(unknown)?;
                into.reads.push((table.sheet, area));
                into.text += &self.on_sheet(table.sheet, &area.to_string());
            }
        }
        Ok(())
    }

    fn on_sheet(&self, sheet: usize, reference: &str) -> String {
        format!("'{}'!{reference}", self.sheets[sheet].replace('\'', "''"))
    }
}

pub fn bare(function: &str) -> String {
    function.trim_start_matches("_xlfn.").trim_start_matches("_xlws.").to_uppercase()
}

/// The cells that `[Cost]`, `[@Cost]` or `[[#Totals],[Net]:[VAT]]` means.
fn part_of(table: &Table, inner: &str, row: u32) -> Option<Area> {
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    let inner = inner.strip_prefix('@').inspect(|_| rows.push(row)).unwrap_or(inner);
    let mut items = vec![inner];
    if inner.trim_start().starts_with('[') {
        items.clear();
        let mut rest = inner;
        while let Some((item, after)) = super::bracketed(rest.trim_start_matches([' ', ',', ':'])) {
            items.push(item);
            rest = after;
        }
    }
    for item in items {
        let Table { area, data, .. } = table;
        match item.to_lowercase().as_str() {
            "" => {}
            "#all" => rows.extend([area.top, area.bottom]),
            "#data" => rows.extend([data.top, data.bottom]),
            "#headers" => rows.push(Some(area.top).filter(|it| *it < data.top)?),
            "#totals" => rows.push(Some(area.bottom).filter(|it| *it > data.bottom)?),
            "#this row" => rows.push(row),
            _ => {
                let name =
                    item.split("''").map(|it| it.replace('\'', "")).collect::<Vec<_>>().join("'");
                columns
                    .push(area.left + table.columns.iter().position(|it| same(it, &name))? as u32);
            }
        }
    }
    let span = |all: &[u32], usual| {
        all.iter().min().copied().zip(all.iter().max().copied()).unwrap_or(usual)
    };
    let (top, bottom) = span(&rows, (table.data.top, table.data.bottom));
    let (left, right) = span(&columns, (table.area.left, table.area.right));
    Some(Area { top, left, bottom, right })
}
