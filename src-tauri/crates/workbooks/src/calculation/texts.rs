//! Works `TEXT` out with the formats that reading uses, since IronCalc's lose a sign, a carry or a
//! minute.
//!
//! Each call becomes three cells on sheets of their own, at the formula's row and column: its value,
//! its format and its answer. The workbook is calculated again until the answers stand still.

use std::collections::{BTreeMap, HashMap};

use city_documents::{Amount, Day, Order, Point};
use city_formats::Numbers;
use ironcalc_base::{
    Model,
    expressions::{parser::Node, token::Error},
    types::{Cell, FormulaValue, Worksheet},
};

use super::engine::{Placing, result_of};
use crate::{
    area::At,
    formula::{arrays::Arrays, resolving::bare},
};

/// How many formulas may be calculated in all, for chains in which one `TEXT` reads another.
const EFFORT: usize = 50_000;
const LEAST_PASSES: usize = 5;
const MOST_PASSES: usize = 300;

type Key = (usize, At);

pub struct Texts {
    blank: Worksheet,
    /// How many sheets the workbook has. The further ones follow them.
    first: usize,
    sheets: Vec<Placing>,
    /// For a sheet and the number of a call in its formula, where its three sheets begin.
    slots: BTreeMap<(usize, usize), usize>,
    /// Each with its formula, and its slot.
    calls: Vec<(Key, usize)>,
}

#[derive(Clone, PartialEq)]
enum Answer {
    Text(String),
    Error(Error),
    Unknown,
}

impl Texts {
    pub fn new(blank: Worksheet, first: usize) -> Self {
        Self { blank, first, sheets: Vec::new(), slots: BTreeMap::new(), calls: Vec::new() }
    }

    /// Makes each call in a formula read its answer. It fails with why one cannot.
    pub fn take_out(&mut self, node: &mut Node, key: Key, is_array: bool) -> Result<(), String> {
        children(node).into_iter().try_for_each(|it| self.take_out(it, key, is_array))?;
        let Node::FunctionKind { kind, args } = node else { return Ok(()) };
        if args.len() != 2 || bare(&kind.to_xlsx_string()) != "TEXT" {
            return Ok(());
        }
        if args.iter_mut().any(|it| Arrays::of(it).may_give_many || is_bound(it)) {
            // Whole days are safe with IronCalc.
            let is_of_days = |code: &str| code.chars().all(|it| "dmyDMY-/., ".contains(it));
            return match &args[1] {
                Node::StringKind(code) if is_of_days(code) => Ok(()),
                _ => Err("TEXT is given many values at once, or a variable".to_owned()),
            };
        }
        let earlier = self.calls.iter().rev().take_while(|it| it.0 == key).count();
        let slot = self.slot(key.0, earlier);
        self.calls.push((key, slot));
        self.sheets[slot].formula(key.1, &args[0], is_array, true);
        self.sheets[slot + 1].formula(key.1, &as_text(args[1].clone()), is_array, true);
        self.sheets[slot + 2].value(key.1, Cell::new_error(Error::CIRC, 0));
        *node = as_text(Node::ReferenceKind {
            sheet_name: Some(self.sheets[slot + 2].sheet.name.clone()),
            sheet_index: (self.first + slot + 2) as u32,
            absolute_row: false,
            absolute_column: false,
            row: 0,
            column: 0,
        });
        Ok(())
    }

    fn slot(&mut self, sheet: usize, call: usize) -> usize {
        *self.slots.entry((sheet, call)).or_insert_with(|| {
            for _ in 0..3 {
                let number = self.first + self.sheets.len();
                // No sheet of Excel's has so long a name.
                let name = format!("The values and formats of texts {number}");
                self.sheets.push(Placing::new(&self.blank, name, number));
            }
            self.sheets.len() - 3
        })
    }

    pub fn sheets(&mut self) -> impl Iterator<Item = Worksheet> {
        self.sheets.drain(..).map(|it| it.sheet)
    }

