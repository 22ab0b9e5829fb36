//! SQL as words and brackets. SQLite has accepted it before anything is made of them.

use std::fmt;

const MAX_DEPTH: usize = 200;
/// The words that can stand beside a value and are none. SQLite allows the others as names.
const KEYWORDS: &str = "all and as between by case collate distinct else escape except from glob \
    group having in intersect is isnull join like limit not notnull offset on or order regexp \
    select then union using values when where";

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    /// A keyword, or a name without quotes.
    Word(String),
    /// Without its quotes, as is a text.
    Name(String),
    Text(String),
    /// Or a blob, as it was written.
    Number(String),
    Sign(String),
    Brackets(Vec<Token>),
}

impl Token {
    pub fn is(&self, any: &[&str]) -> bool {
        matches!(self, Self::Word(it) | Self::Sign(it) if any.iter().any(|one| one.eq_ignore_ascii_case(it)))
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Word(word) if KEYWORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word)) => None,
            Self::Word(name) | Self::Name(name) => Some(name),
            _ => None,
        }
    }

    pub fn word(word: &str) -> Self {
        Self::Word(word.to_owned())
    }
}

type Make = fn(String) -> Token;

/// Each token, and those within it.
pub fn all(tokens: &[Token]) -> Vec<&Token> {
    let within = tokens.iter().flat_map(|token| match token {
        Token::Brackets(inner) => [vec![token], all(inner)].concat(),
        _ => vec![token],
    });
    within.collect()
}

pub fn written(tokens: &[Token]) -> String {
    tokens.iter().map(Token::to_string).collect::<Vec<_>>().join(" ")
}

impl fmt::Display for Token {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(it) | Self::Number(it) | Self::Sign(it) => out.write_str(it),
            Self::Name(name) => out.write_str(&crate::quoted(name)),
            Self::Text(text) => write!(out, "'{}'", text.replace('\'', "''")),
            Self::Brackets(inner) => write!(out, "({})", written(inner)),
        }
    }
}

/// Nothing if its brackets are nested too deeply.
pub fn read(sql: &str) -> Option<Vec<Token>> {
    let (mut open, mut tokens, mut rest) = (Vec::new(), Vec::new(), sql);
    while let Some(first) = rest.chars().next() {
        let until = |end: &str, from: usize| {
            rest.get(from..)
                .and_then(|it| it.find(end))
                .map_or(rest.len(), |at| from + at + end.len())
        };
        let is_letter =
            |it: char| it.is_ascii_alphanumeric() || "_$".contains(it) || !it.is_ascii();
        let is_number = rest.trim_start_matches('.').starts_with(|it: char| it.is_ascii_digit());
        let (length, make): (usize, Option<Make>) = match first {
            '-' if rest.starts_with("--") => (until("\n", 2), None),
            '/' if rest.starts_with("/*") => (until("*/", 2), None),
            ';' | '(' | ')' => (1, None),
            _ if first.is_ascii_whitespace() => (1, None),
            '[' => (until("]", 1), Some(|it| Token::Name(unquoted(&it, "]")))),
            '\'' => (quotation(rest, first), Some(|it| Token::Text(unquoted(&it, "'")))),
            '"' => (quotation(rest, first), Some(|it| Token::Name(unquoted(&it, "\"")))),
            '`' => (quotation(rest, first), Some(|it| Token::Name(unquoted(&it, "`")))),
            'x' | 'X' if rest.as_bytes().get(1) == Some(&b'\'') => {
                (until("'", 2), Some(Token::Number))
            }
            _ if is_number => {
                let mut before = ' ';
                let is_end = |it: char| {
                    let is_power =
                        "eE".contains(std::mem::replace(&mut before, it)) && "+-".contains(it);
                    !(is_letter(it) || it == '.' || is_power)
                };
                (rest.find(is_end).unwrap_or(rest.len()), Some(Token::Number))
            }
            _ if is_letter(first) => {
                (rest.find(|it| !is_letter(it)).unwrap_or(rest.len()), Some(Token::Word))
            }
            _ => {
                let long = ["->>", "->", "||", "<=", ">=", "<>", "!=", "==", "<<", ">>"];
                (
                    long.iter().find(|it| rest.starts_with(**it)).map_or(1, |it| it.len()),
                    Some(Token::Sign),
                )
            }
        };
        let piece;
        (piece, rest) = rest.split_at_checked(length)?;
        tokens.extend(make.map(|make| make(piece.to_owned())));
        if first == '(' {
            open.push(std::mem::take(&mut tokens));
        } else if first == ')'
            && let Some(outer) = open.pop()
        {
            let inner = std::mem::replace(&mut tokens, outer);
            tokens.push(Token::Brackets(inner));
        }
        if open.len() > MAX_DEPTH {
            return None;
        }
    }
    Some(tokens)
}

/// Its length with both quotes. A doubled quote stands for one.
fn quotation(text: &str, quote: char) -> usize {
    let mut letters = text.char_indices().skip(1).peekable();
    while let Some((at, letter)) = letters.next() {
        if letter == quote && letters.next_if(|next| next.1 == quote).is_none() {
            return at + 1;
        }
    }
    text.len()
}

fn unquoted(text: &str, quote: &str) -> String {
    let inner = text.get(1..).unwrap_or_default();
    inner.strip_suffix(quote).unwrap_or(inner).replace(&quote.repeat(2), quote)
}
