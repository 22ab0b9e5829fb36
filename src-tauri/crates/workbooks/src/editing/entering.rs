//! A formula as a person types it, written as a file must have it. Excel would call the whole file
//! damaged for one that it cannot read.

use city_documents::Refusal;
use ironcalc_base::expressions::parser::Node;

use crate::{
    area::At,
    book::Book,
    calculation::has_result,
    formula::{Piece, arrays::Arrays, pieces, resolving::Resolver},
};

const HINT: &str =
    "Write it in English, with commas between its arguments, as in =SUM(Costs!B2:B9).";

pub fn stored(
    book: &Book,
    resolver: &mut Resolver,
    formula: &str,
    sheet: usize,
    at: At,
) -> Result<String, Refusal> {
    let refuse = |why: &str| {
        Refusal::new(format!("the formula in {} {why}", book.sheets[sheet].place(at)), HINT)
    };
    let has_variables = ["LET(", "LAMBDA("].iter().any(|it| formula.to_uppercase().contains(it));
    let (mut text, mut depth) = (String::new(), 0);
    for piece in pieces(formula) {
        text += &match &piece {
            Piece::Function(name) => {
                resolver.stored_name(name).unwrap_or_else(|| (*name).to_owned())
            }
            Piece::Reference(it) if resolver.sheets(it.sheet, sheet).is_none() => {
                return Err(refuse(&format!(
                    "names a sheet that is not in this workbook, in {piece}"
                )));
            }
            Piece::Name("", name)
                if has_variables
                    && resolver.name(name, sheet).is_none()
                    && resolver.table(name, sheet, at).is_none() =>
            {
                format!("_xlpm.{}", name.trim_start_matches("_xlpm."))
            }
            Piece::Table(name, inner) => {
                let table = resolver.table(name, sheet, at).map(|it| it.name.clone());
                let table = table
                    .filter(|_| resolver.resolve(&piece.to_string(), sheet, at).obstacle.is_none());
                let table =
                    table.ok_or_else(|| refuse(&format!("has {piece}, which no table has")))?;
                match inner.strip_prefix('@') {
                    None => format!("{table}[{inner}]"),
                    Some("") => format!("{table}[#This Row]"),
                    Some(columns) if columns.starts_with('[') => {
                        format!("{table}[[#This Row],{columns}]")
                    }
                    Some(column) => format!("{table}[[#This Row],[{column}]]"),
                }
            }
            Piece::Plain(sign) => {
                depth += i32::from(*sign == "(") - i32::from(*sign == ")");
                if depth < 0 || matches!(*sign, "|" | "#" | "@" | "'" | "[" | "]") {
                    return Err(refuse(&format!("has a `{sign}` that cannot stand there")));
                }
                (*sign).to_owned()
            }
            _ => piece.to_string(),
        };
    }
    // In brackets, since the parser overlooks what follows a whole formula.
    let plain = format!("SUM({})", resolver.resolve(&text, sheet, at).text);
    match resolver.parse(&plain, sheet, at) {
        Node::FunctionKind { args, .. }
            if args.len() == 1 && depth == 0 && !matches!(args[0], Node::ParseErrorKind { .. }) =>
        {
            Ok(text)
        }
        _ => Err(refuse("cannot be read")),
    }
}

/// Today's Excel takes `SUM(A2:A9*B2:B9)` as it is typed, but from a file only as an array formula.
pub fn is_array(resolver: &mut Resolver, formula: &str, sheet: usize, at: At) -> bool {
    let plain = resolver.resolve(formula, sheet, at).text;
    Arrays::of(&resolver.parse(&plain, sheet, at)).are_meant()
}

/// Takes each formula that has no result as one that has just been typed.
pub fn enter_uncalculated(book: &mut Book) -> Result<(), Refusal> {
    let mut resolver = Resolver::of(book)?;
    for sheet in 0..book.sheets.len() {
        for formula in book.sheets[sheet].formulas() {
            if has_result(book, &formula) {
                continue;
            }
            book.sheets[sheet].is_changed = true;
            let text = stored(book, &mut resolver, &formula.text, sheet, formula.cell.at)?;
            if text != formula.text && formula.shared.is_none() {
                book.sheets[sheet].rewrite(&formula, &text);
            }
            // Older workbooks name whole columns, and mean the cell in the formula's own row.
            let has_names = pieces(&text).iter().any(|it| matches!(it, Piece::Name(..)));
            let is_plain = formula.shared.is_none() && formula.fills.is_none() && !has_names;
            if is_plain && is_array(&mut resolver, &text, sheet, formula.cell.at) {
                book.sheets[sheet].brace(formula.cell.at);
            }
        }
    }
    Ok(())
}
