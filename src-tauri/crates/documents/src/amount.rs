//! An amount as people write it, read exactly.

use rust_decimal::Decimal;

/// Signs and short words, with the currency that each means. `$` and `kr` are used by many.
const SIGNS: [(&str, &str); 34] = [
    ("€", "EUR"),
    ("euro", "EUR"),
    ("euros", "EUR"),
    ("£", "GBP"),
    ("$", "$"),
    ("us$", "USD"),
    ("ca$", "CAD"),
    ("c$", "CAD"),
    ("a$", "AUD"),
    ("au$", "AUD"),
    ("nz$", "NZD"),
    ("hk$", "HKD"),
    ("s$", "SGD"),
    ("mx$", "MXN"),
    ("r$", "BRL"),
    ("¥", "¥"),
    ("￥", "¥"),
    ("円", "JPY"),
    ("元", "CNY"),
    ("₹", "INR"),
    ("rs", "INR"),
    ("₩", "KRW"),
    ("₽", "RUB"),
    ("₺", "TRY"),
    ("₪", "ILS"),
    ("₴", "UAH"),
    ("₦", "NGN"),
    ("₱", "PHP"),
    ("₫", "VND"),
    ("฿", "THB"),
    ("zł", "PLN"),
    ("kč", "CZK"),
    ("kr", "kr"),
    ("fr", "CHF"),
];
const CODES: &str = "AED ARS AUD BDT BGN BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF \
    IDR ILS INR ISK JPY KES KRW KWD MAD MXN MYR NGN NOK NZD PEN PHP PKR PLN QAR RON RSD RUB SAR \
    SEK SGD THB TRY TWD UAH USD UYU VND ZAR";
/// The countries that write a comma before the decimals.
const WITH_COMMA: &str = "al ar at ba be bg bo br by cl co cz de dk ec ee es fi fr gr hr hu id is \
    it kz lt lu lv md me mk nl no pl pt py ro rs ru se si sk tr ua uy ve vn za";

/// What stands before the decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Point {
    Dot,
    Comma,
}

impl Point {
    pub fn of_region() -> Self {
        if WITH_COMMA.split(' ').any(|it| it == crate::region()) { Self::Comma } else { Self::Dot }
    }

