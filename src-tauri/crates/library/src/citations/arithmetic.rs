//! Works out a sum as people write one: `(€1,450 rent + 300) × 12`.

use city_documents::{Decimal, Point};

use super::numbers::{self, NUMBER, Written};

const MAX_DEPTH: usize = 20;
/// What a sum may multiply or divide by with no source: halves, quarters, months, weeks, days, per cent.
const UNITS: [u32; 7] = [2, 4, 7, 12, 52, 100, 365];

pub struct Sum<'t> {
    pub value: Decimal,
    /// Whether it is a part of a whole, as `300 / 1,450` is, and not yet in per cent.
    pub is_share: bool,
    /// Those that need a source, each as it is written, and the values under which one may hold it.
    pub amounts: Vec<(&'t str, [Decimal; 2])>,
}

#[derive(Clone, Copy, PartialEq)]
enum Token<'t> {
    /// With its value, and that of its digits alone.
    Number(&'t str, Decimal, Decimal),
    Sign(char),
}

pub fn work_out(text: &str, point: Point) -> Option<Sum<'_>> {
    let tokens = tokens(text, point)?;
    let mut rest = tokens.as_slice();
    let value = sum(&mut rest, 0).filter(|_| rest.is_empty())?;

    let count = tokens.iter().filter(|it| matches!(it, Token::Number(..))).count();
    let sign = |at: Option<usize>| match at.and_then(|at| tokens.get(at)) {
        Some(Token::Sign(sign)) => *sign,
        _ => ' ',
    };
    let amounts = tokens.iter().enumerate().filter_map(|(at, token)| {
        let Token::Number(written, value, digits) = *token else { return None };
        let (before, after) = (sign(at.checked_sub(1)), sign(Some(at + 1)));
        let is_unit = UNITS.map(Decimal::from).contains(&value);
        let is_free = (is_unit && ("*/".contains(before) || after == '*'))
            // An average's count, and the 1 of `1 + 19%`.
            || (before == '/' && value == Decimal::from(count - 1))
            || (before == '(' && value == Decimal::ONE);
        (!is_free).then_some((written, [value, digits]))
    });
    let is_hundred =
        |it: &Token| matches!(it, Token::Number(_, value, _) if *value == Decimal::ONE_HUNDRED);
    let is_share = value.abs() <= Decimal::ONE
        && tokens.contains(&Token::Sign('/'))
        && !tokens.iter().any(is_hundred);
    Some(Sum { value, is_share, amounts: amounts.collect() })
}

fn tokens(text: &str, point: Point) -> Option<Vec<Token<'_>>> {
    let (mut all, mut from) = (Vec::new(), 0);
    for number in NUMBER.find_iter(text) {
        signs(text.get(from..number.start())?, &mut all)?;
        let written = Written::at(text, number.range())?;
        let digits = numbers::value(written.digits, point)?;
        let value = digits.checked_mul(Decimal::from(10_u64.pow(written.power)))?;
        let value = if written.is_percent { value / Decimal::ONE_HUNDRED } else { value };
        all.push(Token::Number(text.get(number.start()..written.at.end)?, value, digits));
        from = written.at.end;
    }
    signs(text.get(from..)?, &mut all)?;
    Some(all)
}

/// Words only say what an amount is, so they and their brackets are passed over.
fn signs(text: &str, all: &mut Vec<Token>) -> Option<()> {
    let letters: Vec<_> = text.chars().collect();
    let is_letter =
        |at: Option<usize>| at.and_then(|at| letters.get(at)).is_some_and(|it| it.is_alphabetic());
    for (at, letter) in letters.iter().enumerate() {
        let (follows, leads) = (is_letter(at.checked_sub(1)), is_letter(Some(at + 1)));
        let sign = match letter {
            '-' | '/' if leads && (follows || *letter == '/') => continue,
            'x' | 'X' if !follows && !leads => '*',
            '*' | '×' | '·' => '*',
            '/' | '÷' => '/',
            '-' | '−' | '–' => '-',
            ')' if all.last() == Some(&Token::Sign('(')) => {
                all.pop();
                continue;
            }
            '+' | '(' | ')' => *letter,
            '^' | '=' | '√' | '²' | '³' | '<' | '>' => return None,
            _ => continue,
        };
        all.push(Token::Sign(sign));
    }
    Some(())
}

fn take(rest: &mut &[Token], signs: &str) -> Option<char> {
    let [Token::Sign(sign), after @ ..] = *rest else { return None };
    if !signs.contains(*sign) {
        return None;
    }
    *rest = after;
    Some(*sign)
}

fn sum(rest: &mut &[Token], depth: usize) -> Option<Decimal> {
    let mut value = product(rest, depth)?;
    while let Some(sign) = take(rest, "+-") {
        let next = product(rest, depth)?;
        value = if sign == '+' { value.checked_add(next) } else { value.checked_sub(next) }?;
    }
    Some(value)
}

fn product(rest: &mut &[Token], depth: usize) -> Option<Decimal> {
    let mut value = factor(rest, depth)?;
    while let Some(sign) = take(rest, "*/") {
        let next = factor(rest, depth)?;
        value = if sign == '*' { value.checked_mul(next) } else { value.checked_div(next) }?;
    }
    Some(value)
}

fn factor(rest: &mut &[Token], depth: usize) -> Option<Decimal> {
    let (first, after) = (*rest).split_first().filter(|_| depth < MAX_DEPTH)?;
    *rest = after;
    match first {
        Token::Number(_, value, _) => Some(*value),
        Token::Sign('-') => factor(rest, depth + 1).map(|value| -value),
        Token::Sign('(') => sum(rest, depth + 1).filter(|_| take(rest, ")").is_some()),
        Token::Sign(_) => None,
    }
}
