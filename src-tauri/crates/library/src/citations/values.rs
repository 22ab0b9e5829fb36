//! Whether some words of a file say an amount, a date or a name.

use std::{collections::BTreeSet, ops::Range, sync::LazyLock};

use city_documents::{Amount, Day, Decimal, Document, Order, Point, region};
use city_protocol::register::{Cell, ColumnKind};
use regex::Regex;

use super::cells::occurrences;

const MAX_VALUE_CHARS: usize = 600;
/// So that no sum of a register's amounts can lose a digit.
const MAX_WHOLE_DIGITS: usize = 15;
const MAX_DECIMALS: u32 = 8;
/// A date with its fillers, as `Fri, 14th of March 2025`, has no more parts than this.
const DATE_PARTS: usize = 6;
/// Of a document, for what it says of its currency and of the order of its dates.
const SURVEYED_PASSAGES: usize = 2_000;
const CURRENCY: &str = r"\b[A-Za-z]{1,2}\$|\p{Sc}|[円元]|\p{L}+\.?";
const FACTORS: [u32; 7] =
    [1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000, 1_000_000_000];
/// What fonts and keyboards put for a hyphen, and Japanese accounts for a minus.
const MINUSES: [char; 6] = ['\u{2010}', '\u{2011}', '\u{2012}', '\u{ff0d}', '▲', '△'];
/// The signs that several currencies share.
const SHARED: [(&str, &str); 3] = [
    ("$", "USD CAD AUD NZD HKD SGD MXN ARS CLP COP TWD UYU"),
    ("¥", "JPY CNY"),
    ("kr", "SEK NOK DKK ISK"),
];

/// Where the day comes first, and `$` is no sign of a file from the United States.
const OWN_DOLLAR: &str = "au nz sg hk mx ar cl co uy";

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

static NUMBER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"[0-9]+(?:[.,'’\u{a0}\u{2009}\u{202f}][0-9]+)*"));
/// Its first group is not the end of another number, as `00` is in `19,00 119,00`.
static SPACED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?:^|[^\w.,/:-]|(?:^|\D)[.,/:-])([0-9]{1,3}(?: [0-9]{3})+(?:[.,][0-9]+)?)\b")
});
/// Its groups are in the order of `FACTORS`.
static SCALE: LazyLock<Regex> = LazyLock::new(|| {
    let millions = "millions?|millionen|millones|millón|milion[ei]|miljoen|milhões|mio|mln";
    let groups = [
        r"k\b|\p{Zs}?(?:thousand|tausend|tsd)\b\.?|千",
        r"\p{Zs}?万",
        r"\p{Zs}?lakhs?\b",
        &format!(r"mn?\b|\p{{Zs}}?(?:{millions})\b\.?"),
        r"\p{Zs}?crores?\b",
        r"\p{Zs}?[億亿]",
        r"\p{Zs}?(?:billions?|bn|milliarden?|milliards?|mrd)\b\.?",
    ];
    pattern(&format!("(?i)^(?:({}))", groups.join(")|(")))
});
/// The day that a sheet's cell holds, however it shows it.
static HELD_DAY: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^[^\n\[]*\[value: ([0-9]{4}-[0-9]{2}-[0-9]{2})"));
static BEFORE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(r"(?<first>[-−–(]\s?)?(?:(?<currency>{CURRENCY})\s?)?(?<second>[-−–(] ?)?$"))
});
static AFTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"^(?:[.,][-–]+)?(?<minus>-)?\)?[ \u{{a0}}\u{{202f}}]?(?<currency>{CURRENCY})?"
    ))
});
static ANY_CURRENCY: LazyLock<Regex> = LazyLock::new(|| pattern(CURRENCY));
static PARTS: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9]+|\p{L}+"));
static SLASHED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\b[0-9]{1,2}[/-][0-9]{1,2}[/-](?:[0-9]{4}|[0-9]{2})\b"));

/// A value as the owner typed it, by the custom of their country. It may be empty.
pub fn read_typed(holds: ColumnKind, text: &str) -> Result<Cell, String> {
    read(if text.is_empty() { ColumnKind::Words } else { holds }, text, Point::of_region())
}

/// A value as an agent was asked to write it.
pub fn read_value(holds: ColumnKind, text: &str) -> Result<Cell, String> {
    read(holds, text, Point::Dot)
}

