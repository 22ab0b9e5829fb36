//! Tells a total or a balance by its formula, whatever its row is called.

use super::{At, at};

const ADDING: [&str; 3] = ["SUM", "SUBTOTAL", "ROUND"];

/// Whether it is made of several other rows of its own column and nothing else, as `SUM(C2:C9)`
/// and `C5-C9` are in C10. `C9*1.05` and `C9+$C$1` carry a series on, and so are data.
pub fn sums_own_column(formula: &str, (row, column): At) -> bool {
    let (mut rows, mut fixed, mut has_range) = (0, 0, false);
    let mut previous = '+';
    for piece in formula.split_inclusive(['=', '+', '-', '/', '(', ')', ',', ';']) {
        let word = piece.trim_end_matches(['=', '+', '-', '/', '(', ')', ',', ';']).trim();
        let sign = piece.chars().next_back().unwrap_or(' ');
        let is_setting = word.parse::<u8>().is_ok()
            && (matches!(previous, ',' | ';') || matches!(sign, ',' | ';'));
        previous = sign;
        if word.is_empty() || is_setting || (sign == '(' && ADDING.contains(&word)) {
            continue;
        }
        let plain = word.replace('$', "");
        let (first, last) = plain.split_once(':').unwrap_or((&plain, &plain));
        let Some((first, last)) = at(first).zip(at(last)) else { return false };
        if first.1 != column || last.1 != column || (first.0..=last.0).contains(&row) {
            return false;
        }
        has_range |= plain.contains(':');
        fixed += usize::from(word.trim_end_matches(|it: char| it.is_ascii_digit()).ends_with('$'));
        rows += 1;
    }
    has_range || (rows > 1 && (fixed == 0 || fixed == rows))
}

#[cfg(test)]
mod tests {
    use super::sums_own_column;

    #[test]
    fn a_total_is_made_of_its_own_column_alone() {
        let totals = "SUM(C2:C9) =+C5-C9 C2+C3+C4 SUM(C2:C4)-SUM(C6:C8) SUBTOTAL(109,C$2:C9) \
            ROUND(C5-C9,2) SUM(C5;C9) C9/C2";
        for formula in totals.split(' ') {
            assert!(sums_own_column(formula, (9, 2)), "{formula}");
        }
        let data = "C9 C9+1 C9*1.05 C9+$C$1 C9+B10 SUM(A10:B10) SUM(C2:C10) AVERAGE(C2:C9) \
            Other!C2+Other!C3 SUM(C2:C9)*0.2 SUM(C2:C9)/8";
        for formula in data.split(' ') {
            assert!(!sums_own_column(formula, (9, 2)), "{formula}");
        }
    }
}
