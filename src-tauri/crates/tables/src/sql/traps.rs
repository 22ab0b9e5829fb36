//! Refuses the queries that would run and give a wrong result without a word.

use city_documents::{Day, Order, Unanswered};

use super::tokens::{self, Token};
use crate::{finding::Kind, quoted, refused, store::Field};

const ORDERS: [&str; 5] = ["<", "<=", ">", ">=", "between"];
const WHOLE_DATE: &str =
    "Write a whole date as '2025-03-14', or compare strftime('%Y-%m', …) with a month.";

/// `read` are the columns that the query reads.
pub fn refuse(query: &[Token], read: &[&Field]) -> Result<(), Unanswered> {
    let field = |token: &Token| {
        let name = token.name()?;
        read.iter().find(|it| it.name.eq_ignore_ascii_case(name))
    };
    for (at, token) in query.iter().enumerate() {
        let after = &query[at + 1..];
        if let Token::Brackets(inner) = token {
            refuse(inner, read)?;
        } else if let Some(field) = field(token) {
            with_number(field, after)?;
            let is_ordered = query[..at].iter().any(|it| it.is(&["order"]))
                && after.first().is_none_or(|it| it.is(&["asc", "desc", ",", "limit"]));
            if field.is_misordered && (is_ordered || after.first().is_some_and(|it| it.is(&ORDERS)))
            {
                return Err(in_wrong_order(field));
            }
            compared_with(after).into_iter().try_for_each(|it| comparison(field, it))?;
        } else if let Some(Token::Brackets(arguments)) = after.first()
            && token.is(&["strftime", "date", "julianday"])
            && let [.., before, last] = &[&[Token::word(",")][..], &arguments[..]].concat()[..]
            && let Some(field) =
                field(last).filter(|it| it.kind == Kind::Number && before.is(&[",", "."]))
        {
            let why = format!("{} holds numbers, and no dates", quoted(&field.name));
            return Err(refused(why, "If they are Excel's count of days, add 2415018.5 to them."));
        } else if let Some(Token::Brackets(arguments)) = after.first()
            && token.is(&["min", "max"])
            && let [last] | [_, Token::Sign(_), last] = &arguments[..]
            && arguments.get(1).is_none_or(|it| it.is(&["."]))
            && let Some(field) = field(last).filter(|it| it.is_misordered)
        {
            return Err(in_wrong_order(field));
        } else if let Some(Token::Brackets(summed)) = after.first()
            && token.is(&["sum", "total", "avg"])
        {
            for field in tokens::all(summed).into_iter().filter_map(field) {
                let is_unread = |name: &&String| read.iter().all(|it| it.name != **name);
                if let Some(beside) = field.currency_column.as_ref().filter(is_unread) {
                    let (name, all) = (quoted(&field.name), field.currencies.join(", "));
                    let why = format!("{name} mixes currencies ({all}), which do not add up");
                    return Err(refused(
                        why,
                        format!("Group by {}, or choose one.", quoted(beside)),
                    ));
                }
            }
        }
    }
    Ok(())
}

fn in_wrong_order(field: &Field) -> Unanswered {
    let name = quoted(&field.name);
    let hint = format!("Write CAST({name} AS REAL), which also makes hours of 7:30.");
    refused(format!("{name} is text, by whose order 9 comes after 10"), hint)
}

/// SQLite would compare the number's digits as text.
fn with_number(field: &Field, after: &[Token]) -> Result<(), Unanswered> {
    let [sign, Token::Number(number), ..] = after else { return Ok(()) };
    let orders = sign.is(&ORDERS);
    match field.kind {
        Kind::Text if orders => Err(in_wrong_order(field)),
        Kind::Day if orders || sign.is(&["=", "==", "<>", "!="]) => Err(refused(
            format!("{} holds dates, and is compared with {number}", quoted(&field.name)),
            WHOLE_DATE,
        )),
        _ => Ok(()),
    }
}

/// The texts that what comes before is compared with, each with whether it is the last of a range.
fn compared_with(after: &[Token]) -> Vec<(&str, bool)> {
    fn text(token: &Token, is_last: bool) -> Option<(&str, bool)> {
        if let Token::Text(text) = token { Some((text, is_last)) } else { None }
    }
    match after {
        [not, rest @ ..] if not.is(&["not"]) => compared_with(rest),
        [word, from, _, to, ..] if word.is(&["between"]) => {
            text(from, false).into_iter().chain(text(to, true)).collect()
        }
        [word, Token::Brackets(list), ..]
            if word.is(&["in"]) && list.iter().all(|it| !it.is(&["select"])) =>
        {
            list.iter().filter_map(|it| text(it, true)).collect()
        }
        [_, _, next, ..] if next.is(&["||"]) => Vec::new(),
        [sign, value, ..] if sign.is(&["=", "==", "<>", "!=", "<=", ">", "<", ">="]) => {
            Vec::from_iter(text(value, !sign.is(&["<", ">="])))
        }
        _ => Vec::new(),
    }
}

fn comparison(field: &Field, (text, is_last): (&str, bool)) -> Result<(), Unanswered> {
    let name = quoted(&field.name);
    let day = Day::read(text, Order::DayFirst);
    let hint = match field.kind {
        _ if text.is_empty() => return Ok(()),
        Kind::Day if day.is_some_and(|day| !text.starts_with(&day.0.date().to_string())) => {
            "Write a date as '2025-03-14'.".to_owned()
        }
        Kind::Day if field.has_time && is_last && day.is_some() && !text.contains(':') => {
            format!("Compare date({name}), or that day's later hours are missed.")
        }
        Kind::Day if text.len() < 10 && (is_last || !text.starts_with(char::is_numeric)) => {
            WHOLE_DATE.to_owned()
        }
        Kind::Truth if text.parse::<u8>().is_err() => "Write TRUE or FALSE, without quotes.".into(),
        Kind::Number if text.parse::<f64>().is_err() => {
            "Write a plain number, such as 1234.5. A cell that could not be typed is NULL.".into()
        }
        _ => return Ok(()),
    };
    let text: String = text.chars().take(40).collect();
    Err(refused(
        format!("{name} is typed as {}, and is compared with '{text}'", field.type_name()),
        hint,
    ))
}
