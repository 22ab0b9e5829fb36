//! Writes a query's arithmetic as calls of our functions. SQLite's own works in binary fractions,
//! cuts off `7 / 2`, and takes text for 0, and its operators cannot be replaced.

use super::tokens::Token::{self, Brackets, Number, Sign, Text};

/// The weaker first.
const LEVELS: [&[(&str, &str)]; 2] = [
    &[("+", "exact_add"), ("-", "exact_subtract")],
    &[("*", "exact_multiply"), ("/", "exact_divide"), ("%", "exact_remainder")],
];
const COMPARISONS: [&str; 10] = ["=", "==", "<>", "!=", "<", "<=", ">", ">=", "in", "between"];

pub fn rewritten(tokens: &[Token]) -> Vec<Token> {
    let (mut done, mut rest) = (Vec::new(), tokens);
    while let Some((first, others)) = rest.split_first() {
        match expression(rest, 0) {
            Some((value, after)) => {
                done.extend(compared(value, after));
                rest = after;
            }
            None => {
                done.push(first.clone());
                rest = others;
            }
        }
    }
    done
}

/// What was read, and what follows it.
type Step<'a> = Option<(Vec<Token>, &'a [Token])>;

fn expression(tokens: &[Token], level: usize) -> Step<'_> {
    let Some(operators) = LEVELS.get(level) else { return joined(tokens) };
    let (mut left, mut rest) = expression(tokens, level + 1)?;
    while let Some((sign, after)) = rest.split_first()
        && let Some((_, function)) = operators.iter().find(|(it, _)| sign.is(&[it]))
        && let Some((right, after)) = expression(after, level + 1)
    {
        (left, rest) = (call(function, [left, vec![Sign(",".into())], right].concat()), after);
    }
    Some((left, rest))
}

fn call(function: &str, arguments: Vec<Token>) -> Vec<Token> {
    vec![Token::word(function), Brackets(arguments)]
}

/// Values with what binds more strongly than arithmetic between them.
fn joined(tokens: &[Token]) -> Step<'_> {
    let (mut all, mut rest) = value(tokens)?;
    while let Some((sign, after)) = rest.split_first()
        && sign.is(&["||", "->", "->>", "collate", "."])
        && let Some((next, after)) = value(after)
    {
        all.push(sign.clone());
        all.extend(next);
        rest = after;
    }
    Some((all, rest))
}

fn value(tokens: &[Token]) -> Step<'_> {
    match tokens {
        [sign, rest @ ..] if sign.is(&["-", "+", "~"]) => {
            let signs = rest.iter().take_while(|it| it.is(&["-", "+", "~"])).count();
            let (inner, after) = value(&rest[signs..])?;
            Some(([&tokens[..=signs], &inner].concat(), after))
        }
        [case, ..] if case.is(&["case"]) => {
            let (mut depth, mut before) = (0, case);
            let end = tokens.iter().position(|token| {
                // A column may be called End too, but never directly after a value.
                let before = std::mem::replace(&mut before, token);
                let is_after_value =
                    before.name().is_some() || matches!(before, Number(_) | Text(_) | Brackets(_));
                depth += i32::from(token.is(&["case"]))
                    - i32::from(token.is(&["end"]) && is_after_value);
                depth == 0
            })?;
            let all = [vec![case.clone()], rewritten(&tokens[1..end]), vec![tokens[end].clone()]];
            Some((all.concat(), &tokens[end + 1..]))
        }
        [name, Brackets(arguments), rest @ ..]
            if name.name().is_some() || name.is(&["like", "glob"]) && is_list(arguments) =>
        {
            let (mut all, mut rest) = (vec![name.clone(), Brackets(cast(name, arguments))], rest);
            while let [word, next, after @ ..] = rest
                && word.is(&["filter", "over"])
            {
                all.push(word.clone());
                all.extend(value(std::slice::from_ref(next))?.0);
                rest = after;
            }
            Some((all, rest))
        }
        [Brackets(inner), rest @ ..] => Some((vec![Brackets(rewritten(inner))], rest)),
        [one @ (Number(_) | Text(_)), rest @ ..] => Some((vec![one.clone()], rest)),
        [name, rest @ ..] => name.name().map(|_| (vec![name.clone()], rest)),
        [] => None,
    }
}

fn is_list(tokens: &[Token]) -> bool {
    tokens.iter().any(|it| it.is(&[","]))
}

/// A function's arguments. Those of a cast to a number must be one.
fn cast(function: &Token, arguments: &[Token]) -> Vec<Token> {
    let numeric = ["real", "float", "double", "numeric", "decimal", "int", "integer"];
    let at = arguments.iter().rposition(|it| it.is(&["as"])).filter(|_| function.is(&["cast"]));
    match at.map(|at| arguments.split_at(at)) {
        Some((inner, to @ [_, kind, ..])) if kind.is(&numeric) => {
            [call("exact_number", rewritten(inner)), to.to_vec()].concat()
        }
        _ => rewritten(arguments),
    }
}

/// `strftime('%m', day) = 3` would never hold, since text is never equal to a number.
fn compared(value: Vec<Token>, after: &[Token]) -> Vec<Token> {
    let gives_text =
        matches!(&value[..], [it, Brackets(_)] if it.is(&["strftime", "substr", "substring"]));
    let after = if after.first().is_some_and(|it| it.is(&["not"])) { &after[1..] } else { after };
    let with_number = match after {
        [sign, Number(_), ..] => sign.is(&COMPARISONS),
        [sign, Brackets(list), ..] => sign.is(&["in"]) && matches!(list.first(), Some(Number(_))),
        _ => false,
    };
    if gives_text && with_number { call("number_if_any", value) } else { value }
}

#[cfg(test)]
mod tests {
    use super::{super::tokens, rewritten};

    #[test]
    fn arithmetic_becomes_calls_in_its_own_order_and_nothing_else_changes() {
        for (sql, expected) in [
            ("select *, t.*, count(*) from t", "select * , t . * , count (*) from t"),
            ("select -a + t.b * 2e-1 c", "select add (- a , multiply (t . b , 2e-1)) c"),
            (
                "a - b - c between -1 and (d)/2",
                "subtract (subtract (a , b) , c) between - 1 and divide ((d) , 2)",
            ),
            ("sum(a) over (order by b) * 2", "multiply (sum (a) over (order by b) , 2)"),
            (
                "case when a then -1 else b%2 end + 1",
                "add (case when a then - 1 else remainder (b , 2) end , 1)",
            ),
            ("'it''s -- a+b' || [a b] -- c+d", "'it''s -- a+b' || \"a b\""),
        ] {
            let done = tokens::written(&rewritten(&tokens::read(sql).unwrap()));
            assert_eq!(done.replace("exact_", ""), expected);
        }
    }
}
