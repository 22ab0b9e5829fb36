//! The owner's edit of a capability card.

use city_protocol::routing::{Availability, Card, SetCard};

use crate::{lesson::check_length, prelude::*};

const MAX_TAGS: usize = 1000;
const MAX_LINE_CHARS: usize = 500;
const MAX_INSTRUCTION_CHARS: usize = 2000;

pub fn edited_card(mut card: Card, edit: SetCard) -> Result<Card> {
    for (tag, rating) in edit.tags {
        match rating {
            Some(rating) => card.tags.insert(tag, rating),
            None => card.tags.remove(&tag),
        };
    }
    if card.tags.len() > MAX_TAGS {
        let message = format!("A card holds {MAX_TAGS} tags at most.");
        return Err(Error::new(Code::TooLarge, message, "Take some off."));
    }

    let facts = &mut card.facts;
    for (tag, evidence) in edit.evidence {
        check_length("A tag's evidence", &evidence, MAX_LINE_CHARS)?;
        if !card.tags.contains_key(&tag) {
            let message = format!("The card does not rate “{tag}”.");
            return Err(Error::new(Code::InvalidInput, message, "Give the tag a rating too."));
        }
        facts.evidence.insert(tag, evidence.to_string());
    }
    facts.evidence.retain(|tag, evidence| card.tags.contains_key(tag) && !evidence.is_empty());
    facts.cost = edit.cost.unwrap_or(facts.cost);
    if let Some(vendor) = edit.vendor {
        check_length("A vendor's name", &vendor, MAX_LINE_CHARS)?;
        facts.stated_vendor = Some(vendor.to_lowercase()).filter(|vendor| !vendor.is_empty());
    }
    if let Some(away) = edit.away {
        facts.stated_availability = away.then_some(Availability::Away);
    }
    if let Some(languages) = edit.languages {
        facts.languages = languages.iter().map(ToString::to_string).collect();
        check_length("A card's list of languages", &facts.languages.concat(), MAX_LINE_CHARS)?;
    }
    if let Some(instructions) = edit.standing_instructions {
        check_length("A card's standing instruction", &instructions, MAX_INSTRUCTION_CHARS)?;
        facts.standing_instructions = instructions.to_string();
    }
    Ok(card)
}
