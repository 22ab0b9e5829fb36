//! Has IronCalc work some formulas out. Every other cell is given to it as the value that it has.

use std::collections::HashMap;

use city_documents::as_shown;
use ironcalc_base::{
    Model,
    expressions::{
        parser::{Node, static_analysis::add_implicit_intersection, stringify::to_rc_format},
        token::{Error, get_error_by_english_name},
    },
    types::{ArrayKind, Cell, FormulaValue, Worksheet},
};

use super::{Job, texts::Texts};
use crate::{
    area::At,
    book::Book,
    formula::{arrays::Arrays, resolving::Resolver},
    sheet::Value,
};

/// A sheet that is being filled.
pub struct Placing {
    pub sheet: Worksheet,
    /// The number of each of its formulas.
    known: HashMap<String, i32>,
}

impl Placing {
    pub fn new(blank: &Worksheet, name: String, number: usize) -> Self {
        let mut sheet = blank.clone();
        (sheet.name, sheet.sheet_id) = (name, number as u32 + 1);
        Self { sheet, known: HashMap::new() }
    }

    pub fn value(&mut self, at: At, cell: Cell) {
        self.sheet.sheet_data.set_cell(at.0 as i32, at.1 as i32, cell);
    }

    pub fn formula(&mut self, at: At, node: &Node, is_array: bool, spills: bool) {
        let mut node = node.clone();
        if !is_array {
            add_implicit_intersection(&mut node, true);
        }
        let f = *self.known.entry(to_rc_format(&node)).or_insert_with_key(|text| {
            self.sheet.shared_formulas.push(text.clone());
            self.sheet.shared_formulas.len() as i32 - 1
        });
        let kind = if spills { ArrayKind::Dynamic } else { ArrayKind::Cse };
        let array = Cell::ArrayFormula { f, s: 0, r: (1, 1), kind, v: FormulaValue::Unevaluated };
        self.value(at, if is_array { array } else { Cell::new_formula(f, 0) });
    }
}

/// For each job its result, or why there is none.
pub fn results(
    book: &Book,
    resolver: &mut Resolver,
    jobs: &[&Job],
) -> Result<Vec<Result<Value, String>>, String> {
    let mut workbook = Model::new_empty("", "en", "UTC", "en")?.workbook;
    let blank = workbook.worksheets.pop().ok_or("it has no sheet")?;
    workbook.shared_strings = book.strings.clone();
    let mut obstacles = HashMap::new();
    let mut texts = Texts::new(blank.clone(), book.sheets.len());
    for (number, sheet) in book.sheets.iter().enumerate() {
        let mut copy = Placing::new(&blank, sheet.name.clone(), number);
        let reads =
            |job: &&Job| job.resolved.roams || job.resolved.reads.iter().any(|it| it.0 == number);
        let is_read = jobs.iter().any(reads);
        for cell in sheet.rows.keys().filter(|_| is_read).flat_map(|row| sheet.cells(*row)) {
            let value = match cell.value {
                Value::Blank => continue,
                Value::Number(value) => Cell::new_number(value, 0),
                Value::Truth(truth) => Cell::new_boolean(truth, 0),
                Value::Shared(string) => Cell::new_string(string as i32, 0),
                Value::Error(error) => {
                    Cell::new_error(get_error_by_english_name(&error).unwrap_or(Error::VALUE), 0)
                }
                Value::Text(text) => {
                    workbook.shared_strings.push(text);
                    Cell::new_string(workbook.shared_strings.len() as i32 - 1, 0)
                }
            };
            copy.value(cell.at, value);
        }
        for job in jobs.iter().filter(|job| job.sheet == number) {
            let (at, is_array) = (job.formula.cell.at, job.formula.fills.is_some());
            let mut node = resolver.parse(&job.resolved.text, number, at);
            let arrays = Arrays::of(&node);
            let obstacle = arrays.obstacle(is_array);
            let is_array = is_array || arrays.are_implied;
            let obstacle =
                obstacle.or_else(|| texts.take_out(&mut node, job.key(), is_array).err());
            if obstacle.is_some() || matches!(node, Node::ParseErrorKind { .. }) {
                obstacles.extend(obstacle.map(|why| (job.key(), why)));
                copy.value(at, Cell::new_error(Error::ERROR, 0));
            } else {
                copy.formula(at, &node, is_array, job.formula.cell.spills());
            }
        }
        workbook.worksheets.push(copy.sheet);
    }
    workbook.worksheets.extend(texts.sheets());
    let mut model = Model::from_workbook(workbook, "en")?;
    obstacles.extend(texts.calculate(&mut model, jobs.len()));
    let result = |job: &&Job| match obstacles.remove(&job.key()) {
        Some(why) => Err(why),
        None => value(&result_of(&model, job.sheet, job.formula.cell.at)?),
    };
    Ok(jobs.iter().map(result).collect())
}

pub fn result_of(model: &Model, sheet: usize, (row, column): At) -> Result<FormulaValue, String> {
    match model.workbook.worksheets[sheet].cell(row as i32, column as i32).as_deref() {
        Some(Cell::CellFormula { v, .. } | Cell::ArrayFormula { v, r: (1, 1), .. }) => {
            Ok(v.clone())
        }
        Some(Cell::ArrayFormula { .. }) => Err("it fills several cells".to_owned()),
        _ => Err("it could not be read here".to_owned()),
    }
}

fn value(result: &FormulaValue) -> Result<Value, String> {
    match result {
        FormulaValue::Number(number) if number.is_finite() => {
            Ok(Value::Number(as_shown(*number) + 0.0))
        }
        FormulaValue::Boolean(truth) => Ok(Value::Truth(*truth)),
        FormulaValue::Text(text) => Ok(Value::Text(as_excel_joins(text))),
        FormulaValue::Error { ei: Error::CIRC, .. } => Err("it depends on itself".to_owned()),
        FormulaValue::Error {
            ei: ei @ (Error::DIV | Error::NA | Error::NUM | Error::REF | Error::VALUE),
            ..
        } => Ok(Value::Error(ei.to_string())),
        FormulaValue::Error { d, .. } => Err(d.m.trim_end_matches('.').to_lowercase()),
        _ => Err("it could not be worked out here".to_owned()),
    }
}

/// Excel joins a number to text with 15 digits, and IronCalc with all 17.
fn as_excel_joins(text: &str) -> String {
    let is_part = |it: char| it.is_ascii_digit() || it == '.';
    let each = text.split_inclusive(|it| !is_part(it)).map(|piece| {
        let digits = piece.trim_end_matches(|it: char| !it.is_ascii_digit());
        let number = digits.parse::<f64>().ok().filter(|it| it.to_string() == digits);
        match number.filter(|it| it.fract() != 0.0) {
            Some(number) => piece.replacen(digits, &as_shown(number).to_string(), 1),
            None => piece.to_owned(),
        }
    });
    each.collect()
}
