//! What the desktop's notifications say, and when there is one.
//!
//! They may show on a locked screen, so they take only a need's title, which no agent wrote.

use std::collections::HashSet;

use city_protocol::overview::{Inbox, Need};

use crate::window::Place;

const MOST_LINES: usize = 3;

#[derive(Debug, PartialEq)]
pub struct Notice {
    pub title: String,
    pub body: String,
    /// Where a click leads.
    pub place: Place,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Owner {
    Looking,
    Elsewhere,
    /// Every window is closed.
    Gone,
}

#[derive(Default)]
pub struct Crier {
    /// Nothing until the first look, so that opening the app announces nothing old.
    known: Option<HashSet<String>>,
    /// The needs that arose since the owner last looked.
    unseen: HashSet<String>,
    was_gone: bool,
    worked_unwatched: bool,
}

impl Crier {
    /// No window opens to show what waits, so all of it is news.
    pub fn at_login() -> Self {
        Self { known: Some(HashSet::new()), was_gone: true, ..Self::default() }
    }

    /// At most one notice, however much has changed.
    pub fn hear(&mut self, inbox: &Inbox, owner: Owner) -> Option<Notice> {
        let now: HashSet<_> = inbox.needs.iter().map(|need| need.id.clone()).collect();
        let before = self.known.replace(now.clone()).unwrap_or_else(|| now.clone());
        let has_news = !now.is_subset(&before);
        self.unseen.extend(now.difference(&before).cloned());
        self.unseen.retain(|id| owner != Owner::Looking && now.contains(id));

        let stays = owner == Owner::Gone && is_working(inbox);
        let stayed = std::mem::replace(&mut self.worked_unwatched, stays);
        let was_gone = std::mem::replace(&mut self.was_gone, owner == Owner::Gone);
        if stays && !was_gone {
            let body = "City Hall will tell you when they finish, or need you.";
            Some(about_work("Your agents are still working", body, inbox))
        } else if has_news && owner != Owner::Looking {
            Some(of_needs(inbox.needs.iter().filter(|it| self.unseen.contains(&it.id)).collect()))
        } else if stayed && !stays && owner == Owner::Gone {
            let held = !inbox.needs.is_empty() || inbox.cities.iter().any(|city| city.paused);
            let title = if held { "Your agents have stopped" } else { "Your agents have finished" };
            Some(about_work(title, "Open City Hall to see what they did.", inbox))
        } else {
            None
        }
    }
}

pub fn is_working(inbox: &Inbox) -> bool {
    inbox.cities.iter().any(|city| city.working)
}

fn about_work(title: &str, body: &str, inbox: &Inbox) -> Notice {
    let (body, place) = match inbox.needs.len() {
        0 => (body.to_owned(), Place::Anywhere),
        count => (format!("{} now. {body}", things_need_you(count)), Place::NeedsYou),
    };
    Notice { title: title.to_owned(), body, place }
}

fn of_needs(needs: Vec<&Need>) -> Notice {
    let (title, body) = match needs.as_slice() {
        [need] => (format!("{} needs you", need.city_name), need.title.clone()),
        all => {
            let line = |need: &&Need| format!("{}: {}", need.city_name, need.title);
            let lines: Vec<_> = all.iter().take(MOST_LINES).map(line).collect();
            (things_need_you(all.len()), lines.join("\n"))
        }
    };
    Notice { title, body, place: Place::NeedsYou }
}

fn things_need_you(count: usize) -> String {
    if count == 1 { "One thing needs you".to_owned() } else { format!("{count} things need you") }
}

#[cfg(test)]
mod tests {
    use city_protocol::{
        CityId,
        overview::{CityActivity, NeedSubject},
    };

    use super::{Owner::*, *};

    fn inbox(working: bool, needs: &[&str]) -> Inbox {
        let (id, name) = (CityId::from_random(1), "Bakery".to_owned());
        let need = |title: &&str| Need {
            id: (*title).to_owned(),
            city: Some(id.clone()),
            city_name: name.clone(),
            title: (*title).to_owned(),
            detail: "An agent’s own words".to_owned(),
            about: NeedSubject::Budget,
        };
        let needs = needs.iter().map(need).collect();
        Inbox { needs, cities: vec![CityActivity { id, name, paused: false, working }] }
    }

    fn crier() -> impl FnMut(bool, &[&str], Owner) -> String {
        voice(Crier::default())
    }

    fn voice(mut crier: Crier) -> impl FnMut(bool, &[&str], Owner) -> String {
        move |working, needs, owner| {
            let notice = crier.hear(&inbox(working, needs), owner);
            notice.map(|it| format!("{} | {}", it.title, it.body)).unwrap_or_default()
        }
    }

    #[test]
    fn a_need_is_told_once_and_only_if_it_arose_unseen() {
        let mut told = crier();
        assert_eq!(told(true, &["old"], Elsewhere), "");
        assert_eq!(told(true, &["old", "seen"], Looking), "");
        assert_eq!(told(true, &["old", "seen", "a"], Elsewhere), "Bakery needs you | a");
        assert_eq!(told(true, &["old", "a"], Elsewhere), "");
        assert_eq!(
            told(true, &["old", "a", "b", "c", "d"], Elsewhere),
            "4 things need you | Bakery: a\nBakery: b\nBakery: c"
        );
    }

    #[test]
    fn closing_says_that_work_goes_on_and_then_that_it_is_over() {
        let mut told = crier();
        assert!(told(true, &[], Gone).starts_with("Your agents are still working"));
        assert_eq!(told(true, &[], Gone), "");
        assert!(told(false, &[], Gone).starts_with("Your agents have finished"));
        assert_eq!(crier()(false, &["old"], Gone), "");
    }

    #[test]
    fn from_the_tray_it_tells_what_waits_and_when_work_ends_but_not_when_it_begins() {
        let mut told = voice(Crier::at_login());
        assert_eq!(told(false, &["old"], Gone), "Bakery needs you | old");
        assert_eq!(told(true, &[], Gone), "");
        assert!(told(false, &[], Gone).starts_with("Your agents have finished"));
    }
}
