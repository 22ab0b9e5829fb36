//! Adds a cell's true value wherever what it shows does not say it.

/// Excel keeps this many digits, which hides the error of binary fractions.
const DIGITS: usize = 15;
/// Sums in a sheet are off by less than this share.
const ERROR: f64 = 1e-12;
const SIGNS: [char; 4] = ['-', '−', '(', '▲'];

pub fn plain(value: f64) -> String {
    let shortest = value.to_string();
    if shortest.len() <= DIGITS {
        return shortest;
    }
    let value = format!("{value:.*e}", DIGITS - 1).parse().unwrap_or(value);
    if (1e-15..1e15).contains(&f64::abs(value)) { value.to_string() } else { format!("{value:e}") }
}

pub fn valued(shown: &str, value: &str) -> String {
    format!("{shown}{}[value: {value}]", if shown.is_empty() { "" } else { " " })
}

/// `points` are the signs that may stand before the decimals.
pub fn with_value(shown: &str, value: f64, points: &[char]) -> String {
    if !says(shown, value.abs(), points) {
        return valued(shown, &plain(value));
    }
    let before_digits = shown.split(|it: char| it.is_ascii_digit()).next().unwrap_or_default();
    let signs = before_digits.rsplit(')').next().unwrap_or_default();
    // In `A-12` the hyphen may belong to a code, and then says nothing of the sign.
    let is_code = signs.split_once('-').is_some_and(|(code, _)| code.contains(char::is_alphabetic));
    match (value < 0.0, signs.contains(SIGNS) || shown.ends_with('-')) {
        (true, _) if is_code => valued(shown, &plain(value)),
        // Only its colour shows that it is below zero.
        (true, false) if !shown.contains(|it: char| it.is_alphabetic() || it == '[') => {
            format!("-{shown}")
        }
        (true, false) | (false, true) if value != 0.0 => valued(shown, &plain(value)),
        _ => shown.to_owned(),
    }
}

/// Whether the digits that are shown make up the number.
fn says(shown: &str, size: f64, points: &[char]) -> bool {
    let digits = shown.bytes().filter(u8::is_ascii_digit);
    let whole = digits.fold(0.0, |sum, digit| sum * 10.0 + f64::from(digit - b'0'));
    let decimals = shown.trim_end_matches(|it: char| !it.is_ascii_digit()).rsplit_once(points);
    let decimals =
        decimals.map(|(_, after)| after).filter(|it| it.bytes().all(|it| it.is_ascii_digit()));
    let decimals = decimals.map_or(0, str::len) as i32;
    let size = if shown.contains('%') { size * 100.0 } else { size };
    let is_it = |number: f64| (number - size).abs() <= size * ERROR;
    let may_be_grouping = points.len() > 1 && decimals == 3;
    shown.contains(|it: char| it.is_ascii_digit())
        && (is_it(whole / 10_f64.powi(decimals))
            || (may_be_grouping && is_it(whole))
            || (shown.contains('E') && shown.parse().is_ok_and(|it: f64| is_it(it.abs()))))
}

/// `moment` is written `2025-03-14 15:30:00`, perhaps without the time.
pub fn with_date(shown: &str, moment: &str) -> String {
    let (date, time) = moment.split_once([' ', 'T']).unwrap_or((moment, ""));
    let time = time.split('.').next().unwrap_or_default();
    let has_time = time.contains(|digit| matches!(digit, '1'..='9'));
    let numbers = |text: &str| -> Vec<u64> {
        let numbers = text.split(|it: char| !it.is_ascii_digit());
        numbers.filter_map(|it| it.parse::<u32>().ok()).map(u64::from).collect()
    };
    let (all, [year, month, day]) = (numbers(shown), numbers(date).try_into().unwrap_or([0; 3]));
    let has_year = all.contains(&year) || all.contains(&(year % 100));
    let has_name = shown.split(|it: char| !it.is_alphabetic()).any(|word| word.chars().count() > 2);
    let is_clear = match all[..] {
        [first, second, third, ..] if [first, second, third] == [year, month, day] => true,
        // In `3/4/2025` either number may be the month.
        [first, second, _, ..] if first + second == day + month => {
            has_year && (day > 12 || day == month)
        }
        [_, _, ..] => has_name && has_year && all.contains(&day),
        _ => false,
    };
    match (is_clear, has_time) {
        (true, false) => shown.to_owned(),
        (true, true) if shown.contains(':') => shown.to_owned(),
        (_, true) => valued(shown, &format!("{date} {}", time.strip_suffix(":00").unwrap_or(time))),
        (false, false) => valued(shown, date),
    }
}
