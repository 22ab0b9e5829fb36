//! `citizens/<id>/capability_card.yml`, and its content hash.

use std::collections::BTreeMap;

use city_protocol::routing::{CardFacts, Tag};
use serde_json::{Map, json};
use sha2::{Digest, Sha256};

use crate::{
    Flaw,
    yaml::{self, Yaml},
};

const SEALS: [&str; 2] = ["content_hash", "signature"];
pub const BROKEN: &str = "It was edited after it was stamped with its content hash.";

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Card {
    pub citizen: String,
    pub model: Option<String>,
    /// These two only describe it, and the journal holds neither.
    pub tool: Option<String>,
    pub role: Option<String>,
    pub tags: BTreeMap<Tag, u8>,
    pub facts: CardFacts,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seal {
    Sound,
    /// It was edited after it was stamped.
    Broken,
    Unstamped,
}

impl Card {
    pub fn read(citizen: &str, text: &str) -> Result<Self, Flaw> {
        let yaml = Yaml::read(text, 0)?;
        let (mut tags, mut evidence) = (BTreeMap::new(), BTreeMap::new());
        for (name, entry) in yaml.get("capability_tags").entries() {
            let tag: Tag = name.parse().map_err(|why| Flaw::new(format!("In it, {why}.")))?;
            let rating = entry.get("self_rating").rating().or(entry.rating());
            let unrated = || Flaw::new(format!("The tag `{tag}` has no `self_rating` of 1 to 5."));
            tags.insert(tag.clone(), rating.ok_or_else(unrated)?);
            evidence.extend(entry.get("evidence").text().map(|text| (tag, text)));
        }
        let facts = CardFacts {
            cost: yaml.get("cost_envelope").get("relative").word().unwrap_or_default(),
            stated_vendor: yaml.get("vendor").word().filter(|vendor| vendor != "other"),
            stated_availability: None,
            evidence,
            languages: yaml.get("languages").names(),
            standing_instructions: yaml.get("standing_instructions").list().join("\n"),
        };
        let [model, tool, role] = ["model", "tool", "role"].map(|key| yaml.get(key).text());
        Ok(Self { citizen: citizen.to_owned(), model, tool, role, tags, facts })
    }

    fn fields(&self) -> Yaml {
        let tags = self.tags.iter().map(|(tag, rating)| {
            let evidence = self.facts.evidence.get(tag).map_or("", String::as_str);
            (tag.to_string(), json!({ "self_rating": rating, "evidence": evidence }))
        });
        let mut fields = json!({
            "agent_id": self.citizen,
            "vendor": self.facts.stated_vendor.as_deref().unwrap_or("other").to_lowercase(),
            "model": self.model,
            "tool": self.tool,
            "role": self.role,
            "languages": self.facts.languages,
            "capability_tags": tags.collect::<Map<_, _>>(),
            "cost_envelope": { "relative": self.facts.cost },
            "standing_instructions": self.facts.standing_instructions,
        });
        fields.as_object_mut().into_iter().for_each(|it| it.retain(|_, value| !value.is_null()));
        Yaml::of(fields)
    }

    /// A card that says all this already stays as it is. A broken seal is never mended here.
    pub fn over(&self, was: Option<&str>) -> String {
        let read = |text: &str| Self::read(&self.citizen, text).ok();
        let mut earlier = was.and_then(|was| Yaml::read(was, 0).ok()).unwrap_or_default();
        let broken = (seal_of(&earlier) == Seal::Broken).then(|| earlier.get(SEALS[0]).text());
        let is_rated = |tag: &str| tag.parse().is_ok_and(|tag: Tag| self.tags.contains_key(&tag));
        earlier.retain(Some("capability_tags"), is_rated);
        let text = stamped(self.fields().over(&earlier), broken.flatten());
        was.filter(|was| read(was) == read(&text)).map_or(text, str::to_owned)
    }
}

fn hash_of(card: &Yaml) -> String {
    let mut content = card.clone();
    content.retain(None, |key| !SEALS.contains(&key));
    format!("sha256:{}", hex::encode(Sha256::digest(yaml::canonical(&content))))
}

fn seal_of(card: &Yaml) -> Seal {
    match card.get(SEALS[0]).text() {
        Some(hash) if hash == hash_of(card) => Seal::Sound,
        Some(_) => Seal::Broken,
        None => Seal::Unstamped,
    }
}

fn stamped(mut card: Yaml, hash: Option<String>) -> String {
    card.retain(None, |key| !SEALS.contains(&key));
    let hash = json!(hash.unwrap_or_else(|| hash_of(&card)));
    format!("{}content_hash: {hash}\n", yaml::plain(&card))
}

/// The hash of what a card's text says, whatever it is stamped with.
pub fn content_hash(text: &str) -> String {
    hash_of(&Yaml::read(text, 0).unwrap_or_default())
}

pub fn seal(text: &str) -> Seal {
    seal_of(&Yaml::read(text, 0).unwrap_or_default())
}

/// The same card, comments and all, under a seal that fits it.
pub fn restamped(text: &str) -> String {
    let is_seal = |line: &str| line.split_once(':').is_some_and(|(key, _)| SEALS.contains(&key));
    let rest: String = text.lines().filter(|it| !is_seal(it)).map(|it| format!("{it}\n")).collect();
    let by_line = format!("{rest}content_hash: \"{}\"\n", content_hash(&rest));
    match seal(&by_line) {
        Seal::Sound => by_line,
        _ => stamped(Yaml::read(text, 0).unwrap_or_default(), None),
    }
}
