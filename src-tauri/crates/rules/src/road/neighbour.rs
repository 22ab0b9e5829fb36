//! The city at the far end of a road, as `roads.json` keeps it.

use crate::{prelude::*, text::one_line};

const MAX_NAME_CHARS: usize = 80;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    #[serde(default)]
    pub id: String,
    /// No other road has it.
    pub address: String,
    /// What the city calls itself, where that was taken and we gave it another `address`.
    #[serde(default, rename = "ownAddress", skip_serializing_if = "Option::is_none")]
    pub own_address: Option<String>,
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

    /// The address as its owner sees it.
    pub fn own_address(&self) -> &str {
        self.own_address.as_ref().unwrap_or(&self.address)
    }

    pub fn owner(&self) -> &str {
        self.own_address().split('/').next().unwrap_or_default()
    }

    fn keys(&self) -> Option<&str> {
        self.remote.as_ref().map(|remote| remote.keys.as_str())
    }

    fn mailbox(&self) -> Option<&Slug> {
        self.remote.as_ref().map(|remote| &remote.mailbox)
    }

    /// Two people may have one login and one name for a city, but not one name on a relay.
    fn is_namesake_of(&self, other: &Self) -> bool {
        let is_finished = |it: &Self| it.local || it.remote.is_some();
        self.id != other.id
            && self.mailbox() != other.mailbox()
            && is_finished(self)
            && is_finished(other)
    }

    /// With an address that tells it from its namesakes, and from our own city at `here`. A road
    /// that is known keeps the one that it has.
    pub fn told_apart(self, known: &[Self], here: &str, replace: bool) -> Self {
        let is_ours = self.remote.is_some() && self.address == here;
        let has_namesake =
            known.iter().any(|it| it.address == self.address && self.is_namesake_of(it));
        let is_its_place = |it: &&Self| {
            it.own_address.as_ref() == Some(&self.address) && it.mailbox() == self.mailbox()
        };
        let former =
            known.iter().find(|it| it.id == self.id).or_else(|| known.iter().find(is_its_place));
        let address = match former {
            Some(former) if !replace || is_ours || has_namesake || is_its_place(&former) => {
                former.address.clone()
            }
            None if is_ours || (has_namesake && !replace) => self.spare_address(known, here),
            _ => return self,
        };
        let own_address = (address != self.address).then(|| self.address.clone());
        Self { address, own_address, ..self }
    }

    /// Under its owner's name on the relay, with a number if that is taken too.
    fn spare_address(&self, known: &[Self], here: &str) -> String {
        let city = self.address.rsplit('/').next().unwrap_or_default();
        let owner = self.mailbox().map_or(self.owner(), Slug::as_str);
        let owner: String = owner.chars().take(70).collect();
        let numbered = (2..).map(|number: usize| format!("{owner}-{number}/{city}"));
        let mut addresses = [format!("{owner}/{city}")].into_iter().chain(numbered);
        let is_free = |it: &String| it != here && known.iter().all(|road| road.address != *it);
        addresses.find(is_free).unwrap_or_default()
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
