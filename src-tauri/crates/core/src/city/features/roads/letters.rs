//! Writing, reading, sorting and citing letters.

use std::sync::mpsc;

use city_protocol::{
    LetterId,
    commands::Returns,
    committee::Citation,
    road::{Letter, LetterState, ListLetters, SendLetter, SentLetter, SortedLetters},
};
use city_rules::road::{Event, Pen, Roads};

use super::Memory;
use crate::city::features::prelude::*;

/// How long a writer waits to be told whether their letter could leave.
const WAIT_TO_LEAVE: Duration = Duration::from_secs(3);
const PAGE: u32 = 20;
const LONGEST_PAGE: u32 = 1000;
const PAGE_BYTES: usize = 256 * 1024;

pub fn send_letter(
    city: &mut Effects,
    caller: &Caller,
    input: SendLetter,
    reply: Returns<SentLetter>,
) -> Result<Reply> {
    let road = super::neighbour(city, &input.to)?;
    let sent = city.enact(caller, |city, recorded| {
        let pen = Pen {
            actor: &caller.actor,
            conversation: caller.conversation.as_ref(),
            from: &city.files().city().address,
            id: LetterId::from_random(random()),
            at: city.now(),
        };
        recorded.roads.send(pen, &road, input)
    })?;
    let Event::Sent { sheet, .. } = sent else {
        return Err(Error::internal("the event of a letter is of another kind"));
    };
    let (waiter, released) = mpsc::channel();
    city.own_mut::<Memory>().leaving.push((sheet.id.clone(), waiter));
    let wait = move || Ok(released.recv_timeout(WAIT_TO_LEAVE).ok());
    staged(caller, wait, move |city, _, _| {
        city.own_mut::<Memory>().leaving.retain(|(id, _)| *id != sheet.id);
        let Letter { id, to, state, posted, .. } = letter(city, &sheet.id)?.clone();
        let problem =
            super::problem(city, &road).filter(|_| state == LetterState::Queued && !posted);
        reply.with(SentLetter { id, to, state, posted, problem }).map(Reply::Now)
    })
}

pub fn letter<'a>(city: &'a CityView, id: &LetterId) -> Result<&'a Letter> {
    city.recorded()?.roads.get(id).map(|kept| &kept.letter).ok_or_else(|| {
        let message = format!("This city has no letter {id}.");
        Error::new(Code::NotFound, message, "List the letters to see their ids.")
    })
}

pub fn list_letters(city: &CityView, caller: &Caller, input: &ListLetters) -> Result<Vec<Letter>> {
    // A road that was disconnected keeps its letters, under its address.
    let address = input.address.as_ref().map(|query| {
        super::neighbour(city, query).map_or_else(|_| query.to_lowercase(), |road| road.address)
    });
    let is_wanted = |letter: &&Letter| {
        let far = if letter.incoming { &letter.from } else { &letter.to };
        may_read(&caller.actor, letter)
            && address.as_ref().is_none_or(|address| address == far)
            && input.incoming.is_none_or(|incoming| incoming == letter.incoming)
    };
    let earlier = city.recorded()?.roads.back_from(input.before.as_ref());
    let mut bytes = 0;
    let fits = |letter: &&Letter| {
        let had_room = bytes < PAGE_BYTES;
        bytes += letter.text.len() + letter.remark.as_ref().map_or(0, String::len);
        had_room
    };
    let limit = input.limit.unwrap_or(PAGE).min(LONGEST_PAGE) as usize;
    let page = earlier.map(|kept| &kept.letter).filter(is_wanted).take(limit).take_while(fits);
    let mut page: Vec<_> = page.cloned().collect();
    page.reverse();
    Ok(page)
}

pub fn sort_letters(
    city: &mut Effects,
    caller: &Caller,
    which: &str,
    rule: fn(&Roads, Vec<LetterId>) -> Result<Event>,
) -> Result<SortedLetters> {
    let sorted = city.enact(caller, |city, recorded| {
        let letters = match which.parse() {
            Ok(id) => vec![letter(city, &id)?.id.clone()],
            Err(_) => {
                let waiting = recorded
                    .roads
                    .waiting(&super::neighbour(city, which)?.id, super::owner_reads_letters(city));
                waiting.into_iter().map(|letter| letter.id.clone()).collect()
            }
        };
        rule(&recorded.roads, letters)
    })?;
    match sorted {
        Event::Passed { letters } | Event::Dismissed { letters } => Ok(SortedLetters { letters }),
        _ => Err(Error::internal("no letters were sorted")),
    }
}

/// A member cannot list letters, so it can cite only one whose id it was given.
pub fn cited_letters(city: &CityView, author: &Actor, texts: Vec<&str>) -> Result<Vec<Citation>> {
    // A step that cites none can do without the city's journal.
    if city_library::check_letters(texts.clone(), |_| None).is_empty() {
        return Ok(Vec::new());
    }
    let roads = &city.recorded()?.roads;
    Ok(city_library::check_letters(texts, |id| {
        let letter = roads.get(id).map(|kept| &kept.letter).filter(|it| may_read(author, it))?;
        let day = crate::words::local(letter.sent_at.into(), "%F");
        Some((format!("From {} to {}, {day}", letter.from, letter.to), &*letter.text))
    }))
}

/// No agent reads a letter that the owner has not let through.
fn may_read(reader: &Actor, letter: &Letter) -> bool {
    *reader == Actor::Owner || !letter.incoming || letter.cleared
}