/// Gives the one form that a register keeps.
fn read(holds: ColumnKind, text: &str, usual: Point) -> Result<Cell, String> {
    if text.chars().count() > MAX_VALUE_CHARS {
        return Err(format!("it is longer than {MAX_VALUE_CHARS} characters"));
    }
    let (value, currency) = match holds {
        ColumnKind::Words => (text.split_whitespace().collect::<Vec<_>>().join(" "), None),
        ColumnKind::Amount => {
            let amount = Amount::read(text, usual).filter(|it| {
                let digits = it.value.abs().trunc().to_string().len();
                !it.is_percent && digits <= MAX_WHOLE_DIGITS && it.value.scale() <= MAX_DECIMALS
            });
            let amount = amount.ok_or("it is not an amount, such as 1200.50 EUR")?;
            (amount.value.to_string(), amount.currency)
        }
        ColumnKind::Date | ColumnKind::Deadline => {
            let day = Day::certain(text).ok_or("it is not one clear date, such as 2027-01-31")?;
            (day.0.date().to_string(), None)
        }
    };
    Ok(Cell { value, currency: currency.unwrap_or_default().to_owned(), ..Cell::default() })
}

/// The text at a cited place, and the document around it.
pub struct Source<'a> {
    pub text: &'a str,
    pub document: &'a Document,
}

/// One way to read a number, with what stands around it.
struct Written {
    amount: Amount,
    may_be_positive: bool,
    may_be_negative: bool,
}

