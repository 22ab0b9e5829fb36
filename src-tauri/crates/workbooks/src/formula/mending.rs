//! Writes a formula another way where IronCalc would not read it as Excel does.

use std::fmt;

use city_documents::{MAX_COLUMNS, MAX_ROWS};

use super::{Piece, pieces, resolving::Resolved};
use crate::area::Area;

/// They want to know where their first argument is, and IronCalc's `INDEX` gives only its value.
const LOCATING: [&str; 7] = ["OFFSET", "ROW", "COLUMN", "ROWS", "COLUMNS", "ISREF", "AREAS"];
/// These too may give a cell, which cannot be located here.
const CHOOSING: [&str; 5] = ["_xlfn.XLOOKUP", "CHOOSE", "IF", "_xlfn.IFS", "_xlfn.SWITCH"];
const CONDITIONAL: [&str; 2] = ["SUMIF", "AVERAGEIF"];
/// IronCalc rounds the binary fraction in these.
const ROUNDING: [&str; 2] = ["FIXED", "DOLLAR"];
const UNLOCATED: &str = "one of its ranges is given by a function";

#[derive(Clone)]
enum Term {
    Plain(String),
    /// As it is written, and its sheet with the `!`.
    Cells(String, String, Area),
    /// Brackets alone have no name.
    Call(String, Vec<Terms>),
}

#[derive(Clone, Default)]
struct Terms(Vec<Term>);

/// Formulas for the first and the last row of a range, and for its first and last column.
struct Edges {
    sheet: String,
    spans: [[String; 2]; 2],
}

#[derive(Default)]
struct Mender {
    /// The ranges that are read beyond those that are written, each with its sheet.
    wider: Vec<(String, Area)>,
    roams: bool,
}

/// Gives the further ranges that it turns out to read.
pub fn mend(resolved: &mut Resolved) -> Vec<(String, Area)> {
    let mut names = LOCATING.iter().chain(&CONDITIONAL).chain(&ROUNDING);
    if !resolved.roams && !names.any(|it| resolved.text.contains(it)) {
        return Vec::new();
    }
    let Some(mut terms) = Terms::read(&resolved.text) else { return Vec::new() };
    let mut mender = Mender::default();
    match mender.all(&mut terms) {
        Some(()) => resolved.text = terms.to_string(),
        None => {
            resolved.obstacle.get_or_insert_with(|| UNLOCATED.to_owned());
            resolved.text = without_ends(&resolved.text);
        }
    }
    resolved.roams |= mender.roams;
    mender.wider
}

/// With a plus for each colon between two ends of a range, so that IronCalc can check the rest.
fn without_ends(formula: &str) -> String {
    let mut all = pieces(formula);
    for at in 2..all.len() {
        if let [
            Piece::Reference(_) | Piece::Plain(")"),
            Piece::Plain(":"),
            Piece::Reference(_) | Piece::Function(_) | Piece::Plain("("),
        ] = all[at - 2..=at]
        {
            all[at - 1] = Piece::Plain("+");
        }
    }
    all.iter().map(Piece::to_string).collect()
}

impl Mender {
    fn all(&mut self, Terms(terms): &mut Terms) -> Option<()> {
        for term in terms.iter_mut() {
            if let Term::Call(name, arguments) = term {
                arguments.iter_mut().try_for_each(|it| self.all(it))?;
                self.call(name, arguments)?;
            }
        }
        let is_colon = |it: &Term| matches!(it, Term::Plain(sign) if sign == ":");
        while let Some(at) = terms.iter().position(is_colon) {
            let first = at.checked_sub(1)?;
            let range = Edges::of(&terms[first])?.with(Edges::of(terms.get(at + 1)?)?)?;
            terms[first] = range.reference();
            terms.drain(at..=at + 1);
        }
        Some(())
    }

    fn call(&mut self, name: &str, arguments: &mut [Terms]) -> Option<()> {
        match arguments {
            [first, ..] if LOCATING.contains(&name) => first.locate()?,
            [tested, _, summed] if CONDITIONAL.contains(&name) && !summed.is_empty() => {
                self.match_size(tested, summed)?;
            }
            [number, rest @ ..] if ROUNDING.contains(&name) => {
                let digits = rest.first().map_or("2".to_owned(), Terms::to_string);
                *number = Terms(vec![Term::Plain(format!("ROUND({number},{digits})"))]);
            }
            _ => {}
        }
        Some(())
    }

    /// Of the range to sum, Excel takes only the first cell. Its size is that of the one to test.
    fn match_size(&mut self, tested: &mut Terms, summed: &mut Terms) -> Option<()> {
        let (Some(Term::Cells(_, its_sheet, its)), Some(Term::Cells(_, sheet, area))) =
            (tested.only().cloned(), summed.only().cloned())
        else {
            tested.locate()?;
            summed.locate()?;
            let range = format!("OFFSET({summed},0,0,ROWS({tested}),COLUMNS({tested}))");
            (*summed, self.roams) = (Terms(vec![Term::Plain(range)]), true);
            return Some(());
        };
        let down = (its.bottom - its.top).min(MAX_ROWS - area.top);
        let across = (its.right - its.left).min(MAX_COLUMNS - area.left);
        let sized = |it: Area| Area { bottom: it.top + down, right: it.left + across, ..it };
        for (terms, sheet, area) in [(tested, its_sheet, its), (summed, sheet, area)] {
            if sized(area) != area {
                *terms = Terms(vec![Term::Plain(format!("{sheet}{}", sized(area)))]);
                self.wider.push((sheet, sized(area)));
            }
        }
        Some(())
    }
}

