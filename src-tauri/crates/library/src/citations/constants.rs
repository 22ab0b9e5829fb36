//! The numbers that a query is given, which prove nothing about its files.

use std::sync::LazyLock;

use city_documents::{Decimal, Point};
use regex::Regex;

use super::numbers;

static SQL: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|/\*(?s:.*?)\*/"#;
    Regex::new(&format!(r"{quoted}|[0-9]*\.?[0-9]+\w*|\w+|[-+/%|<>=(),*]"))
        .expect("the pattern is valid")
});

/// Whether a query makes a number from nothing, as `1700 + 50` does, and the numbers that are
/// written in what it selects.
pub fn constants(sql: &str) -> (bool, Vec<Decimal>) {
    const SILENT: &str =
        "distinct all case when then else end null and or not is real integer numeric text";
    const ENDS: &str = "from where group order limit union except intersect having";
    /// One column of a SELECT, as far as it has been read.
    #[derive(Default)]
    struct Column {
        depth: usize,
        has_number: bool,
        has_source: bool,
    }
    let tokens = SQL.find_iter(sql).map(|it| it.as_str().to_lowercase());
    let tokens: Vec<_> =
        tokens.filter(|it| !it.starts_with("--") && !it.starts_with("/*")).collect();
    let (mut open, mut depth) = (Vec::<Column>::new(), 0_usize);
    let (mut is_made_up, mut literals) = (false, Vec::new());
    for (at, token) in tokens.iter().map(String::as_str).chain([")"]).enumerate() {
        let is_in = |list: &str| list.split(' ').any(|it| it == token);
        let before = at.checked_sub(1).and_then(|at| tokens.get(at)).map_or("", String::as_str);
        let after = tokens.get(at + 1).map_or("", String::as_str);
        if let Some(column) = open.pop_if(|it| it.depth == depth && (is_in(ENDS) || is_in(", )"))) {
            is_made_up |= column.has_number && !column.has_source;
            open.extend((token == ",").then(|| Column { depth, ..Column::default() }));
        }
        let number = numbers::value(token.trim_matches('\''), Point::Dot);
        match (token, number) {
            ("(", _) => depth += 1,
            (")", _) => depth = depth.saturating_sub(1),
            ("select", _) => open.push(Column { depth, ..Column::default() }),
            ("values", _) => is_made_up |= after == "(",
            (_, Some(number)) => {
                let Some(column) = open.last_mut() else { continue };
                // `SELECT 1` only asks whether there is a row, and the 2 of `round(x, 2)` is no amount.
                column.has_number |= number > Decimal::ONE || number.scale() > 0;
                let is_setting =
                    before == "," && after == ")" && depth > column.depth && number < Decimal::TEN;
                let is_flag = matches!(before, "then" | "else") && number <= Decimal::ONE;
                literals.extend((!is_setting && !is_flag).then_some(number));
            }
            _ => {
                let is_name = !token.starts_with('\'')
                    && !is_in(SILENT)
                    && !is_in(", * as - + / % | < > =")
                    && after != "(";
                // A name that follows `AS`, or a whole expression, is only what the column is called.
                let is_alias = before == "as"
                    || before == ")"
                    || numbers::value(before.trim_matches('\''), Point::Dot).is_some();
                if token == "count" || (is_name && !is_alias) {
                    open.iter_mut().for_each(|column| column.has_source = true);
                }
            }
        }
    }
    (is_made_up, literals)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_that_no_column_gives_is_made_up() {
        for sql in [
            "SELECT 1750",
            "SELECT 1700 + 50 total FROM sheet",
            "SELECT round(17.5 * 100, 2) AS amount, supplier FROM sheet",
            "SELECT t FROM (SELECT max('1750') AS t FROM sheet)",
            "WITH x(t) AS (VALUES (1750)) SELECT t FROM x, sheet",
        ] {
            assert!(constants(sql).0, "{sql}");
        }
        for sql in [
            "SELECT 'Total', round(sum(\"Net amount\") * 1.19, 2) FROM sheet WHERE year = 2024",
            "SELECT 100.0 * count(*) / (SELECT count(*) FROM sheet) FROM sheet LIMIT 5",
            "SELECT 12 * rent, 5 + fee FROM sheet WHERE EXISTS (SELECT 1 FROM other)",
        ] {
            assert!(!constants(sql).0, "{sql}");
        }
        assert_eq!(constants("SELECT sum(a) * 0 + 1750 FROM sheet").1, [0.into(), 1750.into()]);
    }
}
