//! The city at the far end of a road, as `roads.json` keeps it.

use crate::{prelude::*, text::one_line};

const MAX_NAME_CHARS: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    #[serde(default)]
    pub id: String,
    pub address: String,
    #[serde(default)]
    pub name: String,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub local: bool,
    /// Unless the owner has said, only the owner's own cities are trusted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trusted: Option<bool>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub remote: Option<Remote>,
}

/// How an owner on another computer is reached. All of it is public.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Remote {
    /// The relay's id.
    pub relay: Slug,
    pub mailbox: Slug,
    /// The keys that check the owner's signature, and seal what is sent to them.
    pub keys: String,
}

impl Neighbour {
    /// As it is used and shown, or `None` if its address is not one.
    pub fn tidied(mut self) -> Option<Self> {
        let is_half = |half: &str| {
            let is_plain = |c| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-');
            (1..=80).contains(&half.len()) && half.chars().all(is_plain)
        };
        self.address = self.address.trim().to_ascii_lowercase();
        let (_, city) = self.address.split_once('/').filter(|(a, b)| is_half(a) && is_half(b))?;
        let name = one_line(&self.name);
        let name = if name.is_empty() { city } else { &name };
        self.name = name.chars().take(MAX_NAME_CHARS).collect::<String>().trim_end().to_owned();
        if self.id.is_empty() {
            self.id.clone_from(&self.address);
        }
        Some(self)
    }

    pub fn owner(&self) -> &str {
        self.address.split('/').next().unwrap_or_default()
    }

    fn keys(&self) -> Option<&str> {
        self.remote.as_ref().map(|remote| remote.keys.as_str())
    }

    /// The road as it is to be kept beside those that are `known`. Trust does not pass to new keys.
    pub fn admit(self, known: &[Self], replace: bool) -> Result<Self> {
        let mut rivals = known.iter().filter(|it| it.id == self.id || it.address == self.address);
        let is_same =
            |it: &Self| (&it.id, &it.address, it.keys()) == (&self.id, &self.address, self.keys());
        // A road of the original tool has no keys to be changed, and carries nothing until it has.
        let is_unfinished = |it: &Self| it.remote.is_none() && !it.local && it.id == self.id;
        match rivals.clone().find(|it| !is_same(it) && !is_unfinished(it)) {
            Some(rival) if !replace => Err(Error::new(
                Code::Conflict,
                format!(
                    "You have had a road to {}, and this invitation has other keys or is from \
                     another city. Someone may be posing as its owner.",
                    rival.address
                ),
                "Ask its owner, by phone or in person, whether they sent it. Only then replace the \
                 road, and compare the new safety code.",
            )),
            _ => Ok(Self {
                trusted: rivals.find(|it| is_same(it)).and_then(|it| it.trusted),
                ..self
            }),
        }
    }

    /// By its address or id, or else by its city's name alone.
    pub fn find<'a>(known: &'a [Self], query: &str) -> Result<&'a Self> {
        let wanted = query.trim().to_lowercase();
        if let Some(exact) = known.iter().find(|it| it.address == wanted || it.id == query) {
            return Ok(exact);
        }
        let is_called = |it: &&Self| {
            it.name.to_lowercase() == wanted || it.address.rsplit('/').next() == Some(&wanted)
        };
        let query: String = query.chars().take(MAX_NAME_CHARS).collect();
        let choose = |among: Vec<&Self>| {
            let addresses: Vec<_> = among.iter().map(|it| it.address.as_str()).collect();
            format!("Use one of: {}.", addresses.join(", "))
        };
        match known.iter().filter(is_called).collect::<Vec<_>>() {
            one if one.len() == 1 => Ok(one[0]),
            several if several.len() > 1 => {
                let message = format!("More than one road leads to a city called `{query}`.");
                Err(Error::new(Code::Conflict, message, choose(several)))
            }
            _ => {
                let hint = match known {
                    [] => "It has none yet. The owner can connect one.".to_owned(),
                    _ => choose(known.iter().collect()),
                };
                Err(Error::new(
                    Code::NotFound,
                    format!("This city has no road to `{query}`."),
                    hint,
                ))
            }
        }
    }
}
