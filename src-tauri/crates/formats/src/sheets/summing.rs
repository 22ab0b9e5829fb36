//! Tells a total by its formula, whatever its row is called.

use super::{At, at};

/// As `SUM(C2:C9)` in C10 does.
pub fn sums_own_column(formula: &str, (row, column): At) -> bool {
    let range = || {
        let formula = formula.trim_start_matches(['=', '+']);
        let (name, rest) = formula.split_once('(')?;
        let range = match name {
            "SUM" => rest,
            "SUBTOTAL" => rest.split_once([',', ';'])?.1,
            _ => return None,
        };
        let range = range.strip_suffix(')')?.replace(['$', ' '], "");
        let (first, last) = range.split_once(':')?;
        at(first).zip(at(last))
    };
    range().is_some_and(|(first, last)| {
        first.1 == column && last.1 == column && !(first.0..=last.0).contains(&row)
    })
}