impl Edges {
    fn of(term: &Term) -> Option<Self> {
        let (name, arguments) = match term {
            Term::Cells(_, sheet, it) => {
                let spans = [[it.top, it.bottom], [it.left, it.right]];
                let spans = spans.map(|span| span.map(|it| it.to_string()));
                return Some(Self { sheet: sheet.clone(), spans });
            }
            Term::Call(name, arguments) => (name.as_str(), arguments),
            Term::Plain(_) => return None,
        };
        match (name, arguments.first()?.only()?, &arguments[1..]) {
            ("", inner, []) => Self::of(inner),
            ("INDEX", Term::Cells(_, sheet, area), numbers) => {
                let number = |it: &Terms| (!it.is_empty()).then(|| it.to_string());
                let (row, column) = match numbers {
                    [only] if area.top == area.bottom => (None, number(only)),
                    [only] if area.left == area.right => (number(only), None),
                    [row, column] => (number(row), number(column)),
                    _ => return None,
                };
                let spans =
                    [picked(area.top, area.bottom, row), picked(area.left, area.right, column)];
                Some(Self { sheet: sheet.clone(), spans })
            }
            ("OFFSET", start, _) => {
                let spans = ["ROW", "COLUMN"].map(|axis| {
                    let first = format!("MIN({axis}({term}))");
                    [first.clone(), format!("{first}+{axis}S({term})-1")]
                });
                Some(Self { sheet: Self::of(start)?.sheet, spans })
            }
            _ => None,
        }
    }

    /// Of the smallest range that holds both.
    fn with(self, other: Self) -> Option<Self> {
        let spans = [0, 1].map(|axis| {
            let ([first, last], [its_first, its_last]) = (&self.spans[axis], &other.spans[axis]);
            [format!("MIN({first},{its_first})"), format!("MAX({last},{its_last})")]
        });
        (self.sheet == other.sheet).then_some(Self { spans, ..self })
    }

    fn reference(&self) -> Term {
        let [[top, bottom], [left, right]] = &self.spans;
        let corner = format!("{}$A$1", self.sheet);
        let numbers = [
            format!("{top}-1"),
            format!("{left}-1"),
            format!("{bottom}-{top}+1"),
            format!("{right}-{left}+1"),
        ];
        let corner = Term::Cells(corner, self.sheet.clone(), Area::cell((1, 1)));
        let arguments = [corner].into_iter().chain(numbers.map(Term::Plain));
        Term::Call("OFFSET".to_owned(), arguments.map(|it| Terms(vec![it])).collect())
    }
}

/// The rows or columns that `INDEX` takes. For 0, it takes all.
fn picked(first: u32, last: u32, number: Option<String>) -> [String; 2] {
    [first, last].map(|edge| match &number {
        Some(number) => {
            let (it, count) = (format!("INT({number})"), last - first + 1);
            format!("IF({it}>{count},#REF!,IF({it}<0,#VALUE!,IF({it}=0,{edge},{first}-1+{it})))")
        }
        None => edge.to_string(),
    })
}

impl Terms {
    /// Nothing if its brackets do not match.
    fn read(formula: &str) -> Option<Self> {
        let (mut open, mut terms) = (Vec::<(Self, &str, Vec<Self>)>::new(), Self::default());
        let (mut name, mut in_braces) = ("", false);
        for piece in pieces(formula) {
            match &piece {
                Piece::Function(it) => name = it,
                Piece::Plain("(") => {
                    open.push((std::mem::take(&mut terms), std::mem::take(&mut name), Vec::new()));
                }
                Piece::Plain(",") if !in_braces => {
                    open.last_mut()?.2.push(std::mem::take(&mut terms));
                }
                Piece::Plain(")") => {
                    let (outer, name, mut arguments) = open.pop()?;
                    arguments.push(std::mem::replace(&mut terms, outer));
                    terms.0.push(Term::Call(name.to_owned(), arguments));
                }
                Piece::Reference(it) => {
                    terms.0.push(Term::Cells(piece.to_string(), it.sheet.to_owned(), it.area()));
                }
                _ => {
                    let text = piece.to_string();
                    in_braces = text == "{" || (in_braces && text != "}");
                    terms.0.push(Term::Plain(text));
                }
            }
        }
        open.is_empty().then_some(terms)
    }

    fn written(&self) -> impl Iterator<Item = &Term> {
        self.0.iter().filter(|it| !matches!(it, Term::Plain(text) if text.trim().is_empty()))
    }

    fn is_empty(&self) -> bool {
        self.written().next().is_none()
    }

    fn only(&self) -> Option<&Term> {
        let mut all = self.written();
        match all.next().filter(|_| all.next().is_none())? {
            Term::Call(name, inner) if name.is_empty() && inner.len() == 1 => inner[0].only(),
            term => Some(term),
        }
    }

    /// Makes a reference of a function that gives a cell.
    fn locate(&mut self) -> Option<()> {
        match self.only() {
            Some(term @ Term::Call(name, _)) if name == "INDEX" => {
                *self = Self(vec![Edges::of(term)?.reference()]);
            }
            Some(Term::Call(name, _)) if CHOOSING.contains(&name.as_str()) => return None,
            _ => {}
        }
        Some(())
    }
}

impl fmt::Display for Term {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(text) | Self::Cells(text, ..) => out.write_str(text),
            Self::Call(name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(Terms::to_string).collect();
                write!(out, "{name}({})", arguments.join(","))
            }
        }
    }
}

impl fmt::Display for Terms {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|term| term.fmt(out))
    }
}