    pub fn other(self) -> Self {
        if self == Self::Dot { Self::Comma } else { Self::Dot }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Amount {
    /// With as many decimals as were written. That of `20%` is 0.20.
    pub value: Decimal,
    /// A code such as `EUR`, or the sign if many currencies have it.
    pub currency: Option<&'static str>,
    pub is_percent: bool,
}

impl Amount {
    /// The whole text as one amount, such as `(1.234,50 €)`. `usual` settles only what the text
    /// leaves open, as `1,234` does.
    pub fn read(text: &str, usual: Point) -> Option<Self> {
        Self::with_point(text, usual).or_else(|| Self::with_point(text, usual.other()))
    }

    /// Nothing if the text cannot be an amount with this before its decimals.
    pub fn with_point(text: &str, point: Point) -> Option<Self> {
        let text = text.trim();
        let mut start = text.find(|it: char| it.is_ascii_digit())?;
        let end = text.rfind(|it: char| it.is_ascii_digit())? + 1;
        let lead = text.get(..start)?.strip_suffix(['.', ',']);
        // The dot of `Rs.50` is no decimal point.
        start -= usize::from(lead.is_some_and(|it| !it.ends_with(char::is_alphabetic)));
        let (before, after) = (text.get(..start)?, text.get(end..)?);
        let mut value = digits(text.get(start..end)?, point)?;
        // `PEN-001` is a part's number, and `FR123` a firm's.
        if value.scale() == 0
            && before.trim_end_matches('-').ends_with(|it: char| it.is_ascii_alphabetic())
        {
            return None;
        }
        // `12,-` is twelve with no cents.
        let after = [",--", ".--", ",-", ".-", ",–", ".–"]
            .iter()
            .find_map(|dash| after.strip_prefix(dash))
            .unwrap_or(after);
        let is_bracketed = before.contains('(');
        let (mut minuses, mut is_percent, mut currency) = (usize::from(is_bracketed), false, None);
        if is_bracketed != after.contains(')') || before.contains(')') || after.contains('(') {
            return None;
        }
        for side in [before, after] {
            let is_minus = |it| matches!(it, '-' | '−' | '–' | '▲');
            minuses += side.matches(is_minus).count();
            let is_mark = |it: char| is_minus(it) || it.is_whitespace() || "()+".contains(it);
            match side.trim_matches(is_mark) {
                "" => {}
                "%" if !is_percent => is_percent = true,
                word => currency = Some(Self::currency(word)?),
            }
        }
        if minuses > 1 || after.contains('+') || (is_percent && currency.is_some()) {
            return None;
        }
        if is_percent {
            value.set_scale(value.scale() + 2).ok()?;
        }
        value.set_sign_negative((minuses == 1) && !value.is_zero());
        Some(Self { value, currency, is_percent })
    }

    /// The currency that a sign or a code means.
    pub fn currency(word: &str) -> Option<&'static str> {
        let small = word.trim_end_matches('.').to_lowercase();
        let by_sign = SIGNS.iter().find(|(sign, _)| *sign == small).map(|(_, code)| *code);
        let word = word.trim_matches(|it: char| !it.is_alphabetic() && !it.is_ascii_punctuation());
        by_sign.or_else(|| CODES.split(' ').find(|code| *code == word.trim_matches(['$', ' '])))
    }

    /// The nearest number that a workbook or JSON can hold.
    pub fn to_f64(&self) -> f64 {
        nearest(self.value)
    }
}

/// The nearest binary fraction, which the library's own conversion can miss.
pub fn nearest(value: Decimal) -> f64 {
    match (value.mantissa(), value.scale()) {
        (digits, scale @ ..=18) if digits.abs() < 1 << 53 => {
            digits as i64 as f64 / 10_i64.pow(scale) as f64
        }
        _ => value.to_string().parse().unwrap_or(f64::NAN),
    }
}

/// Whether digits are a name and no quantity: `00123`, a telephone number, or more of them than a
/// workbook keeps.
pub fn is_code(text: &str) -> bool {
    let digits = text.trim().trim_start_matches('+');
    let count = digits.bytes().filter(u8::is_ascii_digit).count();
    digits.bytes().all(|it| it.is_ascii_digit() || it == b' ')
        && (count > 15
            || (count > 1 && digits.starts_with('0'))
            || (count > 8 && text.trim().starts_with('+')))
}

fn digits(text: &str, point: Point) -> Option<Decimal> {
    let (point, other) = if point == Point::Dot { ('.', ',') } else { (',', '.') };
    if let Some((number, power)) = text.split_once(['e', 'E']) {
        // `12E3` is more often a part's number.
        let is_scientific = power.starts_with(['+', '-']) || number.contains(point);
        let number = digits(number, if point == '.' { Point::Dot } else { Point::Comma })?;
        let power: i8 = power.parse().ok().filter(|_| is_scientific)?;
        return Decimal::from_scientific(&format!("{number}e{power}")).ok();
    }
    let (whole, decimals) = text.split_once(point).unwrap_or((text, ""));
    let is_mark = |it: char| it == other || matches!(it, '\'' | '’') || it.is_whitespace();
    if let Some(mark) = whole.chars().find(|it| !it.is_ascii_digit()) {
        let sizes: Vec<_> = whole.split(mark).map(str::len).collect();
        let [1..=3, inner @ .., 3] = &sizes[..] else { return None };
        // India writes all groups but the last with two digits.
        let is_even = |size| inner.iter().all(|it| *it == size);
        let is_grouped = (is_even(3) || (mark == ',' && is_even(2)))
            && whole.chars().all(|it| it == mark || it.is_ascii_digit());
        if !is_mark(mark) || !is_grouped || whole.starts_with('0') {
            return None;
        }
    }
    let mut all = whole.bytes().filter(u8::is_ascii_digit).chain(decimals.bytes());
    let number = all.try_fold(0_i128, |sum, digit| {
        let digit = digit.is_ascii_digit().then(|| i128::from(digit - b'0'))?;
        sum.checked_mul(10)?.checked_add(digit)
    })?;
    Decimal::try_from_i128_with_scale(number, decimals.len().try_into().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_are_read_as_people_write_them() {
        for (text, value, currency) in [
            ("717.97", "717.97", None),
            ("1.234,50 €", "1234.50", Some("EUR")),
            ("($1,234.50)", "-1234.50", Some("$")),
            ("£ (12)", "-12", Some("GBP")),
            ("−1\u{202f}234,5 zł", "-1234.5", Some("PLN")),
            ("CHF 1'200.–", "1200", Some("CHF")),
            ("12,-", "12", None),
            ("45.10-", "-45.10", None),
            ("Rs.12,34,567.00", "1234567.00", Some("INR")),
            ("-.5", "-0.5", None),
            ("0,125", "0.125", None),
            ("12.5%", "0.125", None),
            ("1.5E+3", "1500", None),
            ("$5 USD", "5", Some("USD")),
        ] {
            for usual in [Point::Dot, Point::Comma] {
                let amount = Amount::read(text, usual).unwrap_or_else(|| panic!("{text}"));
                assert_eq!((amount.value, amount.currency), (value.parse().unwrap(), currency));
            }
        }
        let open = |usual| Amount::read("1,234", usual).unwrap().value.to_string();
        assert_eq!([open(Point::Dot), open(Point::Comma)], ["1234", "1.234"]);
    }

    #[test]
    fn what_only_has_digits_in_it_is_no_amount() {
        let texts =
            "|n/a|INV-12|1.2.3|2025-01-02|12 kg|1,23,4|(5|--5|12E3|1 2|10.0.0.1|5+|PEN-1|FR12";
        for text in texts.split('|') {
            assert_eq!(Amount::read(text, Point::Dot), None, "{text}");
        }
        assert!(["00123", "+44 20 7946 0000", "1234567890123456"].into_iter().all(is_code));
        assert!(!["0", "0.5", "+5", "123"].into_iter().any(is_code));
    }
}
