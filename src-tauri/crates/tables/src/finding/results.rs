//! Tells the label of a result, such as "Net profit 2024", from an item's, such as "Fishing net".

/// These are hardly ever in an item's name, so the rest of the label may say anything.
const SURE: &str = "profit profits ebit ebita ebitda ebt deficit déficit gewinn überschuss \
    fehlbetrag rohertrag deckungsbeitrag ergebnis bénéfice résultat resultado risultato winst \
    resultaat lucro prejuízo zysk";
/// These also name things, so the rest of the label must be of accounts.
const AMBIGUOUS: &str = "loss net gross margin surplus result balance verlust saldo marge solde \
    perte beneficio pérdida margen margem utile perdita margine verlies strata";
/// With one of these, a word is sure: "Gross margin", "Utile netto", "Bilanzverlust".
const KINDS: &str = "net gross operating closing contribution nette brut brute neto neta bruto bruta \
    netto netta brutto lordo líquido jahres bilanz roh rein betriebs bedrijfs";
const EARNINGS: &str = "income earnings";
const OF_ACCOUNTS: &str = "the for of and or from in on to tax taxes taxation interest pre post \
    year period month quarter date ytd financial retained ending end final remaining due total \
    new current overall amount value worth assets position change cash bank account flow pay sales revenue \
    revenues turnover ordinary continuing operations investing financing activities trading budget \
    actual forecast adjusted unaudited owed owing payable outstanding left over expenditure b c d f \
    l de du del dell di do van het exercice exploitation commerciale ejercicio explotación \
    esercizio exercício operativo boekjaar eur usd gbp chf k january february march april may june \
    july august september october november december jan feb mar apr jun jul aug sep oct nov dec";
/// Only accounts go on like this, so what follows may be anything: "Loss carried to reserves".
const SEQUELS: &str = "before after attributable carried brought transferred available excluding \
    including per as at see vor nach lt laut zum avant après au reporté reportée antes después \
    ante prima dopo voor na przed";
/// "Profit share" and "Profit on sale of van" are items of a statement. A gross profit never is.
const OF_ITEMS: &str = "share sharing non sale disposal";
/// So is "Tax on profit".
const UPON: &str = "on sur sobre sul sull vom auf over od";
const MAX_BYTES: usize = 120;

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

fn is_sure(word: &str) -> bool {
    let mut stems = KINDS.split(' ').filter_map(|kind| word.strip_prefix(kind));
    is_in(SURE, word) || stems.any(|stem| is_in(SURE, stem) || is_in(AMBIGUOUS, stem))
}

fn speaks_of_result(word: &str) -> bool {
    is_sure(word) || is_in(AMBIGUOUS, word)
}

fn is_of_accounts(word: &str) -> bool {
    speaks_of_result(word) || [KINDS, EARNINGS, OF_ACCOUNTS].iter().any(|list| is_in(list, word))
}

/// Without years, days and periods such as "Q1". A size or a model, such as "5m" or "574", stays.
fn words(text: &str) -> Vec<String> {
    let is_time = |word: &str| {
        word.ends_with(|it: char| it.is_ascii_digit()) && !matches!(word.parse(), Ok(100..1900_u32))
    };
    let all = text.split(|it: char| !it.is_alphanumeric());
    all.filter(|it| !it.is_empty() && !is_time(it)).map(str::to_lowercase).collect()
}

/// What a label says of a result, without whose or when it is.
fn terms(text: &str) -> Vec<String> {
    let lists = [KINDS, EARNINGS, SEQUELS, "total overall"];
    let is_term = |it: &String| speaks_of_result(it) || lists.iter().any(|list| is_in(list, it));
    words(text).into_iter().filter(is_term).collect()
}

/// Whether a word of a label speaks of a result, and if so whether the label is a result's. `above`
/// are the two labels before it.
pub fn label(text: &str, above: Option<[&str; 2]>) -> Option<bool> {
    let own = (text.len() <= MAX_BYTES).then(|| words(text))?;
    let first = own.iter().position(|it| speaks_of_result(it))?;
    let head = own.iter().enumerate().take_while(|(at, it)| *at < first || !is_in(SEQUELS, it));
    let mut head = head.map(|(_, it)| it);
    let is_item = own[first] != "gross" && head.clone().any(|it| is_in(OF_ITEMS, it))
        || own.iter().take(first).any(|it| is_in(UPON, it));
    // In a list of "Profit North", "Profit South" and "Profit East", each is data.
    let is_listed = above.is_some_and(|above| above.iter().all(|it| terms(it) == terms(text)));

    let is_noun = |it: &str| !is_in(KINDS, it) && (is_in(AMBIGUOUS, it) || is_in(EARNINGS, it));
    let is_term = |pair: &[String]| {
        pair.iter().any(|it| is_in(KINDS, it)) && pair.iter().any(|it| is_noun(it))
    };
    let is_result = own.iter().any(|it| is_sure(it))
        || own.windows(2).any(is_term)
        || head.all(|it| is_of_accounts(it) || is_in(SEQUELS, it));
    Some(is_result && !is_item && !is_listed)
}