impl Source<'_> {
    /// The cell, if the words `at` say its value. It gains the currency that they name.
    pub fn confirm(&self, at: Range<usize>, holds: ColumnKind, cell: &Cell) -> Option<Cell> {
        let quoted = self.text.get(at.clone())?;
        match holds {
            ColumnKind::Words => occurrences(quoted, &cell.value).first().map(|_| cell.clone()),
            ColumnKind::Date | ColumnKind::Deadline => {
                self.says_date(at, &cell.value).then(|| cell.clone())
            }
            ColumnKind::Amount => {
                let wanted = Amount::with_point(&cell.value, Point::Dot)?.value;
                let is_negative = wanted.is_sign_negative();
                let mut same = self.amounts(at).into_iter().filter(|it| {
                    it.amount.value == wanted.abs()
                        && if is_negative { it.may_be_negative } else { it.may_be_positive }
                });
                let currency = same.find_map(|it| self.currency(it.amount.currency, cell))?;
                Some(Cell { currency, ..cell.clone() })
            }
        }
    }

    fn texts(&self) -> impl Iterator<Item = &str> {
        self.document.passages.iter().take(SURVEYED_PASSAGES).map(|it| it.text.as_str())
    }

    /// Which comes first in `03/04/2027`. The file's other dates say, or else its currency and the
    /// owner's region. Nothing if they disagree.
    fn order(&self, region: &str, usual: Order) -> Option<Order> {
        let others: Vec<_> = self.texts().flat_map(|text| SLASHED.find_iter(text)).collect();
        let is_shown = |order: Order| {
            let mut others = others.iter().map(|it| it.as_str());
            others.any(|it| {
                Day::in_order(it, order).is_some() && Day::in_order(it, order.other()).is_none()
            })
        };
        match [Order::DayFirst, Order::MonthFirst].map(is_shown) {
            [true, true] => return None,
            [true, false] => return Some(Order::DayFirst),
            [false, true] => return Some(Order::MonthFirst),
            [false, false] => {}
        }
        let named = self.currencies(true);
        let has = |codes: [&str; 2]| codes.iter().any(|it| named.contains(it));
        let has_own_dollar = OWN_DOLLAR.split(' ').any(|it| it == region) && !named.contains("USD");
        match (has(["EUR", "GBP"]), has(["$", "USD"]) && !has_own_dollar) {
            (true, false) => Some(Order::DayFirst),
            (false, true) => Some(usual).filter(|it| *it == Order::MonthFirst),
            (true, true) => None,
            (false, false) => Some(usual),
        }
    }

    fn says_date(&self, at: Range<usize>, wanted: &str) -> bool {
        let order = self.order(region(), Order::of_region());
        let is_wanted = |day: Day| day.0.date().to_string() == wanted;
        self.stretches(at).into_iter().any(|(stretch, after)| match HELD_DAY.captures(after) {
            Some(held) => held[1] == *wanted && readings(stretch).any(is_wanted),
            None => Day::is_year_first_usual()
                .then(|| Day::with_year_first(stretch))
                .flatten()
                .or_else(|| order.map_or(Day::certain(stretch), |it| Day::read(stretch, it)))
                .is_some_and(is_wanted),
        })
    }

    /// The words `at` that could be that date, if they were read in another order.
    pub fn might_say_date(&self, at: Range<usize>, wanted: &str) -> Option<&str> {
        let mut stretches = self.stretches(at).into_iter().map(|it| it.0);
        stretches.find(|it| readings(it).any(|day| day.0.date().to_string() == wanted))
    }

    /// Each run of words that is short enough for a date, with the text after it.
    fn stretches(&self, at: Range<usize>) -> Vec<(&str, &str)> {
        let quoted = self.text.get(at.clone()).unwrap_or_default();
        let parts: Vec<_> = PARTS.find_iter(quoted).collect();
        let all = parts.iter().enumerate().flat_map(|(index, first)| {
            parts.iter().skip(index).take(DATE_PARTS).filter_map(|last| {
                quoted.get(first.start()..last.end()).zip(self.text.get(at.start + last.end()..))
            })
        });
        all.collect()
    }

    /// Numbers are told apart in their whole lines, so a quotation cannot crop one.
    fn amounts(&self, at: Range<usize>) -> Vec<Written> {
        let start = self.text.get(..at.start).and_then(|it| it.rfind('\n')).map_or(0, |it| it + 1);
        let end = self.text.get(at.end..).and_then(|it| it.find('\n'));
        let end = end.map_or(self.text.len(), |it| at.end + it);
        let lines = self.text.get(start..end).unwrap_or_default();
        let spaced: Vec<_> = SPACED.captures_iter(lines).filter_map(|it| it.get(1)).collect();
        // `1 200,50` is one number. `2 150.00` may as well be a count beside a price.
        let is_part = |number: &regex::Match| {
            let mut whole = spaced.iter().filter(|it| !it.as_str().contains('.'));
            whole.any(|it| it.range().contains(&number.start()))
        };
        let numbers = NUMBER.find_iter(lines).filter(|it| !is_part(it)).chain(spaced.clone());
        let numbers = numbers.map(|it| start + it.start()..start + it.end());
        let quoted = numbers.filter(|it| at.start <= it.start && it.end <= at.end);
        quoted.filter_map(|it| self.written(it)).collect()
    }

    fn written(&self, at: Range<usize>) -> Option<Written> {
        let before = self.text.get(..at.start)?.rsplit('\n').next()?.replace(MINUSES, "-");
        let after = self.text.get(at.end..)?.split('\n').next()?.replace(MINUSES, "-");
        let (before, number) = (before.as_str(), self.text.get(at)?);
        let (factor, after) = scaled(&after);
        let joins = |mark: char| matches!(mark, '/' | '-' | ':');
        let is_digit = |it: char| it.is_ascii_digit();
        let is_of_a_date = before.strip_suffix(joins).is_some_and(|it| it.ends_with(is_digit))
            || after.strip_prefix(joins).is_some_and(|it| it.starts_with(is_digit));
        // `5万3000` is one number in two parts.
        let is_in_parts = (factor > 1 && after.starts_with(is_digit))
            || before.ends_with(['千', '万', '億', '亿']);
        if is_of_a_date || is_in_parts || after.trim_start_matches([' ', '\u{a0}']).starts_with('%')
        {
            return None;
        }
        // Money has thousands far more often than it has three decimals.
        let readings = [Point::Dot, Point::Comma].map(|point| Amount::with_point(number, point));
        let amount = readings.into_iter().flatten().min_by_key(|it| it.value.scale())?;

        let (lead, tail) = (BEFORE.captures(before)?, AFTER.captures(after)?);
        let [leading, trailing] =
            [&lead, &tail].map(|it| currency_of(it.name("currency")?.as_str()));
        let ahead = before.get(..lead.get(0)?.start())?;
        // In `100 € 110 $`, the euro belongs to the number before.
        let is_another_s = ahead.trim_end().ends_with(is_digit) && trailing.is_some();
        let currency = leading.filter(|_| !is_another_s).or(trailing);
        let has_word = lead.name("currency").is_some() && leading.is_none();
        let sign = lead.name("second").or(lead.name("first").filter(|_| !has_word));
        let is_hyphen = sign.is_some_and(|it| {
            let ends_word = |text: &str| text.ends_with(char::is_alphanumeric);
            before.get(..it.start()).is_some_and(ends_word) && leading.is_none()
        });
        // A bracket, or a dash that stands apart, may be only punctuation.
        let is_minus = sign.is_some_and(|it| ["-", "−", "− ", "–"].contains(&it.as_str()));
        let is_credit = after.trim_start().starts_with("CR");
        Some(Written {
            amount: Amount {
                value: amount.value.checked_mul(Decimal::from(factor))?,
                currency,
                ..amount
            },
            may_be_positive: (!is_minus || is_hyphen) && tail.name("minus").is_none(),
            may_be_negative: sign.is_some() || tail.name("minus").is_some() || is_credit,
        })
    }

    /// Those that the file names. `Fr` and `Rs` are not plain, since they mean other things too.
    fn currencies(&self, only_plain: bool) -> BTreeSet<&'static str> {
        let words = self.texts().flat_map(|it| ANY_CURRENCY.find_iter(it)).map(|it| it.as_str());
        let is_plain = |word: &&str| word.trim_end_matches('.').len() > 2 || !word.is_ascii();
        let words = words.filter(|it| !only_plain || is_plain(it) || it.ends_with('$'));
        words.filter_map(currency_of).collect()
    }

    /// The currency of an amount that has this one `beside` it, unless the cell claims another.
    fn currency(&self, beside: Option<&'static str>, cell: &Cell) -> Option<String> {
        let named = |only_plain| self.currencies(only_plain);
        let claimed = cell.currency.as_str();
        let settled = match beside {
            Some(beside)
                if claimed.is_empty() || claimed == beside || stands_for(claimed, beside) =>
            {
                beside
            }
            Some(sign) => {
                let codes: Vec<_> =
                    named(true).into_iter().filter(|it| stands_for(sign, it)).collect();
                let fits =
                    stands_for(sign, claimed) && (codes.is_empty() || codes.contains(&claimed));
                fits.then_some(claimed)?
            }
            None if claimed.is_empty() => match Vec::from_iter(named(true))[..] {
                [only] => only,
                _ => "",
            },
            None => {
                let is_named =
                    named(false).iter().any(|it| *it == claimed || stands_for(it, claimed));
                is_named.then_some(claimed)?
            }
        };
        Some(settled.to_owned())
    }
}

