//! Stores what follows from a committee's events in one transaction with its journal's new head.
//! So after a crash, exactly the events past the head are announced again.

use city_protocol::{
    ConversationId, DeliberationId, Slug,
    committee::Moved,
    conversation::{EntryBody, Outcome},
};
use city_store::database::{Durability, Mail};

use super::{mailbox, queries, transcript};
use crate::{city::OpenCity, logged};

pub struct Announcement {
    pub news: Vec<Mail>,
    /// For the seat's conversation from which the committee was opened.
    pub entry: Option<(ConversationId, EntryBody)>,
    /// The reply to repeat, should the request be sent again.
    pub reply: Option<(String, Moved)>,
}

/// `ended` is a conversation that will have no further turn, in which to read news out.
pub fn announce(
    city: &mut OpenCity,
    id: &DeliberationId,
    mut all: Vec<Announcement>,
    ended: Option<&ConversationId>,
) {
    let is_unread = |mail: &Mail| {
        ended == Some(&mail.conversation) && !mail.wakes() && !city.is_external(&mail.to)
    };
    for Announcement { news, .. } in &mut all {
        news.iter_mut().for_each(|mail| mail.depth = city.turns.depth);
        news.retain(|mail| !is_unread(mail) && !mailbox::is_in_mailbox(city, mail));
    }
    let unread: Vec<_> = queries::all_mail(city).filter(|mail| is_unread(mail)).cloned().collect();

    // The event is in the journal whatever happens here, so the work goes on from memory.
    logged(city.database.transaction(Durability::Derived, |database| {
        for Announcement { news, entry, reply } in &all {
            news.iter().try_for_each(|mail| database.put_mail(mail))?;
            if let Some((conversation, body)) = entry {
                transcript::add_entry(city, &Slug::seat(), conversation, body.clone())?;
            }
            if let Some((key, reply)) = reply {
                database.set_reply(key, reply)?;
            }
        }
        unread.iter().try_for_each(|mail| database.finish_mail(&mail.id, &Outcome::Stopped))?;
        city.journals.witness(database, id)
    }));
    unread.iter().for_each(|mail| mailbox::take_out(city, mail));
    all.into_iter().flat_map(|it| it.news).for_each(|mail| mailbox::post(city, mail));
}
