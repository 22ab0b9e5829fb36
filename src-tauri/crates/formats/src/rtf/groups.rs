//! RTF as a tree of groups.

use city_documents::Unread;

const MAX_DEPTH: usize = 500;

pub enum Item<'a> {
    Group(Group<'a>),
    /// `\fs24`, or a sign such as `\~`.
    Word(&'a str, Option<i32>),
    Text(&'a [u8]),
    /// `\'e9`
    Byte(u8),
    Binary(&'a [u8]),
}

#[derive(Default)]
pub struct Group<'a>(pub Vec<Item<'a>>);

impl<'a> Group<'a> {
    pub fn parse(mut rest: &'a [u8]) -> Result<Self, Unread> {
        let mut open = Vec::<Self>::new();
        loop {
            let special = rest.iter().position(|byte| b"{}\\\r\n".contains(byte));
            let item = match special.ok_or(Unread::Damaged)? {
                0 => match rest.split_off_first() {
                    Some(b'{') if open.len() == MAX_DEPTH => return Err(Unread::TooLarge),
                    Some(b'{') => {
                        open.push(Self::default());
                        continue;
                    }
                    // Some programs close the outermost group early, and Word reads on.
                    Some(b'}') if open.len() == 1 && rest.contains(&b'}') => continue,
                    Some(b'}') => match open.pop().ok_or(Unread::Damaged)? {
                        whole if open.is_empty() => return Ok(whole),
                        group => Item::Group(group),
                    },
                    Some(b'\\') => control(&mut rest).ok_or(Unread::Damaged)?,
                    _ => continue,
                },
                length => Item::Text(rest.split_off(..length).unwrap_or_default()),
            };
            if let Some(group) = open.last_mut() {
                group.0.push(item);
            }
        }
    }

    /// Its first word, which may say what it holds.
    pub fn name(&self) -> &'a str {
        match self.0[..] {
            [Item::Word("*", _), Item::Word(name, _), ..] | [Item::Word(name, _), ..] => name,
            _ => "",
        }
    }

    /// Whether a reader that does not know it must skip it.
    pub fn is_optional(&self) -> bool {
        matches!(self.0.first(), Some(Item::Word("*", _)))
    }

    pub fn groups(&self) -> impl Iterator<Item = &Self> {
        self.0.iter().filter_map(|item| if let Item::Group(it) = item { Some(it) } else { None })
    }

    /// The outermost groups of that name, at any depth.
    pub fn within(&self, name: &str) -> Vec<&Self> {
        self.groups()
            .flat_map(|it| if it.name() == name { vec![it] } else { it.within(name) })
            .collect()
    }

    /// The number of a word of its own. A word alone counts as 1.
    pub fn number(&self, name: &str) -> Option<i32> {
        self.0.iter().find_map(|item| match item {
            Item::Word(word, number) if *word == name => Some(number.unwrap_or(1)),
            _ => None,
        })
    }
}

fn control<'a>(rest: &mut &'a [u8]) -> Option<Item<'a>> {
    let first = *rest.first()?;
    if !first.is_ascii_alphabetic() {
        let sign = rest.split_off(..1)?;
        return Some(match first {
            b'\'' => Item::Byte(byte(rest.split_off(..2)?).unwrap_or(b'?')),
            b'\r' | b'\n' => Item::Word("par", None),
            b'{' | b'}' | b'\\' => Item::Byte(first),
            _ => Item::Word(str::from_utf8(sign).unwrap_or_default(), None),
        });
    }
    let mut take_while = |is_part: fn(usize, &u8) -> bool| {
        let count = rest.iter().enumerate().take_while(|(at, byte)| is_part(*at, byte)).count();
        str::from_utf8(rest.split_off(..count)?).ok()
    };
    let word = take_while(|_, byte| byte.is_ascii_alphabetic())?;
    let number = take_while(|at, byte| byte.is_ascii_digit() || (at == 0 && *byte == b'-'))?;
    *rest = rest.strip_prefix(b" ").unwrap_or(rest);
    Some(match word {
        "bin" => Item::Binary(rest.split_off(..number.parse().unwrap_or(0_usize))?),
        _ => Item::Word(word, number.parse().ok()),
    })
}

/// Reads two hexadecimal digits.
pub fn byte(digits: &[u8]) -> Option<u8> {
    u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
}
