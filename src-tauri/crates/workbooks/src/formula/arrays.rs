//! How a formula works on many values at once, as `SUMPRODUCT((MONTH(A2:A9)=2)*B2:B9)` does.

use ironcalc_base::expressions::parser::{Node, static_analysis::add_implicit_intersection};

use super::resolving::bare;

/// IronCalc works these out for each value. Any other would quietly take one of them, or none.
const FOR_EACH: &str = "ABS DATE DAY EXACT IF IFERROR INT LEFT LEN LOWER MID MONTH RIGHT SIGN SQRT \
    SUMIF TEXT TRIM UPPER WEEKDAY YEAR";

#[derive(Default)]
pub struct Arrays {
    /// Whether it does so in a function that always does.
    pub are_implied: bool,
    /// Whether it does so only as an array formula. Otherwise Excel takes one cell of each range.
    need_braces: bool,
    gives_many: bool,
    /// As `gives_many`, but constants count too.
    pub may_give_many: bool,
    /// A function that cannot be worked out for each value here.
    unknown: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    One,
    Constants,
    Cells,
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Nothing,
    Function,
    ArrayFunction,
}

impl Arrays {
    pub fn of(formula: &Node) -> Self {
        let mut arrays = Self::default();
        let size = arrays.size(formula, Within::Nothing);
        (arrays.gives_many, arrays.may_give_many) = (size == Size::Cells, size > Size::One);
        arrays
    }

    /// Whether a formula that is typed so is meant as an array formula of one cell.
    pub fn are_meant(&self) -> bool {
        self.need_braces && !self.gives_many
    }

    /// Why it cannot be calculated here, as a clause.
    pub fn obstacle(&self, is_array: bool) -> Option<String> {
        let takes_one = !is_array && (self.need_braces || (self.are_implied && self.gives_many));
        let unknown =
            self.unknown.as_ref().map(|name| format!("{name} is given many values at once"));
        unknown.or(takes_one.then(|| "it takes one cell of a range".to_owned()))
    }

    fn size(&mut self, node: &Node, within: Within) -> Size {
        let size = match node {
            Node::RangeKind { .. } => return Size::Cells,
            Node::ArrayKind(_) => return Size::Constants,
            Node::FunctionKind { kind, args } => {
                let (name, mut largest) = (bare(&kind.to_xlsx_string()), Size::One);
                for (at, argument) in args.iter().enumerate() {
                    let within = match (name.as_str(), at) {
                        ("SUMPRODUCT" | "LOOKUP" | "MMULT", _) | ("INDEX", 0) => {
                            Within::ArrayFunction
                        }
                        ("IF" | "IFERROR", _) => Within::Function,
                        _ if within == Within::Nothing => Within::Function,
                        _ => within,
                    };
                    let size = self.size(argument, within);
                    if size > Size::One && takes_one(node, &name, at) {
                        self.note(size, within);
                        largest = largest.max(size);
                    }
                }
                let is_one = |it: &Node| *it == Node::NumberKind(1.0);
                let is_range = name == "OFFSET" && !args.iter().skip(3).all(is_one);
                if largest > Size::One && FOR_EACH.split(' ').all(|it| it != name) {
                    self.unknown.get_or_insert(name);
                }
                return if is_range { Size::Cells } else { largest };
            }
            Node::UnaryKind { right, .. } => self.size(right, within),
            Node::OpConcatenateKind { left, right }
            | Node::OpSumKind { left, right, .. }
            | Node::OpProductKind { left, right, .. }
            | Node::OpPowerKind { left, right }
            | Node::CompareKind { left, right, .. } => {
                self.size(left, within).max(self.size(right, within))
            }
            _ => Size::One,
        };
        self.note(size, within);
        size
    }

    fn note(&mut self, size: Size, within: Within) {
        self.are_implied |= size == Size::Cells && within == Within::ArrayFunction;
        self.need_braces |= size == Size::Cells && within == Within::Function;
    }
}

/// Whether a function expects one value there. IronCalc tells that by what it does with a range.
fn takes_one(call: &Node, name: &str, at: usize) -> bool {
    match name {
        "SUMIFS" | "AVERAGEIFS" | "MAXIFS" | "MINIFS" => return at > 0 && at.is_multiple_of(2),
        "SUMIF" | "COUNTIFS" => return !at.is_multiple_of(2),
        "MATCH" | "LOOKUP" | "VLOOKUP" | "HLOOKUP" | "XLOOKUP" => return at == 0,
        _ => {}
    }
    let mut probe = call.clone();
    if let Node::FunctionKind { args, .. } = &mut probe {
        args[at] = Node::RangeKind {
            sheet_name: None,
            sheet_index: 0,
            absolute_row1: true,
            absolute_column1: true,
            row1: 1,
            column1: 1,
            absolute_row2: true,
            absolute_column2: true,
            row2: 2,
            column2: 1,
        };
    }
    add_implicit_intersection(&mut probe, false);
    matches!(&probe, Node::FunctionKind { args, .. } if matches!(args[at], Node::ImplicitIntersection { .. }))
}