    /// Calculates a workbook of so many formulas, and gives those that have no sure result.
    pub fn calculate(&self, model: &mut Model, formulas: usize) -> Vec<(Key, String)> {
        let mut answers = vec![Answer::Error(Error::CIRC); self.calls.len()];
        let (mut formats, mut moving) = (HashMap::new(), Vec::new());
        for _ in 0..(EFFORT / formulas.max(1)).clamp(LEAST_PASSES, MOST_PASSES) {
            model.evaluate();
            moving.clear();
            for ((key, slot), known) in self.calls.iter().zip(&mut answers) {
                let (first, (row, column)) = (self.first + slot, key.1);
                let [value, code] = [0, 1].map(|it| result_of(model, first + it, key.1));
                let answer = answer(value, code, &mut formats);
                if answer == *known {
                    continue;
                }
                let (row, column) = (row as i32, column as i32);
                let error = match &answer {
                    Answer::Text(text) => model
                        .update_cell_with_text(first as u32 + 2, row, column, text)
                        .err()
                        .map(|_| Error::ERROR),
                    Answer::Error(error) => Some(error.clone()),
                    Answer::Unknown => Some(Error::ERROR),
                };
                if let Some(error) = error {
                    let cells = &mut model.workbook.worksheets[first + 2].sheet_data;
                    cells.set_cell(row, column, Cell::new_error(error, 0));
                }
                *known = answer;
                moving.push((*key, "its TEXT did not come to rest".to_owned()));
            }
            if moving.is_empty() {
                break;
            }
        }
        let unknown = self.calls.iter().zip(answers).filter(|it| it.1 == Answer::Unknown);
        moving.extend(unknown.map(|(it, _)| (it.0, "its TEXT cannot be written here".to_owned())));
        moving
    }
}

fn answer(
    value: Result<FormulaValue, String>,
    code: Result<FormulaValue, String>,
    formats: &mut HashMap<String, Option<Numbers>>,
) -> Answer {
    let (value, code) = match (value, code) {
        (Ok(FormulaValue::Error { ei, .. }), _) | (_, Ok(FormulaValue::Error { ei, .. })) => {
            return Answer::Error(ei);
        }
        (Ok(value), Ok(FormulaValue::Text(code))) => (value, code),
        _ => return Answer::Unknown,
    };
    let format = formats.entry(code).or_insert_with_key(|code| Numbers::of_formula(code));
    let text = format.as_ref().and_then(|format| match value {
        FormulaValue::Number(number) => format.written(number),
        FormulaValue::Boolean(truth) => Some(truth.to_string().to_uppercase()),
        FormulaValue::Text(text) => written(format, &text),
        _ => None,
    });
    text.map_or(Answer::Unknown, Answer::Text)
}

/// Excel first makes a number of a text, if it can by the customs of its region.
fn written(format: &Numbers, text: &str) -> Option<String> {
    let has_digits = text.contains(|it: char| it.is_ascii_digit());
    let number = text.trim().parse::<f64>().ok().filter(|_| has_digits);
    if let Some(number) = number.or_else(|| Day::certain(text)?.serial(false)) {
        return format.written(number);
    }
    let may_be_number = Amount::read(text, Point::Dot).is_some()
        || Day::read(text, Order::DayFirst).is_some()
        || (has_digits && text.contains([':', '/']));
    (!may_be_number).then(|| format.written_text(text))
}

fn as_text(node: Node) -> Node {
    let right = Box::new(Node::StringKind(String::new()));
    Node::OpConcatenateKind { left: Box::new(node), right }
}

/// Whether it means something only where it stands.
fn is_bound(node: &mut Node) -> bool {
    match node {
        Node::NamedVariableKind { .. } => true,
        Node::FunctionKind { kind, .. } if bare(&kind.to_xlsx_string()) == "INDIRECT" => true,
        _ => children(node).into_iter().any(is_bound),
    }
}

fn children(node: &mut Node) -> Vec<&mut Node> {
    match node {
        Node::FunctionKind { args, .. } | Node::NamedFunctionKind { args, .. } => {
            args.iter_mut().collect()
        }
        Node::LambdaCallKind { lambda, args } => args.iter_mut().chain([&mut **lambda]).collect(),
        Node::LambdaDefKind { body: only, .. }
        | Node::ImplicitIntersection { child: only, .. }
        | Node::UnaryKind { right: only, .. } => vec![&mut **only],
        Node::OpConcatenateKind { left, right }
        | Node::OpSumKind { left, right, .. }
        | Node::OpProductKind { left, right, .. }
        | Node::OpPowerKind { left, right }
        | Node::CompareKind { left, right, .. } => vec![&mut **left, &mut **right],
        _ => Vec::new(),
    }
}
