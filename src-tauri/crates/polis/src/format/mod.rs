//! A module for each sort of file: `read` gives what it says, and `over` what it should now be.

pub mod amendment;
pub mod card;
pub mod chronicle;
pub mod config;
pub mod contract;
pub mod lesson;
pub mod pages;
pub mod reservations;
pub mod stats;
#[cfg(test)]
mod tests;

use city_protocol::{Actor, Slug};
use sha2::{Digest, Sha256};

use crate::yaml::Node;

/// A name from a file, as an id. One that cannot be is given a mark that keeps it apart.
pub fn token(name: &str) -> String {
    let fits = |c: &char| c.is_ascii_alphanumeric() || "_-".contains(*c);
    if (1..=128).contains(&name.len()) && name.chars().all(|c| fits(&c)) {
        return name.to_owned();
    }
    let kept = name.chars().map(|c| if fits(&c) { c } else { '-' }).take(80).collect::<String>();
    let mark = hex::encode(&Sha256::digest(name)[..4]);
    format!("{}-{mark}", kept.trim_matches('-')).trim_start_matches('-').to_owned()
}

/// A citizen's name as a slug. Files that spell it in other ways name the same citizen.
pub fn slug(name: &str) -> Option<Slug> {
    let name = if name.is_ascii() { name.to_owned() } else { token(name) }.to_lowercase();
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("-").parse().ok()
}

/// Whom a file names. That is only a claim.
fn actor(name: Node) -> Actor {
    name.text().and_then(|name| slug(&name)).map_or(Actor::Core, Actor::from)
}