fn readings(text: &str) -> impl Iterator<Item = Day> {
    let days = [Order::DayFirst, Order::MonthFirst].map(|order| Day::in_order(text, order));
    days.into_iter().chain([Day::with_year_first(text)]).flatten()
}

/// What a word such as "million" at its start multiplies by, and the text after that.
fn scaled(after: &str) -> (u32, &str) {
    let found = SCALE.captures(after).and_then(|groups| {
        let mut groups = groups.iter().skip(1).zip(FACTORS);
        groups.find_map(|(word, factor)| Some((factor, after.get(word?.end()..)?)))
    });
    found.unwrap_or((1, after))
}

/// A code may end a sentence.
fn currency_of(word: &str) -> Option<&'static str> {
    Amount::currency(word.trim_end_matches('.'))
}

fn stands_for(sign: &str, code: &str) -> bool {
    SHARED.iter().any(|(shared, codes)| *shared == sign && codes.split(' ').any(|it| it == code))
}

#[cfg(test)]
mod tests {
    use city_documents::{Passage, Place};

    use super::*;

    /// What the cell says once it is confirmed.
    fn confirmed(holds: ColumnKind, text: &str, quote: &str, value: &str) -> Option<String> {
        let passages = vec![Passage { place: Place::Page(1), text: text.to_owned() }];
        let source = Source { text, document: &Document { passages, ..Document::default() } };
        let cell = read_value(holds, value).unwrap();
        let found = occurrences(text, quote);
        assert!(!found.is_empty(), "{quote}");
        found.into_iter().find_map(|at| source.confirm(at, holds, &cell)).map(|it| it.said())
    }

