//! What each agent is said to be good at.

use std::sync::LazyLock;

use city_protocol::agent::Ratings;

use super::Card;
use crate::{flat::FlatFile, prelude::*};

static STARTING: LazyLock<FlatFile> = LazyLock::new(|| {
    let text = include_str!("../../../../../templates/starting-tags.yml");
    FlatFile::plain(Path::new("starting-tags.yml"), text)
});

fn key(agent: &Slug) -> String {
    format!("tags.{agent}")
}

impl Card {
    /// The chair's role gives it no tags, since tags would bring it tasks.
    pub(super) fn tags(
        &self,
        agent: &Slug,
        role: &Slug,
        faults: &mut Vec<Fault>,
    ) -> Result<Ratings, Fault> {
        let key = key(agent);
        if agent.is_seat() || self.0.has(&key) {
            return read(&self.0, &key, faults);
        }
        read(&STARTING, role.as_str(), faults)
    }

    /// For a new agent. With none, it has its role's.
    pub fn set_tags(&mut self, agent: &Slug, tags: &Ratings) -> Result<()> {
        self.set_or_omit(&key(agent), &spelt(tags)?);
        Ok(())
    }

    /// With none, it has none.
    pub fn rate(&mut self, agent: &Slug, tags: &Ratings) -> Result<()> {
        self.0.set_list(&key(agent), &spelt(tags)?);
        Ok(())
    }
}

fn read(file: &FlatFile, key: &str, faults: &mut Vec<Fault>) -> Result<Ratings, Fault> {
    let mut tags = Ratings::new();
    for item in file.list(key)? {
        match item.rsplit_once('=').map(|(tag, rating)| (tag.trim(), rating.trim().parse())) {
            Some((tag, Ok(rating @ 1..=5))) => _ = tags.insert(tag.to_owned(), rating),
            _ => {
                let problem = format!("{} is not like `tag=1` to `tag=5`.", names::quoted(&item));
                faults.push(file.fault(key, problem));
            }
        }
    }
    Ok(tags)
}

fn spelt(tags: &Ratings) -> Result<Vec<String>> {
    let item = |(tag, rating): (&String, &u8)| {
        names::check("A tag", tag)?;
        if !(1..=5).contains(rating) {
            let message = format!("The tag {} is rated {rating}.", names::quoted(tag));
            return Err(Error::new(Code::InvalidInput, message, "Rate each tag from 1 to 5."));
        }
        Ok(format!("{}={rating}", tag.trim()))
    };
    tags.iter().map(item).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_role_but_the_blank_one_has_starting_tags() {
        for role in &crate::catalogue::catalogue().roles {
            let mut faults = Vec::new();
            let tags = read(&STARTING, role.id.as_str(), &mut faults).unwrap();
            assert_eq!((tags.is_empty(), faults), (role.id == Slug::blank(), vec![]), "{role:?}");
        }
    }
}
