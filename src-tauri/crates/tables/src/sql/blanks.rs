//! Has an empty cell count as it does in a sheet. To SQLite it is unknown, so `Credit - Debit` and
//! `Status <> 'Paid'` would lose each row that has one.

use super::tokens::Token::{self, Brackets, Number, Sign, Text, Word};
use crate::{finding::Kind, store::Field};

/// What gives NULL only for want of a value, if its arguments do.
const KEEPING: [&str; 7] =
    ["exact_add", "exact_subtract", "exact_multiply", "round", "abs", "ifnull", "coalesce"];

/// Of a query whose arithmetic is already calls. `read` are the columns that it reads.
pub fn rewritten(tokens: &[Token], read: &[&Field]) -> Vec<Token> {
    let (mut done, mut rest) = (Vec::new(), tokens);
    while let Some((first, others)) = rest.split_first() {
        let is_operand = matches!(done.last(), Some(Sign(sign)) if sign != ",");
        let comparison = compared_columns(rest, read).filter(|_| !is_operand);
        let (new, after) = comparison.or_else(|| step(rest, read)).unwrap_or_else(|| match first {
            Brackets(inner) => (vec![Brackets(rewritten(inner, read))], others),
            other => (vec![other.clone()], others),
        });
        done.extend(new);
        rest = after;
    }
    done
}

/// What is written instead, and what follows it.
type Step<'a> = Option<(Vec<Token>, &'a [Token])>;

fn step<'a>(tokens: &'a [Token], read: &[&Field]) -> Step<'a> {
    let is_empty = |token: &Token| match token {
        Text(text) => text.is_empty(),
        Number(digits) => digits.parse::<f64>() == Ok(0.0),
        other => other.is(&["false"]),
    };
    let unless = |sign: &Token, value: Token| vec![sign.clone(), value, Token::word("IS NOT 1")];
    match tokens {
        [name, Brackets(operands), ..]
            if name.is(&["exact_add", "exact_subtract"]) && are_cells(operands, read) =>
        {
            Some((vec![Word(format!("{name}_cells"))], &tokens[1..]))
        }
        [sign, value, ..] if sign.is(&["<>", "!="]) && !is_empty(value) => {
            Some((vec![Token::word("IS NOT")], &tokens[1..]))
        }
        [sign, Text(text), after @ ..] if sign.is(&["=", "=="]) && text.is_empty() => {
            ends_value(after).then(|| (unless(&Sign("<>".into()), Text(String::new())), after))
        }
        [not, word, Brackets(list), after @ ..] if not.is(&["not"]) && word.is(&["in"]) => {
            let is_select = list.first().is_some_and(|it| it.is(&["select", "with"]));
            (is_select || !list.iter().any(is_empty))
                .then(|| (unless(word, Brackets(rewritten(list, read))), after))
        }
        [not, word, pattern @ Text(_), after @ ..] if not.is(&["not"]) && word.is(&["like"]) => {
            (ends_value(after) && !is_empty(pattern))
                .then(|| (unless(word, pattern.clone()), after))
        }
        _ => None,
    }
}

fn ends_value(after: &[Token]) -> bool {
    !after.first().is_some_and(|it| it.is(&["||", "collate", "escape"]))
}

/// `Paid < Amount` holds where nothing has been paid.
fn compared_columns<'a>(tokens: &'a [Token], read: &[&Field]) -> Step<'a> {
    let (left, rest) = column(tokens, read)?;
    let (sign, rest) = rest.split_first().filter(|it| it.0.is(&["<", "<=", ">", ">="]))?;
    let (right, after) = column(rest, read).filter(|it| ends_value(it.1))?;
    let operands = Brackets([left, vec![Sign(",".into())], right].concat());
    let name = Token::word("exact_subtract_cells");
    Some((vec![name, operands, sign.clone(), Number("0".into())], after))
}

/// A column of numbers, perhaps after its table's name.
fn column<'a>(tokens: &'a [Token], read: &[&Field]) -> Step<'a> {
    let length = if tokens.get(1).is_some_and(|it| it.is(&["."])) { 3 } else { 1 };
    let (own, after) = tokens.split_at_checked(length)?;
    let name = own.last()?.name()?;
    let mut named = read.iter().filter(|it| it.name.eq_ignore_ascii_case(name)).peekable();
    let is_number = named.peek().is_some() && named.all(|it| it.kind == Kind::Number);
    (is_number && !matches!(after.first(), Some(Brackets(_)))).then(|| (own.to_vec(), after))
}

/// Whether NULL in any of these values stands for no amount. That of a date, of the row before the
/// first or of a division by zero does not.
fn are_cells(mut tokens: &[Token], read: &[&Field]) -> bool {
    loop {
        tokens = match tokens {
            [] => return true,
            [Number(_) | Sign(_), rest @ ..] => rest,
            [name, Brackets(_), rest @ ..] if name.is(&["sum", "total", "filter", "over"]) => rest,
            [name, Brackets(inner), rest @ ..]
                if (name.is(&KEEPING)
                    || name.is(&["exact_divide"]) && matches!(inner.last(), Some(Number(_))))
                    && are_cells(inner, read) =>
            {
                rest
            }
            [Brackets(inner), rest @ ..] if selects_sum(inner) || are_cells(inner, read) => rest,
            _ => match column(tokens, read) {
                Some((_, rest)) => rest,
                None => return false,
            },
        };
    }
}

fn selects_sum(tokens: &[Token]) -> bool {
    matches!(tokens, [select, sum, Brackets(_), ..] if select.is(&["select"]) && sum.is(&["sum"]))
}