    #[test]
    fn an_amount_has_the_digits_the_sign_and_the_currency_that_the_file_gives_it() {
        for (text, quote, value, expected) in [
            ("Total 1.234,50 €", "Total 1.234,50", "1234.5", Some("1234.5 EUR")),
            ("Total 1 234,50 €", "Total 1 234,50", "1234.50 EUR", Some("1234.50 EUR")),
            ("Total 1 234,50 €", "Total 1 234,50", "234.50 EUR", None),
            ("Total 1 234,50 €", "234,50", "234.50 EUR", None),
            ("Total 1 234,50 €", "Total 1", "1 EUR", None),
            ("Total 19,00 119,00 €", "Total 19,00 119,00", "119", Some("119 EUR")),
            ("Price: £1.5 million.", "£1.5 million", "1.5 GBP", None),
            ("Price: £1.5 million.", "£1.5", "1500000", Some("1500000 GBP")),
            ("Preis 2,4 Mio. €", "2,4 Mio.", "2400000", Some("2400000 EUR")),
            ("Budget €40k", "€40k", "40", None),
            ("Fee 40kr to Miller", "40kr", "40", Some("40 kr")),
            ("合計 5万円", "5万円", "50000", Some("50000 JPY")),
            ("合計 5万3000円", "5万3000円", "3000", None),
            ("Refund \u{2010}45.10", "45.10", "45.10", None),
            ("返金 ▲4,500円", "4,500", "-4500", Some("-4500 JPY")),
            ("Total\t-\t45.10", "45.10", "45.10", Some("45.10")),
            ("Pens 2 150.00", "Pens 2 150.00", "150", Some("150")),
            ("Total 1.200 €", "1.200", "1.2", None),
            ("Total $190.00", "Total $190.00", "90", None),
            ("Total $190.00", "Total €190.00", "190 EUR", None),
            ("Total $190.00", "Total $190.00", "190 USD", Some("190 USD")),
            ("In CAD. Total $190.00", "Total $190.00", "190 USD", None),
            ("Refund -€45.10", "45.10", "45.10 EUR", None),
            ("Refund € -45.10", "45.10", "-45.10", Some("-45.10 EUR")),
            ("Refund 45.10-", "45.10", "45.10", None),
            ("Refund (45.10)", "45.10", "-45.10", Some("-45.10")),
            ("Total - 45.10", "45.10", "45.10", Some("45.10")),
            ("Total 45.10", "45.10", "-45.10", None),
            ("Total 12,- €", "Total 12", "12", Some("12 EUR")),
            ("100 € 110 $", "110", "110", Some("110 $")),
            ("VAT 19% on 12/03/2027", "VAT 19% on 12/03/2027", "19", None),
            ("VAT 19% on 12/03/2027", "VAT 19% on 12/03/2027", "2027", None),
            ("Prices in GBP\nTotal 80.00", "Total 80.00", "80", Some("80 GBP")),
            ("Prices in GBP\nTotal 80.00", "Total 80.00", "80 EUR", None),
            ("Grand Total Rs 1939", "Rs 1939", "1939 INR", Some("1939 INR")),
        ] {
            let found = confirmed(ColumnKind::Amount, text, quote, value);
            assert_eq!(found.as_deref(), expected, "{value} in {text}");
        }
    }

    #[test]
    fn a_date_is_read_by_the_custom_of_its_file() {
        for (text, quote, value, is_said) in [
            ("Fällig am 14. März 2027.", "am 14. März 2027", "2027-03-14", true),
            ("Due March 14th, 2027 at noon", "Due March 14th, 2027", "2027-03-14", true),
            ("£5, due 03/04/2027", "03/04/2027", "2027-03-04", false),
            ("£5, due 03/04/2027", "03/04/2027", "2027-04-03", true),
            ("£5 or $6, due 03/04/2027", "03/04/2027", "2027-04-03", false),
            ("£5 or $6, due 03/04/2027", "03/04/2027", "2027-03-04", false),
            ("Sent 25/03/2027. Due 03/04/2027", "03/04/2027", "2027-03-04", false),
            ("04/03/2025 [value: 2025-03-04]", "04/03/2025", "2025-04-03", false),
            ("04/03/2025 [value: 2025-03-04]", "04/03/2025", "2025-03-04", true),
            ("Sent 2027-03-01, net 30", "2027-03-01, net 30", "2027-03-31", false),
        ] {
            let found = confirmed(ColumnKind::Deadline, text, quote, value);
            assert_eq!(found.is_some(), is_said, "{value} in {text}");
        }
    }

    #[test]
    fn a_file_that_shows_no_order_has_that_of_the_region_unless_it_seems_foreign() {
        let (day, month) = (Order::DayFirst, Order::MonthFirst);
        for (text, region, usual, expected) in [
            ("Due", "gb", day, Some(day)),
            ("Due", "us", month, Some(month)),
            ("$5", "us", month, Some(month)),
            ("$5", "au", day, Some(day)),
            ("$5", "gb", day, None),
            ("5 USD", "au", day, None),
            ("€5", "us", month, Some(day)),
            ("€5 on 03/25/2027", "de", day, Some(month)),
            ("25/03/2027 and 03/25/2027", "gb", day, None),
        ] {
            let passages = vec![Passage { place: Place::Page(1), text: text.to_owned() }];
            let source = Source { text, document: &Document { passages, ..Document::default() } };
            assert_eq!(source.order(region, usual), expected, "{text} in {region}");
        }
    }

    #[test]
    fn words_are_whole_words_of_the_quotation() {
        let says = |value| confirmed(ColumnKind::Words, "From: CAFÉ Roma Ltd.", "Café Roma", value);
        assert_eq!(says("Café  Roma").as_deref(), Some("Café Roma"));
        assert_eq!([says("Rom"), says("Roma Ltd"), says("-")], [None, None, None]);
    }
}
